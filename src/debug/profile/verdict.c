/* The bottleneck is the CPU or the Voodoo, whichever works longer while the other waits. */
#include "debug/profile/frame.h"

const char *profile_bottleneck_name(Bottleneck bottleneck)
{
    static const char *const names[BOTTLENECKS] = {
        "cpu_busy", "voodoo_starved", "voodoo_busy", "ddr_contention", "retrace_wait", "idle"};
    return names[bottleneck];
}

static double percent(const ProfileCounts *sums, Clock clocks)
{
    return percent_of(clocks, sums->clocks);
}

static bool cpu_limits(const ProfileCounts *sums)
{
    return sums->shares[SHARE_CPU_ONLY] >= sums->shares[SHARE_VOODOO_ONLY];
}

static Bottleneck bottleneck_of(const ProfileCounts *sums, bool has_cpu)
{
    const Clock *shares = sums->shares;
    Clock clocks_by_bottleneck[BOTTLENECKS] = {
        [BOTTLENECK_RETRACE_WAIT] = shares[SHARE_RETRACE_WAIT],
        [BOTTLENECK_IDLE] = shares[SHARE_IDLE],
    };
    bool draws = !has_cpu || shares[SHARE_BOTH_BUSY] || shares[SHARE_VOODOO_ONLY];
    Bottleneck limiter = !cpu_limits(sums) ? BOTTLENECK_VOODOO_BUSY
                         : draws           ? BOTTLENECK_VOODOO_STARVED
                                           : BOTTLENECK_CPU_BUSY;
    Clock busy = MAX(shares[SHARE_CPU_ONLY], shares[SHARE_VOODOO_ONLY]) + shares[SHARE_BOTH_BUSY];
    Clock lost = MIN(cpu_limits(sums) ? sums->cpu_contention : sums->voodoo_contention, busy);
    clocks_by_bottleneck[limiter] = busy - lost;
    clocks_by_bottleneck[BOTTLENECK_DDR_CONTENTION] = lost;

    Bottleneck greatest = limiter;
    for (Bottleneck bottleneck = 0; bottleneck < BOTTLENECKS; bottleneck++)
        greatest = clocks_by_bottleneck[bottleneck] > clocks_by_bottleneck[greatest] ? bottleneck
                                                                                     : greatest;
    return greatest;
}

static void add_cpu_detail(ProfileVerdict *verdict, const ProfileCounts *sums)
{
    Clock most = 0;
    phrase_add(&verdict->sentence, "; in all it executes for %.0f%%",
               percent(sums, sums->cpu[REASON_EXECUTING] - sums->polling[REASON_EXECUTING]));
    for (CpuReason reason = REASON_EXECUTING + 1; reason < REASON_COUNT; reason++) {
        Clock clocks = sums->cpu[reason] - sums->polling[reason];
        if (!reason_is_wait(reason) && clocks > most) {
            most = clocks;
            verdict->reason = cpu_reason_name(reason);
        }
    }
    if (most)
        phrase_add(&verdict->sentence, " and loses %.0f%% to %s", percent(sums, most),
                   verdict->reason);
}

static void add_voodoo_detail(ProfileVerdict *verdict, const ProfileCounts *sums)
{
    VoodooCause loss = profile_greatest_loss(sums->voodoo);
    phrase_add(&verdict->sentence, "; in all it shades for %.0f%%",
               percent(sums, sums->voodoo[SST_WORKING]));
    if (!sums->voodoo[loss])
        return;
    verdict->reason = sst_cause_name(loss);
    phrase_add(&verdict->sentence, " and spends %.0f%% on %s", percent(sums, sums->voodoo[loss]),
               verdict->reason);
}

static Phrase summary_of(Bottleneck bottleneck, const ProfileCounts *sums, bool has_cpu)
{
    double cpu = percent(sums, sums->shares[SHARE_CPU_ONLY]);
    double voodoo = percent(sums, sums->shares[SHARE_VOODOO_ONLY]);
    switch (bottleneck) {
    case BOTTLENECK_CPU_BUSY: return phrase("CPU busy: it works for %.0f%% of the time", cpu);
    case BOTTLENECK_VOODOO_STARVED:
        return phrase(has_cpu ? "Voodoo starved: the CPU works alone for %.0f%% of the time"
                              : "Voodoo starved: for %.0f%% of the time it only talks to the host",
                      cpu);
    case BOTTLENECK_VOODOO_BUSY:
        return phrase(has_cpu ? "CPU waiting: the Voodoo works alone for %.0f%% of the time"
                              : "Voodoo busy for %.0f%% of the time",
                      voodoo);
    case BOTTLENECK_DDR_CONTENTION:
        return phrase(
            "DDR contention: waiting for the other ports costs the %s about %.0f%% of the time",
            cpu_limits(sums) ? "CPU" : "Voodoo",
            percent(sums, cpu_limits(sums) ? sums->cpu_contention : sums->voodoo_contention));
    case BOTTLENECK_RETRACE_WAIT:
        return phrase("Retrace wait: for %.0f%% of the time nothing can go on before the retrace",
                      percent(sums, sums->shares[SHARE_RETRACE_WAIT]));
    default:
        return phrase("Idle: for %.0f%% of the time the CPU is halted and nothing is drawn",
                      percent(sums, sums->shares[SHARE_IDLE]));
    }
}

ProfileVerdict profile_verdict(const ProfileCounts *sums, bool has_cpu)
{
    Bottleneck bottleneck = bottleneck_of(sums, has_cpu);
    ProfileVerdict verdict = {bottleneck, NULL, summary_of(bottleneck, sums, has_cpu)};
    if (bottleneck == BOTTLENECK_VOODOO_BUSY)
        add_voodoo_detail(&verdict, sums);
    else if (bottleneck == BOTTLENECK_CPU_BUSY || bottleneck == BOTTLENECK_VOODOO_STARVED)
        add_cpu_detail(&verdict, sums);
    phrase_add(&verdict.sentence, ".");
    return verdict;
}
