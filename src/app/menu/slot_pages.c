#include <stdlib.h>
#include <time.h>

#include "app/menu/pages.h"

static Phrase slot_name(int slot)
{
    return slot == QUICK_SLOT ? phrase("Quick") : phrase("Slot %d", slot);
}

/* 0 for an empty slot. */
static time_t saved_at(const Player *player, int slot)
{
    char *path = player_slot_path(player, slot);
    time_t when = (time_t)(file_modified_ns(path) / 1000000000);
    free(path);
    return when;
}

static Phrase time_text(time_t when, bool with_year)
{
    Phrase text = {"-"};
    struct tm local;
    if (when && localtime_r(&when, &local))
        strftime(text.text, sizeof text.text, with_year ? "%d %B %Y at %H:%M:%S" : "%d %b %H:%M",
                 &local);
    return text;
}

static MenuItem *add_slot(Menu *menu, int slot, time_t when)
{
    menu->has_pictures = true;
    return menu_add(
        menu,
        (MenuItem){slot_name(slot), time_text(when, false),
                   when ? phrase("Saved on %s.", time_text(when, true).text) : phrase("Empty."),
                   .argument = slot, .picture = player_slot_picture(menu->context, slot)});
}

static void save(Menu *menu, int slot)
{
    Error error;
    if (player_save(menu->context, slot, &error))
        menu_close(menu);
    else
        page_report(menu, "The state was not saved", &error);
}

static void replace_page(Menu *menu, int slot)
{
    menu->title = phrase("Replace this state?");
    menu_say(menu, "%s: saved on %s.", slot_name(slot).text,
             time_text(saved_at(menu->context, slot), true).text);
    menu_add(menu, (MenuItem){{"Replace it"}, .choose = save, .argument = slot});
    menu_add(menu, (MenuItem){{"Cancel"}, .choose = menu_go_back});
}

static void ask_to_replace(Menu *menu, int slot)
{
    menu_push(menu, replace_page, slot);
}

void save_page(Menu *menu, UNUSED int unused)
{
    menu->title = phrase("Save state");
    for (int slot = 0; slot < STATE_SLOTS; slot++) {
        time_t when = saved_at(menu->context, slot);
        add_slot(menu, slot, when)->choose = when ? ask_to_replace : save;
        if (!when && !menu->first_selected)
            menu->first_selected = slot;
    }
    phrase_add(&menu->items[QUICK_SLOT].help, " F12+F5 saves here.");
}

static void load(Menu *menu, int slot)
{
    Error error;
    if (player_load(menu->context, slot, &error))
        menu_close(menu);
    else
        page_report(menu, "The state was not loaded", &error);
}

void load_page(Menu *menu, UNUSED int unused)
{
    menu->title = phrase("Load state");
    time_t newest = 0;
    for (int slot = 0; slot < STATE_SLOTS; slot++) {
        time_t when = saved_at(menu->context, slot);
        add_slot(menu, slot, when)->choose = when ? load : NULL;
        if (when > newest) {
            newest = when;
            menu->first_selected = slot;
        }
    }
    phrase_add(&menu->items[QUICK_SLOT].help, " F12+F9 loads this.");
}
