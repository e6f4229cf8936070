/*
 * A transparent layer over the window's picture. Places on it are in dots of the font, each of
 * which covers more of the window's pixels as the window grows.
 */
#pragma once

#include "base/picture.h"

enum { GLYPH_WIDTH = 8 };

/* From roms/fonts: bands of eight glyphs, row by row. */
extern const uint8_t font_8x8[256 * 8], font_8x16[256 * 16];

typedef uint32_t Colour; /* 0xAARRGGBB */

typedef struct Box {
    int x, y, width, height;
} Box;

/* Zeroed, it has no size. */
typedef struct Canvas {
    Colour *pixels;
    int pixel_width, pixel_height;
    Box drawn; /* in pixels: all else is transparent */

    int halves; /* a dot is this many half pixels wide */
    int width, height;
    int line; /* the font's height: 16, or 8 in a small window */
} Canvas;

static inline bool box_has(Box box, int x, int y)
{
    return x >= box.x && x < box.x + box.width && y >= box.y && y < box.y + box.height;
}

/* Returns whether that is a new size, which clears it. */
bool canvas_resize(Canvas *canvas, int pixel_width, int pixel_height);
void canvas_free(Canvas *canvas);
void canvas_clear(Canvas *canvas);

int canvas_dots(const Canvas *canvas, int pixels);

/* `radius` rounds the corners. */
void canvas_fill(Canvas *canvas, Box box, int radius, Colour colour);
void canvas_picture(Canvas *canvas, Box box, const Frame *frame);

/* Text is UTF-8, and each character is one column. */
int text_columns(const char *text);
/* One line. If it has more than `columns` characters, it ends in dots. */
void canvas_text(Canvas *canvas, int x, int y, int columns, Colour colour, const char *text);

typedef struct TextSize {
    int columns, rows;
} TextSize;

/* Breaks lines at blanks, and draws up to `room.rows` of them. A NULL canvas only measures. */
TextSize canvas_paragraph(Canvas *canvas, int x, int y, TextSize room, Colour colour,
                          const char *text);
/* From one row of a paragraph to the next. */
int canvas_leading(const Canvas *canvas);
