/* The tags of a four-way cache with tree pseudo-LRU, which both L1s and the TLB are. */
#pragma once

#include "base/state.h"

enum { TAG_WAYS = 4, MAX_SLOTS = 16384, HINTS = 8192, NO_SLOT = -1 };

#define NO_KEY UINT32_MAX /* in an empty slot */

typedef struct WayHint {
    uint32_t key, slot;
} WayHint;

/*
 * A key is the number of a line or of a page. A slot is set * WAYS + way.
 *
 * The RTL keeps three bits for each set: which half was used last, and which way in each half. We
 * keep the time of each slot's last use, which is one store, and derive those bits when needed.
 */
typedef struct Tags {
    uint32_t set_mask;
    uint32_t keys[MAX_SLOTS];
    uint64_t stamps[MAX_SLOTS];
    WayHint hints[HINTS]; /* a direct-mapped host cache from key to slot, which spares the search */
} Tags;

/* The stamps that are passed in must rise, from this one on. */
enum { FIRST_STAMP = TAG_WAYS };

void cpu_tags_init(Tags *tags, uint32_t slots);
void cpu_tags_clear(Tags *tags);
void cpu_tags_serialize(Tags *tags, const char *name, State *state);

/* Equal tags behave alike, whatever their stamps. */
void cpu_tags_copy(Tags *to, const Tags *from);
bool cpu_tags_equal(const Tags *a, const Tags *b);

/* These return a slot or NO_SLOT. */
int cpu_tags_use(Tags *tags, uint32_t key, uint64_t stamp);
int cpu_tags_fill(Tags *tags, uint32_t key, uint64_t stamp);

/* Returns whether the key was there. */
bool cpu_tags_drop(Tags *tags, uint32_t key);
void cpu_tags_drop_set(Tags *tags, uint32_t key);

static inline unsigned tags_slots(const Tags *tags)
{
    return (tags->set_mask + 1) * TAG_WAYS;
}

static ALWAYS_INLINE const WayHint *tags_hint(const Tags *tags, uint32_t key)
{
    size_t index = key % HINTS;
    return (const WayHint *)((const uint8_t *)tags->hints + index * sizeof(WayHint));
}

/* As cpu_tags_use(), but it may fail for a key that is there. */
static ALWAYS_INLINE bool tags_try_use(Tags *tags, uint32_t key, uint64_t stamp)
{
    const WayHint *hint = tags_hint(tags, key);
    if (UNLIKELY(hint->key != key))
        return false;
    tags->stamps[hint->slot] = stamp;
    return true;
}

static ALWAYS_INLINE bool tags_hold(const Tags *tags, uint32_t key)
{
    typedef uint32_t Ways __attribute__((vector_size(TAG_WAYS * sizeof(uint32_t))));
    typedef uint64_t Halves __attribute__((vector_size(sizeof(Ways))));
    Ways keys;
    memcpy(&keys, &tags->keys[(size_t)(key & tags->set_mask) * TAG_WAYS], sizeof keys);
    Halves equal = (Halves)(keys == key);
    return equal[0] | equal[1];
}
