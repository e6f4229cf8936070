/*
 * The tags of the L1s, the TLB and the L2: everything in the timing model that depends on data
 * addresses. The pipeline model reaches them only through probes. A probe makes an access, updates
 * the tags, and returns a small result, such as "missed the L1 and hit the L2".
 */
#pragma once

#include "cpu/exec_trace.h"
#include "cpu/timing/tags.h"
#include "mem/l2.h"

enum { L1_LINE_BITS = 4, L1_LINE_BYTES = 1 << L1_LINE_BITS };

/* A probe returns an outcome (below), unless its comment names another result. */
typedef enum {
    PROBE_LOAD,  /* the instruction's next load in the trace; see access_argument() */
    PROBE_STORE, /* its next store */
    PROBE_FETCH, /* the line at a linear address, with ARGUMENT_PAGED */
    PROBE_WALK, /* a step of a walk, with the instruction, and with the page if it is for a fetch */
    PROBE_AGAIN,       /* the current access once more, after its page walk */
    PROBE_SECOND_HALF, /* the rest of the current access, which crosses a dword */
    PROBE_WRITE_BACK,  /* a store to the current access's address */
    PROBE_DYNAMIC,     /* returns ExecTrace.dynamic of the instruction with this number */
    PROBE_STORED_LINE, /* returns the linear address of the current access's line */
    PROBE_DDR_READ,    /* returns a latency. The argument is 8 times the clock, plus the beats */
    PROBE_DDR_WRITE,
    PROBE_EARLY_LOAD, /* the next load, by the load pipe. Returns an EarlyResult */
    PROBE_EARLY_RMW,  /* the same for a read-modify-write, whose load stays next unless it hits */
    PROBE_LOAD_AHEAD, /* the next load, which stays the next */
    PROBE_SLOW_LOAD,  /* the current access, which missed in the load pipe */
    PROBE_FAST_STORE, /* the next store, which the load pipe has translated already */
    PROBE_FLUSH_TLB,  /* any flush that the instruction made; returns 0 */
} ProbeKind;

typedef enum { EARLY_HIT, EARLY_MISS, EARLY_REFUSED } EarlyResult;

enum {
    ARGUMENT_INSN = 0xFF,
    ARGUMENT_DURING_SNOOP = 1 << 2, /* a fetch reads the old tag as the last store clears it */
    ARGUMENT_PAGED = 1 << 3,
    ARGUMENT_ACCESS_PAGED = 1 << 8,
    ARGUMENT_STORE = 1 << 9,
    /* The load pipe shares the L1's read port with the last store, on a condition. */
    ARGUMENT_IF_OTHER_SET = 1 << 10,
    ARGUMENT_IF_SAME_DWORD = 1 << 11,
    ARGUMENT_FILLING = 1 << 10, /* for a store: the last line to miss the code L1 is on its way */
    ARGUMENT_IF_ANY = ARGUMENT_IF_OTHER_SET | ARGUMENT_IF_SAME_DWORD,
};
enum { ARGUMENT_WALK_STEP = 3, ARGUMENT_FOR_FETCH = 1 << 2, ARGUMENT_WALK_INSN_SHIFT = 3 };

/* The accesses of a page walk, in order. It always writes both entries back, with their marks. */
enum { WALK_READ_DIRECTORY, WALK_READ_TABLE, WALK_MARK_DIRECTORY, WALK_MARK_TABLE, WALK_STEPS };

/* What serves an access that goes out on the CPU bus. Saved states hold these numbers. */
typedef enum {
    BUS_L2_HIT = L2_HIT,
    BUS_L2_MISS = L2_MISS,
    BUS_L2_MISS_DIRTY = L2_MISS_DIRTY,
    BUS_ROM, /* the DDR, bypassing the L2 */
    BUS_UNCACHED,
    BUS_VGA_PACKED,
    BUS_VGA_PLANES,
    BUS_WINDOW, /* the Voodoo */
    BUS_PORT,
} BusCycle;

/* Direct cycles bypass the L1 and the store queue. Those to devices bypass the memory too. */
#define DEVICE_CYCLES (1 << BUS_WINDOW | 1 << BUS_PORT)
#define DIRECT_CYCLES                                                                              \
    (1 << BUS_UNCACHED | 1 << BUS_VGA_PACKED | 1 << BUS_VGA_PLANES | DEVICE_CYCLES)

/* The outcome of an access. A simple hit is 0. */
enum {
    OUTCOME_TLB_MISS = 1 << 0,
    OUTCOME_CROSSES = 1 << 1, /* a dword boundary */
    OUTCOME_L1_MISS = 1 << 2,
    OUTCOME_SAME_DWORD = 1 << 3, /* as the store before */
    OUTCOME_CODE_PAGE = 1 << 4,  /* it is to the page of the running code */
    OUTCOME_HIT_CODE = 1 << 5,   /* a store dropped a line of the code L1 */
    OUTCOME_ABSENT = 1 << 6,     /* the entry is not present, so the walk ends */
    OUTCOME_DROPPED = 1 << 7,    /* a store that goes nowhere */
    OUTCOME_CYCLE_SHIFT = 8,
    OUTCOME_DETAIL_SHIFT = 12, /* the beat that brings a miss's dword, or a device's clocks */
};

enum { EARLY_TLB_ENTRIES = 32 };

typedef struct Caches {
    uint64_t stamp; /* the time for the tags' replacement order; it counts probes */
    Tags code, data, tlb;
    uint32_t tlb_frames[MAX_SLOTS];
    L2 l2;
    uint32_t early_tlb[EARLY_TLB_ENTRIES]; /* page numbers, or NO_KEY */
    RtlRules rules;
    CpuAccess current;                          /* the access that was probed last */
    uint32_t last_stored_dword, last_code_miss; /* the second is a line's number */
} Caches;

void cpu_caches_init(Caches *caches, const CpuParams *params, RtlRules rules);

void cpu_caches_serialize(Caches *caches, State *state);
/* Carries out ExecTrace.flushed_page. */
void cpu_caches_flush_tlb(Cpu *cpu);
void cpu_caches_dma_wrote(Caches *caches, uint32_t address, uint32_t size);

uint32_t cpu_caches_probe(Cpu *cpu, ProbeKind kind, uint32_t argument);

static inline unsigned fill_beats(RtlRules rules)
{
    return rules & RULE_WIDE_FILL ? 1 : L1_LINE_BYTES / 4;
}

static inline uint32_t access_argument(unsigned insn, uint32_t code_address, bool paged)
{
    return (code_address & -(uint32_t)PAGE_BYTES) | (paged ? ARGUMENT_ACCESS_PAGED : 0) | insn;
}

static inline uint32_t outcome_of_cycle(BusCycle cycle, unsigned detail)
{
    return (uint32_t)cycle << OUTCOME_CYCLE_SHIFT | detail << OUTCOME_DETAIL_SHIFT;
}

static inline BusCycle outcome_cycle(uint32_t outcome)
{
    return bits(outcome, OUTCOME_DETAIL_SHIFT - 1, OUTCOME_CYCLE_SHIFT);
}

static inline unsigned outcome_detail(uint32_t outcome)
{
    return outcome >> OUTCOME_DETAIL_SHIFT;
}

/* The parts of probes that replay.c shares. A store to the VGA lies within one dword. */
bool cpu_caches_refuse_early(const Caches *caches, const CpuAccess *access, uint32_t argument);
uint32_t cpu_caches_write_through(Caches *caches, uint32_t physical);
uint32_t cpu_vga_store_outcome(const Cpu *cpu, unsigned size);
