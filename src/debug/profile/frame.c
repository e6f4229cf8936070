#include "debug/profile/frame.h"

void profile_counts_add(ProfileCounts *to, const ProfileCounts *more)
{
    uint64_t sums[sizeof *to / sizeof(uint64_t)], added[COUNT_OF(sums)];
    memcpy(sums, to, sizeof sums);
    memcpy(added, more, sizeof added);
    for (size_t i = 0; i < COUNT_OF(sums); i++)
        sums[i] += added[i];
    memcpy(to, sums, sizeof sums);
}

void profile_rank_address(HotAddress *list, size_t length, HotAddress address)
{
    for (size_t i = length; i > 0 && list[i - 1].clocks < address.clocks; i--) {
        if (i < length)
            list[i] = list[i - 1];
        list[i - 1] = address;
    }
}

void profile_rank_triangle(CostlyTriangle *list, size_t length, const CostlyTriangle *triangle)
{
    for (size_t i = length; i > 0 && list[i - 1].clocks < triangle->clocks; i--) {
        if (i < length)
            list[i] = list[i - 1];
        list[i - 1] = *triangle;
    }
}

/* An address that only one of the two lists has keeps the clocks that it has there. */
static void add_addresses(HotAddress *to, const HotAddress *more)
{
    HotAddress both[2 * FRAME_LISTED];
    memcpy(both, to, FRAME_LISTED * sizeof *to);
    memcpy(both + FRAME_LISTED, more, FRAME_LISTED * sizeof *more);
    memset(to, 0, FRAME_LISTED * sizeof *to);
    for (size_t i = 0; i < COUNT_OF(both); i++) {
        for (size_t j = i + 1; j < COUNT_OF(both); j++) {
            if (both[j].site == both[i].site) {
                both[i].clocks += both[j].clocks;
                both[j].clocks = 0;
            }
        }
        profile_rank_address(to, FRAME_LISTED, both[i]);
    }
}

void profile_frame_add(ProfileFrame *to, const ProfileFrame *next)
{
    profile_counts_add(&to->sums, &next->sums);
    to->is_partial |= next->is_partial;
    add_addresses(to->addresses, next->addresses);
    for (size_t i = 0; i < FRAME_LISTED; i++)
        profile_rank_triangle(to->triangles, FRAME_LISTED, &next->triangles[i]);
}

VoodooCause profile_greatest_loss(const Clock causes[CAUSES])
{
    VoodooCause greatest = CAUSE_EMPTY_WALK;
    for (VoodooCause cause = 0; cause < CAUSES; cause++)
        if (cause_is_busy(cause) && cause != (VoodooCause)SST_WORKING &&
            causes[cause] > causes[greatest])
            greatest = cause;
    return greatest;
}

/*
 * The CPU has one request in flight, so it loses every clock of waiting, up to its memory stalls.
 * The Voodoo overlaps many requests, so its memory stalls are scaled by wait / (wait + latency).
 */
void profile_estimate_contention(ProfileCounts *sums, const DdrParams *ddr)
{
    const Clock *cpu = sums->cpu, *voodoo = sums->voodoo;
    Clock cpu_stalls = cpu[REASON_FETCH] + cpu[REASON_L1_MISS] + cpu[REASON_L2_MISS] +
                       cpu[REASON_TLB] + cpu[REASON_STORE_QUEUE];
    sums->cpu_contention = MIN(sums->ddr_waits[DDR_PC], cpu_stalls);

    Clock stalls = voodoo[SST_TEXTURE_MISS] + voodoo[SST_COLOR_MISS] + voodoo[SST_AUX_MISS] +
                   voodoo[SST_WRITE_BACKPRESSURE] + voodoo[SST_WRITE_DRAIN];
    Clock waits = sums->ddr_waits[DDR_RENDERER];
    Clock latencies = sums->ddr_requests[DDR_RENDERER] * (ddr->latency_clk + ddr->jitter_clk / 2);
    sums->voodoo_contention = (Clock)((double)stalls * percent_of(waits, waits + latencies) / 100);
}
