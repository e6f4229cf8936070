#include "sst/fbi/walker.h"

void walker_start_row(Walker *walker, const Draw *draw, int y)
{
    SstSpan span = triangle_row(&draw->triangle, y);
    *walker = (Walker){walker_candidates(draw, span).first, y, span};
}

bool walker_advance(Walker *walker, const Draw *draw, uint32_t count)
{
    for (;;) {
        uint32_t left = (uint32_t)MAX(walker_candidates(draw, walker->span).last - walker->x, 0);
        walker->x += (int)MIN(count, left);
        if (count <= left || walker->y >= draw->triangle.rows.last)
            return count <= left;
        count -= left + 1;
        walker_start_row(walker, draw, walker->y + 1);
    }
}
