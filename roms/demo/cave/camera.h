/*
 * The camera rides the river like a boat: it keeps to the channel and never turns far from
 * downstream, so it cannot hit anything, and every frame has the whole cave to draw.
 */
#pragma once

#include "gfx/view.h"

/* Each is -1, 0 or 1. */
typedef struct Helm {
    int throttle, rudder;
} Helm;

typedef struct Camera {
    bool steered;    /* by the user, from the first touch of the helm on */
    uint32_t age_ms; /* since the scene began */
    int32_t z;       /* within the world's length */
    int32_t offset;  /* to the right of the river's middle */
    int32_t turn;    /* to the right of downstream */
    int32_t speed;   /* a second */
} Camera;

void camera_move(Camera *camera, Helm helm, int32_t ms);
View camera_view(const Camera *camera);
