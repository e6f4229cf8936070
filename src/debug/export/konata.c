/* The Kanata log format, version 4: a row for each instruction or pixel. Lane 1 holds stalls. */
#include <inttypes.h>

#include "debug/export/export.h"
#include "debug/views/cpu_stages.h"

typedef struct Kanata {
    Export export;
    Clock clock; /* that the log has reached */
    uint64_t rows, retired;
} Kanata;

static void begin(Export *export, UNUSED const ProfileSpan *first)
{
    ((Kanata *)export)->clock = CLOCK_NEVER;
    PUT(export, "Kanata\t0004\n");
}

/* The viewer opens at the first clock that is named, so that is the first row's. */
static void move_to(Kanata *log, Clock clock)
{
    if (log->clock == CLOCK_NEVER)
        PUT(&log->export, "C=\t%" PRIu64 "\n", clock);
    else if (clock > log->clock)
        PUT(&log->export, "C\t%" PRIu64 "\n", clock - log->clock);
    log->clock = clock;
}

static uint64_t start_row(Kanata *log)
{
    PUT(&log->export, "I\t%" PRIu64 "\t%" PRIu64 "\t0\n", log->rows, log->rows);
    return log->rows++;
}

/* A row that is flushed is drawn dimmed, and uses up no retirement number. */
static void end_row(Kanata *log, uint64_t row, bool flushed)
{
    PUT(&log->export, "R\t%" PRIu64 "\t%" PRIu64 "\t%d\n", row, log->retired, flushed);
    log->retired += !flushed;
}

static void mark_stage(Kanata *log, char edge, uint64_t row, int lane, const char *name)
{
    PUT(&log->export, "%c\t%" PRIu64 "\t%d\t%s\n", edge, row, lane, name);
}

/* A clock is about three letters wide in the viewer, so the reason goes in the tooltip. */
static void start_stall(Kanata *log, uint64_t row, int lane, const char *name, const char *reason)
{
    mark_stage(log, 'S', row, lane, name);
    PUT(&log->export, "L\t%" PRIu64 "\t2\t%s\n", row, reason);
}

/* The CPU. */

static const char *const stall_names[REASON_COUNT] = {
    [REASON_FETCH] = "F",        [REASON_DECODE] = "D",       [REASON_INTERLOCK] = "Lck",
    [REASON_BRANCH] = "Br",      [REASON_L1_MISS] = "L1",     [REASON_L2_MISS] = "L2",
    [REASON_TLB] = "TLB",        [REASON_STORE_QUEUE] = "SQ", [REASON_X87] = "x87",
    [REASON_IO] = "IO",          [REASON_VGA] = "VGA",        [REASON_VOODOO_FIFO] = "Wr",
    [REASON_VOODOO_READ] = "Rd", [REASON_HALTED] = "Hlt",
};

/* Enough for a slice of the collector's, and the longest instruction that can begin in it. */
enum { MOST_CLOCKS_AHEAD = 1 << 16 };

typedef struct StageRow {
    bool held;
    uint32_t linear;
    uint64_t row;
} StageRow;

typedef struct CpuLog {
    Kanata log;
    StageRow d1, d2, execute;
    bool issued;       /* in the clock before */
    CpuReason stall;   /* that is marked on the executing row */
    size_t first, end; /* the clocks that the spans have yet to reach */
    CpuClock ahead[MOST_CLOCKS_AHEAD];
} CpuLog;

static void mark_stall(CpuLog *cpu, CpuReason reason)
{
    if (!cpu->execute.held || reason == cpu->stall)
        return;
    if (cpu->stall != REASON_EXECUTING)
        mark_stage(&cpu->log, 'E', cpu->execute.row, 1, stall_names[cpu->stall]);
    if (reason != REASON_EXECUTING)
        start_stall(&cpu->log, cpu->execute.row, 1, stall_names[reason], cpu_reason_name(reason));
    cpu->stall = reason;
}

static void empty_stage(CpuLog *cpu, StageRow *stage)
{
    if (stage == &cpu->execute)
        mark_stall(cpu, REASON_EXECUTING);
    if (stage->held)
        end_row(&cpu->log, stage->row, stage != &cpu->execute);
    stage->held = false;
}

