/*
 * The host's queued writes, oldest first. It stands for both the host FIFO and the SST-1's memory
 * FIFO, which together are one queue. The front end decides how many entries there is room for.
 */
#pragma once

#include "sst/frontend/access.h"

enum { MAX_FIFO = 1024, MAX_MEMORY_FIFO = 0xFFFF };

/* The oldest MAX_FIFO entries are in a ring, which stays in the host's cache. Others follow it. */
typedef struct WriteFifo {
    uint32_t in, out; /* entries pushed and popped since power-on */
    uint32_t swaps;   /* among the entries */
    uint32_t overflow_first;
    SstAccess ring[MAX_FIFO];
    SstAccess overflow[2 * MAX_MEMORY_FIFO]; /* the entries move back when they reach its end */
} WriteFifo;

void fifo_serialize(WriteFifo *fifo, State *state);

/* Where the next entry goes if the ring is full. */
SstAccess *fifo_overflow_end(WriteFifo *fifo);

static inline uint32_t fifo_level(const WriteFifo *fifo)
{
    return fifo->in - fifo->out;
}

static inline const SstAccess *fifo_head(const WriteFifo *fifo)
{
    return &fifo->ring[fifo->out % MAX_FIFO];
}

/* Counted from the head. */
static inline const SstAccess *fifo_entry(const WriteFifo *fifo, uint32_t place)
{
    return place < MAX_FIFO ? &fifo->ring[(fifo->out + place) % MAX_FIFO]
                            : &fifo->overflow[fifo->overflow_first + place - MAX_FIFO];
}

static ALWAYS_INLINE void fifo_push(WriteFifo *fifo, SstAccess write)
{
    bool fits = LIKELY(fifo_level(fifo) < MAX_FIFO);
    *(fits ? &fifo->ring[fifo->in % MAX_FIFO] : fifo_overflow_end(fifo)) = write;
    fifo->in++;
    if (UNLIKELY(access_is_swap(&write)))
        fifo->swaps++;
}

/* This may overwrite what fifo_head() pointed to. */
static ALWAYS_INLINE void fifo_pop(WriteFifo *fifo)
{
    SstAccess *head = &fifo->ring[fifo->out++ % MAX_FIFO];
    if (UNLIKELY(access_is_swap(head)))
        fifo->swaps--;
    if (UNLIKELY(fifo_level(fifo) >= MAX_FIFO))
        *head = fifo->overflow[fifo->overflow_first++];
}
