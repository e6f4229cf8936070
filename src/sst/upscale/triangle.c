#include "sst/upscale/triangle.h"

#include "sst/fast/workers.h"
#include "sst/upscale/texturing.h"

enum { PIXEL = 16, HALF_PIXEL = PIXEL / 2 }; /* in sixteenths */

/* From a pixel's centre to each column of its samples. Thirds are rounded to sixteenths. */
static const int8_t sample_offsets[SST_MAX_UPSCALE + 1][SST_MAX_UPSCALE] = {
    [2] = {-4, 4}, [3] = {-5, 0, 5}, [4] = {-6, -2, 2, 6}};

/* The pixels whose sample, `offset` from the centre, lies in a range of sixteenths. */
static SstSpan pixels_sampled_in(SstSpan range, int offset)
{
    return (SstSpan){(range.first - offset + HALF_PIXEL - 1) >> 4,
                     (range.last - offset - HALF_PIXEL) >> 4};
}

static SstSpan sixteenths_of(SstSpan pixels)
{
    return (SstSpan){pixels.first * PIXEL, pixels.last * PIXEL + PIXEL - 1};
}

/* The right and bottom edges are not a triangle's own. */
static SstSpan extent(int a, int b, int c)
{
    return (SstSpan){MIN(a, MIN(b, c)), MAX(a, MAX(b, c)) - 1};
}

static bool is_level(const Triangle *triangle, Parameter parameter)
{
    return !triangle->planes[parameter].per_x && !triangle->planes[parameter].per_y;
}

/* A gradient that the mode does not use may be left over from an earlier triangle. */
static bool has_one_depth(const Draw *draw)
{
    const ShadeMode *mode = &draw->shade;
    bool uses_depth = mode->depth_compare != COMPARE_ALWAYS || mode->writes[BUFFER_AUX];
    return (!uses_depth || is_level(&draw->triangle, mode->w_buffer ? PARAMETER_W : PARAMETER_Z)) &&
           (!mode->textured || !draw->texture.perspective ||
            is_level(&draw->triangle, PARAMETER_TMU_W));
}

/* Of a triangle that has an area. */
static int find_diagonal(const Vertex vertices[3])
{
    int diagonal = NOT_A_PANEL, slanting = 0;
    for (int i = 0; i < 3; i++) {
        Vertex from = vertices[i], to = vertices[(i + 1) % 3];
        if (from.x != to.x && from.y != to.y) {
            diagonal = i;
            slanting++;
        }
    }
    return slanting == 1 ? diagonal : NOT_A_PANEL;
}

/* Glide draws a point as half a pixel, from a centre, and sets no gradients for it. */
static bool is_point(const UpscaledTriangle *triangle)
{
    Vertex a = triangle->vertices[0];
    return span_length(triangle->across) == PIXEL && span_length(triangle->down) == PIXEL &&
           (a.x & (PIXEL - 1)) == HALF_PIXEL && (a.y & (PIXEL - 1)) == HALF_PIXEL;
}

/* Glide draws a level or upright line as two panels. */
static bool is_line_or_sprite(const UpscaledTriangle *panel, const Draw *draw)
{
    int width = span_length(panel->across), height = span_length(panel->down);
    return width == PIXEL || height == PIXEL ||
           (width % PIXEL == 0 && height % PIXEL == 0 && draw->shade.textured &&
            texturing_has_texel_per_pixel(draw));
}

typedef enum { FIT_EXACTLY, FIT_BY_GROWING, FIT_IF_FULL_SCREEN } PanelFit;

/*
 * A panel should cover just the pixels that the card gives it, so that no gap opens beside the next
 * panel or a fill. But it may be part of a mesh, whose other triangles keep their edges. There it
 * must not shrink, and it may overlap them only if it is opaque and no second pass lights it.
 */
