#include "sound/mpu.h"

#define BYTE_CLK (10 * CLOCK_HZ / 31250) /* ten bits at MIDI's rate */

enum { QUEUE_BYTES = 256, ACKNOWLEDGE = 0xFE, STATUS_FULL = 0x40, STATUS_NO_DATA = 0x80 };

/* One more byte than the queue holds is on the wire. */
static bool is_full(const Mpu *mpu, Clock now)
{
    return mpu->drained_at > now + QUEUE_BYTES * BYTE_CLK;
}

uint8_t mpu_read(Mpu *mpu, Clock now, uint16_t port)
{
    if (bit(port, 0))
        return mpu->acknowledging ? 0 : STATUS_NO_DATA | (is_full(mpu, now) ? STATUS_FULL : 0);
    mpu->acknowledging = false;
    return ACKNOWLEDGE;
}

void mpu_write(Mpu *mpu, Clock now, uint16_t port)
{
    if (bit(port, 0))
        mpu->acknowledging = true;
    else if (!is_full(mpu, now))
        mpu->drained_at = MAX(mpu->drained_at, now) + BYTE_CLK;
}

void mpu_serialize(Mpu *mpu, State *state)
{
    STATE_FIELD(state, mpu, acknowledging);
    STATE_FIELD(state, mpu, drained_at);
}
