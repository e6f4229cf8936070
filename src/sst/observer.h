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
    SstFragmentObserver fragments;
    bool front_only;              /* see sst_observe_front() */
    const struct SstWatch *watch; /* see sst_observe_watched() */
    void (*watched_store)(void *user, uint64_t access, uint32_t address, uint16_t value);
    uint32_t held_kinds; /* one bit for each event of the latest clock that is not delivered yet */
    SstEvent held[SST_EVENT_KINDS];
} Observers;

void observers_hold(Observers *observers, const SstEvent *event);
void observers_deliver(Observers *observers);

/* Takes the clock, the kind and other members of an SstEvent; they are evaluated only for an
 * observer. */
#define EMIT_EVENT(observers, ...)                                                                 \
    do {                                                                                           \
        if (UNLIKELY((observers)->observer.event))                                                 \
            observers_hold(observers, &(SstEvent){.clock = __VA_ARGS__});                          \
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
