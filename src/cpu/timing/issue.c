/*
 * Decoding, issue and execution (decoder.sv, hardwired_control.sv).
 *
 * An instruction leaves D1 once its opcode is visible and there is room, is ready a clock after
 * it reaches D2 with its literals, and issues in the delay slot of the one before. If both are
 * hardwired it may instead chain: issue a clock sooner, in that one's last step.
 */
#include "cpu/timing/x87_timing.h"

enum { STACK_POINTER = 1 << ESP / 4 };

typedef struct DecodeTimes {
    RelativeClock decoded, ready; /* NEVER or more while its bytes are still to come */
    bool whole;                   /* it left D1 needing no more than one clock in D2 */
} DecodeTimes;

/* `issued` and `issued_before` are the issue clocks of the two instructions before it. */
static DecodeTimes decoding_of(const CpuPipeline *pipeline, const DecodeEntry *entry,
                               uint32_t linear, RelativeClock decoded_before, RelativeClock issued,
                               RelativeClock issued_before)
{
    RelativeClock clock = decoded_before + 1;
    for (unsigned i = 0; i < entry->prefixes; i++)
        clock = MAX(clock, cpu_byte_visible(pipeline, linear + i)) + 1;
    clock = MAX(clock, cpu_byte_visible(pipeline, linear + entry->structure_bytes - 1));
    if (entry->has_sib)
        clock = MAX(clock + 1, cpu_byte_visible(pipeline, linear + entry->structure_bytes));
    RelativeClock decoded = MAX(clock, issued_before);

    RelativeClock all_visible = cpu_byte_visible(pipeline, linear + entry->length - 1);
    RelativeClock ready = MAX(MAX(decoded, issued),
                              cpu_byte_visible(pipeline, linear + entry->first_literal_bytes - 1)) +
                          1;
    if (entry->second_d2_clock)
        ready = MAX(ready, all_visible) + 1;
    return (DecodeTimes){decoded, ready, !entry->second_d2_clock && all_visible <= decoded};
}

static DecodeTimes next_decoding(const PipelineSim *sim)
{
    const CpuPipeline *pipeline = &sim->pipeline;
    return decoding_of(pipeline, &sim->upcoming[sim->next_upcoming], pipeline->fetcher.next_insn,
                       pipeline->at.decoded, pipeline->at.issued, pipeline->at.issued_before);
}

/* The decoder holds two instructions, and takes a third in the clock in which the first issues. */
bool cpu_jump_is_decoded(const PipelineSim *sim)
{
    const CpuPipeline *pipeline = &sim->pipeline;
    uint32_t linear = pipeline->fetcher.next_insn;
    RelativeClock decoded = pipeline->at.decoded;
    RelativeClock issues[] = {pipeline->at.issued_before, pipeline->at.issued,
                              sim->issuing ? sim->now : NEVER, NEVER};
    const DecodeEntry *entry = &sim->upcoming[sim->next_upcoming];
    for (unsigned i = 0; entry < sim->upcoming + COUNT_OF(sim->upcoming) && entry->length; i++) {
        DecodeTimes decoding =
            decoding_of(pipeline, entry, linear, decoded, issues[i + 1], issues[i]);
        if (entry->stops_fetch)
            return sim->now >= (decoding.whole ? decoding.decoded : decoding.ready);
        decoded = decoding.decoded;
        linear += entry++->length;
    }
    return false;
}

void cpu_complete_issue(PipelineSim *sim)
{
    CpuPipeline *pipeline = &sim->pipeline;
    pipeline->at.decoded = MIN(next_decoding(sim).decoded, sim->now);
    pipeline->at.issued_before = pipeline->at.issued;
    pipeline->at.issued = sim->now;
    pipeline->fetcher.next_insn += sim->upcoming[sim->next_upcoming++].length;
    pipeline->fetcher.redirected = false;
    sim->issuing = false;
}

/* Ends the present clock, and goes on to the first in which the step can run. */
void cpu_reach_step(PipelineSim *sim, char step)
{
    cpu_pipeline_tick(sim);
    while (cpu_port_stalls(sim, step) && cpu_pipeline_alive(sim)) {
        sim->reason = cpu_port_reason(sim);
        cpu_pipeline_tick(sim);
    }
    sim->reason = REASON_EXECUTING;
    Hazards *hazards = &sim->pipeline.hazards;
    hazards->late_before = hazards->late_now;
    hazards->late_now = 0;
    hazards->late_shifts &= hazards->late_before;
}

static uint32_t probe_access(PipelineSim *sim, ProbeKind kind)
{
    const Fetcher *fetcher = &sim->pipeline.fetcher;
    return cpu_probe(sim, kind, access_argument(sim->insn, fetcher->next_insn, fetcher->paged));
}

