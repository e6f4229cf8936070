/* How loud the host plays the card's output. None of it is visible to the guest. */
#pragma once

#include <stdint.h>

enum { LOUDNESS_NORMAL_VOLUME = 100, LOUDNESS_MAX_VOLUME = 800 };

/* Whose gains turn the mixer's settings into the levels of the sources. */
typedef enum { LEVELS_BOARD, LEVELS_DOSBOX } SoundLevels;

typedef struct Loudness {
    uint32_t volume; /* percent of the amplitude */
    SoundLevels levels;
} Loudness;
