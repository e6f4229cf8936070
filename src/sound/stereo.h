/* One sample for each side, with room beyond 16 bits. */
#pragma once

#include <stdint.h>

enum { STEREO_LEFT, STEREO_RIGHT, STEREO_SIDES };

typedef struct Stereo {
    int32_t side[STEREO_SIDES];
} Stereo;
