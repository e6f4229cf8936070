/* From the registers to what they ask of the display. */
#include "vga/registers.h"

/* vga.v. Every higher clock select gives the last. */
static const uint32_t dot_clocks_hz[] = {25175000, 28322000, 32514000, 35900000};

/*
 * A VBE mode has no timing of its own, so it gets that of 640x480 at 60 Hz, with as many visible
 * lines as it needs (assumed).
 */
enum {
    VBE_FRAME_HZ = 60,
    VBE_LINE_DOTS = 800,
    VBE_DISPLAY_START_DOT = 144,
    VBE_DISPLAY_DOTS = 640,
    VBE_BLANK_LINES = 45,
    VBE_FRONT_PORCH_LINES = 10,
    VBE_RETRACE_LINES = 2,
};

/* The board shows every 24-bit mode this wide. */
enum { TRUE_COLOUR_COLUMNS = 640 / 8 };

static bool graphics(const VgaRegisters *r)
{
    return bit(r->attr[ATTR_MODE], 0);
}

static bool pair_dots(const VgaRegisters *r)
{
    return bit(r->attr[ATTR_MODE], 6);
}

static unsigned column_dots(const VgaRegisters *r)
{
    return bit(r->seq[SEQ_CLOCKING], 0) ? 8 : 9;
}

static unsigned horizontal(const VgaRegisters *r, unsigned index, unsigned overflow_bit)
{
    return r->crtc[index] | bit(r->crtc[CRTC_H_OVERFLOW], overflow_bit) << 8;
}

/* Bit 8 of a vertical count is in CRTC_OVERFLOW, and bit 10 in CRTC_OVERFLOW_HIGH. */
static unsigned vertical(const VgaRegisters *r, unsigned index, unsigned where_8, bool bit_9,
                         unsigned where_10)
{
    return r->crtc[index] | bit(r->crtc[CRTC_OVERFLOW], where_8) << 8 | bit_9 << 9 |
           bit(r->crtc[CRTC_OVERFLOW_HIGH], where_10) << 10;
}

bool vga_uses_packed(const VgaRegisters *r)
{
    return vga_vbe_on(r) || (bit(r->attr[ATTR_MISC], 7) && graphics(r) && !pair_dots(r));
}

static VgaTiming crtc_timing(const VgaRegisters *r)
{
    const uint8_t *crtc = r->crtc;
    unsigned clock_select = bits(r->misc, 3, 2) | bit(crtc[CRTC_COMPATIBILITY], 1) << 2 |
                            bit(crtc[CRTC_GENERAL], 6) << 3;
    unsigned dots = column_dots(r) << bit(r->seq[SEQ_CLOCKING], 3);
    unsigned total = horizontal(r, CRTC_H_TOTAL, 0) + 5;
    unsigned sync = horizontal(r, CRTC_H_SYNC_START, 4) + bits(crtc[CRTC_H_SYNC_END], 6, 5) + 1;
    /* With no sync within the line, the board's vertical counter stops. Ours goes on. */
    unsigned display_start = total - MIN(sync, total);

    uint8_t overflow = crtc[CRTC_OVERFLOW];
    unsigned lines = vertical(r, CRTC_V_TOTAL, 0, bit(overflow, 5), 1) + 2;
    unsigned display_lines = vertical(r, CRTC_V_DISPLAY_END, 1, bit(overflow, 6), 2) + 1;
    return (VgaTiming){
        .dot_hz = dot_clocks_hz[MIN(clock_select, COUNT_OF(dot_clocks_hz) - 1)],
        .line_dots = total * dots,
        .display_start_dot = display_start * dots,
        /* The board's status bit ends one column before the picture does. */
        .display_end_dot = (display_start + crtc[CRTC_H_DISPLAY_END]) * dots,
        .lines = lines,
        .display_lines = MIN(display_lines, lines),
        .retrace_start = vertical(r, CRTC_V_SYNC_START, 2, bit(overflow, 7), 3),
        .retrace_end = bits(crtc[CRTC_V_SYNC_END], 3, 0),
        .blank_start = vertical(r, CRTC_V_BLANK_START, 3, bit(crtc[CRTC_MAX_ROW], 5), 0),
        .blank_end = crtc[CRTC_V_BLANK_END],
    };
}

