/* Creative's ADPCM, with 4, 2.6 or 2 bits to a sample. The steps are those of sound_dsp.v. */
#pragma once

#include "base/state.h"

typedef struct Adpcm {
    uint8_t sample; /* unsigned */
    uint8_t scale;
    uint8_t byte, codes_left; /* the next code is in the top bits */
} Adpcm;

/* `code_bits` is 2, 3 or 4. A byte's last 3-bit code lacks its lowest bit. */
static inline unsigned adpcm_codes_per_byte(unsigned code_bits)
{
    return (8 + code_bits - 1) / code_bits;
}

/* Moves `sample` on by the next code. */
void adpcm_decode(Adpcm *adpcm, unsigned code_bits);

void adpcm_serialize(Adpcm *adpcm, State *state);
