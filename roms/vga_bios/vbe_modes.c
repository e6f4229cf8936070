#include "vga_bios/font.h"
#include "vga_bios/vbe.h"

/* Numbers up to 11Bh are VESA's. Programs find the others in the list. */
// clang-format off
#define DIRECT(X, number, width, height)                                                           \
    X(number, width, height, 15, UNNUMBERED_MODE)                                                  \
    X((number) + 1, width, height, 16, UNNUMBERED_MODE)                                            \
    X((number) + 2, width, height, 24, UNNUMBERED_MODE)
#define ALL_DEPTHS(X, number, width, height)                                                       \
    X(number, width, height, 8, UNNUMBERED_MODE)                                                   \
    DIRECT(X, (number) + 1, width, height)                                                         \
    X((number) + 4, width, height, 32, UNNUMBERED_MODE)
#define VBE_MODES(X)                                                                               \
    X(0x100, 640, 400, 8, 0x2F)                                                                    \
    X(0x101, 640, 480, 8, 0x2E)                                                                    \
    X(0x102, 800, 600, 4, 0x29)                                                                    \
    X(0x103, 800, 600, 8, 0x30)                                                                    \
    X(0x104, 1024, 768, 4, 0x37)                                                                   \
    X(0x105, 1024, 768, 8, 0x38)                                                                   \
    X(0x108, 80, 60, 4, 0x26)                                                                      \
    X(0x109, 132, 25, 4, 0x23)                                                                     \
    X(0x10C, 132, 60, 4, 0x21)                                                                     \
    DIRECT(X, 0x10D, 320, 200)                                                                     \
    DIRECT(X, 0x110, 640, 480)                                                                     \
    DIRECT(X, 0x113, 800, 600)                                                                     \
    DIRECT(X, 0x116, 1024, 768)                                                                    \
    X(0x120, 320, 200, 8, UNNUMBERED_MODE)                                                         \
    X(0x121, 320, 200, 32, UNNUMBERED_MODE)                                                        \
    X(0x122, 640, 480, 32, UNNUMBERED_MODE)                                                        \
    X(0x123, 800, 600, 32, UNNUMBERED_MODE)                                                        \
    X(0x124, 1024, 768, 32, UNNUMBERED_MODE)                                                       \
    DIRECT(X, 0x125, 640, 400)                                                                     \
    X(0x128, 640, 400, 32, UNNUMBERED_MODE)                                                        \
    X(0x129, 640, 350, 8, 0x2D)                                                                    \
    DIRECT(X, 0x12A, 640, 350)                                                                     \
    ALL_DEPTHS(X, 0x130, 320, 240)                                                                 \
    ALL_DEPTHS(X, 0x135, 320, 400)                                                                 \
    ALL_DEPTHS(X, 0x13A, 400, 300)                                                                 \
    ALL_DEPTHS(X, 0x13F, 512, 384)

#define AS_MODE(...)           {__VA_ARGS__},
#define AS_NUMBER(number, ...) number,
static ROM_DATA VbeMode modes[] = {VBE_MODES(AS_MODE)};
ROM_DATA uint16_t vbe_mode_numbers[] = {VBE_MODES(AS_NUMBER) 0xFFFF};
// clang-format on

ROM VbeMode *find_vbe_mode(uint16_t number)
{
    for (ROM VbeMode *mode = modes; mode < modes + COUNT_OF(modes); mode++)
        if (mode->number == number)
            return mode;
    return 0;
}

static ROM VbeMode *find_vbe_mode_by_size(unsigned width, unsigned height, unsigned depth)
{
    for (ROM VbeMode *mode = modes; mode < modes + COUNT_OF(modes); mode++)
        if (mode->width == width && mode->height == height && mode->depth == depth)
            return mode;
    return 0;
}

static ROM VbeMode *find_vbe_mode_by_vga_mode(uint8_t vga_mode)
{
    for (ROM VbeMode *mode = modes; mode < modes + COUNT_OF(modes); mode++)
        if (mode->vga_mode == vga_mode)
            return mode;
    return 0;
}