/* Inferred: anything but a plain hit is tried again in the old way, which costs about 2 more. */
static void load_early(PipelineSim *sim, bool after_store)
{
    uint32_t outcome = probe_access(sim, PROBE_LOAD);
    bool plain = !(outcome & ~(uint32_t)OUTCOME_CODE_PAGE);
    if (plain && !after_store) {
        sim->counts[CPU_COUNT_LOADS]++;
        return;
    }
    sim->retried = true;
    if (!plain)
        cpu_reach_step(sim, STEP_PLAIN);
    cpu_reach_step(sim, STEP_OPERAND_LOAD);
    cpu_port_begin(sim, STEP_OPERAND_LOAD, outcome);
    sim->pipeline.at.decided = sim->now;
    cpu_reach_step(sim, STEP_WAIT);
}

/* The device window's queue takes over from the clock in which the bus offers the store. */
static void store(PipelineSim *sim, char step)
{
    uint32_t outcome = probe_access(sim, step == STEP_STORE ? PROBE_STORE : PROBE_WRITE_BACK);
    cpu_port_begin(sim, step, outcome);
    if (outcome_cycle(outcome) != BUS_WINDOW)
        return;
    while (sim->pipeline.bus.holder != MASTER_DIRECT && cpu_pipeline_alive(sim)) {
        cpu_pipeline_tick(sim);
        sim->reason = cpu_port_reason(sim);
    }
    sim->reason = REASON_EXECUTING;
}

static void access_port(PipelineSim *sim, char step)
{
    unsigned clocks = ACKNOWLEDGE_CLK;
    if (step != STEP_ACKNOWLEDGE)
        clocks = cpu_probe(sim, PROBE_DYNAMIC, sim->insn) & DYNAMIC_WIDE_PORT
                     ? IDE_DATA_CLK
                     : PORT_CLK +
                           sim->size * (step == STEP_IN ? PORT_READ_BYTE_CLK : PORT_WRITE_BYTE_CLK);
    cpu_port_begin(sim, step, outcome_of_cycle(BUS_PORT, clocks));
}

static void run_step(PipelineSim *sim, char step)
{
    cpu_reach_step(sim, step);
    switch (step) {
    case STEP_OPERAND_LOAD:
    case STEP_LOAD:
    case STEP_LATE_LOAD: cpu_port_begin(sim, step, probe_access(sim, PROBE_LOAD)); break;
    case STEP_EARLY_LOAD: load_early(sim, sim->now < sim->pipeline.at.l1_open); break;
    case STEP_STORE:
    case STEP_WRITE_BACK: store(sim, step); break;
    case STEP_CHECK: cpu_port_begin(sim, step, 0); break;
    case STEP_IN:
    case STEP_OUT:
    case STEP_ACKNOWLEDGE: access_port(sim, step); break;
    case STEP_JUMP: sim->flushing = true; break;
    default: break;
    }
}

/* A delay slot is left in Hazards.slot, since the next instruction may chain and take its place. */
void cpu_run_steps(PipelineSim *sim, const char *steps)
{
    CpuPipeline *pipeline = &sim->pipeline;
    while (*steps) {
        unsigned times;
        char step = cpu_next_step(&steps, &times);
        if (step == STEP_SLOT) {
            pipeline->hazards.slot = (uint8_t)*steps++;
            pipeline->at.last_step = sim->now;
        } else if (step == STEP_ALSO_JUMP) {
            sim->flushing = true;
        } else {
            while (times--) {
                pipeline->at.decided = sim->now;
                sim->steps++;
                sim->late_at_decision = pipeline->hazards.late_now | pipeline->hazards.late_before;
                sim->shifts_at_decision = pipeline->hazards.late_shifts;
                run_step(sim, step);
            }
        }
    }
}

static void run_routine(PipelineSim *sim, const Routine *routine)
{
    for (unsigned i = 0; i < routine->count; i++)
        for (unsigned done = 0; done < routine->parts[i].times; done++)
            cpu_run_steps(sim, routine->parts[i].steps);
}

static void run_slot(PipelineSim *sim, CpuReason reason)
{
    Hazards *hazards = &sim->pipeline.hazards;
    if (hazards->slot) {
        cpu_reach_step(sim, (char)hazards->slot);
        sim->reason = reason;
    }
    hazards->slot = 0;
}

static bool needs_address(const Hazards *hazards, const DecodeEntry *next)
{
    return next->address_registers & hazards->result || (next->uses_stack && hazards->moves_stack);
}

static bool needs_data(const Hazards *hazards, const DecodeEntry *next)
{
    bool awaits = next->data_registers & hazards->result && hazards->result_is_late &&
                  !(next->has_immediate && hazards->starts_early);
    return awaits || next->watched_registers & hazards->late ||
           (next->reads_carry && hazards->writes_flags);
}

