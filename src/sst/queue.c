#include "sst/queue.h"

void queue_serialize(SstQueue *queue, State *state, const char *name)
{
    state_enter(state, "%s", name);
    STATE_FIELD(state, queue, in);
    STATE_FIELD(state, queue, out);
    STATE_FIELD(state, queue, stay_clk);
    STATE_VALUE(state, "most", queue->peak);
    state_require(state, queue->in - queue->out <= QUEUE_SLOTS, "in");
    state_leave(state);
}

unsigned fills_start(FillSlots *fills, Clock now, uint32_t line)
{
    unsigned slot = (unsigned)__builtin_ctz(~fills->used | 1u << (MAX_FILLS - 1));
    fills->used |= 1u << slot;
    fills->unsent |= 1u << slot;
    fills->line[slot] = line;
    queue_push(&fills->count, now);
    return slot;
}

void fills_serialize(FillSlots *fills, State *state, uint32_t lines)
{
    state_enter(state, "fills");
    STATE_FIELD(state, fills, used);
    STATE_FIELD(state, fills, unsent);
    STATE_ARRAY(state, fills, line);
    queue_serialize(&fills->count, state, "count");
    STATE_FIELD(state, fills, requests);
    state_require(state, (fills->used | fills->unsent) >> MAX_FILLS == 0, "used");
    for (unsigned slot = 0; slot < MAX_FILLS; slot++)
        state_require(state, fills->line[slot] < lines, "line");
    state_leave(state);
}
