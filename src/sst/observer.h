/* Hands events to an observer in their documented order, whichever unit came to them first. */
#pragma once

#include "sst/moment.h"

typedef struct Watch {
    SstObserver observer;
    SstMomentObserver moments;
    bool front_only;
    uint32_t held_kinds; /* one bit for each event of the latest clock that is not delivered yet */
    SstEvent held[SST_EVENT_KINDS];
} Watch;

void watch_hold(Watch *watch, const SstEvent *event);
void watch_deliver(Watch *watch);

/* Takes the clock, the kind and other members of an SstEvent; evaluated only if somebody listens.
 */
#define WATCH_EVENT(watch, ...)                                                                    \
    do {                                                                                           \
        if (UNLIKELY((watch)->observer.event))                                                     \
            watch_hold(watch, &(SstEvent){.clock = __VA_ARGS__});                                  \
    } while (0)

static inline void watch_flush(Watch *watch)
{
    if (UNLIKELY(watch->held_kinds))
        watch_deliver(watch);
}

static inline void watch_store(const Watch *watch, uint64_t access, uint32_t address,
                               uint16_t value)
{
    if (UNLIKELY(watch->observer.store))
        watch->observer.store(watch->observer.user, access, address, value);
}
