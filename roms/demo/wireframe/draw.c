#include "wireframe/draw.h"

#include "gfx/fixed.h"
#include "pc/io.h"
#include "pc/text.h"

const Colour pen_colours[PENS] = {
    {4, 8, 20},      {20, 32, 56},    /* paper and panel */
    {170, 190, 200}, {255, 224, 150}, /* text and keys */
    {80, 230, 120},  {36, 124, 72},   /* green */
    {52, 108, 200},  {28, 56, 120},   /* blue */
    {244, 244, 236}, {136, 144, 156}, /* white */
    {255, 212, 72},  {172, 136, 48},  /* yellow */
    {255, 96, 80},   {160, 60, 60},   /* red */
    {96, 228, 244},  {48, 132, 152},  /* cyan */
};

/* A read fills the VGA's latches, from which a write takes the pixels that it leaves alone. */
static inline void paint(volatile uint8_t *byte, uint8_t pixels)
{
    (void)*byte;
    *byte = pixels;
}

void draw_rows(volatile uint8_t *page, int top, int count, Pen pen)
{
    vga_set_pen(pen);
    fill_dwords(page + top * VGA_ROW_BYTES, UINT32_MAX, count * VGA_ROW_BYTES / 4);
}

/* Bresenham's method, always from left to right. `error` says which steps bring it closer. */
void draw_line(volatile uint8_t *page, Point2 a, Point2 b, Pen pen)
{
    Point2 left = a.x < b.x ? a : b, right = a.x < b.x ? b : a;
    int width = right.x - left.x, height = abs(right.y - left.y), error = width - height;
    int down = left.y < right.y ? VGA_ROW_BYTES : -VGA_ROW_BYTES;
    volatile uint8_t *byte = page + left.y * VGA_ROW_BYTES + left.x / 8;
    uint8_t pixel = 0x80 >> left.x % 8;

    vga_set_pen(pen);
    for (int steps = max(width, height); steps >= 0; steps--) {
        paint(byte, pixel);
        int twice = 2 * error;
        if (twice > -height) {
            error -= height;
            byte += pixel & 1;
            pixel = pixel >> 1 | pixel << 7;
        }
        if (twice < width) {
            error += width;
            byte += down;
        }
    }
}

void draw_text(volatile uint8_t *page, int column, int y, Pen pen, Pen paper, const char *text)
{
    for (volatile uint8_t *cell = page + y * VGA_ROW_BYTES + column; *text; text++, cell++) {
        vga_set_pen(paper);
        for (int row = 0; row < FONT_HEIGHT; row++)
            cell[row * VGA_ROW_BYTES] = 0xFF;
        (void)*cell; /* the latches hold bare paper for all the rows */
        vga_set_pen(pen);
        for (int row = 0; row < FONT_HEIGHT; row++)
            cell[row * VGA_ROW_BYTES] = bios_font[(uint8_t)*text][row];
    }
}
