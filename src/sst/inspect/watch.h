/*
 * What a debugger waits for in the Voodoo, and how soon that can come. Up to then it need not look,
 * and the card keeps its fast paths. Nothing here changes a run.
 */
#pragma once

#include "sst/frontend/access.h"
#include "sst/sst.h"

enum { SST_WATCHED_PIXELS = 64 };

typedef struct SstWatch {
    bool commands, swaps;                     /* any that begins; any that completes */
    uint64_t triangle;                        /* the number of one that begins, or 0 */
    bool has_registers, registers[REG_COUNT]; /* a write to one is accepted */
    unsigned pixel_count;
    struct {
        uint32_t x, y;
    } pixels[SST_WATCHED_PIXELS]; /* one is stored, in either colour buffer */
} SstWatch;

/*
 * As sst_observe_front(), but the observer also gets the stores of each job that can reach a
 * watched pixel. It borrows the watch.
 */
void sst_observe_watched(Sst *sst, SstObserver observer, const SstWatch *watch);

/* Whether a write that the host has yet to make, after `earlier` others, can lead to any of it. */
bool sst_watch_concerns(const Sst *sst, const SstWatch *watch, uint32_t offset, unsigned earlier);

/*
 * Nothing that is watched happens before the clock returned, which may be CLOCK_NEVER. Unless
 * `host_may_write`, that assumes no further write that concerns the watch.
 */
Clock sst_watch_earliest(const Sst *sst, const SstWatch *watch, bool host_may_write);

/* For the card, as a job begins while it has a watch. */
void sst_watch_job(Sst *sst, const RenderJob *job);
