#include "gfx/noise.h"

#include "gfx/fixed.h"

static uint32_t seed;
static uint8_t shuffled[256], eased[256];

int32_t noise_between(int32_t low, int32_t high)
{
    seed = seed * 1664525 + 1013904223;
    return low + (int32_t)((seed >> 12) % (high - low + 1));
}

void noise_init(void)
{
    seed = 486;
    for (int i = 0; i < 256; i++) {
        int other = noise_between(0, i);
        shuffled[i] = shuffled[other];
        shuffled[other] = i;
        eased[i] = i * i * (3 * 256 - 2 * i) >> 16;
    }
}

int noise_at(int x, int y)
{
    return shuffled[(shuffled[x & 255] + y) & 255];
}

int noise_smooth(int32_t x, int32_t y, int period)
{
    int left = x >> 8 & (period - 1), right = (left + 1) & (period - 1);
    int top = y >> 8 & (period - 1), bottom = (top + 1) & (period - 1);
    int across = eased[x & 255] * (ONE / 256), down = eased[y & 255] * (ONE / 256);
    return mix(mix(noise_at(left, top), noise_at(right, top), across),
               mix(noise_at(left, bottom), noise_at(right, bottom), across), down) -
           128;
}
