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
#include "cpu/timing/tally.h"

enum { MAX_STORE_QUEUE = 8 };

/* Clocks from the start of what is being timed. */
typedef int32_t Tick;
enum { TICK_NEVER = 1 << 28 };

// clang-format off
/* When things happened, as far back as still matters. */
#define PAST_TIMES(X) \
    X(decoded)        /* the last instruction left D1 */ \
    X(issued) X(issued_before) \
    X(decided)        /* its successor was allowed to chain, or not */ \
    X(last_step) \
    X(older_line) X(newer_line) /* the two lines in the queue became visible */

/* When things will happen. Once they have, it no longer matters when. */
#define FUTURE_TIMES(X) \
    X(fetch)          /* the fetch in flight moves on */ \
    X(present)        /* the data port offers its access */ \
    X(complete) X(grace) \
    X(l1_open) X(fill_wanted) X(enqueue) \
    X(bus_accept) X(bus_read_end) X(memory_open) \
    X(x87_free)       /* it can take a command */ \
    X(x87_quiet)      /* it drops PEREQ */ \
    X(x87_dequeued)   /* it takes the 32-bit float that waits */ \
    X(x87_decoding)   /* it shows BUSY: in this clock, and for its last two computations */ \
    X(x87_busy_from) X(x87_busy_until) X(x87_earlier_from) X(x87_earlier_until)

#define TIME_FIELD(name) Tick name;
typedef struct Times { PAST_TIMES(TIME_FIELD) FUTURE_TIMES(TIME_FIELD) } Times;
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
    uint8_t stage, purpose, job;
    bool target_wanted, target_valid;
    bool drop_next;  /* a flush cancelled a request, but the next answer will be taken for it */
    bool redirected; /* nothing has issued since a flush */
    bool missed, paged;
    uint8_t unused[3];
} Fetcher;

typedef enum { PORT_IDLE, PORT_PRESENTING, PORT_WAITING } PortStage;

/* After the four of WalkStep. */
enum { PHASE_ACCESS = WALK_MARK_TABLE + 1, PHASE_CHECK, PHASE_X87, PHASE_FETCH };

typedef struct Port {
    uint16_t outcome; /* of what is being presented */
    uint8_t stage, phase;
    bool store, for_fetch;
    bool second_half_due;
    bool optimistic; /* a load: the step that waits for it may run before the data is back */
    bool blocks_all; /* even steps that need nothing of it stall */
    bool releases;   /* but no longer once it is offered */
    bool just_began, takes_tlb, code_page; /* only in its first clock */
    uint8_t unused;
} Port;

typedef enum { CLIENT_NONE, CLIENT_DIRECT, CLIENT_STORE, CLIENT_FILL, CLIENT_FETCH } Client;

typedef struct Bus {
    uint16_t fill;      /* the outcome of the load that missed, or 0 */
    uint16_t enqueuing; /* the outcome of the store on its way into the queue */
    uint8_t stores[MAX_STORE_QUEUE], store_count; /* jobs, oldest first */
    uint8_t data_request;                         /* CLIENT_STORE or CLIENT_FILL */
    uint8_t holder;
    uint8_t unused[3];
} Bus;

typedef enum { LEAD_NONE, LEAD_ONE_STEP, LEAD_MORE_STEPS } LeadKind;

/* The last instruction, as far as the next one's chaining goes. */
typedef struct Lead {
    uint8_t kind;
    uint8_t slot; /* its delay slot's step, unless that has run */
    bool long_slot;
    uint8_t result; /* the register that it writes, as a set */
    uint8_t late;   /* earlier results still on their way when chaining was decided */
    bool moves_stack, result_is_late;
    bool starts_early; /* an ALU operation with an immediate need not wait for the result */
    bool writes_flags, flags_in_last_step, is_shift;
    uint8_t late_now, late_before; /* late results of this step and of the one before */
    uint8_t late_shifts;
    bool in_repeat;
    uint8_t unused;
} Lead;

/* There is no padding, so states can be compared and hashed as bytes. */
typedef struct Pipeline {
    Times at;
    Fetcher fetcher;
    Port port;
    Bus bus;
    Lead lead;
} Pipeline;

enum { MAX_QUESTIONS = 2048 };

typedef struct Asked {
    uint32_t question, argument, answer;
} Asked;

/* One use of the model. */
typedef struct Run {
    Pipeline pipeline;
    Tick now;
    uint32_t elapsed; /* before the present instruction */
    uint32_t tally[TALLY_COUNT];
    Reason reason; /* for the clock that is in progress */

    Shape upcoming[1 + LOOK_AHEAD]; /* from the next instruction to issue on; length 0 ends them */
    unsigned next_upcoming;
    bool shaped;
    bool issuing, flushing, targeting;
    uint32_t target; /* of the flush, or of the branch that is issuing */

    /* The instruction being timed. */
    unsigned insn, size, steps;
    bool retried; /* its early load */
    uint8_t late_at_decision, shifts_at_decision;

    Cpu *cpu;
    const Profile *profile;
    const CpuParams *params;
    Asked *asked;
    unsigned asked_count, answered_count; /* the first answers are known already */
} Run;

/* How the last instruction of a stretch ended. */
typedef struct Exit {
    bool jumped, repeating;
    uint32_t next_linear;
} Exit;

/* pipeline.c */
void cpu_pipeline_start(Pipeline *pipeline, uint32_t linear);
void cpu_pipeline_serialize(Pipeline *pipeline, State *state);
uint32_t ask(Run *run, Question question, uint32_t argument);
void end_clock(Run *run);
void end_instruction(Run *run);
bool keeps_waiting(Run *run);
void cpu_pipeline_idle(Run *run, unsigned clocks, Reason reason);

/* issue.c */
/* Instructions come in order. `exit` is NULL for one that simply fell through. */
void cpu_pipeline_run(Run *run, const Block *block, unsigned number, const Exit *exit);
void cpu_pipeline_enter_handler(Run *run, Exit exit);
void reach_step(Run *run, char step);
void run_steps(Run *run, const char *steps);
void complete_issue(Run *run);
bool jump_is_decoded(const Run *run);

/* fetch.c */
Tick byte_visible(const Pipeline *pipeline, uint32_t linear);
void fetch_look_up(Run *run);
void fetch_after_walk(Run *run, bool present);
void fetch_advance(Run *run);
void fetch_forget_target(Fetcher *fetcher);
void fetch_lose_tlb(Fetcher *fetcher, bool to_code_page);

/* port.c */
bool port_serving(const Port *port);
bool port_stalls(const Run *run, char step);
Reason port_reason(const Run *run);
void port_begin(Run *run, char step, uint32_t outcome);
void port_begin_x87(Run *run, Tick complete);
void port_begin_fetch_walk(Run *run);
void port_advance(Run *run, bool l1_open);

/* bus.c */
void bus_advance(Run *run);
uint32_t bus_worst_job(const CpuParams *params, uint32_t ddr_clk);

static inline Reason miss_reason(Job job)
{
    return job == JOB_L2_HIT ? REASON_L1_MISS : REASON_L2_MISS;
}
