/* Decides whether the baseline accepts what differs, and what its row is to say from now on. */
#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>
#include <zlib.h>

#include "app/regress/regress.h"
#include "base/alloc.h"

/* A row stays short: in a trace with more frames, each CRC covers several. */
enum { MAX_FRAME_CRCS = 64 };

static bool differ(Figure a, Figure b)
{
    return a.known && b.known && a.value != b.value;
}

/* A row of version 1 names what differs, but has values only for the clocks and a picture. */
static bool is_accepted_by_version_1(const RegressOptions *options, const RegressCase *test,
                                     const char *key)
{
    const BaselineEntry *before = &test->before, *now = &test->now;
    if (strcmp(key, KEY_PICTURE) == 0)
        return now->mismatches.value == before->mismatches.value ||
               (options->tolerance && now->mismatches.value < before->mismatches.value);
    return strcmp(key, "clocks") != 0 || before->host != now->host ||
           !differ(before->clocks, now->clocks);
}

static bool are_differences_accepted(const RegressOptions *options, RegressCase *test,
                                     const Pairs *differing)
{
    const char *changed = NULL;
    bool all = true;
    for (size_t i = 0; i < differing->count; i++) {
        const Pair *pair = &differing->list[i];
        const char *accepted = pairs_get(&test->before.accepted, pair->name);
        bool same = accepted && (*accepted ? strcasecmp(accepted, pair->value) == 0
                                           : is_accepted_by_version_1(options, test, pair->name));
        test->needs_update |= accepted && !*accepted;
        changed = changed ? changed : accepted && !same ? pair->name : NULL;
        all &= same;
    }
    if (differ(test->before.mismatches, test->now.mismatches))
        regress_append(&test->detail, "; ", "the baseline has %" PRIu64 " mismatches",
                       test->before.mismatches.value);
    if (changed)
        regress_append(&test->detail, "; ", "the baseline accepts another difference in %s",
                       changed);
    return all;
}

/* Keeps what this run did not compare, and what only the tolerance hid. */
static void list_accepted(const RegressOptions *options, RegressCase *test,
                          const RegressFindings *findings)
{
    const Pairs *before = &test->before.accepted;
    const char *fixed = NULL;
    for (size_t i = 0; i < before->count; i++) {
        const Pair *pair = &before->list[i];
        const char *compared = pairs_get(&findings->compared, pair->name);
        if (!compared || (*compared && (!*pair->value || strcmp(compared, pair->value) == 0)))
            pairs_set(&test->now.accepted, pair->name, pair->value);
        else if (!pairs_get(&findings->differing, pair->name))
            fixed = pair->name;
    }
    for (size_t i = 0; i < findings->differing.count; i++)
        pairs_set(&test->now.accepted, findings->differing.list[i].name,
                  findings->differing.list[i].value);
    if (fixed && !options->update)
        regress_append(&test->detail, "; ", "the baseline accepts a difference in %s that is gone",
                       fixed);
}

static uint64_t count_of(const Pairs *references, const char *key)
{
    const char *count = pairs_get(references, key);
    return !count ? 0 : *count ? strtoull(count, NULL, 10) : 1;
}

/* A reference that came through an option is not lost when that option is left out. */
static bool are_references_there(RegressCase *test)
{
    static const struct {
        const char *key, *option, *noun;
    } kinds[] = {
        {KEY_GOLDEN, KEY_NAMED_GOLDEN, "a golden row"},
        {KEY_GOLDEN_FRAME, KEY_NAMED_GOLDEN, "a golden frame"},
        {KEY_PICTURE, KEY_NAMED_REFERENCES, "a picture"},
        {KEY_FRAMES, KEY_NAMED_REFERENCES, "a frame's picture"},
        {KEY_EVENTS, KEY_NAMED_REFERENCES, "an event log"},
        {KEY_STAGES, KEY_NAMED_REFERENCES, "a stage log"},
    };
    const Pairs *before = &test->before.references;
    Pairs *now = &test->now.references, unchecked = {0};
    bool all = true;
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        bool was_named = pairs_get(before, kinds[i].option),
             is_named = pairs_get(now, kinds[i].option);
        if (count_of(now, kinds[i].key) >= count_of(before, kinds[i].key))
            continue;
        if (was_named && !is_named) {
            pairs_set(&unchecked, kinds[i].key, pairs_get(before, kinds[i].key));
            pairs_set(&unchecked, kinds[i].option, "");
        } else if (was_named == is_named) {
            regress_append(&test->detail, "; ", "%s is gone since the baseline was written",
                           kinds[i].noun);
            all = false;
        }
    }
    for (size_t i = 0; i < unchecked.count; i++)
        pairs_set(now, unchecked.list[i].name, unchecked.list[i].value);
    pairs_free(&unchecked);
    return all;
}

static size_t frames_per_crc(const CrcList *frames)
{
    return MAX((frames->count + MAX_FRAME_CRCS - 1) / MAX_FRAME_CRCS, 1);
}

static CrcList group_frames(const CrcList *frames)
{
    CrcList groups = {alloc_zeroed(MAX_FRAME_CRCS * sizeof(uint32_t)), 0};
    size_t step = frames_per_crc(frames);
    for (size_t first = 0; first < frames->count; first += step)
        groups.list[groups.count++] =
            step == 1 ? frames->list[first]
                      : (uint32_t)crc32_z(0, (const Bytef *)&frames->list[first],
                                          MIN(step, frames->count - first) * sizeof(uint32_t));
    return groups;
}

