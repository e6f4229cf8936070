/*
 * Tells a debugger or a profiler what the CPU does with each of its clocks. While an observer
 * is attached, instructions run one at a time, unless it has a filter. The run is the same, only
 * slower. Without an observer this costs one test for each batch of blocks.
 */
#pragma once

#include "cpu/exec_trace.h"
#include "cpu/stages.h"

typedef enum {
    CPU_STEP_INSN,    /* an instruction, or one element of a REP */
    CPU_STEP_HANDLER, /* the way into an interrupt's handler, or a fault and the way into its */
    CPU_STEP_WAIT,    /* the same instruction waits on: halted, or for the Voodoo */
} CpuStepKind;

enum { CPU_NO_PORT = -1, CPU_NO_VECTOR = -1 };

/*
 * Steps follow each other without a gap: each begins `clocks` after the one before. A step is told
 * as it begins, with its effect already taken; only a wait for the Voodoo is told when it is over.
 * How a halt is cut into steps depends on how the run is cut.
 */
typedef struct CpuStep {
    CpuStepKind kind;
    Clock clock;
    uint32_t clocks;
    /* Cycles by Reason, which are clocks at 100 MHz; then, under exact timing, the events. */
    uint32_t counts[CPU_COUNTERS];

    /* The instruction's place. For an interrupt, where it will return to. */
    uint16_t cs;
    uint32_t eip, linear;
    bool code32;
    /* Where it leaves the CPU. */
    uint16_t next_cs;
    uint32_t next_linear;

    uint8_t op;      /* an Operation, for CPU_STEP_INSN */
    uint8_t length;  /* of the instruction; 0 for a handler */
    bool unfinished; /* more elements of the REP follow */
    int vector;      /* of the handler, or of an INT */
    int port;        /* that it reads or writes */
    uint8_t port_bytes;
    bool port_written;

    /* Under exact timing. They are valid during the call only. */
    const CpuAccess *loads, *stores;
    unsigned load_count, store_count;
    bool miss_pending; /* a load has missed the L1, and the next step does the waiting */
    uint32_t x87_wait; /* how much of counts[REASON_X87] went to an earlier instruction's work */
    bool leads_x87;    /* most of the work that the x87 has left is this instruction's */
} CpuStep;

/* It changes nothing in a run, and must not run the CPU. A loaded state has no observer. */
typedef struct CpuObserver {
    void *user;
    void (*step)(void *user, const CpuStep *step); /* NULL to stop */
} CpuObserver;

/* Between runs. */
void cpu_observe(Cpu *cpu, CpuObserver observer);

enum { WATCH_CODE = 1 << 0, WATCH_READS = 1 << 1, WATCH_WRITES = 1 << 2 };

typedef struct CpuWatchpoint {
    unsigned kinds;
    uint32_t first, count; /* linear addresses */
} CpuWatchpoint;

/*
 * As cpu_observe(), but the CPU keeps its fast paths. It borrows the list, and is sure to tell only
 * the steps that
 *
 *   - lead to watched code, or access watched memory;
 *   - use a port, write to the Voodoo, load CS or enter a handler;
 *   - last until the next event or the end of the run.
 *
 * They have no counts. The last of a block has no place, begins in its last cycle, and has the
 * accesses of the whole block.
 */
void cpu_observe_filtered(Cpu *cpu, CpuObserver observer, const CpuWatchpoint *list, size_t count);

/* An observer may end the run sooner, at any clock after its step's first. */
void cpu_end_run_at(Cpu *cpu, Clock clock);

/* As in reports: "l2_miss". */
const char *cpu_reason_name(CpuReason reason);

/* The rest is for the CPU's own files, which call it only while an observer is attached. */
enum { FILTER_GRANULE_BYTES = 128, FILTER_GRANULES = 1024 };

typedef struct StepFilter {
    bool is_on;
    const CpuWatchpoint *list;
    size_t count;
    /* By linear address: a block that begins in this granule may hold watched code. */
    bool near_code[FILTER_GRANULES];
} StepFilter;

typedef struct Observation {
    CpuObserver observer;
    CpuStep step;
    CpuClockWatch watch;
    StepFilter filter;
} Observation;

bool cpu_filter_matches(const StepFilter *filter, unsigned kind, uint32_t linear, uint32_t bytes);

/* For no more bytes than a block has. */
static ALWAYS_INLINE bool filter_has_code(const StepFilter *filter, uint32_t linear, uint32_t bytes)
{
    return UNLIKELY(filter->near_code[linear / FILTER_GRANULE_BYTES % FILTER_GRANULES]) &&
           cpu_filter_matches(filter, WATCH_CODE, linear, bytes);
}

void cpu_observe_position(Cpu *cpu, const Insn *insn);
/* These two charge for what has run, in place of cpu_timing_charge_one() and
 * cpu_timing_enter_handler(). */
void cpu_observe_insn(Cpu *cpu, const Insn *insn);
void cpu_observe_handler(Cpu *cpu, uint8_t vector);
/* With a filter, for a block that has run: before it is charged for, and after. */
void cpu_observe_accesses(Cpu *cpu);
void cpu_observe_block(Cpu *cpu);
void cpu_observe_wait(Cpu *cpu, uint64_t first_cycle, CpuReason reason);
