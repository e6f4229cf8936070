/* From the world to the screen: transform, clip, project. */
#pragma once

#include "gfx/fixed.h"
#include "voodoo/voodoo.h"

/*
 * Clip space is in 16.16 metres from the eye, with x and y stretched so that the edges of the
 * screen are the planes x = z, x = -z, y = z and y = -z. The card's W is z / NEAR.
 */
enum { CLIP_BITS = 16, NEAR = (1 << CLIP_BITS) / 4, FOCAL_PIXELS = 400 };

typedef struct View {
    Vector eye;
    Vector right, up, ahead;
} View;

typedef struct Vertex {
    ScreenVertex screen; /* x, y and q only if it is outside no plane */
    Vector clip;
    uint32_t outside; /* a bit for each plane */
} Vertex;

View view_from(Vector eye, int32_t yaw, int32_t pitch);

/* For points within 64 metres of the eye. */
static inline Vector view_transform(const View *view, Vector point)
{
    enum { SHIFT = METRE_BITS + ONE_BITS - CLIP_BITS };
    Vector offset = subtract(point, view->eye);
    return (Vector){dot(offset, view->right) >> SHIFT, dot(offset, view->up) >> SHIFT,
                    dot(offset, view->ahead) >> SHIFT};
}

/* False only if no part of the sphere can be on the screen. */
bool view_sees_sphere(const View *view, Vector centre, int32_t radius);

/* Fills in a vertex's place on the screen, and `outside`, from `clip`. */
void view_project(Vertex *vertex);

/* Draws what is on the screen of a triangle, if it runs clockwise there. */
void view_triangle(const Vertex *a, const Vertex *b, const Vertex *c);

/* A texture that always faces the eye. */
typedef struct Sprite {
    Vector centre;
    int32_t half_width, half_height;
    Colour colour;
} Sprite;

void view_sprite(const View *view, const Sprite *sprite);
