#include "pc/vga.h"

#include "pc/io.h"
#include "pc/timer.h"

enum { ATTRIBUTE = 0x3C0, MISC_WRITE = 0x3C2, SEQUENCER = 0x3C4, MISC_READ = 0x3CC };
enum { DAC_READ_INDEX = 0x3C7, DAC_WRITE_INDEX = 0x3C8, DAC_DATA = 0x3C9 };
enum { GRAPHICS = 0x3CE, CRTC = 0x3D4, STATUS = 0x3DA };
enum { SEQ_RESET = 0, SEQ_MAP_MASK = 2, GC_SET_RESET = 0, GC_READ_MAP = 4, GC_MODE = 5 };
enum { CRTC_START_HIGH = 0x0C, CRTC_V_SYNC_END = 0x11 };
enum { SEQ_STOP = 1, SEQ_RUN = 3, ALL_PLANES = 0xF, ATTRIBUTE_DISPLAY = 0x20, IN_RETRACE = 0x08 };

enum { PLANE_BYTES = 0x10000, FONT_BYTES = 256 * 32, TEXT_PLANES = 3, DAC_BYTES = 256 * 3 };
enum { FRAME_US = 16683, LONGEST_SLEEP_US = 2300 };

typedef struct Mode {
    uint8_t misc, sequencer[5], crtc[25], graphics[9], attribute[21];
} Mode;

/* What both modes share: 640 dots and 480 lines at 60 Hz, and pixels that go straight to the DAC.
 */
#define CLOCK_25_MHZ_480_LINES 0xE3
#define CRTC_TIMING                                                                                \
    0x5F, 0x4F, 0x50, 0x82, 0x54, 0x80, 0x0B, 0x3E, [0x10] = 0xEA, 0x2C, 0xDF, VGA_ROW_BYTES / 2,  \
                                                    0x00, 0xE7, 0x04, 0xE3
#define STRAIGHT_PALETTE 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15

static const Mode modes[] = {
    [VGA_MODE_X] =
        {
            CLOCK_25_MHZ_480_LINES,
            {SEQ_RUN, 0x01, ALL_PLANES, 0x00, 0x06}, /* planes not chained */
            {CRTC_TIMING, 0xFF, [0x09] = 0x41},      /* no split; each row twice */
            {[GC_MODE] = 0x40, 0x05, 0x0F, 0xFF},    /* 256 colours */
            {STRAIGHT_PALETTE, 0x41, 0x00, ALL_PLANES},
        },
    [VGA_MODE_SPLIT] =
        {
            CLOCK_25_MHZ_480_LINES,
            {SEQ_RUN, 0x01, ALL_PLANES, 0x00, 0x06},
            {CRTC_TIMING, VGA_SPLIT_ROW - 1 - 256}, /* its ninth bit is in register 7 */
            {[GC_MODE] = 0x03, 0x05, 0x0F, 0xFF},   /* write mode 3 */
            {STRAIGHT_PALETTE, 0x01, 0x00, ALL_PLANES},
        },
};

/* Multiples of 256, so that a flip is one write and the beam cannot catch half of it. */
static const uint16_t pages[][2] = {
    [VGA_MODE_X] = {0, MODE_X_HEIGHT *VGA_ROW_BYTES},
    [VGA_MODE_SPLIT] = {(480 - VGA_SPLIT_ROW) * VGA_ROW_BYTES, 480 * VGA_ROW_BYTES},
};

/* The text screen: characters in plane 0, their colours in plane 1 and the font in plane 2. */
static struct {
    Mode mode;
    uint8_t dac[DAC_BYTES], planes[TEXT_PLANES][FONT_BYTES];
} text;

static uint16_t shown_page, hidden_page;
static uint32_t retrace_us;

static void write_register(uint16_t port, int index, int value)
{
    out16(port, value << 8 | index);
}

static void read_registers(uint16_t port, uint8_t *values, int count)
{
    for (int i = 0; i < count; i++) {
        if (port == ATTRIBUTE)
            in8(STATUS); /* its one port takes an index next */
        out8(port, i);
        values[i] = in8(port + 1);
    }
}

