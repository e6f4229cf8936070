/* Which command or LFB write a fragment comes from. */
#pragma once

#include "base/clock.h"
#include "base/prose.h"

typedef enum { SOURCE_NONE, SOURCE_TRIANGLE, SOURCE_FASTFILL, SOURCE_LFB } PixelSource;

/* "triangle", "fastfill" or "lfb". */
const char *pixel_source_name(PixelSource source);

typedef struct FragmentOrigin {
    PixelSource source;
    /* From 1. For an LFB write, `command` and `triangle` are the last ones before it. */
    uint64_t command, triangle, frame;
    uint64_t access; /* from 0, as in an event log */
    Clock clock;     /* in which the fragment was shaded */
} FragmentOrigin;

/* Such as "command 14 (triangle 9)". */
Phrase fragment_origin_name(const FragmentOrigin *origin);
