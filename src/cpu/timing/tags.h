/* The tags of a four-way cache with tree pseudo-LRU, which both L1s and the TLB are. */
#pragma once

#include "base/state.h"

enum { WAYS = 4, NO_SLOT = -1 };

typedef struct Tags {
    uint32_t *keys; /* by set, then way; inverted, so that 0 is empty */
    uint8_t *trees; /* bit 0 picks the older pair, bits 1 and 2 the older way in each */
    uint32_t set_mask;
} Tags;

/* A key is the number of a line or of a page. Returns set * WAYS + way. */
static ALWAYS_INLINE int tags_find(const Tags *tags, uint32_t key)
{
    unsigned first = (key & tags->set_mask) * WAYS;
    const uint32_t *keys = tags->keys + first;
    unsigned way = (keys[1] == ~key) + 2 * (keys[2] == ~key) + 3 * (keys[3] == ~key);
    return keys[way % WAYS] == ~key ? (int)(first + way % WAYS) : NO_SLOT;
}

static ALWAYS_INLINE void tags_touch(Tags *tags, int slot)
{
    static const uint8_t kept[WAYS] = {4, 4, 2, 2}, pointed_away[WAYS] = {3, 1, 4, 0};
    uint8_t *tree = &tags->trees[(unsigned)slot / WAYS];
    *tree = (*tree & kept[(unsigned)slot % WAYS]) | pointed_away[(unsigned)slot % WAYS];
}

static ALWAYS_INLINE int tags_use(Tags *tags, uint32_t key)
{
    int slot = tags_find(tags, key);
    if (LIKELY(slot != NO_SLOT))
        tags_touch(tags, slot);
    return slot;
}

/* The victim is the tree's choice even if another way is empty, as in the RTL. */
static inline int tags_fill(Tags *tags, uint32_t key)
{
    unsigned set = key & tags->set_mask, tree = tags->trees[set];
    int slot = tags_find(tags, key);
    if (slot == NO_SLOT)
        slot = (int)(set * WAYS + (bit(tree, 0) ? 2u + bit(tree, 2) : bit(tree, 1)));
    tags->keys[slot] = ~key;
    tags_touch(tags, slot);
    return slot;
}

static ALWAYS_INLINE bool tags_drop(Tags *tags, uint32_t key)
{
    int slot = tags_find(tags, key);
    if (UNLIKELY(slot != NO_SLOT))
        tags->keys[slot] = 0;
    return slot != NO_SLOT;
}

static inline size_t tags_slots(const Tags *tags)
{
    return ((size_t)tags->set_mask + 1) * WAYS;
}

static inline void tags_clear(Tags *tags)
{
    memset(tags->keys, 0, tags_slots(tags) * sizeof *tags->keys);
    memset(tags->trees, 0, tags_slots(tags) / WAYS);
}
