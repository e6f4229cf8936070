/*
 * An edge's way to the screen, with 16-bit coordinates all along:
 *
 *   world -> eye space -> near plane -> projection -> window -> viewport
 *
 * No step overflows, whatever the coordinates.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct Point3 {
    int16_t x, y, z; /* right, up, ahead */
} Point3;

typedef struct Point2 {
    int16_t x, y;
} Point2;

/* The part of the plane of projection that is shown, edges included. y grows upwards. */
typedef struct Window {
    int16_t left, right, bottom, top;
} Window;

/* The pixels that show it, edges included. y grows downwards. */
typedef struct Viewport {
    int16_t left, right, bottom, top;
} Viewport;

typedef enum { CLIP_WHOLE, CLIP_CUT, CLIP_GONE } Clip;

/* The value `part` / `whole` of the way between two others, to the nearest. part <= whole. */
int16_t interpolate(int16_t from, int16_t to, uint16_t part, uint16_t whole);

/* Keeps what has z >= near. This must come before the divide, which would mirror what is behind. */
Clip clip_to_near(Point3 *a, Point3 *b, int16_t near);

/* Onto the near plane, along a line to the eye or along z. 0 < near <= point.z. */
Point2 project_perspective(Point3 point, int16_t near);
Point2 project_orthographic(Point3 point);

/* Cohen and Sutherland's method. */
Clip clip_to_window(Point2 *a, Point2 *b, const Window *window);

/* For a point in a window that has an area. */
Point2 map_to_viewport(Point2 point, const Window *window, const Viewport *viewport);
