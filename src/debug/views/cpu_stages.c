#include "debug/views/cpu_stages.h"

#include <inttypes.h>

#include "debug/history/past.h"

enum { STATE_COLUMNS = 19, HOLDS_COLUMNS = 45 };

typedef struct ClockSearch {
    PastClocks clocks;
    Clock now;
    Cpu *twin;
} ClockSearch;

static void note_clock(void *user, const CpuClock *clock)
{
    ClockSearch *search = user;
    if (clock->clock < search->now) {
        search->clocks.latest = *clock;
        search->clocks.has_latest = true;
    }
    if (clock->awaited != CPU_NO_REGISTER) {
        search->clocks.interlock = *clock;
        search->clocks.has_interlock = true;
    }
}

static void begin_interval(void *user, Target *twin, UNUSED bool first)
{
    ClockSearch *search = user;
    search->clocks = (PastClocks){0};
    search->twin = target_cpu(twin);
    cpu_watch_clocks(search->twin, (CpuClockWatcher){0});
    cpu_watch_clocks(search->twin, (CpuClockWatcher){search, note_clock});
}

/* Only an observed CPU says which code segment it is in. */
static void ignore_step(UNUSED void *user, UNUSED const CpuStep *step)
{
}

static bool found_clock(void *user)
{
    return ((ClockSearch *)user)->clocks.has_latest;
}

PastClocks history_cpu_clocks(Debugger *debugger)
{
    ClockSearch search = {.now = target_clock(debugger_target(debugger))};
    history_query(debugger, &(HistoryQuery){&search, begin_interval, .step = ignore_step,
                                            .found = found_clock});
    cpu_watch_clocks(search.twin, (CpuClockWatcher){0});
    return search.clocks;
}

CodePlace view_stage_place(const CpuClock *clock, uint32_t linear)
{
    return (CodePlace){clock->cs, linear - clock->cs_base, linear, clock->code32};
}

static Phrase name_instruction(const Target *target, const CpuClock *clock, uint32_t linear)
{
    Disassembly code = debug_disassemble(target, view_stage_place(clock, linear));
    return phrase("%s %s", code.address.text, code.text.text);
}

static Phrase contents_of(const Target *target, const CpuClock *clock, CpuStage stage)
{
    const CpuStageState *state = &clock->stages[stage];
    if (stage == CPU_STAGE_STORE_QUEUE && clock->queued_stores)
        return phrase_count(clock->queued_stores, "dword");
    if (!state->holds)
        return (Phrase){""};
    return stage == CPU_STAGE_FETCH ? phrase("line 0x%" PRIX32, state->linear)
                                    : name_instruction(target, clock, state->linear);
}

void view_cpu_stage_rows(Debugger *debugger, CpuStageRow rows[CPU_STAGES])
{
    PastClocks past = history_cpu_clocks(debugger);
    for (CpuStage stage = 0; stage < CPU_STAGES; stage++) {
        CpuStageState state =
            past.has_latest ? past.latest.stages[stage] : (CpuStageState){.state = "idle"};
        rows[stage] = (CpuStageRow){state.state, state.stalled,
                                    contents_of(debugger_target(debugger), &past.latest, stage)};
    }
}

void view_cpu_stages(Debugger *debugger, FILE *out)
{
    CpuStageRow rows[CPU_STAGES];
    view_cpu_stage_rows(debugger, rows);
    for (CpuStage stage = 0; stage < CPU_STAGES; stage++) {
        const CpuStageRow *row = &rows[stage];
        fprintf(out, "%c %-13s %-*s%.*s\n", row->stalled ? '!' : ' ', cpu_stage_names[stage],
                *row->holds.text ? STATE_COLUMNS : 0, row->state, HOLDS_COLUMNS, row->holds.text);
    }
}

void view_interlock(Debugger *debugger, Clock since, const Paragraphs *out)
{
    PastClocks past = history_cpu_clocks(debugger);
    const CpuClock *clock = &past.interlock;
    if (past.has_interlock && clock->clock >= since)
        prose(out, "register", "It waits for %s, from %s.", cpu_general_names[clock->awaited],
              clock->producer
                  ? name_instruction(debugger_target(debugger), clock, clock->producer).text
                  : "before the history");
}
