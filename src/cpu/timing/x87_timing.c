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

/* Clocks, read in x87_bridge.sv and x87_control.sv. */
enum {
    BRIDGE_CLK = 2, /* from the CPU's step to the x87 */
    WRITE_DONE_CLK = 1,
    READ_DONE_CLK = 2,
    DECODE_CLK = 1,
    HAND_OVER_CLK = 2,  /* around a microprogram: to start it, and to see that it is done */
    WRITE_BACK_CLK = 2, /* of a register */
    OUTPUT_CLK = 4,     /* from a store's command to its first dword, less any conversion */
};

enum { ENVIRONMENT_WORDS = 3, POINTER_WORDS = 4, REGISTER_DWORDS = 20 };

/* One instruction's dealings with the x87. */
typedef struct Talk {
    Run *run;
    Times *at;
    X87Task task;
    X87Effort effort;
    Tick accepted;        /* its command */
    Tick quiet_before;    /* PEREQ fell after the instruction before */
    Tick decoding_before; /* which may still be in the queue */
    Tick output;          /* its result can be read */
} Talk;

static X87Task task_of(const Insn *insn)
{
    return insn->op == OP_X87 ? x87_task(insn_x87_opcode(insn)) : (X87Task){WORK_NONE, FORMAT_NONE};
}

static bool is_arithmetic(X87Task task)
{
    return task.work >= WORK_COMPARE;
}

static bool takes_short_cut(X87Task task, X87Effort effort)
{
    return task.format == FORMAT_FLOAT32 && task.work != WORK_STORE && !effort.unmasked;
}

static Script one_part(const char *steps)
{
    return (Script){{{steps, 1}}, 1};
}

static Script load_script(X87Task task, X87Effort effort)
{
    if (takes_short_cut(task, effort))
        return one_part("Lu|.");
    switch (task.format) {
    case FORMAT_FLOAT32: return one_part("d..d...dc6b.dRdl.d.|.");
    case FORMAT_INT32: return one_part(".d...dc6b.dRdl.d.|.");
    case FORMAT_FLOAT64:
    case FORMAT_INT64: return one_part(".d...dc6b.dRdpdRdl.d.|.");
    case FORMAT_INT16: return one_part(".d5.6b..d.dcdRd.ldd.|d");
    default: return one_part(".d4.6b..d.dcdRd.pdRd..pd.dR.dl|d");
    }
}

static Script store_script(Format format)
{
    static const char *const by_bytes[FLOAT80_BYTES + 1] = {
        [2] = ".d5.6b..d.dcd4.gdWd.|d",
        [4] = ".d3.6b..d.dcd4.gdWd.|d",
        [8] = ".d3.6b..d.dcd4.gdW.d.gdWd.|d",
        [FLOAT80_BYTES] = ".d4.6b..d.dcd4.gdW.d.gdWd..gdW|d",
    };
    return one_part(by_bytes[format_bytes(format)]);
}

static Script load_image_script(bool registers, bool descriptors)
{
    static const char put[] = "dRd..p";
    return (Script){{{".d..7b6.d.d.dc..2r3.", 1},
                     {put, ENVIRONMENT_WORDS},
                     {"d3.", 1},
                     {put, POINTER_WORDS},
                     {descriptors ? "d.dada..dadad8." : "d.dada.dada.d17.", 1},
                     {".d", registers},
                     {put, registers ? REGISTER_DWORDS : 0},
                     {registers ? "d..|." : "|.", 1}},
                    8};
}

static Script store_image_script(bool registers, bool descriptors)
{
    static const char get[] = "d.gdW.";
    return (Script){{{".d..5q6.d.d.dc..2r3.", 1},
                     {get, ENVIRONMENT_WORDS},
                     {"d4.", 1},
                     {"d.gd..", POINTER_WORDS},
                     {descriptors ? "3.dWdWdWdo3." : "3.d22.W..dWdWdo3.", 1},
                     {"d3.", registers},
                     {get, registers ? REGISTER_DWORDS : 0},
                     {registers ? "d..|." : ".|d", 1}},
                    8};
}

static Script script_of(const Insn *insn, unsigned mode, X87Task task, X87Effort effort)
{
    if (insn->op == OP_WAIT)
        return one_part(".5b3.|.");
    switch (task.work) {
    case WORK_STORE: return store_script(task.format);
    case WORK_CLEAR: return one_part("3.dcd3.Jd.|.");
    case WORK_LOAD_CONTROL: return one_part("d.d5.6b..d.dcdRd.p|d");
    case WORK_STORE_WORD: return one_part(insn->src == MEMORY ? "..5q.dcdgdW|d" : ".5q.dcdgd|.");
    case WORK_LOAD_ENVIRONMENT:
    case WORK_RESTORE: return load_image_script(task.work == WORK_RESTORE, mode & MODE_DESCRIPTORS);
    case WORK_STORE_ENVIRONMENT:
    case WORK_SAVE: return store_image_script(task.work == WORK_SAVE, mode & MODE_DESCRIPTORS);
    default:
        return task.format == FORMAT_NONE ? one_part(".5b.dc2r.|d") : load_script(task, effort);
    }
}

