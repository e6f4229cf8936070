/* From what differs, and what the baseline allows, to a verdict. */
#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>

#include "app/regress/regress.h"
#include "base/alloc.h"

static bool list_has(const char *list, const char *name)
{
    while (list && *list) {
        size_t length = strcspn(list, ", ");
        if (length == strlen(name) && strncasecmp(list, name, length) == 0)
            return true;
        list += length + (list[length] != 0);
    }
    return false;
}

static bool is_worse(const Case *test)
{
    for (size_t i = 0; i < test->differences.count; i++)
        if (!list_has(test->before.columns, test->differences.list[i].column))
            return true;
    return test->now.mismatches.value > test->before.mismatches.value;
}

/* What a run could not check stays as the baseline has it. */
static void list_columns(Case *test)
{
    char **columns = &test->now.columns;
    if (test->is_partial && test->before.columns)
        *columns = alloc_string(test->before.columns);
    for (size_t i = 0; i < test->differences.count; i++)
        if (!list_has(*columns, test->differences.list[i].column))
            append(columns, ",", "%s", test->differences.list[i].column);
}

static void decide_by_references(const RegressOptions *options, Case *test)
{
    const Standing *before = &test->before;
    Standing *now = &test->now;
    if (before->mismatches.known && now->mismatches.known &&
        before->mismatches.value != now->mismatches.value)
        append(&test->detail, "; ", "the baseline has %" PRIu64 " mismatches",
               before->mismatches.value);
    list_columns(test);
    if (before->columns && !now->columns && !options->update)
        append(&test->detail, "; ", "the baseline lists columns that no longer differ");

    bool worse = is_worse(test), differs = now->mismatches.value || test->differences.count;
    if (differs && *options->reason && (worse || !before->reason))
        now->reason = printable(options->reason);
    else if (before->reason && (differs || now->columns))
        now->reason = alloc_string(before->reason);
    test->verdict = !differs                    ? VERDICT_PASS
                    : worse && !options->update ? VERDICT_FAIL
                                                : VERDICT_KNOWN;
    if (test->verdict == VERDICT_KNOWN)
        append(&test->detail, "; ", "reason: %s", now->reason ? now->reason : "none given");
}

static void decide_by_baseline(const RegressOptions *options, Case *test)
{
    const Standing *before = &test->before;
    if (*options->actual) {
        bool had_output = before->crc_trace.known;
        test->verdict = had_output ? VERDICT_FAIL : VERDICT_NEW;
        append(&test->detail, "; ", "%s has no frame or log for it%s", options->actual,
               had_output ? ", though the baseline has a row" : "");
    } else if (!before->crc_frame.known) {
        test->verdict = VERDICT_NEW;
        append(&test->detail, "; ", "no reference");
    } else if (before->crc_frame.value == test->now.crc_frame.value) {
        test->verdict = VERDICT_UNCHANGED;
        append(&test->detail, "; ", "no reference; the frame is the baseline's");
    } else {
        test->verdict = options->update ? VERDICT_NEW : VERDICT_FAIL;
        append(&test->detail, "; ", "no reference; the frame is not the baseline's");
    }
}

void decide(const Run *run, Case *test, const char *findings)
{
    Standing *before = &test->before, *now = &test->now;
    if (findings)
        append(&test->detail, "; ", "%s", findings);
    if (before->crc_trace.known && now->crc_trace.known &&
        before->crc_trace.value != now->crc_trace.value) {
        append(&test->detail, "; ", "the baseline's row is for another trace of this name");
        standing_free(before);
    }
    if (!test->expected_clocks.known && before->host == now->host)
        test->expected_clocks = before->clocks;

    if (test->against)
        decide_by_references(run->options, test);
    else
        decide_by_baseline(run->options, test);
}
