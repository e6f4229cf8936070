/*
 * The edge pool. A model is built from polygons, but neighbours share corners and sides. The pool
 * keeps each once, so that no point is transformed twice and no edge drawn twice.
 */
#pragma once

#include "wireframe/pipeline.h"

enum { MOST_POINTS = 1024, MOST_EDGES = 2048 };

typedef struct Edge {
    uint16_t from, to; /* places in `points`; from < to */
    uint16_t next;     /* the next edge with the same `from`, counted from 1; 0 at the end */
    uint8_t pen;
} Edge;

/* All zeroes is an empty pool. */
typedef struct Pool {
    Point3 points[MOST_POINTS];
    uint16_t first_edge[MOST_POINTS]; /* as Edge.next */
    Edge edges[MOST_EDGES];
    int point_count, edge_count;
    int side_count; /* the lines that drawing polygon by polygon would take */
} Pool;

/* A shared edge keeps its first pen. A polygon that might not fit is refused whole. */
bool pool_add_polygon(Pool *pool, const Point3 *corners, int count, uint8_t pen);
