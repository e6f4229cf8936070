/* How a block hands its counters to a report. */
#pragma once

#include "base/bits.h"
#include "z486xl/common.h"

typedef struct Counters {
    Z486xlCounterFn *sink;
    void *user;
} Counters;

/* The name is a printf format; dots in it separate groups. */
void counters_put(const Counters *counters, uint64_t value, const char *name, ...)
    PRINTF_LIKE(3, 4);
