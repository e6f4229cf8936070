/*
 * The z486's pipeline and memory path, a clock at a time: the reference for exact timing.
 *
 * It is told of each instruction after that has taken effect, and runs from the last step of the
 * one before to its own. Decoding (issue.c) is a recurrence over the clocks at which lines came
 * and instructions issued. The units that compete for the caches and the bus are ticked: the
 * fetcher (fetch.c), the data port with its store queue (port.c) and the CPU bus (bus.c).
 *
 * The state holds no data address and no absolute time, so the same few states recur.
 */
#pragma once

#include "cpu/timing/caches.h"
#include "cpu/timing/counters.h"
#include "cpu/timing/latencies.h"

enum { MAX_STORE_QUEUE = 8 };

/* Clocks from the start of what is being timed. */
typedef int32_t RelativeClock;
enum { NEVER = 1 << 28 };

// clang-format off
/* When things happened, as far back as still matters. */
#define PAST_TIMES(X) \
    X(decoded)        /* the last instruction left D1 */ \
    X(issued) X(issued_before) \
    X(decided)        /* its successor was allowed to chain, or not */ \
    X(last_step)      /* or, within a REP, it tested for an interrupt */ \
    X(older_line) X(newer_line) /* the two lines in the queue became visible */

/* When things will happen. Once they have, it no longer matters when. */
#define FUTURE_TIMES(X) \
    X(fetch)          /* the fetch in flight moves on */ \
    X(present)        /* the data port offers its access */ \
    X(complete) X(grace) \
    X(snoop)          /* a store clears a tag of the code L1 */ \
    X(l1_open) X(fill_wanted) X(enqueue) \
    X(bus_accept) X(bus_read_end) X(memory_open) X(planes_open) \
    X(x87_free)       /* it can take a command */ \
    X(x87_quiet)      /* it drops PEREQ */ \
    X(x87_dequeued)   /* it takes the 32-bit float that waits */ \
    X(x87_decoding)   /* it shows BUSY: in this clock, and for its last two computations */ \
    X(x87_busy_from) X(x87_busy_until) X(x87_earlier_from) X(x87_earlier_until)

#define TIME_FIELD(name) RelativeClock name;
typedef struct PipelineTimes { PAST_TIMES(TIME_FIELD) FUTURE_TIMES(TIME_FIELD) } PipelineTimes;
// clang-format on

typedef enum {
    FETCH_IDLE,
    FETCH_REQUESTED,
    FETCH_WALKING,
    FETCH_WANTS_BUS,
    FETCH_ON_BUS,
    FETCH_ARRIVING,
} FetchStage;

typedef enum { FOR_QUEUE, FOR_BUFFER, FOR_BOTH, FOR_NOTHING } FetchPurpose;

typedef struct Fetcher {
    uint32_t next_insn;   /* linear, as are all of these */
    uint32_t queue_end;   /* the next line in sequence */
    uint32_t line;        /* in flight */
    uint32_t target_line; /* in the target buffer, or wanted for it */
    uint32_t tlb_page;    /* what the TLB's shared lookup register holds, if it is code */
    uint8_t stage, purpose, cycle;
    bool target_wanted, target_valid;
    bool drop_next;      /* a flush cancelled a request, but the next answer will be taken for it */
    bool redirected;     /* nothing has issued since a flush */
    bool target_dropped; /* the target line was read from the L1 as a store dropped it there */
    bool missed, paged;
    uint8_t unused[2];
} Fetcher;

typedef enum { PORT_IDLE, PORT_PRESENTING, PORT_WAITING } PortStage;

/* What the data port is doing: a step of a page walk, or one of these. */
enum { PHASE_ACCESS = WALK_STEPS, PHASE_CHECK, PHASE_X87, PHASE_FETCH, PHASES };

/* The data port. `optimistic` and the `grace` clock are paging_unit.sv's terms. */
typedef struct DataPort {
    uint16_t outcome; /* of what is being presented */
    uint8_t stage, phase;
    bool store, for_fetch;
    bool second_half_due;
    bool optimistic; /* a load: the step that waits for it may run before the data is back */
    bool blocks_all; /* even steps that need nothing of it stall */
    bool releases;   /* but no longer once it is offered */
    bool just_began, takes_tlb, code_page; /* only in its first clock */
    uint8_t second_port_clk;               /* of the second bus cycle, if a port access has one */
} DataPort;

