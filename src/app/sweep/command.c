#include <stdatomic.h>
#include <stdlib.h>

#include "app/jobs.h"
#include "app/page.h"
#include "app/report.h"
#include "app/sweep/sweep.h"
#include "app/words.h"
#include "base/host/system.h"

typedef struct SweepOptions {
    BootOptions boot;
    SweepGrid grid;
    uint32_t jobs, frames;
    OptionPath csv, plot, report;
    bool headless, rank;
} SweepOptions;

static bool set_axis(void *options, const char *text, Error *error)
{
    return sweep_add_axis(&((SweepOptions *)options)->grid, text, error);
}

#define FIELD(type, field) OPTION_FIELD(type, SweepOptions, field)

static const Option sweep_options[] = {
    {"set", "NAME=A,B,...", "Values to try, of a parameter or of an option such as cpu-mhz",
     .kind = OPTION_CUSTOM, .set = set_axis},
    {"rank", NULL, "Make each cost of the hardware ideal in turn, and sort the gains",
     FIELD(FLAG, rank)},
    {"frames", "N", "Run every row for N swaps or page flips", FIELD(NUMBER, frames), .min = 1,
     .max = UINT32_MAX},
    {"jobs", "N", "Rows to run at once (one for each core)", FIELD(NUMBER, jobs), .min = 1,
     .max = MAX_JOBS},
    {"csv", "FILE", "Write the table as CSV", FIELD(PATH, csv)},
    {"plot", "FILE", "Write a plot as SVG", FIELD(PATH, plot)},
    {"report", "FILE", "Write one JSON object; - is standard output", FIELD(PATH, report)},
    {"headless", NULL, "Changes nothing: there is never a window", FIELD(FLAG, headless)},
    {0},
};

/* Few parameters mean anything under fast timing, which a game's state or settings often name. */
static bool preset(const Invocation *given, Invocation *blank, Error *error)
{
    bool ok = subject_preset(given, blank, error);
    const SweepOptions *options = given->options;
    if (options->rank || sweep_wants_exact_timing(&options->grid))
        subject_choose_exact_timing(&blank->config);
    return ok;
}

typedef struct SweepProgress {
    Sweep *sweep;
    atomic_size_t done;
    atomic_bool failed;
} SweepProgress;

static void run_row(void *user, size_t index)
{
    SweepProgress *progress = user;
    Sweep *sweep = progress->sweep;
    if (progress->failed)
        return;
    sweep_row_measure(sweep, &sweep->rows[index]);
    if (sweep->rows[index].failed)
        progress->failed = true;
    size_t done = ++progress->done;
    if (host_is_terminal(stderr))
        fprintf(stderr, "%zu of %zu rows\r", done, sweep->count);
}

/* Opens the subject once, so that a bad file is reported before any row runs. */
static bool check_files(const Invocation *invocation, Error *error)
{
    const SweepOptions *options = invocation->options;
    Outputs outputs = OUTPUTS({options->csv, OUTPUT_SWEEP_TABLE}, {options->plot, OUTPUT_PLOT},
                              {options->report, OUTPUT_REPORT});
    Config config = invocation->config;
    config.log = NULL;
    Log log = {0};
    Session session = {0};
    bool ok = subject_open(invocation, &config, &log, &session, error) &&
              boot_check_outputs(invocation, &session, outputs, error);
    session_close(&session);
    return ok;
}

static bool measure_all(Sweep *sweep, size_t jobs, Error *error)
{
    jobs_run(sweep->count, jobs, run_row, &(SweepProgress){.sweep = sweep});
    if (host_is_terminal(stderr))
        fputs("\033[K", stderr);
    for (const SweepRow *row = sweep->rows; row < sweep->rows + sweep->count; row++)
        if (row->failed)
            return error_set(error, "%s", row->failure.message);
    for (size_t i = 0; i < sweep->count; i++)
        sweep_row_compare(sweep, &sweep->rows[i]);
    return true;
}

static bool write_outputs(const Sweep *sweep, const SweepOptions *options, Error *error)
{
    bool stdout_taken =
        is_stdout(options->csv) || is_stdout(options->plot) || is_stdout(options->report);
    sweep_write_table(sweep, stdout_taken ? stderr : stdout);
    bool ok = page_write(options->csv, sweep_write_csv, sweep, error);
    ok &= page_write(options->plot, sweep_write_plot, sweep, error);
    if (*options->report) {
        json_t *report = sweep_as_json(sweep);
        ok &= report_write(report, options->report, error);
        json_decref(report);
    }
    return ok;
}

static Status run_sweep(Invocation *invocation, Error *error)
{
    SweepOptions *options = invocation->options;
    if (!subject_settle(invocation, error) ||
        (options->rank && !sweep_begin_rank(&options->grid, &invocation->config,
                                            !subject_is_trace(invocation), error)))
        return STATUS_UNUSABLE;
    Sweep sweep = {.invocation = invocation,
                   .grid = &options->grid,
                   .frames = options->frames,
                   .compares_any_frames = options->frames || options->rank};
    sweep.name = subject_name(invocation);
    bool ok = sweep_make_rows(&sweep, error) && check_files(invocation, error) &&
              measure_all(&sweep, options->jobs, error);
    if (ok && options->rank)
        sweep_rank_rows(&sweep, options->grid.axes);
    if (ok)
        notes_release(&invocation->notes);
    ok = ok && write_outputs(&sweep, options, error);
    for (size_t i = 0; i < sweep.count; i++) {
        free(sweep.rows[i].swaps.list);
        free(sweep.rows[i].flips.list);
        json_decref(sweep.rows[i].counters);
    }
    free(sweep.rows);
    free(sweep.name);
    return ok ? STATUS_DONE : STATUS_UNUSABLE;
}

const Command sweep_command = {
    .name = "sweep",
    .operands = "[FILE]",
    .summary = "Run a trace, a saved state or a recording over a grid of --set values",
    .max_operands = 1,
    .takes = TAKES_COMMON | TAKES_PC,
    .options = subject_options,
    .more_options = sweep_options,
    .options_size = sizeof(SweepOptions),
    .preset = preset,
    .run = run_sweep,
};
