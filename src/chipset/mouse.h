/*
 * A PS/2 mouse with three buttons and three-byte packets, as on the board, behind the 8042.
 *
 * Follows IBM's PS/2 technical reference: stream, remote and wrap modes, sample rate and scaling.
 * The resolution is kept and reported, but the host's counts are passed on as they are.
 */
#pragma once

#include "base/clock.h"
#include "chipset/ps2_queue.h"

enum { MOUSE_LEFT = 1, MOUSE_RIGHT = 2, MOUSE_MIDDLE = 4 };

typedef struct Mouse {
    Ps2Queue queue;
    int32_t x, y; /* not yet reported; y grows away from the user */
    uint8_t buttons;
    uint8_t command; /* the one that awaits its argument, or 0 */
    uint8_t sample_rate, resolution;
    bool reporting, remote, wrap, scaled;
    Clock last_sample;
} Mouse;

void mouse_init(Mouse *mouse);
void mouse_serialize(Mouse *mouse, State *state);

void mouse_receive(Mouse *mouse, uint8_t byte);
void mouse_move(Mouse *mouse, Clock now, int right, int down, unsigned buttons);

/* When mouse_sample() next has movement to report. */
Clock mouse_next_sample(const Mouse *mouse);
void mouse_sample(Mouse *mouse, Clock now);