ROM VbeMode *current_vbe_mode(void)
{
    if (bda.video_mode != UNNUMBERED_MODE)
        return find_vbe_mode_by_vga_mode(bda.video_mode);
    unsigned width = vbe_read(VBE_WIDTH), height = vbe_read(VBE_HEIGHT);
    return find_vbe_mode_by_size(width, height, vbe_read(VBE_DEPTH));
}

void set_vbe_mode(ROM VbeMode *mode, bool keep_memory)
{
    ROM Mode *vga_mode = find_mode(mode->vga_mode);
    set_mode(vga_mode, keep_memory);
    if (!(vga_mode->flags & MODE_VBE_REGISTERS))
        return;
    vbe_write(VBE_WIDTH, mode->width);
    vbe_write(VBE_HEIGHT, mode->height);
    vbe_write(VBE_DEPTH, mode->depth);
    vbe_write(VBE_ENABLE, VBE_ON | VBE_KEEP_MEMORY);
    unsigned height = vbe_character_height(mode);
    bda.video_columns = mode->width / 8;
    bda.video_page_bytes = 0;
    select_graphics_font(height, mode->height / height);
}

bool set_numbered_mode(uint8_t number)
{
    ROM Mode *mode = find_mode(number & ~MODE_NUMBER_KEEP_MEMORY);
    if (!mode || mode->number == UNNUMBERED_MODE)
        return false;
    if (mode->flags & MODE_VBE_REGISTERS)
        set_vbe_mode(find_vbe_mode_by_vga_mode(mode->number), number & MODE_NUMBER_KEEP_MEMORY);
    else
        set_mode(mode, number & MODE_NUMBER_KEEP_MEMORY);
    return true;
}

/* BL is a 256-colour mode, to be had with 15 bits; or FFh, and BH is one to be had with 24. */
static bool set_hicolor_mode(const Registers *regs)
{
    enum { TRUE_COLOUR = 0xFF, TRUE_COLOUR_640_BY_480 = 0x3E };
    uint8_t number = regs->bl == TRUE_COLOUR ? regs->bh : regs->bl;
    uint8_t plain = number & ~MODE_NUMBER_KEEP_MEMORY;
    ROM VbeMode *mode = plain == LAST_IBM_MODE            ? find_vbe_mode_by_size(320, 200, 8)
                        : plain == TRUE_COLOUR_640_BY_480 ? find_vbe_mode_by_size(640, 480, 8)
                                                          : find_vbe_mode_by_vga_mode(plain);
    bool true_colour = regs->bl == TRUE_COLOUR || plain == TRUE_COLOUR_640_BY_480;
    if (mode)
        mode = find_vbe_mode_by_size(mode->width, mode->height, true_colour ? 24 : 15);
    if (mode)
        set_vbe_mode(mode, number & MODE_NUMBER_KEEP_MEMORY);
    return mode;
}

void hicolor_service(Registers *regs)
{
    enum { SET_MODE = 0xF0, GET_DAC_TYPE, SELECT_DEPTH, SUCCESS = 0x0010 };
    enum { DAC_WITH_15_16_AND_24_BITS = 3 };
    if (regs->al == SET_MODE) {
        if (!set_hicolor_mode(regs))
            return;
    } else if (regs->al == GET_DAC_TYPE) {
        regs->bl = DAC_WITH_15_16_AND_24_BITS;
    } else if (regs->al == SELECT_DEPTH) {
        /* BL is 1 for 15 bits, 2 for 16 and 3 for 24. It comes as 0 to ask, and goes as 0 for none.
         */
        unsigned depth = bda.video_mode == UNNUMBERED_MODE ? vbe_read(VBE_DEPTH) : 0;
        if ((depth == 15 || depth == 16) && (regs->bl == 1 || regs->bl == 2)) {
            depth = 14 + regs->bl;
            vbe_write(VBE_DEPTH, depth);
        }
        regs->bl = depth < 15 ? 0 : MIN(depth - 14, 3);
    } else {
        return;
    }
    regs->ax = SUCCESS;
}
