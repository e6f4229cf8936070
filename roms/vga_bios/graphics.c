#include "vga_bios/graphics.h"

enum { XOR = 0x80, GLYPH_WIDTH = 8, MOST_GLYPH_LINES = 32, LEFT_DOT = 0x80 };

/* The CGA modes take their upper 128 characters from a vector of their own. */
static FarPointer find_glyph(const Screen *screen, unsigned code)
{
    if (screen->model == MODEL_CGA && code >= 128)
        return far_add(vectors[VECTOR_UPPER_FONT], (code - 128) * screen->cell_lines);
    return far_add(vectors[VECTOR_GRAPHICS_FONT], code * screen->cell_lines);
}

static uint8_t read_byte(const Screen *screen, unsigned address)
{
    select_bank(screen, address);
    return far_read8(screen->segment, address);
}

/* The planes that the colour lacks get zeros from the set/reset register, and the others the dots.
 */
static void set_planar_colour(uint8_t colour)
{
    seq_write(SEQ_MAP_MASK, ALL_PLANES);
    gc_write(GC_SET_RESET, 0);
    gc_write(GC_ENABLE_SET_RESET, ~colour);
    gc_write(GC_ROTATE, colour & XOR ? ROTATE_XOR : 0);
}

/* A line of a character in a planar or CGA mode. The read also fills the latches. */
static void draw_bits(const Screen *screen, uint16_t offset, unsigned dots, uint8_t colour)
{
    uint16_t segment = screen->segment;
    unsigned kept = screen->model == MODEL_CGA && colour & XOR ? 0xFFFF : 0;
    if (screen->cell_bytes == 1) {
        far_write8(segment, offset, (far_read8(segment, offset) & kept) ^ dots);
        return;
    }
    /* Each dot gets two bits, and the left four go into the low byte. */
    dots = (dots >> 4 | dots << 8) & 0x0F0F;
    dots = (dots | dots << 2) & 0x3333;
    dots = (dots | dots << 1) & 0x5555;
    far_write16(segment, offset, (far_read16(segment, offset) & kept) ^ dots * (colour & 3));
}

/* The product has copies of the nibble nine bits apart, which puts one dot into each byte. */
static uint32_t four_pixels(unsigned dots, Glyph glyph)
{
    uint32_t set = (dots & 0x0F) * 0x08040201U >> 3 & 0x01010101U;
    return glyph.background * 0x01010101U ^ set * (glyph.colour ^ glyph.background);
}

static void draw_direct_colour(const Screen *screen, unsigned address, unsigned dots, Glyph glyph)
{
    typedef uint32_t __attribute__((aligned(1), may_alias)) Pixel;
    uint32_t ink = packed_pixel(screen, glyph.colour);
    uint32_t paper = packed_pixel(screen, glyph.background);
    uint8_t pixels[GLYPH_WIDTH * sizeof(Pixel)], *next = pixels;
    for (unsigned dot = LEFT_DOT; dot; dot >>= 1, next += screen->cell_bytes / GLYPH_WIDTH)
        *(Pixel *)next = dots & dot ? ink : paper;
    write_memory(screen, address, pixels, screen->cell_bytes);
}

static unsigned cell_address(const Screen *screen, CursorPosition at)
{
    return line_address(screen, at.row * screen->cell_lines) + at.column * screen->cell_bytes;
}

static void draw_glyph(const Screen *screen, unsigned address, Glyph glyph)
{
    FarPointer font = find_glyph(screen, glyph.code);
    for (unsigned left = screen->cell_lines; left; left--, address = line_below(screen, address)) {
        uint8_t dots = far_read8(font.segment, font.offset++);
        select_bank(screen, address);
        if (screen->model != MODEL_PACKED) {
            draw_bits(screen, address, dots, glyph.colour);
        } else if (screen->depth == 8) {
            far_write32(GRAPHICS_SEGMENT, address, four_pixels(dots >> 4, glyph));
            far_write32(GRAPHICS_SEGMENT, address + 4, four_pixels(dots, glyph));
        } else {
            draw_direct_colour(screen, address, dots, glyph);
        }
    }
}

void draw_glyphs(const Screen *screen, CursorPosition at, Glyph glyph, unsigned count)
{
    bool planar = screen->model == MODEL_PLANAR;
    if (planar)
        set_planar_colour(screen->depth == 1 ? glyph.colour | 1 : glyph.colour);
    for (unsigned address = cell_address(screen, at); count; address += screen->cell_bytes) {
        if (count-- % 16 == 0)
            allow_interrupts();
        draw_glyph(screen, address, glyph);
    }
    if (planar)
        set_planar_colour(ALL_PLANES);
}

