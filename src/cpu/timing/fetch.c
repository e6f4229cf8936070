/*
 * The fetcher (prefetch.sv, l1_icache.sv): one line in flight, a queue of two lines, and a buffer
 * that holds the target line of the last 32-bit relative branch.
 */
#include "cpu/paging.h"
#include "cpu/timing/pipeline.h"

/* The valid bit of Fetcher.tlb_page. */
enum { PAGE_HELD = 1 };

static uint32_t line_of(uint32_t linear)
{
    return linear & -(uint32_t)L1_LINE_BYTES;
}

RelativeClock cpu_byte_visible(const CpuPipeline *pipeline, uint32_t linear)
{
    int32_t beyond = (int32_t)(linear - pipeline->fetcher.queue_end);
    /* A table, since the host would mispredict the branches. */
    const RelativeClock times[] = {pipeline->at.older_line, pipeline->at.newer_line, NEVER};
    return times[(beyond >= -L1_LINE_BYTES) + (beyond >= 0)];
}

static void start_lookup(PipelineSim *sim, uint32_t outcome, RelativeClock when)
{
    Fetcher *fetcher = &sim->pipeline.fetcher;
    bool missed = outcome & OUTCOME_L1_MISS;
    fetcher->stage = missed ? FETCH_WANTS_BUS : FETCH_ARRIVING;
    fetcher->cycle = (uint8_t)outcome_cycle(outcome);
    fetcher->missed = missed;
    fetcher->target_dropped |= outcome & OUTCOME_HIT_CODE && fetcher->line == fetcher->target_line;
    sim->pipeline.at.fetch = when + (missed ? FETCH_MISS_CLK : FETCH_HIT_CLK);
    sim->counts[CPU_COUNT_FETCHES]++;
    sim->counts[CPU_COUNT_CODE_MISSES] += missed;
}

/* Fetches share the paging unit and its one TLB lookup register with data, which has priority. */
void cpu_fetch_look_up(PipelineSim *sim)
{
    Fetcher *fetcher = &sim->pipeline.fetcher;
    const DataPort *port = &sim->pipeline.port;
    if (fetcher->stage != FETCH_REQUESTED || cpu_port_serving(port))
        return;
    bool data_starts = port->stage != PORT_IDLE;
    if (fetcher->paged && fetcher->tlb_page != (page_of(fetcher->line) | PAGE_HELD)) {
        fetcher->tlb_page = page_of(fetcher->line) | PAGE_HELD;
        return;
    }
    uint32_t outcome =
        cpu_probe(sim, PROBE_FETCH,
                  fetcher->line | (fetcher->paged ? ARGUMENT_PAGED : 0) |
                      (sim->now == sim->pipeline.at.snoop ? ARGUMENT_DURING_SNOOP : 0));
    if (!(outcome & OUTCOME_TLB_MISS)) {
        start_lookup(sim, outcome, sim->now);
    } else if (!data_starts) {
        fetcher->stage = FETCH_WALKING;
        cpu_port_begin_fetch_walk(sim);
    }
}

/* A fetch from an absent page costs as much as a hit. It faults only if its bytes are needed. */
void cpu_fetch_after_walk(PipelineSim *sim, bool present)
{
    Fetcher *fetcher = &sim->pipeline.fetcher;
    bool wanted = present && fetcher->purpose != FOR_NOTHING;
    start_lookup(sim, wanted ? cpu_probe(sim, PROBE_FETCH, fetcher->line | ARGUMENT_PAGED) : 0,
                 sim->now + (wanted ? WALK_STEP_CLK : 0));
}

void cpu_fetch_forget_target(Fetcher *fetcher)
{
    fetcher->target_valid = fetcher->target_dropped = false;
    if (fetcher->stage != FETCH_IDLE && fetcher->purpose == FOR_BOTH)
        fetcher->purpose = FOR_QUEUE;
    if (fetcher->stage != FETCH_IDLE && fetcher->purpose == FOR_BUFFER)
        fetcher->purpose = FOR_NOTHING;
}

/* For the probe of a store that starts now. */
uint32_t cpu_fetch_fill_flag(const PipelineSim *sim)
{
    const Fetcher *fetcher = &sim->pipeline.fetcher;
    bool ends_first =
        fetcher->stage == FETCH_ARRIVING && sim->pipeline.at.fetch <= sim->now + CODE_SNOOP_CLK;
    return fetcher->missed && !ends_first ? ARGUMENT_FILLING : 0;
}

void cpu_fetch_lose_tlb(Fetcher *fetcher, bool to_code_page)
{
    fetcher->tlb_page = to_code_page ? page_of(fetcher->next_insn) | PAGE_HELD : 0;
}

