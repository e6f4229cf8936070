#include "wireframe/pipeline.h"

/*
 * a * b / c, to the nearest: the one piece of arithmetic that the pipeline needs. Only the product
 * has 32 bits, as in the 8086's MUL and DIV. With b <= c the quotient always fits.
 */
static uint16_t multiply_divide(uint16_t a, uint16_t b, uint16_t c)
{
    return ((uint32_t)a * b + c / 2) / c;
}

/* The difference of two coordinates needs 17 bits with its sign, but only 16 without. */
static uint16_t gap(int16_t a, int16_t b)
{
    return a < b ? b - a : a - b;
}

int16_t interpolate(int16_t from, int16_t to, uint16_t part, uint16_t whole)
{
    uint16_t step = multiply_divide(gap(from, to), part, whole);
    return from < to ? from + step : from - step;
}

Clip clip_to_near(Point3 *a, Point3 *b, int16_t near)
{
    if (a->z >= near && b->z >= near)
        return CLIP_WHOLE;
    if (a->z < near && b->z < near)
        return CLIP_GONE;

    Point3 *out = a->z < near ? a : b, in = a->z < near ? *b : *a;
    uint16_t part = gap(in.z, near), whole = gap(in.z, out->z);
    *out = (Point3){interpolate(in.x, out->x, part, whole), interpolate(in.y, out->y, part, whole),
                    near};
    return CLIP_CUT;
}

/* near / z is at most 1, so a projected point is never farther from the axis than it was. */
Point2 project_perspective(Point3 point, int16_t near)
{
    return (Point2){interpolate(0, point.x, near, point.z), interpolate(0, point.y, near, point.z)};
}

Point2 project_orthographic(Point3 point)
{
    return (Point2){point.x, point.y};
}

enum { LEFT = 1, RIGHT = 2, BELOW = 4, ABOVE = 8 };

/* A bit for each of the window's sides that the point is beyond. */
static unsigned outcode(Point2 point, const Window *window)
{
    return (point.x < window->left ? LEFT : 0) | (point.x > window->right ? RIGHT : 0) |
           (point.y < window->bottom ? BELOW : 0) | (point.y > window->top ? ABOVE : 0);
}

/* Where the line from `in` to `out` crosses one of the sides in `code`. */
static Point2 crossing(Point2 in, Point2 out, unsigned code, const Window *window)
{
    if (code & (LEFT | RIGHT)) {
        int16_t x = code & LEFT ? window->left : window->right;
        return (Point2){x, interpolate(in.y, out.y, gap(in.x, x), gap(in.x, out.x))};
    }
    int16_t y = code & BELOW ? window->bottom : window->top;
    return (Point2){interpolate(in.x, out.x, gap(in.y, y), gap(in.y, out.y)), y};
}

/* An end only ever moves towards the other, so even with rounding no side cuts twice. */
Clip clip_to_window(Point2 *a, Point2 *b, const Window *window)
{
    for (Clip clip = CLIP_WHOLE;; clip = CLIP_CUT) {
        unsigned code_a = outcode(*a, window), code_b = outcode(*b, window);
        if (!(code_a | code_b))
            return clip;
        if (code_a & code_b)
            return CLIP_GONE; /* both ends are beyond one side */
        if (code_a)
            *a = crossing(*b, *a, code_a, window);
        else
            *b = crossing(*a, *b, code_b, window);
    }
}

Point2 map_to_viewport(Point2 point, const Window *window, const Viewport *viewport)
{
    return (Point2){interpolate(viewport->left, viewport->right, gap(window->left, point.x),
                                gap(window->left, window->right)),
                    interpolate(viewport->bottom, viewport->top, gap(window->bottom, point.y),
                                gap(window->bottom, window->top))};
}