typedef enum { MASTER_NONE, MASTER_DIRECT, MASTER_STORE, MASTER_FILL, MASTER_FETCH } BusMaster;

typedef struct CpuBus {
    uint16_t fill;      /* the outcome of the load that missed, or 0 */
    uint16_t enqueuing; /* the outcome of the store on its way into the queue */
    uint8_t stores[MAX_STORE_QUEUE], store_count; /* BusCycles, oldest first */
    uint8_t data_request;                         /* MASTER_STORE or MASTER_FILL */
    uint8_t holder;
    uint8_t unused[3];
} CpuBus;

typedef enum { LOAD_NONE, LOAD_HITS, LOAD_MISSES, LOAD_REQUESTING, LOAD_WAITING } LoadStage;

/* The load pipe: the load that is in its execute clock or on the slow path, and the one before. */
typedef struct LoadPipe {
    uint8_t stage;
    uint8_t result, written_back; /* as sets of registers */
    bool is_alu, alu_written_back;
    uint8_t unused[3];
} LoadPipe;

/* When the decision is made whether the next instruction chains. The names are the RTL's. */
typedef enum { CHAIN_NEVER, CHAIN_AFTER_SINGLE, CHAIN_AFTER_MULTI } ChainKind;

/* What the last instruction puts in the way of the next one. Sets have a bit for each register. */
typedef struct Hazards {
    uint8_t kind;
    uint8_t slot;   /* its delay slot's step, unless that has run */
    uint8_t last;   /* its last step */
    uint8_t result; /* the register that it writes */
    uint8_t late;   /* earlier results still on their way when chaining was decided */
    bool moves_stack, blocks_address, blocks_data;
    bool writes_flags, flags_in_last_step, is_shift;
    bool is_load, is_move;         /* it went through the load pipe, and is a MOV */
    uint8_t late_now, late_before; /* late results of this step and of the one before */
    uint8_t late_shifts;
    uint8_t in_repeat;    /* the Operation of a REP that has more elements, or 0 */
    bool tests_interrupt; /* its last element did */
    uint8_t unused[2];
} Hazards;

/* There is no padding, so states can be compared and hashed as bytes. */
typedef struct CpuPipeline {
    PipelineTimes at;
    Fetcher fetcher;
    DataPort port;
    CpuBus bus;
    LoadPipe load;
    Hazards hazards;
} CpuPipeline;

enum { MAX_PROBES = 2048 };

typedef struct Probe {
    uint32_t kind, argument, result;
} Probe;

/* One simulation: the state, and what is needed only while a key of the memo is being timed. */
typedef struct PipelineSim {
    CpuPipeline pipeline;
    RelativeClock now;
    uint32_t elapsed; /* before the present instruction */
    uint32_t counts[CPU_COUNTERS];
    CpuReason reason; /* for the clock that is in progress */

    DecodeEntry
        upcoming[1 + LOOK_AHEAD]; /* from the next instruction to issue on; length 0 ends them */
    unsigned next_upcoming;
    bool has_upcoming;
    bool issuing, flushing, targeting;
    bool
        store_is_resident; /* the ROM still shows the last instruction's store as this one issues */
    uint32_t target;       /* of the flush, or of the branch that is issuing */

    /* The instruction being timed. */
    unsigned insn, size, steps;
    uint8_t late_at_decision, shifts_at_decision;

    Cpu *cpu; /* NULL for a look ahead, which touches no cache and takes every probe for a hit */
    bool watched; /* each clock is told to cpu_tell_stages() */
    RtlRules rules;
    const CpuParams *params;
    Probe *probes;
    unsigned probe_count, known_count; /* the first results are known from a replay */
} PipelineSim;

/* How the last instruction that ran of a block ended. */
typedef struct BlockExit {
    bool jumped, repeating;
    uint32_t next_linear;
} BlockExit;

