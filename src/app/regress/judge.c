/* Replays one trace, and compares it with each of its references. */
#include <inttypes.h>
#include <stdlib.h>

#include "app/regress/regress.h"
#include "base/alloc.h"
#include "base/prose.h"
#include "trace/event_log.h"
#include "trace/frames.h"
#include "trace/input.h"

enum { LISTED_DIFFERENCES = 3 };

typedef struct Judge {
    const RegressRun *run;
    const RegressOptions *options;
    RegressCase *test;
    References references;
    ReplayHost picture_host;
    bool uses_baseline; /* so the frames' CRCs are needed */
    Log log;
    Error error;

    Replay *replay; /* the latest, run to its end */
    ReplayHost host;
    ReplayResults results;
    RegressFindings findings;
    Evidence evidence;

    PictureCheck frame_check;
    size_t next_picture; /* of those that are of one frame */
    uint64_t frame_count;
} Judge;

static Figure figure(uint64_t value)
{
    return (Figure){true, value};
}

static Figure result(const Judge *judge, const char *name)
{
    const ResultColumn *column = golden_results_find(&judge->results, name);
    return column ? figure(column->value) : (Figure){0};
}

static bool is_exact(const Judge *judge)
{
    return judge->run->config->timing == TIMING_EXACT;
}

/* Fast timing draws as the patient host does. */
static ReplayHost host_or(const Judge *judge, ReplayHost usual)
{
    return !is_exact(judge)             ? HOST_PATIENT
           : judge->options->host_given ? judge->options->host
                                        : usual;
}

static Replay *open_replay(Judge *judge, ReplayHost host)
{
    ReplayConfig config = config_for_replay(judge->run->config, host);
    return replay_open(judge->test->path, &config, &judge->log, &judge->error);
}

static PictureCheck begin_pictures(Judge *judge, unsigned tolerance)
{
    return (PictureCheck){judge->options, judge->test, &judge->findings, tolerance, {0}};
}

static uint32_t displayed_crc(Replay *replay)
{
    Bitmap frame = bitmap_of_buffer(replay_sst(replay), BUFFER_DISPLAYED);
    uint32_t crc = bitmap_crc(&frame);
    free(frame.pixels);
    return crc;
}

/* Compares the pictures of the frames up to this one. Those of earlier frames have no match. */
static bool compare_frame_pictures(Judge *judge, uint64_t frame, Replay *replay, bool *agrees)
{
    const ReferencePictures *pictures = &judge->references.frames;
    size_t first = judge->next_picture, failed = judge->frame_check.totals.failed;
    for (; judge->next_picture < pictures->count; judge->next_picture++) {
        const ReferencePicture *picture = &pictures->list[judge->next_picture];
        if (picture->frame > frame)
            break;
        if (!regress_compare_picture(&judge->frame_check, picture,
                                     picture->frame == frame ? replay : NULL, &judge->error))
            return false;
    }
    *agrees = judge->next_picture > first && judge->frame_check.totals.failed == failed;
    return true;
}

static bool visit_frame(void *user, Replay *replay, uint64_t frame)
{
    Judge *judge = user;
    RegressFindings *findings = &judge->findings;
    bool agrees = false;
    judge->frame_count = frame;
    if (judge->host == judge->picture_host &&
        !compare_frame_pictures(judge, frame, replay, &agrees))
        return false;
    if (judge->host == HOST_PATIENT && judge->uses_baseline) {
        findings->frames.list = alloc_resize(findings->frames.list, frame * sizeof(uint32_t));
        findings->is_covered = alloc_resize(findings->is_covered, frame * sizeof(bool));
        findings->is_covered[findings->frames.count] = agrees;
        findings->frames.list[findings->frames.count++] = displayed_crc(replay);
    }
    return true;
}

/* The case's clocks are those of its first replay. */
static void note_figures(Judge *judge, bool first)
{
    RegressCase *test = judge->test;
    BaselineEntry *now = &test->now;
    if (judge->uses_baseline)
        *(judge->host == HOST_PATIENT ? &now->crc_frame : &now->crc_eager) =
            figure(displayed_crc(judge->replay));
    if (!first)
        return;
    now->crc_trace = result(judge, "crc_trace");
    now->clocks = result(judge, "clocks");
    now->host = judge->host;
    const char *state = replay_state_path(judge->replay);
    test->state = state ? printable(state) : NULL;
}

