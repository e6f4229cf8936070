#include "app/play_options.h"

#include <strings.h>

static const struct {
    const char *name, *keys;
} pad_buttons[PAD_BUTTONS] = {
    [PAD_A] = {"a", "ctrl"},  /* action */
    [PAD_B] = {"b", "end"},   /* roll */
    [PAD_X] = {"x", "alt"},   /* jump */
    [PAD_Y] = {"y", "space"}, /* draw weapons */
    [PAD_BACK] = {"back", "esc"},
    [PAD_GUIDE] = {"guide", NULL},
    [PAD_START] = {"start", "enter"},
    [PAD_LEFT_STICK] = {"leftstick", NULL},
    [PAD_RIGHT_STICK] = {"rightstick", NULL},
    [PAD_LEFT_SHOULDER] = {"leftshoulder", "kp0"},      /* look */
    [PAD_RIGHT_SHOULDER] = {"rightshoulder", "rshift"}, /* walk */
    [PAD_UP] = {"up", "up"},
    [PAD_DOWN] = {"down", "down"},
    [PAD_LEFT] = {"left", "left"},
    [PAD_RIGHT] = {"right", "right"},
    [PAD_LEFT_TRIGGER] = {"lefttrigger", "delete"}, /* side steps */
    [PAD_RIGHT_TRIGGER] = {"righttrigger", "pagedown"},
};

static bool bind(Binding *binding, const char *keys, Error *error)
{
    Chord chord = {0};
    if (strcasecmp(keys, "none") != 0 && !chord_parse(keys, &chord, error))
        return false;
    *binding = (Binding){true, chord};
    return true;
}

static bool set_pad(void *values, const char *text, Error *error)
{
    PlayOptions *options = values;
    size_t length = strcspn(text, "=");
    for (size_t i = 0; text[length] && i < PAD_BUTTONS; i++) {
        const char *name = pad_buttons[i].name;
        if (strlen(name) == length && strncasecmp(name, text, length) == 0)
            return bind(&options->pad[i], text + length + 1, error);
    }
    return error_set(error, "pad needs BUTTON=KEYS, as in a=ctrl or lefttrigger=none, not \"%s\"",
                     text);
}

static bool set_key(void *values, const char *text, Error *error)
{
    PlayOptions *options = values;
    int length = (int)strcspn(text, "=");
    Chord key = {0};
    if (text[length] && !chord_parse(phrase("%.*s", length, text).text, &key, error))
        return false;
    if (key.count != 1)
        return error_set(error, "key needs KEY=KEYS, as in w=up or capslock=none, not \"%s\"",
                         text);
    if (key.usages[0] == KEY_F12)
        return error_set(error, "key cannot change F12, which the hotkeys need");
    return bind(&options->keys[key.usages[0]], text + length + 1, error);
}

#define FIELD(type, field) OPTION_FIELD(type, PlayOptions, field)

const Option play_options[] = {
    {"fullscreen", NULL, "Start in full screen", FIELD(FLAG, fullscreen)},
    {"window-scale", "N", "Make the window N times 320 x 240 (0, to suit the desktop)",
     FIELD(NUMBER, window_scale), .max = 16},
    {"mute", NULL, "Use no sound device", FIELD(FLAG, mute)},
    {"volume", "PERCENT", "The volume of the sound device and of --wav (100)",
     FIELD(NUMBER, loudness.volume), .max = LOUDNESS_MAX_VOLUME},
    {"levels", "board|dosbox", "Whose loudness and balance the sound has (board)",
     FIELD(CHOICE, loudness.levels)},
    {"overlay", NULL, "Show where the clocks go, over the picture", FIELD(FLAG, overlay)},
    {"scaling", "sharp|smooth", "How the picture is enlarged (sharp)", FIELD(CHOICE, scaling)},
    {"quick-state", "FILE", "Where the quick-save key saves (DISK.state)",
     FIELD(PATH, quick_state)},
    {"pad", "BUTTON=KEYS", "What a game controller's button presses", .kind = OPTION_CUSTOM,
     .set = set_pad},
    {"key", "KEY=KEYS", "What a key presses in place of itself", .kind = OPTION_CUSTOM,
     .set = set_key},
    {0},
};

Chord play_options_pad_keys(const PlayOptions *options, PadButton button)
{
    Chord chord = options->pad[button].keys;
    Error unused;
    if (!options->pad[button].changed && pad_buttons[button].keys)
        chord_parse(pad_buttons[button].keys, &chord, &unused);
    return chord;
}

bool play_options_opens_menu(const PlayOptions *options, PadButton button)
{
    return (button == PAD_GUIDE || button == PAD_RIGHT_STICK) && !options->pad[button].changed;
}

const char *pad_button_name(PadButton button)
{
    return pad_buttons[button].name;
}

Chord play_options_keys(const PlayOptions *options, uint8_t usage)
{
    return options->keys[usage].changed ? options->keys[usage].keys : (Chord){{usage}, 1};
}
