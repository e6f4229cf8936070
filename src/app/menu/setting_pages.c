/* The items that each stand for one option. */
#include <stdlib.h>

#include "app/menu/pages.h"

enum { MAX_VALUES = 16 };

/* How a new value takes effect. */
typedef enum { AT_ONCE, BY_RECONFIGURING, BY_RESTARTING } Effect;

typedef struct Value {
    const char *text;  /* as the option takes it */
    const char *label; /* NULL for the text and the setting's unit */
} Value;

typedef struct Setting {
    const char *option; /* NULL for EMS, which belongs to the game's disk */
    const char *label, *help;
    Effect effect;
    const char *unit;
    Value values[MAX_VALUES];
} Setting;

typedef enum {
    CPU_SPEED,
    VOLUME,
    FULL_SCREEN,
    WINDOW_SIZE,
    SCALING,
    UPSCALE,
    GAMMA,
    EMS,
    CPU_MODEL,
    RAM_SIZE,
    SOUND_CARD,
    VOODOO_SPEED,
    JOYSTICK,
} SettingId;

/* clang-format off */
#define N(number) {#number, NULL}
#define OFF_ON    {{"no", "Off"}, {"yes", "On"}}

static const Setting settings[] = {
    [CPU_SPEED] = {"cpu-mhz", "CPU speed", "Lower it if an old game runs too fast or will not start.",
        BY_RECONFIGURING, " MHz", {N(1), N(2), N(5), N(10), N(20), N(33), N(50), N(66), N(100),
                                   N(133), N(166), N(200), N(250), N(300), N(400)}},
    [VOLUME] = {"volume", "Volume", "", AT_ONCE, "%",
        {N(0), N(5), N(10), N(20), N(35), N(50), N(70), N(100), N(140), N(200), N(280), N(400)}},
    [FULL_SCREEN] = {"fullscreen", "Full screen", "F12+F switches this while you play.", AT_ONCE, "",
        OFF_ON},
    [WINDOW_SIZE] = {"window-scale", "Window size", "You can also drag the window's edge.", AT_ONCE, "",
        {{"0", "Automatic"}, {"1", "320 x 240"}, {"2", "640 x 480"}, {"3", "960 x 720"},
         {"4", "1280 x 960"}, {"5", "1600 x 1200"}, {"6", "1920 x 1440"}, {"8", "2560 x 1920"}}},
    [SCALING] = {"scaling", "Scaling", "Sharp keeps the edges of pixels, and smooth blends them.",
        AT_ONCE, "", {{"sharp", "Sharp"}, {"smooth", "Smooth"}}},
    [UPSCALE] = {"upscale", "3dfx resolution", "Sharper, but needs more of your computer, and fast timing.",
        AT_ONCE, "", {{"1", "Original"}, {"2", "2 times"}, {"3", "3 times"}, {"4", "4 times"}}},
    [GAMMA] = {"no-gamma", "3dfx gamma", "Without it, most 3dfx games are too dark.", AT_ONCE, "",
        {{"yes", "Off"}, {"no", "On"}}},
    [EMS] = {NULL, "Expanded memory (EMS)", "Turn it on if a game asks for expanded memory.",
        BY_RESTARTING, "", OFF_ON},
    [CPU_MODEL] = {"cpu", "Processor", "Choose the Pentium if a game says that it needs one.",
        BY_RESTARTING, "", {{"486", "486"}, {"pentium", "Pentium"}}},
    [RAM_SIZE] = {"ram-mb", "Memory", "A state loads only with the memory that it was saved with.",
        BY_RESTARTING, " MB", {N(16), N(32), N(64), N(128)}},
    [SOUND_CARD] = {"sound-card", "Sound card", "Try the Pro if an old game has no sound, or no stereo.",
        BY_RESTARTING, "", {{"sb16", "Sound Blaster 16"}, {"sbpro", "Sound Blaster Pro"}}},
    [VOODOO_SPEED] = {"sst-mhz", "3dfx speed", "A higher speed needs more of your computer.",
        BY_RECONFIGURING, " MHz", {N(50), N(100), N(150), N(200), N(250), N(300), N(400)}},
    [JOYSTICK] = {"joystick", "Joystick", "The controller's stick and A, B, X and Y work a joystick.",
        BY_RESTARTING, "", OFF_ON},
};
/* clang-format on */

/* An item's one argument can name a setting and one of its values. */
static int pair_of(SettingId id, int value)
{
    return (int)id * MAX_VALUES + value;
}

static const Setting *setting_in(int pair)
{
    return &settings[pair / MAX_VALUES];
}

static const char *value_in(int pair)
{
    return setting_in(pair)->values[pair % MAX_VALUES].text;
}

static int count_values(const Setting *setting)
{
    int count = 0;
    while (count < MAX_VALUES && setting->values[count].text)
        count++;
    return count;
}

static Phrase present_text(const Player *player, const Setting *setting)
{
    if (!setting->option)
        return phrase(player->game->ems ? "yes" : "no");
    const Option *for_play = option_find(play_options, setting->option);
    return for_play ? option_text(for_play, player->options)
                    : option_text(config_find_option(setting->option), player->config);
}

