#include "vga_bios/tables.h"

#include "common/bda.h"

// clang-format off

/* CRTC registers 00h-05h: a line's total, display end, blanking and sync, in columns. */
#define LINE_40_TEXT  0x2D, 0x27, 0x28, 0x90, 0x2B, 0xA0
#define LINE_40       0x2D, 0x27, 0x28, 0x90, 0x2B, 0x80
#define LINE_80_TEXT  0x5F, 0x4F, 0x50, 0x82, 0x55, 0x81
#define LINE_80       0x5F, 0x4F, 0x50, 0x82, 0x54, 0x80
#define LINE_100      0x7F, 0x63, 0x63, 0x83, 0x6B, 0x1B
#define LINE_132      0x9C, 0x83, 0x84, 0x9F, 0x89, 0x1D

/* CRTC registers 06h-18h for a number of lines. The arguments are those that vary with the mode. */
#define FRAME(total, overflow, sync_start, sync_end, display_end, blank_start, blank_end,          \
              max_row, cursor, offset, underline, mode)                                            \
    total, overflow, 0, max_row, (cursor) >> 8, (cursor) & 0xFF, 0, 0, 0, 0,                       \
    sync_start, sync_end, display_end, offset, underline, blank_start, blank_end, mode, 0xFF
#define FRAME_350(...) FRAME(0xBF, 0x1F, 0x83, 0x85, 0x5D, 0x63, 0xBA, __VA_ARGS__)
#define FRAME_392(...) FRAME(0xBF, 0x1F, 0x9C, 0x8E, 0x87, 0x96, 0xB9, __VA_ARGS__)
#define FRAME_396(...) FRAME(0xBF, 0x1F, 0x9C, 0x8E, 0x8B, 0x96, 0xB9, __VA_ARGS__)
#define FRAME_400(...) FRAME(0xBF, 0x1F, 0x9C, 0x8E, 0x8F, 0x96, 0xB9, __VA_ARGS__)
#define FRAME_480(...) FRAME(0x0B, 0x3E, 0xEA, 0x8C, 0xDF, 0xE7, 0x04, __VA_ARGS__)
#define FRAME_600(...) FRAME(0x72, 0xF0, 0x59, 0x8D, 0x57, 0x57, 0x73, __VA_ARGS__)

/* The sixteen palette registers. */
#define PALETTE_CGA    0, 1, 2, 3, 4, 5, 6, 7, 0x10, 0x11, 0x12, 0x13, 0x14, 0x15, 0x16, 0x17
#define PALETTE_CGA_4  0, 0x13, 0x15, 0x17, 2, 4, 6, 7, 0x10, 0x11, 0x12, 0x13, 0x14, 0x15, 0x16, 0x17
#define PALETTE_EGA    0, 1, 2, 3, 4, 5, 0x14, 7, 0x38, 0x39, 0x3A, 0x3B, 0x3C, 0x3D, 0x3E, 0x3F
#define PALETTE_MONO   0, 8, 8, 8, 8, 8, 8, 8, 0x10, 0x18, 0x18, 0x18, 0x18, 0x18, 0x18, 0x18
#define PALETTE_MONO_4 0, 8, 0, 0, 0x18, 0x18, 0, 0, 0, 8, 0, 0, 0, 0x18, 0, 0
#define PALETTE_TWO(c) 0, c, c, c, c, c, c, c, c, c, c, c, c, c, c, c
#define PALETTE_256    0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15

#define GC(mode, misc, colour_care) {0, 0, 0, 0, 0, mode, misc, colour_care, 0xFF}

/* Nine-dot columns need the line graphics bit, and a panning of 8. */
#define TEXT(columns, rows, height, page_bytes, clocking, misc, palette, ...)                      \
    {columns, (rows) - 1, height, page_bytes, {{clocking, 0x03, 0, 0x02}, misc, {__VA_ARGS__},     \
     {palette, (clocking) & 1 ? 0x08 : 0x0C, 0, 0x0F, (clocking) & 1 ? 0 : 8}, GC(0x10, 0x0E, 0)}}
#define MONO_TEXT(height, misc, ...)                                                               \
    {80, 24, height, 0x1000, {{0x00, 0x03, 0, 0x02}, misc, {LINE_80_TEXT, __VA_ARGS__},            \
     {PALETTE_MONO, 0x0E, 0, 0x0F, 8}, GC(0x10, 0x0A, 0)}}
#define PLANAR(columns, rows, height, page_bytes, clocking, misc, palette, ...)                    \
    {columns, (rows) - 1, height, page_bytes, {{clocking, 0x0F, 0, 0x06}, misc, {__VA_ARGS__},     \
     {palette, 0x01, 0, 0x0F, 0}, GC(0x00, 0x05, 0x0F)}}
