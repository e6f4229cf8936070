/* A replay's results, set against the row that the RTL left in a golden table. */
#pragma once

#include "trace/replay.h"
#include "trace/table.h"

typedef struct ResultColumn {
    char *name;
    uint64_t value;
} ResultColumn;

typedef struct ReplayResults {
    ResultColumn *columns;
    size_t count;
} ReplayResults;

ReplayResults golden_results_of(Replay *replay);
void golden_results_free(ReplayResults *results);

/* NULL if the replay does not report it. */
const ResultColumn *golden_results_find(const ReplayResults *results, const char *name);

typedef enum {
    GOLDEN_EVERYTHING, /* for the eager host in exact timing */
    GOLDEN_IN_ORDER,   /* what doing every access strictly in order must give */
} GoldenScope;

typedef struct Difference {
    const char *column;
    CellText expected, actual;
} Difference;

typedef struct Differences {
    Difference *list;
    size_t count;
    const char **compared; /* the columns, equal or not */
    size_t compared_count;
} Differences;

void golden_add_difference(Differences *differences, Difference difference);
void golden_free_differences(Differences *differences);

/* Whether the trace gives the same pictures with both hosts. */
bool golden_is_timing_free(const Table *golden, TableRow row);

/* Adds to `differences`, whose names the table owns. Fails on a cell that is not a number. */
bool golden_compare(const Table *golden, TableRow row, GoldenScope scope,
                    const ReplayResults *results, Differences *differences, Error *error);
