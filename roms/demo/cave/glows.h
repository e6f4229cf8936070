/* Light in the air: flames, haloes, shafts of daylight and fireflies, all of one soft sprite. */
#pragma once

#include "cave/world.h"
#include "gfx/view.h"

enum { MOST_GLOWS = 192 };

typedef struct Glows {
    Sprite sprites[MOST_GLOWS];
    int count;
} Glows;

/* 0 to 255: how far the flames have sunk at this moment. */
int flame_flicker(uint32_t ms);

/* Finds those ahead of the eye and nearer than `range`, which they fade towards. */
void glows_gather(Glows *glows, const World *world, Vector eye, int32_t range, uint32_t ms);
void glows_draw(const Glows *glows, const View *view, bool reflected);