static PanelFit choose_fit(const UpscaledTriangle *panel, const Draw *draw)
{
    const uint64_t one = 1 << 30;
    const ShadeMode *mode = &draw->shade;
    bool tests_depth = mode->depth_compare != COMPARE_ALWAYS;
    if (is_line_or_sprite(panel, draw))
        return FIT_EXACTLY;
    if (mode->blended)
        return mode->textured && !tests_depth ? FIT_EXACTLY : FIT_IF_FULL_SCREEN;
    bool is_wall = tests_depth && mode->textured && draw->texture.perspective &&
                   draw->triangle.planes[PARAMETER_TMU_W].start != one;
    return is_wall ? FIT_IF_FULL_SCREEN : FIT_BY_GROWING;
}

static SstSpan fit_to_pixels(SstSpan side, PanelFit fit, SstSpan clip)
{
    SstSpan whole = sixteenths_of(pixels_sampled_in(side, 0));
    bool fills_clip =
        span_has(whole, clip.first) && span_has(whole, clip.last); /* as a fade does */
    return fit == FIT_EXACTLY                    ? whole
           : fit == FIT_BY_GROWING || fills_clip ? span_hull(side, whole)
                                                 : side;
}

/* A pixel that leaves its buffer's rows would land on another band's. */
static void find_clip(const Draw *draw, const Registers *registers, SstSpan *across, SstSpan *down)
{
    const Surface *surface = &draw->surface;
    unsigned height = surface->row_bytes ? surface->buffer_bytes / surface->row_bytes : 0;
    SstSpan columns = {0, (int)surface->row_bytes / 2 - 1};
    SstSpan rows = surface_flip(surface, (SstSpan){0, (int)MIN(height, BANDS * BAND_ROWS) - 1});
    if (reg_field(registers, FBZ_CLIP)) {
        columns = span_intersect(columns, draw->triangle.clip_columns);
        rows = span_intersect(rows, draw->triangle.clip_rows);
    }
    *across = sixteenths_of(columns);
    *down = sixteenths_of(rows);
}

/* Negative if the command gives the wrong winding. */
static int64_t doubled_area(const Vertex v[3], uint32_t command)
{
    int64_t area = (int64_t)(v[0].x - v[1].x) * (v[1].y - v[2].y) -
                   (int64_t)(v[1].x - v[2].x) * (v[0].y - v[1].y);
    return field_of(command, TRIANGLE_AREA_NEGATIVE) ? -area : area;
}

static void set_up_texture(UpscaledTriangle *triangle, Draw *draw, SstSpan across, SstSpan down,
                           unsigned scale)
{
    SstSpan columns = pixels_sampled_in(across, 0), rows = pixels_sampled_in(down, 0);
    PanelArea area = {columns, rows, span_intersect(across, sixteenths_of(columns)),
                      span_intersect(down, sixteenths_of(rows))};
    if (triangle->diagonal == NOT_A_PANEL || !span_length(columns) || !span_length(rows))
        texturing_for_triangle(draw, triangle->vertices, scale);
    else
        triangle->shades_by_centre = texturing_for_panel(draw, &area, scale);
}

bool upscaled_triangle_set_up(UpscaledTriangle *triangle, Draw *draw, const Registers *registers,
                              uint32_t command, unsigned scale)
{
    Vertex *v = triangle->vertices;
    triangle_vertices(v, registers);
    int64_t area = doubled_area(v, command);
    if (area <= 0 || !draw_is_streamed(draw))
        return false;
    SstSpan across = extent(v[0].x, v[1].x, v[2].x), down = extent(v[0].y, v[1].y, v[2].y);
    triangle->command = command;
    triangle->across = across;
    triangle->down = down;
    int diagonal = find_diagonal(v);
    triangle->covers_by_centre = diagonal != NOT_A_PANEL && is_point(triangle);
    triangle->shades_by_centre = triangle->covers_by_centre;
    triangle->diagonal = diagonal != NOT_A_PANEL && has_one_depth(draw) ? diagonal : NOT_A_PANEL;

    SstSpan clip_across, clip_down;
    find_clip(draw, registers, &clip_across, &clip_down);
    if (triangle->diagonal != NOT_A_PANEL) {
        PanelFit fit = choose_fit(triangle, draw);
        triangle->across = fit_to_pixels(across, fit, clip_across);
        triangle->down = fit_to_pixels(down, fit, clip_down);
    }
    triangle->across = span_intersect(triangle->across, clip_across);
    triangle->down = span_intersect(triangle->down, clip_down);
    if (!span_length(triangle->across) || !span_length(triangle->down))
        return false;
    triangle->columns = (SstSpan){triangle->across.first >> 4, triangle->across.last >> 4};
    triangle->rows = (SstSpan){triangle->down.first >> 4, triangle->down.last >> 4};
    int box = span_length(triangle->columns) * span_length(triangle->rows);
    triangle->pixels = (uint32_t)MIN(area / (2 * PIXEL * PIXEL) + 1, box);

    if (draw->shade.textured && !triangle->covers_by_centre)
        set_up_texture(triangle, draw, span_intersect(across, clip_across),
                       span_intersect(down, clip_down), scale);
    return true;
}