static bool play(Judge *judge, ReplayHost host)
{
    bool first = !judge->replay;
    if (!first && host == judge->host)
        return true;
    replay_close(judge->replay);
    golden_results_free(&judge->results);
    judge->host = host;
    judge->replay = open_replay(judge, host);
    bool by_frame = (host == HOST_PATIENT && judge->uses_baseline) ||
                    (host == judge->picture_host && judge->references.frames.count);
    if (!judge->replay ||
        !(by_frame ? replay_each_frame(judge->replay, visit_frame, judge, &judge->error)
                   : replay_run(judge->replay, CLOCK_NEVER, &judge->error)))
        return false;
    judge->results = golden_results_of(judge->replay);
    note_figures(judge, first);
    return true;
}

static bool finish_frames(Judge *judge)
{
    const ReferencePictures *frames = &judge->references.frames;
    bool unused;
    if (!compare_frame_pictures(judge, UINT64_MAX, NULL, &unused))
        return false;
    regress_note_pictures(&judge->frame_check, KEY_FRAMES);
    regress_append(&judge->test->against, ", ", "%s%s", frames->list->path,
                   frames->count > 1 ? phrase(" and %zu more", frames->count - 1).text : "");
    if (frames->count < judge->frame_count)
        regress_append(&judge->findings.text, "; ", "pictures for %zu of %" PRIu64 " frames",
                       frames->count, judge->frame_count);
    return true;
}

static bool check_pictures(Judge *judge)
{
    const ReferencePictures *last = &judge->references.last, *frames = &judge->references.frames;
    if (!last->count && !frames->count)
        return true;
    if (!play(judge, judge->picture_host) || (frames->count && !finish_frames(judge)))
        return false;
    PictureCheck check = begin_pictures(judge, judge->options->tolerance);
    for (size_t i = 0; i < last->count; i++) {
        if (!regress_compare_picture(&check, &last->list[i], judge->replay, &judge->error))
            return false;
        regress_append(&judge->test->against, ", ", "%s", last->list[i].path);
    }
    if (last->count)
        regress_note_pictures(&check, KEY_PICTURE);
    judge->findings.is_last_covered |= last->count && !check.totals.failed;
    judge->test->now.mismatches =
        figure(check.totals.mismatches + judge->frame_check.totals.mismatches);
    return true;
}

typedef struct LogPair {
    EventSource *theirs, *ours;
    Replay *replay;
} LogPair;

static bool open_logs(Judge *judge, const char *path, ReplayHost host, LogPair *logs)
{
    *logs = (LogPair){.theirs = event_source_from_file(path, &judge->error)};
    logs->replay = logs->theirs ? open_replay(judge, host) : NULL;
    if (logs->replay)
        logs->ours = event_source_from_replay(logs->replay, logs->theirs->kinds, CLOCK_NEVER);
    return logs->replay;
}

static void close_logs(LogPair *logs)
{
    if (logs->ours)
        logs->ours->close(logs->ours);
    replay_close(logs->replay);
    if (logs->theirs)
        logs->theirs->close(logs->theirs);
}

static bool compare_events(Judge *judge, const char *path, ReplayHost host, Clock *parted)
{
    LogPair logs;
    LogComparison *comparison = alloc_zeroed(sizeof *comparison);
    bool ok =
        open_logs(judge, path, host, &logs) &&
        event_logs_compare(logs.ours, logs.theirs, logs.theirs->kinds, comparison, &judge->error);
    *parted = comparison->parted;
    if (ok && *parted != CLOCK_NEVER)
        regress_append(&judge->findings.text, "; ", "the events part at clock %" PRIu64, *parted);
    regress_append(&judge->test->against, ", ", "%s", path);
    free(comparison);
    close_logs(&logs);
    return ok;
}