static void read_mode(Mode *mode)
{
    mode->misc = in8(MISC_READ);
    read_registers(SEQUENCER, mode->sequencer, sizeof mode->sequencer);
    read_registers(CRTC, mode->crtc, sizeof mode->crtc);
    read_registers(GRAPHICS, mode->graphics, sizeof mode->graphics);
    read_registers(ATTRIBUTE, mode->attribute, sizeof mode->attribute);
}

/* Leaves the screen blank, until show(). */
static void write_mode(const Mode *mode)
{
    in8(STATUS);
    for (unsigned i = 0; i < sizeof mode->attribute; i++) {
        out8(ATTRIBUTE, i);
        out8(ATTRIBUTE, mode->attribute[i]);
    }

    /* The sequencer must stand still while its clock changes. */
    write_register(SEQUENCER, SEQ_RESET, SEQ_STOP);
    out8(MISC_WRITE, mode->misc);
    for (unsigned i = SEQ_RESET + 1; i < sizeof mode->sequencer; i++)
        write_register(SEQUENCER, i, mode->sequencer[i]);
    write_register(SEQUENCER, SEQ_RESET, SEQ_RUN);

    write_register(CRTC, CRTC_V_SYNC_END, 0); /* its top bit locks the first eight */
    for (unsigned i = 0; i < sizeof mode->crtc; i++)
        write_register(CRTC, i, mode->crtc[i]);
    for (unsigned i = 0; i < sizeof mode->graphics; i++)
        write_register(GRAPHICS, i, mode->graphics[i]);
}

static void show(void)
{
    in8(STATUS);
    out8(ATTRIBUTE, ATTRIBUTE_DISPLAY);
}

static void save_text(void)
{
    read_mode(&text.mode);
    out8(DAC_READ_INDEX, 0);
    for (int i = 0; i < DAC_BYTES; i++)
        text.dac[i] = in8(DAC_DATA);

    write_mode(&modes[VGA_MODE_X]); /* in which the planes can be reached one by one */
    for (int plane = 0; plane < TEXT_PLANES; plane++) {
        write_register(GRAPHICS, GC_READ_MAP, plane);
        copy_dwords(text.planes[plane], VGA_MEMORY, FONT_BYTES / 4);
    }
}

void vga_open(VgaMode mode, const Colour *palette, int colours)
{
    save_text();
    fill_dwords(VGA_MEMORY, 0, PLANE_BYTES / 4);
    write_mode(&modes[mode]);
    out8(DAC_WRITE_INDEX, 0);
    for (int i = 0; i < colours; i++) {
        out8(DAC_DATA, palette[i].r >> 2);
        out8(DAC_DATA, palette[i].g >> 2);
        out8(DAC_DATA, palette[i].b >> 2);
    }
    shown_page = pages[mode][0];
    hidden_page = pages[mode][1];
    vga_flip();
    show();
}

void vga_close(void)
{
    write_mode(&modes[VGA_MODE_X]);
    for (int plane = 0; plane < TEXT_PLANES; plane++) {
        vga_select_plane(plane);
        copy_dwords(VGA_MEMORY, text.planes[plane], FONT_BYTES / 4);
    }
    out8(DAC_WRITE_INDEX, 0);
    for (int i = 0; i < DAC_BYTES; i++)
        out8(DAC_DATA, text.dac[i]);
    write_mode(&text.mode);
    show();
}

volatile uint8_t *vga_hidden_page(void)
{
    return VGA_MEMORY + hidden_page;
}

void vga_flip(void)
{
    uint16_t drawn = hidden_page;
    hidden_page = shown_page;
    shown_page = drawn;
    write_register(CRTC, CRTC_START_HIGH, drawn >> 8);

    /* The retrace is over in 64 us, so it has to be polled for. But we know when it is due. */
    while ((timer_us() - retrace_us) % FRAME_US < FRAME_US - LONGEST_SLEEP_US)
        wait_for_interrupt();
    while (in8(STATUS) & IN_RETRACE)
        continue;
    while (!(in8(STATUS) & IN_RETRACE))
        continue;
    retrace_us = timer_us();
}

void vga_select_plane(int plane)
{
    write_register(SEQUENCER, SEQ_MAP_MASK, 1 << plane);
}

void vga_set_pen(int colour)
{
    write_register(GRAPHICS, GC_SET_RESET, colour);
}
