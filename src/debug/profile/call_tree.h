/* A calling context tree: one node for each path of calls that has spent any clocks. */
#pragma once

#include "cpu/observer.h"

/* Routines and call sites are indices of CodeSites. */
typedef struct CallNode {
    uint32_t parent, call_site, routine;
    uint64_t calls;
    Clock reasons[REASON_COUNT]; /* its own clocks, without its children's */
} CallNode;

enum { CALL_TREE_ROOT = 0 };

/* A node's index is greater than its parent's. The root stands for no routine. */
typedef struct CallTree {
    CallNode *nodes;
    uint32_t count;
    uint32_t *slots; /* a hash table of the nodes */
} CallTree;

CallTree call_tree_create(void);
void call_tree_destroy(CallTree *tree);

/* Finds or adds a node. Once the tree is full, a new path starts again from the root. */
uint32_t call_tree_child(CallTree *tree, uint32_t parent, uint32_t call_site, uint32_t routine);

static inline Clock call_node_clocks(const CallNode *node)
{
    Clock clocks = 0;
    for (CpuReason reason = 0; reason < REASON_COUNT; reason++)
        clocks += node->reasons[reason];
    return clocks;
}

/* A copy of the nodes, in which each one's clocks include its descendants'. free() it. */
CallNode *call_tree_inclusive(const CallTree *tree);

typedef struct CallTreeRow {
    uint32_t routine;
    unsigned depth; /* from 0 */
    uint64_t calls;
    Clock self, inclusive;
} CallTreeRow;

/* Depth first, with the costliest callee first, and without subtrees under `least` clocks. */
typedef struct CallTreeRows {
    CallTreeRow *list; /* free() it */
    size_t count;
} CallTreeRows;

CallTreeRows call_tree_rows(const CallTree *tree, Clock least);