/* A baseline accepts two whole logs, so that a fault after their first difference still shows. */
static bool check_log(Judge *judge, const char *path, ReplayHost host)
{
    if (!is_exact(judge))
        return error_set(&judge->error, "%s: an event log needs --timing exact", path);
    Clock parted;
    if (!play(judge, host) || !compare_events(judge, path, host, &parted))
        return false;
    pairs_set(&judge->findings.compared, KEY_EVENTS, "");
    if (parted == CLOCK_NEVER)
        return true;
    golden_add_difference(&judge->test->differences,
                          (Difference){KEY_EVENTS, {"the same"}, table_format("clock", parted)});
    LogPair logs = {0};
    uint32_t ours = 0, theirs = 0;
    bool ok =
        !(judge->test->row || judge->options->update) ||
        (open_logs(judge, path, host, &logs) && event_log_digest(logs.ours, &ours, &judge->error) &&
         event_log_digest(logs.theirs, &theirs, &judge->error));
    close_logs(&logs);
    pairs_set(&judge->findings.differing, KEY_EVENTS,
              phrase("%08" PRIx32 "/%08" PRIx32, ours, theirs).text);
    return ok;
}

static void note_columns(Judge *judge)
{
    const Differences *differences = &judge->test->differences;
    RegressFindings *findings = &judge->findings;
    for (size_t i = 0; i < differences->compared_count; i++) {
        pairs_set(&findings->compared, differences->compared[i], "");
        findings->is_last_covered |=
            !differences->count && strcasestr(differences->compared[i], "crc_color");
        judge->test->is_golden_compared |= !table_heading_is(differences->compared[i], "crc_trace");
    }
    for (size_t i = 0; i < differences->count; i++) {
        const Difference *difference = &differences->list[i];
        pairs_set(&findings->differing, difference->column,
                  phrase("%s/%s", difference->actual.text, difference->expected.text).text);
        if (i >= LISTED_DIFFERENCES)
            continue;
        if (table_heading_is(difference->column, "crc_trace"))
            regress_append(&findings->text, "; ",
                           "the golden was measured on another trace of this name");
        else
            regress_append(&findings->text, "; ", "%s is %s, expected %s", difference->column,
                           difference->actual.text, difference->expected.text);
    }
    if (differences->count > LISTED_DIFFERENCES)
        regress_append(&findings->text, "; ", "%zu more columns",
                       differences->count - LISTED_DIFFERENCES);
}

/* The RTL's own last frame, which no tolerance applies to. */
static bool check_golden_frame(Judge *judge)
{
    RegressCase *test = judge->test;
    ReferencePicture frame = {.path = judge->references.golden_frame, .encoding = ENCODING_PLAIN};
    PictureCheck check = begin_pictures(judge, 0);
    if (!regress_compare_picture(&check, &frame, judge->replay, &judge->error))
        return false;
    regress_append(&test->against, ", ", "%s", frame.path);
    regress_note_pictures(&check, KEY_GOLDEN_FRAME);
    test->is_golden_compared = true;
    judge->findings.is_last_covered |= !check.totals.failed;
    if (check.totals.failed) {
        regress_append(&judge->findings.text, " ", "in the golden frame");
        golden_add_difference(
            &test->differences,
            (Difference){KEY_GOLDEN_FRAME, {"0"}, table_format("frame", check.totals.mismatches)});
    }
    return true;
}

static bool is_timing_free(const RegressCase *test)
{
    return test->golden &&
           golden_is_timing_free(test->golden, table_find(test->golden, test->name));
}

static bool check_golden(Judge *judge)
{
    RegressCase *test = judge->test;
    const References *references = &judge->references;
    TableRow row = table_find(test->golden, test->name);
    bool timing_free = is_timing_free(test), pixels_only = judge->options->pixels_only;
    ReplayHost host = host_or(judge, pixels_only && !timing_free ? HOST_PATIENT : HOST_EAGER);
    bool everything = host == HOST_EAGER && !pixels_only;
    if (!play(judge, host) ||
        !golden_compare(test->golden, row, everything ? GOLDEN_EVERYTHING : GOLDEN_IN_ORDER,
                        &judge->results, &test->differences, &judge->error))
        return false;
    note_columns(judge);
    if (test->is_golden_compared || test->differences.count)
        regress_append(&test->against, ", ", "%s", table_path(test->golden));
    if (host == HOST_EAGER)
        test->expected_clocks.known = table_parse("clocks", table_cell(test->golden, row, "clocks"),
                                                  &test->expected_clocks.value);
    if (references->golden_frame && (timing_free || everything) && !check_golden_frame(judge))
        return false;
    /* The RTL's event log tells where a difference began. */
    Clock parted;
    return !everything || !test->differences.count || !references->golden_log ||
           compare_events(judge, references->golden_log, HOST_EAGER, &parted);
}

