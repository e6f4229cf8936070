#include "wireframe/pool.h"

/* From the newest, since a polygon's neighbours were mostly added just before it. */
static int add_point(Pool *pool, Point3 point)
{
    for (int i = pool->point_count - 1; i >= 0; i--) {
        const Point3 *old = &pool->points[i];
        if (old->x == point.x && old->y == point.y && old->z == point.z)
            return i;
    }
    pool->points[pool->point_count] = point;
    return pool->point_count++;
}

/* Neighbours run along their shared side in opposite directions, so its ends are put in order. */
static void add_edge(Pool *pool, int a, int b, uint8_t pen)
{
    if (a == b)
        return;
    pool->side_count++;
    int from = a < b ? a : b, to = a < b ? b : a;
    for (int link = pool->first_edge[from]; link; link = pool->edges[link - 1].next)
        if (pool->edges[link - 1].to == to)
            return;
    pool->edges[pool->edge_count++] = (Edge){from, to, pool->first_edge[from], pen};
    pool->first_edge[from] = pool->edge_count;
}

bool pool_add_polygon(Pool *pool, const Point3 *corners, int count, uint8_t pen)
{
    if (pool->point_count + count > MOST_POINTS || pool->edge_count + count > MOST_EDGES)
        return false;
    for (int i = 0; i < count; i++) {
        int from = add_point(pool, corners[i]);
        add_edge(pool, from, add_point(pool, corners[(i + 1) % count]), pen);
    }
    return true;
}