static void move_row(CpuLog *cpu, StageRow *from, StageRow *to, const char *name)
{
    *to = *from;
    from->held = false;
    mark_stage(&cpu->log, 'S', to->row, 0, name);
}

static StageRow start_instruction(Kanata *log, const CpuClock *clock, uint32_t linear)
{
    Disassembly code = debug_disassemble(log->export.target, view_stage_place(clock, linear));
    uint64_t row = start_row(log);
    PUT(&log->export, "L\t%" PRIu64 "\t0\t%s  %s\n", row, code.address.text, code.text.text);
    return (StageRow){true, linear, row};
}

/* An instruction that leaves D1 or D2 other than forwards has been flushed. */
static void follow_decoder(CpuLog *cpu, const CpuClock *clock, CpuStage which)
{
    const CpuStageState *state = &clock->stages[which];
    StageRow *stage = which == CPU_STAGE_D1 ? &cpu->d1 : &cpu->d2;
    if (state->holds && stage->held && stage->linear == state->linear)
        return;
    empty_stage(cpu, stage);
    if (!state->holds)
        return;
    bool from_d1 = cpu->d1.held && cpu->d1.linear == state->linear;
    StageRow fresh = from_d1 ? cpu->d1 : start_instruction(&cpu->log, clock, state->linear);
    move_row(cpu, from_d1 ? &cpu->d1 : &fresh, stage, which == CPU_STAGE_D1 ? "D1" : "D2");
}

static void log_clock(CpuLog *cpu, const CpuClock *clock)
{
    move_to(&cpu->log, clock->clock);
    if (cpu->issued) {
        empty_stage(cpu, &cpu->execute);
        move_row(cpu, &cpu->d2, &cpu->execute, "X");
    }
    follow_decoder(cpu, clock, CPU_STAGE_D2);
    follow_decoder(cpu, clock, CPU_STAGE_D1);
    mark_stall(cpu, clock->reason);
    cpu->issued = clock->issues && cpu->d2.held;
}

static void keep_clock(Export *export, const CpuClock *clock)
{
    CpuLog *cpu = (CpuLog *)export;
    if (cpu->end - cpu->first < MOST_CLOCKS_AHEAD)
        cpu->ahead[cpu->end++ % MOST_CLOCKS_AHEAD] = *clock;
}

static void on_cpu_span(Export *export, const ProfileSpan *span)
{
    CpuLog *cpu = (CpuLog *)export;
    for (; cpu->first < cpu->end; cpu->first++) {
        const CpuClock *clock = &cpu->ahead[cpu->first % MOST_CLOCKS_AHEAD];
        if (clock->clock >= span->clock + span->clocks)
            break;
        log_clock(cpu, clock);
    }
}

static void end_instructions(Export *export)
{
    CpuLog *cpu = (CpuLog *)export;
    move_to(&cpu->log, export->now);
    empty_stage(cpu, &cpu->execute);
    empty_stage(cpu, &cpu->d2);
    empty_stage(cpu, &cpu->d1);
}

const ExportFormat export_konata_cpu = {.bytes = sizeof(CpuLog),
                                        .begin = begin,
                                        .on_span = on_cpu_span,
                                        .end = end_instructions,
                                        .on_cpu_clock = keep_clock};

/* The Voodoo's streamed pixels. Rows are numbered as the pixels are, from the first one issued. */

static const struct {
    SstStage stage;
    SstPixelMark holds; /* the pixel that is next to pass this */
} stalling[] = {
    {SST_STAGE_ISSUE, SST_DISPATCHED},
    {SST_STAGE_JOIN, SST_JOINED},
    {SST_STAGE_RETIRE, SST_RETIRED},
};

typedef struct PixelLog {
    Kanata log;
    uint32_t first;                   /* the number of row 0's pixel */
    uint64_t passed[SST_PIXEL_MARKS]; /* rows */
    struct {
        SstReason reason;
        uint64_t row;
    } stalls[COUNT_OF(stalling)];
} PixelLog;

