/*
 * Primitive assembly. The Voodoo takes single triangles, so the CPU does what later cards do for
 * themselves: it turns indices into triangles, transforms their corners, and drops the useless.
 */
#pragma once

#include "voodoo/voodoo.h"

typedef enum {
    PRIMITIVE_TRIANGLES, /* 0 1 2, 3 4 5 */
    PRIMITIVE_STRIP,     /* 0 1 2, 2 1 3, 2 3 4 */
    PRIMITIVE_FAN,       /* 0 1 2, 0 2 3, 0 3 4 */
    PRIMITIVES,
} Primitive;

/* Indices are below MOST_VERTICES, but for RESTART, which begins a new strip or fan. */
enum { MOST_VERTICES = 1024, RESTART = 0xFFFF };

/* For how long a transformed vertex is kept. */
typedef enum { REUSE_MESH, REUSE_LAST_TRIANGLE, REUSE_NONE, REUSES } Reuse;

typedef struct Switches {
    Reuse reuse;
    bool front_is_anticlockwise, keeps_back_faces, keeps_degenerates;
} Switches;

typedef struct Counts {
    uint32_t indices, triangles;
    uint32_t transformed, reused;   /* corners */
    uint32_t dropped, culled, kept; /* triangles: they add up */
} Counts;

typedef enum { FACE_FRONT, FACE_BACK, FACE_DEGENERATE } Face;

typedef struct Triangle {
    const ScreenVertex *a, *b, *c; /* clockwise on the screen, as the driver wants them */
    Face face;
    uint32_t number; /* in its mesh, those that were not kept included */
} Triangle;

typedef struct Assembler {
    Switches switches;
    Counts counts; /* only ever added to */

    /* The stages before and after. `transform` must give a place on the screen. */
    void (*transform)(void *user, int index, ScreenVertex *vertex);
    void (*draw)(void *user, const Triangle *triangle);
    void *user;

    /* The cache, and when each vertex was last a corner. Time counts triangles, and starts at 0. */
    ScreenVertex vertices[MOST_VERTICES];
    uint32_t used_at[MOST_VERTICES], now, mesh_start;
} Assembler;

void assemble(Assembler *assembler, Primitive primitive, const uint16_t *indices, int count);
