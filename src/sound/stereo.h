/* What the sound blocks pass to each other. */
#pragma once

#include <stdint.h>

enum { LEFT, RIGHT, SIDES };

typedef struct Stereo {
    int32_t side[SIDES];
} Stereo;

typedef enum { SOURCE_DSP, SOURCE_FM, SOURCE_CD, SOURCE_SPEAKER, SOURCE_MIDI, SOURCES } SoundSource;

/* The level of the PC speaker while its line is high, from z486_audio_mixer.sv. */
enum { SPEAKER_SWING = 2048 };

enum { GAIN_BITS = 16, GAIN_UNITY = 1 << GAIN_BITS };

typedef struct Gains {
    Stereo of[SOURCES];
} Gains;
