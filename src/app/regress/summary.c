/* The words and figures that every form of output shares. */
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>

#include "app/regress/regress.h"
#include "base/alloc.h"

const char *verdict_name(Verdict verdict)
{
    static const char *const names[VERDICT_COUNT] = {"error", "fail",      "new",
                                                     "known", "unchanged", "pass"};
    return names[verdict];
}

size_t verdict_total(const Run *run, Verdict verdict)
{
    size_t total = 0;
    for (size_t i = 0; i < run->count; i++)
        total += run->cases[i].verdict == verdict;
    return total;
}

char *run_summary(const Run *run)
{
    char *line = alloc_printf("%zu trace%s: %zu pass", run->count, run->count == 1 ? "" : "s",
                              verdict_total(run, VERDICT_PASS));
    for (Verdict verdict = VERDICT_PASS; verdict-- > 0;)
        if (verdict_total(run, verdict))
            append(&line, ", ", "%zu %s", verdict_total(run, verdict), verdict_name(verdict));
    return line;
}

bool clocks_change_percent(const Case *test, double *percent)
{
    Figure now = test->now.clocks, expected = test->expected_clocks;
    if (!now.known || !expected.known || !expected.value || now.value == expected.value)
        return false;
    *percent = 100 * ((double)now.value - (double)expected.value) / (double)expected.value;
    return true;
}

void print_case(const Case *test, FILE *to)
{
    char *rest = *test->detail ? alloc_string(test->detail) : NULL;
    double percent;
    if (clocks_change_percent(test, &percent))
        append(&rest, "; ", "clocks %+" PRId64 " (%+.2f%%)",
               (int64_t)(test->now.clocks.value - test->expected_clocks.value), percent);
    fprintf(to, "%-9s %s%s%s\n", verdict_name(test->verdict), test->label, rest ? ": " : "",
            rest ? rest : "");
    free(rest);
}

void make_printable(char **line)
{
    char *copy = printable(*line ? *line : "");
    free(*line);
    *line = copy;
}

void append(char **line, const char *separator, const char *format, ...)
{
    if (*line)
        alloc_append(line, "%s", separator);
    va_list arguments;
    va_start(arguments, format);
    alloc_append_list(line, format, arguments);
    va_end(arguments);
}
