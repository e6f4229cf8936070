/* The results that follow page.html: the worst first, each trace with its pictures inlined. */
#include <inttypes.h>
#include <stdlib.h>

#include "app/regress/regress.h"

extern const uint8_t regress_page[];
extern const size_t regress_page_bytes;

static void put_pictures(const RegressCase *test, FILE *to)
{
    static const char *const captions[PICTURE_COUNT] = {
        "Expected", "Actual", "Difference: yellow is one step, red is more"};
    fputs("<div class=pictures>", to);
    for (size_t role = 0; role < PICTURE_COUNT; role++) {
        if (!test->pictures[role].data)
            continue;
        fprintf(to, "<figure><figcaption>%s</figcaption><img alt=\"%s\" src=\"", captions[role],
                captions[role]);
        put_png_uri(to, &test->pictures[role]);
        fputs("\"></figure>\n", to);
    }
    fputs("</div>\n", to);
}

static void put_differences(const Differences *differences, FILE *to)
{
    if (!differences->count)
        return;
    fputs("<table><tr><th>Column<th>Expected<th>Actual\n", to);
    for (size_t i = 0; i < differences->count; i++) {
        const Difference *difference = &differences->list[i];
        fputs("<tr><th>", to);
        put_markup(to, difference->column);
        fprintf(to, "<td>%s<td>%s\n", difference->expected.text, difference->actual.text);
    }
    fputs("</table>\n", to);
}

static void put_figures(const RegressCase *test, FILE *to)
{
    Figure before = test->before.mismatches, now = test->now.mismatches;
    fputs("<span class=number>", to);
    if (before.known && now.known && before.value != now.value)
        fprintf(to, "%" PRIu64 " &rarr; ", before.value);
    if (now.known)
        fprintf(to, "%" PRIu64, now.value);
    fputs("</span><span class=number>", to);
    if (test->now.clocks.known)
        fprintf(to, "%" PRIu64, test->now.clocks.value);
    double percent;
    if (regress_clocks_change(test, &percent))
        fprintf(to, "</span><span class=\"number %s\">%+" PRId64 " (%+.2f%%)</span>",
                percent > 0 ? "up" : "down",
                (int64_t)(test->now.clocks.value - test->expected_clocks.value), percent);
    else
        fprintf(to, "</span><span class=\"number dim\">%s</span>",
                test->now.clocks.known && test->expected_clocks.known ? "0" : "");
}

static void put_note(FILE *to, const char *lead, const char *text)
{
    if (!text || !*text)
        return;
    fprintf(to, "<p class=dim>%s ", lead);
    put_markup(to, text);
    fputs("</p>\n", to);
}

/* A history has only our own words and numbers, and no < or &. */
static void put_diagnosis(const Diagnosis *diagnosis, FILE *to)
{
    if (!diagnosis->has_pixel)
        return;
    fprintf(to, "<pre tabindex=0 data-x=%u data-y=%u>", diagnosis->x, diagnosis->y);
    diagnosis_print(diagnosis, true, to);
    fputs("</pre>\n", to);
}

static void put_case(const RegressCase *test, FILE *to)
{
    const char *verdict = regress_verdict_name(test->verdict);
    fprintf(to, "<details class=%s%s><summary><span class=badge>%s</span><b>", verdict,
            test->verdict == VERDICT_FAIL ? " open" : "", verdict);
    put_markup(to, test->label);
    fputs("</b><span>", to);
    put_markup(to, test->detail);
    fputs("</span>", to);
    put_figures(test, to);
    fputs("</summary><div>\n", to);
    put_note(to, "Compared with", test->against);
    put_note(to, "Began from", test->state);
    put_pictures(test, to);
    put_differences(&test->differences, to);
    put_diagnosis(&test->diagnosis, to);
    fputs("</div></details>\n", to);
}

static void put_top(const RegressRun *run, FILE *to)
{
    char *summary = regress_summary(run);
    fwrite(regress_page, 1, regress_page_bytes, to);
    fprintf(to,
            "<h1>%s</h1>\n"
            "<p class=dim>z486xl " Z486XL_VERSION ", %s timing, %s rules, %.1f s. "
            "Click a row for its pictures and a picture to enlarge it; "
            "then the arrow keys flip, and + and - zoom.</p>\n<nav>\n",
            summary, run->config->timing == TIMING_EXACT ? "exact" : "fast",
            run->config->rules == SST_RULES_ZSST ? "zsst" : "sst1", run->seconds);
    free(summary);
    for (RegressVerdict verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        const char *name = regress_verdict_name(verdict);
        if (regress_total(run, verdict))
            fprintf(to,
                    "<label class=%s><input type=checkbox value=%s checked> "
                    "<span class=badge>%zu %s</span></label>\n",
                    name, name, regress_total(run, verdict), name);
    }
    fputs("<input type=search placeholder=\"Find a trace\" aria-label=\"Find a trace\"></nav>\n"
          "<div class=heading><span>Status</span><span>Trace</span><span>Detail</span>"
          "<span class=number>Mismatches</span><span class=number>Clocks</span>"
          "<span class=number>Change in clocks</span></div>\n",
          to);
}

void regress_write_html(const void *content, FILE *to)
{
    const RegressRun *run = content;
    put_top(run, to);
    for (RegressVerdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        for (size_t i = 0; i < run->count; i++)
            if (run->cases[i].verdict == verdict)
                put_case(&run->cases[i], to);
}
