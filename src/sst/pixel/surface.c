#include "sst/pixel/surface.h"

#include "sst/pixel/shade.h"

Surface surface_decode(const Registers *registers)
{
    return (Surface){
        .row_bytes = reg_field(registers, INIT1_ROW_TILES) * 128,
        .buffer_bytes = reg_field(registers, INIT2_BUFFER_PAGES) * 4096,
        .height = has_fix(registers, SST_FIX_Y_ORIGIN) ? reg_field(registers, INIT3_Y_ORIGIN) + 1
                                                       : reg_field(registers, VIDEO_HEIGHT),
        .color_buffers = 2 + (has_fix(registers, SST_FIX_TRIPLE_BUFFER) &&
                              reg_field(registers, INIT2_TRIPLE_BUFFER)),
        .draws_back = reg_field(registers, FBZ_DRAW_BUFFER) == SELECT_BACK,
        .flipped = reg_field(registers, FBZ_Y_ORIGIN),
    };
}

static void make_pattern(Fill *fill, const Surface *surface, const Registers *registers)
{
    Color color = color_from_argb(registers->word[REG_COLOR1]);
    bool fills_alpha =
        has_fix(registers, SST_FIX_FILL_ALPHA) && reg_field(registers, FBZ_ALPHA_PLANES);
    for (unsigned i = 0; i < DITHER_SIDE; i++) {
        int y = shade_dither_row(registers, (int)surface_row(surface, (int)(fill->first_row + i)));
        for (int x = 0; x < DITHER_SIDE; x++) {
            fill->pattern[BUFFER_COLOR][i][x] =
                shade_pack_raw(registers, SST_FIX_FILL_DITHER, color, fill->columns.first + x, y);
            fill->pattern[BUFFER_AUX][i][x] =
                reg_field(registers, fills_alpha ? ZA_ALPHA : ZA_DEPTH);
        }
    }
}

Fill fill_decode(const Registers *registers)
{
    Fill fill = {
        .columns = span_from_clip(registers->word[REG_CLIP_LEFT_RIGHT]),
        .writes = {reg_field(registers, FBZ_WRITE_COLOR), reg_field(registers, FBZ_WRITE_AUX)},
    };
    bool has_columns = span_length(fill.columns) > 0;
    fill.columns.last = MAX(fill.columns.last, fill.columns.first);

    Surface surface = surface_decode(registers);
    SstSpan rows = span_from_clip(registers->word[REG_CLIP_LOW_HIGH]);
    unsigned low = rows.first, high = rows.last + 1;
    fill.first_row = surface.flipped ? (surface.height - high) % FILL_ROWS : low;
    unsigned end = surface.flipped ? (surface.height - low) % FILL_ROWS : high;
    unsigned second_row = (fill.first_row + 1) % FILL_ROWS;
    fill.rows = 1 + (second_row < end ? end - second_row : 0);
    if (has_fix(registers, SST_FIX_FILL_EMPTY) && !(has_columns && span_length(rows) > 0))
        fill.rows = 0;
    make_pattern(&fill, &surface, registers);
    return fill;
}
