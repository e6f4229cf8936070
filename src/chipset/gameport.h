/*
 * The game port at 201, with one joystick of two axes and four buttons. The board has none.
 *
 * Programs count reads until an axis's pulse ends, and this bus has no wait states, so the pulse
 * is a seventh as long as IBM's. Full deflection then takes fewer than the 2000 reads after which
 * Tomb Raider gives up, however fast the CPU is.
 */
#pragma once

#include "base/scheduler.h"

enum { GAMEPORT_AXES = 2, GAMEPORT_ALL_BUTTONS = 0x0F };

typedef struct Joystick {
    int16_t axes[GAMEPORT_AXES]; /* 0 is the centre; x grows to the right, and y towards the user */
    uint8_t buttons;             /* a bit for each that is down */
} Joystick;

typedef struct Gameport {
    Joystick joystick;
    Clock pulse_ends[GAMEPORT_AXES];
    Clock reads_reach; /* the time, had each read since the write taken its least */
    const Scheduler *scheduler;
} Gameport;

void gameport_init(Gameport *port, const Scheduler *scheduler);
void gameport_serialize(Gameport *port, State *state);

uint8_t gameport_read(Gameport *port);
void gameport_write(Gameport *port);

void gameport_move(Gameport *port, Joystick joystick);