/* Returns REASON_EXECUTING if the next instruction chains, or else why it does not. */
static CpuReason chain_obstacle(const PipelineSim *sim, const DecodeEntry *next,
                                DecodeTimes decoding)
{
    const CpuPipeline *pipeline = &sim->pipeline;
    const Hazards *hazards = &pipeline->hazards;
    bool decoded = hazards->kind == CHAIN_AFTER_SINGLE
                       ? decoding.whole && decoding.decoded < pipeline->at.decided
                       : decoding.ready <= pipeline->at.decided;
    if (needs_address(hazards, next) || needs_data(hazards, next))
        return REASON_INTERLOCK;
    return decoded ? REASON_EXECUTING : REASON_DECODE;
}

static CpuReason waiting_reason(const PipelineSim *sim, const DecodeEntry *entry)
{
    const CpuPipeline *pipeline = &sim->pipeline;
    const Fetcher *fetcher = &pipeline->fetcher;
    if (cpu_port_stalls(sim, STEP_PLAIN))
        return cpu_port_reason(sim);
    if (cpu_byte_visible(pipeline, fetcher->next_insn + entry->length - 1) <= sim->now)
        return fetcher->redirected ? REASON_BRANCH : REASON_DECODE;
    if (fetcher->stage == FETCH_WALKING)
        return REASON_TLB;
    if (fetcher->missed)
        return miss_reason(fetcher->cycle);
    return fetcher->redirected ? REASON_BRANCH : REASON_FETCH;
}

/* Waits in D2. Returns true if it was held there for its own bytes, which forbids the next to
 * chain. */
static bool wait_for_issue(PipelineSim *sim, const DecodeEntry *entry, CpuReason slot_reason)
{
    const CpuPipeline *pipeline = &sim->pipeline;
    run_slot(sim, slot_reason);
    RelativeClock slot = sim->now;
    bool entered = next_decoding(sim).decoded <= pipeline->at.last_step, held = false;
    while (cpu_pipeline_alive(sim)) {
        DecodeTimes decoding = next_decoding(sim);
        bool stalled = cpu_port_stalls(sim, STEP_PLAIN);
        if (entered && !stalled && decoding.ready <= sim->now)
            break;
        held |= entered && decoding.ready > sim->now && sim->now != slot;
        entered |= !stalled && decoding.decoded <= sim->now;
        cpu_pipeline_tick(sim);
        sim->reason = waiting_reason(sim, entry);
    }
    return held;
}

typedef struct IssueResult {
    bool chained, held;
} IssueResult;

static IssueResult issue(PipelineSim *sim, const DecodeEntry *entry)
{
    Hazards *hazards = &sim->pipeline.hazards;
    CpuReason reason =
        sim->pipeline.fetcher.redirected || sim->flushing ? REASON_BRANCH : REASON_EXECUTING;
    IssueResult how = {0};
    if (hazards->kind != CHAIN_NEVER && entry->hardwired) {
        reason = chain_obstacle(sim, entry, next_decoding(sim));
        how.chained = reason == REASON_EXECUTING;
    }
    if (!how.chained) {
        if (hazards->long_slot && !(entry->hardwired && needs_address(hazards, entry)))
            cpu_reach_step(sim, STEP_PLAIN);
        /* A load's result is in by the end of its slot, where a shift's is not. */
        hazards->late_now &= hazards->late_shifts;
        how.held = wait_for_issue(sim, entry, reason);
    }
    sim->issuing = true;
    return how;
}

/* Records the hazards that the instruction that has just run poses to its successor. */
static void set_hazards(PipelineSim *sim, const Insn *insn, const DecodeEntry *entry,
                        bool may_chain)
{
    Hazards *hazards = &sim->pipeline.hazards;
    const RtlRules *rules = sim->rules;
    bool one_step = sim->steps == 1 && !sim->retried, shift = entry->late == LATE_SHIFT;
    uint8_t late = sim->late_at_decision, own_late = entry->late ? entry->result : 0;
    if (rules->early_shifts && !one_step)
        late &= ~sim->shifts_at_decision;
    bool pushes = entry->uses_stack && one_step;
    *hazards = (Hazards){
        .kind = !may_chain ? CHAIN_NEVER
                : one_step ? CHAIN_AFTER_SINGLE
                           : CHAIN_AFTER_MULTI,
        .slot = hazards->slot,
        .long_slot = entry->early_load && sim->steps == 1 && !sim->retried,
        .result = entry->result,
        .late = late,
        .moves_stack = entry->result & STACK_POINTER && !pushes,
        /* Inferred for an ALU operation on an early load. */
        .result_is_late = entry->late || (entry->early_load && insn->op == OP_ALU),
        .starts_early = shift && rules->early_shifts,
        .writes_flags = entry->writes_flags,
        .flags_in_last_step = entry->writes_flags && hazards->slot != STEP_WAIT,
        .is_shift = shift,
        .late_now = own_late,
        .late_before = hazards->late_before,
        .late_shifts = hazards->late_shifts | (shift ? own_late : 0),
    };
}

