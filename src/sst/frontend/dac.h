/*
 * As much of an ICS5342 RAMDAC as Glide's probe needs (frontend/sst1_frontend.sv): its clock
 * synthesiser's registers, which can be written and read back but change no clock.
 */
#pragma once

#include "base/state.h"

enum { DAC_PLL_REGISTERS = 16 };

typedef struct SstDac {
    uint8_t pll[DAC_PLL_REGISTERS];
    uint8_t read_index, write_index;
    uint8_t latch; /* what the last read command found; fbiInit2 shows it when remapped */
} SstDac;

void ramdac_reset(SstDac *dac);
/* A write to dacData. */
void ramdac_command(SstDac *dac, uint32_t data);
void ramdac_serialize(SstDac *dac, State *state);
