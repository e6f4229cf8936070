#include "app/window/pacer.h"

#include <stdio.h>

/* The CPU is stepped near a slice's end, and an idle loop must be found again after it. */
#define SHORTEST_SLICE_CLK (4 * (int64_t)CLOCKS_PER_MS)
#define LONGEST_SLICE_CLK  (8 * (int64_t)CLOCKS_PER_MS)
#define MOST_CREDIT_CLK    (100 * (int64_t)CLOCKS_PER_MS) /* rides out a hiccup of the host */
#define PERIOD_CLK         CLOCK_HZ

enum { SLOW_PCT = 90, SLOW_PERIODS = 5, HEADROOM_PCT = 90 };

void pacer_restart(Pacer *pacer, Clock host, Clock guest)
{
    *pacer = (Pacer){.host = host,
                     .guest = guest,
                     .period_host = host,
                     .period_guest = guest,
                     .speed_pct = pacer->speed_pct};
}

static void measure(Pacer *pacer)
{
    Clock host = pacer->host - pacer->period_host, guest = pacer->guest - pacer->period_guest;
    if (host < PERIOD_CLK)
        return;
    pacer->speed_pct = (unsigned)((guest * 100 + host / 2) / host);
    pacer->period_host = pacer->host;
    pacer->period_guest = pacer->guest;

    /* A guest that did not run at all was waiting for a script's next line. */
    bool slow = guest && pacer->speed_pct < SLOW_PCT;
    pacer->slow_periods = slow ? pacer->slow_periods + 1 : 0;
    pacer->slow_pct_sum = slow ? pacer->slow_pct_sum + pacer->speed_pct : 0;
}

Clock pacer_grant(Pacer *pacer, Clock host, Clock guest, bool fast_forward)
{
    pacer->credit += (int64_t)(host - pacer->host) - (int64_t)(guest - pacer->guest);
    pacer->credit = fast_forward ? LONGEST_SLICE_CLK : MIN(pacer->credit, MOST_CREDIT_CLK);
    pacer->host = host;
    pacer->guest = guest;
    measure(pacer);
    return pacer->credit < SHORTEST_SLICE_CLK ? 0 : (Clock)MIN(pacer->credit, LONGEST_SLICE_CLK);
}

/* The host's work is about proportional to the guest's clock rates. */
static unsigned rate_to_hold(unsigned mhz, unsigned speed_pct)
{
    return MAX(mhz * speed_pct * HEADROOM_PCT / (100 * 100), 1);
}

bool pacer_advise(const Pacer *pacer, const Config *config, Advice *advice)
{
    if (pacer->slow_periods < SLOW_PERIODS)
        return false;
    unsigned pct = pacer->slow_pct_sum / pacer->slow_periods;
    if (config->timing == TIMING_EXACT)
        snprintf(advice->text, sizeof advice->text,
                 "running at %u%% of real time: try --timing fast", pct);
    else
        snprintf(advice->text, sizeof advice->text,
                 "running at %u%% of real time: this host can hold about --cpu-mhz %u --sst-mhz %u",
                 pct, rate_to_hold(config->cpu_mhz, pct), rate_to_hold(config->sst_mhz, pct));
    return true;
}
