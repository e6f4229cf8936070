#include "app/report.h"
#include "app/sweep/sweep.h"
#include "base/alloc.h"
#include "debug/profile/frame.h"
#include "sst/interval.h"
#include "trace/format.h"

/* Page flips and the end of --frames are looked for this often. */
enum { SLICE_CLK = 100 * CLOCKS_PER_US };

typedef struct RowRun {
    SweepRow *row;
    Target target;
    Clock origin;
    uint32_t frames;
} RowRun;

static FrameMark *frame_mark(FrameMarks *marks, size_t index)
{
    if (index == marks->room) {
        marks->room = 2 * marks->room + 64;
        marks->list = alloc_resize(marks->list, marks->room * sizeof *marks->list);
    }
    return &marks->list[index];
}

static void add_shown(FrameMarks *marks, Clock clock)
{
    frame_mark(marks, marks->shown++)->clock = clock;
}

static const FrameMarks *frames_of(const SweepRow *row)
{
    return row->swaps.shown >= 2 || !row->flips.shown ? &row->swaps : &row->flips;
}

static uint64_t mix(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * UINT64_C(0x9E3779B97F4A7C15);
    return hash ^ hash >> 29;
}

static bool has_all_frames(const RowRun *row_run)
{
    return row_run->frames && frames_of(row_run->row)->shown >= row_run->frames;
}

/* Reads are left out: how often a driver polls is a matter of timing, and draws nothing. */
static void on_event(void *user, const SstEvent *event)
{
    RowRun *row_run = user;
    SweepRow *row = row_run->row;
    if (event->kind == SST_EVENT_SHOW && !has_all_frames(row_run))
        add_shown(&row->swaps, event->clock - row_run->origin);
    if (event->kind != SST_EVENT_HOST || !event->lanes)
        return;
    row->writes = mix(mix(row->writes, event->offset << 4 | event->lanes), event->value);
    if (host_register_reached(event->offset) == HOST_SWAPBUFFER_CMD)
        frame_mark(&row->swaps, row->swaps_sent++)->writes = row->writes;
}

/* False if the target ended. A reset replaces the Voodoo, so each input ends a slice too. */
static bool run(RowRun *row_run, Clock length)
{
    Target *target = &row_run->target;
    Clock end = length == CLOCK_NEVER ? CLOCK_NEVER : row_run->origin + length;
    bool going = true;
    while (going && target_clock(target) < end && !has_all_frames(row_run)) {
        Clock until =
            target->machine || row_run->frames ? MIN(end, target_clock(target) + SLICE_CLK) : end;
        uint64_t flips = target_flips(target).count;
        sst_observe_front(target_sst(target), (SstObserver){.user = row_run, .event = on_event});
        going = target_run(target, MIN(until, input_log_next(target->inputs)));
        if (target_flips(target).count > flips && target_shows_vga(target))
            add_shown(&row_run->row->flips, target_flips(target).last - row_run->origin);
    }
    return going || has_all_frames(row_run);
}

static json_t *counters_of(Target *target)
{
    json_t *counters = json_object();
    target_counters(target, &(Counters){report_put_column, counters});
    return counters;
}

static uint64_t gain(const json_t *before, const json_t *after, const char *name)
{
    json_int_t from = json_integer_value(json_object_get(before, name));
    json_int_t to = json_integer_value(json_object_get(after, name));
    return (uint64_t)(to >= from ? to - from : to);
}

static bool measure(const Sweep *sweep, SweepRow *row, Session *session, Log *log)
{
    Config config;
    if (!sweep_row_config(sweep, row, &config, &row->failure))
        return false;
    /* The rows share the cores, and only the baseline writes to the log. */
    config.threads = MAX(config.threads, 1);
    if (row != &sweep->rows[sweep->baseline])
        config.log = NULL;
    *log = config_log(&config);
    if (!subject_open(sweep->invocation, &config, log, session, &row->failure))
        return false;
    if (session->machine && session->limit == CLOCK_NEVER && !session->stop_on_halt)
        session->limit = subject_usual_clocks(sweep->frames);

    RowRun row_run = {.row = row, .target = session_target(session), .frames = sweep->frames};
    row_run.origin = target_clock(&row_run.target);
    json_t *before = session->machine ? counters_of(&row_run.target) : NULL;
    row->finished = !run(&row_run, session->limit);
    sst_observe(target_sst(&row_run.target), (SstObserver){0});
    row->clocks = target_clock(&row_run.target) - row_run.origin;
    if (has_all_frames(&row_run))
        row->clocks = frames_of(row)->list[sweep->frames - 1].clock;
    row->counters = counters_of(&row_run.target);
    row->instructions = gain(before, row->counters, "instructions");
    row->triangles = gain(before, row->counters, "triangles");
    json_decref(before);
    row->failure = row_run.target.failure;
    return !row_run.target.failed;
}

void sweep_row_measure(const Sweep *sweep, SweepRow *row)
{
    Session session = {0};
    Log log;
    row->failed = !measure(sweep, row, &session, &log);
    session_close(&session);
}

static size_t swaps_known(const SweepRow *row)
{
    return MIN(row->swaps_sent, row->swaps.shown);
}

static double speed_up_over(const FrameMarks *row, const FrameMarks *baseline, size_t frames)
{
    return (double)baseline->list[frames - 1].clock / (double)MAX(row->list[frames - 1].clock, 1);
}

/* Runs that the clock has cut off are compared up to the last frame that both have shown. */
void sweep_row_compare(const Sweep *sweep, SweepRow *row)
{
    const SweepRow *baseline = &sweep->rows[sweep->baseline];
    size_t common = MIN(swaps_known(row), swaps_known(baseline)), alike = 0;
    size_t flips = MIN(row->flips.shown, baseline->flips.shown);
    while (alike < common && row->swaps.list[alike].writes == baseline->swaps.list[alike].writes)
        alike++;
    bool finished = row->finished && baseline->finished;
    if (alike < common || (finished && row->writes != baseline->writes)) {
        row->comparison = COMPARED_COMMANDS_DIFFER;
        row->first_different_frame = alike + 1;
        if (sweep->compares_any_frames && common)
            row->speed_up = speed_up_over(&row->swaps, &baseline->swaps, common);
    } else if (finished) {
        const json_t *pixels = json_object_get(row->counters, "crc_fbi_mem");
        if (pixels && !json_equal(pixels, json_object_get(baseline->counters, "crc_fbi_mem")))
            row->comparison = COMPARED_PIXELS_DIFFER;
        row->speed_up = row->clocks ? (double)baseline->clocks / (double)row->clocks : 0;
    } else if (common) {
        row->speed_up = speed_up_over(&row->swaps, &baseline->swaps, common);
    } else if (flips) {
        row->comparison = COMPARED_FLIPS;
        row->speed_up = speed_up_over(&row->flips, &baseline->flips, flips);
    } else if (baseline->instructions && row->clocks && !baseline->triangles && !row->triangles) {
        row->comparison = COMPARED_INSTRUCTIONS;
        row->speed_up = (double)row->instructions / (double)row->clocks * (double)baseline->clocks /
                        (double)baseline->instructions;
    } else {
        row->comparison = COMPARED_NOTHING;
    }
}

double sweep_row_frame_rate(const SweepRow *row)
{
    const FrameMarks *frames = frames_of(row);
    return frames->shown ? frame_rate(frames->shown, frames->list[0].clock,
                                      frames->list[frames->shown - 1].clock)
                         : 0;
}