#define CHAINED(columns, rows, height, page_bytes, misc, attr_mode, ...)                           \
    {columns, (rows) - 1, height, page_bytes, {{0x01, 0x0F, 0, 0x0E}, misc, {__VA_ARGS__},         \
     {PALETTE_256, attr_mode, 0, 0x0F, 0}, GC(0x40, 0x05, 0x0F)}}

#define TEXT_40_200 TEXT(40, 25, 8, 0x0800, 0x09, 0x63, PALETTE_CGA,                               \
                         LINE_40_TEXT, FRAME_400(0xC7, 0x0607, 20, 0x1F, 0xA3))
#define TEXT_80_200 TEXT(80, 25, 8, 0x1000, 0x01, 0x63, PALETTE_CGA,                               \
                         LINE_80_TEXT, FRAME_400(0xC7, 0x0607, 40, 0x1F, 0xA3))
#define TEXT_40_350 TEXT(40, 25, 14, 0x0800, 0x09, 0xA3, PALETTE_EGA,                              \
                         LINE_40_TEXT, FRAME_350(0x4D, 0x0B0C, 20, 0x1F, 0xA3))
#define TEXT_80_350 TEXT(80, 25, 14, 0x1000, 0x01, 0xA3, PALETTE_EGA,                              \
                         LINE_80_TEXT, FRAME_350(0x4D, 0x0B0C, 40, 0x1F, 0xA3))
#define CGA_4_COLOURS                                                                              \
    {40, 24, 8, 0x4000, {{0x09, 0x03, 0, 0x02}, 0x63, {LINE_40, FRAME_400(0xC1, 0, 20, 0, 0xA2)},  \
     {PALETTE_CGA_4, 0x01, 0, 0x03, 0}, GC(0x30, 0x0F, 0)}}

ROM_DATA VideoParameters video_parameters[PARAMETERS_COUNT] = {
    [PARAMETERS_200_LINES] = TEXT_40_200, TEXT_40_200, TEXT_80_200, TEXT_80_200,
    CGA_4_COLOURS, CGA_4_COLOURS,
    {80, 24, 8, 0x4000, {{0x01, 0x01, 0, 0x06}, 0x63, {LINE_80, FRAME_400(0xC1, 0, 40, 0, 0xC2)},
     {PALETTE_TWO(0x17), 0x01, 0, 0x01, 0}, GC(0x00, 0x0D, 0)}},

    [PARAMETERS_350_LINES] = TEXT_40_350, TEXT_40_350, TEXT_80_350, TEXT_80_350,
    [PARAMETERS_400_LINES] =
        TEXT(40, 25, 16, 0x0800, 0x08, 0x67, PALETTE_EGA,
             LINE_40_TEXT, FRAME_400(0x4F, 0x0D0E, 20, 0x1F, 0xA3)),
        TEXT(80, 25, 16, 0x1000, 0x00, 0x67, PALETTE_EGA,
             LINE_80_TEXT, FRAME_400(0x4F, 0x0D0E, 40, 0x1F, 0xA3)),
    [PARAMETERS_07_350_LINES] = MONO_TEXT(14, 0xA6, FRAME_350(0x4D, 0x0B0C, 40, 0x0D, 0xA3)),
    [PARAMETERS_07] = MONO_TEXT(16, 0x66, FRAME_400(0x4F, 0x0D0E, 40, 0x0F, 0xA3)),

    [PARAMETERS_0D] = PLANAR(40, 25, 8, 0x2000, 0x09, 0x63, PALETTE_CGA,
                             LINE_40, FRAME_400(0xC0, 0, 20, 0, 0xE3)),
    [PARAMETERS_0E] = PLANAR(80, 25, 8, 0x4000, 0x01, 0x63, PALETTE_CGA,
                             LINE_80, FRAME_400(0xC0, 0, 40, 0, 0xE3)),
    [PARAMETERS_0F] = {80, 24, 14, 0x8000, {{0x01, 0x0F, 0, 0x06}, 0xA2,
                       {LINE_80, FRAME_350(0x40, 0, 40, 0x0F, 0xE3)},
                       {PALETTE_MONO_4, 0x0B, 0, 0x05, 0}, GC(0x00, 0x05, 0x05)}},
    [PARAMETERS_10] = PLANAR(80, 25, 14, 0x8000, 0x01, 0xA3, PALETTE_EGA,
                             LINE_80, FRAME_350(0x40, 0, 40, 0x0F, 0xE3)),
    [PARAMETERS_11] = {80, 29, 16, 0xA000, {{0x01, 0x0F, 0, 0x06}, 0xE3,
                       {LINE_80, FRAME_480(0x40, 0, 40, 0, 0xC3)},
                       {PALETTE_TWO(0x3F), 0x01, 0, 0x0F, 0}, GC(0x00, 0x05, 0x01)}},
    [PARAMETERS_12] = PLANAR(80, 30, 16, 0xA000, 0x01, 0xE3, PALETTE_EGA,
                             LINE_80, FRAME_480(0x40, 0, 40, 0, 0xE3)),
    [PARAMETERS_13] = CHAINED(40, 25, 8, 0x2000, 0x63, 0x41,
                              LINE_80, FRAME_400(0x41, 0, 40, 0x40, 0xA3)),

    [PARAMETERS_21] = TEXT(132, 60, 8, 0x4000, 0x01, 0xE3, PALETTE_EGA,
                           LINE_132, FRAME_480(0x47, 0x0607, 66, 0x1F, 0xA3)),
    [PARAMETERS_22] = TEXT(132, 44, 9, 0x4000, 0x01, 0x63, PALETTE_EGA,
                           LINE_132, FRAME_396(0x48, 0x0708, 66, 0x1F, 0xA3)),
    [PARAMETERS_23] = TEXT(132, 25, 16, 0x2000, 0x01, 0x63, PALETTE_EGA,
                           LINE_132, FRAME_400(0x4F, 0x0D0E, 66, 0x1F, 0xA3)),
    [PARAMETERS_24] = TEXT(132, 28, 14, 0x2000, 0x01, 0x63, PALETTE_EGA,
                           LINE_132, FRAME_392(0x4D, 0x0B0C, 66, 0x1F, 0xA3)),
    [PARAMETERS_25] = PLANAR(80, 60, 8, 0xA000, 0x01, 0xE3, PALETTE_EGA,
                             LINE_80, FRAME_480(0x40, 0, 40, 0, 0xE3)),
    [PARAMETERS_26] = TEXT(80, 60, 8, 0x4000, 0x00, 0xE7, PALETTE_EGA,
                           LINE_80_TEXT, FRAME_480(0x47, 0x0607, 40, 0x1F, 0xA3)),
    [PARAMETERS_29] = PLANAR(100, 37, 16, 0xF000, 0x01, 0xE3, PALETTE_EGA,
                             LINE_100, FRAME_600(0x60, 0, 50, 0, 0xC3)),
    [PARAMETERS_2A] = TEXT(100, 40, 15, 0x2000, 0x01, 0xE3, PALETTE_EGA,
                           LINE_100, FRAME_600(0x6E, 0x0C0D, 50, 0x1F, 0xA3)),
    [PARAMETERS_2D] = CHAINED(80, 25, 14, 0, 0xA3, 0x01, LINE_80, FRAME_350(0x40, 0, 80, 0x60, 0xAB)),
    [PARAMETERS_2E] = CHAINED(80, 30, 16, 0, 0xE3, 0x01, LINE_80, FRAME_480(0x40, 0, 80, 0x60, 0xAB)),
    [PARAMETERS_2F] = CHAINED(80, 25, 16, 0, 0x63, 0x01, LINE_80, FRAME_400(0x40, 0, 80, 0x60, 0xAB)),
    [PARAMETERS_30] = CHAINED(100, 37, 16, 0, 0xE3, 0x01, LINE_100, FRAME_600(0x60, 0, 100, 0x60, 0xAB)),
};

