/*
 * The mixer chip: the SB16's CT1745, or the Pro's CT1345 once AD is written to register 80.
 *
 * Follows the board's sound.v, whose volumes start at -4 dB. Tone, gain and input settings are kept
 * and do nothing, as there.
 */
#pragma once

#include "base/state.h"
#include "sound/loudness.h"
#include "sound/stereo.h"

enum { MIXER_SB16_REGISTERS = 0x18, MIXER_PRO_OUTPUT = 0x0E };

typedef enum { MIXER_IRQ_5, MIXER_IRQ_7, MIXER_IRQ_10, MIXER_IRQS } MixerIrq;

typedef struct Mixer {
    uint8_t index;
    uint8_t registers[MIXER_SB16_REGISTERS]; /* from 30 on; the Pro's volumes are views of them */
    uint8_t pro_input, pro_output;
    MixerIrq irq;
    bool pro, word_channel;
} Mixer;

void mixer_reset(Mixer *mixer, bool pro);
void mixer_serialize(Mixer *mixer, State *state);

/* The register at `index`. `irqs` are the interrupts that the DSP is raising. */
uint8_t mixer_read(const Mixer *mixer, uint8_t irqs);
void mixer_write(Mixer *mixer, uint8_t value);

bool mixer_pro_stereo(const Mixer *mixer);

/* From each source to the output, master volume included. */
Gains mixer_gains(const Mixer *mixer, SoundLevels levels);
