/* How the menu and the window's notices look. */
#pragma once

#include "app/menu/canvas.h"
#include "app/menu/menu.h"

/* Where a menu was drawn, for the mouse. */
typedef struct MenuLayout {
    Box panel, title, list;
    int row_height;
    size_t rows;
    int left_arrow, right_arrow; /* where those of an adjustable item begin */
} MenuLayout;

/* Whose buttons the foot of the menu names. */
typedef enum { HINTS_KEYBOARD, HINTS_CONTROLLER } MenuHints;

/* Both scroll the page to its selected item. The first draws nothing. */
MenuLayout menu_lay_out(Canvas *canvas, Menu *menu);
MenuLayout menu_draw(Canvas *canvas, Menu *menu, MenuHints hints);

/* Selects the item at that dot, if there is one. Returns what a click there stands for. */
MenuKey menu_point(Menu *menu, const MenuLayout *layout, int x, int y);

/* A few lines in the bottom left corner. */
void notice_draw(Canvas *canvas, const char *text);
