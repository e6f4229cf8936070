#include "cpu/timing/rules.h"

#include "cpu/timing/pipeline.h"

/* 2026-08 is nand2mario/z486 f5a7bd8, and xl is 53dc450 behind the XL's L2. */
RtlRules cpu_rules_of(const CpuConfig *config)
{
    const CpuParams *params = &config->params;
    RtlRules off = params->rules_off | (params->rmw_reread ? 0 : RULE_RMW_REREAD);
    RtlRules added =
        params->wide_decode * RULE_WIDE_DECODE | params->predict_jumps * RULE_PREDICT_JUMPS |
        params->no_interlocks * RULE_NO_INTERLOCKS | params->one_step * RULE_ONE_STEP |
        params->x87_direct * RULE_X87_DIRECT | params->x87_one_step * RULE_X87_ONE_STEP;
    return (config->profile == CPU_PROFILE_XL ? RULES_ALL & ~off : 0) | added;
}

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
    {"cpu.rmw_reread", FIELD(rmw_reread), 1, 0, 1, false,
     "Whether a refused fast read-modify-write reads its operand again"},
    {"cpu.wide_decode", FIELD(wide_decode), 0, 0, 1, false,
     "Whether D1 and D2 each take any instruction in one clock"},
    {"cpu.predict_jumps", FIELD(predict_jumps), 0, 0, 1, false,
     "Whether every jump's target is decoded ahead, and issues in its delay slot"},
    {"cpu.no_interlocks", FIELD(no_interlocks), 0, 0, 1, false,
     "Whether results are forwarded, so that no dependence stops chaining"},
    {"cpu.one_step", FIELD(one_step), 0, 0, 1, false,
     "Whether an instruction takes one step of microcode, beside its accesses"},
    {"cpu.x87_direct", FIELD(x87_direct), 0, 0, 1, false,
     "Whether x87 arithmetic, loads and stores are queued, with no handshake"},
    {"cpu.x87_one_step", FIELD(x87_one_step), 0, 0, 1, false,
     "Whether the x87 converts at once and computes anything in one step"},
    {"l2.kib", FIELD(l2_kib), 512, 16, 16384, true, "The L2's size"},
    {"l2.hit", FIELD(l2_hit), 3, 1, 100, false, "Clocks to the data of an L2 hit"},
    {"l2.miss", FIELD(l2_miss), 16, 1, 1000, false,
     "Clocks that an L2 miss takes beyond the DDR's latency"},
    {0},
};
