/*
 * Triangle set-up. The SST-1 only walks a triangle: the CPU must tell it how each value changes
 * from one pixel to the next, in x and in y. Most of a frame's CPU time is spent here.
 */
#include "gfx/fixed.h"
#include "voodoo/registers.h"
#include "voodoo/voodoo.h"

/* How much of the change from A to B, and from A to C, one pixel's step brings, in 8.24. */
typedef struct Plane {
    struct {
        int32_t b, c;
    } x, y;
} Plane;

enum { WEIGHT_BITS = 24, COLOUR_BITS = 12, ST_SHIFT = 18 - 8 };
enum { TO_DDX = sizeof(Iterated) / sizeof(int32_t), TO_DDY = 2 * TO_DDX };

static uint32_t triangle_count;

void voodoo_reset_counts(void)
{
    triangle_count = 0;
    sst->nopCMD = NOP_CLEAR_COUNTERS;
}

uint32_t voodoo_triangle_count(void)
{
    return triangle_count;
}

uint32_t voodoo_pixel_count(void)
{
    return sst->fbiPixelsIn & COUNTER_MASK;
}

static int32_t weight(int32_t length, int32_t area)
{
    return divide((int64_t)length * (SUBPIXELS << WEIGHT_BITS), area);
}

/* Sends one value's start and gradients. `start` is its register in the first of the three sets. */
static inline void send(volatile int32_t *start, const Plane *plane, int32_t a, int32_t b,
                        int32_t c)
{
    start[0] = a;
    start[TO_DDX] =
        (wide_multiply(b - a, plane->x.b) + wide_multiply(c - a, plane->x.c)) >> WEIGHT_BITS;
    start[TO_DDY] =
        (wide_multiply(b - a, plane->y.b) + wide_multiply(c - a, plane->y.c)) >> WEIGHT_BITS;
}

/* The same for a colour, which has few enough bits for 32-bit products. */
static inline void send_colour(volatile int32_t *start, const Plane *plane, int32_t a, int32_t b,
                               int32_t c)
{
    enum { SHIFT = WEIGHT_BITS - COLOUR_BITS };
    start[0] = a << COLOUR_BITS;
    start[TO_DDX] = (b - a) * (plane->x.b >> SHIFT) + (c - a) * (plane->x.c >> SHIFT);
    start[TO_DDY] = (b - a) * (plane->y.b >> SHIFT) + (c - a) * (plane->y.c >> SHIFT);
}

static inline void send_vertex(volatile Registers *card, int index, int32_t x, int32_t y)
{
    card->vertex[index].x = x;
    card->vertex[index].y = y;
}

/* Only the sign of the area matters. */
static inline void send_command(volatile Registers *card, int32_t area)
{
    card->triangleCMD = area;
    triangle_count++;
}

static inline void swap(const ScreenVertex **a, const ScreenVertex **b, int32_t *area)
{
    const ScreenVertex *first = *a;
    *a = *b;
    *b = first;
    *area = -*area;
}

/* The SST-1 wants the vertices from the top down, and the sign of the area in that order. */
static inline void sort_downwards(const ScreenVertex **a, const ScreenVertex **b,
                                  const ScreenVertex **c, int32_t *area)
{
    if ((*a)->y > (*b)->y)
        swap(a, b, area);
    if ((*b)->y > (*c)->y)
        swap(b, c, area);
    if ((*a)->y > (*b)->y)
        swap(a, b, area);
}

static inline int32_t over_w(int32_t coordinate, int32_t q)
{
    return wide_multiply(coordinate, q) >> (30 - ST_SHIFT);
}

/*
 * The card picks a mip level from the gradients of S/W and T/W, which grow with S and T
 * themselves. Whole repeats of the texture are therefore taken off each triangle.
 */
static int32_t nearest_repeat(int32_t a, int32_t b, int32_t c)
{
    return ((2 * a + b + c) / 4 + TEXTURE_SPAN / 2) & -TEXTURE_SPAN;
}

