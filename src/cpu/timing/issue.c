/*
 * Decoding, issue and execution (decoder.sv, hardwired_control.sv).
 *
 * An instruction leaves D1 once its opcode is visible and there is room, is ready a clock after
 * it reaches D2 with its literals, and issues in the delay slot of the one before. If both are
 * hardwired it may instead chain: issue a clock sooner, in that one's last step.
 */
#include "cpu/timing/x87_timing.h"

enum {
    STACK_POINTER = 1 << ESP / 4,
    /* iobus_adapter.sv: then a clock a byte for a write, and two for a read. */
    PORT_CLK = 6,
    IDE_DATA_CLK = 3,
    ACKNOWLEDGE_CLK = 1,
};

typedef struct Decoding {
    Tick decoded, ready; /* TICK_NEVER or more while its bytes are still to come */
    bool whole;          /* it left D1 needing no more than one clock in D2 */
} Decoding;

/* `issued` and `issued_before` are the issue clocks of the two instructions before it. */
static Decoding decoding_of(const Pipeline *pipeline, const Shape *shape, uint32_t linear,
                            Tick decoded_before, Tick issued, Tick issued_before)
{
    Tick clock = decoded_before + 1;
    for (unsigned i = 0; i < shape->prefixes; i++)
        clock = MAX(clock, byte_visible(pipeline, linear + i)) + 1;
    clock = MAX(clock, byte_visible(pipeline, linear + shape->structure_bytes - 1));
    if (shape->has_sib)
        clock = MAX(clock + 1, byte_visible(pipeline, linear + shape->structure_bytes));
    Tick decoded = MAX(clock, issued_before);

    Tick all_visible = byte_visible(pipeline, linear + shape->length - 1);
    Tick ready =
        MAX(MAX(decoded, issued), byte_visible(pipeline, linear + shape->first_literal_bytes - 1)) +
        1;
    if (shape->second_d2_clock)
        ready = MAX(ready, all_visible) + 1;
    return (Decoding){decoded, ready, !shape->second_d2_clock && all_visible <= decoded};
}

static Decoding next_decoding(const Run *run)
{
    const Pipeline *pipeline = &run->pipeline;
    return decoding_of(pipeline, &run->upcoming[run->next_upcoming], pipeline->fetcher.next_insn,
                       pipeline->at.decoded, pipeline->at.issued, pipeline->at.issued_before);
}

/* The decoder holds two instructions, and takes a third in the clock in which the first issues. */
bool jump_is_decoded(const Run *run)
{
    const Pipeline *pipeline = &run->pipeline;
    uint32_t linear = pipeline->fetcher.next_insn;
    Tick decoded = pipeline->at.decoded;
    Tick issues[] = {pipeline->at.issued_before, pipeline->at.issued,
                     run->issuing ? run->now : TICK_NEVER, TICK_NEVER};
    const Shape *shape = &run->upcoming[run->next_upcoming];
    for (unsigned i = 0; shape < run->upcoming + COUNT_OF(run->upcoming) && shape->length; i++) {
        Decoding decoding = decoding_of(pipeline, shape, linear, decoded, issues[i + 1], issues[i]);
        if (shape->stops_fetch)
            return run->now >= (decoding.whole ? decoding.decoded : decoding.ready);
        decoded = decoding.decoded;
        linear += shape++->length;
    }
    return false;
}

void complete_issue(Run *run)
{
    Pipeline *pipeline = &run->pipeline;
    pipeline->at.decoded = MIN(next_decoding(run).decoded, run->now);
    pipeline->at.issued_before = pipeline->at.issued;
    pipeline->at.issued = run->now;
    pipeline->fetcher.next_insn += run->upcoming[run->next_upcoming++].length;
    pipeline->fetcher.redirected = false;
    run->issuing = false;
}

/* Ends the present clock, and goes on to the first in which the step can run. */
void reach_step(Run *run, char step)
{
    end_clock(run);
    while (port_stalls(run, step) && keeps_waiting(run)) {
        run->reason = port_reason(run);
        end_clock(run);
    }
    run->reason = REASON_EXECUTING;
    Lead *lead = &run->pipeline.lead;
    lead->late_before = lead->late_now;
    lead->late_now = 0;
    lead->late_shifts &= lead->late_before;
}

