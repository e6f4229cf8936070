#include "cpu/timing/x87_timing.h"

#include "cpu/timing/x87_work.h"

/* Steps beyond those of microcode.h. A poll's number is the length of its loop. */
enum {
    STEP_COMMAND = 'c',
    STEP_PUT = 'p',
    STEP_PUT_LAST = 'l',
    STEP_GET = 'g',
    STEP_LOAD_AGAIN = 'a', /* the pointers of an environment, which the CPU keeps too */
    STEP_PASS_OVER = 'o',  /* the RTL leaves an environment's last field unwritten */
    STEP_QUEUE = 'u',      /* hands a 32-bit float over, with its opcode */
    POLL_NOT_BUSY = 'b',
    POLL_QUIET = 'q',
    POLL_REQUEST = 'r',
};

enum { ENVIRONMENT_WORDS = 3, POINTER_WORDS = 4, REGISTER_DWORDS = 20 };

/* The handshake between the CPU and the x87 for one instruction. Times are clocks. */
typedef struct Handshake {
    PipelineSim *sim;
    PipelineTimes *at;
    X87Command command;
    X87Steps steps;
    RelativeClock accepted;     /* the x87 accepts its command */
    RelativeClock quiet_before; /* PEREQ fell after the instruction before */
    RelativeClock
        decoding_before;  /* the x87 decodes the instruction before, which may still be queued */
    RelativeClock output; /* its result can be read */
} Handshake;

static X87Command command_of(const Insn *insn)
{
    return insn->op == OP_X87 ? x87_command(insn_x87_opcode(insn))
                              : (X87Command){WORK_NONE, FORMAT_NONE};
}

static bool takes_direct_path(X87Command command, X87Steps steps)
{
    return command.format == FORMAT_FLOAT32 && command.work != WORK_STORE && !steps.unmasked;
}

static Routine one_part(const char *steps)
{
    return (Routine){{{steps, 1}}, 1};
}

/* CPU microcode: the direct path 9C5; 32 bits 4D7, 64 bits 4DB, 16 bits 4E0, 80 bits 4D3. */
static Routine load_routine(X87Command command, X87Steps steps)
{
    if (takes_direct_path(command, steps))
        return one_part("Lu|.");
    switch (command.format) {
    case FORMAT_FLOAT32: return one_part("d..d...dc6b.dRdl.d.|.");
    case FORMAT_INT32: return one_part(".d...dc6b.dRdl.d.|.");
    case FORMAT_FLOAT64:
    case FORMAT_INT64: return one_part(".d...dc6b.dRdpdRdl.d.|.");
    case FORMAT_INT16: return one_part(".d5.6b..d.dcdRd.ldd.|d");
    default: return one_part(".d4.6b..d.dcdRd.pdRd..pd.dR.dl|d");
    }
}

/* 16 bits 544, 32 bits 53C, 64 bits 540, 80 bits 538. */
static Routine store_routine(X87Format format)
{
    switch (format_bytes(format)) {
    case 2: return one_part(".d5.6b..d.dcd4.gdWd.|d");
    case 4: return one_part(".d3.6b..d.dcd4.gdWd.|d");
    case 8: return one_part(".d3.6b..d.dcd4.gdW.d.gdWd.|d");
    default: return one_part(".d4.6b..d.dcd4.gdW.d.gdWd..gdW|d");
    }
}

/* FLDENV 459, FRSTOR 45C. */
static Routine load_image_routine(bool registers, bool descriptors)
{
    static const char put[] = "dRd..p";
    return (Routine){{{".d..7b6.d.d.dc..2r3.", 1},
                      {put, ENVIRONMENT_WORDS},
                      {"d3.", 1},
                      {put, POINTER_WORDS},
                      {descriptors ? "d.dada..dadad8." : "d.dada.dada.d17.", 1},
                      {".d", registers},
                      {put, registers ? REGISTER_DWORDS : 0},
                      {registers ? "d..|." : "|.", 1}},
                     8};
}

/* FNSTENV 3ED, FNSAVE 3F0. */
static Routine store_image_routine(bool registers, bool descriptors)
{
    static const char get[] = "d.gdW.";
    return (Routine){{{".d..5q6.d.d.dc..2r3.", 1},
                      {get, ENVIRONMENT_WORDS},
                      {"d4.", 1},
                      {"d.gd..", POINTER_WORDS},
                      {descriptors ? "3.dWdWdWdo3." : "3.d22.W..dWdWdo3.", 1},
                      {"d3.", registers},
                      {get, registers ? REGISTER_DWORDS : 0},
                      {registers ? "d..|." : ".|d", 1}},
                     8};
}