/* pipeline.c */
void cpu_pipeline_start(CpuPipeline *pipeline, uint32_t linear);
void cpu_pipeline_serialize(CpuPipeline *pipeline, State *state);
/* Makes a probe (caches.h), or takes its result from the replay that has made it already. */
uint32_t cpu_probe(PipelineSim *sim, ProbeKind kind, uint32_t argument);
/* For the instruction's next access. */
uint32_t cpu_probe_access(PipelineSim *sim, ProbeKind kind, uint32_t flags);
void cpu_pipeline_tick(PipelineSim *sim);
void cpu_pipeline_retire(PipelineSim *sim);
/* For loops that wait. False once a wait is so long that the state must be damaged. */
bool cpu_pipeline_alive(PipelineSim *sim);
void cpu_pipeline_idle(PipelineSim *sim, unsigned clocks, CpuReason reason);

/* sequencer.c. Instructions come in order. `exit` is NULL for one that simply fell through. */
void cpu_pipeline_run(PipelineSim *sim, const Block *block, unsigned number, const BlockExit *exit);
void cpu_pipeline_enter_handler(PipelineSim *sim, uint32_t handler_linear);
/* Before `next`, if it is pending from that clock on. Spoils the simulation. */
bool cpu_pipeline_takes_interrupt(PipelineSim *sim, const DecodeEntry *next, RelativeClock pending);
void cpu_reach_step(PipelineSim *sim, char step);
void cpu_run_step(PipelineSim *sim, char step);
void cpu_run_steps(PipelineSim *sim, const char *steps);

/* issue.c. Runs from the last step of one instruction to the clock in which the next issues. */
typedef struct IssueResult {
    bool chained; /* it issues in that last step */
    bool held; /* it waited in D2 for its own bytes or address, so the next cannot chain at once */
} IssueResult;
IssueResult cpu_issue(PipelineSim *sim, const DecodeEntry *entry);
bool cpu_chains(const PipelineSim *sim, const DecodeEntry *next);
void cpu_age_results(Hazards *hazards);
void cpu_complete_issue(PipelineSim *sim);
bool cpu_jump_is_decoded(const PipelineSim *sim);
/* When the next instruction to issue leaves D1, or with `ahead` 1, the one after it. */
RelativeClock cpu_leaves_d1(const PipelineSim *sim, unsigned ahead);

/* stages.c */
void cpu_tell_stages(const PipelineSim *sim);

/* load_pipe.c */
bool cpu_load_pipe_admits(const PipelineSim *sim, const DecodeEntry *entry);
void cpu_load_pipe_run(PipelineSim *sim, const DecodeEntry *entry);
bool cpu_load_pipe_reads_rmw(PipelineSim *sim);
void cpu_load_pipe_advance(PipelineSim *sim);
CpuReason cpu_load_pipe_reason(const PipelineSim *sim);

/* fetch.c */
RelativeClock cpu_byte_visible(const CpuPipeline *pipeline, uint32_t linear);
void cpu_fetch_look_up(PipelineSim *sim);
void cpu_fetch_after_walk(PipelineSim *sim, bool present);
void cpu_fetch_advance(PipelineSim *sim);
void cpu_fetch_forget_target(Fetcher *fetcher);
uint32_t cpu_fetch_fill_flag(const PipelineSim *sim);
void cpu_fetch_lose_tlb(Fetcher *fetcher, bool to_code_page);

/* port.c */
bool cpu_port_serving(const DataPort *port);
bool cpu_l1_is_open(const PipelineSim *sim);
void cpu_port_fast_store(PipelineSim *sim);
bool cpu_port_stalls(const PipelineSim *sim, char step);
CpuReason cpu_port_reason(const PipelineSim *sim);
void cpu_port_begin(PipelineSim *sim, char step, uint32_t outcome);
void cpu_port_begin_x87(PipelineSim *sim, RelativeClock complete);
void cpu_port_begin_fetch_walk(PipelineSim *sim);
void cpu_port_advance(PipelineSim *sim, bool l1_open);

/* bus.c */
void cpu_bus_advance(PipelineSim *sim);
uint32_t cpu_bus_worst_clk(const CpuParams *params, uint32_t ddr_clk);

static inline CpuReason miss_reason(BusCycle cycle)
{
    return cycle == BUS_L2_HIT ? REASON_L1_MISS : REASON_L2_MISS;
}
