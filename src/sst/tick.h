/*
 * What the clocked stages are built from.
 *
 * The RTL decides everything in a clock from the state at its start. Here the stages run one after
 * another, last stage first, so that none sees what an earlier one does in the same clock. A fixed
 * delay is not a row of registers but the clock at which a token comes out of it.
 */
#pragma once

#include "sst/observer.h"
#include "sst/stages.h"

enum {
    MAX_TOKENS = 256, /* in any one queue */
    MAX_FILLS = 16,
    LINE_BYTES = 64,
    LINE_BEATS = LINE_BYTES / DDR_BEAT_BYTES,
};

/* A cache's tag is a line's number, or one of these. */
enum { TAG_EMPTY = 1 << 29, TAG_FILLING = 1 << 30 /* with the number */ };

/* One clock, as the stages carry it out. */
typedef struct Tick {
    Clock now;
    Clock wake; /* the clocks before this one can only repeat it, and are skipped */
    ReasonSet reasons;
    Watch *watch; /* NULL if nobody observes */
} Tick;

/* Takes the kind and other members of an SstEvent. */
#define TICK_EVENT(tick, ...)                                                                      \
    do {                                                                                           \
        if ((tick)->watch)                                                                         \
            WATCH_EVENT((tick)->watch, (tick)->now, __VA_ARGS__);                                  \
    } while (0)

static ALWAYS_INLINE void tick_changed(Tick *tick)
{
    tick->wake = tick->now + 1;
}

static ALWAYS_INLINE void tick_note(Tick *tick, SstStage stage, SstReason reason)
{
    tick->reasons &= ~((ReasonSet)UINT8_MAX << reason_shift(stage));
    tick->reasons |= reason_set(stage, reason);
}

static ALWAYS_INLINE void tick_worked(Tick *tick, SstStage stage)
{
    tick_note(tick, stage, SST_WORKING);
    tick_changed(tick);
}

/* Whether `clock` has come. If not, the stages will run again by then. */
static ALWAYS_INLINE bool tick_reached(Tick *tick, Clock clock)
{
    if (clock <= tick->now)
        return true;
    tick->wake = MIN(tick->wake, clock);
    return false;
}

/* The two ends of a ring, which also give the RTL's counters of its traffic and level. */
typedef struct Queue {
    uint64_t in, out;
    uint64_t stay_clk; /* the clocks at which entries left, less those at which they entered */
    uint32_t most;
} Queue;

static inline uint32_t queue_level(const Queue *queue)
{
    return (uint32_t)(queue->in - queue->out);
}

static inline bool queue_empty(const Queue *queue)
{
    return queue->in == queue->out;
}

static inline unsigned queue_head(const Queue *queue)
{
    return queue->out % MAX_TOKENS;
}

static inline bool queue_holds(const Queue *queue, unsigned place)
{
    return (place - queue->out) % MAX_TOKENS < queue_level(queue);
}

/* Returns the entry's place. If a clock also pops, it must do that first. */
static inline unsigned queue_push(Queue *queue, Clock now)
{
    unsigned place = queue->in++ % MAX_TOKENS;
    queue->stay_clk -= now;
    queue->most = MAX(queue->most, queue_level(queue));
    return place;
}

static inline void queue_pop(Queue *queue, Clock now)
{
    queue->out++;
    queue->stay_clk += now;
}

/* The level at the start of each clock before `now`, added up. */
static inline uint64_t queue_level_sum(const Queue *queue, Clock now)
{
    return queue->stay_clk + queue_level(queue) * (now - 1);
}

/* A cache's line fills in flight. The lowest slot goes first, to be taken and to be sent. */
typedef struct Fills {
    uint32_t used, unsent; /* a bit for each slot */
    uint32_t line[MAX_FILLS];
    Queue count;
    uint64_t requests;
} Fills;

static inline unsigned fills_next_slot(const Fills *fills)
{
    return (unsigned)__builtin_ctz(~fills->used | 1u << (MAX_FILLS - 1));
}

static inline void fills_start(Fills *fills, Clock now, uint32_t line)
{
    unsigned slot = fills_next_slot(fills);
    fills->used |= 1u << slot;
    fills->unsent |= 1u << slot;
    fills->line[slot] = line;
    queue_push(&fills->count, now);
}

static inline void fills_sent(Fills *fills, unsigned slot)
{
    fills->unsent &= ~(1u << slot);
    fills->requests++;
}

/*
 * The last beat frees its slot for the next clock, so this comes after fills_start() in a clock,
 * and fills_count_leaving() before.
 */
static inline uint32_t fills_finish(Fills *fills, unsigned slot)
{
    fills->used &= ~(1u << slot);
    return fills->line[slot];
}

static inline void fills_count_leaving(Fills *fills, Clock now)
{
    queue_pop(&fills->count, now);
}

static inline bool fills_have_room(const Fills *fills, uint32_t slots)
{
    return fills->used != (1u << slots) - 1;
}

void queue_serialize(Queue *queue, State *state, const char *name);
void fills_serialize(Fills *fills, State *state, uint32_t lines);
