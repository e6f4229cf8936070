/* The CPU's state, shared by the files of this block and by its tests. */
#pragma once

#include <setjmp.h>

#include "cpu/blocks.h"
#include "cpu/decode.h"
#include "cpu/devices.h"
#include "cpu/exec_trace.h"
#include "cpu/flags.h"
#include "cpu/idle.h"
#include "cpu/observer.h"
#include "cpu/paging.h"
#include "cpu/timing/timing.h"

enum { BOARD_MHZ = CLOCKS_PER_US };

#define CR0_PE (1u << 0)
#define CR0_MP (1u << 1)
#define CR0_EM (1u << 2)
#define CR0_TS (1u << 3)
#define CR0_ET (1u << 4)
#define CR0_NE (1u << 5)
#define CR0_WP (1u << 16)
#define CR0_AM (1u << 18)
#define CR0_NW (1u << 29)
#define CR0_CD (1u << 30)
#define CR0_PG (1u << 31)

enum {
    CR4_VME = 1 << 0,
    CR4_PVI = 1 << 1,
    CR4_TSD = 1 << 2,
    CR4_DE = 1 << 3,
    CR4_PSE = 1 << 4,
    CR4_MCE = 1 << 6
};

/* In EDX after a reset: an early 486DX, and a P54C. */
enum { SIGNATURE_486 = 0x0402, SIGNATURE_PENTIUM = 0x052C };

/* A segment register, with the descriptor that it was loaded from. */
typedef struct Segment {
    /* Derived: offsets below these may be read, or written, with no further check. */
    uint64_t read_end, write_end;
    uint32_t base, limit;
    uint16_t selector;
    uint16_t rights; /* bits 55:40 of the descriptor, less the limit */
} Segment;

typedef struct DescriptorTable {
    uint32_t base;
    uint16_t limit;
} DescriptorTable;

typedef struct Exception {
    uint8_t vector;
    bool has_code;
    uint16_t code;
} Exception;

/* What the CPU is entering the handler of, when it is not running an instruction. */
typedef enum { ENTERING_NOTHING, ENTERING_INTERRUPT, ENTERING_EXCEPTION } Entering;

/* Cycles to clocks, when the CPU is slowed or sped up: a ratio, and where it last changed. */
typedef struct CpuRate {
    uint32_t mhz, throttle_mhz;
    uint64_t origin_cycle;
    Clock origin_clock;
} CpuRate;

struct Cpu {
    /* What a program can see. */
    union {
        uint32_t registers[NO_OPERAND / 4 + 1];
        struct {
            uint32_t eax, ecx, edx, ebx, esp, ebp, esi, edi;
        };
    };
    uint32_t eip; /* while an instruction runs, that of the next */
    Flags flags;
    uint32_t eflags; /* less the arithmetic flags */
    uint8_t cpl;
    Segment segments[SEGMENT_COUNT], ldtr, tr;
    DescriptorTable tables[2];
    uint32_t cr0, cr2, cr3, cr4;
    uint64_t time_stamp_origin; /* the cycle at which the counter was 0 */
    uint32_t dr[8], test_registers[8];
    X87 x87;

    /* State between instructions. */
    bool interrupt_line;
    bool halted;
    bool ignores_x87_error;
    bool interrupts_inhibited; /* no interrupt may come before the next instruction */
    bool repeating;            /* between two elements of a REP */
    uint32_t debug_causes;     /* DR6 bits for a trap that is due */

    uint64_t cycles; /* the CPU is busy until this one. idle.c compares all fields above it */
    uint64_t instructions;
    CpuRate rate;

    /* Derived from the above by cpu_mode_changed(). */
    unsigned code_mode;
    uint32_t stack_mask;
    const HostTlbEntry *host_data_tlb, *host_code_tlb;
    bool debug_checks; /* single steps, breakpoints or alignment checks are on: no fast paths */

    /* The block being run. None of this outlives it. */
    Block *block;
    uint32_t block_eip;
    const Insn *untimed;  /* the first instruction not yet charged for */
    const Insn *insn;     /* the one in exec/, if any */
    uint32_t restart_eip; /* where a fault returns to */
    bool jumped;
    bool exit_block; /* return to the run loop after this instruction */
    uint64_t cycle_limit;
    Clock run_end; /* of cpu_run(); an observer can bring it forward */
    Entering entering;
    Exception exception, raised;
    sigjmp_buf abort_point;

    uint8_t *ram;
    Memory *memory;
    Scheduler *scheduler;
    Log *log;
    CpuConfig config;
    CpuPins pins;
    Observation observation;

