/* The VGA's text screen, and the little of printf that the demo needs. */
#pragma once

#include <stdint.h>

enum { TEXT_COLUMNS = 80, TEXT_ROWS = 25 };

/* Background in the high four bits, foreground in the low four. */
typedef enum {
    INK_FAINT = 0x08,
    INK_PLAIN = 0x07,
    INK_BRIGHT = 0x0F,
    INK_CYAN = 0x0B,
    INK_YELLOW = 0x0E,
    INK_RED = 0x0C,
    INK_SELECTED = 0x1F,
} Ink;

typedef struct Line {
    char text[TEXT_COLUMNS + 1];
} Line;

/* Knows %s, %u and %X, and a width of one digit for numbers. What does not fit is cut off. */
__attribute__((format(printf, 1, 2))) Line format(const char *pattern, ...);

void text_fill(int column, int row, int count, Ink ink, char character);
void text_print(int column, int row, Ink ink, const char *text);

/* The video BIOS's fonts, found by the boot sector: one byte a row, leftmost pixel on top. */
enum { FONT_WIDTH = 8, FONT_HEIGHT = 16, SMALL_FONT_HEIGHT = 8 };
extern const uint8_t (*bios_font)[FONT_HEIGHT];
extern const uint8_t (*bios_small_font)[SMALL_FONT_HEIGHT];
