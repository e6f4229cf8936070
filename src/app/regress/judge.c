/* Replays one trace and decides how it stands. */
#include <inttypes.h>
#include <stdlib.h>

#include "app/regress/regress.h"
#include "base/alloc.h"
#include "base/path.h"
#include "trace/event_log.h"
#include "trace/input.h"

enum { LISTED_DIFFERENCES = 3 };

typedef struct Judge {
    const Run *run;
    const RegressOptions *options;
    Case *test;
    Log log;
    Error error;

    Replay *replay; /* the latest, run to its end */
    ReplayHost host;
    Results results;
    char *findings; /* what differs, in words */
} Judge;

typedef struct Reference {
    char *path; /* NULL if there is none */
    BitmapEncoding encoding;
} Reference;

static Figure figure(uint64_t value)
{
    return (Figure){true, value};
}

static Figure result(const Judge *judge, const char *name)
{
    const Column *column = results_find(&judge->results, name);
    return column ? figure(column->value) : (Figure){0};
}

static bool is_exact(const Judge *judge)
{
    return judge->run->config->timing == TIMING_EXACT;
}

static ReplayHost host_or(const Judge *judge, ReplayHost usual)
{
    return judge->options->host_given ? judge->options->host : usual;
}

static Replay *open_replay(Judge *judge, ReplayHost host)
{
    ReplayConfig config = {.sst = config_for_sst(judge->run->config, SST_ON_BENCH), .host = host};
    return replay_open(judge->test->path, &config, &judge->log, &judge->error);
}

/* The case's figures are those of its first replay. */
static void note_figures(Judge *judge)
{
    Case *test = judge->test;
    Bitmap frame = bitmap_of_buffer(replay_sst(judge->replay), BUFFER_DISPLAYED);
    test->now.crc_frame = figure(bitmap_crc(&frame));
    free(frame.pixels);
    test->now.crc_trace = result(judge, "crc_trace");
    test->now.clocks = result(judge, "clocks");
    test->now.host = judge->host;
    const char *state = replay_state_path(judge->replay);
    test->state = state ? printable(state) : NULL;
}

static bool play(Judge *judge, ReplayHost host)
{
    bool first = !judge->replay;
    if (!first && (host == judge->host || !is_exact(judge)))
        return true;
    replay_close(judge->replay);
    results_free(&judge->results);
    judge->host = host;
    judge->replay = open_replay(judge, host);
    if (!judge->replay || !replay_run(judge->replay, CLOCK_NEVER, &judge->error))
        return false;
    judge->results = results_of(judge->replay);
    if (first)
        note_figures(judge);
    return true;
}

static char *find_named(const Judge *judge, const char *folder, const char *ending)
{
    char *name = alloc_printf("%s%s", judge->test->name, ending);
    char *path = input_find(folder, name);
    free(name);
    return path;
}

static char *find_beside_golden(const Judge *judge, const char *subfolder, const char *ending)
{
    char *home = path_folder(table_path(judge->test->golden));
    char *folder = path_join(home, subfolder);
    char *path = find_named(judge, folder, ending);
    free(folder);
    free(home);
    return path;
}

/* SpinalVoodoo's test writes NAME_ref.png for 86Box and NAME_sim.png for its RTL, both in sRGB. */
static Reference find_picture_in(const Judge *judge, const char *folder, bool is_traces_own)
{
    Reference found = {find_named(judge, folder, *judge->options->actual ? "_sim.png" : "_ref.png"),
                       ENCODING_SRGB};
    if (!found.path)
        found = (Reference){find_named(judge, folder, ".png"), ENCODING_PLAIN};
    if (!found.path)
        found.path = find_named(judge, folder, ".bmp");
    if (!found.path && is_traces_own)
        found.path = input_find(folder, "frame.bmp");
    return found;
}

/* In the folder itself, or in its subfolder of the trace's name. */
static Reference find_picture_under(const Judge *judge, const char *folder)
{
    Reference found = find_picture_in(judge, folder, false);
    char *own = path_join(folder, judge->test->name);
    if (!found.path)
        found = find_picture_in(judge, own, true);
    free(own);
    return found;
}

static Reference find_reference(const Judge *judge)
{
    Reference found = {0};
    if (*judge->options->references)
        found = find_picture_under(judge, judge->options->references);
    char *home = path_folder(judge->test->path);
    if (!found.path)
        found = find_picture_in(judge, home, case_is_folder_form(judge->test));
    free(home);
    return found;
}

