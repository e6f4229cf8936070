/* The tags of a four-way cache with tree pseudo-LRU, which both L1s and the TLB are. */
#pragma once

#include "base/state.h"

enum { WAYS = 4, MAX_SLOTS = 16384, HINTS = 8192, NO_SLOT = -1 };

#define NO_KEY UINT32_MAX /* in an empty slot */

typedef struct Hint {
    uint32_t key, slot;
} Hint;

/*
 * A key is the number of a line or of a page. A slot is set * WAYS + way.
 *
 * The tree says which half of a set was used last, and which way in each half. A stamp for each
 * slot tells the same, and is quicker to keep. Only their order matters, so only that is saved.
 */
typedef struct Tags {
    uint32_t set_mask;
    uint32_t keys[MAX_SLOTS];
    uint64_t stamps[MAX_SLOTS];
    Hint hints[HINTS]; /* a host cache: where most of the keys are */
} Tags;

/* The stamps that are passed in must rise, from this one on. */
enum { FIRST_STAMP = WAYS };

void tags_init(Tags *tags, uint32_t slots);
void tags_clear(Tags *tags);
void tags_serialize(Tags *tags, const char *name, State *state);

/* Equal tags behave alike, whatever their stamps. */
void tags_copy(Tags *to, const Tags *from);
bool tags_equal(const Tags *a, const Tags *b);

/* These return a slot or NO_SLOT. */
int tags_use(Tags *tags, uint32_t key, uint64_t stamp);
int tags_fill(Tags *tags, uint32_t key, uint64_t stamp);

/* Returns whether the key was there. */
bool tags_drop(Tags *tags, uint32_t key);
void tags_drop_set(Tags *tags, uint32_t key);

static inline unsigned tags_slots(const Tags *tags)
{
    return (tags->set_mask + 1) * WAYS;
}

static ALWAYS_INLINE const Hint *tags_hint(const Tags *tags, uint32_t key)
{
    size_t index = key % HINTS;
    return (const Hint *)((const uint8_t *)tags->hints + index * sizeof(Hint));
}

/* As tags_use(), but it may fail for a key that is there. */
static ALWAYS_INLINE bool tags_try_use(Tags *tags, uint32_t key, uint64_t stamp)
{
    const Hint *hint = tags_hint(tags, key);
    if (UNLIKELY(hint->key != key))
        return false;
    tags->stamps[hint->slot] = stamp;
    return true;
}

static ALWAYS_INLINE bool tags_hold(const Tags *tags, uint32_t key)
{
    typedef uint32_t Ways __attribute__((vector_size(WAYS * sizeof(uint32_t))));
    typedef uint64_t Halves __attribute__((vector_size(sizeof(Ways))));
    Ways keys;
    memcpy(&keys, &tags->keys[(size_t)(key & tags->set_mask) * WAYS], sizeof keys);
    Halves equal = (Halves)(keys == key);
    return equal[0] | equal[1];
}