static void decode_addresses(const VgaRegisters *r, VgaMode *mode)
{
    const uint8_t *crtc = r->crtc;
    mode->start_address = bits(crtc[CRTC_EXTENDED_START], 3, 0) << 16 | crtc[CRTC_START_HIGH] << 8 |
                          crtc[CRTC_START_LOW];
    mode->pitch = 2 * horizontal(r, CRTC_OFFSET, 7);
    if (bit(crtc[CRTC_UNDERLINE], 6)) {
        mode->address_shift = 2;
        mode->address_wrap_bit = 14;
    } else if (!bit(crtc[CRTC_MODE], 6)) {
        mode->address_shift = 1;
        mode->address_wrap_bit = bit(crtc[CRTC_MODE], 5) ? 15 : 13;
    }
    mode->row_scan_address_bits = bits(~crtc[CRTC_MODE], 1, 0) << 13;

    mode->last_row_scan = bits(crtc[CRTC_MAX_ROW], 4, 0);
    mode->preset_row = bits(crtc[CRTC_PRESET_ROW], 4, 0);
    if (mode->preset_row > mode->last_row_scan)
        mode->preset_row = 0;
    mode->double_scan = bit(crtc[CRTC_MAX_ROW], 7);
    bool rows_repeat = graphics(r) && !mode->row_scan_address_bits;
    mode->halve_lines = mode->double_scan || (rows_repeat && bit(mode->last_row_scan, 0));

    /* The ET4000 splits the screen between pairs of doubled lines. */
    unsigned compare = vertical(r, CRTC_LINE_COMPARE, 4, bit(crtc[CRTC_MAX_ROW], 6), 4);
    mode->split_line = mode->halve_lines ? (compare + 1) / 2 * 2 : compare + 1;
    mode->split_stops_panning = bit(r->attr[ATTR_MODE], 5);
    mode->panning = bits(r->attr[ATTR_PANNING], 3, 0);
}

static uint32_t font_address(unsigned block, bool upper_half)
{
    return block << 14 | upper_half << 13;
}

static void decode_text(const VgaRegisters *r, VgaMode *mode)
{
    const uint8_t *crtc = r->crtc;
    mode->format = VGA_TEXT;
    mode->column_pixels = column_dots(r);
    mode->extend_line_graphics = bit(r->attr[ATTR_MODE], 2);

    uint8_t fonts = r->seq[SEQ_FONTS];
    bool all_memory = bit(r->seq[SEQ_MEMORY_MODE], 1);
    mode->fonts[0] = font_address(all_memory ? bits(fonts, 1, 0) : 0, bit(fonts, 4));
    mode->fonts[1] = font_address(all_memory ? bits(fonts, 3, 2) : 0, bit(fonts, 5));

    mode->cursor_address =
        (crtc[CRTC_CURSOR_HIGH] << 8 | crtc[CRTC_CURSOR_LOW]) + bits(crtc[CRTC_CURSOR_END], 6, 5);
    mode->cursor_off = bit(crtc[CRTC_CURSOR_START], 5);
    mode->cursor_first = bits(crtc[CRTC_CURSOR_START], 4, 0);
    mode->cursor_last = bits(crtc[CRTC_CURSOR_END], 4, 0);
    mode->underline_row = bits(crtc[CRTC_UNDERLINE], 4, 0);
}

