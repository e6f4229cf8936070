#include "cpu/timing/rules.h"

#include "cpu/timing/pipeline.h"

const RtlRules cpu_rules[] = {
    /* Measured on nand2mario/z486 f5a7bd8, on a bench whose memory is an L2 that always hits. */
    [CPU_PROFILE_2026_08] = {.fill_beats = 4},
    /* Inferred: read in later sources and counted by hand, since that revision cannot be run. */
    [CPU_PROFILE_XL] = {.has_l2 = true,
                        .fill_beats = 1,
                        .fill_closes = 4,
                        .ports_wait = true,
                        .early_loads = true,
                        .slow_three_part = true,
                        .early_shifts = true},
};

#define FIELD(name) offsetof(CpuParams, name)

/* The L2's latencies are counted from z486_l2_wb_controller.sv and z486_l2_line_axi.sv. */
const Param cpu_params[] = {
    {"cpu.l1_code_kib", FIELD(l1_code_kib), 8, 1, 256, true, "The code L1's size"},
    {"cpu.l1_data_kib", FIELD(l1_data_kib), 8, 1, 256, true, "The data L1's size"},
    {"cpu.tlb_entries", FIELD(tlb_entries), 32, 4, 1024, true, "The TLB's size"},
    {"cpu.store_queue", FIELD(store_queue), 3, 1, MAX_STORE_QUEUE, false,
     "Dwords in the store queue"},
    {"cpu.bus_extra", FIELD(bus_extra), 0, 0, 1000, false,
     "Clocks added to each access to RAM on the CPU bus"},
    {"l2.kib", FIELD(l2_kib), 512, 16, 16384, true, "The L2's size"},
    {"l2.hit", FIELD(l2_hit), 3, 1, 100, false, "Clocks to the data of an L2 hit"},
    {"l2.miss", FIELD(l2_miss), 16, 1, 1000, false,
     "Clocks that an L2 miss takes beyond the DDR's latency"},
    {0},
};
