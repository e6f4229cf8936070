#include <errno.h>
#include <pthread.h>
#include <stdlib.h>

#include "app/command.h"
#include "app/jobs.h"
#include "app/regress/regress.h"
#include "app/report.h"
#include "base/alloc.h"
#include "base/host/system.h"
#include "trace/input.h"

enum { MAX_TOLERANCE = 63, BAR_WIDTH = 30 };

#define FIELD(type, field) OPTION_FIELD(type, RegressOptions, field)

static bool set_host(void *values, const char *text, Error *error)
{
    static const Option host = {"host", "eager|patient", NULL, FIELD(CHOICE, host)};
    ((RegressOptions *)values)->host_given = true;
    return option_set(&host, values, text, error);
}

static bool set_shard(void *values, const char *text, Error *error)
{
    RegressOptions *options = values;
    bool ok = parse_number_pair(text, '/', &options->shard, &options->shard_count) &&
              options->shard >= 1 && options->shard <= options->shard_count;
    return ok || error_set(error, "shard must be I/N with I from 1 to N, not \"%s\"", text);
}

static const Option regress_options[] = {
    {"golden", "FILE", "The golden table (golden.tsv beside the traces or one folder up)",
     FIELD(PATH, golden)},
    {"references", "DIR", "Where else to find NAME.png, NAME_0001.png and so on",
     FIELD(PATH, references)},
    {"actual", "DIR", "Check your simulator's frames and logs, and find its first fault",
     FIELD(PATH, actual)},
    {"host", "eager|patient", "The host (eager for goldens and logs, patient for pictures)",
     .kind = OPTION_CUSTOM, .set = set_host},
    {"tolerance", "N", "Steps by which a picture's channel may differ (0)",
     FIELD(NUMBER, tolerance), .max = MAX_TOLERANCE},
    {"pixels-only", NULL, "Show changes in clocks, but fail only on pixels",
     FIELD(FLAG, pixels_only)},
    {"ignore-clocks", NULL,
     "With --actual, compare the logs' commands and pixels, not their clocks",
     FIELD(FLAG, ignore_clocks)},
    {"baseline", "FILE", "The accepted results (baseline.tsv beside the traces)",
     FIELD(PATH, baseline)},
    {"update", NULL, "Accept these results: write the baseline, and nothing else",
     FIELD(FLAG, update)},
    {"reason", "TEXT", "With --update, why the new mismatches are accepted", FIELD(PATH, reason)},
    {"jobs", "N", "Traces to replay at once (one for each core)", FIELD(NUMBER, jobs), .min = 1,
     .max = MAX_JOBS},
    {"shard", "I/N", "Take only the Ith of every N traces, counted from 1", .kind = OPTION_CUSTOM,
     .set = set_shard},
    {"junit", "FILE", "Write JUnit XML", FIELD(PATH, junit)},
    {"html", "FILE", "Write a page with the pictures in it", FIELD(PATH, html)},
    {"report", "FILE", "Write one JSON object; - is standard output", FIELD(PATH, report)},
    {"headless", NULL, "Changes nothing: there is never a window", FIELD(FLAG, headless)},
    {0},
};

/* The cases' lines are printed in order, whichever worker finishes first. */
typedef struct RegressProgress {
    RegressRun *run;
    pthread_mutex_t lock;
    size_t finished, printed;
    bool *is_finished;
    FILE *lines;
    bool show_bar;
} RegressProgress;

static double seconds_now(void)
{
    return (double)host_time_ns() / 1e9;
}

static void show_progress(RegressProgress *progress)
{
    const RegressRun *run = progress->run;
    if (progress->show_bar)
        fputs("\r\033[K", stderr);
    while (progress->printed < run->count && progress->is_finished[progress->printed]) {
        const RegressCase *test = &run->cases[progress->printed++];
        regress_print_case(test, progress->lines);
        diagnosis_print(&test->diagnosis, false, progress->lines);
    }
    fflush(progress->lines);
    if (!progress->show_bar || progress->finished == run->count)
        return;
    char bar[BAR_WIDTH + 1] = {0};
    memset(bar, '#', BAR_WIDTH * progress->finished / run->count);
    fprintf(stderr, "[%-*s] %zu/%zu %.30s", BAR_WIDTH, bar, progress->finished, run->count,
            run->cases[progress->printed].label);
}

