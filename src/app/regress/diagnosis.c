#include "app/regress/diagnosis.h"

#include <inttypes.h>
#include <stdlib.h>

#include "app/words.h"
#include "base/alloc.h"
#include "trace/pixel_history.h"

enum { KEPT_FRAGMENTS = 12 };

static Replay *open_replay(const Evidence *evidence, ReplayHost host, Timing timing,
                           uint64_t last_command, Log *log, Error *error)
{
    ReplayConfig config = config_for_replay(evidence->config, host);
    config.sst.timing = timing;
    config.last_command = last_command;
    return replay_open(evidence->trace, &config, log, error);
}

static bool compare_log(const Evidence *evidence, ReplayHost host, UntimedComparison *comparison,
                        Error *error)
{
    Log silent = {0};
    EventSource *theirs = event_source_from_file(evidence->log, error);
    Replay *replay = theirs ? open_replay(evidence, host, TIMING_EXACT, 0, &silent, error) : NULL;
    bool ok = replay;
    if (replay) {
        EventSource *ours =
            event_source_from_replay(replay, LOG_UNTIMED & theirs->kinds, CLOCK_NEVER);
        ok = event_logs_compare_untimed(ours, theirs, comparison, error);
        ours->close(ours);
    }
    if (!ok && replay && !strstr(error->message, evidence->log) &&
        !strstr(error->message, evidence->trace))
        error_set(error, "%s: %s", evidence->log, error->message);
    replay_close(replay);
    if (theirs)
        theirs->close(theirs);
    return ok;
}

/* A design with zSST's races draws as our eager host does, and any other as the patient one. */
bool evidence_read_log(Evidence *evidence, const ReplayHost *host, Error *error)
{
    UntimedComparison *best = &evidence->untimed, eager;
    evidence->log_host = host ? *host : HOST_PATIENT;
    if (!compare_log(evidence, evidence->log_host, best, error))
        return false;
    if (host || !best->kind)
        return true;
    if (!compare_log(evidence, HOST_EAGER, &eager, error))
        return false;
    if (!eager.kind || eager.command > best->command) {
        *best = eager;
        evidence->log_host = HOST_EAGER;
    }
    return true;
}

bool evidence_read_stage_log(Evidence *evidence, Error *error)
{
    Log silent = {0};
    Replay *replay = open_replay(evidence, HOST_PATIENT, TIMING_FAST, 0, &silent, error);
    bool ok = replay && stage_log_compare(evidence->stage_log, replay, evidence->tolerance,
                                          &evidence->stages, error);
    replay_close(replay);
    return ok;
}

static bool find_history(Replay *replay, uint32_t address, Diagnosis *diagnosis, Error *error)
{
    SstLayout layout = sst_layout(replay_sst(replay));
    diagnosis->has_pixel = layout.buffer_bytes && layout.row_bytes && address < SST_FBI_BYTES;
    if (!diagnosis->has_pixel)
        return true;
    diagnosis->x = address % layout.buffer_bytes % layout.row_bytes / 2;
    diagnosis->y = address % layout.buffer_bytes / layout.row_bytes;
    return replay_pixel_history(replay, address, &diagnosis->history, error);
}

/* A log names a command, and perhaps one of its pixels as the rasterizer has it. */
static bool follow_log(const Evidence *evidence, ReplayHost host, uint64_t command,
                       const int *position, Diagnosis *diagnosis, Error *error)
{
    Log silent = {0};
    Timing timing = host == HOST_EAGER ? TIMING_EXACT : evidence->config->timing;
    Replay *replay = open_replay(evidence, host, timing, command, &silent, error);
    bool ok = replay && replay_run(replay, CLOCK_NEVER, error) &&
              (!position ||
               find_history(replay, sst_drawn_address(replay_sst(replay), position[0], position[1]),
                            diagnosis, error));
    if (ok) {
        diagnosis->suspects.is_named = true;
        diagnosis->suspects.named = replay_last_command(replay);
        diagnosis->suspects.named.command = command;
    }
    replay_close(replay);
    return ok;
}

/* An event log has no pixels of fills and LFB writes, so one of those may have misled a triangle.
 */
