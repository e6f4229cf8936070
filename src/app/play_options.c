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

static bool set_pad(void *values, const char *text, Error *error)
{
    PlayOptions *options = values;
    size_t length = strcspn(text, "=");
    for (size_t i = 0; text[length] && i < PAD_BUTTONS; i++) {
        const char *name = pad_buttons[i].name, *keys = text + length + 1;
        if (strlen(name) != length || strncasecmp(name, text, length) != 0)
            continue;
        Chord chord = {0};
        if (strcasecmp(keys, "none") != 0 && !chord_parse(keys, &chord, error))
            return false;
        options->pad_keys[i] = chord;
        options->pad_changed[i] = true;
        return true;
    }
    return error_set(error, "pad needs BUTTON=KEYS, as in a=ctrl or lefttrigger=none, not \"%s\"",
                     text);
}

#define FIELD(type, field) OPTION_FIELD(type, PlayOptions, field)

const Option play_options[] = {
    {"fullscreen", NULL, "Start in full screen", FIELD(FLAG, fullscreen)},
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
    {0},
};

Chord play_options_pad_keys(const PlayOptions *options, PadButton button)
{
    Chord chord = options->pad_keys[button];
    Error unused;
    if (!options->pad_changed[button] && pad_buttons[button].keys)
        chord_parse(pad_buttons[button].keys, &chord, &unused);
    return chord;
}