/* The fill rule applies under any rules, since an edge that is drawn twice is a seam. */
static void cover_samples(Triangle *moved, const UpscaledTriangle *triangle, Vertex offset)
{
    Vertex vertices[3];
    for (unsigned i = 0; i < 3; i++)
        vertices[i] =
            (Vertex){triangle->vertices[i].x - offset.x, triangle->vertices[i].y - offset.y};
    triangle_set_edges(moved, vertices, triangle->command, true);
    for (int i = 0; triangle->diagonal != NOT_A_PANEL && i < 3; i++)
        if (i != triangle->diagonal)
            moved->edges[i] = (Edge){0}; /* the box takes its place */
    moved->columns = moved->clip_columns = pixels_sampled_in(triangle->across, offset.x);
    moved->rows = moved->clip_rows = pixels_sampled_in(triangle->down, offset.y);
}

/* Both patterns repeat by the larger picture's pixels, which makes them finer. */
static void spread_dither(Draw *moved, const Draw *draw, int scale, int column, int row,
                          bool of_lod)
{
    for (int y = 0; y < DITHER_SIDE; y++)
        for (int x = 0; x < DITHER_SIDE; x++)
            moved->shade.dither[dither_place(x, y)] =
                shade_dither_level(&draw->shade, x * scale + column, y * scale + row);
    for (int y = 0; of_lod && y < 2; y++)
        for (int x = 0; x < 2; x++)
            moved->texture.lod_dither[y * 2 + x] =
                draw->texture.lod_dither[(y * scale + row) % 2 * 2 + (x * scale + column) % 2];
}

void upscaled_triangle_draw(const UpscaledTriangle *triangle, const SpanJob *target,
                            const SampleBuffers *samples, SstSpan rows, uint32_t stipple)
{
    const Draw *draw = target->plan.draw;
    const int scale = (int)samples->scale;
    Draw moved = *draw;
    SpanJob job = *target;
    for (int sample = 0; sample < scale * scale; sample++) {
        int column = sample % scale;
        int row = draw->surface.flipped ? scale - 1 - sample / scale : sample / scale;
        Vertex offset = {sample_offsets[scale][column], sample_offsets[scale][row]};
        cover_samples(&moved.triangle, triangle, triangle->covers_by_centre ? (Vertex){0} : offset);
        SstSpan covered = span_intersect(rows, moved.triangle.rows);
        if (!span_length(covered) || !span_length(moved.triangle.columns))
            continue;
        SstSpan spans[BAND_ROWS];
        triangle_rows(&moved.triangle, covered, spans);

        if (!triangle->shades_by_centre) {
            moved.triangle.ax = draw->triangle.ax - offset.x;
            moved.triangle.ay = draw->triangle.ay - offset.y;
        }
        spread_dither(&moved, draw, scale, column, row,
                      draw->shade.textured && !triangle->shades_by_centre);
        batch_move_plan(&job.plan, &moved);
        job.memory = samples_memory(samples, sample);
        spans_draw(&job, covered, spans, &(SpanCounters){.stipple = stipple});
    }
}