static void set_branch_target(PipelineSim *sim, const Insn *insn, const BlockExit *exit)
{
    const Fetcher *fetcher = &sim->pipeline.fetcher;
    uint32_t following = fetcher->next_insn + (sim->issuing ? insn->length : 0);
    sim->targeting =
        insn->size == 4 && (insn->op == OP_JCC || insn->op == OP_JMP || insn->op == OP_CALL);
    sim->target = exit && exit->jumped ? exit->next_linear
                  : sim->targeting     ? following + insn->immediate
                                       : following;
}

static void finish_microcode(PipelineSim *sim, bool repeating)
{
    run_slot(sim, REASON_EXECUTING);
    sim->pipeline.hazards = (Hazards){.in_repeat = repeating};
}

static void run_instruction(PipelineSim *sim, const Insn *insn, unsigned mode,
                            const BlockExit *exit)
{
    CpuPipeline *pipeline = &sim->pipeline;
    DecodeEntry entry = sim->upcoming[0];
    RoutineInputs now = {.mode = mode,
                         .jumped = exit && exit->jumped,
                         .resumed = pipeline->hazards.in_repeat,
                         .repeating = exit && exit->repeating,
                         .early_load = entry.early_load};
    IssueResult how = {0};
    if (now.resumed)
        sim->next_upcoming++;
    else
        how = issue(sim, &entry);
    now.flags_unsettled = how.chained && pipeline->hazards.flags_in_last_step;
    now.after_shift = how.chained && pipeline->hazards.is_shift;
    set_branch_target(sim, insn, exit);

    if (insn->op == OP_X87 || insn->op == OP_WAIT) {
        x87_timing_run(sim, insn, mode);
    } else {
        if (cpu_routine_is_dynamic(insn, mode))
            now.dynamic = cpu_probe(sim, PROBE_DYNAMIC, insn->number);
        Routine routine = cpu_routine_of(insn, &now);
        run_routine(sim, &routine);
    }
    if (insn->op == OP_MOV_TO_CR)
        cpu_fetch_forget_target(&pipeline->fetcher);

    if (!entry.hardwired || sim->flushing || now.jumped) {
        finish_microcode(sim, now.repeating);
        return;
    }
    /* The next can chain after a Jcc that is not taken if that was folded away, or is 16-bit. */
    bool may_chain =
        insn->op != OP_JCC || !now.flags_unsettled || (sim->steps > 1 && !now.after_shift);
    set_hazards(sim, insn, &entry, may_chain && !(how.held && sim->steps == 1));
}

static void begin_instruction(PipelineSim *sim, const Block *block, const Insn *insn)
{
    /* Within one simulation, all but the last are known from the instruction before. */
    unsigned known = sim->has_upcoming ? LOOK_AHEAD : 0;
    memmove(sim->upcoming, sim->upcoming + 1, known * sizeof *sim->upcoming);
    for (unsigned i = known; i < COUNT_OF(sim->upcoming); i++) {
        unsigned number = insn->number + i;
        sim->upcoming[i] = number < block->count ? cpu_decode_entry(insn + i, sim->rules)
                                                 : block->ahead[number - block->count];
    }
    sim->has_upcoming = true;
    sim->next_upcoming = sim->steps = 0;
    sim->retried = sim->targeting = false;
    sim->insn = insn->number;
    sim->size = insn->size;
    sim->reason = REASON_EXECUTING;
    sim->pipeline.fetcher.paged = block_mode(block) & MODE_PAGED;
}

void cpu_pipeline_run(PipelineSim *sim, const Block *block, unsigned number, const BlockExit *exit)
{
    begin_instruction(sim, block, &block->insns[number]);
    run_instruction(sim, &block->insns[number], block_mode(block), exit);
    cpu_pipeline_retire(sim);
}

void cpu_pipeline_enter_handler(PipelineSim *sim, uint32_t handler_linear)
{
    const Cpu *cpu = sim->cpu;
    if (cpu->insn) {
        begin_instruction(sim, cpu->block, cpu->insn);
        if (!sim->pipeline.hazards.in_repeat)
            issue(sim, &sim->upcoming[0]);
    } else {
        run_slot(sim, REASON_EXECUTING);
    }
    sim->target = handler_linear;
    RoutineInputs now = {.mode = cpu->code_mode,
                         .dynamic = cpu_probe(sim, PROBE_DYNAMIC, sim->insn),
                         .halted = cpu->halted};
    Routine routine = cpu_routine_of_entry(cpu->insn, cpu->entering, &cpu->exception, &now);
    run_routine(sim, &routine);
    finish_microcode(sim, false);
    cpu_pipeline_retire(sim);
}
