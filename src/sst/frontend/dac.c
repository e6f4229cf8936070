#include "sst/frontend/dac.h"

#include "sst/frontend/fields.h"

enum { PORT_WRITE_INDEX = 4, PORT_PLL_DATA = 5, PORT_READ_INDEX = 7 };
enum { PLL_CONTROL = 0xE, CONTROL_SELECTS_VIDEO_CLOCK = 5, CRYSTAL_HZ = 14318180 };

void ramdac_reset(SstDac *dac)
{
    /* Glide tells the chip by these power-on values. */
    *dac = (SstDac){.pll = {[0x1] = 0x55, [0x7] = 0x71, [0xB] = 0x79}};
}

static void write_pll(SstDac *dac, uint8_t data)
{
    if (dac->second_byte)
        dac->multiplier[dac->write_index] = dac->pll[dac->write_index];
    dac->pll[dac->write_index] = data;
    dac->second_byte = !dac->second_byte;
}

void ramdac_command(SstDac *dac, uint32_t data)
{
    unsigned port = field_of(data, DAC_PORT);
    if (field_of(data, DAC_READ)) {
        dac->latch = port == PORT_PLL_DATA ? dac->pll[dac->read_index] : 0;
    } else if (port == PORT_WRITE_INDEX) {
        dac->write_index = data % DAC_PLL_REGISTERS;
        dac->second_byte = false;
    } else if (port == PORT_READ_INDEX) {
        dac->read_index = data % DAC_PLL_REGISTERS;
    } else if (port == PORT_PLL_DATA) {
        write_pll(dac, (uint8_t)data);
    }
}

/* The control register's low bits choose one of the first eight frequencies. */
uint32_t ramdac_video_hz(const SstDac *dac)
{
    unsigned control = dac->pll[PLL_CONTROL], chosen = bits(control, 2, 0);
    uint32_t m = bits(dac->multiplier[chosen], 6, 0);
    uint32_t n = bits(dac->pll[chosen], 4, 0), p = bits(dac->pll[chosen], 6, 5);
    bool is_set = bit(control, CONTROL_SELECTS_VIDEO_CLOCK) && m;
    return is_set ? CRYSTAL_HZ * (m + 2) / (n + 2) >> p : 0;
}

void ramdac_serialize(SstDac *dac, State *state, bool with_frequencies)
{
    state_enter(state, "dac");
    STATE_ARRAY(state, dac, pll);
    STATE_FIELD(state, dac, read_index);
    STATE_FIELD(state, dac, write_index);
    STATE_FIELD(state, dac, latch);
    if (state_includes(state, with_frequencies)) {
        STATE_ARRAY(state, dac, multiplier);
        STATE_FIELD(state, dac, second_byte);
    }
    state_require(state, MAX(dac->read_index, dac->write_index) < DAC_PLL_REGISTERS, "index");
    state_leave(state);
}