static bool check_references(Judge *judge)
{
    const RegressCase *test = judge->test;
    judge->uses_baseline = test->row || judge->options->update;
    /* Where the golden says that the hosts end alike, one replay can serve both checks. */
    bool one_replay =
        is_timing_free(test) && !judge->references.frames.count && !judge->uses_baseline;
    judge->picture_host = host_or(judge, one_replay ? HOST_EAGER : HOST_PATIENT);
    return (!test->golden || check_golden(judge)) && check_pictures(judge) &&
           (judge->replay || play(judge, judge->picture_host)) &&
           (!judge->uses_baseline || test->now.crc_frame.known || play(judge, HOST_PATIENT));
}

/* The baseline pins the first wrong command, and all of the log. */
static void note_untimed(Judge *judge, const char *key, const char *path, uint64_t command,
                         uint32_t digest)
{
    regress_append(&judge->test->against, ", ", "%s", path);
    pairs_set(&judge->findings.compared, key, "");
    if (!command)
        return;
    pairs_set(&judge->findings.differing, key,
              phrase("%" PRIu64 "/%08" PRIx32, command, digest).text);
    regress_append(&judge->findings.text, "; ", "the %s differ", key);
}

static bool read_untimed_log(Judge *judge)
{
    const RegressOptions *options = judge->options;
    judge->evidence.log = judge->references.log;
    return evidence_read_log(&judge->evidence, options->host_given ? &options->host : NULL,
                             &judge->error);
}

static bool check_untimed_log(Judge *judge)
{
    const Evidence *evidence = &judge->evidence;
    if (!read_untimed_log(judge))
        return false;
    judge->picture_host = host_or(judge, evidence->log_host);
    note_untimed(judge, KEY_EVENTS, evidence->log, evidence->untimed.command,
                 evidence->untimed.digest);
    if (!evidence->untimed.has_pixels)
        regress_append(&judge->findings.text, "; ", "no pixels were compared in the log");
    return true;
}

/* A row that knows of no stage log goes on without it until --update, as earlier releases did. */
static bool check_stage_log(Judge *judge)
{
    Evidence *evidence = &judge->evidence;
    const RegressCase *test = judge->test;
    uint32_t crc = 0;
    if (test->row && !judge->options->update && !pairs_get(&test->before.references, KEY_STAGES))
        return true;
    evidence->stage_log = judge->references.stage_log;
    if (!evidence_read_stage_log(evidence, &judge->error))
        return false;
    if (evidence->stages.command)
        trace_input_crc(evidence->stage_log, &crc);
    note_untimed(judge, KEY_STAGES, evidence->stage_log, evidence->stages.command, crc);
    return true;
}

static bool check_actual(Judge *judge)
{
    const RegressOptions *options = judge->options;
    const char *log = options->pixels_only ? NULL : judge->references.log;
    judge->evidence =
        (Evidence){judge->run->config, judge->test->path, .tolerance = options->tolerance};
    /* A frame that comes with a log was drawn in the run that the log describes. */
    judge->picture_host = host_or(judge, log ? HOST_EAGER : HOST_PATIENT);
    if (log && !(options->ignore_clocks ? check_untimed_log(judge)
                                        : check_log(judge, log, judge->picture_host)))
        return false;
    return (!judge->references.stage_log || check_stage_log(judge)) && check_pictures(judge) &&
           (judge->replay || !judge->test->against || play(judge, judge->picture_host));
}

/* The trace has failed whatever this finds, so a file that it cannot use only gets a remark. */
static void explain_failure(Judge *judge)
{
    RegressCase *test = judge->test;
    Evidence *evidence = &judge->evidence;
    const char *log = judge->references.log;
    if (log && !evidence->log && !file_is_special(log) && !read_untimed_log(judge)) {
        regress_append(&test->detail, "; ", "%s", judge->error.message);
        evidence->untimed = (UntimedComparison){0};
    }
    evidence->picture = judge->findings.wrong_picture;
    if (!diagnose(evidence, &test->diagnosis, &judge->error))
        regress_append(&test->detail, "; ", "%s", judge->error.message);
    else if (test->diagnosis.summary)
        regress_append(&test->detail, "; ", "%s", test->diagnosis.summary);
    else if (evidence->log && !judge->options->ignore_clocks &&
             pairs_get(&judge->findings.differing, KEY_EVENTS))
        regress_append(&test->detail, "; ",
                       "its commands%s are right, so --ignore-clocks accepts the log",
                       evidence->untimed.has_pixels ? " and pixels" : "");
}

