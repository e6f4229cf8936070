#include "mem/l2.h"

#include <stdlib.h>

#include "base/alloc.h"

void l2_init(L2 *l2, uint32_t bytes)
{
    l2->line_count = bytes / L2_LINE_BYTES;
    l2->lines = alloc_zeroed(l2->line_count * sizeof *l2->lines);
}

void l2_free(L2 *l2)
{
    free(l2->lines);
}

void l2_serialize(L2 *l2, State *state)
{
    STATE_BUFFER(state, "lines", l2->lines, l2->line_count);
}
