#include "sst/pixel/surface.h"

#include "sst/pixel/shade.h"

Surface surface_decode(const Registers *registers)
{
    uint32_t fbz = registers->word[REG_FBZ_MODE];
    return (Surface){
        .row_bytes = registers_row_bytes(registers),
        .buffer_bytes = registers_buffer_bytes(registers),
        .height = registers_flip_height(registers),
        .color_buffers = registers_color_buffers(registers),
        .draws_back = bits(fbz, 15, 14) == 1,
        .flipped = bit(fbz, 17),
    };
}

static void make_pattern(Fill *fill, const Surface *surface, const Registers *registers)
{
    Color color = color_from_argb(registers->word[REG_COLOR1]);
    for (unsigned i = 0; i < DITHER_SIDE; i++) {
        unsigned row = fill->first_row + i;
        int y =
            shade_dither_row(registers, (int)(surface->flipped ? surface->height - 1 - row : row));
        for (int x = 0; x < DITHER_SIDE; x++) {
            fill->pattern[BUFFER_COLOR][i][x] =
                shade_pack_raw(registers, MEND_FILL_DITHER, color, fill->columns.first + x, y);
            fill->pattern[BUFFER_AUX][i][x] = (uint16_t)registers->word[REG_ZA_COLOR];
        }
    }
}

Fill fill_decode(const Registers *registers)
{
    uint32_t fbz = registers->word[REG_FBZ_MODE];
    Fill fill = {
        .columns = span_from_clip(registers->word[REG_CLIP_LEFT_RIGHT]),
        .writes = {bit(fbz, 9), bit(fbz, 10)},
    };
    bool has_columns = span_length(fill.columns) > 0;
    fill.columns.last = MAX(fill.columns.last, fill.columns.first);

    Surface surface = surface_decode(registers);
    Span rows = span_from_clip(registers->word[REG_CLIP_LOW_HIGH]);
    unsigned low = rows.first, high = rows.last + 1;
    fill.first_row = surface.flipped ? (surface.height - high) % FILL_ROWS : low;
    unsigned end = surface.flipped ? (surface.height - low) % FILL_ROWS : high;
    unsigned second_row = (fill.first_row + 1) % FILL_ROWS;
    fill.rows = 1 + (second_row < end ? end - second_row : 0);
    if (mended(registers, MEND_FILL_EMPTY) && !(has_columns && span_length(rows) > 0))
        fill.rows = 0;
    make_pattern(&fill, &surface, registers);
    return fill;
}
