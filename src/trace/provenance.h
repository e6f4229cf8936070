/* Which triangle, fastfill or LFB write last stored each pixel. */
#pragma once

#include "sst/inspect/origin.h"
#include "trace/bitmap.h"

typedef struct PixelOrigin {
    uint16_t value;
    PixelSource source;
    Clock clock;     /* in which the source started */
    uint64_t access; /* from 0, as in an event log */
    /* From 1. For an LFB write, `command` and `triangle` are the last ones before it. */
    uint64_t command, triangle, frame;
} PixelOrigin;

typedef struct Provenance Provenance;

/* Becomes the Voodoo's observer until it is destroyed. */
Provenance *provenance_create(Sst *sst);
void provenance_destroy(Provenance *provenance);

/* `x` and `y` are as in a picture of the buffer, and less than BITMAP_MAX_SIDE. */
PixelOrigin provenance_of(const Provenance *provenance, ColorBuffer buffer, unsigned x, unsigned y);
