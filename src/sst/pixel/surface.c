#include "sst/pixel/surface.h"

Surface surface_decode(const Registers *registers)
{
    uint32_t fbz = registers->word[REG_FBZ_MODE];
    return (Surface){
        .row_bytes = registers_row_bytes(registers),
        .buffer_bytes = registers_buffer_bytes(registers),
        .height = registers_height(registers),
        .draws_back = bits(fbz, 15, 14) == 1,
        .flipped = bit(fbz, 17),
    };
}

Fill fill_decode(const Registers *registers)
{
    uint32_t fbz = registers->word[REG_FBZ_MODE];
    Fill fill = {
        .columns = span_from_clip(registers->word[REG_CLIP_LEFT_RIGHT]),
        .value = {rgb565_from_888(registers->word[REG_COLOR1]),
                  (uint16_t)registers->word[REG_ZA_COLOR]},
        .writes = {bit(fbz, 9), bit(fbz, 10)},
    };
    fill.columns.last = MAX(fill.columns.last, fill.columns.first);

    Surface surface = surface_decode(registers);
    Span rows = span_from_clip(registers->word[REG_CLIP_LOW_HIGH]);
    unsigned low = rows.first, high = rows.last + 1;
    fill.first_row = surface.flipped ? (surface.height - high) % FILL_ROWS : low;
    unsigned end = surface.flipped ? (surface.height - low) % FILL_ROWS : high;
    unsigned second_row = (fill.first_row + 1) % FILL_ROWS;
    fill.rows = 1 + (second_row < end ? end - second_row : 0);
    return fill;
}
