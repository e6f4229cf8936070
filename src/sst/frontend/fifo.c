#include "sst/frontend/fifo.h"

SstAccess *fifo_overflow_end(WriteFifo *fifo)
{
    uint32_t count = fifo_level(fifo) - MAX_FIFO;
    if (count == 0 || fifo->overflow_first + count == COUNT_OF(fifo->overflow)) {
        memmove(fifo->overflow, fifo->overflow + fifo->overflow_first, count * sizeof(SstAccess));
        fifo->overflow_first = 0;
    }
    return &fifo->overflow[fifo->overflow_first + count];
}

void accesses_serialize(SstAccess *accesses, size_t count, State *state, const char *name)
{
    state_enter(state, "%s", name);
    STATE_COLUMN(state, accesses, count, number);
    STATE_COLUMN(state, accesses, count, offset);
    STATE_COLUMN(state, accesses, count, data);
    STATE_COLUMN(state, accesses, count, lanes);
    STATE_COLUMN(state, accesses, count, reg);
    state_leave(state);
}

void fifo_serialize(WriteFifo *fifo, State *state)
{
    STATE_VALUE(state, "fifo_in", fifo->in);
    STATE_VALUE(state, "fifo_out", fifo->out);
    if (!state_require(state, fifo_level(fifo) <= MAX_FIFO + MAX_MEMORY_FIFO, "fifo_in"))
        fifo->in = fifo->out;
    if (state_loading(state))
        fifo->overflow_first = 0;
    accesses_serialize(fifo->ring, MAX_FIFO, state, "fifo");
    if (fifo_level(fifo) > MAX_FIFO)
        accesses_serialize(fifo->overflow + fifo->overflow_first, fifo_level(fifo) - MAX_FIFO,
                           state, "fifo_overflow");
    if (!state_loading(state))
        return;
    fifo->swaps = 0;
    for (uint32_t place = 0; place < fifo_level(fifo); place++)
        fifo->swaps += access_is_swap(fifo_entry(fifo, place));
}