static uint32_t ask_access(Run *run, Question question)
{
    const Fetcher *fetcher = &run->pipeline.fetcher;
    return ask(run, question, access_argument(run->insn, fetcher->next_insn, fetcher->paged));
}

/* Inferred: anything but a plain hit is tried again in the old way, which costs about 2 more. */
static void load_early(Run *run, bool after_store)
{
    uint32_t outcome = ask_access(run, ASK_LOAD);
    bool plain = !(outcome & ~(uint32_t)OUTCOME_CODE_PAGE);
    if (plain && !after_store) {
        run->tally[TALLY_LOADS]++;
        return;
    }
    run->retried = true;
    if (!plain)
        reach_step(run, STEP_PLAIN);
    reach_step(run, STEP_OPERAND_LOAD);
    port_begin(run, STEP_OPERAND_LOAD, outcome);
    run->pipeline.at.decided = run->now;
    reach_step(run, STEP_WAIT);
}

/* The device window's queue takes over from the clock in which the bus offers the store. */
static void store(Run *run, char step)
{
    uint32_t outcome = ask_access(run, step == STEP_STORE ? ASK_STORE : ASK_WRITE_BACK);
    port_begin(run, step, outcome);
    if (outcome_job(outcome) != JOB_WINDOW)
        return;
    while (run->pipeline.bus.holder != CLIENT_DIRECT && keeps_waiting(run)) {
        end_clock(run);
        run->reason = port_reason(run);
    }
    run->reason = REASON_EXECUTING;
}

static void access_port(Run *run, char step)
{
    unsigned clocks = ACKNOWLEDGE_CLK;
    if (step != STEP_ACKNOWLEDGE)
        clocks = ask(run, ASK_FACTS, run->insn) & FACT_WIDE_PORT
                     ? IDE_DATA_CLK
                     : PORT_CLK + run->size * (step == STEP_IN ? 2 : 1);
    port_begin(run, step, outcome_of_job(JOB_PORT, clocks));
}

static void run_step(Run *run, char step)
{
    reach_step(run, step);
    switch (step) {
    case STEP_OPERAND_LOAD:
    case STEP_LOAD:
    case STEP_LATE_LOAD: port_begin(run, step, ask_access(run, ASK_LOAD)); break;
    case STEP_EARLY_LOAD: load_early(run, run->now < run->pipeline.at.l1_open); break;
    case STEP_STORE:
    case STEP_WRITE_BACK: store(run, step); break;
    case STEP_CHECK: port_begin(run, step, 0); break;
    case STEP_IN:
    case STEP_OUT:
    case STEP_ACKNOWLEDGE: access_port(run, step); break;
    case STEP_JUMP: run->flushing = true; break;
    default: break;
    }
}

/* A delay slot is left in Lead.slot, since the next instruction may chain and take its place. */
void run_steps(Run *run, const char *steps)
{
    Pipeline *pipeline = &run->pipeline;
    while (*steps) {
        unsigned times;
        char step = next_step(&steps, &times);
        if (step == STEP_SLOT) {
            pipeline->lead.slot = (uint8_t)*steps++;
            pipeline->at.last_step = run->now;
        } else if (step == STEP_ALSO_JUMP) {
            run->flushing = true;
        } else {
            while (times--) {
                pipeline->at.decided = run->now;
                run->steps++;
                run->late_at_decision = pipeline->lead.late_now | pipeline->lead.late_before;
                run->shifts_at_decision = pipeline->lead.late_shifts;
                run_step(run, step);
            }
        }
    }
}

static void run_script(Run *run, const Script *script)
{
    for (unsigned i = 0; i < script->count; i++)
        for (unsigned done = 0; done < script->parts[i].times; done++)
            run_steps(run, script->parts[i].steps);
}

static void run_slot(Run *run, Reason reason)
{
    Lead *lead = &run->pipeline.lead;
    if (lead->slot) {
        reach_step(run, (char)lead->slot);
        run->reason = reason;
    }
    lead->slot = 0;
}

static bool needs_address(const Lead *lead, const Shape *next)
{
    return next->address_registers & lead->result || (next->uses_stack && lead->moves_stack);
}

static bool needs_data(const Lead *lead, const Shape *next)
{
    bool awaits = next->data_registers & lead->result && lead->result_is_late &&
                  !(next->has_immediate && lead->starts_early);
    return awaits || next->watched_registers & lead->late ||
           (next->reads_carry && lead->writes_flags);
}

