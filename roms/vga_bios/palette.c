#include "vga_bios/palette.h"

#include "vga_bios/tables.h"

enum { THIRD = 0x15, TWO_THIRDS = 0x2A, FULL = 0x3F, EGA_COLOURS = 64, VGA_COLOURS = 248 };

/* The bits of a palette register that brighten a colour: the CGA's one, and the EGA's three. */
enum { CGA_BRIGHT = 0x10, EGA_BRIGHT = 0x38 };

/* 30% of red, 59% of green and 11% of blue. */
static Colour grey_of(Colour colour)
{
    uint8_t level = (30 * colour.red + 59 * colour.green + 11 * colour.blue + 50) / 100;
    return (Colour){level, level, level};
}

static void set_colour(uint8_t index, Colour colour)
{
    bool grey = bda.video_options & (OPTION_GREY | OPTION_MONO_MONITOR);
    dac_write(index, grey ? grey_of(colour) : colour);
}

static void set_colours(unsigned first, unsigned count, FarPointer colours)
{
    for (; count; count--, colours.offset += sizeof(Colour)) {
        Colour colour;
        far_load(&colour, colours, sizeof colour);
        set_colour(first++, colour);
    }
}

/* The bits are rgbRGB: a capital adds two thirds, and a small letter one third. */
static uint8_t ega_level(unsigned bits)
{
    return (bits & 1 ? TWO_THIRDS : 0) + (bits & 8 ? THIRD : 0);
}

static Colour ega_colour(unsigned bits)
{
    return (Colour){ega_level(bits >> 2), ega_level(bits >> 1), ega_level(bits)};
}

/* The CGA's monitor shows dark yellow as brown. */
static Colour cga_colour(unsigned rgb, bool bright)
{
    enum { DARK_YELLOW = 6, BROWN = 0x14 };
    return ega_colour(bright ? rgb | EGA_BRIGHT : rgb == DARK_YELLOW ? BROWN : rgb);
}

static Colour mono_colour(unsigned index)
{
    enum { VIDEO = 0x08, INTENSITY = 0x10 };
    uint8_t level = !(index & VIDEO) ? 0 : index & INTENSITY ? FULL : TWO_THIRDS;
    return (Colour){level, level, level};
}

/* Round a circle of 24 hues, a primary rises for 4 steps, stays for 8, falls for 4 and rests. */
static uint8_t hue_level(ROM uint8_t *levels, unsigned hue)
{
    hue %= 24;
    return levels[hue < 4 ? hue : hue <= 12 ? 4 : hue < 16 ? 16 - hue : 0];
}

/* 16 colours of the CGA, 16 greys, and 9 circles of hues by brightness and saturation. */
static Colour vga_colour(unsigned index)
{
    static ROM_DATA uint8_t greys[16] = {0,  5,  8,  11, 14, 17, 20, 24,
                                         28, 32, 36, 40, 45, 50, 56, 63};
    static ROM_DATA uint8_t circles[][5] = {
        {0, 16, 31, 47, 63}, {31, 39, 47, 55, 63}, {45, 49, 54, 58, 63},
        {0, 7, 14, 21, 28},  {14, 17, 21, 24, 28}, {20, 22, 24, 26, 28},
        {0, 4, 8, 12, 16},   {8, 10, 12, 14, 16},  {11, 12, 13, 15, 16},
    };
    if (index < 16)
        return cga_colour(index & 7, index & 8);
    if (index < 32)
        return (Colour){greys[index - 16], greys[index - 16], greys[index - 16]};
    unsigned hue = (index - 32) % 24;
    ROM uint8_t *levels = circles[(index - 32) / 24];
    return (Colour){hue_level(levels, hue), hue_level(levels, hue + 16),
                    hue_level(levels, hue + 8)};
}

/* The EGA's registers could not be read, so programs ask the BIOS to keep a copy. */
static void copy_palette(void)
{
    FarPointer copy = SAVE_POINTER(palette_copy);
    if (is_null(copy))
        return;
    for (unsigned i = 0; i <= PALETTE_REGISTERS; i++)
        far_write8(copy.segment, copy.offset + i,
                   attr_read(i < PALETTE_REGISTERS ? i : ATTR_OVERSCAN));
}

void load_mode_palette(ROM Mode *mode)
{
    if (bda.video_options & OPTION_KEEP_PALETTE)
        return;
    copy_palette();
    out8(PORT_DAC_MASK, 0xFF);
    bool cga = current_lines() == 200, packed = mode->model == MODEL_PACKED;
    for (unsigned i = 0; i < (packed ? VGA_COLOURS : EGA_COLOURS); i++)
        set_colour(i, packed             ? vga_colour(i)
                      : mode->depth == 0 ? mono_colour(i)
                      : cga              ? cga_colour(i & 7, i & CGA_BRIGHT)
                                         : ega_colour(i));
}

