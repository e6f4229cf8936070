#include "trace/golden.h"

#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "base/alloc.h"

static const char PATIENT[] = "patient";

/* These describe the trace. They are not results. */
static const char *const notes[] = {"trace", "kind", "timing_free", "same_as_86box_pct", NULL};

/* No race can change these. */
static const char *const race_free[] = {"crc_trace", "accesses",     "width", "height",
                                        "row_bytes", "buffer_bytes", NULL};

/* Only a race can change these. */
static const char *const clock_free[] = {
    "crc_color0", "crc_color1", "crc_aux",   "crc_tmu_mem", "crc_reads", "displayed", "swaps",
    "pixelsIn",   "chromaFail", "zfuncFail", "afuncFail",   "pixelsOut", "triangles", NULL};

static void put_column(void *user, const char *name, uint64_t value)
{
    ReplayResults *results = user;
    results->columns = alloc_resize(results->columns, (results->count + 1) * sizeof(ResultColumn));
    results->columns[results->count++] = (ResultColumn){alloc_string(name), value};
}

ReplayResults golden_results_of(Replay *replay)
{
    ReplayResults results = {0};
    replay_counters(replay, &(Counters){put_column, &results});
    return results;
}

void golden_results_free(ReplayResults *results)
{
    for (size_t i = 0; i < results->count; i++)
        free(results->columns[i].name);
    free(results->columns);
    *results = (ReplayResults){0};
}

const ResultColumn *golden_results_find(const ReplayResults *results, const char *name)
{
    for (size_t i = 0; i < results->count; i++)
        if (table_heading_is(name, results->columns[i].name))
            return &results->columns[i];
    return NULL;
}

void golden_add_difference(Differences *differences, Difference difference)
{
    differences->list =
        alloc_resize(differences->list, (differences->count + 1) * sizeof difference);
    differences->list[differences->count++] = difference;
}

void golden_free_differences(Differences *differences)
{
    free(differences->list);
    free(differences->compared);
}

static bool is_listed(const char *const *list, const char *name)
{
    while (*list && !table_heading_is(name, *list))
        list++;
    return *list != NULL;
}

bool golden_is_timing_free(const Table *golden, TableRow row)
{
    return strcasecmp(table_cell(golden, row, "timing_free"), "no") != 0;
}

/* The result that a column is compared with, or NULL if it lies outside the scope. */
static const char *result_for(const char *column, GoldenScope scope, bool timing_free)
{
    size_t length = strlen(PATIENT);
    bool patient =
        strncasecmp(column, PATIENT, length) == 0 && column[length] && strchr("_ ", column[length]);
    if (scope == GOLDEN_EVERYTHING)
        return patient || is_listed(notes, column) ? NULL : column;
    if (patient)
        return column + length + 1;
    return is_listed(race_free, column) || (timing_free && is_listed(clock_free, column)) ? column
                                                                                          : NULL;
}

bool golden_compare(const Table *golden, TableRow row, GoldenScope scope,
                    const ReplayResults *results, Differences *differences, Error *error)
{
    bool timing_free = golden_is_timing_free(golden, row);
    for (size_t i = 0; i < table_column_count(golden); i++) {
        const char *column = table_heading(golden)[i], *cell = table_cell(golden, row, column);
        const char *name = result_for(column, scope, timing_free);
        if (!name || !*cell)
            continue;
        const ResultColumn *ours = golden_results_find(results, name);
        uint64_t expected;
        if (!table_parse(column, cell, &expected)) {
            if (!ours)
                continue; /* somebody's own remarks */
            return error_set(error, "%s: %s of %s is \"%s\", which is not a number",
                             table_path(golden), column, table_cell(golden, row, "trace"), cell);
        }
        differences->compared =
            alloc_resize(differences->compared, (differences->compared_count + 1) * sizeof column);
        differences->compared[differences->compared_count++] = column;
        if (!ours || ours->value != expected)
            golden_add_difference(differences, (Difference){column, table_format(column, expected),
                                                            ours ? table_format(column, ours->value)
                                                                 : (CellText){"missing"}});
    }
    return true;
}