/* A bit for each pixel of a character's line that is not colour 0. */
static uint8_t read_dots(const Screen *screen, unsigned address)
{
    if (screen->model == MODEL_PLANAR)
        return ~read_byte(screen, address);
    unsigned bits = screen->cell_bytes; /* of a pixel, since a character has 8 */
    uint8_t dots = 0, byte = 0;
    for (unsigned bit = 0; bit < GLYPH_WIDTH * bits; bit++, byte <<= 1) {
        if (bit % 8 == 0)
            byte = read_byte(screen, address++);
        if (byte & LEFT_DOT)
            dots |= LEFT_DOT >> bit / bits;
    }
    return dots;
}

uint8_t recognise_glyph(const Screen *screen, CursorPosition at)
{
    uint8_t dots[MOST_GLYPH_LINES];
    unsigned lines = MIN(screen->cell_lines, sizeof dots);
    if (screen->model == MODEL_PLANAR) {
        gc_write(GC_COLOUR_COMPARE, 0);
        gc_write(GC_MODE, GC_MODE_READ_COMPARE);
    }
    unsigned address = cell_address(screen, at);
    for (unsigned line = 0; line < lines; line++, address = line_below(screen, address))
        dots[line] = read_dots(screen, address);
    if (screen->model == MODEL_PLANAR)
        gc_write(GC_MODE, 0);

    for (unsigned code = 0; code < 256; code++) {
        FarPointer font = find_glyph(screen, code);
        unsigned line = 0;
        while (line < lines && dots[line] == far_read8(font.segment, font.offset + line))
            line++;
        if (line == lines)
            return code;
    }
    return 0;
}

/* These three return the pixel's colour if they read it, and otherwise `colour`. */
static uint8_t planar_pixel(const Screen *screen, unsigned line, unsigned x, bool write,
                            uint8_t colour)
{
    unsigned address = line + x / 8;
    uint8_t dot = LEFT_DOT >> x % 8;
    if (write) {
        set_planar_colour(colour);
        gc_write(GC_BIT_MASK, dot);
        read_byte(screen, address);
        far_write8(GRAPHICS_SEGMENT, address, 0xFF);
        gc_write(GC_BIT_MASK, 0xFF);
        set_planar_colour(ALL_PLANES);
        return colour;
    }
    colour = 0;
    for (int plane = 3; plane >= 0; plane--) {
        gc_write(GC_READ_MAP, plane);
        colour = colour << 1 | !!(read_byte(screen, address) & dot);
    }
    return colour;
}

static uint8_t cga_pixel(const Screen *screen, unsigned line, unsigned x, bool write,
                         uint8_t colour)
{
    unsigned bit = x * screen->depth, shift = 8 - screen->depth - bit % 8;
    uint8_t mask = (1 << screen->depth) - 1, pixels = far_read8(screen->segment, line + bit / 8);
    if (!write)
        return pixels >> shift & mask;
    if (!(colour & XOR))
        pixels &= ~(mask << shift);
    far_write8(screen->segment, line + bit / 8, pixels ^ (colour & mask) << shift);
    return colour;
}

static uint8_t byte_pixel(const Screen *screen, unsigned line, unsigned x, bool write,
                          uint8_t colour)
{
    unsigned bytes = pixel_bytes(screen->depth);
    if (!write)
        return read_byte(screen, line + x * bytes);
    uint32_t pixel = packed_pixel(screen, colour);
    write_memory(screen, line + x * bytes, &pixel, bytes);
    return colour;
}

void pixel_service(Registers *regs)
{
    enum { WRITE_PIXEL = 0x0C };
    bool write = regs->ah == WRITE_PIXEL;
    Screen screen;
    open_screen(&screen, regs->bh);
    unsigned line = line_address(&screen, regs->dx);
    if (screen.model == MODEL_PLANAR)
        regs->al = planar_pixel(&screen, line, regs->cx, write, regs->al);
    else if (screen.model == MODEL_CGA)
        regs->al = cga_pixel(&screen, line, regs->cx, write, regs->al);
    else if (screen.model == MODEL_PACKED)
        regs->al = byte_pixel(&screen, line, regs->cx, write, regs->al);
    close_screen(&screen);
}