void voodoo_triangle(const ScreenVertex *a, const ScreenVertex *b, const ScreenVertex *c)
{
    int32_t area = signed_area(a, b, c);
    if (area <= 0)
        return;

    sort_downwards(&a, &b, &c, &area);

    /* A sliver of about a hundredth of a pixel's width would overflow the weights. */
    int32_t bx = b->x - a->x, by = b->y - a->y, cx = c->x - a->x, cy = c->y - a->y;
    if ((abs(bx) | abs(cx) | cy) / 8 >= abs(area))
        return;
    Plane plane = {{weight(cy, area), weight(-by, area)}, {weight(-cx, area), weight(bx, area)}};

    volatile Registers *card = sst;
    send_vertex(card, 0, a->x, a->y);
    send_vertex(card, 1, b->x, b->y);
    send_vertex(card, 2, c->x, c->y);
    send_colour(&card->start.r, &plane, a->r, b->r, c->r);
    send_colour(&card->start.g, &plane, a->g, b->g, c->g);
    send_colour(&card->start.b, &plane, a->b, b->b, c->b);

    int32_t s = nearest_repeat(a->s, b->s, c->s), t = nearest_repeat(a->t, b->t, c->t);
    send(&card->start.s, &plane, over_w(a->s - s, a->q), over_w(b->s - s, b->q),
         over_w(c->s - s, c->q));
    send(&card->start.t, &plane, over_w(a->t - t, a->q), over_w(b->t - t, b->q),
         over_w(c->t - t, c->q));
    send(&card->start.w, &plane, a->q, b->q, c->q);
    send_command(card, area);
}

static void send_plane(volatile int32_t *start, int32_t value, int32_t ddx, int32_t ddy)
{
    start[0] = value;
    start[TO_DDX] = ddx;
    start[TO_DDY] = ddy;
}

void voodoo_degenerate(const ScreenVertex *a, const ScreenVertex *b, const ScreenVertex *c)
{
    volatile Registers *card = sst;
    send_plane(&card->start.r, a->r << COLOUR_BITS, 0, 0);
    send_plane(&card->start.g, a->g << COLOUR_BITS, 0, 0);
    send_plane(&card->start.b, a->b << COLOUR_BITS, 0, 0);
    send_plane(&card->start.s, over_w(a->s, a->q), 0, 0);
    send_plane(&card->start.t, over_w(a->t, a->q), 0, 0);
    send_plane(&card->start.w, a->q, 0, 0);

    int32_t area = 0;
    sort_downwards(&a, &b, &c, &area);
    send_vertex(card, 0, a->x, a->y);
    send_vertex(card, 1, b->x, b->y);
    send_vertex(card, 2, c->x, c->y);
    send_command(card, area);
}

void voodoo_rectangle(const Rectangle *rectangle)
{
    /*
     * zSST draws a pixel whose centre is on the diagonal twice, which shows in a glow. Centres are
     * at even subpixels, and a line from (even, odd) to (odd, even) passes through no such point.
     */
    int32_t left = max(rectangle->left, 0) & ~1, top = max(rectangle->top, 0) | 1;
    int32_t right = min(rectangle->right, SCREEN_WIDTH * SUBPIXELS) | 1;
    int32_t bottom = min(rectangle->bottom, SCREEN_HEIGHT * SUBPIXELS) & ~1;
    if (right - left < SUBPIXELS || bottom - top < SUBPIXELS)
        return;

    int32_t ds = (rectangle->span_s << ST_SHIFT) / (rectangle->right - rectangle->left);
    int32_t dt = (rectangle->span_t << ST_SHIFT) / (rectangle->bottom - rectangle->top);
    int32_t s = (rectangle->s << ST_SHIFT) + ds * (left - rectangle->left);
    int32_t t = (rectangle->t << ST_SHIFT) + dt * (top - rectangle->top);

    /* The SST-1's subpixel correction changes the start values, so each half sends them anew. */
    volatile Registers *card = sst;
    for (int upper = 0; upper < 2; upper++) {
        send_vertex(card, 0, left, top);
        send_vertex(card, 1, upper ? right : left, upper ? top : bottom);
        send_vertex(card, 2, right, bottom);
        send_plane(&card->start.r, rectangle->colour.r << COLOUR_BITS, 0, 0);
        send_plane(&card->start.g, rectangle->colour.g << COLOUR_BITS, 0, 0);
        send_plane(&card->start.b, rectangle->colour.b << COLOUR_BITS, 0, 0);
        send_plane(&card->start.s, s, ds * SUBPIXELS, 0);
        send_plane(&card->start.t, t, 0, dt * SUBPIXELS);
        send_plane(&card->start.w, rectangle->q, 0, 0);
        send_command(card, upper ? 1 : -1);
    }
}
