#include "cpu/timing/tags.h"

/* A set's tree: whether the victim is in its upper half, and whether it is each half's upper way.
 */
enum { UPPER_HALF, UPPER_WAY_OF_LOWER, UPPER_WAY_OF_UPPER };

static unsigned tree_of(const uint64_t stamps[TAG_WAYS])
{
    return (MAX(stamps[0], stamps[1]) > MAX(stamps[2], stamps[3])) << UPPER_HALF |
           (stamps[0] > stamps[1]) << UPPER_WAY_OF_LOWER |
           (stamps[2] > stamps[3]) << UPPER_WAY_OF_UPPER;
}

static void set_tree(uint64_t stamps[TAG_WAYS], unsigned tree)
{
    for (unsigned way = 0; way < TAG_WAYS; way++)
        stamps[way] = 2u * (way / 2 != bit(tree, UPPER_HALF)) +
                      (way % 2 != bit(tree, UPPER_WAY_OF_LOWER + way / 2));
}

static void replace(Tags *tags, unsigned slot, uint32_t key)
{
    WayHint *hint = &tags->hints[tags->keys[slot] % HINTS];
    if (hint->key == tags->keys[slot])
        hint->key = NO_KEY;
    tags->keys[slot] = key;
}

void cpu_tags_init(Tags *tags, uint32_t slots)
{
    tags->set_mask = slots / TAG_WAYS - 1;
    memset(tags->hints, 0xFF, sizeof tags->hints);
    cpu_tags_clear(tags);
}

void cpu_tags_clear(Tags *tags)
{
    for (unsigned slot = 0; slot < tags_slots(tags); slot++)
        replace(tags, slot, NO_KEY);
    memset(tags->stamps, 0, tags_slots(tags) * sizeof *tags->stamps);
}

void cpu_tags_serialize(Tags *tags, const char *name, State *state)
{
    uint8_t trees[MAX_SLOTS / TAG_WAYS];
    size_t sets = tags_slots(tags) / TAG_WAYS;
    for (size_t set = 0; set < sets; set++)
        trees[set] = (uint8_t)tree_of(&tags->stamps[set * TAG_WAYS]);
    if (state_loading(state))
        cpu_tags_clear(tags);
    state_enter(state, "%s", name);
    STATE_BUFFER(state, "keys", tags->keys, tags_slots(tags));
    STATE_BUFFER(state, "trees", trees, sets);
    state_leave(state);
    for (size_t set = 0; set < sets && state_loading(state); set++)
        set_tree(&tags->stamps[set * TAG_WAYS], trees[set]);
}

void cpu_tags_copy(Tags *to, const Tags *from)
{
    memcpy(to->keys, from->keys, tags_slots(from) * sizeof *to->keys);
    memcpy(to->stamps, from->stamps, tags_slots(from) * sizeof *to->stamps);
    to->set_mask = from->set_mask;
}

bool cpu_tags_equal(const Tags *a, const Tags *b)
{
    for (unsigned first = 0; first < tags_slots(a); first += TAG_WAYS)
        if (tree_of(&a->stamps[first]) != tree_of(&b->stamps[first]))
            return false;
    return memcmp(a->keys, b->keys, tags_slots(a) * sizeof *a->keys) == 0;
}

static unsigned first_slot(const Tags *tags, uint32_t key)
{
    return (key & tags->set_mask) * TAG_WAYS;
}

static ALWAYS_INLINE int find(const Tags *tags, uint32_t key)
{
    if (!tags_hold(tags, key))
        return NO_SLOT;
    unsigned first = first_slot(tags, key);
    const uint32_t *keys = &tags->keys[first];
    return (int)(first + ((keys[1] == key) | (keys[2] == key) * 2 | (keys[3] == key) * 3));
}

static int use_slot(Tags *tags, uint32_t key, uint64_t stamp, int slot)
{
    tags->hints[key % HINTS] = (WayHint){key, (uint32_t)slot};
    tags->stamps[slot] = stamp;
    return slot;
}

int cpu_tags_use(Tags *tags, uint32_t key, uint64_t stamp)
{
    int slot = find(tags, key);
    return slot == NO_SLOT ? NO_SLOT : use_slot(tags, key, stamp, slot);
}

/* The tree chooses the victim even if another way is empty, as in the RTL. */
int cpu_tags_fill(Tags *tags, uint32_t key, uint64_t stamp)
{
    int slot = find(tags, key);
    if (slot == NO_SLOT) {
        unsigned first = first_slot(tags, key), tree = tree_of(&tags->stamps[first]);
        unsigned half = bit(tree, UPPER_HALF);
        slot = (int)(first + 2 * half + bit(tree, UPPER_WAY_OF_LOWER + half));
        replace(tags, (unsigned)slot, key);
    }
    return use_slot(tags, key, stamp, slot);
}

bool cpu_tags_drop(Tags *tags, uint32_t key)
{
    int slot = find(tags, key);
    if (slot != NO_SLOT)
        replace(tags, (unsigned)slot, NO_KEY);
    return slot != NO_SLOT;
}

void cpu_tags_drop_set(Tags *tags, uint32_t key)
{
    for (unsigned way = 0; way < TAG_WAYS; way++)
        replace(tags, first_slot(tags, key) + way, NO_KEY);
}
