#include "sound/adpcm.h"

enum { FEWEST_BITS = 2, MOST_CODES = 4 };

/* A code is a sign and a magnitude. A large one doubles the scale, and zero halves it. */
static const struct {
    uint8_t large, top_scale;
    uint8_t steps[6];
} codings[] = {
    {1, 5, {1, 2, 4, 8, 16, 32}},
    {3, 4, {1, 2, 4, 8, 10}},
    {5, 3, {1, 2, 4, 8}},
};

void adpcm_decode(Adpcm *adpcm, unsigned code_bits)
{
    unsigned coding = code_bits - FEWEST_BITS, top_scale = codings[coding].top_scale;
    unsigned magnitude = bits(adpcm->byte, 6, 8 - code_bits), scale = MIN(adpcm->scale, top_scale);
    int step = codings[coding].steps[scale], change = (int)magnitude * step + step / 2;
    int sample = adpcm->sample + (bit(adpcm->byte, 7) ? -change : change);
    adpcm->sample = MIN(MAX(sample, 0), UINT8_MAX);

    if (magnitude >= codings[coding].large && scale < top_scale)
        scale++;
    else if (!magnitude && scale)
        scale--;
    adpcm->scale = scale;
    adpcm->byte <<= code_bits;
    adpcm->codes_left--;
}

void adpcm_serialize(Adpcm *adpcm, State *state)
{
    STATE_FIELD(state, adpcm, sample);
    STATE_FIELD(state, adpcm, scale);
    STATE_FIELD(state, adpcm, byte);
    STATE_FIELD(state, adpcm, codes_left);
    state_require(state, adpcm->codes_left <= MOST_CODES, "codes_left");
}