static void suspect_unlogged_writer(WrongKind kind, Diagnosis *diagnosis)
{
    const PixelHistory *history = &diagnosis->history;
    const FragmentRecord *named = history->count ? &history->records[history->count - 1] : NULL;
    if (!named || named->origin.command != diagnosis->suspects.named.command)
        return;
    bool by_color = kind == WRONG_COLOR && reg_field(&named->registers, ALPHA_BLEND);
    bool by_depth = kind == WRONG_DEPTH_TEST ||
                    (kind == WRONG_EXTRA && named->shaded.verdict == SST_PIXEL_DEPTH);
    for (size_t i = history->count - 1; (by_color || by_depth) && i--;) {
        const FragmentRecord *writer = &history->records[i];
        if (!writer->writes[by_color ? BUFFER_COLOR : BUFFER_AUX])
            continue;
        if (writer->origin.source != SOURCE_TRIANGLE)
            suspects_add(&diagnosis->suspects, writer->origin);
        return;
    }
}

static void append_others(char **line, const Suspects *suspects)
{
    size_t listed = MIN(suspects->other_count, LISTED_SUSPECTS);
    for (size_t i = 0; i < listed; i++)
        alloc_append(line, "%s%s",
                     i == 0                           ? ""
                     : i + 1 == suspects->other_count ? " or "
                                                      : ", ",
                     fragment_origin_name(&suspects->others[i]).text);
    if (suspects->other_count > listed)
        alloc_append(line, " or %zu more", suspects->other_count - listed);
}

static bool diagnose_log(const Evidence *evidence, Diagnosis *diagnosis, Error *error)
{
    const UntimedComparison *found = &evidence->untimed;
    Suspects *suspects = &diagnosis->suspects;
    if (!follow_log(evidence, evidence->log_host, found->command,
                    found->has_position ? (int[]){found->x, found->y} : NULL, diagnosis, error))
        return false;
    diagnosis->file = printable(evidence->log);
    if (found->earliest < found->command) {
        for (uint64_t command = found->earliest; command <= found->command; command++)
            suspects_add(suspects, (FragmentOrigin){.command = command});
        suspects->is_named = false;
        diagnosis->summary =
            alloc_printf("the log cannot tell which of commands %" PRIu64 " to %" PRIu64
                         " is the first wrong one, since its commands overlap",
                         found->earliest, found->command);
        return true;
    }
    suspect_unlogged_writer(found->kind, diagnosis);
    diagnosis->is_certain = !suspects->other_count;
    diagnosis->summary =
        alloc_printf("it first goes wrong in %s, which %s",
                     fragment_origin_name(&suspects->named).text, found->symptom.text);
    return true;
}

static bool diagnose_stages(const Evidence *evidence, Diagnosis *diagnosis, Error *error)
{
    const StageComparison *found = &evidence->stages;
    if (!follow_log(evidence, HOST_PATIENT, found->command,
                    found->has_position ? (int[]){found->x, found->y} : NULL, diagnosis, error))
        return false;
    diagnosis->file = printable(evidence->stage_log);
    diagnosis->is_certain = true;
    diagnosis->summary =
        alloc_printf("the stage log first goes wrong in %s, which %s",
                     fragment_origin_name(&diagnosis->suspects.named).text, found->symptom.text);
    return true;
}

static void sum_up_picture(const WrongPicture *picture, const PictureBlame *blame,
                           Diagnosis *diagnosis)
{
    const Suspects *suspects = &blame->suspects;
    size_t pixel = (size_t)blame->y * picture->ours.width + blame->x;
    char **line = &diagnosis->summary;
    if (suspects->is_named) {
        alloc_append(line, "the picture first goes wrong in %s",
                     fragment_origin_name(&suspects->named).text);
    } else {
        alloc_append(line, "the picture cannot tell which command is wrong: it may be ");
        append_others(line, suspects);
        if (blame->may_be_stray)
            alloc_append(line, "%sone that draws where it should not",
                         suspects->other_count ? ", or " : "");
    }
    alloc_append(line, "; pixel %u,%u is %04x, expected %04x", blame->x, blame->y,
                 picture->theirs.pixels[pixel], picture->ours.pixels[pixel]);
}