/* A frame that equals a reference is right, whatever the baseline has. */
static bool are_covered(const RegressCase *test, const RegressFindings *findings, size_t first,
                        size_t end)
{
    for (size_t i = first; i < end; i++) {
        bool is_last = i + 1 == findings->frames.count &&
                       findings->frames.list[i] == test->now.crc_frame.value;
        if (!findings->is_covered[i] && !(is_last && findings->is_last_covered))
            return false;
    }
    return true;
}

static bool is_last_picture_the_same(const RegressCase *test, const RegressFindings *findings)
{
    const BaselineEntry *before = &test->before, *now = &test->now;
    size_t count = findings->frames.count;
    if (findings->is_last_covered || (count && findings->is_covered[count - 1] &&
                                      findings->frames.list[count - 1] == now->crc_frame.value))
        return true;
    /* Version 1 has one CRC, which is of the eager host if the trace has a golden row. */
    if (before->is_version_1 && test->against)
        return !differ(before->crc_frame, now->crc_frame) ||
               (now->crc_eager.known ? !differ(before->crc_frame, now->crc_eager)
                                     : before->clocks.known && before->host == HOST_EAGER);
    if (before->is_version_1)
        return !differ(before->crc_frame, now->crc_eager.known ? now->crc_eager : now->crc_frame);
    Figure eager = before->crc_eager.known || test->against ? before->crc_eager : before->crc_frame;
    return !differ(before->crc_frame, now->crc_frame) && !differ(eager, now->crc_eager);
}

static bool are_frames_the_same(RegressCase *test, const RegressFindings *findings)
{
    const CrcList *before = &test->before.frames, *now = &test->now.frames;
    size_t step = frames_per_crc(&findings->frames);
    for (size_t i = 0; before->count && i < now->count; i++) {
        size_t first = i * step, end = MIN(first + step, findings->frames.count);
        if ((i < before->count && before->list[i] == now->list[i]) ||
            are_covered(test, findings, first, end))
            continue;
        if (step == 1)
            regress_append(&test->detail, "; ", "frame %zu is not the baseline's", end);
        else
            regress_append(&test->detail, "; ", "one of frames %zu to %zu is not the baseline's",
                           first + 1, end);
        return false;
    }
    bool same = is_last_picture_the_same(test, findings);
    if (!same)
        regress_append(&test->detail, "; ", "the frame is not the baseline's");
    return same;
}

/* A trace that has changed can still pass its references, but it inherits nothing. */
static bool is_same_trace(RegressCase *test)
{
    if (!differ(test->before.crc_trace, test->now.crc_trace))
        return true;
    regress_append(&test->detail, "; ",
                   "the trace has changed since the baseline's row was written");
    Pairs references = test->before.references;
    test->before.references = (Pairs){0};
    baseline_free_entry(&test->before);
    test->before.references = references;
    return false;
}

static void choose_reason(const RegressOptions *options, RegressCase *test, bool is_new)
{
    const char *old = test->before.reason;
    if (*options->reason && (is_new || (!old && test->now.accepted.count)))
        test->now.reason = printable(options->reason);
    else if (old && (test->now.accepted.count || !test->before.accepted.count))
        test->now.reason = alloc_string(old);
}

/* --update keeps such a row as it is, since the simulator may only have failed to run. */
static void decide_without_output(const RegressOptions *options, RegressCase *test)
{
    bool had_picture = test->before.mismatches.known;
    bool is_lost = test->row && (had_picture || !pairs_get(&test->now.references, KEY_EVENTS));
    test->verdict = is_lost ? VERDICT_FAIL : VERDICT_NEW;
    regress_append(&test->detail, "; ", "%s has no frame%s for it%s", options->actual,
                   options->pixels_only ? "" : " or log",
                   is_lost ? ", though the baseline has a row" : "");
}

void regress_decide(const RegressOptions *options, RegressCase *test,
                    const RegressFindings *findings)
{
    BaselineEntry *before = &test->before, *now = &test->now;
    if (*options->actual && !test->against) {
        decide_without_output(options, test);
        return;
    }
    if (findings->text || !test->against)
        regress_append(&test->detail, "; ", "%s",
                       findings->text ? findings->text
                       : test->golden ? "no column of its golden row counts in this run"
                                      : "no reference");
    test->needs_update = before->is_version_1;
    if (before->is_version_1 && *options->actual && before->mismatches.known)
        pairs_set(&before->references, KEY_PICTURE, "");
    bool same_trace = is_same_trace(test);
    if (!test->expected_clocks.known && before->host == now->host)
        test->expected_clocks = before->clocks;

    now->frames = group_frames(&findings->frames);
    bool accepted = are_differences_accepted(options, test, &findings->differing);
    bool as_before = are_references_there(test);
    as_before &= are_frames_the_same(test, findings) && (same_trace || test->against);
    list_accepted(options, test, findings);
    choose_reason(options, test, !accepted);

    if (!(accepted && as_before) && !options->update) {
        test->verdict = VERDICT_FAIL;
    } else if (findings->differing.count) {
        test->verdict = VERDICT_KNOWN;
        regress_append(&test->detail, "; ", "reason: %s", now->reason ? now->reason : "none given");
    } else if (test->against) {
        test->verdict = VERDICT_PASS;
    } else if (as_before && before->crc_frame.known) {
        test->verdict = VERDICT_UNCHANGED;
        regress_append(&test->detail, "; ", "%s the baseline's",
                       before->frames.count > 1 ? "the frames are" : "the frame is");
    } else {
        test->verdict = VERDICT_NEW;
    }
}
