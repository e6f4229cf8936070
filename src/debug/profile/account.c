#include "debug/profile/account.h"

void sums_add(Sums *to, const Sums *more)
{
    uint64_t sums[sizeof *to / sizeof(uint64_t)], added[COUNT_OF(sums)];
    memcpy(sums, to, sizeof sums);
    memcpy(added, more, sizeof added);
    for (size_t i = 0; i < COUNT_OF(sums); i++)
        sums[i] += added[i];
    memcpy(to, sums, sizeof sums);
}

void rank_address(HotAddress *list, size_t length, HotAddress address)
{
    for (size_t i = length; i > 0 && list[i - 1].clocks < address.clocks; i--) {
        if (i < length)
            list[i] = list[i - 1];
        list[i - 1] = address;
    }
}

void rank_triangle(CostlyTriangle *list, size_t length, const CostlyTriangle *triangle)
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
    HotAddress both[2 * ACCOUNT_LISTED];
    memcpy(both, to, ACCOUNT_LISTED * sizeof *to);
    memcpy(both + ACCOUNT_LISTED, more, ACCOUNT_LISTED * sizeof *more);
    memset(to, 0, ACCOUNT_LISTED * sizeof *to);
    for (size_t i = 0; i < COUNT_OF(both); i++) {
        for (size_t j = i + 1; j < COUNT_OF(both); j++) {
            if (both[j].site == both[i].site) {
                both[i].clocks += both[j].clocks;
                both[j].clocks = 0;
            }
        }
        rank_address(to, ACCOUNT_LISTED, both[i]);
    }
}

void account_add(Account *to, const Account *next)
{
    sums_add(&to->sums, &next->sums);
    to->is_part |= next->is_part;
    add_addresses(to->addresses, next->addresses);
    for (size_t i = 0; i < ACCOUNT_LISTED; i++)
        rank_triangle(to->triangles, ACCOUNT_LISTED, &next->triangles[i]);
}

Cause greatest_loss(const Clock causes[CAUSES])
{
    Cause greatest = CAUSE_EMPTY_WALK;
    for (Cause cause = 0; cause < CAUSES; cause++)
        if (cause_is_busy(cause) && cause != (Cause)SST_WORKING && causes[cause] > causes[greatest])
            greatest = cause;
    return greatest;
}

/*
 * The CPU has one request under way, so it loses what that waits, if it is stalled at all. The
 * Voodoo has many, so it loses the part of its memory stalls that the wait is of a request's time.
 */
void sums_estimate_contention(Sums *sums, const DdrParams *ddr)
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