static bool diagnose_picture(const Evidence *evidence, Diagnosis *diagnosis, Error *error)
{
    const WrongPicture *picture = &evidence->picture;
    Log silent = {0};
    PictureBlame blame;
    Replay *replay =
        open_replay(evidence, picture->host, evidence->config->timing, 0, &silent, error);
    bool ok = replay && replay_run(replay, picture->clock, error) &&
              picture_find_suspects(replay, picture->buffer, &picture->ours, &picture->theirs,
                                    evidence->tolerance, &blame, error) &&
              find_history(replay,
                           (uint32_t)bitmap_pixel_address(replay_sst(replay), picture->buffer,
                                                          blame.x, blame.y),
                           diagnosis, error);
    replay_close(replay);
    if (!ok)
        return false;
    diagnosis->file = printable(picture->path);
    diagnosis->suspects = blame.suspects;
    diagnosis->is_certain = blame.suspects.is_named && !blame.suspects.other_count;
    sum_up_picture(picture, &blame, diagnosis);
    return true;
}

/* A log is better evidence than a picture, except for the commands whose pixels it lacks. */
static void weigh_picture(Diagnosis *logged, Diagnosis *pictured, bool log_has_all_triangles)
{
    const FragmentOrigin *seen = &pictured->suspects.named, *named = &logged->suspects.named;
    bool is_lfb = seen->source == SOURCE_LFB;
    bool is_earlier = seen->command < named->command &&
                      (seen->source != SOURCE_TRIANGLE || !log_has_all_triangles);
    bool is_same = seen->command == named->command && !is_lfb;
    bool is_in_range = !logged->suspects.is_named && logged->summary &&
                       seen->command <= named->command &&
                       seen->command >= logged->suspects.others->command;
    if (!logged->summary || (pictured->is_certain && (is_earlier || is_in_range))) {
        diagnosis_free(logged);
        *logged = *pictured;
        return;
    }
    if (pictured->is_certain && is_same) {
        logged->is_certain = true;
        logged->suspects.other_count = 0;
    }
    diagnosis_free(pictured);
}

bool diagnose(const Evidence *evidence, Diagnosis *diagnosis, Error *error)
{
    const UntimedComparison *untimed = &evidence->untimed;
    uint64_t staged = evidence->stages.command;
    if (staged && (!untimed->kind || staged <= untimed->command)) {
        if (!diagnose_stages(evidence, diagnosis, error))
            return false;
    } else if (untimed->kind && !diagnose_log(evidence, diagnosis, error)) {
        return false;
    }
    if (evidence->picture.path) {
        Diagnosis pictured = {0};
        if (!diagnose_picture(evidence, &pictured, error)) {
            diagnosis_free(&pictured);
            return false;
        }
        weigh_picture(diagnosis, &pictured, untimed->has_pixels);
    }
    if (diagnosis->suspects.is_named && diagnosis->suspects.other_count) {
        alloc_append(&diagnosis->summary, "; the evidence does not rule out ");
        append_others(&diagnosis->summary, &diagnosis->suspects);
    }
    pixel_history_keep_latest(&diagnosis->history, KEPT_FRAGMENTS);
    return true;
}

void diagnosis_free(Diagnosis *diagnosis)
{
    free(diagnosis->summary);
    free(diagnosis->file);
    pixel_history_free(&diagnosis->history);
    *diagnosis = (Diagnosis){0};
}

void diagnosis_print(const Diagnosis *diagnosis, bool in_full, FILE *out)
{
    const PixelHistory *history = &diagnosis->history;
    const FragmentOrigin *named = &diagnosis->suspects.named;
    if (!diagnosis->has_pixel)
        return;
    fprintf(out, "The expected history of pixel %u,%u", diagnosis->x, diagnosis->y);
    if (history->omitted)
        fprintf(out, ", after %s", phrase_count(history->omitted, "earlier fragment").text);
    fputs(history->count ? ":\n" : " is empty.\n", out);
    for (size_t i = 0; i < history->count; i++) {
        const FragmentRecord *record = &history->records[i];
        bool is_named = diagnosis->suspects.is_named && record->origin.command == named->command &&
                        record->origin.source == named->source;
        if (in_full)
            fputc('\n', out);
        (in_full || is_named ? fragment_print : fragment_print_summary)(record, out);
    }
}
