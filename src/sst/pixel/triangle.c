#include "sst/pixel/surface.h"

static SstSpan box_side(int a, int b, int c)
{
    return (SstSpan){(MIN(a, MIN(b, c)) + 7) >> 4, (MAX(a, MAX(b, c)) + 7) >> 4};
}

/* The walker needs a candidate, so a box outside the clip rectangle keeps one corner. */
static void clip_box(Triangle *triangle)
{
    SstSpan columns = span_intersect(triangle->columns, triangle->clip_columns);
    SstSpan rows = span_intersect(triangle->rows, triangle->clip_rows);
    bool is_empty = columns.last < columns.first || rows.last < rows.first;
    triangle->columns =
        is_empty ? (SstSpan){triangle->columns.first, triangle->columns.first} : columns;
    triangle->rows = is_empty ? (SstSpan){triangle->rows.first, triangle->rows.first} : rows;
}

static Edge edge_between(Vertex from, Vertex to, int sign)
{
    int64_t run = (int64_t)sign * (to.x - from.x), rise = (int64_t)sign * (to.y - from.y);
    return (Edge){
        .at_origin = (8 - from.x) * rise - (8 - from.y) * run,
        .per_x = 16 * rise,
        .per_y = -16 * run,
    };
}

/* Of two triangles that share an edge, it belongs to the one that has it on its left or top. */
static void share_edge(Edge *edge)
{
    bool owned = edge->per_x > 0 || (edge->per_x == 0 && edge->per_y > 0);
    edge->at_origin -= !owned;
}

static SstSpan clip_rows(const Registers *registers)
{
    SstSpan rows = span_from_clip(registers->word[REG_CLIP_LOW_HIGH]);
    int origin = (int)surface_decode(registers).height - 1;
    bool turned = has_fix(registers, SST_FIX_CLIP_ORIGIN) && reg_field(registers, FBZ_Y_ORIGIN);
    return turned ? (SstSpan){origin - rows.last, origin - rows.first} : rows;
}

/* Without correction, the start values are taken to be those at the centre of vertex A's pixel. */
static int start_position(const Registers *registers, int of_vertex)
{
    bool corrected = !has_fix(registers, SST_FIX_SUBPIXEL) || reg_field(registers, PATH_SUBPIXEL);
    return corrected ? of_vertex : (of_vertex & ~15) + 8;
}

void triangle_vertices(Vertex vertices[3], const Registers *registers)
{
    for (unsigned i = 0; i < 3; i++)
        vertices[i] = (Vertex){(int16_t)registers->word[REG_VERTEX_AX + 2 * i],
                               (int16_t)registers->word[REG_VERTEX_AX + 2 * i + 1]};
}

void triangle_set_edges(Triangle *triangle, const Vertex vertices[3], uint32_t command,
                        bool with_fill_rule)
{
    int sign = field_of(command, TRIANGLE_AREA_NEGATIVE) ? 1 : -1;
    for (unsigned i = 0; i < 3; i++) {
        triangle->edges[i] = edge_between(vertices[i], vertices[(i + 1) % 3], sign);
        if (with_fill_rule)
            share_edge(&triangle->edges[i]);
    }
}

FLATTEN void triangle_setup(Triangle *triangle, const Registers *registers, uint32_t command)
{
    Vertex v[3];
    triangle_vertices(v, registers);
    triangle->ax = start_position(registers, v[0].x);
    triangle->ay = start_position(registers, v[0].y);
    triangle->columns = triangle->clip_columns = box_side(v[0].x, v[1].x, v[2].x);
    triangle->rows = triangle->clip_rows = box_side(v[0].y, v[1].y, v[2].y);
    if (reg_field(registers, FBZ_CLIP)) {
        triangle->clip_columns = span_from_clip(registers->word[REG_CLIP_LEFT_RIGHT]);
        triangle->clip_rows = clip_rows(registers);
    }
    triangle_set_edges(triangle, v, command, has_fix(registers, SST_FIX_COVERAGE));

    for (unsigned i = 0; i < PARAMETER_COUNT; i++) {
        unsigned shift = parameter_is_wide(i) ? 0 : NARROW_PLANE_SHIFT;
        triangle->planes[i] = (Plane){
            .start = (uint64_t)registers->wide[i],
            .per_x = (uint64_t)registers->wide[REG_DX - REG_START + i] << shift,
            .per_y = (uint64_t)registers->wide[REG_DY - REG_START + i] << shift,
        };
    }
    const int64_t *w = registers->tmu_w;
    triangle->planes[PARAMETER_TMU_W] =
        has_fix(registers, SST_FIX_SEPARATE_W)
            ? (Plane){(uint64_t)w[0], (uint64_t)w[1], (uint64_t)w[2]}
            : triangle->planes[PARAMETER_W];
    triangle->skips_empty = registers->straps.skip_empty;
    if (registers->straps.clip_walk)
        clip_box(triangle);
}