/* The codes: 1 MDA, 2 CGA, 4 and 5 EGA, 6 PGA, 7 and 8 VGA. The odd ones are monochrome. */
ROM_DATA DisplayCombinations display_combinations = {
    .count = 16, .version = 1, .highest_code = 8,
    .pairs = {{0, 0}, {0, 1}, {0, 2}, {2, 1}, {0, 4}, {4, 1}, {0, 5}, {2, 5},
              {0, 6}, {1, 6}, {5, 6}, {0, 8}, {1, 8}, {0, 7}, {2, 7}, {6, 7}},
};

// clang-format on

/* In save_pointers.S. */
extern ROM SavePointers save_pointers;

void install_tables(void)
{
    bda.video_save_pointers = far_from_rom(&save_pointers);
}

static FarPointer pointer_in(FarPointer table, unsigned offset)
{
    FarPointer pointer = {0};
    if (!is_null(table))
        far_load(&pointer, far_add(table, offset), sizeof pointer);
    return pointer;
}

FarPointer save_pointer(unsigned offset)
{
    return pointer_in(bda.video_save_pointers, offset);
}

FarPointer secondary_save_pointer(unsigned offset)
{
    return pointer_in(SAVE_POINTER(secondary), offset);
}

bool load_override(void *override, FarPointer table, unsigned bytes)
{
    enum { END_OF_LIST = 0xFF, MOST_MODES = 128 };
    if (is_null(table))
        return false;
    far_load(override, table, bytes);
    for (unsigned i = 0; i < MOST_MODES; i++) {
        uint8_t mode = far_read8(table.segment, table.offset + bytes + i);
        if (mode == bda.video_mode || mode == END_OF_LIST)
            return mode != END_OF_LIST;
    }
    return false;
}
