/*
 * The board's MPU-401 at ports 330-331, after its system.sv. It is always in UART mode, answers
 * every command with an acknowledgement, and has no interrupt and no input. Its output queue drains
 * at MIDI's rate, but the module gets each byte as soon as it is written.
 */
#pragma once

#include "base/clock.h"
#include "sound/midi.h"

enum { MPU_ACKNOWLEDGE = 0xFE, MPU_STATUS_FULL = 0x40, MPU_STATUS_NO_DATA = 0x80 };

/* All zero at reset. */
typedef struct Mpu {
    bool acknowledging;
    Clock drained_at;
} Mpu;

uint8_t mpu_read(Mpu *mpu, Clock now, uint16_t port);
void mpu_write(Mpu *mpu, Midi *output, Clock now, uint16_t port, uint8_t value);
void mpu_serialize(Mpu *mpu, State *state);
