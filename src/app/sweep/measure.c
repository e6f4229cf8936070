#include "app/report.h"
#include "app/sweep/sweep.h"
#include "base/alloc.h"
#include "debug/profile/frame.h"
#include "sst/interval.h"
#include "trace/format.h"

typedef struct RowRun {
    SweepRow *row;
    Target target;
    Clock origin;
} RowRun;

static FrameMark *frame_mark(SweepRow *row, size_t index)
{
    if (index == row->room) {
        row->room = 2 * row->room + 64;
        row->swaps = alloc_resize(row->swaps, row->room * sizeof *row->swaps);
    }
    return &row->swaps[index];
}

static uint64_t mix(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * UINT64_C(0x9E3779B97F4A7C15);
    return hash ^ hash >> 29;
}

/* Reads are left out: how often a driver polls is a matter of timing, and draws nothing. */
static void on_event(void *user, const SstEvent *event)
{
    RowRun *row_run = user;
    SweepRow *row = row_run->row;
    if (event->kind == SST_EVENT_SHOW)
        frame_mark(row, row->swaps_shown++)->clock = event->clock - row_run->origin;
    if (event->kind != SST_EVENT_HOST || !event->lanes)
        return;
    row->writes = mix(mix(row->writes, event->offset << 4 | event->lanes), event->value);
    if (host_register_reached(event->offset) == HOST_SWAPBUFFER_CMD)
        frame_mark(row, row->swaps_sent++)->writes = row->writes;
}

/* A reset replaces the Voodoo, so the observer is attached again after each input. */
static bool run(RowRun *row_run, Clock length)
{
    Target *target = &row_run->target;
    Clock end = length == CLOCK_NEVER ? CLOCK_NEVER : row_run->origin + length;
    bool going = true;
    while (going && target_clock(target) < end) {
        sst_observe_front(target_sst(target), (SstObserver){.user = row_run, .event = on_event});
        going = target_run(target, MIN(end, input_log_next(target->inputs)));
    }
    return going;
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
        session->limit = SUBJECT_USUAL_CLK;

    RowRun row_run = {.row = row, .target = session_target(session)};
    row_run.origin = target_clock(&row_run.target);
    json_t *before = session->machine ? counters_of(&row_run.target) : NULL;
    row->finished = !run(&row_run, session->limit);
    sst_observe(target_sst(&row_run.target), (SstObserver){0});
    row->clocks = target_clock(&row_run.target) - row_run.origin;
    row->flips = target_flips(&row_run.target);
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
    return MIN(row->swaps_sent, row->swaps_shown);
}

/* Runs that the clock has cut off are compared up to the last swap that both have shown. */
void sweep_row_compare(SweepRow *row, const SweepRow *baseline)
{
    size_t common = MIN(swaps_known(row), swaps_known(baseline)), alike = 0;
    while (alike < common && row->swaps[alike].writes == baseline->swaps[alike].writes)
        alike++;
    bool finished = row->finished && baseline->finished;
    if (alike < common || (finished && row->writes != baseline->writes)) {
        row->comparison = COMPARED_COMMANDS_DIFFER;
        row->first_different_frame = alike + 1;
    } else if (finished) {
        const json_t *pixels = json_object_get(row->counters, "crc_fbi_mem");
        if (pixels && !json_equal(pixels, json_object_get(baseline->counters, "crc_fbi_mem")))
            row->comparison = COMPARED_PIXELS_DIFFER;
        row->speed_up = row->clocks ? (double)baseline->clocks / (double)row->clocks : 0;
    } else if (common) {
        row->speed_up =
            (double)baseline->swaps[common - 1].clock / (double)row->swaps[common - 1].clock;
    } else {
        row->comparison = COMPARED_NOTHING;
    }
}

double sweep_row_frame_rate(const SweepRow *row)
{
    if (row->swaps_shown < 2)
        return frame_rate(row->flips.count, row->flips.first, row->flips.last);
    return frame_rate(row->swaps_shown, row->swaps[0].clock,
                      row->swaps[row->swaps_shown - 1].clock);
}
