/* Where the clocks of a frame went, or those of several, and what that comes to. */
#pragma once

#include "debug/profile/span.h"

enum { ACCOUNT_LISTED = 8 };

typedef struct CostlyTriangle {
    uint64_t number, frame; /* from 1: since power-on, and in the profile */
    Clock clock, clocks;    /* from its command until the FBI is idle again */
    uint64_t pixels;
    int16_t left, top, right, bottom; /* of those pixels, inclusive */
    Cause loss;                       /* what cost most beside drawing pixels */
    Clock loss_clocks;
} CostlyTriangle;

typedef struct HotAddress {
    uint32_t site; /* in the profile's Hotspots */
    Clock clocks;
} HotAddress;

/* Everything in it can be added up. */
typedef struct Sums {
    Clock clocks;
    uint64_t frames, swaps,
        flips; /* a frame that neither of those ends is only a stretch of time */
    Clock shares[SHARES];
    Clock cpu[REASON_COUNT];
    Clock polling[REASON_COUNT]; /* a part of `cpu` */
    Clock voodoo[CAUSES];
    uint64_t instructions, triangles, pixels, texture_misses, buffer_misses;
    uint64_t ddr_requests[DDR_PORTS];
    Clock ddr_waits[DDR_PORTS];              /* of each request for the other ports, added up */
    Clock cpu_contention, voodoo_contention; /* estimates of the stalls that those waits made */
} Sums;

typedef struct Account {
    uint64_t frame; /* the first, from 1 */
    Clock clock;
    bool is_part; /* it began or ended with neither a swap nor a flip */
    Sums sums;
    /* The greatest first. Unused ones have no clocks. */
    HotAddress addresses[ACCOUNT_LISTED];
    CostlyTriangle triangles[ACCOUNT_LISTED];
} Account;

static inline uint64_t sums_shown(const Sums *sums)
{
    return sums->swaps + sums->flips;
}

void sums_add(Sums *to, const Sums *more);
void account_add(Account *to, const Account *next);

/* Puts an entry in its place in a list, unless it is too small for it. */
void rank_address(HotAddress *list, size_t length, HotAddress address);
void rank_triangle(CostlyTriangle *list, size_t length, const CostlyTriangle *triangle);

/* The cause with the most clocks, beside drawing pixels and having no work. */
Cause greatest_loss(const Clock causes[CAUSES]);

/* Fills in the two estimates. */
void sums_estimate_contention(Sums *sums, const DdrParams *ddr);

typedef enum {
    BOTTLENECK_CPU_BUSY,
    BOTTLENECK_VOODOO_STARVED,
    BOTTLENECK_VOODOO_BUSY,
    BOTTLENECK_DDR_CONTENTION,
    BOTTLENECK_RETRACE_WAIT,
    BOTTLENECK_IDLE,
    BOTTLENECKS
} Bottleneck;

typedef struct Diagnosis {
    Bottleneck bottleneck;
    const char *reason; /* the worst stall of whoever is to blame, or NULL */
    Phrase sentence;    /* plain ASCII, with nothing that JSON or HTML would have to escape */
} Diagnosis;

Diagnosis diagnose(const Sums *sums, bool has_cpu);

const char *bottleneck_name(Bottleneck bottleneck);

/* Of so many frames, shown at those clocks and between. 0 with fewer than two. */
static inline double frame_rate(uint64_t frames, Clock first, Clock last)
{
    return frames > 1 ? (double)(frames - 1) * CLOCK_HZ / (double)(last - first) : 0;
}

static inline double percent_of(uint64_t part, uint64_t whole)
{
    return whole ? 100.0 * (double)part / (double)whole : 0;
}
