/*
 * All of the OPL3 (YMF262) that a guest can see: its registers, two timers and status. The timers
 * are functions of the clock, and their interrupt is not wired. opl_synth.h makes the sound.
 *
 * It follows Yamaha's data sheet, with one addition from the board's trick_sw_detection.sv. Drivers
 * detect the chip by starting its shortest timer, and wait for it by reading the status port. A
 * read takes a microsecond on an ISA card but far less here, so that timer also expires after 50
 * reads.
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
    Clock overflow_at[OPL_TIMERS]; /* valid while the timer runs */
    uint8_t reads_left;            /* until timer 1 expires early, or 0 */
} Opl;

uint8_t opl_read(Opl *opl, Clock now, uint16_t port);

/* True if it wrote the register at `address`, and that is not one of the timers'. */
bool opl_write(Opl *opl, Clock now, uint16_t port, uint8_t value);

void opl_serialize(Opl *opl, State *state);
