#include "gfx/view.h"

typedef enum { PLANE_NEAR, PLANE_LEFT, PLANE_RIGHT, PLANE_BOTTOM, PLANE_TOP, PLANES } ClipPlane;

enum { HALF_WIDTH = SCREEN_WIDTH / 2, HALF_HEIGHT = SCREEN_HEIGHT / 2 };

/* Each plane can add one corner to a triangle, and rounding one more. */
enum { MOST_CORNERS = 3 + 2 * PLANES };

static Vector stretch(Vector axis, int half_screen)
{
    return (Vector){axis.x * FOCAL_PIXELS / half_screen, axis.y * FOCAL_PIXELS / half_screen,
                    axis.z * FOCAL_PIXELS / half_screen};
}

View view_from(Vector eye, int32_t yaw, int32_t pitch)
{
    Axes axes = axes_from(yaw, pitch);
    return (View){eye, stretch(axes.right, HALF_WIDTH), stretch(axes.up, HALF_HEIGHT), axes.ahead};
}

/* Positive on the visible side. */
static inline int32_t distance_to(ClipPlane plane, Vector point)
{
    switch (plane) {
    case PLANE_LEFT: return point.z + point.x;
    case PLANE_RIGHT: return point.z - point.x;
    case PLANE_BOTTOM: return point.z + point.y;
    case PLANE_TOP: return point.z - point.y;
    default: return point.z - NEAR;
    }
}

static inline uint32_t planes_beyond(Vector point, int32_t margin)
{
    uint32_t planes = 0;
#pragma GCC unroll 5
    for (ClipPlane plane = 0; plane < PLANES; plane++)
        if (distance_to(plane, point) < -margin)
            planes |= 1 << plane;
    return planes;
}

bool view_sees_sphere(const View *view, Vector centre, int32_t radius)
{
    /* The stretching of clip space lengthens the distance to a plane, but less than twofold. */
    return !planes_beyond(view_transform(view, centre), 2 * radius << (CLIP_BITS - METRE_BITS));
}

static inline int32_t q_at(int32_t z)
{
    return divide((int64_t)Q_ONE * NEAR, z);
}

/* A length in clip space, in subpixels: length / z of half the screen. */
static inline int32_t foreshorten(int32_t length, int32_t q, int half_screen)
{
    int32_t ratio = wide_multiply(length, q) >> 30; /* 2.14, since NEAR is 2^14 */
    return (ratio * half_screen + ONE / SUBPIXELS / 2) >> (ONE_BITS - 4);
}

static inline void place_on_screen(Vertex *vertex)
{
    int32_t q = q_at(max(vertex->clip.z, NEAR));
    vertex->screen.q = q;
    vertex->screen.x = HALF_WIDTH * SUBPIXELS + foreshorten(vertex->clip.x, q, HALF_WIDTH);
    vertex->screen.y = HALF_HEIGHT * SUBPIXELS - foreshorten(vertex->clip.y, q, HALF_HEIGHT);
}

void view_project(Vertex *vertex)
{
    vertex->outside = planes_beyond(vertex->clip, 0);
    if (!vertex->outside)
        place_on_screen(vertex);
}

static inline int32_t between(int32_t from, int32_t to, int32_t share)
{
    return from + (int32_t)(wide_multiply(to - from, share) >> 30);
}

/* Always from the inner end, so that two triangles cut the edge that they share at one point. */
static void cut_edge(Vertex *cut, ClipPlane plane, const Vertex *in, const Vertex *out)
{
    int32_t inside = distance_to(plane, in->clip), outside = distance_to(plane, out->clip);
    int32_t share = divide((int64_t)inside << 30, inside - outside);
    cut->clip.x = between(in->clip.x, out->clip.x, share);
    cut->clip.y = between(in->clip.y, out->clip.y, share);
    cut->clip.z = between(in->clip.z, out->clip.z, share);
    cut->screen.s = between(in->screen.s, out->screen.s, share);
    cut->screen.t = between(in->screen.t, out->screen.t, share);
    cut->screen.r = between(in->screen.r, out->screen.r, share);
    cut->screen.g = between(in->screen.g, out->screen.g, share);
    cut->screen.b = between(in->screen.b, out->screen.b, share);

    /* Rounding may leave it a hair outside this plane or an earlier one, which does not count. */
    cut->outside = planes_beyond(cut->clip, 0) & -(2u << plane);
    if (!cut->outside)
        place_on_screen(cut);
}

/* Sutherland and Hodgman's method: cut the polygon by one plane after another. */
static void clip_and_draw(const Vertex *a, const Vertex *b, const Vertex *c)
{
    Vertex cuts[2 * MOST_CORNERS], *next_cut = cuts;
    const Vertex *lists[2][MOST_CORNERS], **corners = lists[0], **kept = lists[1];
    int count = 3;
    corners[0] = a;
    corners[1] = b;
    corners[2] = c;

    uint32_t crossed = a->outside | b->outside | c->outside;
    for (ClipPlane plane = 0; plane < PLANES; plane++) {
        uint32_t bit = 1 << plane;
        if (!(crossed & bit))
            continue;
        int kept_count = 0;
        const Vertex *from = corners[count - 1];
        for (int i = 0; i < count; from = corners[i++]) {
            const Vertex *to = corners[i];
            bool leaves = to->outside & bit;
            if ((from->outside ^ to->outside) & bit) {
                cut_edge(next_cut, plane, leaves ? from : to, leaves ? to : from);
                crossed |= next_cut->outside;
                kept[kept_count++] = next_cut++;
            }
            if (!leaves)
                kept[kept_count++] = to;
        }
        if (kept_count < 3)
            return;
        const Vertex **spare = corners;
        corners = kept;
        kept = spare;
        count = kept_count;
    }
    for (int i = 2; i < count; i++)
        voodoo_triangle(&corners[0]->screen, &corners[i - 1]->screen, &corners[i]->screen);
}

void view_triangle(const Vertex *a, const Vertex *b, const Vertex *c)
{
    if (!(a->outside | b->outside | c->outside))
        voodoo_triangle(&a->screen, &b->screen, &c->screen);
    else if (!(a->outside & b->outside & c->outside))
        clip_and_draw(a, b, c);
}

void view_sprite(const View *view, const Sprite *sprite)
{
    enum { TO_CLIP = CLIP_BITS - METRE_BITS };
    Vertex centre;
    centre.clip = view_transform(view, sprite->centre);
    if (centre.clip.z < 4 * NEAR)
        return;
    place_on_screen(&centre);
    int32_t x = centre.screen.x, y = centre.screen.y;
    int32_t width = foreshorten(sprite->half_width << TO_CLIP, centre.screen.q, FOCAL_PIXELS);
    int32_t height = foreshorten(sprite->half_height << TO_CLIP, centre.screen.q, FOCAL_PIXELS);

    /* It has the depth of a ball's near side, so that what it surrounds does not cut it in two. */
    int32_t q = q_at(max(centre.clip.z - (sprite->half_width << TO_CLIP), 2 * NEAR));
    voodoo_rectangle(&(Rectangle){x - width, y - height, x + width, y + height, q, 0, 0,
                                  TEXTURE_SPAN, TEXTURE_SPAN, sprite->colour});
}
