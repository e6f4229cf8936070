#include "cpu/interrupt.h"
#include "cpu/timing/charge.h"

void cpu_observe(Cpu *cpu, CpuObserver observer)
{
    cpu->observation.observer = observer;
    observe_place(cpu, NULL);
}

const char *cpu_reason_name(Reason reason)
{
#define REASON_NAME(name, key) #key,
    static const char *const names[REASON_COUNT] = {REASONS(REASON_NAME)};
    return names[reason];
}

/* An instruction is about to run, or with NULL, whatever comes next at CS:EIP. */
void observe_place(Cpu *cpu, const Insn *insn)
{
    CpuStep *step = &cpu->observation.step;
    step->cs = cpu->segments[CS].selector;
    step->eip = insn ? cpu->block_eip + insn->offset : cpu->eip;
    step->linear = cpu->segments[CS].base + step->eip;
    step->code32 = cpu->code_mode & MODE_CODE32;
    step->length = insn ? insn->length : 0;
    step->port = CPU_NO_PORT;
}

static void note_accesses(CpuStep *step, const Reports *reports)
{
    step->loads = reports->loads.entries;
    step->stores = reports->stores.entries;
    step->load_count = reports->loads.end ? (unsigned)(reports->loads.end - step->loads) : 0;
    step->store_count = reports->stores.end ? (unsigned)(reports->stores.end - step->stores) : 0;
}

static void tell(Cpu *cpu, CpuStepKind kind, uint64_t first_cycle, Reason reason)
{
    CpuStep *step = &cpu->observation.step;
    step->kind = kind;
    step->clock = clock_of_cycle(cpu, first_cycle);
    step->clocks = (uint32_t)(cpu_clock(cpu) - step->clock);
    step->unfinished = cpu->repeating;
    step->miss_pending = false;
    if (kind != CPU_STEP_WAIT && cpu->config.timing == TIMING_EXACT) {
        const Port *port = &memo_pipeline(&cpu->timing.memo)->port;
        step->miss_pending = port->optimistic && port->outcome & OUTCOME_L1_MISS;
        memcpy(step->tally, memo_latest(&cpu->timing.memo), sizeof step->tally);
    } else {
        memset(step->tally, 0, sizeof step->tally);
        step->tally[reason] = (uint32_t)(cpu->cycles - first_cycle);
    }
    cpu->observation.observer.step(cpu->observation.observer.user, step);
    step->port = CPU_NO_PORT;
}

static int vector_of(const Cpu *cpu, const Insn *insn)
{
    switch (insn->op) {
    case OP_INT: return (uint8_t)insn->immediate;
    case OP_INT3: return VECTOR_BREAKPOINT;
    case OP_INTO: return cpu->jumped ? VECTOR_OVERFLOW : CPU_NO_VECTOR;
    case OP_ICEBP: return VECTOR_DEBUG;
    default: return CPU_NO_VECTOR;
    }
}

void observe_insn(Cpu *cpu, const Insn *insn)
{
    CpuStep *step = &cpu->observation.step;
    uint64_t first_cycle = cpu->cycles;
    note_accesses(step, &cpu->reports);
    charge_one(cpu, insn);
    step->op = insn->op;
    step->vector = vector_of(cpu, insn);
    tell(cpu, CPU_STEP_INSN, first_cycle, REASON_EXECUTING);
}

void observe_handler(Cpu *cpu, uint8_t vector)
{
    CpuStep *step = &cpu->observation.step;
    uint64_t first_cycle = cpu->cycles;
    note_accesses(step, &cpu->reports);
    timing_enter_handler(cpu);
    step->length = 0;
    step->vector = vector;
    tell(cpu, CPU_STEP_HANDLER, first_cycle, REASON_EXECUTING);
}

void observe_wait(Cpu *cpu, uint64_t first_cycle, Reason reason)
{
    CpuStep *step = &cpu->observation.step;
    step->load_count = step->store_count = 0;
    step->vector = CPU_NO_VECTOR;
    if (cpu->cycles > first_cycle)
        tell(cpu, CPU_STEP_WAIT, first_cycle, reason);
}
