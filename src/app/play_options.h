/* How the user likes to play. None of it changes the machine. */
#pragma once

#include "machine/option.h"
#include "session/keys.h"
#include "sound/loudness.h"

typedef enum { SCALING_SHARP, SCALING_SMOOTH } Scaling;

/* A game controller's buttons in SDL's order, then its triggers. */
typedef enum {
    PAD_A,
    PAD_B,
    PAD_X,
    PAD_Y,
    PAD_BACK,
    PAD_GUIDE,
    PAD_START,
    PAD_LEFT_STICK,
    PAD_RIGHT_STICK,
    PAD_LEFT_SHOULDER,
    PAD_RIGHT_SHOULDER,
    PAD_UP,
    PAD_DOWN,
    PAD_LEFT,
    PAD_RIGHT,
    PAD_LEFT_TRIGGER,
    PAD_RIGHT_TRIGGER,
    PAD_BUTTONS
} PadButton;

enum { KEY_CODES = UINT8_MAX + 1, KEY_F12 = 0x45 };

/* What a key or a button presses in the guest, if the user has chosen that. */
typedef struct Binding {
    bool changed;
    Chord keys;
} Binding;

typedef struct PlayOptions {
    bool fullscreen, mute, overlay;
    Loudness loudness;
    Scaling scaling;
    OptionPath quick_state;
    uint32_t window_scale; /* 0 to suit the desktop */
    Binding pad[PAD_BUTTONS], keys[KEY_CODES];
} PlayOptions;

extern const Option play_options[];

/* The user's keys for a button, or else those that suit Tomb Raider. */
Chord play_options_pad_keys(const PlayOptions *options, PadButton button);
/* Guide and the right stick's button do so, unless the user has given them keys. */
bool play_options_opens_menu(const PlayOptions *options, PadButton button);
const char *pad_button_name(PadButton button);

/* The user's keys for a key of the host, or else that same key. */
Chord play_options_keys(const PlayOptions *options, uint8_t usage);
