/*
 * The mixer chip: the SB16's CT1745 or the Pro's CT1345. As on the board, writing AD to register 80
 * selects the Pro, and AE the SB16.
 *
 * It follows the board's sound.v, whose volumes start at -4 dB. The tone, gain and input settings
 * can be read back, but have no effect.
 */
#pragma once

#include "base/state.h"
#include "sound/loudness.h"
#include "sound/stereo.h"

enum { MIXER_SB16_REGISTERS = 0x18, MIXER_PRO_OUTPUT = 0x0E };

typedef enum { MIXER_IRQ_5, MIXER_IRQ_7, MIXER_IRQ_10, MIXER_IRQS } MixerIrq;

typedef enum {
    SOUND_SOURCE_DSP,
    SOUND_SOURCE_FM,
    SOUND_SOURCE_CD,
    SOUND_SOURCE_SPEAKER,
    SOUND_SOURCE_MIDI,
    SOUND_SOURCES
} SoundSource;

/* The level of the PC speaker while its line is high, from z486_audio_mixer.sv. */
enum { MIXER_SPEAKER_SWING = 2048 };

enum { MIXER_GAIN_BITS = 16, MIXER_GAIN_UNITY = 1 << MIXER_GAIN_BITS };

typedef struct MixerGains {
    Stereo of[SOUND_SOURCES];
} MixerGains;

typedef struct Mixer {
    uint8_t index;
    uint8_t registers[MIXER_SB16_REGISTERS]; /* from 30 on; the Pro's volumes map to these */
    uint8_t pro_input, pro_output;
    MixerIrq irq;
    bool pro, word_channel;
} Mixer;

void mixer_reset(Mixer *mixer, bool pro);
void mixer_serialize(Mixer *mixer, State *state);

/* Reads the register at `index`. `irqs` are the interrupts that the DSP is raising. */
uint8_t mixer_read(const Mixer *mixer, uint8_t irqs);
void mixer_write(Mixer *mixer, uint8_t value);

bool mixer_pro_stereo(const Mixer *mixer);

/* The gain from each source to the output, with the master volume included. */
MixerGains mixer_gains(const Mixer *mixer, SoundLevels levels);
