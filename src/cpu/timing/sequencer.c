/* Runs an instruction's steps of microcode (microsequencer.sv), and notes the hazards that it
 * leaves. */
#include "cpu/timing/x87_timing.h"

enum { STACK_POINTER = 1 << ESP / 4 };

/* Ends the present clock, and goes on to the first in which the step can run. */
void cpu_reach_step(PipelineSim *sim, char step)
{
    cpu_pipeline_tick(sim);
    while (cpu_port_stalls(sim, step) && cpu_pipeline_alive(sim)) {
        sim->reason = cpu_port_reason(sim);
        cpu_pipeline_tick(sim);
    }
    sim->reason = REASON_EXECUTING;
    cpu_age_results(&sim->pipeline.hazards);
}

/* The device window's queue takes over from the clock in which the bus offers the store. */
static void store(PipelineSim *sim, char step)
{
    uint32_t outcome = cpu_probe_access(sim, step == STEP_STORE ? PROBE_STORE : PROBE_WRITE_BACK,
                                        cpu_fetch_fill_flag(sim));
    cpu_port_begin(sim, step, outcome);
    if (outcome_cycle(outcome) != BUS_WINDOW)
        return;
    while (sim->pipeline.bus.holder != MASTER_DIRECT && cpu_pipeline_alive(sim)) {
        cpu_pipeline_tick(sim);
        sim->reason = cpu_port_reason(sim);
    }
    sim->reason = REASON_EXECUTING;
}

static uint32_t port_outcome(char step, unsigned bytes)
{
    return outcome_of_cycle(
        BUS_PORT, PORT_CLK + bytes * (step == STEP_IN ? PORT_READ_BYTE_CLK : PORT_WRITE_BYTE_CLK));
}

/* An access that crosses a dword is two bus cycles. */
static void access_port(PipelineSim *sim, char step)
{
    uint32_t dynamic = cpu_probe(sim, PROBE_DYNAMIC, sim->insn), rest = dynamic & DYNAMIC_COUNT;
    cpu_port_begin(sim, step,
                   dynamic & DYNAMIC_WIDE_PORT ? outcome_of_cycle(BUS_PORT, IDE_DATA_CLK)
                                               : port_outcome(step, sim->size - rest));
    sim->pipeline.port.second_port_clk = rest ? outcome_detail(port_outcome(step, rest)) : 0;
}

static void run_step(PipelineSim *sim, char step)
{
    cpu_reach_step(sim, step);
    switch (step) {
    case STEP_OPERAND_LOAD:
    case STEP_LOAD:
    case STEP_LATE_LOAD: cpu_port_begin(sim, step, cpu_probe_access(sim, PROBE_LOAD, 0)); break;
    case STEP_REREAD: cpu_port_begin(sim, step, cpu_probe_access(sim, PROBE_LOAD_AHEAD, 0)); break;
    case STEP_STORE:
    case STEP_WRITE_BACK: store(sim, step); break;
    case STEP_CHECK: cpu_port_begin(sim, step, 0); break;
    case STEP_IN:
    case STEP_OUT: access_port(sim, step); break;
    case STEP_ACKNOWLEDGE:
        cpu_port_begin(sim, step, outcome_of_cycle(BUS_PORT, ACKNOWLEDGE_CLK));
        break;
    case STEP_JUMP: sim->flushing = true; break;
    default: break;
    }
}

/* The chaining decision falls in the clock before the last step, so it is noted before each. */
static void note_decision(PipelineSim *sim)
{
    const Hazards *hazards = &sim->pipeline.hazards;
    sim->pipeline.at.decided = sim->now;
    sim->steps++;
    sim->late_at_decision = hazards->late_now | hazards->late_before;
    sim->shifts_at_decision = hazards->late_shifts;
}

void cpu_run_step(PipelineSim *sim, char step)
{
    note_decision(sim);
    sim->pipeline.hazards.last = (uint8_t)step;
    run_step(sim, step);
}

