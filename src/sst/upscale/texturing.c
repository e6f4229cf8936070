#include "sst/upscale/texturing.h"

#include <math.h>

enum { TEXEL = 16, COORDINATE_LIMIT = 1 << (COORDINATE_BITS - 1) }; /* in S's and T's sixteenths */

static const SstSpan any_coordinate = {-COORDINATE_LIMIT, COORDINATE_LIMIT - 1};
static const SstSpan no_coordinate = {COORDINATE_LIMIT, -COORDINATE_LIMIT};

static void lower_lod(TextureMode *mode, unsigned scale)
{
    static const int log2_of[SST_MAX_UPSCALE + 1] = {[2] = 256, [3] = 406, [4] = 512};
    mode->lod_base -= log2_of[scale];
}

/* What S/W and T/W are multiplied by to give S and T, or 0 behind the eye. */
static double coordinate_factor(const Draw *draw, PixelOffset at)
{
    if (!draw->texture.perspective)
        return 0x1p-14;
    int64_t one_over_w = triangle_at(&draw->triangle, PARAMETER_TMU_W, at);
    return one_over_w > 0 ? 0x1p16 / (double)one_over_w : 0;
}

/*
 * The ranges of S and T over some corners, to the nearest sixteenth, if the start values lie at
 * `start`. Returns false if one would wrap.
 */
static bool find_corner_ranges(const Draw *draw, Vertex start, const Vertex *corners,
                               unsigned count, SstSpan ranges[2])
{
    ranges[0] = ranges[1] = no_coordinate;
    for (const Vertex *corner = corners; corner < corners + count; corner++) {
        PixelOffset at = {corner->x - start.x, corner->y - start.y};
        double factor = coordinate_factor(draw, at);
        for (unsigned axis = 0; axis < 2; axis++) {
            double exact = (double)triangle_at(&draw->triangle, PARAMETER_S + axis, at) * factor;
            if (factor == 0 || fabs(exact) >= COORDINATE_LIMIT - TEXEL)
                return false;
            int nearest = (int)(exact + COORDINATE_LIMIT + 0.5) - COORDINATE_LIMIT;
            ranges[axis] = span_hull(ranges[axis], (SstSpan){nearest, nearest});
        }
    }
    return true;
}

void texturing_for_triangle(Draw *draw, const Vertex vertices[3], unsigned scale)
{
    TextureMode *mode = &draw->texture;
    lower_lod(mode, scale);
    /* More is magnified now, and filtering would mix the key colour into a fringe. */
    if (draw->shade.chroma_keyed && !mode->bilinear[false])
        mode->bilinear[true] = mode->ever_bilinear = false;

    /* These are the program's own values, even if the card does not correct the start values. */
    SstSpan ranges[2];
    draw->limits_coordinates = find_corner_ranges(draw, vertices[0], vertices, 3, ranges);
    for (unsigned axis = 0; axis < 2; axis++) {
        SstSpan inside = {ranges[axis].first, ranges[axis].last - 1};
        draw->coordinate_limits[axis] = span_length(inside) ? inside : any_coordinate;
    }
}

static int texel_size(const TextureMode *mode, int lod)
{
    return TEXEL << mode->mips[MIN(lod >> 8, MIP_LEVELS - 1)].level;
}

/* Programs inset a sprite's coordinates by up to a texel, so the step is seldom exact. */
static bool is_about_one_texel(const Draw *draw, uint64_t s_step, uint64_t t_step)
{
    double step = (fabs((double)(int64_t)s_step) + fabs((double)(int64_t)t_step)) *
                  coordinate_factor(draw, (PixelOffset){0});
    return fabs(step / texel_size(&draw->texture, draw->texture.lod_min) - 1) < 1.0 / 32;
}

bool texturing_has_texel_per_pixel(const Draw *draw)
{
    const Plane *s = &draw->triangle.planes[PARAMETER_S], *t = &draw->triangle.planes[PARAMETER_T];
    return is_about_one_texel(draw, s->per_x, t->per_x) &&
           is_about_one_texel(draw, s->per_y, t->per_y);
}

/* The limits take in what the card's pixels sample, and all but half a texel at the corners. */
static void limit_panel(Draw *draw, const PanelArea *area)
{
    int left = area->across.first, right = area->across.last + 1;
    int top = area->down.first, bottom = area->down.last + 1;
    const Vertex corners[] = {{left, top}, {right, top}, {left, bottom}, {right, bottom}};
    SstSpan ranges[2], sampled[2] = {no_coordinate, no_coordinate};
    Vertex start = {draw->triangle.ax, draw->triangle.ay};
    draw->limits_coordinates = find_corner_ranges(draw, start, corners, COUNT_OF(corners), ranges);
    TexturePoint point;
    for (unsigned i = 0; i < COUNT_OF(corners); i++) {
        point = draw_project(draw, i % 2 ? area->columns.last : area->columns.first,
                             i / 2 ? area->rows.last : area->rows.first);
        sampled[0] = span_hull(sampled[0], (SstSpan){point.s, point.s});
        sampled[1] = span_hull(sampled[1], (SstSpan){point.t, point.t});
    }
    int most_dither = draw->texture.lod_dither[2];
    int inset = texel_size(&draw->texture, point.lod + most_dither) / 2;
    for (unsigned axis = 0; axis < 2; axis++)
        draw->coordinate_limits[axis] = span_hull(
            sampled[axis], (SstSpan){ranges[axis].first + inset, ranges[axis].last - inset});
}

bool texturing_for_panel(Draw *draw, const PanelArea *area, unsigned scale)
{
    TextureMode *mode = &draw->texture;
    const ShadeMode *shade = &draw->shade;
    bool bilinear =
        mode->bilinear[draw_project(draw, area->columns.first, area->rows.first).magnified];
    mode->bilinear[false] = mode->bilinear[true] = mode->ever_bilinear = bilinear;

    /*
     * At one texel a pixel there is no more detail to show. Filtering between the texels would mix
     * the colour of the invisible ones into a fringe, which the card's picture does not have.
     */
    bool is_cut_out =
        shade->chroma_keyed || shade->alpha_tested || shade->other_alpha_masked || shade->blended;
    bool by_centre = texturing_has_texel_per_pixel(draw) && (!bilinear || is_cut_out);
    if (!by_centre)
        lower_lod(mode, scale);
    limit_panel(draw, area);
    return by_centre;
}
