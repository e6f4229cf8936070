/* A value change dump (IEEE 1364), with a time unit of one clock. Reasons are GTKWave's strings. */
#include <inttypes.h>

#include "debug/export/export.h"

enum { MOST_SIGNALS = '~' - '!', A_NAME = 0 /* as a width */ };

typedef struct Vcd {
    Export export;
    bool declares;
    Clock clock, stamped;
    unsigned next; /* signals are known by their place in put_signals() */
    uint64_t values[MOST_SIGNALS];
} Vcd;

static void scope(Vcd *vcd, const char *name)
{
    if (vcd->declares && name)
        PUT(&vcd->export, "$scope module %s $end\n", name);
    else if (vcd->declares)
        PUT(&vcd->export, "$upscope $end\n");
}

static void put(Vcd *vcd, const char *name, unsigned width, uint64_t value, const char *text)
{
    Export *export = &vcd->export;
    char code = (char)('!' + vcd->next);
    uint64_t *before = &vcd->values[vcd->next++];
    if (vcd->declares) {
        PUT(export, "$var %s %u %c %s $end\n", width ? "wire" : "string", MAX(width, 1), code,
            name);
        *before = UINT64_MAX;
        return;
    }
    if (value == *before)
        return;
    *before = value;
    if (vcd->stamped != vcd->clock)
        PUT(export, "#%" PRIu64 "\n", vcd->stamped = vcd->clock);
    char digits[33] = "";
    for (unsigned i = 0; i < width; i++)
        digits[i] = bit(value, width - 1 - i) ? '1' : '0';
    if (width == 1)
        PUT(export, "%s%c\n", digits, code);
    else
        PUT(export, "%c%s %c\n", width ? 'b' : 's', width ? digits : text, code);
}

static void put_number(Vcd *vcd, const char *name, unsigned width, uint64_t value)
{
    put(vcd, name, width, bits(value, width - 1, 0), NULL);
}

static void put_cpu(Vcd *vcd, const ProfileSpan *span)
{
    const CpuSpan *cpu = span->cpu;
    scope(vcd, "cpu");
    put_number(vcd, "cs", 16, cpu->place.cs);
    put_number(vcd, "eip", 32, cpu->place.eip);
    put_number(vcd, "linear", 32, cpu->place.linear);
    put_number(vcd, "begins", 1, span->step_begins && cpu->kind == CPU_STEP_INSN);
    put(vcd, "reason", A_NAME, cpu->reason, cpu_reason_name(cpu->reason));
    scope(vcd, NULL);
}

static void put_voodoo(Vcd *vcd, const ProfileSpan *span)
{
    const SstInterval *interval = &span->voodoo->interval;
    scope(vcd, "sst");
    put(vcd, "cause", A_NAME, span->cause, sst_cause_name(span->cause));
    put_number(vcd, "triangles", 32, interval->triangles);
    put_number(vcd, "swap_pending", 1, interval->swap_pending);
    bool issues = span_has_event(span, SST_EVENT_ISSUE);
    for (unsigned axis = 0; axis < 2; axis++) {
        uint64_t held = vcd->values[vcd->next] == UINT64_MAX ? 0 : vcd->values[vcd->next];
        put_number(vcd, axis ? "y" : "x", 16,
                   issues ? (uint16_t)(axis ? span->voodoo->y : span->voodoo->x) : held);
    }

    scope(vcd, "stages");
    for (SstStage stage = 0; stage < SST_STAGES; stage++)
        put(vcd, sst_stage_name(stage), A_NAME, interval->reasons[stage],
            sst_reason_name(interval->reasons[stage]));
    scope(vcd, NULL);

    scope(vcd, "levels");
    put_number(vcd, "fifo", 11, interval->fifo);
    put_number(vcd, "credits", 9, interval->pixels[SST_ISSUED] - interval->pixels[SST_RETIRED]);
    put_number(vcd, "join", 9, interval->pixels[SST_DISPATCHED] - interval->pixels[SST_JOINED]);
    put_number(vcd, "rob", 9, interval->rob);
    put_number(vcd, "replay_queue", 9, interval->replays);
    put_number(vcd, "ddr_reads", 7, interval->reads);
    scope(vcd, NULL);

    scope(vcd, "events");
    for (SstEventKind kind = 0; kind < SST_EVENT_KINDS; kind++)
        put_number(vcd, sst_event_name(kind), 1, span_has_event(span, kind));
    scope(vcd, NULL);
    scope(vcd, NULL);
}

static void put_signals(Vcd *vcd, const ProfileSpan *span)
{
    vcd->next = 0;
    vcd->clock = span->clock;
    scope(vcd, "z486xl");
    put(vcd, "share", A_NAME, span->share, profile_share_name(span->share));
    if (span->cpu)
        put_cpu(vcd, span);
    put_voodoo(vcd, span);
    scope(vcd, NULL);
}

static void begin(Export *export, const ProfileSpan *first)
{
    Vcd *vcd = (Vcd *)export;
    PUT(export, "$version z486xl $end\n$timescale 10 ns $end\n");
    vcd->declares = true;
    put_signals(vcd, first);
    vcd->declares = false;
    vcd->stamped = CLOCK_NEVER;
    PUT(export, "$enddefinitions $end\n");
}

static void on_span(Export *export, const ProfileSpan *span)
{
    put_signals((Vcd *)export, span);
    if (span->clocks <= 1)
        return;
    /* A pulse lasts one clock. */
    ProfileSpan rest = *span;
    rest.clock++;
    rest.events = rest.step_begins = 0;
    put_signals((Vcd *)export, &rest);
}

static void end(Export *export)
{
    if (((Vcd *)export)->stamped != export->now)
        PUT(export, "#%" PRIu64 "\n", export->now);
}

const ExportFormat export_vcd = {
    .bytes = sizeof(Vcd), .begin = begin, .on_span = on_span, .end = end};
