/*
 * Decoding and issue (decoder.sv, hardwired_control.sv, z486.sv).
 *
 * An instruction leaves D1 once its opcode is visible and there is room, and is ready a clock
 * after it reaches D2 with its literals. It is launched, which starts its first word out of the
 * ROM, in the last step of the one before, and so issues in that one's delay slot. If both are
 * hardwired it may instead chain: be launched and issue a clock sooner.
 */
#include "cpu/timing/microcode.h"
#include "cpu/timing/pipeline.h"

typedef struct DecodeTimes {
    RelativeClock decoded, ready; /* NEVER or more while its bytes are still to come */
    bool whole;                   /* it left D1 needing no more than one clock in D2 */
} DecodeTimes;

/* `issued` and `issued_before` are the issue clocks of the two instructions before it. */
static ALWAYS_INLINE DecodeTimes decoding_of(const PipelineSim *sim, const DecodeEntry *entry,
                                             uint32_t linear, RelativeClock decoded_before,
                                             RelativeClock issued, RelativeClock issued_before)
{
    const CpuPipeline *pipeline = &sim->pipeline;
    RelativeClock clock = decoded_before + 1;
    for (unsigned i = 0; i < entry->prefixes; i++)
        clock = MAX(clock, cpu_byte_visible(pipeline, linear + i)) + 1;
    clock = MAX(clock, cpu_byte_visible(pipeline, linear + entry->structure_bytes - 1));
    if (entry->has_sib)
        clock = MAX(clock + 1, cpu_byte_visible(pipeline, linear + entry->structure_bytes));
    RelativeClock decoded = MAX(clock, issued_before);

    RelativeClock all_visible = cpu_byte_visible(pipeline, linear + entry->length - 1);
    RelativeClock first_visible =
        cpu_byte_visible(pipeline, linear + entry->first_literal_bytes - 1);
    bool captures = sim->rules & RULE_LITERAL_WINDOW && first_visible > decoded;
    RelativeClock ready = MAX(MAX(decoded, issued) + captures, first_visible) + 1;
    if (entry->second_d2_clock)
        ready = MAX(ready, all_visible) + 1;
    return (DecodeTimes){decoded, ready, !entry->second_d2_clock && all_visible <= decoded};
}

static DecodeTimes next_decoding(const PipelineSim *sim)
{
    const CpuPipeline *pipeline = &sim->pipeline;
    return decoding_of(sim, &sim->upcoming[sim->next_upcoming], pipeline->fetcher.next_insn,
                       pipeline->at.decoded, pipeline->at.issued, pipeline->at.issued_before);
}

RelativeClock cpu_leaves_d1(const PipelineSim *sim, unsigned ahead)
{
    const DecodeEntry *next = &sim->upcoming[sim->next_upcoming];
    RelativeClock decoded = next_decoding(sim).decoded;
    if (!ahead)
        return decoded;
    return decoding_of(sim, next + 1, sim->pipeline.fetcher.next_insn + next->length, decoded,
                       NEVER, sim->pipeline.at.issued)
        .decoded;
}