/* The what-if rules leave out steps that neither make an access nor wait for one. */
static bool is_left_out(const PipelineSim *sim, char step)
{
    bool shortened = (sim->rules & RULE_ONE_STEP && sim->steps > 0) ||
                     (sim->rules & RULE_PREDICT_JUMPS && sim->flushing);
    return shortened &&
           (step == STEP_PLAIN || (step == STEP_WAIT && sim->pipeline.port.stage == PORT_IDLE));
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
        } else if (step == STEP_TESTS_INTERRUPT) {
            pipeline->at.last_step = sim->now;
            pipeline->hazards.tests_interrupt = true;
        } else if (step == STEP_ALSO_JUMP) {
            sim->flushing = true;
        } else {
            while (times-- && !is_left_out(sim, step))
                cpu_run_step(sim, step);
        }
    }
}

static void run_routine(PipelineSim *sim, const Routine *routine)
{
    for (unsigned i = 0; i < routine->count; i++)
        for (unsigned done = 0; done < routine->parts[i].times; done++)
            cpu_run_steps(sim, routine->parts[i].steps);
}

static void run_slot(PipelineSim *sim)
{
    Hazards *hazards = &sim->pipeline.hazards;
    if (hazards->slot)
        cpu_reach_step(sim, (char)hazards->slot);
    if (hazards->slot == STEP_FAST_STORE)
        cpu_port_fast_store(sim);
    hazards->slot = 0;
}

/* Records the hazards that the instruction that has just run poses to its successor. */
static void set_hazards(PipelineSim *sim, const Insn *insn, const DecodeEntry *entry,
                        bool may_chain)
{
    Hazards *hazards = &sim->pipeline.hazards;
    bool one_step = sim->steps == 1, shift = entry->late == LATE_SHIFT, load = entry->early_load;
    uint8_t late = sim->late_at_decision, own_late = entry->late ? entry->result : 0;
    if (sim->rules & RULE_SHIFT_BYPASS && !one_step)
        late &= ~sim->shifts_at_decision;
    bool pushes = entry->uses_stack && one_step, move = load && insn->op == OP_MOV;
    *hazards = (Hazards){
        .kind = !may_chain ? CHAIN_NEVER
                : one_step ? CHAIN_AFTER_SINGLE
                           : CHAIN_AFTER_MULTI,
        .slot = load ? 0 : hazards->slot,
        .last = load ? 0 : hazards->last,
        .result = entry->result,
        .late = late,
        .moves_stack = entry->result & STACK_POINTER && !pushes,
        .blocks_address = !move,
        .blocks_data = shift || (load && entry->writes_flags) ||
                       (entry->late == LATE_LOAD && !(sim->rules & RULE_LOAD_BYPASS)),
        .writes_flags = entry->writes_flags,
        .flags_in_last_step = entry->writes_flags && !load && hazards->slot != STEP_WAIT,
        .is_shift = shift,
        .is_load = load,
        .is_move = move,
        .late_now = own_late,
        .late_before = hazards->late_before,
        .late_shifts = hazards->late_shifts | (shift ? own_late : 0),
    };
}

static void set_branch_target(PipelineSim *sim, const Insn *insn, const BlockExit *exit)
{
    const Fetcher *fetcher = &sim->pipeline.fetcher;
    uint32_t following = fetcher->next_insn + (sim->issuing ? insn->length : 0);
    sim->targeting = insn->size == 4 && !(sim->rules & RULE_PREDICT_JUMPS) &&
                     (insn->op == OP_JCC || insn->op == OP_JMP || insn->op == OP_CALL);
    sim->target = exit && exit->jumped ? exit->next_linear
                  : sim->targeting     ? following + insn->immediate
                                       : following;
}

