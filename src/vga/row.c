/* One row of pixels: the shift registers, the attribute controller and the DAC. */
#include "vga/internal.h"

/* Eight dots are worked on at once, a byte for each, the leftmost lowest. */
typedef uint64_t Dots;
#define EVERY_DOT UINT64_C(0x0101010101010101)

enum {
    GLYPH_BYTES = 32,
    ATTRIBUTE_COLOURS = 0x77,
    ATTRIBUTE_UNDERLINED = 0x01,
    LINE_GRAPHICS_FIRST = 0xC0,
    LINE_GRAPHICS_LAST = 0xDF,
    /* Panning shows part of one more column. */
    MAX_DOTS = VGA_MAX_ROW_PIXELS + 9,
};

static bool blink_phase(const Vga *vga, unsigned frames)
{
    return vga->beam.frames / frames % 2;
}

static uint32_t dac_colour(const VgaRegisters *r, unsigned index)
{
    const uint8_t *levels = &r->dac.levels[3 * (index & r->dac.mask)];
    uint32_t colour = 0;
    for (unsigned i = 0; i < 3; i++) {
        unsigned narrow = bits(levels[i], 5, 0);
        colour = colour << 8 |
                 (r->vbe[VBE_ENABLE] & VBE_WIDE_DAC ? levels[i] : narrow << 2 | narrow >> 4);
    }
    return colour;
}

static bool has_byte_pixels(const VgaMode *mode)
{
    return mode->pair_dots || mode->packed_depth == 8;
}

static unsigned dac_index(const Vga *vga, unsigned pixel)
{
    const VgaRegisters *r = &vga->registers;
    const VgaMode *mode = &vga->mode;
    if (mode->packed_depth == 8)
        return pixel;
    if (!(r->attr_index & ATTR_INDEX_DISPLAY))
        return 0;

    unsigned planes = bits(r->attr[ATTR_PLANE_ENABLE], 3, 0);
    unsigned index = pixel & (planes << 4 | planes);
    if (!mode->pair_dots) {
        /* In graphics, plane 3 asks for blinking, between the palette's upper and lower halves. */
        if (mode->blinking && mode->format != VGA_TEXT)
            index = blink_phase(vga, VGA_TEXT_BLINK_FRAMES) ? index | 8 : index ^ 8;
        index = r->attr[index];
    }
    /* Unlike IBM's VGA, the ET4000 takes all of the colour select bits or none. */
    if (bit(r->attr[ATTR_MODE], 7))
        index = bits(r->attr[ATTR_COLOUR_SELECT], 3, 0) << 4 | bits(index, 3, 0);
    return index;
}

static void colour_pixels(Vga *vga, const uint8_t *values, unsigned count, uint32_t *pixels)
{
    VgaPicture *picture = &vga->picture;
    if (!picture->colours_valid) {
        unsigned used = has_byte_pixels(&vga->mode) ? VGA_DAC_ENTRIES : VGA_PALETTE_ENTRIES;
        for (unsigned value = 0; value < used; value++)
            picture->colours[value] = dac_colour(&vga->registers, dac_index(vga, value));
        picture->colours_valid = true;
    }
#pragma GCC unroll 4
    for (unsigned x = 0; x < count; x++)
        pixels[x] = picture->colours[values[x]];
}

uint32_t vga_fetch(const Vga *vga, uint32_t address, unsigned row_scan)
{
    const VgaMode *mode = &vga->mode;
    uint32_t wrapped = address >> mode->address_wrap_bit & ((1U << mode->address_shift) - 1);
    address = address << mode->address_shift | wrapped;
    address ^= (address ^ row_scan << 13) & mode->row_scan_address_bits;
    return vga->planes[address % VGA_PLANE_CELLS];
}

/* 1 in each dot whose bit is set. The copies of the byte lie nine bits apart, so nothing carries.
 */
static Dots spread(uint8_t byte)
{
    return byte * UINT64_C(0x8040201008040201) >> 7 & EVERY_DOT;
}

static uint8_t plane(uint32_t cell, unsigned index)
{
    return (uint8_t)(cell >> 8 * index);
}

static Dots shift_planar(uint32_t cell)
{
    return spread(plane(cell, 0)) | spread(plane(cell, 1)) << 1 | spread(plane(cell, 2)) << 2 |
           spread(plane(cell, 3)) << 3;
}

static Dots shift_interleaved(uint32_t cell)
{
    Dots dots = 0;
    for (unsigned dot = 0; dot < 8; dot++) {
        unsigned low = 6 - 2 * (dot % 4);
        Dots value = bits(plane(cell, dot / 4), low + 1, low) |
                     bits(plane(cell, dot / 4 + 2), low + 1, low) << 2;
        dots |= value << 8 * dot;
    }
    return dots;
}

static Dots shift_nibbles(uint32_t cell)
{
    Dots dots = 0;
    for (unsigned i = 0; i < 4; i++)
        dots |= (Dots)(bits(plane(cell, i), 7, 4) | bits(plane(cell, i), 3, 0) << 8) << 16 * i;
    return dots;
}

