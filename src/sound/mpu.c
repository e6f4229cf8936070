#include "sound/mpu.h"

#define BYTE_CLK (10 * CLOCK_HZ / 31250) /* ten bits at MIDI's rate */

enum { QUEUE_BYTES = 256 };

/* One more byte than the queue holds is on the wire. */
static bool is_full(const Mpu *mpu, Clock now)
{
    return mpu->drained_at > now + QUEUE_BYTES * BYTE_CLK;
}

uint8_t mpu_read(Mpu *mpu, Clock now, uint16_t port)
{
    if (bit(port, 0))
        return mpu->acknowledging ? 0
                                  : MPU_STATUS_NO_DATA | (is_full(mpu, now) ? MPU_STATUS_FULL : 0);
    mpu->acknowledging = false;
    return MPU_ACKNOWLEDGE;
}

void mpu_write(Mpu *mpu, Midi *output, Clock now, uint16_t port, uint8_t value)
{
    if (bit(port, 0)) {
        mpu->acknowledging = true;
    } else if (!is_full(mpu, now)) {
        mpu->drained_at = MAX(mpu->drained_at, now) + BYTE_CLK;
        midi_receive(output, value);
    }
}

void mpu_serialize(Mpu *mpu, State *state)
{
    STATE_FIELD(state, mpu, acknowledging);
    STATE_FIELD(state, mpu, drained_at);
}
