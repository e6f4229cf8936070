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

typedef struct PlayOptions {
    bool fullscreen, mute, overlay;
    Loudness loudness;
    Scaling scaling;
    OptionPath quick_state;
    bool pad_changed[PAD_BUTTONS];
    Chord pad_keys[PAD_BUTTONS];
} PlayOptions;

extern const Option play_options[];

/* The user's keys for a button, or else those that suit Tomb Raider. */
Chord play_options_pad_keys(const PlayOptions *options, PadButton button);
