#include "sst/frontend/dac.h"

#include "sst/frontend/fields.h"

enum { PORT_WRITE_INDEX = 4, PORT_PLL_DATA = 5, PORT_READ_INDEX = 7 };

void ramdac_reset(SstDac *dac)
{
    /* Glide tells the chip by these power-on values. */
    *dac = (SstDac){.pll = {[0x1] = 0x55, [0x7] = 0x71, [0xB] = 0x79}};
}

void ramdac_command(SstDac *dac, uint32_t data)
{
    unsigned port = field_of(data, DAC_PORT);
    if (field_of(data, DAC_READ))
        dac->latch = port == PORT_PLL_DATA ? dac->pll[dac->read_index] : 0;
    else if (port == PORT_WRITE_INDEX)
        dac->write_index = data % DAC_PLL_REGISTERS;
    else if (port == PORT_READ_INDEX)
        dac->read_index = data % DAC_PLL_REGISTERS;
    else if (port == PORT_PLL_DATA)
        dac->pll[dac->write_index] = (uint8_t)data;
}

void ramdac_serialize(SstDac *dac, State *state)
{
    state_enter(state, "dac");
    STATE_ARRAY(state, dac, pll);
    STATE_FIELD(state, dac, read_index);
    STATE_FIELD(state, dac, write_index);
    STATE_FIELD(state, dac, latch);
    state_require(state, MAX(dac->read_index, dac->write_index) < DAC_PLL_REGISTERS, "index");
    state_leave(state);
}
