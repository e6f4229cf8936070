/* Seeded lists of accesses: triangles in random modes, fills, LFB and texture traffic, swaps. */
#pragma once

#include "host.h"

enum { MAX_STEPS = 1 << 15 };

typedef struct Step {
    uint32_t offset, data;
    uint8_t lanes; /* 0 for a read */
    bool may_race; /* unless the device is idle first */
} Step;

typedef struct Scene {
    size_t count;
    Step steps[MAX_STEPS];
} Scene;

typedef enum { EAGER, PATIENT } Manner;

/* It stays on the screen of host_with_screen(). free() it. */
Scene *scene_create(uint64_t seed, unsigned actions);

/* Carries out every clock before `until`. Returns whether the scene is over and the device idle. */
bool scene_play(const Scene *scene, Host *host, Manner manner, Clock until);
Host *scene_played(const Scene *scene, SstConfig config, Manner manner);

void assert_same_pictures(Host *a, Host *b);
