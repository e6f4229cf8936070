/* The counts of one frame, or of several added up, and the verdict on them. */
#pragma once

#include "debug/profile/span.h"

enum { FRAME_LISTED = 8 };

typedef struct CostlyTriangle {
    uint64_t number, frame; /* from 1; triangles count from power-on, frames from the start */
    Clock clock, clocks;    /* from its command until the FBI is idle again */
    uint64_t pixels;
    int16_t left, top, right, bottom; /* of those pixels, inclusive */
    VoodooCause loss;                 /* the largest cost apart from shading */
    Clock loss_clocks;
} CostlyTriangle;

typedef struct HotAddress {
    uint32_t site; /* in the profile's Hotspots */
    Clock clocks;
} HotAddress;

/* Every field is a uint64_t that can be summed over frames. */
typedef struct ProfileCounts {
    Clock clocks;
    uint64_t frames, swaps, flips; /* a frame can also end because its time is up */
    Clock shares[SHARES];
    Clock cpu[REASON_COUNT];
    Clock polling[REASON_COUNT]; /* a part of `cpu` */
    Clock voodoo[CAUSES];
    uint64_t instructions, triangles, pixels, texture_misses, buffer_misses;
    uint64_t ddr_requests[DDR_PORTS];
    Clock ddr_waits[DDR_PORTS];              /* clocks spent waiting for the other ports */
    Clock cpu_contention, voodoo_contention; /* estimates of the stalls that those waits caused */
} ProfileCounts;

typedef struct ProfileFrame {
    uint64_t frame; /* the first, from 1 */
    Clock clock;
    bool is_partial; /* it began or ended with neither a swap nor a flip */
    ProfileCounts sums;
    /* Sorted by clocks, largest first. Unused entries have no clocks. */
    HotAddress addresses[FRAME_LISTED];
    CostlyTriangle triangles[FRAME_LISTED];
} ProfileFrame;

static inline uint64_t profile_frames_shown(const ProfileCounts *sums)
{
    return sums->swaps + sums->flips;
}

void profile_counts_add(ProfileCounts *to, const ProfileCounts *more);
void profile_frame_add(ProfileFrame *to, const ProfileFrame *next);

/* Inserts an entry into a sorted list of fixed length. The smallest entry drops out. */
void profile_rank_address(HotAddress *list, size_t length, HotAddress address);
void profile_rank_triangle(CostlyTriangle *list, size_t length, const CostlyTriangle *triangle);

/* The cause with the most clocks, apart from shading and idling. */
VoodooCause profile_greatest_loss(const Clock causes[CAUSES]);

/* Fills in `cpu_contention` and `voodoo_contention`. */
void profile_estimate_contention(ProfileCounts *sums, const DdrParams *ddr);

typedef enum {
    BOTTLENECK_CPU_BUSY,
    BOTTLENECK_VOODOO_STARVED,
    BOTTLENECK_VOODOO_BUSY,
    BOTTLENECK_DDR_CONTENTION,
    BOTTLENECK_RETRACE_WAIT,
    BOTTLENECK_IDLE,
    BOTTLENECKS
} Bottleneck;

typedef struct ProfileVerdict {
    Bottleneck bottleneck;
    const char *reason; /* the bottleneck's worst stall, or NULL */
    Phrase sentence;    /* plain ASCII, with nothing that JSON or HTML would have to escape */
} ProfileVerdict;

ProfileVerdict profile_verdict(const ProfileCounts *sums, bool has_cpu);

const char *profile_bottleneck_name(Bottleneck bottleneck);

/* `first` and `last` are when the first and last frames were shown. 0 with fewer than two. */
static inline double frame_rate(uint64_t frames, Clock first, Clock last)
{
    return frames > 1 ? (double)(frames - 1) * CLOCK_HZ / (double)(last - first) : 0;
}

static inline double percent_of(uint64_t part, uint64_t whole)
{
    return whole ? 100.0 * (double)part / (double)whole : 0;
}