/* Returns REASON_EXECUTING if the next instruction chains, or else why it does not. */
static Reason chain_obstacle(const Run *run, const Shape *next, Decoding decoding)
{
    const Pipeline *pipeline = &run->pipeline;
    const Lead *lead = &pipeline->lead;
    bool decoded = lead->kind == LEAD_ONE_STEP
                       ? decoding.whole && decoding.decoded < pipeline->at.decided
                       : decoding.ready <= pipeline->at.decided;
    if (needs_address(lead, next) || needs_data(lead, next))
        return REASON_INTERLOCK;
    return decoded ? REASON_EXECUTING : REASON_DECODE;
}

static Reason waiting_reason(const Run *run, const Shape *shape)
{
    const Pipeline *pipeline = &run->pipeline;
    const Fetcher *fetcher = &pipeline->fetcher;
    if (port_stalls(run, STEP_PLAIN))
        return port_reason(run);
    if (byte_visible(pipeline, fetcher->next_insn + shape->length - 1) <= run->now)
        return fetcher->redirected ? REASON_BRANCH : REASON_DECODE;
    if (fetcher->stage == FETCH_WALKING)
        return REASON_TLB;
    if (fetcher->missed)
        return miss_reason(fetcher->job);
    return fetcher->redirected ? REASON_BRANCH : REASON_FETCH;
}

/* Waits in D2. Returns true if it was held there for its own bytes, which forbids the next to
 * chain. */
static bool wait_for_issue(Run *run, const Shape *shape, Reason slot_reason)
{
    const Pipeline *pipeline = &run->pipeline;
    run_slot(run, slot_reason);
    Tick slot = run->now;
    bool entered = next_decoding(run).decoded <= pipeline->at.last_step, held = false;
    while (keeps_waiting(run)) {
        Decoding decoding = next_decoding(run);
        bool stalled = port_stalls(run, STEP_PLAIN);
        if (entered && !stalled && decoding.ready <= run->now)
            break;
        held |= entered && decoding.ready > run->now && run->now != slot;
        entered |= !stalled && decoding.decoded <= run->now;
        end_clock(run);
        run->reason = waiting_reason(run, shape);
    }
    return held;
}

typedef struct Issue {
    bool chained, held;
} Issue;

static Issue issue(Run *run, const Shape *shape)
{
    Lead *lead = &run->pipeline.lead;
    Reason reason =
        run->pipeline.fetcher.redirected || run->flushing ? REASON_BRANCH : REASON_EXECUTING;
    Issue how = {0};
    if (lead->kind != LEAD_NONE && shape->hardwired) {
        reason = chain_obstacle(run, shape, next_decoding(run));
        how.chained = reason == REASON_EXECUTING;
    }
    if (!how.chained) {
        if (lead->long_slot && !(shape->hardwired && needs_address(lead, shape)))
            reach_step(run, STEP_PLAIN);
        /* A load's result is in by the end of its slot, where a shift's is not. */
        lead->late_now &= lead->late_shifts;
        how.held = wait_for_issue(run, shape, reason);
    }
    run->issuing = true;
    return how;
}

/* Works out what the instruction that has just run forbids its successor. */
static void take_the_lead(Run *run, const Insn *insn, const Shape *shape, bool may_chain)
{
    Lead *lead = &run->pipeline.lead;
    const Profile *profile = run->profile;
    bool one_step = run->steps == 1 && !run->retried, shift = shape->late == LATE_SHIFT;
    uint8_t late = run->late_at_decision, own_late = shape->late ? shape->result : 0;
    if (profile->early_shifts && !one_step)
        late &= ~run->shifts_at_decision;
    bool pushes = shape->uses_stack && one_step;
    *lead = (Lead){
        .kind = !may_chain ? LEAD_NONE
                : one_step ? LEAD_ONE_STEP
                           : LEAD_MORE_STEPS,
        .slot = lead->slot,
        .long_slot = shape->early_load && run->steps == 1 && !run->retried,
        .result = shape->result,
        .late = late,
        .moves_stack = shape->result & STACK_POINTER && !pushes,
        /* Inferred for an ALU operation on an early load. */
        .result_is_late = shape->late || (shape->early_load && insn->op == OP_ALU),
        .starts_early = shift && profile->early_shifts,
        .writes_flags = shape->writes_flags,
        .flags_in_last_step = shape->writes_flags && lead->slot != STEP_WAIT,
        .is_shift = shift,
        .late_now = own_late,
        .late_before = lead->late_before,
        .late_shifts = lead->late_shifts | (shift ? own_late : 0),
    };
}