/* Negative while pixels from before the first row are still passing. */
static int64_t rows_past(const PixelLog *pixels, const ProfileSpan *span, SstPixelMark mark)
{
    return (int32_t)(span->voodoo->interval.pixels[mark] - pixels->first);
}

static void follow_stalls(PixelLog *pixels, const ProfileSpan *span)
{
    for (size_t i = 0; i < COUNT_OF(stalling); i++) {
        SstReason reason = span->voodoo->interval.reasons[stalling[i].stage];
        int64_t row = rows_past(pixels, span, stalling[i].holds);
        if (!sst_is_stall(reason) || row < 0 || (uint64_t)row >= pixels->log.rows)
            reason = SST_IDLE;
        if (reason == pixels->stalls[i].reason)
            continue;
        move_to(&pixels->log, span->clock);
        if (pixels->stalls[i].reason)
            mark_stage(&pixels->log, 'E', pixels->stalls[i].row, 1, "stl");
        if (reason)
            start_stall(&pixels->log, (uint64_t)row, 1, "stl", sst_reason_name(reason));
        pixels->stalls[i].reason = reason;
        pixels->stalls[i].row = (uint64_t)row;
    }
}

static void pass_mark(PixelLog *pixels, const ProfileSpan *span, SstPixelMark mark, uint64_t row)
{
    static const char *const failures[] = {"", "chroma key", "depth test", "alpha test", "stipple"};
    Kanata *log = &pixels->log;
    const VoodooSpan *voodoo = span->voodoo;
    bool missed = span_has_event(span, SST_EVENT_TEXTURE_MISS);
    move_to(log, span->clock);
    switch (mark) {
    case SST_ISSUED:
        start_row(log);
        PUT(&log->export, "L\t%" PRIu64 "\t0\ttriangle %" PRIu64 " (%d,%d)\n", row,
            voodoo->interval.triangles, voodoo->x, voodoo->y);
        mark_stage(log, 'S', row, 0, "Is");
        break;
    case SST_DISPATCHED:
        if (rows_past(pixels, span, SST_LOOKED_UP) <= (int64_t)row)
            mark_stage(log, 'S', row, 0, "Tmu");
        break;
    case SST_LOOKED_UP:
        if (rows_past(pixels, span, SST_JOINED) <= (int64_t)row)
            mark_stage(log, 'S', row, 0, missed ? "Miss" : "Join");
        break;
    case SST_JOINED: mark_stage(log, 'S', row, 0, "F"); break;
    default:
        if (voodoo->verdict != SST_PIXEL_PASSED)
            PUT(&log->export, "L\t%" PRIu64 "\t0\t fails the %s\n", row, failures[voodoo->verdict]);
        end_row(log, row, voodoo->verdict != SST_PIXEL_PASSED);
    }
}

static void on_pixel_span(Export *export, const ProfileSpan *span)
{
    PixelLog *pixels = (PixelLog *)export;
    if (!pixels->log.rows)
        pixels->first = span->voodoo->interval.pixels[SST_ISSUED] - 1;
    follow_stalls(pixels, span);
    for (SstPixelMark mark = 0; mark < SST_PIXEL_MARKS; mark++)
        if (rows_past(pixels, span, mark) == (int64_t)pixels->passed[mark] + 1)
            pass_mark(pixels, span, mark, pixels->passed[mark]++);
}

static void end_pixels(Export *export)
{
    PixelLog *pixels = (PixelLog *)export;
    move_to(&pixels->log, export->now);
    for (uint64_t row = pixels->passed[SST_RETIRED]; row < pixels->log.rows; row++) {
        PUT(export, "L\t%" PRIu64 "\t0\t is in flight at the end\n", row);
        end_row(&pixels->log, row, true);
    }
}

const ExportFormat export_konata_pixels = {.bytes = sizeof(PixelLog),
                                           .begin = begin,
                                           .on_span = on_pixel_span,
                                           .end = end_pixels,
                                           .start_events = 1u << SST_EVENT_ISSUE};
