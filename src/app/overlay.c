#include "app/overlay.h"

#include <ctype.h>

#include "base/bits.h"

enum { GLYPH_WIDTH = 5, GLYPH_HEIGHT = 7, CELL_WIDTH = 6, CELL_HEIGHT = 10, PADDING = 3 };
enum { COLUMNS = (OVERLAY_WIDTH - 2 * PADDING) / CELL_WIDTH };
enum { ROWS = (OVERLAY_HEIGHT - 2 * PADDING) / CELL_HEIGHT };

#define INK   0xFFFFFFFFu
#define PAPER 0xD0101828u

/* clang-format off */
static const struct {
    const char *characters, *rows[GLYPH_HEIGHT];
} font[] = {
    {"ABCDEFGHIJKLM",
     {"..#.. ####. .#### ####. ##### ##### .#### #...# ##### ....# #...# #.... #...#",
      ".#.#. #...# #.... #...# #.... #.... #.... #...# ..#.. ....# #..#. #.... ##.##",
      "#...# #...# #.... #...# #.... #.... #.... #...# ..#.. ....# #.#.. #.... #.#.#",
      "#...# ####. #.... #...# ####. ####. #..## ##### ..#.. ....# ##... #.... #...#",
      "##### #...# #.... #...# #.... #.... #...# #...# ..#.. ....# #.#.. #.... #...#",
      "#...# #...# #.... #...# #.... #.... #...# #...# ..#.. #...# #..#. #.... #...#",
      "#...# ####. .#### ####. ##### #.... .###. #...# ##### .###. #...# ##### #...#"}},
    {"NOPQRSTUVWXYZ",
     {"#...# .###. ####. .###. ####. .#### ##### #...# #...# #...# #...# #...# #####",
      "##..# #...# #...# #...# #...# #.... ..#.. #...# #...# #...# #...# #...# ....#",
      "##..# #...# #...# #...# #...# #.... ..#.. #...# #...# #...# .#.#. .#.#. ...#.",
      "#.#.# #...# ####. #...# ####. .###. ..#.. #...# #...# #...# ..#.. ..#.. ..#..",
      "#..## #...# #.... #.#.# #..#. ....# ..#.. #...# .#.#. #.#.# .#.#. ..#.. .#...",
      "#..## #...# #.... #..#. #...# ....# ..#.. #...# .#.#. ##.## #...# ..#.. #....",
      "#...# .###. #.... .##.# #...# ####. ..#.. .###. ..#.. #...# #...# ..#.. #####"}},
    {"0123456789.,:",
     {".###. ..#.. ####. ####. #...# ##### .###. ##### .###. .###. ..... ..... .....",
      "#...# .##.. ....# ....# #...# #.... #.... ....# #...# #...# ..... ..... .....",
      "#...# ..#.. ....# ....# #...# #.... #.... ...#. #...# #...# ..... ..... ..#..",
      "#.#.# ..#.. .###. .###. ##### ####. ####. ...#. .###. .#### ..... ..... .....",
      "#...# ..#.. #.... ....# ....# ....# #...# ..#.. #...# ....# ..... ..... .....",
      "#...# ..#.. #.... ....# ....# ....# #...# ..#.. #...# ....# ..... ..#.. ..#..",
      ".###. .###. ##### ####. ....# ####. .###. ..#.. .###. .###. ..#.. .#... ....."}},
    {";-+_/%()'?",
     {"..... ..... ..... ..... ....# ##..# ...#. .#... ..#.. ####.",
      "..... ..... ..#.. ..... ...#. ##.#. ..#.. ..#.. ..#.. ....#",
      "..#.. ..... ..#.. ..... ...#. ...#. .#... ...#. ..... ....#",
      "..... .###. ##### ..... ..#.. ..#.. .#... ...#. ..... ..##.",
      "..... ..... ..#.. ..... .#... .#... .#... ...#. ..... ..#..",
      "..#.. ..... ..#.. ..... .#... .#.## ..#.. ..#.. ..... .....",
      ".#... ..... ..... ##### #.... #..## ...#. .#... ..... ..#.."}},
};
/* clang-format on */

static void draw_glyph(uint32_t *corner, char character)
{
    for (size_t strip = 0; strip < COUNT_OF(font); strip++) {
        const char *found = strchr(font[strip].characters, toupper((unsigned char)character));
        if (!found)
            continue;
        size_t left = (size_t)(found - font[strip].characters) * CELL_WIDTH;
        for (size_t y = 0; y < GLYPH_HEIGHT; y++)
            for (size_t x = 0; x < GLYPH_WIDTH; x++)
                if (font[strip].rows[y][left + x] == '#')
                    corner[y * OVERLAY_WIDTH + x] = INK;
        return;
    }
    if (character != ' ')
        draw_glyph(corner, '?');
}

/* The length of the row that starts here. A long line is broken at a blank if it has one. */
static size_t row_length(const char *text)
{
    size_t length = strcspn(text, "\n");
    if (length <= COLUMNS)
        return length;
    for (length = COLUMNS; length > 0; length--)
        if (text[length] == ' ')
            return length;
    return COLUMNS;
}

void overlay_draw(Overlay *overlay, const char *text)
{
    for (size_t i = 0; i < COUNT_OF(overlay->pixels); i++)
        overlay->pixels[i] = PAPER;
    size_t rows = 0, columns = 0;
    for (; *text && rows < ROWS; rows++) {
        uint32_t *row = overlay->pixels + (PADDING + rows * CELL_HEIGHT) * OVERLAY_WIDTH + PADDING;
        size_t length = row_length(text);
        for (size_t column = 0; column < length; column++)
            draw_glyph(row + column * CELL_WIDTH, *text++);
        text += *text == '\n' || *text == ' ';
        columns = MAX(columns, length);
    }
    overlay->width = rows ? (int)columns * CELL_WIDTH + 2 * PADDING : 0;
    overlay->height = rows ? (int)(rows - 1) * CELL_HEIGHT + GLYPH_HEIGHT + 2 * PADDING : 0;
}
