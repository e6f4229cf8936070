/* What the wireframe shows: a village around a windmill. */
#pragma once

#include "wireframe/pool.h"

/* No point is farther than this from the origin, which is halfway up the mill. */
enum { MODEL_RADIUS = 8000 };

typedef struct Model {
    Pool pool;
    int first_sail_point;     /* the sails' points come last */
    Point3 rest[MOST_POINTS]; /* the points before the sails turn */
} Model;

void model_build(Model *model);
void model_turn_sails(Model *model, uint32_t angle);
