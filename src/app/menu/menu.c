#include "app/menu/menu.h"

#include <ctype.h>
#include <stdlib.h>

#include "base/alloc.h"

enum { PAGE_STEP = 10 };

static void clear_page(Menu *menu)
{
    for (size_t i = 0; i < menu->count; i++)
        free(menu->items[i].picture);
    free(menu->items);
    free(menu->text);
    menu->items = NULL;
    menu->text = NULL;
    menu->count = menu->first_selected = 0;
    menu->has_pictures = false;
    menu->progress_pct = MENU_NO_PROGRESS;
    menu->take_key = NULL;
}

void menu_refresh(Menu *menu)
{
    clear_page(menu);
    if (!menu_is_open(menu))
        return;
    MenuLevel *level = menu_level(menu);
    level->page(menu, level->argument);
    size_t selected = level->visited ? level->selected : menu->first_selected;
    level->selected = menu->count ? MIN(selected, menu->count - 1) : 0;
    level->visited = true;
}

void menu_push(Menu *menu, MenuPage *page, int argument)
{
    menu->depth = MIN(menu->depth + 1, MENU_MAX_DEPTH);
    *menu_level(menu) = (MenuLevel){page, .argument = argument};
    menu_refresh(menu);
}

void menu_pop(Menu *menu)
{
    if (menu->depth > 1) {
        menu->depth--;
        menu_refresh(menu);
    } else {
        menu_close(menu);
    }
}

void menu_close(Menu *menu)
{
    clear_page(menu);
    free(menu->message);
    *menu = (Menu){.context = menu->context};
}

void menu_go_back(Menu *menu, UNUSED int unused)
{
    menu_pop(menu);
}

static void message_page(Menu *menu, UNUSED int unused)
{
    menu->title = menu->message_title;
    menu_say(menu, "%s", menu->message);
    menu_add(menu, (MenuItem){{"OK"}, .choose = menu_go_back});
}

void menu_tell(Menu *menu, const char *title, const char *format, ...)
{
    char *message = NULL;
    va_list arguments;
    va_start(arguments, format);
    alloc_append_list(&message, format, arguments);
    va_end(arguments);
    free(menu->message);
    menu->message = message;
    menu->message_title = phrase("%s", title);
    menu_push(menu, message_page, 0);
}

MenuItem *menu_add(Menu *menu, MenuItem item)
{
    bool is_power_of_two = (menu->count & (menu->count - 1)) == 0;
    if (is_power_of_two)
        menu->items = alloc_resize(menu->items, (2 * menu->count + 1) * sizeof item);
    menu->items[menu->count] = item;
    return &menu->items[menu->count++];
}

void menu_say(Menu *menu, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    alloc_append_list(&menu->text, format, arguments);
    va_end(arguments);
}

/* The action may list the page again, so `item` is a copy. */
static void act(Menu *menu, MenuItem item, MenuKey key)
{
    if (key == MENU_CHOOSE && item.opens)
        menu_push(menu, item.opens, item.argument);
    else if (key == MENU_CHOOSE && item.choose)
        item.choose(menu, item.argument);
    else if (key != MENU_CHOOSE && item.adjust)
        item.adjust(menu, item.argument, key == MENU_LEFT ? -1 : 1);
    menu_refresh(menu);
}

void menu_press(Menu *menu, MenuKey key)
{
    if (key == MENU_BACK)
        menu_pop(menu);
    if (key == MENU_BACK || !menu->count)
        return;
    size_t *selected = &menu_level(menu)->selected, last = menu->count - 1;
    switch (key) {
    case MENU_UP: *selected = *selected ? *selected - 1 : last; break;
    case MENU_DOWN: *selected = *selected < last ? *selected + 1 : 0; break;
    case MENU_PAGE_UP: *selected -= MIN(*selected, PAGE_STEP); break;
    case MENU_PAGE_DOWN: *selected = MIN(*selected + PAGE_STEP, last); break;
    case MENU_FIRST: *selected = 0; break;
    case MENU_LAST: *selected = last; break;
    case MENU_LEFT:
    case MENU_RIGHT:
    case MENU_CHOOSE: act(menu, menu->items[*selected], key); break;
    default: break;
    }
}

bool menu_offer_key(Menu *menu, uint8_t usage)
{
    if (!menu->take_key)
        return false;
    menu->take_key(menu, menu_level(menu)->argument, usage);
    menu_refresh(menu);
    return true;
}

void menu_jump(Menu *menu, char letter)
{
    for (size_t step = 1; step <= menu->count; step++) {
        size_t index = (menu_level(menu)->selected + step) % menu->count;
        if (tolower((uint8_t)menu->items[index].label.text[0]) == tolower((uint8_t)letter)) {
            menu_level(menu)->selected = index;
            return;
        }
    }
}