void apply_palette_profile(void)
{
    PaletteProfile profile;
    if (bda.video_options & OPTION_KEEP_PALETTE ||
        !load_override(&profile, SECONDARY_SAVE_POINTER(palette_profile), sizeof profile))
        return;
    if (profile.underline)
        crtc_change(CRTC_UNDERLINE, ROW_SCAN_BITS,
                    profile.underline > 0 ? bda.character_height - 1 : ROW_SCAN_BITS);
    for (unsigned i = 0; i < profile.register_count; i++) {
        unsigned index = profile.first_register + i;
        if (index <= PALETTE_REGISTERS)
            attr_write(index < PALETTE_REGISTERS ? index : ATTR_OVERSCAN,
                       far_read8(profile.registers.segment, profile.registers.offset + i));
    }
    set_colours(profile.first_colour, profile.colour_count, profile.colours);
}

/* Does with the palette registers what the CGA's colour select register would do. */
void cga_palette_service(Registers *regs)
{
    enum { COLOUR = 0x1F, BRIGHT_PALETTE = 0x10, SECOND_PALETTE = 0x20 };
    bool graphics = current_mode()->model != MODEL_TEXT;
    uint8_t select = bda.cga_palette;
    if (regs->bh == 0) {
        select = (select & ~COLOUR) | (regs->bl & COLOUR);
        uint8_t colour = (regs->bl & 7) | (regs->bl & 8 ? EGA_BRIGHT : 0);
        attr_write(ATTR_OVERSCAN, colour);
        if (graphics)
            attr_write(0, colour);
    } else if (graphics) {
        select = (select & ~SECOND_PALETTE) | (regs->bl & 1 ? SECOND_PALETTE : 0);
    }
    bda.cga_palette = select;
    for (unsigned i = 1; graphics && i <= 3; i++)
        attr_write(i, (select & BRIGHT_PALETTE) | 2 * i | (select & SECOND_PALETTE ? 1 : 0));
    copy_palette();
}

static void set_attr_mode_bit(uint8_t bit, bool on)
{
    attr_write(ATTR_MODE, (attr_read(ATTR_MODE) & ~bit) | (on ? bit : 0));
}

static void transfer_palette(const Registers *regs, bool write)
{
    for (unsigned i = 0; i <= PALETTE_REGISTERS; i++) {
        uint8_t index = i < PALETTE_REGISTERS ? i : ATTR_OVERSCAN;
        if (write)
            attr_write(index, far_read8(regs->es, regs->dx + i));
        else
            far_write8(regs->es, regs->dx + i, attr_read(index));
    }
}

static void get_colours(const Registers *regs)
{
    for (unsigned i = 0; i < regs->cx; i++) {
        Colour colour = dac_read(regs->bx + i);
        far_store(far_pointer(regs->es, regs->dx + i * sizeof colour), &colour, sizeof colour);
    }
}

/* The DAC is 4 pages of 64 colours, or 16 of 16. */
static bool has_16_pages(void)
{
    return attr_read(ATTR_MODE) & ATTR_MODE_16_PAGES;
}

void palette_service(Registers *regs)
{
    /* As on the board, a whole palette changes during a retrace. That paces programs' fades. */
    if ((regs->al == 0x02 || regs->al == 0x12) &&
        !(in8(crtc_port() + CRTC_TO_STATUS) & STATUS_RETRACE))
        wait_for_retrace();
    switch (regs->al) {
    case 0x00:
        if (regs->bl <= ATTR_COLOUR_SELECT)
            attr_write(regs->bl, regs->bh);
        break;
    case 0x01: attr_write(ATTR_OVERSCAN, regs->bh); break;
    case 0x02: transfer_palette(regs, true); break;
    case 0x03:
        if (regs->bl <= 1) {
            set_attr_mode_bit(ATTR_MODE_BLINK, regs->bl);
            bda.cga_mode_control = (bda.cga_mode_control & ~CGA_BLINK) | (regs->bl ? CGA_BLINK : 0);
        }
        break;
    case 0x07: regs->bh = attr_read(regs->bl); break;
    case 0x08: regs->bh = attr_read(ATTR_OVERSCAN); break;
    case 0x09: transfer_palette(regs, false); break;
    case 0x10: set_colour(regs->bl, (Colour){regs->dh, regs->ch, regs->cl}); break;
    case 0x12: set_colours(regs->bx, regs->cx, far_pointer(regs->es, regs->dx)); break;
    case 0x13:
        if (regs->bl == 0)
            set_attr_mode_bit(ATTR_MODE_16_PAGES, regs->bh & 1);
        else
            attr_write(ATTR_COLOUR_SELECT, has_16_pages() ? regs->bh : regs->bh << 2);
        break;
    case 0x15: {
        Colour colour = dac_read(regs->bl);
        regs->dh = colour.red;
        regs->ch = colour.green;
        regs->cl = colour.blue;
        break;
    }
    case 0x17: get_colours(regs); break;
    case 0x18: out8(PORT_DAC_MASK, regs->bl); break;
    case 0x19: regs->bx = in8(PORT_DAC_MASK); break;
    case 0x1A:
        regs->bl = has_16_pages();
        regs->bh = attr_read(ATTR_COLOUR_SELECT) >> (regs->bl ? 0 : 2);
        break;
    case 0x1B:
        for (unsigned i = regs->bx; i < regs->bx + regs->cx; i++)
            dac_write(i, grey_of(dac_read(i)));
        break;
    default: break;
    }
    if (regs->al <= 0x02)
        copy_palette();
}
