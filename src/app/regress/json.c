#include "app/pixel_report.h"
#include "app/regress/regress.h"
#include "app/report.h"

static void put_figure(json_t *object, const char *name, Figure figure)
{
    if (figure.known)
        report_put_number(object, name, figure.value);
}

static void put_text(json_t *object, const char *name, const char *text)
{
    if (text && *text)
        report_put(object, name, json_string(text));
}

static json_t *diagnosis_as_json(const Diagnosis *diagnosis)
{
    const Suspects *suspects = &diagnosis->suspects;
    json_t *object = suspects->is_named ? fragment_origin_json(&suspects->named) : json_object();
    json_t *others = json_array();
    for (size_t i = 0; i < MIN(suspects->other_count, LISTED_SUSPECTS); i++)
        json_array_append_new(others, fragment_origin_json(&suspects->others[i]));
    report_put(object, "certain", json_boolean(diagnosis->is_certain));
    report_put(object, "suspects", others);
    put_text(object, "file", diagnosis->file);
    if (diagnosis->has_pixel) {
        report_put(object, "pixel", pixel_history_json(&diagnosis->history));
        report_put_number(object, "pixel.x", diagnosis->x);
        report_put_number(object, "pixel.y", diagnosis->y);
    }
    return object;
}

static json_t *case_as_json(const RegressCase *test)
{
    json_t *object = json_object();
    put_text(object, "trace", test->label);
    put_text(object, "status", regress_verdict_name(test->verdict));
    put_text(object, "detail", test->detail);
    put_text(object, "reason", test->now.reason);
    put_text(object, "state", test->state);
    put_figure(object, "mismatches", test->now.mismatches);
    put_figure(object, "baseline_mismatches", test->before.mismatches);
    put_figure(object, "clocks", test->now.clocks);
    put_figure(object, "expected_clocks", test->expected_clocks);
    json_t *columns = json_array();
    for (size_t i = 0; i < test->differences.count; i++)
        json_array_append_new(columns, json_string(test->differences.list[i].column));
    report_put(object, "columns", columns);
    if (test->diagnosis.summary)
        report_put(object, "first_wrong", diagnosis_as_json(&test->diagnosis));
    return object;
}

bool regress_write_json(const RegressRun *run, const char *path, Error *error)
{
    json_t *report = json_object(), *traces = json_array();
    for (RegressVerdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        report_put_number(report, regress_verdict_name(verdict), regress_total(run, verdict));
    for (size_t i = 0; i < run->count; i++)
        json_array_append_new(traces, case_as_json(&run->cases[i]));
    report_put(report, "traces", traces);
    bool ok = report_write(report, path, error);
    json_decref(report);
    return ok;
}
