/* The pipeline's clock, and its state between instructions. */
#include "cpu/timing/pipeline.h"

#include "cpu/core.h"

/* No instruction spends longer in D1 than this, so nothing older can hold one up. */
enum { HORIZON_CLK = MAX_INSN_BYTES + 5 };

/* Far beyond any real wait. Only a damaged saved state gets here. */
enum { WEDGED_CLK = 1 << 20 };

_Static_assert(sizeof(Pipeline) ==
                   sizeof(Times) + sizeof(Fetcher) + sizeof(Port) + sizeof(Bus) + sizeof(Lead),
               "Pipeline must have no padding");

uint32_t ask(Run *run, Question question, uint32_t argument)
{
    unsigned index = run->asked_count++;
    uint32_t answer = index < run->answered_count ? run->asked[index].answer
                                                  : caches_answer(run->cpu, question, argument);
    if (index < MAX_QUESTIONS)
        run->asked[index] = (Asked){question, argument, answer};
    return answer;
}

/* Each unit acts on what the others were doing when the clock began, hence the order. */
void end_clock(Run *run)
{
    Pipeline *pipeline = &run->pipeline;
    bool l1_open =
        run->now >= pipeline->at.l1_open && pipeline->bus.store_count < run->params->store_queue;
    fetch_look_up(run);
    bus_advance(run);
    port_advance(run, l1_open);
    fetch_advance(run);
    if (run->issuing)
        complete_issue(run);
    run->tally[run->reason]++;
    run->now++;
}

bool keeps_waiting(Run *run)
{
    if (LIKELY(run->now < WEDGED_CLK))
        return true;
    log_once(run->cpu->log, "cpu: the timing model was stuck, and starts afresh");
    return false;
}

/* A long stall after the chaining decision is cut out, so that what came before keeps its order. */
static Tick past(Tick time, Tick decided, Tick now)
{
    if (time > decided)
        return MAX(time - now, 1 - HORIZON_CLK);
    return MAX(decided - now, -HORIZON_CLK) + MAX(time - decided, -HORIZON_CLK);
}

static Tick future(Tick time, Tick now)
{
    return time == TICK_NEVER ? time : MAX(time - now, -1);
}

/* Makes the present clock 0, and forgets what can no longer matter. */
void end_instruction(Run *run)
{
    Times *at = &run->pipeline.at;
    Tick now = run->now, decided = at->decided;
#define SHIFT_PAST(name)   at->name = past(at->name, decided, now);
#define SHIFT_FUTURE(name) at->name = future(at->name, now);
    PAST_TIMES(SHIFT_PAST)
    FUTURE_TIMES(SHIFT_FUTURE)
    at->issued_before = MAX(at->issued_before, at->decoded);
    at->older_line = MAX(at->older_line, at->decoded);
    at->newer_line = MAX(at->newer_line, at->decoded);
    run->elapsed += (uint32_t)now;
    run->now = 0;
    if (now >= WEDGED_CLK)
        cpu_pipeline_start(&run->pipeline, run->pipeline.fetcher.next_insn);
}

void cpu_pipeline_idle(Run *run, unsigned clocks, Reason reason)
{
    run->pipeline.lead = (Lead){.in_repeat = run->pipeline.lead.in_repeat};
    run->reason = reason;
    while (clocks--)
        end_clock(run);
    end_instruction(run);
}

void cpu_pipeline_start(Pipeline *pipeline, uint32_t linear)
{
    memset(pipeline, 0, sizeof *pipeline);
#define SET_PAST(name) pipeline->at.name = -1;
    PAST_TIMES(SET_PAST)
    FUTURE_TIMES(SET_PAST)
    pipeline->fetcher.next_insn = linear;
    pipeline->fetcher.queue_end = linear & -(uint32_t)LINE_BYTES;
}

static void serialize_times(Times *at, State *state)
{
#define SERIALIZE_TIME(name)                                                                       \
    STATE_FIELD(state, at, name);                                                                  \
    state_require(state, at->name >= -2 * HORIZON_CLK && at->name <= TICK_NEVER, #name);
    state_enter(state, "at");
    PAST_TIMES(SERIALIZE_TIME)
    FUTURE_TIMES(SERIALIZE_TIME)
    state_leave(state);
}

static void serialize_fetcher(Fetcher *fetcher, State *state)
{
    state_enter(state, "fetcher");
    STATE_FIELD(state, fetcher, next_insn);
    STATE_FIELD(state, fetcher, queue_end);
    STATE_FIELD(state, fetcher, line);
    STATE_FIELD(state, fetcher, target_line);
    STATE_FIELD(state, fetcher, tlb_page);
    STATE_FIELD(state, fetcher, stage);
    STATE_FIELD(state, fetcher, purpose);
    STATE_FIELD(state, fetcher, job);
    STATE_FIELD(state, fetcher, target_wanted);
    STATE_FIELD(state, fetcher, target_valid);
    STATE_FIELD(state, fetcher, drop_next);
    STATE_FIELD(state, fetcher, redirected);
    STATE_FIELD(state, fetcher, missed);
    STATE_FIELD(state, fetcher, paged);
    state_leave(state);
}

static void serialize_port(Port *port, State *state)
{
    state_enter(state, "port");
    STATE_FIELD(state, port, outcome);
    STATE_FIELD(state, port, stage);
    STATE_FIELD(state, port, phase);
    STATE_FIELD(state, port, store);
    STATE_FIELD(state, port, for_fetch);
    STATE_FIELD(state, port, second_half_due);
    STATE_FIELD(state, port, optimistic);
    STATE_FIELD(state, port, blocks_all);
    STATE_FIELD(state, port, releases);
    STATE_FIELD(state, port, just_began);
    STATE_FIELD(state, port, takes_tlb);
    STATE_FIELD(state, port, code_page);
    state_require(state, port->phase <= PHASE_FETCH, "phase");
    state_leave(state);
}

static void serialize_bus(Bus *bus, State *state)
{
    state_enter(state, "bus");
    STATE_FIELD(state, bus, fill);
    STATE_FIELD(state, bus, enqueuing);
    STATE_ARRAY(state, bus, stores);
    STATE_FIELD(state, bus, store_count);
    STATE_FIELD(state, bus, data_request);
    STATE_FIELD(state, bus, holder);
    state_require(state, bus->store_count <= MAX_STORE_QUEUE, "store_count");
    state_leave(state);
}

static void serialize_lead(Lead *lead, State *state)
{
    state_enter(state, "lead");
    STATE_FIELD(state, lead, kind);
    STATE_FIELD(state, lead, slot);
    STATE_FIELD(state, lead, long_slot);
    STATE_FIELD(state, lead, result);
    STATE_FIELD(state, lead, moves_stack);
    STATE_FIELD(state, lead, result_is_late);
    STATE_FIELD(state, lead, late);
    STATE_FIELD(state, lead, starts_early);
    STATE_FIELD(state, lead, writes_flags);
    STATE_FIELD(state, lead, flags_in_last_step);
    STATE_FIELD(state, lead, is_shift);
    STATE_FIELD(state, lead, late_now);
    STATE_FIELD(state, lead, late_before);
    STATE_FIELD(state, lead, late_shifts);
    STATE_FIELD(state, lead, in_repeat);
    state_leave(state);
}

void cpu_pipeline_serialize(Pipeline *pipeline, State *state)
{
    serialize_times(&pipeline->at, state);
    serialize_fetcher(&pipeline->fetcher, state);
    serialize_port(&pipeline->port, state);
    serialize_bus(&pipeline->bus, state);
    serialize_lead(&pipeline->lead, state);
}