/* Returns how many pixels the panning hides. */
static unsigned graphics_values(const Vga *vga, unsigned panning, uint8_t *values)
{
    const VgaMode *mode = &vga->mode;
    const VgaPicture *picture = &vga->picture;
    unsigned columns = picture->columns + 1;
    if (mode->format == VGA_SHIFT_NIBBLES && mode->pair_dots) {
        /* Splitting bytes and pairing them again changes nothing. */
        for (unsigned i = 0; i < columns; i++)
            store_le32(values + 4 * i, vga_fetch(vga, picture->address + i, picture->row_scan));
        return panning / 2;
    }

    for (unsigned i = 0; i < columns; i++) {
        uint32_t cell = vga_fetch(vga, picture->address + i, picture->row_scan);
        store_le64(values + 8 * i, mode->format == VGA_SHIFT_PLANAR    ? shift_planar(cell)
                                   : mode->format == VGA_SHIFT_NIBBLES ? shift_nibbles(cell)
                                                                       : shift_interleaved(cell));
    }
    if (!mode->pair_dots)
        return panning;
    for (unsigned x = 0; x < 4 * columns; x++)
        values[x] = (uint8_t)(values[2 * x] << 4 | values[2 * x + 1]);
    return panning / 2;
}

static void text_values(const Vga *vga, uint8_t *values)
{
    const VgaMode *mode = &vga->mode;
    const VgaPicture *picture = &vga->picture;
    unsigned row_scan = picture->row_scan;
    bool cursor_shown = !mode->cursor_off && blink_phase(vga, VGA_CURSOR_BLINK_FRAMES) &&
                        row_scan >= mode->cursor_first && row_scan <= mode->cursor_last;
    bool blinked_off = mode->blinking && blink_phase(vga, VGA_TEXT_BLINK_FRAMES);

    for (unsigned i = 0; i <= picture->columns; i++, values += mode->column_pixels) {
        uint32_t address = (picture->address + i) % VGA_PLANE_CELLS;
        uint32_t cell = vga_fetch(vga, address, row_scan);
        uint8_t code = plane(cell, 0), attribute = plane(cell, 1);
        uint8_t glyph =
            plane(vga->planes[mode->fonts[bit(attribute, 3)] + code * GLYPH_BYTES + row_scan], 2);
        bool extend =
            mode->extend_line_graphics && code >= LINE_GRAPHICS_FIRST && code <= LINE_GRAPHICS_LAST;
        if (row_scan == mode->underline_row &&
            (attribute & ATTRIBUTE_COLOURS) == ATTRIBUTE_UNDERLINED) {
            glyph = UINT8_MAX;
            extend = true;
        }
        if (blinked_off && bit(attribute, 7))
            glyph = 0;
        if (cursor_shown && address == mode->cursor_address)
            glyph = UINT8_MAX;

        uint8_t foreground = bits(attribute, 3, 0);
        uint8_t background = bits(attribute, mode->blinking ? 6 : 7, 4);
        store_le64(values, background * EVERY_DOT ^ spread(glyph) * (foreground ^ background));
        /* With 8 dots to a column, the next column takes this one's place. */
        values[8] = extend && bit(glyph, 0) ? foreground : background;
    }
}

static uint32_t direct_colour(const uint8_t *pixel, unsigned depth)
{
    if (depth > 16)
        return (uint32_t)(pixel[2] << 16 | load_le16(pixel));
    uint16_t value = load_le16(pixel);
    if (depth == 15)
        value = (uint16_t)(bits(value, 14, 5) << 6 | bit(value, 9) << 5 | bits(value, 4, 0));
    return rgb888_from_565(value);
}

/* The board shows the packed memory as a plain bitmap, with no split screen or panning. */
static void draw_packed(Vga *vga, unsigned line, uint32_t *pixels)
{
    const VgaMode *mode = &vga->mode;
    unsigned width = 8 * vga->picture.columns;
    uint32_t address = vga->beam.start_address + (line >> mode->halve_lines) * mode->pitch;
    uint8_t row[sizeof(uint32_t) * VGA_MAX_ROW_PIXELS];
    if (mode->packed_depth == 4) {
        for (unsigned i = 0; i < vga->picture.columns; i++)
            store_le64(row + 8 * i, shift_planar(vga->packed[(address + i) % VGA_PACKED_CELLS]));
        colour_pixels(vga, row, width, pixels);
        return;
    }

    const uint8_t *memory = (const uint8_t *)vga->packed;
    size_t pixel_bytes = vga_address_bits_per_pixel(mode->packed_depth) / 8;
    size_t start = address % VGA_PACKED_BYTES, bytes = width * pixel_bytes;
    size_t before_wrap = MIN(bytes, VGA_PACKED_BYTES - start);
    memcpy(row, memory + start, before_wrap);
    memcpy(row + before_wrap, memory, bytes - before_wrap);
    if (mode->packed_depth == 8)
        colour_pixels(vga, row, width, pixels);
    else
        for (unsigned x = 0; x < width; x++)
            pixels[x] = direct_colour(row + x * pixel_bytes, mode->packed_depth);
}

void vga_draw_row(Vga *vga, unsigned line, uint32_t *pixels)
{
    const VgaMode *mode = &vga->mode;
    if (mode->format == VGA_PACKED) {
        draw_packed(vga, line, pixels);
        return;
    }

    /* With nine dots, 8 means no panning and 0 means one dot. */
    bool panned = vga->beam.panning < 8 && !(vga->picture.split && mode->split_stops_panning);
    unsigned hidden = panned ? vga->beam.panning + (mode->column_pixels == 9) : 0;
    uint8_t values[MAX_DOTS] = {0};
    if (mode->format == VGA_TEXT)
        text_values(vga, values);
    else
        hidden = graphics_values(vga, hidden, values);
    colour_pixels(vga, values + hidden, vga->picture.columns * mode->column_pixels, pixels);
}