/* The first picture that differs is the one to show, since the RTL's own comes first. */
static bool keep_picture(Judge *judge, PictureRole role, const Bitmap *image)
{
    Bytes *png = &judge->test->pictures[role];
    return !*judge->options->html || png->data || bitmap_encode_png(image, png, &judge->error);
}

static void describe_mismatch(Judge *judge, const BitmapComparison *found, const Bitmap *expected,
                              const Bitmap *actual)
{
    if (expected->width != actual->width || expected->height != actual->height)
        append(&judge->findings, "; ", "the picture is %ux%u, expected %ux%u", actual->width,
               actual->height, expected->width, expected->height);
    append(&judge->findings, "; ", "%" PRIu32 " %s, by up to %u, first at %u,%u", found->mismatches,
           found->mismatches == 1 ? "pixel differs" : "pixels differ", found->largest_step,
           found->first_x, found->first_y);
}

static bool compare_picture(Judge *judge, const Reference *reference, unsigned tolerance,
                            uint32_t *mismatches)
{
    Bitmap theirs;
    if (!bitmap_read(reference->path, reference->encoding, &theirs, &judge->error))
        return false;
    append(&judge->test->against, ", ", "%s", reference->path);

    /* SpinalVoodoo chooses both the buffer and the size of its pictures in its own way. */
    Sst *sst = replay_sst(judge->replay);
    Bitmap ours = reference->encoding == ENCODING_SRGB
                      ? bitmap_of_buffer_sized(sst, replay_last_drawn_buffer(judge->replay),
                                               theirs.width, theirs.height)
                      : bitmap_of_buffer(sst, BUFFER_DISPLAYED);
    const Bitmap *expected = *judge->options->actual ? &ours : &theirs;
    const Bitmap *actual = *judge->options->actual ? &theirs : &ours;
    BitmapComparison found = bitmap_compare(expected, actual, tolerance);
    *mismatches = found.mismatches;
    bool ok = true;
    if (found.mismatches) {
        describe_mismatch(judge, &found, expected, actual);
        ok = keep_picture(judge, PICTURE_EXPECTED, expected) &&
             keep_picture(judge, PICTURE_ACTUAL, actual) &&
             keep_picture(judge, PICTURE_DIFFERENCE, &found.difference);
    }
    free(found.difference.pixels);
    free(ours.pixels);
    free(theirs.pixels);
    return ok;
}

static bool check_picture(Judge *judge, const Reference *reference, ReplayHost host)
{
    uint32_t mismatches;
    if (!play(judge, host) ||
        !compare_picture(judge, reference, judge->options->tolerance, &mismatches))
        return false;
    judge->test->now.mismatches = figure(mismatches);
    return true;
}

static bool compare_events(Judge *judge, const char *path, ReplayHost host, Clock *parted)
{
    EventSource *theirs = event_source_from_file(path, &judge->error);
    Replay *replay = theirs ? open_replay(judge, host) : NULL;
    bool ok = replay;
    if (replay) {
        EventSource *ours = event_source_from_replay(replay, theirs->kinds, CLOCK_NEVER);
        LogComparison *comparison = alloc_zeroed(sizeof *comparison);
        ok = event_logs_compare(ours, theirs, theirs->kinds, comparison, &judge->error);
        *parted = comparison->parted;
        if (ok && *parted != CLOCK_NEVER)
            append(&judge->findings, "; ", "the events part at clock %" PRIu64, *parted);
        append(&judge->test->against, ", ", "%s", path);
        free(comparison);
        ours->close(ours);
    }
    replay_close(replay);
    if (theirs)
        theirs->close(theirs);
    return ok;
}

static void describe_differences(Judge *judge)
{
    const Differences *differences = &judge->test->differences;
    for (size_t i = 0; i < MIN(differences->count, LISTED_DIFFERENCES); i++) {
        const Difference *difference = &differences->list[i];
        if (strcmp(difference->column, "crc_trace") == 0)
            append(&judge->findings, "; ", "the golden was measured on another trace of this name");
        else
            append(&judge->findings, "; ", "%s is %s, expected %s", difference->column,
                   difference->actual.text, difference->expected.text);
    }
    if (differences->count > LISTED_DIFFERENCES)
        append(&judge->findings, "; ", "%zu more columns", differences->count - LISTED_DIFFERENCES);
}

/* The RTL's own last frame, if it is kept beside the table. */
static bool check_golden_frame(Judge *judge)
{
    Reference frame = {find_beside_golden(judge, "frames", ".png"), ENCODING_PLAIN};
    uint32_t mismatches = 0;
    bool ok = !frame.path || compare_picture(judge, &frame, 0, &mismatches);
    if (mismatches) {
        append(&judge->findings, " ", "in the golden frame");
        differences_add(&judge->test->differences,
                        (Difference){"frame", {"0"}, column_format("frame", mismatches)});
    }
    free(frame.path);
    return ok;
}

