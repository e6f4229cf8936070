/* What the views and the explanations both need to find and to name. */
#pragma once

#include "sst/arbiter.h"
#include "sst/inspect.h"

static inline uint32_t fifo_entries(const Sst *sst)
{
    return sst->frontend.fifo_in - sst->frontend.fifo_out;
}

/* Counted from the head. */
static inline const Access *fifo_entry(const Sst *sst, uint32_t place)
{
    return &sst->frontend.fifo[(sst->frontend.fifo_out + place) % MAX_FIFO];
}

static inline const Pixel *pixel_numbered(const Sst *sst, uint64_t number)
{
    return &sst->fbi.pixels[number % MAX_TOKENS];
}

static inline const char *buffer_name(BufferKind kind)
{
    return kind == BUFFER_AUX ? "aux" : "color";
}

/* The pixel that a slot of the ROB belongs to. */
const Pixel *pixel_of_slot(const Sst *sst, unsigned slot);

/* The first of a look-up's lines that the cache lacks, or TAG_EMPTY. */
uint32_t missing_line(const Sst *sst, const RobSlot *slot);

/* The renderer's read of an address, waiting or under way, or NULL. */
const DdrRead *read_in_ddr(const Sst *sst, uint32_t address);

bool fbi_has_triangle(const Sst *sst);

Phrase name_pixel(const Pixel *pixel);
Phrase name_access(const Access *access);
/* What the FBI is doing, or did last. */
Phrase name_work(const Sst *sst);
/* Its corners and its modes. */
Phrase describe_triangle(const Sst *sst);
