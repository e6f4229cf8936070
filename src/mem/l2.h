/*
 * The L2: direct-mapped, write-back and write-allocate, with 64-byte lines (z486_l2_wb_store.sv).
 * It keeps only tags, since RAM always has the data. cpu/timing/bus.c has what each outcome costs.
 */
#pragma once

#include "base/state.h"

enum { L2_LINE_BYTES = 64, L2_VALID = 1 << 0, L2_DIRTY = 1 << 1 };

typedef enum { L2_HIT, L2_MISS, L2_MISS_DIRTY /* the victim must be written back */ } L2Outcome;

typedef struct L2 {
    uint32_t *lines; /* each an address, with L2_VALID and L2_DIRTY */
    uint32_t line_count;
} L2;

void l2_init(L2 *l2, uint32_t bytes);
void l2_free(L2 *l2);
void l2_serialize(L2 *l2, State *state);

static inline L2Outcome l2_access(L2 *l2, uint32_t address, bool write)
{
    uint32_t *line = &l2->lines[address / L2_LINE_BYTES & (l2->line_count - 1)];
    uint32_t old = *line, tag = (address & -(uint32_t)L2_LINE_BYTES) | L2_VALID;
    if (LIKELY(old == (tag | L2_DIRTY)))
        return L2_HIT;
    bool hit = old == tag;
    *line = tag | (write ? L2_DIRTY : 0);
    return hit ? L2_HIT : old & L2_DIRTY ? L2_MISS_DIRTY : L2_MISS;
}
