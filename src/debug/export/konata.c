/* The Kanata log format, version 4: a row for each instruction or pixel. Lane 1 holds stalls. */
#include <inttypes.h>

#include "debug/export/export.h"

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

typedef struct CpuLog {
    Kanata log;
    CpuReason reason;
    uint32_t linear;
} CpuLog;

static void end_instruction(Export *export)
{
    Kanata *log = (Kanata *)export;
    move_to(log, export->now);
    if (log->rows)
        end_row(log, log->rows - 1, false);
}

static void on_cpu_span(Export *export, const ProfileSpan *span)
{
    CpuLog *cpu_log = (CpuLog *)export;
    Kanata *log = &cpu_log->log;
    const CpuSpan *cpu = span->cpu;
    /* An instruction that reads the Voodoo waits first, and begins once it has its answer. */
    bool begins = span->step_begins && cpu->kind != CPU_STEP_WAIT &&
                  (cpu_log->reason != REASON_VOODOO_READ || cpu->kind == CPU_STEP_HANDLER);
    bool is_new = !log->rows || begins || cpu->place.linear != cpu_log->linear;
    if (!span->clocks || (!is_new && cpu->reason == cpu_log->reason))
        return;
    if (is_new) {
        end_instruction(export);
        Disassembly code = debug_disassemble(export->target, cpu->place);
        if (cpu->kind == CPU_STEP_HANDLER)
            code.text = phrase("(into the handler of vector %02Xh)", cpu->vector);
        else if (!log->rows && !span->step_begins)
            code.text = phrase("(the end of what was under way)");
        uint64_t row = start_row(log);
        PUT(export, "L\t%" PRIu64 "\t0\t%s  %s\n", row, code.address.text, code.text.text);
    }
    move_to(log, span->clock);
    cpu_log->reason = cpu->reason;
    cpu_log->linear = cpu->place.linear;
    if (cpu->reason == REASON_EXECUTING)
        mark_stage(log, 'S', log->rows - 1, 0, "X");
    else
        start_stall(log, log->rows - 1, 0, stall_names[cpu->reason], cpu_reason_name(cpu->reason));
}

const ExportFormat export_konata_cpu = {
    .bytes = sizeof(CpuLog), .begin = begin, .on_span = on_cpu_span, .end = end_instruction};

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
