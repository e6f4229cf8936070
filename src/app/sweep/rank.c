/* `sweep --rank`: a row for each cost of the hardware, made as small as its parameters allow. */
#include <stdlib.h>

#include "app/sweep/sweep.h"

typedef struct IdealCost {
    const char *name, *settings;
    bool needs_cpu;
} IdealCost;

static const IdealCost costs[] = {
    {"microcode", "cpu.one_step=1", true},
    {"branches", "cpu.predict_jumps=1", true},
    {"decode", "cpu.wide_decode=1", true},
    {"interlocks", "cpu.no_interlocks=1", true},
    {"x87_handshake", "cpu.x87_direct=1", true},
    {"x87", "cpu.x87_direct=1 cpu.x87_one_step=1", true},
    {"code_l1", "cpu.l1_code_kib=256", true},
    {"data_l1", "cpu.l1_data_kib=256", true},
    {"tlb", "cpu.tlb_entries=1024", true},
    {"store_queue", "cpu.store_queue=8", true},
    {"l2_hit", "l2.hit=1", true},
    {"l2_miss", "l2.kib=16384 l2.miss=1", true},
    {"walker_clips", "sst.clip_walk=1", false},
    {"walker_skips", "sst.clip_walk=1 sst.skip_empty=1", false},
    {"fifo", "sst.fifo=1024", false},
    {"pixels_in_flight", "sst.credits=256 sst.rob=256 sst.replay_queue=256", false},
    {"texture_cache", "sst.texture_cache_kib=128 sst.texture_fills=16", false},
    {"read_caches", "sst.read_cache_kib=64 sst.read_fills=16", false},
    {"ddr_latency", "ddr.latency=1 ddr.jitter=0 ddr.slow_delay=0", false},
    {"ddr_writes", "ddr.writes=64 ddr.write_interval=1", false},
    {"ddr_contention", "ddr.burst=0", true},
};

void sweep_rank_axis(SweepAxis *axis, bool has_cpu)
{
    *axis = (SweepAxis){.name = "ideal", .is_rank = true};
    for (const IdealCost *cost = costs; cost < costs + COUNT_OF(costs); cost++)
        if (has_cpu || !cost->needs_cpu)
            snprintf(axis->values[axis->count++], SWEEP_WORD_BYTES, "%s", cost->name);
}

const char *sweep_rank_settings(const char *name)
{
    for (const IdealCost *cost = costs; cost < costs + COUNT_OF(costs); cost++)
        if (strcmp(cost->name, name) == 0)
            return cost->settings;
    return "";
}

static int by_gain(const void *one, const void *other)
{
    const SweepRow *a = one, *b = other;
    if (a->speed_up != b->speed_up)
        return a->speed_up > b->speed_up ? -1 : 1;
    return strcmp(a->values[0], b->values[0]);
}

void sweep_rank_rows(Sweep *sweep, SweepAxis *axis)
{
    SweepRow *rows = sweep->rows + sweep->first_in_grid;
    qsort(rows, axis->count, sizeof *rows, by_gain);
    for (size_t i = 0; i < axis->count; i++)
        memcpy(axis->values[i], rows[i].values[0], SWEEP_WORD_BYTES);
}