/* FWAIT 3BD, FNCLEX 3CD, FLDCW 4DF, FNSTSW 3D9 and 3DA, register forms 4C1. */
static Routine routine_of(const Insn *insn, unsigned mode, X87Command command, X87Steps steps)
{
    if (insn->op == OP_WAIT)
        return one_part(".5b3.|.");
    switch (command.work) {
    case WORK_STORE: return store_routine(command.format);
    case WORK_CLEAR: return one_part("3.dcd3.Jd.|.");
    case WORK_LOAD_CONTROL: return one_part("d.d5.6b..d.dcdRd.p|d");
    case WORK_STORE_WORD: return one_part(insn->src == MEMORY ? "..5q.dcdgdW|d" : ".5q.dcdgd|.");
    case WORK_LOAD_ENVIRONMENT:
    case WORK_RESTORE:
        return load_image_routine(command.work == WORK_RESTORE, mode & MODE_DESCRIPTORS);
    case WORK_STORE_ENVIRONMENT:
    case WORK_SAVE: return store_image_routine(command.work == WORK_SAVE, mode & MODE_DESCRIPTORS);
    default:
        return command.format == FORMAT_NONE ? one_part(".5b.dc2r.|d")
                                             : load_routine(command, steps);
    }
}

/* RULE_X87_DIRECT queues an instruction as the direct path does. NULL if it keeps its routine. */
static const char *queued_steps(X87Command command)
{
    if (command.work >= WORK_CLEAR && !bit(ARITHMETIC_WORK, command.work))
        return NULL;
    if (command.format == FORMAT_NONE)
        return "u|.";
    unsigned bytes = format_bytes(command.format);
    if (command.work == WORK_STORE)
        return bytes <= 4 ? "uqW|d" : bytes == 8 ? "uqWdW|d" : "uqWdWdW|d";
    return bytes <= 4 ? "Lu|." : bytes == 8 ? "LdRu|." : "LdRdRu|.";
}

static RelativeClock converting_clocks(X87Steps steps)
{
    return steps.converting ? (RelativeClock)steps.converting + X87_HAND_OVER_CLK : 0;
}

/* From the clock in which all operands are at hand to the first in which a command is taken. */
static RelativeClock working_clocks(X87Command command, X87Steps steps)
{
    RelativeClock computed = 1 + (RelativeClock)steps.computing + X87_HAND_OVER_CLK;
    switch (command.work) {
    case WORK_COPY:
    case WORK_LOAD: return X87_WRITE_BACK_CLK;
    case WORK_REWRITE: return 1 + X87_WRITE_BACK_CLK;
    case WORK_COMPARE: return computed;
    case WORK_TANGENT: return computed + 2 * X87_WRITE_BACK_CLK;
    default: return bit(ARITHMETIC_WORK, command.work) ? computed + X87_WRITE_BACK_CLK : 1;
    }
}

static void start_work(Handshake *x87, RelativeClock at_hand)
{
    PipelineTimes *at = x87->at;
    X87Command command = x87->command;
    at->x87_free = at_hand + working_clocks(command, x87->steps);
    /* What writes no register signals its end for one more clock. */
    at->x87_quiet = at->x87_free + (command.work == WORK_COMPARE || command.work == WORK_NONE);
    if (!bit(ARITHMETIC_WORK, command.work))
        return;
    if (at->x87_busy_until > x87->sim->now) {
        at->x87_earlier_from = at->x87_busy_from;
        at->x87_earlier_until = at->x87_busy_until;
    }
    at->x87_busy_from = at_hand + 1;
    at->x87_busy_until = at_hand + (RelativeClock)x87->steps.computing + X87_HAND_OVER_CLK;
}

/* `arrival` is when the last of a number from memory is in the x87's input queue. */
static void start_work_on_operand(Handshake *x87, RelativeClock arrival)
{
    start_work(x87, arrival + 1 + converting_clocks(x87->steps));
}

