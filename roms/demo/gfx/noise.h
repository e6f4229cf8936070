/* Randomness that is the same on every run, and that tiles. */
#pragma once

#include <stdint.h>

/* 0 to 255 for each point of a grid that repeats after 256. */
int noise_at(int x, int y);

/* -128 to 127, smooth between the points of a grid. x and y are 24.8; `period` is a power of two.
 */
int noise_smooth(int32_t x, int32_t y, int period);

/* The next of a fixed sequence, from `low` to `high`. */
int32_t noise_between(int32_t low, int32_t high);

void noise_init(void);