static void aim(Run *run, const Insn *insn, const Exit *exit)
{
    const Fetcher *fetcher = &run->pipeline.fetcher;
    uint32_t following = fetcher->next_insn + (run->issuing ? insn->length : 0);
    run->targeting =
        insn->size == 4 && (insn->op == OP_JCC || insn->op == OP_JMP || insn->op == OP_CALL);
    run->target = exit && exit->jumped ? exit->next_linear
                  : run->targeting     ? following + insn->immediate
                                       : following;
}

static void finish_microcode(Run *run, bool repeating)
{
    run_slot(run, REASON_EXECUTING);
    run->pipeline.lead = (Lead){.in_repeat = repeating};
}

static void run_instruction(Run *run, const Insn *insn, unsigned mode, const Exit *exit)
{
    Pipeline *pipeline = &run->pipeline;
    Shape shape = run->upcoming[0];
    Circumstances now = {.mode = mode,
                         .jumped = exit && exit->jumped,
                         .resumed = pipeline->lead.in_repeat,
                         .repeating = exit && exit->repeating,
                         .early_load = shape.early_load};
    Issue how = {0};
    if (now.resumed)
        run->next_upcoming++;
    else
        how = issue(run, &shape);
    now.flags_unsettled = how.chained && pipeline->lead.flags_in_last_step;
    now.after_shift = how.chained && pipeline->lead.is_shift;
    aim(run, insn, exit);

    if (insn->op == OP_X87 || insn->op == OP_WAIT) {
        x87_timing_run(run, insn, mode);
    } else {
        if (microcode_needs_facts(insn, mode))
            now.facts = ask(run, ASK_FACTS, insn->number);
        Script script = microcode_of(insn, &now);
        run_script(run, &script);
    }
    if (insn->op == OP_MOV_TO_CR)
        fetch_forget_target(&pipeline->fetcher);

    if (!shape.hardwired || run->flushing || now.jumped) {
        finish_microcode(run, now.repeating);
        return;
    }
    /* A Jcc that is not taken leads if it was folded away, or if it is the 16-bit kind. */
    bool leads = insn->op != OP_JCC || !now.flags_unsettled || (run->steps > 1 && !now.after_shift);
    take_the_lead(run, insn, &shape, leads && !(how.held && run->steps == 1));
}

static void begin_instruction(Run *run, const Block *block, const Insn *insn)
{
    /* Within one run, all but the last are known from the instruction before. */
    unsigned known = run->shaped ? LOOK_AHEAD : 0;
    memmove(run->upcoming, run->upcoming + 1, known * sizeof *run->upcoming);
    for (unsigned i = known; i < COUNT_OF(run->upcoming); i++) {
        unsigned number = insn->number + i;
        run->upcoming[i] = number < block->count ? shape_of(insn + i, run->profile)
                                                 : block->ahead[number - block->count];
    }
    run->shaped = true;
    run->next_upcoming = run->steps = 0;
    run->retried = run->targeting = false;
    run->insn = insn->number;
    run->size = insn->size;
    run->reason = REASON_EXECUTING;
    run->pipeline.fetcher.paged = block_mode(block) & MODE_PAGED;
}

void cpu_pipeline_run(Run *run, const Block *block, unsigned number, const Exit *exit)
{
    begin_instruction(run, block, &block->insns[number]);
    run_instruction(run, &block->insns[number], block_mode(block), exit);
    end_instruction(run);
}

void cpu_pipeline_enter_handler(Run *run, Exit exit)
{
    const Cpu *cpu = run->cpu;
    if (cpu->insn) {
        begin_instruction(run, cpu->block, cpu->insn);
        if (!run->pipeline.lead.in_repeat)
            issue(run, &run->upcoming[0]);
    } else {
        run_slot(run, REASON_EXECUTING);
    }
    run->target = exit.next_linear;
    Circumstances now = {
        .mode = cpu->code_mode, .facts = ask(run, ASK_FACTS, run->insn), .halted = cpu->halted};
    Script script = microcode_of_entry(cpu->insn, cpu->entering, &cpu->exception, &now);
    run_script(run, &script);
    finish_microcode(run, false);
    end_instruction(run);
}
