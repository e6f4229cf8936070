/*
 * A menu's model: a stack of pages, of which the top one has items. It knows nothing of drawing or
 * of input devices. A page is a function that lists its items, and is called again after each
 * action.
 */
#pragma once

#include "base/prose.h"

enum { MENU_MAX_DEPTH = 8, MENU_NO_PROGRESS = -1 };

typedef enum {
    MENU_NOTHING,
    MENU_UP,
    MENU_DOWN,
    MENU_PAGE_UP,
    MENU_PAGE_DOWN,
    MENU_FIRST,
    MENU_LAST,
    MENU_LEFT,
    MENU_RIGHT,
    MENU_CHOOSE,
    MENU_BACK,
} MenuKey;

typedef struct Menu Menu;
typedef void MenuPage(Menu *menu, int argument);
typedef void MenuAction(Menu *menu, int argument);

/* One with no function is only there to be read. */
typedef struct MenuItem {
    Phrase label, value, help;
    MenuPage *opens;
    MenuAction *choose;
    void (*adjust)(Menu *menu, int argument, int step); /* `step` is -1 or 1 */
    int argument;
    char *picture; /* a PNG to show beside it, or NULL; the menu frees the name */
} MenuItem;

typedef struct MenuLevel {
    MenuPage *page;
    int argument;
    size_t selected, top; /* `top` is the first item on the screen */
    bool visited;
} MenuLevel;

/* Zeroed but for `context`, it is closed. */
struct Menu {
    void *context; /* for the pages */
    MenuLevel levels[MENU_MAX_DEPTH];
    unsigned depth;

    /* The top page fills these in. */
    Phrase title;
    char *text;
    MenuItem *items;
    size_t count;
    size_t first_selected;
    bool has_pictures;
    int progress_pct;
    /* If set, the page waits for any key of the keyboard, by its USB code. */
    void (*take_key)(Menu *menu, int argument, uint8_t usage);

    Phrase message_title; /* for menu_tell() */
    char *message;
};

static inline bool menu_is_open(const Menu *menu)
{
    return menu->depth;
}

/* Only for an open menu. */
static inline MenuLevel *menu_level(Menu *menu)
{
    return &menu->levels[menu->depth - 1];
}

void menu_push(Menu *menu, MenuPage *page, int argument);
void menu_pop(Menu *menu);
/* Also frees all that it holds. */
void menu_close(Menu *menu);
/* Lists the top page again. */
void menu_refresh(Menu *menu);
/* Opens a page that only has something to say. */
void menu_tell(Menu *menu, const char *title, const char *format, ...) PRINTF_LIKE(3, 4);

void menu_press(Menu *menu, MenuKey key);
/* False unless the page was waiting for a key. */
bool menu_offer_key(Menu *menu, uint8_t usage);
/* Selects the next item that begins with this letter. */
void menu_jump(Menu *menu, char letter);

/* For pages. The item stays valid until the next is added. */
MenuItem *menu_add(Menu *menu, MenuItem item);
void menu_say(Menu *menu, const char *format, ...) PRINTF_LIKE(2, 3);
/* A MenuAction that leaves the page. */
void menu_go_back(Menu *menu, int unused);
