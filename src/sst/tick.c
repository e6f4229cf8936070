#include "sst/tick.h"

void queue_serialize(Queue *queue, State *state, const char *name)
{
    state_enter(state, "%s", name);
    STATE_FIELD(state, queue, in);
    STATE_FIELD(state, queue, out);
    STATE_FIELD(state, queue, stay_clk);
    STATE_FIELD(state, queue, most);
    state_require(state, queue->in - queue->out <= MAX_TOKENS, "in");
    state_leave(state);
}

void fills_serialize(Fills *fills, State *state, uint32_t lines)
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