static Tick converting_clocks(X87Effort effort)
{
    return effort.converting ? (Tick)effort.converting + HAND_OVER_CLK : 0;
}

/* From the clock in which all operands are at hand to the first in which a command is taken. */
static Tick working_clocks(X87Task task, X87Effort effort)
{
    Tick computed = 1 + (Tick)effort.computing + HAND_OVER_CLK;
    switch (task.work) {
    case WORK_COPY:
    case WORK_LOAD: return WRITE_BACK_CLK;
    case WORK_REWRITE: return 1 + WRITE_BACK_CLK;
    case WORK_COMPARE: return computed;
    case WORK_TANGENT: return computed + 2 * WRITE_BACK_CLK;
    default: return is_arithmetic(task) ? computed + WRITE_BACK_CLK : 1;
    }
}

static void start_work(Talk *talk, Tick at_hand)
{
    Times *at = talk->at;
    X87Task task = talk->task;
    at->x87_free = at_hand + working_clocks(task, talk->effort);
    /* What writes no register signals its end for one more clock. */
    at->x87_quiet = at->x87_free + (task.work == WORK_COMPARE || task.work == WORK_NONE);
    if (!is_arithmetic(task))
        return;
    if (at->x87_busy_until > talk->run->now) {
        at->x87_earlier_from = at->x87_busy_from;
        at->x87_earlier_until = at->x87_busy_until;
    }
    at->x87_busy_from = at_hand + 1;
    at->x87_busy_until = at_hand + (Tick)talk->effort.computing + HAND_OVER_CLK;
}

/* `arrival` is when the last of a number from memory is in the x87's input queue. */
static void start_work_on_operand(Talk *talk, Tick arrival)
{
    start_work(talk, arrival + 1 + converting_clocks(talk->effort));
}

static void accept_command(Talk *talk, Tick offered)
{
    Times *at = talk->at;
    talk->accepted = MAX(offered, at->x87_free);
    talk->quiet_before = at->x87_quiet;
    talk->decoding_before = at->x87_decoding;
    if (is_arithmetic(talk->task))
        at->x87_decoding = talk->accepted + DECODE_CLK;
}

static void send_command(Talk *talk)
{
    Run *run = talk->run;
    accept_command(talk, run->now + BRIDGE_CLK);
    port_begin_x87(run, talk->accepted + WRITE_DONE_CLK);
    if (talk->task.work == WORK_STORE)
        talk->output = talk->accepted + OUTPUT_CLK + converting_clocks(talk->effort);
    else if (talk->task.format == FORMAT_NONE)
        start_work(talk, talk->accepted + DECODE_CLK);
}

static void queue_operand(Talk *talk)
{
    Run *run = talk->run;
    const Port *port = &run->pipeline.port;
    bool joins_halves = false;
    do {
        joins_halves |= port->second_half_due;
        end_clock(run);
        run->reason = port->stage == PORT_IDLE || port->for_fetch ? REASON_EXECUTING
                      : run->now == talk->at->grace               ? REASON_EXECUTING
                                                                  : port_reason(run);
    } while (port->stage != PORT_IDLE && !port->for_fetch && keeps_waiting(run));
    if (joins_halves)
        end_clock(run);
    while (run->now <= talk->at->x87_dequeued && keeps_waiting(run)) {
        run->reason = REASON_X87;
        end_clock(run);
    }
    run->reason = REASON_EXECUTING;
    accept_command(talk, run->now + 1);
    talk->at->x87_dequeued = talk->accepted;
    start_work_on_operand(talk, talk->accepted + DECODE_CLK + 1);
}

/* BUSY falls between a command and the start of its arithmetic, and a poll can slip through. */
static bool poll_succeeds(const Talk *talk, char poll)
{
    const Times *at = talk->at;
    Tick now = talk->run->now;
    if (poll == POLL_QUIET)
        return now >= at->x87_quiet;
    if (poll == POLL_REQUEST)
        return now < talk->quiet_before || now > talk->accepted;
    return now != at->x87_decoding && now != talk->decoding_before &&
           (now < at->x87_busy_from || now >= at->x87_busy_until) &&
           (now < at->x87_earlier_from || now >= at->x87_earlier_until);
}

