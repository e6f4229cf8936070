/* A control is a key of the keyboard by its USB code, or FIRST_BUTTON plus a controller's button.
 */
#include <ctype.h>

#include "app/menu/pages.h"

enum { NEW_CONTROL = -1, FIRST_BUTTON = KEY_CODES, NO_KEY = 0 };

static const char *const button_labels[PAD_BUTTONS] = {
    [PAD_A] = "A",
    [PAD_B] = "B",
    [PAD_X] = "X",
    [PAD_Y] = "Y",
    [PAD_BACK] = "Back",
    [PAD_GUIDE] = "Guide",
    [PAD_START] = "Start",
    [PAD_LEFT_STICK] = "Left stick",
    [PAD_RIGHT_STICK] = "Right stick",
    [PAD_LEFT_SHOULDER] = "Left shoulder",
    [PAD_RIGHT_SHOULDER] = "Right shoulder",
    [PAD_UP] = "Up",
    [PAD_DOWN] = "Down",
    [PAD_LEFT] = "Left",
    [PAD_RIGHT] = "Right",
    [PAD_LEFT_TRIGGER] = "Left trigger",
    [PAD_RIGHT_TRIGGER] = "Right trigger",
};

static Phrase key_label(unsigned usage)
{
    static const char *const starts[][2] = {
        {"kp", "Keypad "},
        {"page", "Page "},
        {"rctrl", "Right Ctrl"},
        {"ralt", "Right Alt"},
        {"rshift", "Right Shift"},
        {"rwin", "Right Win"},
        {"leftbracket", "["},
        {"rightbracket", "]"},
        {"capslock", "Caps Lock"},
        {"numlock", "Num Lock"},
        {"scrolllock", "Scroll Lock"},
        {"printscreen", "Print Screen"},
        {"nonus", "European "},
    };
    const char *name = key_name(usage), *start = "";
    for (size_t i = 0; !*start && i < COUNT_OF(starts); i++) {
        if (strncmp(name, starts[i][0], strlen(starts[i][0])) == 0) {
            name += strlen(starts[i][0]);
            start = starts[i][1];
        }
    }
    return *name ? phrase("%s%c%s", start, toupper((uint8_t)*name), name + 1) : phrase("%s", start);
}

static Phrase chord_label(Chord chord)
{
    Phrase label = phrase("%s", chord.count ? "" : "None");
    for (unsigned i = 0; i < chord.count; i++)
        phrase_add(&label, "%s%s", i ? "+" : "", key_label(chord.usages[i]).text);
    return label;
}

static Phrase control_label(int control)
{
    return control < FIRST_BUTTON ? key_label(control)
                                  : phrase("%s", button_labels[control - FIRST_BUTTON]);
}

static void bind(Menu *menu, int control, uint8_t usage)
{
    bool is_key = control < FIRST_BUTTON;
    const char *option = is_key ? "key" : "pad";
    Phrase value =
        phrase("%s=%s", is_key ? key_name(control) : pad_button_name(control - FIRST_BUTTON),
               usage == NO_KEY ? "none" : key_name(usage));
    Error error;
    if (player_set(menu->context, option, value.text, &error))
        player_keep(menu->context, option, value.text);
    else
        page_report(menu, "The key was not changed", &error);
}

static void target_page(Menu *menu, int control);

/* Leaves the page that asked for a key, and the one that offered the ways to give it. */
static void take_key(Menu *menu, int control, uint8_t usage)
{
    if (!key_name(usage) || (control == NEW_CONTROL && usage == KEY_F12))
        return;
    menu_pop(menu);
    menu_pop(menu);
    if (control == NEW_CONTROL)
        menu_push(menu, target_page, usage);
    else
        bind(menu, control, usage);
}

static void press_page(Menu *menu, UNUSED int control)
{
    menu->title = phrase("Press a key");
    menu_say(menu, "Press it now, on the keyboard.");
    menu->take_key = take_key;
    menu_add(menu, (MenuItem){{"Cancel"}, .choose = menu_go_back});
}

static void choose_listed(Menu *menu, int usage)
{
    take_key(menu, menu_level(menu)->argument, (uint8_t)usage);
}

static void key_list_page(Menu *menu, UNUSED int control)
{
    menu->title = phrase("Choose a key");
    for (int usage = 0; usage < KEY_CODES; usage++)
        if (key_name(usage))
            menu_add(menu,
                     (MenuItem){key_label(usage), .choose = choose_listed, .argument = usage});
}

static void add_ways_to_a_key(Menu *menu, int control)
{
    menu_add(menu, (MenuItem){{"Press the key"}, .opens = press_page, .argument = control});
    menu_add(menu,
             (MenuItem){{"Choose it from a list"}, .opens = key_list_page, .argument = control});
}

static void press_nothing(Menu *menu, int control)
{
    menu_pop(menu);
    bind(menu, control, NO_KEY);
}

static void target_page(Menu *menu, int control)
{
    menu->title =
        phrase("%s %s", control < FIRST_BUTTON ? "Key" : "Button", control_label(control).text);
    menu_say(menu, "Which key should the game get when you press this?");
    add_ways_to_a_key(menu, control);
    menu_add(menu, (MenuItem){{"None"}, .choose = press_nothing, .argument = control});
}

static void source_page(Menu *menu, UNUSED int unused)
{
    menu->title = phrase("Change a key");
    menu_say(menu, "Which key do you want to play with?");
    add_ways_to_a_key(menu, NEW_CONTROL);
}

static void restore(Menu *menu, int buttons)
{
    Player *player = menu->context;
    PlayOptions *options = player->options;
    if (buttons)
        memset(options->pad, 0, sizeof options->pad);
    else
        memset(options->keys, 0, sizeof options->keys);
    player_keep(player, buttons ? "pad" : "key", NULL);
}

static void keyboard_page(Menu *menu, UNUSED int unused)
{
    const PlayOptions *options = ((Player *)menu->context)->options;
    menu->title = phrase("Keyboard");
    menu_add(menu, (MenuItem){{"Change a key"},
                              .help = {"Keys are named by their place on a US keyboard."},
                              .opens = source_page});
    for (int usage = 0; usage < KEY_CODES; usage++)
        if (options->keys[usage].changed)
            menu_add(menu, (MenuItem){key_label(usage), chord_label(options->keys[usage].keys),
                                      .opens = target_page, .argument = usage});
    menu_add(menu, (MenuItem){{"Restore all keys"}, .choose = menu->count > 1 ? restore : NULL});
}

static void controller_page(Menu *menu, UNUSED int unused)
{
    const PlayOptions *options = ((Player *)menu->context)->options;
    menu->title = phrase("Controller");
    for (PadButton button = 0; button < PAD_BUTTONS; button++)
        menu_add(menu, (MenuItem){phrase("%s", button_labels[button]),
                                  play_options_opens_menu(options, button)
                                      ? phrase("This menu")
                                      : chord_label(play_options_pad_keys(options, button)),
                                  .opens = target_page, .argument = FIRST_BUTTON + (int)button});
    menu_add(menu, (MenuItem){{"Restore all buttons"}, .choose = restore, .argument = true});
}

void controls_page(Menu *menu, UNUSED int unused)
{
    menu->title = phrase("Controls");
    menu_add(menu, (MenuItem){{"Keyboard"},
                              .help = {"Makes one key press another, such as W for Up."},
                              .opens = keyboard_page});
    menu_add(menu, (MenuItem){{"Controller"},
                              .help = {"Each button presses a key."},
                              .opens = controller_page});
    page_add_joystick(menu);
}
