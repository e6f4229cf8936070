#include "debug/profile/call_tree.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "debug/profile/hotspots.h"

/* Past MAX_PATHS there is still room for every routine as a child of the root. */
enum { MAX_PATHS = 1 << 16, MAX_NODES = MAX_PATHS + MOST_SITES, SLOT_BITS = 18 };

CallTree call_tree_create(void)
{
    return (CallTree){alloc_zeroed(MAX_NODES * sizeof(CallNode)), 1,
                      alloc_zeroed(sizeof(uint32_t) << SLOT_BITS)};
}

void call_tree_destroy(CallTree *tree)
{
    free(tree->nodes);
    free(tree->slots);
}

uint32_t call_tree_child(CallTree *tree, uint32_t parent, uint32_t call_site, uint32_t routine)
{
    if (parent == CALL_TREE_ROOT)
        call_site = 0;
    uint32_t slot = ((parent * 0x9E3779B1u + call_site) * 0x9E3779B1u + routine) * 0x9E3779B1u >>
                    (32 - SLOT_BITS);
    for (; tree->slots[slot]; slot = (slot + 1) % (1u << SLOT_BITS)) {
        const CallNode *node = &tree->nodes[tree->slots[slot]];
        if (node->parent == parent && node->call_site == call_site && node->routine == routine)
            return tree->slots[slot];
    }
    if (tree->count >= MAX_PATHS && parent != CALL_TREE_ROOT)
        return call_tree_child(tree, CALL_TREE_ROOT, 0, routine);
    tree->nodes[tree->count] = (CallNode){parent, call_site, routine, .calls = 0};
    return tree->slots[slot] = tree->count++;
}

CallNode *call_tree_inclusive(const CallTree *tree)
{
    size_t bytes = tree->count * sizeof(CallNode);
    CallNode *nodes = memcpy(alloc_zeroed(bytes), tree->nodes, bytes);
    for (const CallNode *node = nodes + tree->count - 1; node > nodes; node--)
        for (CpuReason reason = 0; reason < REASON_COUNT; reason++)
            nodes[node->parent].reasons[reason] += node->reasons[reason];
    return nodes;
}

typedef struct RankedNode {
    uint32_t index, parent;
    Clock inclusive;
} RankedNode;

static int by_parent_then_clocks(const void *one, const void *other)
{
    const RankedNode *a = one, *b = other;
    if (a->parent != b->parent)
        return a->parent < b->parent ? -1 : 1;
    if (a->inclusive != b->inclusive)
        return a->inclusive > b->inclusive ? -1 : 1;
    return a->index < b->index ? -1 : 1;
}

typedef struct TreeWalk {
    const CallTree *tree;
    RankedNode *ranked; /* siblings are neighbours */
    size_t count;
    uint32_t *first_child; /* by node: an index into `ranked` */
    CallTreeRows rows;
} TreeWalk;

static void add_rows(TreeWalk *walk, uint32_t parent, unsigned depth)
{
    for (size_t i = walk->first_child[parent]; i < walk->count && walk->ranked[i].parent == parent;
         i++) {
        const CallNode *node = &walk->tree->nodes[walk->ranked[i].index];
        walk->rows.list[walk->rows.count++] = (CallTreeRow){
            node->routine, depth, node->calls, call_node_clocks(node), walk->ranked[i].inclusive};
        add_rows(walk, walk->ranked[i].index, depth + 1);
    }
}

CallTreeRows call_tree_rows(const CallTree *tree, Clock least)
{
    TreeWalk walk = {tree,
                     alloc_zeroed(tree->count * sizeof(RankedNode)),
                     0,
                     alloc_zeroed(tree->count * sizeof(uint32_t)),
                     {alloc_zeroed(tree->count * sizeof(CallTreeRow)), 0}};
    CallNode *inclusive = call_tree_inclusive(tree);
    for (uint32_t i = 1; i < tree->count; i++)
        if (call_node_clocks(&inclusive[i]) >= MAX(least, 1))
            walk.ranked[walk.count++] =
                (RankedNode){i, inclusive[i].parent, call_node_clocks(&inclusive[i])};
    qsort(walk.ranked, walk.count, sizeof(RankedNode), by_parent_then_clocks);
    for (size_t i = walk.count; i--;)
        walk.first_child[walk.ranked[i].parent] = (uint32_t)i;
    add_rows(&walk, CALL_TREE_ROOT, 0);
    free(inclusive);
    free(walk.ranked);
    free(walk.first_child);
    return walk.rows;
}