/* The RTL's event log, if there is one, tells where a difference began. */
static bool narrow_difference(Judge *judge)
{
    char *path = find_beside_golden(judge, "events", ".tsv");
    Clock parted;
    bool ok = !path || compare_events(judge, path, HOST_EAGER, &parted);
    free(path);
    return ok;
}

static bool check_golden(Judge *judge)
{
    Case *test = judge->test;
    TableRow row = table_find(test->golden, test->name);
    bool timing_free = golden_is_timing_free(test->golden, row);
    bool pixels_only = judge->options->pixels_only;
    ReplayHost host = host_or(judge, pixels_only && !timing_free ? HOST_PATIENT : HOST_EAGER);
    bool as_measured = is_exact(judge) && host == HOST_EAGER;
    GoldenScope scope = as_measured && !pixels_only ? GOLDEN_EVERYTHING : GOLDEN_IN_ORDER;
    if (!play(judge, host) || !golden_compare(test->golden, row, scope, &judge->results,
                                              &test->differences, &judge->error))
        return false;
    test->is_partial = scope != GOLDEN_EVERYTHING;
    if (test->differences.compared)
        append(&test->against, ", ", "%s", table_path(test->golden));
    describe_differences(judge);
    if (as_measured)
        test->expected_clocks.known = column_parse(
            "clocks", table_cell(test->golden, row, "clocks"), &test->expected_clocks.value);
    return (!(timing_free || scope == GOLDEN_EVERYTHING) || check_golden_frame(judge)) &&
           (scope != GOLDEN_EVERYTHING || !test->differences.count || narrow_difference(judge));
}

static bool check_references(Judge *judge)
{
    const Case *test = judge->test;
    if (test->golden && !check_golden(judge))
        return false;
    /* Where the golden says that the hosts agree, one replay serves both checks. */
    bool either_host =
        test->golden && golden_is_timing_free(test->golden, table_find(test->golden, test->name));
    ReplayHost host = host_or(judge, either_host ? judge->host : HOST_PATIENT);
    Reference picture = find_reference(judge);
    bool ok =
        picture.path ? check_picture(judge, &picture, host) : test->golden || play(judge, host);
    free(picture.path);
    return ok;
}

static bool check_actual_events(Judge *judge, const char *path, ReplayHost host)
{
    if (!is_exact(judge))
        return error_set(&judge->error, "%s: an event log needs --timing exact", path);
    Clock parted;
    if (!compare_events(judge, path, host, &parted))
        return false;
    if (parted != CLOCK_NEVER)
        differences_add(&judge->test->differences,
                        (Difference){"events", {"the same"}, column_format("clock", parted)});
    return true;
}

static bool check_actual(Judge *judge)
{
    const char *folder = judge->options->actual;
    char *log = judge->options->pixels_only ? NULL : find_named(judge, folder, ".tsv");
    judge->test->is_partial = judge->options->pixels_only;
    Reference picture = find_picture_under(judge, folder);
    /* A frame that comes with a log was drawn in the run that the log describes. */
    ReplayHost host = host_or(judge, log ? HOST_EAGER : HOST_PATIENT);
    bool ok = !(log || picture.path) ||
              (play(judge, host) && (!log || check_actual_events(judge, log, host)) &&
               (!picture.path || check_picture(judge, &picture, host)));
    free(picture.path);
    free(log);
    return ok;
}

static bool keep_own_frame(Judge *judge)
{
    if (!judge->replay)
        return true;
    Bitmap frame = bitmap_of_buffer(replay_sst(judge->replay), BUFFER_DISPLAYED);
    bool ok = keep_picture(judge, PICTURE_ACTUAL, &frame);
    free(frame.pixels);
    return ok;
}

void judge(const Run *run, Case *test)
{
    Judge judge = {.run = run, .options = run->options, .test = test};
    judge.log = config_log(run->config);
    bool ok = baseline_standing(run, test->label, &test->before, &judge.error) &&
              (*run->options->actual ? check_actual(&judge) : check_references(&judge)) &&
              keep_own_frame(&judge);
    if (ok) {
        decide(run, test, judge.findings);
    } else {
        test->verdict = VERDICT_ERROR;
        append(&test->detail, "", "%s", judge.error.message);
    }
    make_printable(&test->detail);
    make_printable(&test->against);
    replay_close(judge.replay);
    results_free(&judge.results);
    free(judge.findings);
}