static void judge_one(void *shared, size_t index)
{
    RegressProgress *progress = shared;
    RegressCase *test = &progress->run->cases[index];
    double start = seconds_now();
    regress_judge(progress->run, test);
    test->seconds = seconds_now() - start;
    pthread_mutex_lock(&progress->lock);
    progress->is_finished[index] = true;
    progress->finished++;
    show_progress(progress);
    pthread_mutex_unlock(&progress->lock);
}

static void judge_all(RegressRun *run, FILE *lines)
{
    RegressProgress progress = {.run = run,
                                .lock = PTHREAD_MUTEX_INITIALIZER,
                                .is_finished = alloc_zeroed(run->count + 1),
                                .lines = lines,
                                .show_bar = host_is_terminal(stderr)};
    double start = seconds_now();
    show_progress(&progress);
    jobs_run(run->count, run->options->jobs, judge_one, &progress);
    run->seconds = seconds_now() - start;
    free(progress.is_finished);
}

static bool check_folder(const char *path, Error *error)
{
    if (!*path)
        return true;
    if (!file_check_readable(path, error))
        return false;
    return file_is_folder(path) || error_set(error, "%s: %s", path, strerror(ENOTDIR));
}

static bool check_options(const RegressOptions *options, Error *error)
{
    if (*options->actual && (*options->golden || *options->references))
        return error_set(error, "--actual compares with our own results, so it takes neither "
                                "--golden nor --references");
    if (options->ignore_clocks && !*options->actual)
        return error_set(error, "--ignore-clocks needs --actual; for goldens, use --pixels-only");
    if (*options->reason && !options->update)
        return error_set(error, "--reason needs --update");
    return check_folder(options->references, error) && check_folder(options->actual, error);
}

static bool check_outputs(const RegressRun *run, Error *error)
{
    const RegressOptions *options = run->options;
    FileSet inputs = {0};
    for (size_t i = 0; i < run->golden_count; i++)
        file_set_add(&inputs, table_path(run->goldens[i]));
    for (size_t i = 0; i < run->count; i++)
        file_set_add(&inputs, run->cases[i].path);
    bool ok = true;
    for (size_t i = 0; ok && i < run->baseline_count; i++) {
        const char *path = run->baselines[i]->path;
        bool may_write = false;
        for (size_t k = 0; k < run->count; k++)
            may_write |= options->update && run->cases[k].baseline == run->baselines[i];
        ok = (!may_write ||
              (file_set_spares(&inputs, path, error) && file_check_writable(path, error))) &&
             outputs_check(OUTPUTS({options->junit, OUTPUT_JUNIT}, {options->html, OUTPUT_PAGE},
                                   {options->report, OUTPUT_REPORT}, {path, OUTPUT_CHECKED}),
                           &inputs, error);
    }
    file_set_free(&inputs);
    return ok;
}

/* A mistake in the options must not look like a clean run. */
static bool check_something_compared(const RegressRun *run, Error *error)
{
    const RegressOptions *options = run->options;
    const Table *golden = NULL;
    bool any_column = false, all_new = regress_total(run, VERDICT_NEW) == run->count;
    for (size_t i = 0; i < run->count; i++) {
        golden = golden ? golden : run->cases[i].golden;
        any_column |= run->cases[i].is_golden_compared;
    }
    if (golden && !any_column && (*options->golden || (all_new && !options->update)))
        return error_set(error,
                         "%s: none of its columns could be compared; with --timing fast, --host "
                         "patient or --pixels-only, those that depend on clocks do not count",
                         table_path(golden));
    bool unused =
        *options->baseline && !options->update && !run->has_any_row && run->count && all_new;
    return !unused || error_set(error, "%s: has no row for any of the traces", options->baseline);
}

