/*
 * The fetcher (prefetch.sv, l1_icache.sv): one line in flight, a queue of two lines, and a buffer
 * that holds the target line of the last 32-bit relative branch.
 */
#include "cpu/paging.h"
#include "cpu/timing/pipeline.h"

/* From a lookup to the line, if it hits, or else to the request for the bus. */
enum { HIT_CLK = 1, MISS_CLK = 2 };

/* In tlb_page, so that page 0 differs from none. */
enum { PAGE_HELD = 1 };

static uint32_t line_of(uint32_t linear)
{
    return linear & -(uint32_t)LINE_BYTES;
}

Tick byte_visible(const Pipeline *pipeline, uint32_t linear)
{
    int32_t beyond = (int32_t)(linear - pipeline->fetcher.queue_end);
    return beyond >= 0             ? TICK_NEVER
           : beyond >= -LINE_BYTES ? pipeline->at.newer_line
                                   : pipeline->at.older_line;
}

static void start_lookup(Run *run, uint32_t outcome, Tick when)
{
    Fetcher *fetcher = &run->pipeline.fetcher;
    bool missed = outcome & OUTCOME_L1_MISS;
    fetcher->stage = missed ? FETCH_WANTS_BUS : FETCH_ARRIVING;
    fetcher->job = (uint8_t)outcome_job(outcome);
    fetcher->missed = missed;
    run->pipeline.at.fetch = when + (missed ? MISS_CLK : HIT_CLK);
    run->tally[TALLY_FETCHES]++;
    run->tally[TALLY_CODE_MISSES] += missed;
}

/* Fetches share the paging unit with data, which comes first, and so too its one TLB lookup. */
void fetch_look_up(Run *run)
{
    Fetcher *fetcher = &run->pipeline.fetcher;
    const Port *port = &run->pipeline.port;
    if (fetcher->stage != FETCH_REQUESTED || port_serving(port))
        return;
    bool data_starts = port->stage != PORT_IDLE;
    if (fetcher->paged && fetcher->tlb_page != (page_of(fetcher->line) | PAGE_HELD)) {
        fetcher->tlb_page = page_of(fetcher->line) | PAGE_HELD;
        return;
    }
    uint32_t outcome = ask(run, ASK_FETCH, fetcher->line | (fetcher->paged ? ARGUMENT_PAGED : 0));
    if (!(outcome & OUTCOME_TLB_MISS)) {
        start_lookup(run, outcome, run->now);
    } else if (!data_starts) {
        fetcher->stage = FETCH_WALKING;
        port_begin_fetch_walk(run);
    }
}

/* A line that is not there costs a hit. The fault comes if an instruction needs it. */
void fetch_after_walk(Run *run, bool present)
{
    Fetcher *fetcher = &run->pipeline.fetcher;
    bool wanted = present && fetcher->purpose != FOR_NOTHING;
    start_lookup(run, wanted ? ask(run, ASK_FETCH, fetcher->line | ARGUMENT_PAGED) : 0,
                 run->now + (wanted ? 2 : 0));
}

void fetch_forget_target(Fetcher *fetcher)
{
    fetcher->target_valid = false;
    if (fetcher->stage != FETCH_IDLE && fetcher->purpose == FOR_BOTH)
        fetcher->purpose = FOR_QUEUE;
    if (fetcher->stage != FETCH_IDLE && fetcher->purpose == FOR_BUFFER)
        fetcher->purpose = FOR_NOTHING;
}

void fetch_lose_tlb(Fetcher *fetcher, bool to_code_page)
{
    fetcher->tlb_page = to_code_page ? page_of(fetcher->next_insn) | PAGE_HELD : 0;
}

static void add_to_queue(Run *run)
{
    Pipeline *pipeline = &run->pipeline;
    pipeline->fetcher.queue_end += LINE_BYTES;
    pipeline->at.older_line = pipeline->at.newer_line;
    pipeline->at.newer_line = run->now + 1;
}

static void receive_line(Run *run)
{
    Fetcher *fetcher = &run->pipeline.fetcher;
    if (fetcher->purpose == FOR_BUFFER || fetcher->purpose == FOR_BOTH)
        fetcher->target_valid = true;
    if (fetcher->purpose == FOR_QUEUE || fetcher->purpose == FOR_BOTH)
        add_to_queue(run);
    fetcher->line = 0;
    fetcher->stage = FETCH_IDLE;
    fetcher->purpose = fetcher->job = 0;
    fetcher->missed = false;
}

/* `targeting` says that the flushing branch is the one that asked for the buffer's line. */
static void flush(Run *run)
{
    Pipeline *pipeline = &run->pipeline;
    Fetcher *fetcher = &pipeline->fetcher;
    fetcher->next_insn = run->target;
    fetcher->queue_end = line_of(run->target);
    fetcher->target_wanted = false;
    fetcher->redirected = true;
    pipeline->at.decoded = pipeline->at.issued = pipeline->at.issued_before = run->now;
    run->next_upcoming = COUNT_OF(run->upcoming);

    if (run->targeting && fetcher->target_valid)
        add_to_queue(run);
    if (fetcher->stage == FETCH_IDLE)
        return;
    if (fetcher->purpose == FOR_BUFFER) {
        fetcher->purpose = run->targeting ? FOR_BOTH : FOR_NOTHING;
    } else if (fetcher->stage == FETCH_REQUESTED && fetcher->purpose == FOR_QUEUE) {
        fetcher->stage = FETCH_IDLE;
        fetcher->drop_next = true;
    } else {
        fetcher->purpose = FOR_NOTHING;
    }
}

static void want_target(Fetcher *fetcher, uint32_t target)
{
    fetch_forget_target(fetcher);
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

static void request_next(Run *run)
{
    Fetcher *fetcher = &run->pipeline.fetcher;
    if (fetcher->target_wanted && !fetcher->drop_next) {
        fetcher->target_wanted = false;
        request(fetcher, fetcher->target_line, FOR_BUFFER);
    } else if ((int32_t)(fetcher->queue_end - fetcher->next_insn) <= LINE_BYTES &&
               !jump_is_decoded(run)) {
        request(fetcher, fetcher->queue_end, FOR_QUEUE);
    }
}

void fetch_advance(Run *run)
{
    Pipeline *pipeline = &run->pipeline;
    Fetcher *fetcher = &pipeline->fetcher;
    /* A line that arrives in this very clock is asked for again. */
    bool buffered = fetcher->target_valid && fetcher->target_line == line_of(run->target);
    if (fetcher->stage == FETCH_ARRIVING && run->now >= pipeline->at.fetch)
        receive_line(run);
    bool idle = fetcher->stage == FETCH_IDLE;
    if (run->flushing)
        flush(run);
    else if (run->issuing && run->targeting && !buffered)
        want_target(fetcher, run->target);
    if (idle)
        request_next(run);
    run->flushing = false;
}