static void add_to_queue(PipelineSim *sim)
{
    CpuPipeline *pipeline = &sim->pipeline;
    pipeline->fetcher.queue_end += L1_LINE_BYTES;
    pipeline->at.older_line = pipeline->at.newer_line;
    pipeline->at.newer_line = sim->now + 1;
}

static void receive_line(PipelineSim *sim)
{
    Fetcher *fetcher = &sim->pipeline.fetcher;
    if (fetcher->purpose == FOR_BUFFER || fetcher->purpose == FOR_BOTH)
        fetcher->target_valid = true;
    if (fetcher->purpose == FOR_QUEUE || fetcher->purpose == FOR_BOTH)
        add_to_queue(sim);
    fetcher->line = 0;
    fetcher->stage = FETCH_IDLE;
    fetcher->purpose = fetcher->cycle = 0;
    fetcher->missed = false;
}

/* As if the queue had been filled from the target in good time, whatever that took. */
static void fill_from_prediction(PipelineSim *sim)
{
    enum { DECODED_BEFORE_CLK = 2 };
    PipelineTimes *at = &sim->pipeline.at;
    sim->pipeline.fetcher.queue_end += 2 * L1_LINE_BYTES;
    at->decoded = at->issued = at->issued_before = at->older_line = at->newer_line =
        sim->now - DECODED_BEFORE_CLK;
}

/* Empties the queue at a jump. A 32-bit relative branch refills it from the target buffer. */
static void flush(PipelineSim *sim)
{
    CpuPipeline *pipeline = &sim->pipeline;
    Fetcher *fetcher = &pipeline->fetcher;
    fetcher->next_insn = sim->target;
    fetcher->queue_end = line_of(sim->target);
    fetcher->target_wanted = false;
    fetcher->redirected = true;
    pipeline->at.decoded = pipeline->at.issued = pipeline->at.issued_before = sim->now;
    sim->next_upcoming = COUNT_OF(sim->upcoming);

    if (sim->rules & RULE_PREDICT_JUMPS)
        fill_from_prediction(sim);
    else if (sim->targeting && fetcher->target_valid)
        add_to_queue(sim);
    if (fetcher->stage == FETCH_IDLE)
        return;
    if (fetcher->purpose == FOR_BUFFER) {
        fetcher->purpose = sim->targeting ? FOR_BOTH : FOR_NOTHING;
    } else if (fetcher->stage == FETCH_REQUESTED && fetcher->purpose == FOR_QUEUE) {
        fetcher->stage = FETCH_IDLE;
        fetcher->drop_next = true;
    } else {
        fetcher->purpose = FOR_NOTHING;
    }
}

static void want_target(Fetcher *fetcher, uint32_t target)
{
    cpu_fetch_forget_target(fetcher);
    fetcher->target_line = line_of(target);
    fetcher->target_wanted = true;
}

static void request(Fetcher *fetcher, uint32_t line, FetchPurpose purpose)
{
    fetcher->stage = FETCH_REQUESTED;
    fetcher->line = line;
    fetcher->purpose = (uint8_t)(fetcher->drop_next ? FOR_NOTHING : purpose);
    fetcher->drop_next = false;
}

static void request_next(PipelineSim *sim)
{
    Fetcher *fetcher = &sim->pipeline.fetcher;
    if (fetcher->target_wanted && !fetcher->drop_next) {
        fetcher->target_wanted = false;
        request(fetcher, fetcher->target_line, FOR_BUFFER);
    } else if ((int32_t)(fetcher->queue_end - fetcher->next_insn) <= L1_LINE_BYTES &&
               !cpu_jump_is_decoded(sim)) {
        request(fetcher, fetcher->queue_end, FOR_QUEUE);
    }
}

void cpu_fetch_advance(PipelineSim *sim)
{
    CpuPipeline *pipeline = &sim->pipeline;
    Fetcher *fetcher = &pipeline->fetcher;
    /* The RTL compares the old buffer, so a target line that arrives in this clock is fetched
     * again. */
    bool buffered = fetcher->target_valid && fetcher->target_line == line_of(sim->target);
    if (fetcher->stage == FETCH_ARRIVING && sim->now >= pipeline->at.fetch)
        receive_line(sim);
    bool idle = fetcher->stage == FETCH_IDLE;
    if (sim->flushing)
        flush(sim);
    else if (sim->issuing && sim->targeting && !buffered)
        want_target(fetcher, sim->target);
    if (idle)
        request_next(sim);
    sim->flushing = false;
}