static Status status_of(const RegressRun *run, Error *error)
{
    for (size_t i = 0; i < run->count; i++)
        if (run->cases[i].verdict == VERDICT_ERROR) {
            error_set(error, "%s", run->cases[i].detail);
            return STATUS_UNUSABLE;
        }
    if (regress_total(run, VERDICT_FAIL))
        return STATUS_MISMATCH;
    return check_something_compared(run, error) ? STATUS_DONE : STATUS_UNUSABLE;
}

static void print_about(FILE *lines, const char *before, const char *name, const char *after)
{
    char *shown = printable(name);
    fprintf(lines, "%s%s%s\n", before, shown, after);
    free(shown);
}

static bool update_baseline(const RegressRun *run, const Baseline *baseline, FILE *lines,
                            Error *error)
{
    if (!baseline_is_affected(baseline, run))
        return true;
    if (!baseline_update(baseline, run, error))
        return false;
    for (size_t i = 0; i < table_row_count(baseline->table); i++)
        if (baseline->is_gone[i])
            print_about(lines, "dropped the row of ",
                        table_cell(baseline->table, table_row(baseline->table, i), "trace"),
                        ", whose trace is gone");
    print_about(lines, "wrote ", baseline->path, "");
    return true;
}

static void ask_for_update(const RegressRun *run, const Baseline *baseline, FILE *lines)
{
    for (size_t i = 0; i < run->count; i++)
        if (run->cases[i].baseline == baseline && run->cases[i].needs_update) {
            print_about(lines, "", baseline->path,
                        " has rows from an earlier release, which do not pin results exactly; "
                        "run once with --update");
            return;
        }
}

static Status regress(RegressRun *run, Error *error)
{
    const RegressOptions *options = run->options;
    bool stdout_taken =
        is_stdout(options->junit) || is_stdout(options->html) || is_stdout(options->report);
    FILE *lines = stdout_taken ? stderr : stdout;
    judge_all(run, lines);
    char *summary = regress_summary(run);
    fprintf(lines, "%s\n", summary);
    free(summary);

    for (size_t i = 0; i < run->baseline_count; i++) {
        if (!options->update)
            ask_for_update(run, run->baselines[i], lines);
        else if (!update_baseline(run, run->baselines[i], lines, error))
            return STATUS_UNUSABLE;
    }
    fflush(lines);
    bool written = page_write(options->junit, regress_write_junit, run, error) &&
                   page_write(options->html, regress_write_html, run, error) &&
                   (!*options->report || regress_write_json(run, options->report, error));
    return written ? status_of(run, error) : STATUS_UNUSABLE;
}

static void run_free(RegressRun *run)
{
    for (size_t i = 0; i < run->count; i++)
        regress_free_case(&run->cases[i]);
    for (size_t i = 0; i < run->golden_count; i++)
        table_destroy(run->goldens[i]);
    free(run->cases);
    free(run->goldens);
    for (size_t i = 0; i < run->baseline_count; i++)
        baseline_free(run->baselines[i]);
    free(run->baselines);
}

static Status run_regress(Invocation *invocation, Error *error)
{
    RegressRun run = {.options = invocation->options,
                      .config = &invocation->config,
                      .operands = invocation->operands,
                      .operand_count = invocation->operand_count};
    bool ready = check_options(run.options, error) && regress_discover(&run, error) &&
                 check_outputs(&run, error);
    Status status = ready ? regress(&run, error) : STATUS_UNUSABLE;
    run_free(&run);
    return status;
}

const Command regress_command = {
    .name = "regress",
    .operands = "PATH...",
    .summary = "Replay many traces and compare each with its reference",
    .min_operands = 1,
    .max_operands = UINT32_MAX,
    .takes = TAKES_COMMON,
    .options = regress_options,
    .options_size = sizeof(RegressOptions),
    .run = run_regress,
};