static void accept_command(Handshake *x87, RelativeClock offered)
{
    PipelineTimes *at = x87->at;
    x87->accepted = MAX(offered, at->x87_free);
    x87->quiet_before = at->x87_quiet;
    x87->decoding_before = at->x87_decoding;
    if (bit(ARITHMETIC_WORK, x87->command.work))
        at->x87_decoding = x87->accepted + X87_DECODE_CLK;
}

static void send_command(Handshake *x87)
{
    PipelineSim *sim = x87->sim;
    accept_command(x87, sim->now + X87_BRIDGE_CLK);
    cpu_port_begin_x87(sim, x87->accepted + X87_WRITE_DONE_CLK);
    if (x87->command.work == WORK_STORE)
        x87->output = x87->accepted + X87_OUTPUT_CLK + converting_clocks(x87->steps);
    else if (x87->command.format == FORMAT_NONE)
        start_work(x87, x87->accepted + X87_DECODE_CLK);
}

static void queue_operand(Handshake *x87)
{
    PipelineSim *sim = x87->sim;
    const DataPort *port = &sim->pipeline.port;
    bool joins_halves = false;
    do {
        joins_halves |= port->second_half_due;
        cpu_pipeline_tick(sim);
        sim->reason = port->stage == PORT_IDLE || port->for_fetch ? REASON_EXECUTING
                      : sim->now == x87->at->grace                ? REASON_EXECUTING
                                                                  : cpu_port_reason(sim);
    } while (port->stage != PORT_IDLE && !port->for_fetch && cpu_pipeline_alive(sim));
    if (joins_halves)
        cpu_pipeline_tick(sim);
    while (sim->now <= x87->at->x87_dequeued && cpu_pipeline_alive(sim)) {
        sim->reason = REASON_X87;
        cpu_pipeline_tick(sim);
    }
    sim->reason = REASON_EXECUTING;
    accept_command(x87, sim->now + 1);
    x87->at->x87_dequeued = x87->accepted;
    start_work_on_operand(x87, x87->accepted + X87_DECODE_CLK + 1);
}

/* BUSY falls between a command and the start of its arithmetic, and a poll can slip through. */
static bool poll_succeeds(const Handshake *x87, char poll)
{
    const PipelineTimes *at = x87->at;
    RelativeClock now = x87->sim->now;
    if (poll == POLL_QUIET)
        return now >= at->x87_quiet;
    if (poll == POLL_REQUEST)
        return now < x87->quiet_before || now > x87->accepted;
    return now != at->x87_decoding && now != x87->decoding_before &&
           (now < at->x87_busy_from || now >= at->x87_busy_until) &&
           (now < at->x87_earlier_from || now >= at->x87_earlier_until);
}

static void run_poll(Handshake *x87, char poll, unsigned loop_steps)
{
    PipelineSim *sim = x87->sim;
    cpu_run_step(sim, STEP_PLAIN);
    while (!poll_succeeds(x87, poll) && cpu_pipeline_alive(sim))
        for (unsigned i = 0; i < loop_steps; i++) {
            sim->reason = REASON_X87;
            cpu_run_step(sim, STEP_PLAIN);
        }
}

static void run_transfer(Handshake *x87, char step)
{
    PipelineSim *sim = x87->sim;
    cpu_reach_step(sim, step == STEP_LOAD_AGAIN ? STEP_LOAD : STEP_OUT);
    RelativeClock arrival = sim->now + X87_BRIDGE_CLK;
    switch (step) {
    case STEP_COMMAND: send_command(x87); break;
    case STEP_GET: cpu_port_begin_x87(sim, MAX(arrival, x87->output) + X87_READ_DONE_CLK); break;
    case STEP_LOAD_AGAIN: cpu_port_begin(sim, STEP_LOAD, cpu_probe(sim, PROBE_AGAIN, 0)); break;
    default: cpu_port_begin_x87(sim, arrival + X87_WRITE_DONE_CLK);
    }
    if (step == STEP_PUT_LAST)
        start_work_on_operand(x87, arrival + 1);
}

static void run_handshake(Handshake *x87, const char *steps)
{
    while (*steps && *steps != STEP_SLOT) {
        unsigned times;
        char step = cpu_next_step(&steps, &times);
        switch (step) {
        case STEP_COMMAND:
        case STEP_PUT:
        case STEP_PUT_LAST:
        case STEP_GET:
        case STEP_LOAD_AGAIN: run_transfer(x87, step); break;
        case STEP_PASS_OVER: cpu_probe(x87->sim, PROBE_STORE, x87->sim->insn); break;
        case STEP_QUEUE: queue_operand(x87); break;
        case POLL_NOT_BUSY:
        case POLL_QUIET:
        case POLL_REQUEST: run_poll(x87, step, times); break;
        default:
            while (times--)
                cpu_run_step(x87->sim, step);
        }
    }
    cpu_run_steps(x87->sim, steps);
}

