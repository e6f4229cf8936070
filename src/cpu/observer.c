#include "cpu/inspect.h"
#include "cpu/interrupt.h"
#include "cpu/timing/x87_timing.h"

void cpu_observe(Cpu *cpu, CpuObserver observer)
{
    cpu->observation.observer = observer;
    cpu->observation.filter.is_on = false;
    cpu->observation.filter.count = 0;
    cpu_observe_position(cpu, NULL);
}

static void mark_code(StepFilter *filter, const CpuWatchpoint *code)
{
    _Static_assert((int)BLOCK_MAX_BYTES <= FILTER_GRANULE_BYTES, "a block spans two granules");
    uint32_t before = code->first / FILTER_GRANULE_BYTES - 1;
    for (uint32_t i = 0; i < MIN(code->count / FILTER_GRANULE_BYTES + 3, FILTER_GRANULES); i++)
        filter->near_code[(before + i) % FILTER_GRANULES] = true;
}

void cpu_observe_filtered(Cpu *cpu, CpuObserver observer, const CpuWatchpoint *list, size_t count)
{
    cpu_observe(cpu, observer);
    StepFilter *filter = &cpu->observation.filter;
    *filter = (StepFilter){.is_on = true, .list = list, .count = count};
    cpu->observation.step = (CpuStep){.port = CPU_NO_PORT};
    unsigned kinds = 0;
    for (const CpuWatchpoint *point = list; point < list + count; point++) {
        kinds |= point->kinds;
        if (point->kinds & WATCH_CODE)
            mark_code(filter, point);
    }
    /* A watched page has no entry there, so that its accesses take the general form. */
    if (kinds & (WATCH_READS | WATCH_WRITES))
        cpu_paging_drop_host_tlb(cpu);
}

bool cpu_filter_matches(const StepFilter *filter, unsigned kind, uint32_t linear, uint32_t bytes)
{
    for (size_t i = 0; i < filter->count; i++) {
        const CpuWatchpoint *point = &filter->list[i];
        if (point->kinds & kind &&
            (linear - point->first < point->count || point->first - linear < bytes))
            return true;
    }
    return false;
}

void cpu_end_run_at(Cpu *cpu, Clock clock)
{
    cpu->run_end = MIN(cpu->run_end, clock);
    cpu->cycle_limit = MIN(cpu->cycle_limit, cycle_of_clock(cpu, clock));
    cpu->exit_block = true;
}

/* An instruction is about to run, or with NULL, whatever comes next at CS:EIP. */
void cpu_observe_position(Cpu *cpu, const Insn *insn)
{
    CpuStep *step = &cpu->observation.step;
    step->cs = cpu->segments[CS].selector;
    step->eip = insn ? cpu->block_eip + insn->offset : cpu->eip;
    step->linear = cpu->segments[CS].base + step->eip;
    step->code32 = cpu->code_mode & MODE_CODE32;
    step->length = insn ? insn->length : 0;
    step->port = CPU_NO_PORT;
}

void cpu_observe_accesses(Cpu *cpu)
{
    CpuStep *step = &cpu->observation.step;
    const ExecTrace *trace = &cpu->trace;
    step->loads = trace->loads.entries;
    step->stores = trace->stores.entries;
    step->load_count = trace->loads.end ? (unsigned)(trace->loads.end - step->loads) : 0;
    step->store_count = trace->stores.end ? (unsigned)(trace->stores.end - step->stores) : 0;
}

static void note_counts(Cpu *cpu, uint64_t first_cycle, CpuReason reason)
{
    CpuStep *step = &cpu->observation.step;
    step->miss_pending = false;
    if (step->kind != CPU_STEP_WAIT && cpu->config.timing == TIMING_EXACT) {
        step->miss_pending = cpu_load_is_missing(cpu);
        memcpy(step->counts, cpu_memo_counts(&cpu->timing.memo), sizeof step->counts);
    } else {
        memset(step->counts, 0, sizeof step->counts);
        step->counts[reason] = (uint32_t)(cpu->cycles - first_cycle);
    }
}

static void tell(Cpu *cpu, CpuStepKind kind, uint64_t first_cycle, CpuReason reason)
{
    CpuStep *step = &cpu->observation.step;
    step->kind = kind;
    step->clock = clock_of_cycle(cpu, first_cycle);
    step->clocks = (uint32_t)(cpu_clock(cpu) - step->clock);
    step->unfinished = cpu->repeating;
    step->next_cs = cpu->segments[CS].selector;
    step->next_linear = cpu->segments[CS].base + cpu->eip;
    if (!is_filtered(cpu))
        note_counts(cpu, first_cycle, reason);
    cpu->observation.observer.step(cpu->observation.observer.user, step);
    step->port = CPU_NO_PORT;
    step->x87_wait = step->leads_x87 = 0;
    step->load_count = step->store_count = 0;
}

/* The cycle in which the x87 finishes what it has been given. */
static uint64_t x87_done_cycle(const Cpu *cpu)
{
    return cpu->cycles + (uint64_t)MAX(x87_timing_done(cpu_memo_state(&cpu->timing.memo)), 0);
}

static void note_x87_work(Cpu *cpu, uint64_t first_cycle, uint64_t done_before)
{
    CpuStep *step = &cpu->observation.step;
    uint64_t earlier_done = MAX(done_before, cpu->cycles);
    step->x87_wait =
        (uint32_t)MIN(cpu_memo_counts(&cpu->timing.memo)[REASON_X87], done_before - first_cycle);
    step->leads_x87 = x87_done_cycle(cpu) > earlier_done + (earlier_done - cpu->cycles);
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

void cpu_observe_insn(Cpu *cpu, const Insn *insn)
{
    CpuStep *step = &cpu->observation.step;
    uint64_t first_cycle = cpu->cycles;
    bool follows_x87 = cpu->config.timing == TIMING_EXACT && !is_filtered(cpu);
    uint64_t x87_done = follows_x87 ? x87_done_cycle(cpu) : 0;
    cpu_observe_accesses(cpu);
    cpu_timing_charge_one(cpu, insn);
    if (is_filtered(cpu) && !passes_filter(cpu) && cpu->cycles < cpu->cycle_limit)
        return;
    if (follows_x87)
        note_x87_work(cpu, first_cycle, x87_done);
    step->op = insn->op;
    step->vector = vector_of(cpu, insn);
    tell(cpu, CPU_STEP_INSN, first_cycle, REASON_EXECUTING);
}

void cpu_observe_block(Cpu *cpu)
{
    cpu->observation.step.vector = CPU_NO_VECTOR;
    tell(cpu, CPU_STEP_INSN, cpu->cycles - 1, REASON_EXECUTING);
}

void cpu_observe_handler(Cpu *cpu, uint8_t vector)
{
    CpuStep *step = &cpu->observation.step;
    uint64_t first_cycle = cpu->cycles;
    cpu_observe_accesses(cpu);
    cpu_timing_enter_handler(cpu);
    step->length = 0;
    step->vector = vector;
    tell(cpu, CPU_STEP_HANDLER, first_cycle, REASON_EXECUTING);
}

void cpu_observe_wait(Cpu *cpu, uint64_t first_cycle, CpuReason reason)
{
    CpuStep *step = &cpu->observation.step;
    step->load_count = step->store_count = 0;
    step->vector = CPU_NO_VECTOR;
    if (cpu->cycles > first_cycle && !is_filtered(cpu))
        tell(cpu, CPU_STEP_WAIT, first_cycle, reason);
}
