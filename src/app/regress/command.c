#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "app/command.h"
#include "app/jobs.h"
#include "app/regress/regress.h"
#include "app/report.h"
#include "base/alloc.h"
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
    {"references", "DIR", "Where else to find NAME.png, NAME.bmp or NAME_ref.png",
     FIELD(PATH, references)},
    {"actual", "DIR", "Check your simulator's frames and NAME.tsv logs against ours",
     FIELD(PATH, actual)},
    {"host", "eager|patient", "The host (eager for goldens and logs, patient for pictures)",
     .kind = OPTION_CUSTOM, .set = set_host},
    {"tolerance", "N", "Steps by which a picture's channel may differ (0)",
     FIELD(NUMBER, tolerance), .max = MAX_TOLERANCE},
    {"pixels-only", NULL, "Show changes in clocks, but fail only on pixels",
     FIELD(FLAG, pixels_only)},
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

/* Workers take cases in order, and the lines come out in that order however they finish. */
typedef struct Queue {
    Run *run;
    pthread_mutex_t lock;
    size_t finished, printed;
    bool *is_finished;
    FILE *lines;
    bool show_bar;
} Queue;

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void show_progress(Queue *queue)
{
    const Run *run = queue->run;
    if (queue->show_bar)
        fputs("\r\033[K", stderr);
    while (queue->printed < run->count && queue->is_finished[queue->printed])
        print_case(&run->cases[queue->printed++], queue->lines);
    fflush(queue->lines);
    if (!queue->show_bar || queue->finished == run->count)
        return;
    char bar[BAR_WIDTH + 1] = {0};
    memset(bar, '#', BAR_WIDTH * queue->finished / run->count);
    fprintf(stderr, "[%-*s] %zu/%zu %.30s", BAR_WIDTH, bar, queue->finished, run->count,
            run->cases[queue->printed].label);
}

static void judge_one(void *shared, size_t index)
{
    Queue *queue = shared;
    Case *test = &queue->run->cases[index];
    double start = seconds_now();
    judge(queue->run, test);
    test->seconds = seconds_now() - start;
    pthread_mutex_lock(&queue->lock);
    queue->is_finished[index] = true;
    queue->finished++;
    show_progress(queue);
    pthread_mutex_unlock(&queue->lock);
}

static void judge_all(Run *run, FILE *lines)
{
    Queue queue = {.run = run,
                   .lock = PTHREAD_MUTEX_INITIALIZER,
                   .is_finished = alloc_zeroed(run->count + 1),
                   .lines = lines,
                   .show_bar = isatty(STDERR_FILENO)};
    double start = seconds_now();
    show_progress(&queue);
    jobs_run(run->count, run->options->jobs, judge_one, &queue);
    run->seconds = seconds_now() - start;
    free(queue.is_finished);
}

static bool check_folder(const char *path, Error *error)
{
    if (!*path)
        return true;
    if (access(path, R_OK) != 0)
        return error_from_errno(error, path);
    return file_is_folder(path) || error_set(error, "%s: %s", path, strerror(ENOTDIR));
}

static bool check_options(const RegressOptions *options, Error *error)
{
    if (*options->actual && (*options->golden || *options->references))
        return error_set(error, "--actual compares with our own results, so it takes neither "
                                "--golden nor --references");
    if (*options->reason && !options->update)
        return error_set(error, "--reason needs --update");
    return check_folder(options->references, error) && check_folder(options->actual, error);
}

static bool check_outputs(const Run *run, Error *error)
{
    const RegressOptions *options = run->options;
    FileSet inputs = {0};
    for (size_t i = 0; i < run->golden_count; i++)
        file_set_add(&inputs, table_path(run->goldens[i]));
    for (size_t i = 0; i < run->count; i++)
        file_set_add(&inputs, run->cases[i].path);
    bool ok = !options->update || (file_set_spares(&inputs, run->baseline_path, error) &&
                                   file_check_writable(run->baseline_path, error));
    ok = ok && outputs_check(OUTPUTS({options->junit, OUTPUT_JUNIT}, {options->html, OUTPUT_PAGE},
                                     {options->report, OUTPUT_REPORT},
                                     {run->baseline_path, OUTPUT_CHECKED}),
                             &inputs, error);
    file_set_free(&inputs);
    return ok;
}

static Status status_of(const Run *run, Error *error)
{
    for (size_t i = 0; i < run->count; i++)
        if (run->cases[i].verdict == VERDICT_ERROR) {
            error_set(error, "%s", run->cases[i].detail);
            return STATUS_UNUSABLE;
        }
    /* A mistyped folder must not look like a clean night. One shard may well find nothing. */
    const RegressOptions *options = run->options;
    if (*options->actual && !options->shard_count &&
        verdict_total(run, VERDICT_NEW) == run->count) {
        error_set(error, "%s: holds no frame or log for any of the traces", options->actual);
        return STATUS_UNUSABLE;
    }
    return verdict_total(run, VERDICT_FAIL) ? STATUS_MISMATCH : STATUS_DONE;
}

static Status regress(Run *run, Error *error)
{
    const RegressOptions *options = run->options;
    bool stdout_taken =
        is_stdout(options->junit) || is_stdout(options->html) || is_stdout(options->report);
    FILE *lines = stdout_taken ? stderr : stdout;
    judge_all(run, lines);
    char *summary = run_summary(run);
    fprintf(lines, "%s\n", summary);
    free(summary);

    if (options->update && verdict_total(run, VERDICT_ERROR) < run->count) {
        if (!baseline_update(run, error))
            return STATUS_UNUSABLE;
        char *name = printable(run->baseline_path);
        fprintf(lines, "wrote %s\n", name);
        free(name);
    }
    fflush(lines);
    bool written = page_write(options->junit, write_junit, run, error) &&
                   page_write(options->html, write_html, run, error) &&
                   (!*options->report || write_json(run, options->report, error));
    return written ? status_of(run, error) : STATUS_UNUSABLE;
}

static void run_free(Run *run)
{
    for (size_t i = 0; i < run->count; i++)
        case_free(&run->cases[i]);
    for (size_t i = 0; i < run->golden_count; i++)
        table_destroy(run->goldens[i]);
    free(run->cases);
    free(run->goldens);
    free(run->baseline_path);
    table_destroy(run->baseline);
}

static Status run_regress(Invocation *invocation, Error *error)
{
    Run run = {.options = invocation->options, .config = &invocation->config};
    bool ready = check_options(run.options, error) &&
                 discover(&run, invocation->operands, invocation->operand_count, error) &&
                 baseline_load(&run, error) && check_outputs(&run, error);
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
