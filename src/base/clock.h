/* The one clock: a count of the board's 100 MHz clocks since power-on. */
#pragma once

#include <stdint.h>

#include "z486xl/common.h"

typedef uint64_t Clock;

#define CLOCK_HZ      ((Clock)Z486XL_CLOCK_HZ)
#define CLOCK_NEVER   UINT64_MAX
#define CLOCKS_PER_US (CLOCK_HZ / 1000000)
#define CLOCKS_PER_MS (CLOCK_HZ / 1000)

/* How closely the blocks follow the RTL's clocks. */
typedef enum { TIMING_EXACT, TIMING_FAST } Timing;

/* value * numerator / denominator, rounded down, with no overflow in between. */
static inline uint64_t scale_down(uint64_t value, uint32_t numerator, uint32_t denominator)
{
    return value / denominator * numerator + value % denominator * numerator / denominator;
}

/* The same rounded up: the first clock at which a slower clock's tick has happened. */
static inline uint64_t scale_up(uint64_t value, uint32_t numerator, uint32_t denominator)
{
    return value / denominator * numerator +
           (value % denominator * numerator + denominator - 1) / denominator;
}
