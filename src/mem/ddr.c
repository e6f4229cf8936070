#include "mem/ddr.h"

static const char *const port_names[DDR_PORTS] = {"scanout", "pc", "renderer"};

void ddr_init(Ddr *ddr, const DdrParams *params)
{
    *ddr = (Ddr){.params = *params, .first_due = CLOCK_NEVER};
    ddr->ports[DDR_RENDERER].random = 0x31415926; /* upstream's seed */
    ddr->ports[DDR_SCANOUT].random = 0x27182818;
}

/* The PC's latency has not been measured. It is taken to be the renderer's usual one. */
static uint32_t pc_latency(const DdrParams *params)
{
    return params->latency_clk + params->jitter_clk / 2;
}

uint32_t ddr_pc_request(Ddr *ddr, Clock now, bool write, unsigned beats)
{
    return ddr_contend(ddr, DDR_PC, now, write, beats) + pc_latency(&ddr->params);
}

uint32_t ddr_pc_worst_clk(const DdrParams *params)
{
    return ddr_longest_contention(params) + pc_latency(params);
}

Clock ddr_scanout_read(Ddr *ddr, Clock now, unsigned beats)
{
    uint32_t wait = ddr_contend(ddr, DDR_SCANOUT, now, false, beats);
    return now + wait + ddr_next_latency(&ddr->params, &ddr->ports[DDR_SCANOUT]) + beats + 1;
}

void ddr_begin_burst(Ddr *ddr, Clock now)
{
    DdrRead *reads = ddr->waiting;
    unsigned count = --ddr->waiting_count, newest_due = 0;
    for (unsigned i = 1; i <= count; i++)
        newest_due = reads[i].due <= now ? i : newest_due;
    DdrRead chosen = reads[newest_due];
    Clock first_due = CLOCK_NEVER;
    for (unsigned i = 0; i < count; i++) {
        reads[i] = reads[i + (i >= newest_due)];
        first_due = MIN(first_due, reads[i].due);
    }
    ddr->first_due = first_due;
    ddr->burst = chosen;
    ddr->burst.due = now;
}

static void serialize_reads(DdrRead *reads, size_t count, State *state, const char *name)
{
    state_enter(state, "%s", name);
    STATE_COLUMN(state, reads, count, due);
    STATE_COLUMN(state, reads, count, address);
    STATE_COLUMN(state, reads, count, tag);
    STATE_COLUMN(state, reads, count, beats);
    state_leave(state);
}

void ddr_serialize(Ddr *ddr, State *state)
{
    /* What is left in the unused places depends on when bursts were chosen. */
    for (unsigned i = ddr->waiting_count; i < DDR_MAX_READS; i++)
        ddr->waiting[i] = (DdrRead){0};
    state_enter(state, "ddr");
    STATE_COLUMN(state, ddr->ports, DDR_PORTS, random);
    STATE_COLUMN(state, ddr->ports, DDR_PORTS, occupies_until);
    STATE_COLUMN(state, ddr->ports, DDR_PORTS, reads);
    STATE_COLUMN(state, ddr->ports, DDR_PORTS, writes);
    STATE_COLUMN(state, ddr->ports, DDR_PORTS, beats);
    STATE_COLUMN(state, ddr->ports, DDR_PORTS, contention_clk);
    serialize_reads(ddr->waiting, DDR_MAX_READS, state, "waiting");
    STATE_FIELD(state, ddr, waiting_count);
    serialize_reads(&ddr->burst, 1, state, "burst");
    STATE_ARRAY(state, ddr, write_gone);
    if (!state_require(state, ddr->waiting_count <= DDR_MAX_READS, "waiting_count"))
        ddr->waiting_count = 0;
    ddr->first_due = CLOCK_NEVER;
    for (unsigned i = 0; i < ddr->waiting_count; i++)
        ddr->first_due = MIN(ddr->first_due, ddr->waiting[i].due);
    state_leave(state);
}

void ddr_counters(const Ddr *ddr, const Counters *counters)
{
    for (DdrPortName name = 0; name < DDR_PORTS; name++) {
        const DdrPort *port = &ddr->ports[name];
        counters_put(counters, port->reads, "ddr.%s.reads", port_names[name]);
        counters_put(counters, port->writes, "ddr.%s.writes", port_names[name]);
        counters_put(counters, port->beats * DDR_BEAT_BYTES, "ddr.%s.bytes", port_names[name]);
        counters_put(counters, port->contention_clk, "ddr.%s.clocks.contention", port_names[name]);
    }
}
