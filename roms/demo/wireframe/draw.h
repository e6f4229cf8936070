/* Lines and text in the VGA's 16 colours. `page` is the address of row 0. */
#pragma once

#include "pc/vga.h"
#include "wireframe/pipeline.h"

/* The pens from PEN_GREEN on come in pairs: the next is the same, but dim. */
typedef enum {
    PEN_PAPER,
    PEN_PANEL,
    PEN_TEXT,
    PEN_KEY,
    PEN_GREEN,
    PEN_BLUE = PEN_GREEN + 2,
    PEN_WHITE = PEN_BLUE + 2,
    PEN_YELLOW = PEN_WHITE + 2,
    PEN_RED = PEN_YELLOW + 2,
    PEN_CYAN = PEN_RED + 2,
    PENS = PEN_CYAN + 2,
} Pen;

extern const Colour pen_colours[PENS];

void draw_rows(volatile uint8_t *page, int top, int count, Pen pen);

/* Both ends must be on the page. */
void draw_line(volatile uint8_t *page, Point2 a, Point2 b, Pen pen);

/* At a column of 8 pixels, over its own background. */
void draw_text(volatile uint8_t *page, int column, int y, Pen pen, Pen paper, const char *text);
