/*
 * As much of an ICS5342 RAMDAC as Glide's probe needs (frontend/sst1_frontend.sv): its clock
 * synthesiser's registers. On zSST they can be written and read back, but change no clock.
 */
#pragma once

#include "base/state.h"

enum { DAC_PLL_REGISTERS = 16 };

typedef struct SstDac {
    uint8_t pll[DAC_PLL_REGISTERS]; /* the last byte written to each */
    uint8_t read_index, write_index;
    uint8_t latch; /* what the last read command found; fbiInit2 shows it when remapped */

    /* A frequency is two bytes, the multiplier and then the dividers. zSST keeps only the last. */
    uint8_t multiplier[DAC_PLL_REGISTERS];
    bool second_byte;
} SstDac;

void ramdac_reset(SstDac *dac);
/* A write to dacData. */
void ramdac_command(SstDac *dac, uint32_t data);
/* Returns 0 until the video clock has been both set and selected. */
uint32_t ramdac_video_hz(const SstDac *dac);
void ramdac_serialize(SstDac *dac, State *state, bool with_frequencies);
