#include "cpu/timing/tags.h"

void tags_init(Tags *tags, uint32_t slots)
{
    tags->set_mask = slots / WAYS - 1;
    tags_clear(tags);
}

/* As if the ways had been used from the first to the last, which makes the first the victim. */
void tags_clear(Tags *tags)
{
    for (unsigned slot = 0; slot < tags_slots(tags); slot++) {
        tags->keys[slot] = 0;
        tags_touch(tags, slot);
    }
}

void tags_serialize(Tags *tags, const char *name, State *state)
{
    unsigned slots = tags_slots(tags);
    state_enter(state, "%s", name);
    STATE_BUFFER(state, "keys", tags->keys, slots);
    STATE_BUFFER(state, "newest_in_set", tags->newest_in_set, slots / WAYS);
    STATE_BUFFER(state, "newest_in_pair", tags->newest_in_pair, slots / 2);
    state_leave(state);
}

static unsigned first_slot(const Tags *tags, uint32_t key)
{
    return (key & tags->set_mask) * WAYS;
}

static int find(const Tags *tags, uint32_t key)
{
    for (unsigned slot = first_slot(tags, key), end = slot + WAYS; slot < end; slot++)
        if (tags->keys[slot] == ~key)
            return (int)slot;
    return NO_SLOT;
}

static int use_slot(Tags *tags, uint32_t key, int slot)
{
    tags->hints[key % HINTS] = (uint16_t)slot;
    tags_touch(tags, (size_t)slot);
    return slot;
}

int tags_use(Tags *tags, uint32_t key)
{
    int slot = find(tags, key);
    return slot == NO_SLOT ? NO_SLOT : use_slot(tags, key, slot);
}

/* The victim is the older way of the older half even if another way is empty, as in the RTL. */
int tags_fill(Tags *tags, uint32_t key)
{
    int slot = find(tags, key);
    if (slot == NO_SLOT) {
        unsigned first = first_slot(tags, key);
        unsigned pair = first + (~tags->newest_in_set[first / WAYS] & 2u);
        slot = (int)(pair + (~tags->newest_in_pair[pair / 2] & 1u));
        tags->keys[slot] = ~key;
    }
    return use_slot(tags, key, slot);
}

bool tags_drop(Tags *tags, uint32_t key)
{
    int slot = find(tags, key);
    if (slot != NO_SLOT)
        tags->keys[slot] = 0;
    return slot != NO_SLOT;
}

void tags_drop_set(Tags *tags, uint32_t key)
{
    memset(&tags->keys[first_slot(tags, key)], 0, WAYS * sizeof *tags->keys);
}
