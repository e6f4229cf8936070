/*
 * The triangle walker (fbi/sst1_fbi.sv). It tests one candidate pixel in each clock, row by row
 * through the bounding box. A candidate that the triangle covers becomes a pixel.
 */
#pragma once

#include "sst/pixel/draw.h"

typedef struct Walker {
    int x, y;     /* the candidate. In a fastfill, they count from the rectangle's corner */
    SstSpan span; /* the covered pixels of row y */
} Walker;

/*
 * The candidates of a row with these covered pixels. Every row starts at the box's left edge. A
 * streamed row ends one candidate past its span; an empty or serial row crosses the whole box.
 * With sst.skip_empty a row is only its span, or one candidate if that is empty.
 */
static inline SstSpan walker_candidates(const Draw *draw, SstSpan span)
{
    SstSpan row = draw->triangle.columns;
    if (draw->triangle.skips_empty)
        return span.first <= span.last ? span : (SstSpan){row.first, row.first};
    if (draw_is_streamed(draw) && span.first <= span.last)
        row.last = MIN(span.last + 1, row.last);
    return row;
}

void walker_start_row(Walker *walker, const Draw *draw, int y);

/* Moves on by `count` candidates. Returns false, and stays at the last, if there are too few. */
bool walker_advance(Walker *walker, const Draw *draw, uint32_t count);
