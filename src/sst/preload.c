/* The card's contents as a list of register writes and two memories: SpinalVoodoo's state.bin. */
#include "sst/device.h"

void sst_preload_register(Sst *sst, SstRegisterWrite write)
{
    unsigned number = registers_decode(&sst->frontend.registers, write.offset);
    unsigned traits = register_traits[number];
    if (traits & (REG_IS_QUEUED | REG_IS_DIRECT) && !(traits & REG_IS_COMMAND) &&
        register_selected(number, write.offset))
        frontend_write_register(
            &sst->frontend, &(SstAccess){0, write.offset, write.data, ALL_LANES, (uint8_t)number});
}

void sst_write_memory(Sst *sst, uint32_t address, const uint8_t *data, size_t size)
{
    device_sync(sst);
    rasterizer_forget_memory(sst->raster);
    if (size)
        memcpy(sst->draw.memory + address, data, size);
}

void sst_preload_displayed(Sst *sst, unsigned buffer)
{
    sst->video.displayed = MIN(buffer, sst_layout(sst).aux - 1);
}

static bool holds_state(unsigned number)
{
    unsigned traits = register_traits[number];
    bool is_port = number == REG_STATUS || number == REG_CLUT_DATA || number == REG_DAC_DATA ||
                   (number >= REG_FVERTEX_AX && number < REG_FTRIANGLE_CMD);
    return traits & (REG_IS_QUEUED | REG_IS_DIRECT) && !(traits & REG_IS_COMMAND) && !is_port;
}

static SstRegisterWrite restoring_write(const Sst *sst, unsigned number)
{
    const Registers *registers = &sst->frontend.registers;
    if (number == REG_STIPPLE)
        return (SstRegisterWrite){4 * number, sst->draw.stipple};
    if (register_traits[number] & REG_IS_TABLE)
        return (SstRegisterWrite){4 * number, sst->draw.tables.ncc[number - REG_NCC_TABLE]};
    if (number >= REG_START && number < REG_TRIANGLE_CMD &&
        registers->wide[number - REG_START] != (int32_t)registers->word[number])
        number += REG_FLOAT_ALIAS;
    return (SstRegisterWrite){4 * number, registers->word[number]};
}

size_t sst_list_registers(const Sst *sst, SstRegisterWrite writes[SST_MAX_REGISTER_WRITES])
{
    size_t count = 0;
    /* First, because fbiInit1 can lock the gamma table. */
    for (uint32_t i = 0; i < GAMMA_ENTRIES; i++)
        writes[count++] =
            (SstRegisterWrite){4 * REG_CLUT_DATA, field_with(CLUT_INDEX, i) | sst->video.gamma[i]};
    for (uint32_t i = 0; i < PALETTE_ENTRIES; i++)
        writes[count++] =
            (SstRegisterWrite){4 * (REG_NCC_TABLE + NCC_I + i % 2),
                               field_with(PALETTE_WRITE, 1) | field_with(PALETTE_PAIR, i / 2) |
                                   sst->draw.tables.palette[i]};
    for (unsigned number = 0; number < REG_COUNT; number++)
        if (holds_state(number))
            writes[count++] = restoring_write(sst, number);
    return count;
}
