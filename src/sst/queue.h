/* What the units are built from: in-order queues, and the caches' slots for fills in flight. */
#pragma once

#include "mem/ddr.h"

enum {
    QUEUE_SLOTS = 256, /* the deepest that a parameter can make a queue */
    MAX_FILLS = 16,
    LINE_BYTES = 64, /* in all three caches */
    LINE_BEATS = LINE_BYTES / DDR_BEAT_BYTES,
};

/* A cache's tag is NO_LINE or a line's number, with LINE_FILLING set until its data arrives. */
enum { NO_LINE = 1 << 29, LINE_FILLING = 1 << 30 };

/* A ring's two ends, and the RTL's counters of its occupancy. Its owner keeps the entries. */
typedef struct SstQueue {
    uint64_t in, out;  /* entries pushed and popped since power-on */
    uint64_t stay_clk; /* the sum of the clocks of all pops, less that of all pushes */
    uint32_t peak;
} SstQueue;

static inline uint32_t queue_level(const SstQueue *queue)
{
    return (uint32_t)(queue->in - queue->out);
}

static inline bool queue_empty(const SstQueue *queue)
{
    return queue->in == queue->out;
}

static inline unsigned queue_head(const SstQueue *queue)
{
    return queue->out % QUEUE_SLOTS;
}

static inline bool queue_holds(const SstQueue *queue, unsigned slot)
{
    return (slot - queue->out) % QUEUE_SLOTS < queue_level(queue);
}

/* Returns the entry's slot. If a clock also pops, it must do that first. */
static inline unsigned queue_push(SstQueue *queue, Clock now)
{
    unsigned slot = queue->in++ % QUEUE_SLOTS;
    queue->stay_clk -= now;
    queue->peak = MAX(queue->peak, queue_level(queue));
    return slot;
}

static inline void queue_pop(SstQueue *queue, Clock now)
{
    queue->out++;
    queue->stay_clk += now;
}

/* The level at the start of each clock before `now`, added up. */
static inline uint64_t queue_level_sum(const SstQueue *queue, Clock now)
{
    return queue->stay_clk + queue_level(queue) * (now - 1);
}

void queue_serialize(SstQueue *queue, State *state, const char *name);

/* A cache's MSHRs. The lowest free slot is taken first, and the lowest unsent one is sent first. */
typedef struct FillSlots {
    uint32_t limit;
    uint32_t used, unsent; /* a bit for each slot */
    uint32_t line[MAX_FILLS];
    SstQueue count; /* only for the counters */
    uint64_t requests;
} FillSlots;

static inline bool fills_have_room(const FillSlots *fills)
{
    return fills->used != (1u << fills->limit) - 1;
}

/* Returns the slot. */
unsigned fills_start(FillSlots *fills, Clock now, uint32_t line);
void fills_serialize(FillSlots *fills, State *state, uint32_t lines);