static void run_poll(Talk *talk, char poll, unsigned loop_steps)
{
    Run *run = talk->run;
    run_steps(run, ".");
    while (!poll_succeeds(talk, poll) && keeps_waiting(run))
        for (unsigned i = 0; i < loop_steps; i++) {
            run->reason = REASON_X87;
            run_steps(run, ".");
        }
}

static void run_transfer(Talk *talk, char step)
{
    Run *run = talk->run;
    reach_step(run, step == STEP_LOAD_AGAIN ? STEP_LOAD : STEP_OUT);
    Tick arrival = run->now + BRIDGE_CLK;
    switch (step) {
    case STEP_COMMAND: send_command(talk); break;
    case STEP_GET: port_begin_x87(run, MAX(arrival, talk->output) + READ_DONE_CLK); break;
    case STEP_LOAD_AGAIN: port_begin(run, STEP_LOAD, ask(run, ASK_AGAIN, 0)); break;
    default: port_begin_x87(run, arrival + WRITE_DONE_CLK);
    }
    if (step == STEP_PUT_LAST)
        start_work_on_operand(talk, arrival + 1);
}

static void run_talk(Talk *talk, const char *steps)
{
    while (*steps && *steps != STEP_SLOT) {
        unsigned times;
        char step = next_step(&steps, &times);
        switch (step) {
        case STEP_COMMAND:
        case STEP_PUT:
        case STEP_PUT_LAST:
        case STEP_GET:
        case STEP_LOAD_AGAIN: run_transfer(talk, step); break;
        case STEP_PASS_OVER: ask(talk->run, ASK_STORE, talk->run->insn); break;
        case STEP_QUEUE: queue_operand(talk); break;
        case POLL_NOT_BUSY:
        case POLL_QUIET:
        case POLL_REQUEST: run_poll(talk, step, times); break;
        default:
            while (times--)
                run_steps(talk->run, (char[]){step, 0});
        }
    }
    run_steps(talk->run, steps);
}

void x87_timing_run(Run *run, const Insn *insn, unsigned mode)
{
    Talk talk = {.run = run, .at = &run->pipeline.at, .task = task_of(insn), .decoding_before = -1};
    talk.effort = x87_effort_varies(talk.task)
                      ? x87_effort_from_facts(talk.task, ask(run, ASK_FACTS, insn->number))
                      : x87_typical_effort(talk.task);
    Script script = script_of(insn, mode, talk.task, talk.effort);
    for (unsigned i = 0; i < script.count; i++)
        for (unsigned done = 0; done < script.parts[i].times; done++)
            run_talk(&talk, script.parts[i].steps);
}

/* What a script takes if it finds the x87 free, and what its polls can add by ending late. */
typedef struct Length {
    unsigned clocks, slack, accesses;
} Length;

static void add_step(Length *length, char step, unsigned times)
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
    case STEP_PUT_LAST: length->clocks += 1 + BRIDGE_CLK + WRITE_DONE_CLK; break;
    case STEP_GET: length->clocks += 1 + BRIDGE_CLK + READ_DONE_CLK; break;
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

static Length length_of(const Insn *insn, unsigned mode, X87Task task, X87Effort effort)
{
    Script script = script_of(insn, mode, task, effort);
    Length length = {0};
    for (unsigned i = 0; i < script.count; i++)
        for (unsigned done = 0; done < script.parts[i].times; done++)
            for (const char *steps = script.parts[i].steps; *steps;) {
                unsigned times;
                char step = next_step(&steps, &times);
                add_step(&length, step, times);
            }
    return length;
}

/* From a command to the next, at the least. */
static unsigned occupancy(X87Task task, X87Effort effort)
{
    return (unsigned)(DECODE_CLK + 2 * (task.format != FORMAT_NONE) + converting_clocks(effort) +
                      working_clocks(task, effort));
}

/* The typical cost is that in a run of x87 instructions, which is how they mostly come. */
X87Cost x87_timing_cost(const Insn *insn, unsigned mode)
{
    /* The end of one instruction and the start of the next, which hide some of the work. */
    enum { OVERLAP_CLK = 8 };
    X87Task task = task_of(insn);
    X87Effort typical = x87_typical_effort(task), worst = x87_worst_effort(task);
    unsigned held = length_of(insn, mode, task, typical).clocks, busy = occupancy(task, typical);
    Length longest = length_of(insn, mode, task, worst);
    return (X87Cost){takes_short_cut(task, typical) ? MAX(held, busy)
                                                    : held + MAX(busy, OVERLAP_CLK) - OVERLAP_CLK,
                     longest.clocks + longest.slack + occupancy(task, worst), longest.accesses};
}
