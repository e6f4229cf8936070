#include "app/menu/canvas.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "base/cp437.h"

/* The main menu needs this many dots. A window with less than the small size gets the small font.
 */
enum { ROOMY_WIDTH = 600, ROOMY_HEIGHT = 450, SMALL_WIDTH = 480, SMALL_HEIGHT = 380 };
enum { BAND_GLYPHS = 8, WHOLE = 4 };

bool canvas_resize(Canvas *canvas, int pixel_width, int pixel_height)
{
    if (pixel_width == canvas->pixel_width && pixel_height == canvas->pixel_height)
        return false;
    canvas_free(canvas);
    canvas->pixels = alloc_zeroed(sizeof(Colour) * pixel_width * pixel_height);
    canvas->pixel_width = pixel_width;
    canvas->pixel_height = pixel_height;
    canvas->halves = MAX(MIN(2 * pixel_width / ROOMY_WIDTH, 2 * pixel_height / ROOMY_HEIGHT), 2);
    canvas->width = canvas_dots(canvas, pixel_width);
    canvas->height = canvas_dots(canvas, pixel_height);
    canvas->line = canvas->width < SMALL_WIDTH || canvas->height < SMALL_HEIGHT ? 8 : 16;
    return true;
}

void canvas_free(Canvas *canvas)
{
    free(canvas->pixels);
    *canvas = (Canvas){0};
}

static Colour *pixel_at(const Canvas *canvas, int x, int y)
{
    return canvas->pixels + (size_t)y * canvas->pixel_width + x;
}

void canvas_clear(Canvas *canvas)
{
    Box drawn = canvas->drawn;
    for (int y = drawn.y; y < drawn.y + drawn.height; y++)
        memset(pixel_at(canvas, drawn.x, y), 0, sizeof(Colour) * drawn.width);
    canvas->drawn = (Box){0};
}

int canvas_dots(const Canvas *canvas, int pixels)
{
    return 2 * pixels / canvas->halves;
}

static int to_pixels(const Canvas *canvas, int dots, int limit)
{
    return MIN(MAX(dots * canvas->halves / 2, 0), limit);
}

/* The pixels of a box that are on the canvas. They now count as drawn. */
static Box claim(Canvas *canvas, Box box)
{
    int left = to_pixels(canvas, box.x, canvas->pixel_width);
    int top = to_pixels(canvas, box.y, canvas->pixel_height);
    int right = MAX(to_pixels(canvas, box.x + box.width, canvas->pixel_width), left);
    int bottom = MAX(to_pixels(canvas, box.y + box.height, canvas->pixel_height), top);
    Box area = {left, top, right - left, bottom - top};
    Box old = canvas->drawn.width ? canvas->drawn : area;
    left = MIN(left, old.x);
    top = MIN(top, old.y);
    canvas->drawn = (Box){left, top, MAX(right, old.x + old.width) - left,
                          MAX(bottom, old.y + old.height) - top};
    return area;
}

/* `share` is out of WHOLE. */
static void mix(Colour *pixel, Colour colour, unsigned share)
{
    const uint32_t lanes = 0x00FF00FF;
    uint32_t even = (colour & lanes) * share + (*pixel & lanes) * (WHOLE - share);
    uint32_t odd = (colour >> 8 & lanes) * share + (*pixel >> 8 & lanes) * (WHOLE - share);
    *pixel = (even / WHOLE & lanes) | (odd / WHOLE & lanes) << 8;
}

/* How many pixels a rounded corner takes off a row that is `from_edge` rows inside the box. */
static int corner_inset(int radius, int from_edge)
{
    int inset = 0, down = 2 * (radius - from_edge) - 1;
    for (int across = 2 * radius - 1;
         down > 0 && across * across + down * down > 4 * radius * radius; across -= 2)
        inset++;
    return inset;
}

void canvas_fill(Canvas *canvas, Box box, int radius, Colour colour)
{
    Box area = claim(canvas, box);
    radius = to_pixels(canvas, radius, MIN(area.width, area.height) / 2);
    for (int y = 0; y < area.height; y++) {
        int inset = corner_inset(radius, MIN(y, area.height - 1 - y));
        Colour *row = pixel_at(canvas, area.x, area.y + y);
        for (int x = inset; x < area.width - inset; x++)
            row[x] = colour;
    }
}

void canvas_picture(Canvas *canvas, Box box, const Frame *frame)
{
    Box area = claim(canvas, box);
    Frame fitted = picture_resize(frame, area.width, area.height);
    for (int y = 0; y < area.height; y++)
        for (int x = 0; x < area.width; x++)
            *pixel_at(canvas, area.x + x, area.y + y) =
                0xFF000000 | fitted.pixels[y * area.width + x];
    free((void *)fitted.pixels);
}

/* Each pixel takes four samples, so that a dot can be one and a half pixels wide. */
static void draw_glyph(Canvas *canvas, int x, int y, Colour colour, uint8_t code)
{
    const uint8_t *glyph = (canvas->line == 8 ? font_8x8 : font_8x16) +
                           code / BAND_GLYPHS * BAND_GLYPHS * canvas->line + code % BAND_GLYPHS;
    Box area = claim(canvas, (Box){x, y, GLYPH_WIDTH, canvas->line});
    for (int row = 0; row < area.height; row++) {
        for (int column = 0; column < area.width; column++) {
            unsigned share = 0;
            for (int sample = 0; sample < WHOLE; sample++) {
                int across = (2 * column + sample % 2) / canvas->halves;
                int down = (2 * row + sample / 2) / canvas->halves;
                share += bit(glyph[down * BAND_GLYPHS], GLYPH_WIDTH - 1 - across);
            }
            mix(pixel_at(canvas, area.x + column, area.y + row), colour, share);
        }
    }
}

int text_columns(const char *text)
{
    int columns = 0;
    for (; *text; cp437_take(&text))
        columns++;
    return columns;
}

static void draw_run(Canvas *canvas, int x, int y, int columns, Colour colour, const char *text)
{
    for (int i = 0; i < columns && *text; i++)
        draw_glyph(canvas, x + i * GLYPH_WIDTH, y, colour, cp437_take(&text));
}

void canvas_text(Canvas *canvas, int x, int y, int columns, Colour colour, const char *text)
{
    int kept = text_columns(text) <= columns ? columns : MAX(columns - 3, 0);
    draw_run(canvas, x, y, kept, colour, text);
    draw_run(canvas, x + kept * GLYPH_WIDTH, y, columns - kept, colour, "...");
}

/* Cuts one row off the text, and returns its columns. */
static int take_row(const char **text, int room)
{
    const char *after_blank = NULL;
    int columns = 0, before_blank = 0;
    for (; **text && **text != '\n'; columns++) {
        if (**text == ' ') {
            after_blank = *text + 1;
            before_blank = columns;
        }
        if (columns == room) {
            *text = after_blank ? after_blank : *text;
            return after_blank ? before_blank : columns;
        }
        cp437_take(text);
    }
    *text += **text == '\n';
    return columns;
}

int canvas_leading(const Canvas *canvas)
{
    return canvas->line + 2;
}

TextSize canvas_paragraph(Canvas *canvas, int x, int y, TextSize room, Colour colour,
                          const char *text)
{
    TextSize size = {0};
    for (; *text && size.rows < room.rows; size.rows++) {
        const char *row = text;
        int columns = take_row(&text, MAX(room.columns, 1));
        if (canvas)
            draw_run(canvas, x, y + size.rows * canvas_leading(canvas), columns, colour, row);
        size.columns = MAX(size.columns, columns);
    }
    return size;
}