/* -1 for a number from the command line that is not in the list. */
static int index_of(const Setting *setting, const char *text)
{
    int index = count_values(setting) - 1;
    while (index >= 0 && strcmp(setting->values[index].text, text) != 0)
        index--;
    return index;
}

static Phrase label_of(const Setting *setting, const char *text)
{
    int index = index_of(setting, text);
    const char *label = index < 0 ? NULL : setting->values[index].label;
    return label ? phrase("%s", label) : phrase("%s%s", text, setting->unit);
}

/* Only fast timing has other clock rates than the board's. */
static bool reconfigure(Player *player, Error *error)
{
    Config *config = player->config;
    if (config->cpu_mhz != BOARD_MHZ || config->sst_mhz != BOARD_MHZ)
        config->timing = TIMING_FAST;
    if (!player_reconfigure(player, error))
        return false;
    if (config->timing == TIMING_FAST)
        player_keep(player, "timing", "fast");
    return true;
}

static void change(Menu *menu, int pair)
{
    Player *player = menu->context;
    const Setting *setting = setting_in(pair);
    const Config before = *player->config;
    Error error;
    if (!player_set(player, setting->option, value_in(pair), &error) ||
        (setting->effect == BY_RECONFIGURING && !reconfigure(player, &error))) {
        *player->config = before;
        page_report(menu, "The setting was not changed", &error);
        return;
    }
    player_keep(player, setting->option, value_in(pair));
}

static void change_and_restart(Menu *menu, int pair)
{
    Player *player = menu->context;
    if (setting_in(pair)->option)
        change(menu, pair);
    else
        player->game->ems = strcmp(value_in(pair), "yes") == 0;
    player_restart(player);
    menu_close(menu);
}

static void confirm_page(Menu *menu, int pair)
{
    const Setting *setting = setting_in(pair);
    Phrase text = phrase("%s: %s.\n\nThis change needs a restart.", setting->label,
                         label_of(setting, value_in(pair)).text);
    page_ask_restart(menu, text.text, change_and_restart, pair);
}

static void choose(Menu *menu, int pair)
{
    const Setting *setting = setting_in(pair);
    if (strcmp(present_text(menu->context, setting).text, value_in(pair)) == 0)
        return;
    if (setting->effect == BY_RESTARTING)
        menu_push(menu, confirm_page, pair);
    else
        change(menu, pair);
}

static void choose_from_list(Menu *menu, int pair)
{
    menu_pop(menu);
    choose(menu, pair);
}

static void values_page(Menu *menu, int id)
{
    const Setting *setting = &settings[id];
    int present = index_of(setting, present_text(menu->context, setting).text);
    menu->title = phrase("%s", setting->label);
    menu->first_selected = MAX(present, 0);
    for (int i = 0; i < count_values(setting); i++)
        menu_add(menu, (MenuItem){label_of(setting, setting->values[i].text),
                                  phrase(i == present ? "•" : " "), .choose = choose_from_list,
                                  .argument = pair_of(id, i)});
}

/* Of two values, either way leads to the other. A longer list has ends. */
static void adjust(Menu *menu, int id, int step)
{
    const Setting *setting = &settings[id];
    Phrase present = present_text(menu->context, setting);
    int count = count_values(setting), index = index_of(setting, present.text), next = index + step;
    if (index < 0) {
        next = 0;
        while (next < count && atol(setting->values[next].text) < atol(present.text))
            next++;
        next -= step < 0;
    } else if (count == 2) {
        next = !index;
    }
    if (next >= 0 && next < count)
        choose(menu, pair_of(id, next));
}

static void toggle(Menu *menu, int id)
{
    adjust(menu, id, 1);
}

static void add(Menu *menu, SettingId id)
{
    const Setting *setting = &settings[id];
    menu_add(menu, (MenuItem){phrase("%s", setting->label),
                              label_of(setting, present_text(menu->context, setting).text),
                              phrase("%s", setting->help),
                              .opens = count_values(setting) > 2 ? values_page : NULL,
                              .choose = toggle, .adjust = adjust, .argument = id});
}

void page_add_speed_and_volume(Menu *menu)
{
    add(menu, CPU_SPEED);
    add(menu, VOLUME);
}

void page_add_joystick(Menu *menu)
{
    add(menu, JOYSTICK);
}

void picture_page(Menu *menu, UNUSED int unused)
{
    menu->title = phrase("Picture");
    for (SettingId id = FULL_SCREEN; id <= GAMMA; id++)
        add(menu, id);
}

void pc_page(Menu *menu, UNUSED int unused)
{
    const Player *player = menu->context;
    menu->title = phrase("PC");
    if (player->game)
        add(menu, EMS);
    else
        menu_add(menu, (MenuItem){phrase("%s", settings[EMS].label),
                                  .help = {"This disk's own CONFIG.SYS decides that."}});
    for (SettingId id = CPU_MODEL; id <= VOODOO_SPEED; id++)
        add(menu, id);
    page_add_restart(menu);
}
