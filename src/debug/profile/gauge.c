#include "debug/profile/gauge.h"

#include "debug/profile/frame.h"

#define INTERVAL_CLK (CLOCK_HZ / 2)

static bool is_named(const char *name, const char *group, const char *member)
{
    size_t length = strlen(group);
    return strncmp(name, group, length) == 0 && strcmp(name + length, member) == 0;
}

static void take_counter(void *user, const char *name, uint64_t value)
{
    GaugeCounters *reading = user;
    if (strcmp(name, "swaps") == 0)
        reading->swaps = value;
    if (strcmp(name, "triangles") == 0)
        reading->triangles = value;
    if (strcmp(name, "ddr.pc.clocks.contention") == 0)
        reading->contention = value;
    for (CpuReason reason = 0; reason < REASON_COUNT; reason++)
        if (is_named(name, "cpu.clocks.", cpu_reason_name(reason)))
            reading->cpu[reason] = value;
    for (SstStage stage = 0; stage < SST_STAGES; stage++) {
        Phrase group = phrase("sst.stages.%s.", sst_stage_name(stage));
        for (SstReason reason = 0; reason < SST_REASONS; reason++)
            if (is_named(name, group.text, sst_reason_name(reason)))
                reading->stages[stage][reason] = value;
    }
}

/* A reset clears the counters, so `now` can be less than `before`. */
static double share(uint64_t now, uint64_t before, Clock clocks)
{
    return now > before ? MIN(percent_of(now - before, clocks), 100) : 0;
}

static void describe_cpu(Phrase *text, const GaugeCounters *now, const GaugeCounters *before)
{
    double shares[REASON_COUNT], busy = 0;
    CpuReason worst = REASON_FETCH;
    for (CpuReason reason = 0; reason < REASON_COUNT; reason++) {
        shares[reason] = share(now->cpu[reason], before->cpu[reason], now->clock - before->clock);
        busy += reason_is_wait(reason) ? 0 : shares[reason];
        if (reason > worst && !reason_is_wait(reason) && shares[reason] > shares[worst])
            worst = reason;
    }
    phrase_add(text, "\nCPU    %3.0f%% busy", busy);
    if (shares[worst] >= 1)
        phrase_add(text, ", %.0f%% %s", shares[worst], cpu_reason_name(worst));
    phrase_add(text, "\n       %3.0f%% waits for the Voodoo, %.0f%% halted",
               shares[REASON_VOODOO_FIFO] + shares[REASON_VOODOO_READ], shares[REASON_HALTED]);
}

static void describe_voodoo(Phrase *text, const GaugeCounters *now, const GaugeCounters *before)
{
    Clock clocks = now->clock - before->clock;
    double busy = 0, most = 0;
    SstReason worst = SST_IDLE;
    for (SstReason reason = SST_WORKING; reason < SST_REASONS; reason++) {
        busy += share(now->stages[SST_STAGE_WALKER][reason],
                      before->stages[SST_STAGE_WALKER][reason], clocks);
        for (SstStage stage = SST_STAGE_JOIN; stage <= SST_STAGE_RETIRE; stage++) {
            double stalled =
                share(now->stages[stage][reason], before->stages[stage][reason], clocks);
            if (sst_is_stall(reason) && stalled > most) {
                most = stalled;
                worst = reason;
            }
        }
    }
    phrase_add(text, "\nVoodoo %3.0f%% busy", busy);
    if (most >= 1)
        phrase_add(text, ", %.0f%% %s", most, sst_reason_name(worst));
    phrase_add(text, "\nDDR    %3.0f%% of the CPU's time contended",
               share(now->contention, before->contention, clocks));
}

static Phrase describe(const GaugeCounters *now, const GaugeCounters *before, Timing timing)
{
    Phrase text = phrase("No swaps or page flips");
    if (now->swaps > before->swaps && now->triangles >= before->triangles) {
        double swaps = (double)(now->swaps - before->swaps);
        text = phrase("%.0f frames a second, %.0f triangles each",
                      swaps * CLOCK_HZ / (double)(now->clock - before->clock),
                      (double)(now->triangles - before->triangles) / swaps);
    } else if (now->flips > before->flips) {
        text = phrase("%.0f frames a second on the VGA", (double)(now->flips - before->flips) *
                                                             CLOCK_HZ /
                                                             (double)(now->clock - before->clock));
    }
    describe_cpu(&text, now, before);
    if (timing == TIMING_EXACT)
        describe_voodoo(&text, now, before);
    else
        phrase_add(&text, "\nStalls need exact timing");
    return text;
}

const char *gauge_text(Gauge *gauge, Machine *machine)
{
    GaugeCounters now = {.clock = z486xl_machine_clock(machine),
                         .flips = machine_vga_flips(machine).count};
    bool begins = !*gauge->text.text || now.clock < gauge->before.clock;
    if (!begins && now.clock - gauge->before.clock < INTERVAL_CLK)
        return gauge->text.text;
    z486xl_machine_counters(machine, take_counter, &now);
    gauge->text = begins ? phrase("Measuring")
                         : describe(&now, &gauge->before, machine_config(machine)->timing);
    gauge->before = now;
    return gauge->text.text;
}
