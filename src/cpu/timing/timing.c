#include "cpu/core.h"
#include "cpu/timing/fixed.h"

const Param cpu_params[] = {
    {"cpu.bus_extra", offsetof(CpuParams, bus_extra), 0, 0, 200, false,
     "clocks added to each line fill"},
    {0},
};

void timing_init(UNUSED Cpu *cpu)
{
}
void timing_free(UNUSED Cpu *cpu)
{
}
void timing_reset(UNUSED Cpu *cpu)
{
}
void timing_forget_blocks(UNUSED Cpu *cpu)
{
}
void timing_drop_reports(UNUSED Cpu *cpu)
{
}
void timing_dma_wrote(UNUSED Cpu *cpu, UNUSED uint32_t address, UNUSED uint32_t size)
{
}

void timing_serialize(Cpu *cpu, State *state)
{
    STATE_ARRAY(state, &cpu->timing, spent);
}

void timing_counters(Cpu *cpu, const Counters *counters)
{
    counters_put(counters, cpu->timing.spent[REASON_HALTED], "cpu.clocks.halted");
}

size_t timing_block_bytes(UNUSED unsigned count)
{
    return 0;
}

static unsigned cost_of(const Insn *insn)
{
    switch (insn->op) {
    case OP_MUL:
    case OP_IMUL:
    case OP_IMUL_SHORT:
    case OP_IN:
    case OP_OUT:
    case OP_INS:
    case OP_OUTS: return 15;
    case OP_DIV:
    case OP_IDIV:
    case OP_INT:
    case OP_IRET: return 39;
    case OP_X87: return 20;
    default: return insn_is_string(insn) ? 5 : insn_has_memory(insn) ? 3 : 1;
    }
}

void timing_prepare(UNUSED Cpu *cpu, Block *block, UNUSED void *room)
{
    unsigned total = 0;
    for (unsigned i = 0; i < block->count; i++)
        block->insns[i].fixed_cycles = (uint16_t)(total += cost_of(&block->insns[i]));
    block->worst_cycles = total + FIXED_JUMP_CYCLES;
}

void timing_block(Cpu *cpu, UNUSED Block *block, const Insn *last)
{
    cpu->cycles += fixed_block_cycles(last, cpu->jumped);
}

void timing_step(Cpu *cpu, const Insn *insn)
{
    cpu->cycles +=
        fixed_block_cycles(insn, cpu->jumped) - (insn->number ? insn[-1].fixed_cycles : 0);
}

void timing_enter_handler(Cpu *cpu)
{
    cpu->cycles += 59;
}

void timing_stall(Cpu *cpu, uint64_t until, Reason reason)
{
    if (until > cpu->cycles) {
        cpu->timing.spent[reason] += until - cpu->cycles;
        cpu->cycles = until;
    }
}

uint64_t timing_window_offer(const Cpu *cpu, UNUSED bool read)
{
    return cpu->cycles;
}

void timing_window_done(Cpu *cpu, bool read, uint64_t cycle)
{
    timing_stall(cpu, cycle + 1, read ? REASON_VOODOO_READ : REASON_VOODOO_FIFO);
}