static void count_reference(Judge *judge, const char *key, size_t count)
{
    if (count)
        pairs_set(&judge->test->now.references, key, count > 1 ? phrase("%zu", count).text : "");
}

/* What is there, whether or not this run's timing lets it be compared. */
static void list_references(Judge *judge)
{
    const References *references = &judge->references;
    count_reference(judge, KEY_GOLDEN, judge->test->golden != NULL);
    count_reference(judge, KEY_GOLDEN_FRAME, references->golden_frame != NULL);
    count_reference(judge, KEY_PICTURE, references->last.count > 0);
    count_reference(judge, KEY_FRAMES, references->frames.count);
    count_reference(judge, KEY_EVENTS, references->log != NULL);
    count_reference(judge, KEY_STAGES, references->stage_log != NULL);
    count_reference(judge, KEY_NAMED_GOLDEN, *judge->options->golden != 0);
    count_reference(judge, KEY_NAMED_REFERENCES, *judge->options->references != 0);
}

static bool keep_own_frame(Judge *judge)
{
    if (!judge->replay || !*judge->options->html)
        return true;
    Bitmap frame = bitmap_of_buffer(replay_sst(judge->replay), BUFFER_DISPLAYED);
    bool ok =
        regress_keep_picture(judge->options, judge->test, PICTURE_ACTUAL, &frame, &judge->error);
    free(frame.pixels);
    return ok;
}

static void make_printable(char **line)
{
    char *copy = printable(*line ? *line : "");
    free(*line);
    *line = copy;
}

/* A row of --actual has none of our frames. An update of the other kind would erase the row. */
static bool read_row(Judge *judge)
{
    RegressCase *test = judge->test;
    bool actual = *judge->options->actual;
    if (!baseline_read_entry(test->baseline, test->row, &test->before, &judge->error))
        return false;
    return !test->row || test->before.is_version_1 || test->before.crc_frame.known != actual ||
           error_set(
               &judge->error,
               "%s: its row for %s was written %s --actual; give this run a baseline of its own",
               test->baseline->path, test->label, actual ? "without" : "with");
}

static void judge_trace(const RegressRun *run, RegressCase *test)
{
    Judge judge = {.run = run,
                   .options = run->options,
                   .test = test,
                   .references = regress_find_references(run, test),
                   .log = config_log(run->config)};
    judge.frame_check = begin_pictures(&judge, run->options->tolerance);
    list_references(&judge);
    if (read_row(&judge) &&
        (*run->options->actual ? check_actual(&judge) : check_references(&judge)) &&
        keep_own_frame(&judge)) {
        regress_decide(run->options, test, &judge.findings);
        if (*run->options->actual && test->verdict == VERDICT_FAIL &&
            judge.findings.differing.count)
            explain_failure(&judge);
    } else {
        test->verdict = VERDICT_ERROR;
        regress_append(&test->detail, "", "%s", judge.error.message);
    }
    replay_close(judge.replay);
    golden_results_free(&judge.results);
    regress_free_references(&judge.references);
    free(judge.findings.wrong_picture.ours.pixels);
    free(judge.findings.wrong_picture.theirs.pixels);
    free(judge.findings.text);
    free(judge.findings.frames.list);
    free(judge.findings.is_covered);
    pairs_free(&judge.findings.compared);
    pairs_free(&judge.findings.differing);
}

void regress_judge(const RegressRun *run, RegressCase *test)
{
    if (test->is_gone) {
        test->verdict = VERDICT_FAIL;
        regress_append(&test->detail, "",
                       "the trace is gone, but %s has a row for it; --update on the whole folder "
                       "drops the row",
                       test->baseline->path);
    } else {
        judge_trace(run, test);
    }
    make_printable(&test->detail);
    make_printable(&test->against);
}
