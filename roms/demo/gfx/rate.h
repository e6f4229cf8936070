/* A scene's frame rate. */
#pragma once

#include <stdbool.h>

#include "pc/text.h"

typedef struct Rate {
    uint32_t start_ms, frames;
    uint32_t lap_ms, lap_frames; /* when the rate on show was taken */
    uint32_t tenths;
} Rate;

Rate rate_start(void);

/* Once a frame. True twice a second, when the figures on show should change. */
bool rate_count(Rate *rate);

/* "19.5 fps", of the last half second; "195 frames at 19.5 fps", of the whole run. */
Line rate_now(const Rate *rate);
Line rate_summary(const Rate *rate);

/* "12.3 ms" */
Line format_us(uint32_t us);
