/* The words and figures that every form of output shares. */
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>

#include "app/regress/regress.h"
#include "base/alloc.h"

const char *regress_verdict_name(RegressVerdict verdict)
{
    static const char *const names[VERDICT_COUNT] = {"error", "fail",      "new",
                                                     "known", "unchanged", "pass"};
    return names[verdict];
}

size_t regress_total(const RegressRun *run, RegressVerdict verdict)
{
    size_t total = 0;
    for (size_t i = 0; i < run->count; i++)
        total += run->cases[i].verdict == verdict;
    return total;
}

char *regress_summary(const RegressRun *run)
{
    char *line = alloc_printf("%zu trace%s: %zu pass", run->count, run->count == 1 ? "" : "s",
                              regress_total(run, VERDICT_PASS));
    for (RegressVerdict verdict = VERDICT_PASS; verdict-- > 0;)
        if (regress_total(run, verdict))
            regress_append(&line, ", ", "%zu %s", regress_total(run, verdict),
                           regress_verdict_name(verdict));
    return line;
}

bool regress_clocks_change(const RegressCase *test, double *percent)
{
    Figure now = test->now.clocks, expected = test->expected_clocks;
    if (!now.known || !expected.known || !expected.value || now.value == expected.value)
        return false;
    *percent = 100 * ((double)now.value - (double)expected.value) / (double)expected.value;
    return true;
}

void regress_print_case(const RegressCase *test, FILE *to)
{
    char *rest = *test->detail ? alloc_string(test->detail) : NULL;
    double percent;
    if (regress_clocks_change(test, &percent))
        regress_append(&rest, "; ", "clocks %+" PRId64 " (%+.2f%%)",
                       (int64_t)(test->now.clocks.value - test->expected_clocks.value), percent);
    fprintf(to, "%-9s %s%s%s\n", regress_verdict_name(test->verdict), test->label, rest ? ": " : "",
            rest ? rest : "");
    free(rest);
}

void regress_append(char **line, const char *separator, const char *format, ...)
{
    if (*line)
        alloc_append(line, "%s", separator);
    va_list arguments;
    va_start(arguments, format);
    alloc_append_list(line, format, arguments);
    va_end(arguments);
}
