/* What the views and the explanations both need to find and to name. */
#pragma once

#include "sst/device.h"
#include "sst/inspect.h"

static inline uint32_t fifo_capacity(const Sst *sst)
{
    return sst->frontend.fifo_depth + frontend_memory_fifo_depth(&sst->frontend);
}

static inline const FbiPixel *pixel_numbered(const Sst *sst, uint64_t number)
{
    return &sst->fbi.pixels[number % QUEUE_SLOTS];
}

static inline const char *buffer_name(BufferKind kind)
{
    return kind == BUFFER_AUX ? "aux" : "color";
}

/* The pixel that a slot of the ROB belongs to. */
const FbiPixel *inspect_slot_pixel(const Sst *sst, unsigned slot);

/* The first of a look-up's lines that the cache lacks, or NO_LINE. */
uint32_t inspect_missing_line(const Sst *sst, const RobSlot *slot);

/* The renderer's read of an address, waiting or under way, or NULL. */
const DdrRead *inspect_ddr_read(const Sst *sst, uint32_t address);

typedef struct RobEntry {
    Phrase pixel, state;
    SstSlotState kind;
} RobEntry;

RobEntry inspect_rob_entry(const Sst *sst, unsigned index);

bool inspect_has_triangle(const Sst *sst);

void describe_vertices(const Registers *registers, Properties *to);
void describe_register(const Registers *registers, unsigned number, Properties *to);
double parameter_value(Parameter parameter, int64_t fixed);
const char *name_comparison(unsigned comparison);

Phrase name_pixel(const FbiPixel *pixel);
/* NULL stands for a read that has not been sent. */
Phrase name_read_state(const Sst *sst, const DdrRead *read);
Phrase name_access(const SstAccess *access);
/* What the FBI is doing, or did last. */
Phrase name_work(const Sst *sst);
/* Its corners and its modes. */
Phrase name_triangle(const Sst *sst);
