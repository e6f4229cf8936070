/* JUnit XML, as CI servers read it. A trace with nothing to compare is skipped, never passed. */
#include <inttypes.h>

#include "app/regress/regress.h"

static const char *element_for(RegressVerdict verdict)
{
    switch (verdict) {
    case VERDICT_ERROR: return "error";
    case VERDICT_FAIL: return "failure";
    case VERDICT_NEW: return "skipped";
    default: return NULL;
    }
}

static void put_case(const RegressCase *test, FILE *to)
{
    fputs("    <testcase classname=\"regress\" name=\"", to);
    put_markup(to, test->label);
    fprintf(to, "\" time=\"%.3f\">\n", test->seconds);
    const char *element = element_for(test->verdict);
    if (element) {
        fprintf(to, "      <%s message=\"", element);
        put_markup(to, test->detail);
        fputs("\"/>\n", to);
    }
    fprintf(to, "      <system-out>%s\n", regress_verdict_name(test->verdict));
    put_markup(to, test->detail);
    if (test->now.clocks.known)
        fprintf(to, "\nclocks: %" PRIu64, test->now.clocks.value);
    fputs("\n</system-out>\n    </testcase>\n", to);
}

void regress_write_junit(const void *content, FILE *to)
{
    const RegressRun *run = content;
    fprintf(to,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
            "  <testsuite name=\"z486xl regress\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\""
            " skipped=\"%zu\" time=\"%.3f\">\n",
            run->count, regress_total(run, VERDICT_FAIL), regress_total(run, VERDICT_ERROR),
            regress_total(run, VERDICT_NEW), run->seconds);
    for (size_t i = 0; i < run->count; i++)
        put_case(&run->cases[i], to);
    fputs("  </testsuite>\n</testsuites>\n", to);
}