static int64_t divide_down(int64_t dividend, int64_t positive_divisor)
{
    return dividend / positive_divisor - (dividend % positive_divisor < 0);
}

SstSpan triangle_row(const Triangle *triangle, int y)
{
    const SstSpan none = {0, -1};
    if (!span_has(triangle->clip_rows, y))
        return none;
    int64_t first = MAX(triangle->columns.first, triangle->clip_columns.first);
    int64_t last = MIN(triangle->columns.last, triangle->clip_columns.last);
    for (unsigned i = 0; i < 3; i++) {
        const Edge *edge = &triangle->edges[i];
        int64_t at_column_0 = edge->at_origin + y * edge->per_y;
        if (edge->per_x > 0)
            first = MAX(first, -divide_down(at_column_0, edge->per_x));
        else if (edge->per_x < 0)
            last = MIN(last, divide_down(at_column_0, -edge->per_x));
        else if (at_column_0 < 0)
            return none;
    }
    return first <= last ? (SstSpan){(int)first, (int)last} : none;
}

/*
 * A quotient of triangle_row() with 32 fraction bits. It and its step are rounded up. Over all rows
 * that adds less than 2 to the -16, and no true quotient comes so near the next integer.
 */
typedef struct Quotient {
    int64_t value, step;
} Quotient;

static Quotient quotient_from(const Edge *edge, int y)
{
    const int64_t one = INT64_C(1) << 32;
    int64_t divisor = (edge->per_x < 0 ? -edge->per_x : edge->per_x) >> 4;
    int64_t dividend = (edge->at_origin + y * edge->per_y) >> 4;
    return (Quotient){dividend * one / divisor + 1, (edge->per_y >> 4) * one / divisor + 1};
}

/* The rows on the inner side of a level edge. */
static SstSpan rows_inside(const Edge *edge, SstSpan rows)
{
    if (edge->per_y > 0)
        return span_intersect(
            rows, (SstSpan){(int)-divide_down(edge->at_origin, edge->per_y), rows.last});
    if (edge->per_y < 0)
        return span_intersect(
            rows, (SstSpan){rows.first, (int)divide_down(edge->at_origin, -edge->per_y)});
    return edge->at_origin < 0 ? (SstSpan){0, -1} : rows;
}

void triangle_rows(const Triangle *triangle, SstSpan rows, SstSpan *spans)
{
    const Quotient no_limit = {INT64_C(1) << 62, 0};
    Quotient left[2] = {no_limit, no_limit}, right[2] = {no_limit, no_limit};
    unsigned lefts = 0, rights = 0;
    SstSpan inside = triangle->clip_rows;
    for (const Edge *edge = triangle->edges; edge < triangle->edges + 3; edge++) {
        if (edge->per_x == 0)
            inside = rows_inside(edge, inside);
        else
            *(edge->per_x > 0 ? &left[lefts++] : &right[rights++]) =
                quotient_from(edge, rows.first);
    }

    SstSpan columns = span_intersect(triangle->columns, triangle->clip_columns);
    for (int y = rows.first; y <= rows.last; y++) {
        SstSpan span = {-(int)(MIN(left[0].value, left[1].value) >> 32),
                        (int)(MIN(right[0].value, right[1].value) >> 32)};
        *spans++ = span_has(inside, y) ? span_intersect(span, columns) : (SstSpan){0, -1};
#pragma GCC unroll 2
        for (unsigned i = 0; i < 2; i++) {
            left[i].value += left[i].step;
            right[i].value += right[i].step;
        }
    }
}
