/*
 * One clock of exact timing's pipeline, as its stages see it.
 *
 * The RTL decides everything in a clock from the state at its start. Here the stages run one after
 * another, last stage first, so that none sees what an earlier one does in the same clock. A delay
 * of fixed length is not a chain of registers: the queue entry records when the delay ends.
 */
#pragma once

#include "sst/latency.h"
#include "sst/observer.h"
#include "sst/stages.h"

typedef struct SstTick {
    Clock now;
    Clock wake;           /* nothing changes before this clock, so those between are skipped */
    ReasonSet reasons;    /* what each stage does in this clock */
    Observers *observers; /* NULL if there are none */
} SstTick;

/* Takes the kind and other members of an SstEvent. */
#define TICK_EVENT(tick, ...)                                                                      \
    do {                                                                                           \
        if ((tick)->observers)                                                                     \
            EMIT_EVENT((tick)->observers, (tick)->now, __VA_ARGS__);                               \
    } while (0)

/* A stage has changed some state, so the next clock must not be skipped. */
static inline void tick_changed(SstTick *tick)
{
    tick->wake = tick->now + 1;
}

static inline void tick_note(SstTick *tick, SstStage stage, SstReason reason)
{
    tick->reasons &= ~reason_set(stage, UINT8_MAX);
    tick->reasons |= reason_set(stage, reason);
}

static inline void tick_worked(SstTick *tick, SstStage stage)
{
    tick_note(tick, stage, SST_WORKING);
    tick_changed(tick);
}

/* Whether `clock` has come. If not, this makes sure that it is not skipped. */
static inline bool tick_reached(SstTick *tick, Clock clock)
{
    if (clock <= tick->now)
        return true;
    tick->wake = MIN(tick->wake, clock);
    return false;
}
