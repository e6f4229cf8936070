/* What the menu needs to know of a scene. To add one, list it in menu.c. */
#pragma once

#include <stdbool.h>

#include "pc/text.h"

typedef struct Scene {
    const char *name, *summary, *keys;
    bool needs_voodoo;

    /* Builds what the scene keeps in RAM. Called once, before the first run. */
    void (*prepare)(void);

    /* Runs until Esc, puts the text screen back, and returns a line about the run for the menu. */
    Line (*run)(void);
} Scene;

extern const Scene cave_scene, wireframe_scene, voxel_scene, meshes_scene;