static void finish_microcode(PipelineSim *sim, uint8_t repeating)
{
    run_slot(sim);
    sim->pipeline.hazards =
        (Hazards){.in_repeat = repeating,
                  .tests_interrupt = repeating && sim->pipeline.hazards.tests_interrupt};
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
                         .rules = sim->rules,
                         .fast_rmw = entry.fast_rmw};
    IssueResult how = {0};
    if (now.resumed)
        sim->next_upcoming++;
    else
        how = cpu_issue(sim, &entry);
    now.flags_unsettled =
        (how.chained && pipeline->hazards.flags_in_last_step) || pipeline->load.alu_written_back;
    now.after_shift = how.chained && pipeline->hazards.is_shift;
    set_branch_target(sim, insn, exit);

    if (insn->op == OP_X87 || insn->op == OP_WAIT) {
        x87_timing_run(sim, insn, mode);
    } else if (entry.early_load) {
        note_decision(sim);
        cpu_load_pipe_run(sim, &entry);
    } else {
        now.rmw_hit = entry.fast_rmw && cpu_load_pipe_reads_rmw(sim);
        if (cpu_routine_is_dynamic(insn, mode))
            now.dynamic = cpu_probe(sim, PROBE_DYNAMIC, insn->number);
        if (insn->op == OP_MOV_TO_CR || insn->op == OP_INVLPG || now.dynamic & DYNAMIC_TASK_SWITCH)
            cpu_probe(sim, PROBE_FLUSH_TLB, 0);
        Routine routine = cpu_routine_of(insn, &now);
        run_routine(sim, &routine);
    }
    if (insn->op == OP_MOV_TO_CR)
        cpu_fetch_forget_target(&pipeline->fetcher);

    if (!entry.hardwired || sim->flushing || now.jumped) {
        finish_microcode(sim, now.repeating ? insn->op : 0);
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
    sim->targeting = false;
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

/* A load's delay slot is the clock after it writes back. */
static void finish_load(PipelineSim *sim)
{
    if (!sim->pipeline.hazards.is_load)
        return;
    while (sim->pipeline.load.stage != LOAD_NONE && cpu_pipeline_alive(sim)) {
        cpu_pipeline_tick(sim);
        sim->reason = cpu_load_pipe_reason(sim);
    }
    sim->pipeline.hazards.slot = STEP_PLAIN;
}

/*
 * An interrupt is taken in a delay slot. So it must be pending in time to stop the next instruction
 * from chaining, or else by the slot, which a stall may put off. A REP tests for it itself.
 */
bool cpu_pipeline_takes_interrupt(PipelineSim *sim, const DecodeEntry *next, RelativeClock pending)
{
    CpuPipeline *pipeline = &sim->pipeline;
    if (pipeline->hazards.in_repeat)
        return sim->rules & RULE_REP_INTERRUPT && pipeline->hazards.tests_interrupt &&
               pending <= pipeline->at.last_step;
    sim->upcoming[0] = *next;
    if (cpu_chains(sim, next))
        return pending <= pipeline->at.decided;
    finish_load(sim);
    run_slot(sim);
    return pending <= sim->now;
}

void cpu_pipeline_enter_handler(PipelineSim *sim, uint32_t handler_linear)
{
    const Cpu *cpu = sim->cpu;
    if (cpu->insn) {
        begin_instruction(sim, cpu->block, cpu->insn);
        if (!sim->pipeline.hazards.in_repeat)
            cpu_issue(sim, &sim->upcoming[0]);
    } else {
        if (sim->pipeline.hazards.in_repeat && cpu->entering == ENTERING_INTERRUPT) {
            Routine exit = cpu_routine_of_repeat_exit(sim->pipeline.hazards.in_repeat, sim->rules);
            sim->target = sim->pipeline.fetcher.next_insn - 1;
            run_routine(sim, &exit);
        }
        finish_load(sim);
        run_slot(sim);
    }
    cpu_probe(sim, PROBE_FLUSH_TLB, 0);
    sim->target = handler_linear;
    RoutineInputs now = {.mode = cpu->code_mode,
                         .dynamic = cpu_probe(sim, PROBE_DYNAMIC, sim->insn),
                         .halted = cpu->halted,
                         .early_load = cpu->insn && sim->upcoming[0].early_load};
    Routine routine = cpu_routine_of_entry(cpu->insn, cpu->entering, &cpu->exception, &now);
    run_routine(sim, &routine);
    finish_microcode(sim, 0);
    cpu_pipeline_retire(sim);
}
