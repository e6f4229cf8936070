/* A summary of the whole card in each clock, for a profiler or a waveform. */
#pragma once

#include "sst/sst.h"

/* What the FBI has in hand, or had last. */
typedef enum {
    SST_WORK_STREAM, /* a triangle, while its pixels take the streamed path */
    SST_WORK_TRIANGLE,
    SST_WORK_FASTFILL,
    SST_WORK_LFB,
} SstWork;

/* The places that a streamed pixel passes, in order. An untextured one passes the third at once. */
typedef enum {
    SST_ISSUED,
    SST_DISPATCHED,
    SST_LOOKED_UP,
    SST_JOINED,
    SST_RETIRED,
    SST_PIXEL_MARKS
} SstPixelMark;

/* Clocks in which every stage keeps its reason. The other members are as at their end. */
typedef struct SstInterval {
    Clock clock, until;
    uint8_t reasons[SST_STAGES];
    uint8_t work;
    bool swap_pending, draws_back;
    uint16_t fifo, rob, replays, reads; /* entries in use; the last is of the DDR */
    uint16_t flip_height;               /* if not 0, a pixel's row on the screen is this - 1 - y */
    uint32_t pixels[SST_PIXEL_MARKS];   /* how many have passed each; they wrap */
    uint64_t triangles;                 /* begun since power-on */
} SstInterval;

/*
 * Called at the end of each interval, before its END and SHOW. The events of its first clock come
 * here in place of the observer of events: `kinds` has a bit for each, and `events` is by kind.
 */
typedef struct SstIntervalObserver {
    void *user;
    void (*interval)(void *user, Clock from, Clock until, uint32_t kinds,
                     const SstEvent *events); /* NULL to stop */
} SstIntervalObserver;

/* For that observer, during its call. */
void sst_describe_interval(const Sst *sst, Clock from, Clock until, SstInterval *interval);

/* For exact timing, beside an observer of events. It changes nothing in a run. */
void sst_observe_intervals(Sst *sst, SstIntervalObserver observer);

/* As sst_observe(), but only the events up to LFB are sure to come, so the pipeline can use its
 * fast paths. */
void sst_observe_front(Sst *sst, SstObserver observer);

const DdrPort *sst_ddr_port(const Sst *sst, DdrPortName port);
