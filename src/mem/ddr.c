#include "mem/ddr.h"

static const char *const port_names[DDR_PORTS] = {"scanout", "pc", "renderer"};

#define AT(field) offsetof(DdrParams, field)

/* The defaults are sst1_ddr_model.sv's. ddr.burst is assumed, at about one DDR4 row cycle. */
const Param ddr_params[] = {
    {"ddr.latency", AT(latency_clk), 26, 1, 1000, false, "Least clocks until a read is due"},
    {"ddr.jitter", AT(jitter_clk), 4, 0, 1000, false, "Most clocks that jitter adds to that"},
    {"ddr.slow_period", AT(slow_period), 64, 1, 1 << 16, true,
     "About one read in this many is slow"},
    {"ddr.slow_delay", AT(slow_clk), 48, 0, 1000, false, "Clocks that a slow read adds"},
    {"ddr.reads", AT(reads), 16, 1, DDR_MAX_READS, false, "The renderer's reads in flight"},
    {"ddr.writes", AT(writes), 8, 1, DDR_MAX_WRITES, false, "The renderer's queued writes"},
    {"ddr.write_interval", AT(write_clk), 2, 1, 1000, false,
     "Clocks between writes leaving that queue"},
    {"ddr.burst", AT(burst_clk), 4, 0, 100, false,
     "Clocks for which a burst keeps the other ports waiting"},
    {0},
};

void ddr_init(Ddr *ddr, const DdrParams *params)
{
    *ddr = (Ddr){.params = *params, .first_due = CLOCK_NEVER};
    ddr->ports[DDR_RENDERER].random = 0x31415926; /* upstream's seed */
    ddr->ports[DDR_SCANOUT].random = 0x27182818;
}

static uint32_t longest_contention(const DdrParams *params)
{
    return (DDR_PORTS - 1) * params->burst_clk;
}

/* Returns how long a burst waits for the controller: at most one burst of each other port. */
static uint32_t contend(Ddr *ddr, DdrPortName name, Clock now, bool write, unsigned beats)
{
    DdrPort *port = &ddr->ports[name];
    Clock free = MAX(ddr->ports[(name + 1) % DDR_PORTS].occupies_until,
                     ddr->ports[(name + 2) % DDR_PORTS].occupies_until);
    uint32_t wait = free > now ? (uint32_t)MIN(free - now, longest_contention(&ddr->params)) : 0;
    port->occupies_until = now + wait + ddr->params.burst_clk;
    port->contention_clk += wait;
    port->writes += write;
    port->reads += !write;
    port->beats += beats;
    return wait;
}

static uint32_t next_latency(const DdrParams *params, DdrPort *port)
{
    uint32_t x = port->random;
    port->random = x << 1 | (bit(x, 31) ^ bit(x, 21) ^ bit(x, 1) ^ bit(x, 0));
    bool slow = (x & (params->slow_period - 1)) == 0;
    return params->latency_clk + x % (params->jitter_clk + 1) + (slow ? params->slow_clk : 0);
}

/* The PC's latency has not been measured. It is taken to be the renderer's usual one. */
static uint32_t pc_latency(const DdrParams *params)
{
    return params->latency_clk + params->jitter_clk / 2;
}

uint32_t ddr_pc_request(Ddr *ddr, Clock now, bool write, unsigned beats)
{
    return contend(ddr, DDR_PC, now, write, beats) + pc_latency(&ddr->params);
}

uint32_t ddr_pc_worst_clk(const DdrParams *params)
{
    return longest_contention(params) + pc_latency(params);
}

Clock ddr_scanout_read(Ddr *ddr, Clock now, unsigned beats)
{
    uint32_t wait = contend(ddr, DDR_SCANOUT, now, false, beats);
    return now + wait + next_latency(&ddr->params, &ddr->ports[DDR_SCANOUT]) + beats + 1;
}

DdrRead ddr_take_read(Ddr *ddr, Clock now)
{
    DdrRead *place = &ddr->waiting[--ddr->waiting_count], chosen = *place;
    Clock first_due = CLOCK_NEVER;
    while (chosen.due > now) {
        DdrRead newer = chosen;
        first_due = MIN(first_due, newer.due);
        chosen = *--place;
        *place = newer;
    }
    while (place > ddr->waiting) {
        place--;
        first_due = MIN(first_due, place->due);
    }
    ddr->first_due = first_due;
    return chosen;
}

void ddr_begin_burst(Ddr *ddr, Clock now)
{
    ddr->burst = ddr_take_read(ddr, now);
    ddr->burst.due = now;
}

DdrRead ddr_serve(Ddr *ddr, Clock now)
{
    DdrRead finished = ddr->burst;
    ddr->burst = (DdrRead){0};
    if (ddr->first_due <= now)
        ddr_begin_burst(ddr, now);
    return finished;
}

void ddr_read(Ddr *ddr, Clock now, uint32_t address, unsigned tag, unsigned beats)
{
    Clock due = now + contend(ddr, DDR_RENDERER, now, false, beats) +
                next_latency(&ddr->params, &ddr->ports[DDR_RENDERER]);
    ddr->waiting[ddr->waiting_count++] = (DdrRead){due, address, (uint16_t)tag, (uint16_t)beats};
    ddr->first_due = MIN(ddr->first_due, due);
}

void ddr_write(Ddr *ddr, Clock now)
{
    Clock previous = ddr_writes_idle(ddr);
    Clock *gone = &ddr->write_gone[ddr->ports[DDR_RENDERER].writes % DDR_MAX_WRITES];
    Clock if_alone = now + contend(ddr, DDR_RENDERER, now, true, 1) + 2;
    *gone = previous ? MAX(if_alone, previous + ddr->params.write_clk) : if_alone;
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
