/*
 * The MPU-401 at ports 330-331, as the board's system.sv has it: UART mode only, no interrupt, no
 * input, and an output that leads nowhere. Only the time that its queue takes to drain is kept.
 */
#pragma once

#include "base/clock.h"
#include "base/state.h"

typedef struct Mpu {
    bool acknowledging;
    Clock drained_at;
} Mpu;

uint8_t mpu_read(Mpu *mpu, Clock now, uint16_t port);
void mpu_write(Mpu *mpu, Clock now, uint16_t port);
void mpu_serialize(Mpu *mpu, State *state);
