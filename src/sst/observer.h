/* Hands events to an observer in their documented order, whichever unit came to them first. */
#pragma once

#include "sst/interval.h"

typedef struct SstFragment SstFragment; /* see fragment.h */

typedef struct SstFragmentObserver {
    void *user;
    void (*fragment)(void *user, const SstFragment *fragment);
} SstFragmentObserver;

typedef struct Observers {
    SstObserver observer;
    SstIntervalObserver intervals;
    Clock reported_until;
    SstFragmentObserver fragments;
    bool front_only;              /* see sst_observe_front() */
    const struct SstWatch *watch; /* see sst_observe_watched() */
    void (*watched_store)(void *user, uint64_t access, uint32_t address, uint16_t value);
    Clock held_clock;
    uint32_t held_kinds; /* one bit for each event of that clock that is not delivered yet */
    SstEvent held[SST_EVENT_KINDS];
} Observers;

void observers_deliver(Observers *observers);

/* Returns the place for the event. */
static ALWAYS_INLINE SstEvent *observers_hold(Observers *observers, Clock clock, SstEventKind kind)
{
    if (observers->held_kinds && observers->held_clock != clock)
        observers_deliver(observers);
    observers->held_clock = clock;
    observers->held_kinds |= 1u << kind;
    return &observers->held[kind];
}

/* Takes the clock, the kind and other members of an SstEvent; they are evaluated only for an
 * observer. */
#define EMIT_EVENT(observers, when, what, ...)                                                     \
    do {                                                                                           \
        if (UNLIKELY((observers)->observer.event)) {                                               \
            SstEvent *held = observers_hold(observers, when, what);                                \
            *held = (SstEvent){.clock = (when), (what), __VA_ARGS__};                              \
        }                                                                                          \
    } while (0)

static inline void observers_flush(Observers *observers)
{
    if (UNLIKELY(observers->held_kinds))
        observers_deliver(observers);
}

/* If so, every pixel must go through the scalar code. */
static inline bool observers_watch_pixels(const Observers *observers)
{
    return observers->observer.store || observers->fragments.fragment;
}

static inline void observers_store(const Observers *observers, uint64_t access, uint32_t address,
                                   uint16_t value)
{
    if (UNLIKELY(observers->observer.store))
        observers->observer.store(observers->observer.user, access, address, value);
}