void x87_timing_run(PipelineSim *sim, const Insn *insn, unsigned mode)
{
    Handshake x87 = {
        .sim = sim, .at = &sim->pipeline.at, .command = command_of(insn), .decoding_before = -1};
    x87.steps = x87_steps_vary(x87.command)
                    ? x87_unpack_steps(x87.command, cpu_probe(sim, PROBE_DYNAMIC, insn->number))
                    : x87_typical_steps(x87.command);
    const char *queued =
        sim->rules & RULE_X87_DIRECT && insn->op == OP_X87 ? queued_steps(x87.command) : NULL;
    Routine routine = queued ? one_part(queued) : routine_of(insn, mode, x87.command, x87.steps);
    if (sim->rules & RULE_X87_ONE_STEP)
        x87.steps = (X87Steps){.computing = 1};
    for (unsigned i = 0; i < routine.count; i++)
        for (unsigned done = 0; done < routine.parts[i].times; done++)
            run_handshake(&x87, routine.parts[i].steps);
}

/* What a routine takes if it finds the x87 free, and what its polls can add by ending late. */
typedef struct RoutineLength {
    unsigned clocks, slack, accesses;
} RoutineLength;

static void add_step(RoutineLength *length, char step, unsigned times)
{
    switch (step) {
    case STEP_SLOT:
    case STEP_PASS_OVER: break;
    case STEP_JUMP:
        length->clocks += 2;
        length->accesses += 2; /* lines fetched again */
        break;
    case STEP_COMMAND:
    case STEP_PUT:
    case STEP_PUT_LAST: length->clocks += 1 + X87_BRIDGE_CLK + X87_WRITE_DONE_CLK; break;
    case STEP_GET: length->clocks += 1 + X87_BRIDGE_CLK + X87_READ_DONE_CLK; break;
    case POLL_NOT_BUSY:
    case POLL_QUIET:
    case POLL_REQUEST:
        length->clocks++;
        length->slack += times;
        break;
    default: {
        bool accesses = step_uses_port(step) || step == STEP_LOAD_AGAIN;
        length->clocks += times + (accesses && step != STEP_STORE);
        length->accesses += accesses;
    }
    }
}

static RoutineLength length_of(const Insn *insn, unsigned mode, X87Command command, X87Steps steps)
{
    Routine routine = routine_of(insn, mode, command, steps);
    RoutineLength length = {0};
    for (unsigned i = 0; i < routine.count; i++)
        for (unsigned done = 0; done < routine.parts[i].times; done++)
            for (const char *text = routine.parts[i].steps; *text;) {
                unsigned times;
                char step = cpu_next_step(&text, &times);
                add_step(&length, step, times);
            }
    return length;
}

/* From a command to the next, at the least. */
static unsigned occupancy(X87Command command, X87Steps steps)
{
    return (unsigned)(X87_DECODE_CLK + 2 * (command.format != FORMAT_NONE) +
                      converting_clocks(steps) + working_clocks(command, steps));
}

/* The typical cost is that in a run of x87 instructions, which is how they mostly come. */
X87Cost x87_timing_cost(const Insn *insn, unsigned mode)
{
    /* The end of one instruction and the start of the next, which hide some of the work. */
    enum { OVERLAP_CLK = 8 };
    X87Command command = command_of(insn);
    X87Steps typical = x87_typical_steps(command), worst = x87_worst_steps(command);
    unsigned held = length_of(insn, mode, command, typical).clocks,
             busy = occupancy(command, typical);
    RoutineLength longest = length_of(insn, mode, command, worst);
    return (X87Cost){takes_direct_path(command, typical)
                         ? MAX(held, busy)
                         : held + MAX(busy, OVERLAP_CLK) - OVERLAP_CLK,
                     longest.clocks + longest.slack + occupancy(command, worst), longest.accesses};
}

RelativeClock x87_timing_done(const CpuPipeline *pipeline)
{
    return MAX(pipeline->at.x87_free, pipeline->at.x87_busy_until);
}