/* The decoder holds two instructions, and takes a third in the clock in which the first issues. */
bool cpu_jump_is_decoded(const PipelineSim *sim)
{
    const CpuPipeline *pipeline = &sim->pipeline;
    uint32_t linear = pipeline->fetcher.next_insn;
    RelativeClock decoded = pipeline->at.decoded;
    RelativeClock issues[] = {pipeline->at.issued_before, pipeline->at.issued,
                              sim->issuing ? sim->now : NEVER, NEVER};
    const DecodeEntry *entry = &sim->upcoming[sim->next_upcoming], *jump = entry;
    const DecodeEntry *end = sim->upcoming + COUNT_OF(sim->upcoming);
    while (jump < end && jump->length && !jump->stops_fetch)
        jump++;
    if (jump == end || !jump->length)
        return false;
    for (unsigned i = 0;; i++) {
        DecodeTimes decoding = decoding_of(sim, entry, linear, decoded, issues[i + 1], issues[i]);
        if (entry == jump)
            return sim->now >= (decoding.whole ? decoding.decoded : decoding.ready);
        decoded = decoding.decoded;
        linear += entry++->length;
    }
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

void cpu_age_results(Hazards *hazards)
{
    hazards->late_before = hazards->late_now;
    hazards->late_now = 0;
    hazards->late_shifts &= hazards->late_before;
}

static bool has_hazard(const Hazards *hazards, const DecodeEntry *next)
{
    bool address =
        next->address_registers & hazards->result || (next->uses_stack && hazards->moves_stack);
    bool flags = next->reads_carry || (next->is_jcc && hazards->is_load);
    return (address && hazards->blocks_address) ||
           (next->data_registers & hazards->result && hazards->blocks_data) ||
           next->watched_registers & hazards->late || (flags && hazards->writes_flags);
}

/* Returns REASON_EXECUTING if the next instruction is launched to chain, or else why it is not. */
static CpuReason chain_obstacle(const PipelineSim *sim, const DecodeEntry *next)
{
    const Hazards *hazards = &sim->pipeline.hazards;
    DecodeTimes decoding = next_decoding(sim);
    RelativeClock decided = sim->pipeline.at.decided;
    if (hazards->is_shift && next->prestarts && next->result != hazards->result &&
        decoding.decoded < decided)
        return REASON_EXECUTING;
    if (has_hazard(hazards, next) && !(sim->rules & RULE_NO_INTERLOCKS))
        return REASON_INTERLOCK;
    bool in_time = hazards->kind == CHAIN_AFTER_SINGLE
                       ? decoding.whole && decoding.decoded < decided
                       : decoding.ready <= decided;
    return in_time ? REASON_EXECUTING : REASON_DECODE;
}

bool cpu_chains(const PipelineSim *sim, const DecodeEntry *next)
{
    return sim->pipeline.hazards.kind != CHAIN_NEVER && next->hardwired &&
           chain_obstacle(sim, next) == REASON_EXECUTING;
}

static CpuReason waiting_reason(const PipelineSim *sim, const DecodeEntry *entry)
{
    const CpuPipeline *pipeline = &sim->pipeline;
    const Fetcher *fetcher = &pipeline->fetcher;
    if (cpu_port_stalls(sim, STEP_PLAIN))
        return cpu_port_reason(sim);
    if (next_decoding(sim).ready < sim->now && (pipeline->hazards.is_load || !entry->split_ea))
        return cpu_load_pipe_reason(sim);
    if (cpu_byte_visible(pipeline, fetcher->next_insn + entry->length - 1) <= sim->now)
        return fetcher->redirected ? REASON_BRANCH : REASON_DECODE;
    if (fetcher->stage == FETCH_WALKING)
        return REASON_TLB;
    if (fetcher->missed)
        return miss_reason(fetcher->cycle);
    return fetcher->redirected ? REASON_BRANCH : REASON_FETCH;
}

/* The next instruction's wait in D2. */
typedef struct Launch {
    RelativeClock at;   /* its entry point goes to the ROM; NEVER until then */
    RelativeClock from; /* the first clock in which it can, if it does not chain */
    bool chains, stalled;
    CpuReason slot_reason;
} Launch;

/* A load ends as it writes back. But a MOV's second word, which has RNI, appears in any case. */
static RelativeClock end_of_predecessor(const PipelineSim *sim)
{
    const CpuPipeline *pipeline = &sim->pipeline;
    if (!pipeline->hazards.is_load)
        return pipeline->at.last_step;
    return pipeline->hazards.is_move ? pipeline->at.issued + 2 : NEVER;
}

static Launch begin_launch(const PipelineSim *sim, const DecodeEntry *entry)
{
    const CpuPipeline *pipeline = &sim->pipeline;
    bool refills = pipeline->fetcher.redirected || sim->flushing;
    Launch launch = {NEVER, end_of_predecessor(sim),
                     .slot_reason = refills ? REASON_BRANCH : REASON_EXECUTING};
    if (pipeline->hazards.kind != CHAIN_NEVER && entry->hardwired) {
        launch.slot_reason = chain_obstacle(sim, entry);
        launch.chains = launch.slot_reason == REASON_EXECUTING;
    }
    RelativeClock decoded = next_decoding(sim).decoded;
    if (launch.chains)
        launch.at = pipeline->at.decided;
    else if (decoded <= launch.from && launch.from < sim->now)
        launch.at = launch.from;
    else if (pipeline->hazards.is_load && MAX(decoded, launch.from) < sim->now)
        launch.at = decoded;
    return launch;
}

/* A split address is summed in its first clock in D2, and again if a load then changes a term. */
static bool has_payload(const PipelineSim *sim, const DecodeEntry *entry, const Launch *launch)
{
    RelativeClock ready = MAX(next_decoding(sim).ready, launch->at + 1);
    if (!entry->split_ea)
        return ready <= sim->now;
    return ready < sim->now && !(entry->address_registers & sim->pipeline.load.written_back);
}

/* Goes on to the next clock, in which the predecessor's delay slot runs if it is due and can. */
static void wait_a_clock(PipelineSim *sim, const DecodeEntry *entry, Launch *launch)
{
    Hazards *hazards = &sim->pipeline.hazards;
    cpu_pipeline_tick(sim);
    launch->stalled = cpu_port_stalls(sim, (char)(hazards->slot ? hazards->slot : STEP_PLAIN));
    if (launch->stalled) {
        sim->reason = cpu_port_reason(sim);
    } else if (hazards->slot) {
        sim->reason = launch->chains ? REASON_INTERLOCK : launch->slot_reason;
        /* The ROM still holds a chained store, so it is made again, unless a load is waiting. */
        if (hazards->slot == STEP_STORE && !entry->early_load)
            cpu_port_begin(sim, STEP_STORE, cpu_probe(sim, PROBE_AGAIN, ARGUMENT_STORE));
        hazards->slot = 0;
        cpu_age_results(hazards);
    } else {
        sim->reason = waiting_reason(sim, entry);
        if (hazards->is_load)
            cpu_age_results(hazards);
    }
}

IssueResult cpu_issue(PipelineSim *sim, const DecodeEntry *entry)
{
    CpuPipeline *pipeline = &sim->pipeline;
    Hazards *hazards = &pipeline->hazards;
    Launch launch = begin_launch(sim, entry);
    RelativeClock first = sim->now;
    IssueResult result = {.held = launch.chains && hazards->is_load && entry->split_ea};
    /* While a chained launch waits, the ROM holds the last step, and a load's runs again. */
    uint8_t repeated = launch.chains ? hazards->late_now & ~hazards->late_shifts : 0;
    bool store_is_last = hazards->last == STEP_STORE;
    if (launch.chains && hazards->slot)
        hazards->slot = hazards->last;
    while (cpu_pipeline_alive(sim)) {
        bool payload = has_payload(sim, entry, &launch);
        if (payload && !launch.stalled && cpu_load_pipe_admits(sim, entry))
            break;
        bool retires = hazards->is_load && pipeline->load.written_back && !pipeline->load.stage;
        if (retires)
            launch.from = MIN(launch.from, sim->now);
        bool in_slot = hazards->is_load ? retires || !launch.chains
                                        : launch.chains || sim->now == first || hazards->last;
        result.held |= launch.at < sim->now && !payload && !in_slot;
        if (!hazards->slot)
            hazards->last = 0;
        if (launch.at == NEVER && sim->now >= launch.from && !launch.stalled &&
            next_decoding(sim).decoded <= sim->now)
            launch.at = sim->now;
        /* A load's result is in by the end of its slot, where a shift's is not. */
        if (hazards->slot)
            hazards->late_now &= hazards->late_shifts;
        wait_a_clock(sim, entry, &launch);
        hazards->late_now |= repeated;
    }
    result.chained = launch.chains && sim->now == first;
    sim->store_is_resident = store_is_last && launch.chains;
    sim->issuing = true;
    return result;
}