static void decode_graphics(const VgaRegisters *r, VgaMode *mode)
{
    uint8_t gc_mode = r->gc[GC_MODE];
    mode->format = bit(gc_mode, 6)   ? VGA_SHIFT_NIBBLES
                   : bit(gc_mode, 5) ? VGA_SHIFT_INTERLEAVED
                                     : VGA_SHIFT_PLANAR;
    mode->pair_dots = pair_dots(r);
    mode->column_pixels = mode->pair_dots ? 4 : 8;
}

static void decode_et4000_packed(const VgaRegisters *r, VgaMode *mode)
{
    uint8_t system = r->crtc[CRTC_SYSTEM_2];
    mode->format = VGA_PACKED;
    mode->column_pixels = 8;
    /* The board has no HiColor DAC, so it shows 15-bit modes as 16-bit ones. */
    mode->packed_depth = bits(r->attr[ATTR_MISC], 5, 4) == 2 ? 16
                         : bit(system, 7) && bit(system, 5)  ? 24
                                                             : 8;
    if (mode->packed_depth == 24)
        mode->columns = TRUE_COLOUR_COLUMNS;
    /* The board cannot start within a doubleword. Our video BIOS puts the rest in this register. */
    mode->start_address = mode->start_address * sizeof(uint32_t) + r->vbe[VBE_X_OFFSET];
    mode->pitch *= sizeof(uint32_t);
}

static void decode_vbe(const VgaRegisters *r, VgaMode *mode)
{
    unsigned height = r->vbe[VBE_HEIGHT], lines = height + VBE_BLANK_LINES;
    unsigned retrace_start = height - 1 + VBE_FRONT_PORCH_LINES;
    mode->timing = (VgaTiming){
        .dot_hz = VBE_FRAME_HZ * lines * VBE_LINE_DOTS,
        .line_dots = VBE_LINE_DOTS,
        .display_start_dot = VBE_DISPLAY_START_DOT,
        .display_end_dot = VBE_DISPLAY_START_DOT + VBE_DISPLAY_DOTS,
        .lines = lines,
        .display_lines = height,
        .retrace_start = retrace_start,
        .retrace_end = bits(retrace_start + VBE_RETRACE_LINES, 3, 0),
        .blank_start = height - 1,
        .blank_end = bits(lines - 1, 7, 0),
    };
    mode->format = VGA_PACKED;
    mode->columns = r->vbe[VBE_WIDTH] / 8;
    mode->column_pixels = 8;
    mode->packed_depth = r->vbe[VBE_DEPTH];
    unsigned pixel_bits = vga_address_bits_per_pixel(mode->packed_depth);
    mode->pitch = r->vbe[VBE_VIRTUAL_WIDTH] * pixel_bits / 8;
    mode->start_address =
        r->vbe[VBE_Y_OFFSET] * mode->pitch + r->vbe[VBE_X_OFFSET] * pixel_bits / 8;
}

VgaMode vga_decode_mode(const VgaRegisters *r)
{
    uint8_t interrupt_control = r->crtc[CRTC_V_SYNC_END];
    VgaMode mode = {
        .screen_off = bit(r->seq[SEQ_CLOCKING], 5),
        .interrupt_armed = bit(interrupt_control, 4) && !bit(interrupt_control, 5),
    };
    if (vga_vbe_on(r)) {
        decode_vbe(r, &mode);
        return mode;
    }

    mode.timing = crtc_timing(r);
    unsigned unblanked =
        MIN(horizontal(r, CRTC_H_BLANK_START, 2) + 1, horizontal(r, CRTC_H_TOTAL, 0) + 5);
    mode.columns = MIN(r->crtc[CRTC_H_DISPLAY_END] + 1U, unblanked);
    decode_addresses(r, &mode);
    if (vga_uses_packed(r)) {
        decode_et4000_packed(r, &mode);
        return mode;
    }

    mode.start_address += bits(r->crtc[CRTC_PRESET_ROW], 6, 5);
    mode.blinking = bit(r->attr[ATTR_MODE], 3);
    if (graphics(r))
        decode_graphics(r, &mode);
    else
        decode_text(r, &mode);
    return mode;
}
