/*
 * The board's sound hardware, after its sound.v: a Sound Blaster at port 220, whose OPL3 is also at
 * 388, and an MPU-401 at 330 with a MIDI module. It behaves the same with or without a renderer.
 */
#pragma once

#include "sound/config.h"
#include "sound/dsp.h"
#include "sound/mixer.h"
#include "sound/mpu.h"
#include "sound/opl.h"
#include "sound/renderer.h"
#include "sound/roland_mpu.h"

enum {
    SOUND_PORT_SB_FIRST = 0x220,
    SOUND_PORT_SB_LAST = 0x22F,
    SOUND_PORT_MPU_FIRST = 0x330,
    SOUND_PORT_MPU_LAST = 0x331,
    SOUND_PORT_FM_FIRST = 0x388,
    SOUND_PORT_FM_LAST = 0x38B,
};

typedef struct SoundPins {
    Line irqs[MIXER_IRQS], mpu_irq;
    DmaChannel bytes, words;
    SoundRendererInputs inputs;
} SoundPins;

typedef struct Sound {
    Dsp dsp;
    Mixer mixer;
    Opl opl;
    Mpu mpu; /* the configuration chooses between this and the next */
    RolandMpu roland_mpu;
    Midi midi;

    SoundConfig config;
    Scheduler *scheduler;
    SoundPins pins;
    SoundRenderer *renderer; /* borrowed; NULL while nobody listens */
} Sound;

void sound_init(Sound *sound, Scheduler *scheduler, Log *log, SoundConfig config,
                const SoundPins *pins);
void sound_reset(Sound *sound);
void sound_serialize(Sound *sound, State *state);

uint8_t sound_read(Sound *sound, uint16_t port);
void sound_write(Sound *sound, uint16_t port, uint8_t value);

/* For dma_connect(), on both channels. */
Line sound_dma_unmasked(Sound *sound);
/* For a DmaListener. The context is the Sound. */
void sound_dma_accessing(void *context);

/* From now on this renderer listens, or with NULL none does. */
void sound_connect(Sound *sound, SoundRenderer *renderer);
/* Brings the renderer up to now: after a run, and before the speaker or the CD changes. */
void sound_render(void *context);
