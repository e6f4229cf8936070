/* The tags of a four-way cache with tree pseudo-LRU, which both L1s and the TLB are. */
#pragma once

#include "base/state.h"

enum { WAYS = 4, MAX_SLOTS = 16384, HINTS = 4096, NO_SLOT = -1 };

/* A key is the number of a line or of a page. A slot is set * WAYS + way. */
typedef struct Tags {
    uint32_t set_mask;
    uint32_t keys[MAX_SLOTS]; /* inverted, so that 0 is empty */
    /* The tree: the slot used last in each set, and in each half of a set. */
    uint16_t newest_in_set[MAX_SLOTS / WAYS], newest_in_pair[MAX_SLOTS / 2];
    uint16_t hints[HINTS]; /* a host cache: where a key was last found */
} Tags;

void tags_init(Tags *tags, uint32_t slots);
void tags_clear(Tags *tags);
void tags_serialize(Tags *tags, const char *name, State *state);

/* These return a slot or NO_SLOT. A use or a fill makes the slot the newest. */
int tags_use(Tags *tags, uint32_t key);
int tags_fill(Tags *tags, uint32_t key);

/* Returns whether the key was there. */
bool tags_drop(Tags *tags, uint32_t key);
void tags_drop_set(Tags *tags, uint32_t key);

static inline unsigned tags_slots(const Tags *tags)
{
    return (tags->set_mask + 1) * WAYS;
}

static ALWAYS_INLINE void tags_touch(Tags *tags, size_t slot)
{
    tags->newest_in_set[slot / WAYS] = tags->newest_in_pair[slot / 2] = (uint16_t)slot;
}

/* As tags_use(), but it may fail for a key that is there. */
static ALWAYS_INLINE bool tags_try_use(Tags *tags, uint32_t key, size_t *slot)
{
    *slot = tags->hints[key % HINTS];
    if (UNLIKELY(tags->keys[*slot] != ~key))
        return false;
    tags_touch(tags, *slot);
    return true;
}

static ALWAYS_INLINE bool tags_hold(const Tags *tags, uint32_t key)
{
    typedef uint32_t Ways __attribute__((vector_size(WAYS * sizeof(uint32_t))));
    typedef uint64_t Halves __attribute__((vector_size(sizeof(Ways))));
    Ways keys;
    memcpy(&keys, &tags->keys[(key & tags->set_mask) * WAYS], sizeof keys);
    Halves equal = (Halves)(keys == ~key);
    return equal[0] | equal[1];
}
