#include "chipset/ps2_queue.h"

void ps2_queue_insert(Ps2Queue *queue, unsigned place, const uint8_t *bytes, size_t count)
{
    if (queue->count + count > PS2_QUEUE_BYTES)
        return;
    memmove(queue->bytes + place + count, queue->bytes + place, queue->count - place);
    memcpy(queue->bytes + place, bytes, count);
    queue->count += count;
}

uint8_t ps2_queue_take(Ps2Queue *queue)
{
    queue->last_sent = queue->bytes[0];
    memmove(queue->bytes, queue->bytes + 1, --queue->count);
    return queue->last_sent;
}

void ps2_queue_serialize(Ps2Queue *queue, State *state)
{
    state_enter(state, "queue");
    STATE_ARRAY(state, queue, bytes);
    STATE_FIELD(state, queue, count);
    STATE_FIELD(state, queue, last_sent);
    state_require(state, queue->count <= PS2_QUEUE_BYTES, "count");
    state_leave(state);
}
