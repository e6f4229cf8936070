/*
 * All of the OPL3 (YMF262) that a guest can see: its registers, two timers and status. The timers
 * are functions of the clock, and their interrupt is not wired. opl_synth.h makes the sound.
 *
 * Follows Yamaha's data sheet, with one trick of the board's (trick_sw_detection.sv). Drivers wait
 * for the shortest timer by reading the port, which takes far less than an ISA card's microsecond
 * here, so that timer also runs out after fifty reads.
 */
#pragma once

#include "base/clock.h"
#include "base/state.h"

enum { OPL_REGISTERS = 0x200, OPL_TIMERS = 2 };

/* All zero at reset. */
typedef struct Opl {
    uint16_t address;
    uint8_t registers[OPL_REGISTERS];
    uint8_t flags;
    Clock overflow_at[OPL_TIMERS]; /* of those that run */
    uint8_t reads_left;            /* until the trick; 0 if it is not armed */
} Opl;

uint8_t opl_read(Opl *opl, Clock now, uint16_t port);

/* True if it wrote the register at `address`, and that is not one of the timers'. */
bool opl_write(Opl *opl, Clock now, uint16_t port, uint8_t value);

void opl_serialize(Opl *opl, State *state);