    CpuTiming timing;
    Blocks blocks;
    Paging paging;
    Devices devices;
    Idle idle;
    ExecTrace trace;
};

/* To be called after a change to CS, SS, CPL, CR0, DR7 or a system flag. */
void cpu_mode_changed(Cpu *cpu);

static inline bool is_observed(const Cpu *cpu)
{
    return UNLIKELY(cpu->observation.observer.step != NULL);
}

/* The observer is told of only a few steps, so the fast paths stay. */
static inline bool is_filtered(const Cpu *cpu)
{
    return UNLIKELY(cpu->observation.filter.is_on);
}

/* For what has just run. Ports, the Voodoo, loads of CS and watched memory all end a block. */
static ALWAYS_INLINE bool passes_filter(const Cpu *cpu)
{
    return cpu->exit_block ||
           filter_has_code(&cpu->observation.filter, cpu->segments[CS].base + cpu->eip, 1);
}

static inline bool is_pentium(const Cpu *cpu)
{
    return cpu->config.model == CPU_PENTIUM;
}

static inline uint32_t cpu_eflags(const Cpu *cpu)
{
    return cpu->eflags | flags_pack(&cpu->flags);
}

/* Replaces the flags in `mask`, with no check of privilege. */
void cpu_set_eflags(Cpu *cpu, uint32_t value, uint32_t mask);

static inline bool in_protected_mode(const Cpu *cpu)
{
    return cpu->cr0 & CR0_PE;
}

static inline bool in_v86_mode(const Cpu *cpu)
{
    return cpu->eflags & FLAG_VM;
}

static inline bool uses_descriptors(const Cpu *cpu)
{
    return in_protected_mode(cpu) && !in_v86_mode(cpu);
}

static inline unsigned cpu_iopl(const Cpu *cpu)
{
    return (cpu->eflags & FLAG_IOPL) >> FLAG_IOPL_SHIFT;
}

static ALWAYS_INLINE uint32_t read_register(const Cpu *cpu, Operand name, unsigned size)
{
    const uint8_t *bytes = (const uint8_t *)cpu->registers + name;
    return size == 4 ? load_le32(bytes) : size == 2 ? load_le16(bytes) : *bytes;
}

/* Always stores the whole register: a host stalls when it loads more than it has just stored. */
static ALWAYS_INLINE void write_register(Cpu *cpu, Operand name, uint32_t value, unsigned size)
{
    uint8_t *at = (uint8_t *)cpu->registers + name;
    if (size == 1 && UNLIKELY(name & AH)) {
        at--;
        value = (load_le32(at) & ~0xFF00u) | (value & 0xFF) << 8;
    } else {
        value = (load_le32(at) & ~size_mask(size)) | (value & size_mask(size));
    }
    /* Otherwise the compiler sees which bytes stay, and stores only the others. */
    if (size < 4)
        OPAQUE(value);
    store_le32(at, value);
}

/* Adds to the part of an index, count or stack register that the mask says is in use. */
static inline uint32_t add_within(uint32_t value, uint32_t delta, uint32_t mask)
{
    return (value & ~mask) | ((value + delta) & mask);
}

static inline uint8_t current_insn_number(const Cpu *cpu)
{
    return cpu->insn ? cpu->insn->number : 0;
}

static inline void trace_dynamic_of(Cpu *cpu, unsigned insn, unsigned value)
{
    cpu->trace.dynamic[insn] |= (uint16_t)value;
    cpu->trace.needs_clearing = true;
}

static inline void trace_dynamic(Cpu *cpu, unsigned value)
{
    trace_dynamic_of(cpu, current_insn_number(cpu), value);
}

static inline Clock clock_of_cycle(const Cpu *cpu, uint64_t cycle)
{
    const CpuRate *rate = &cpu->rate;
    uint64_t cycles = cycle - rate->origin_cycle;
    return rate->origin_clock +
           (rate->mhz == BOARD_MHZ ? cycles : scale_down(cycles, BOARD_MHZ, rate->mhz));
}

/* The first cycle that begins no sooner than the clock. */
static inline uint64_t cycle_of_clock(const Cpu *cpu, Clock clock)
{
    const CpuRate *rate = &cpu->rate;
    Clock clocks = MAX(clock, rate->origin_clock) - rate->origin_clock;
    return rate->origin_cycle +
           (rate->mhz == BOARD_MHZ ? clocks : scale_up(clocks, rate->mhz, BOARD_MHZ));
}

static inline Clock cpu_clock(const Cpu *cpu)
{
    return clock_of_cycle(cpu, cpu->cycles);
}
