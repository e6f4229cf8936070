/* A replay's results, set against the row that the RTL left in a golden table. */
#pragma once

#include "trace/replay.h"
#include "trace/table.h"

typedef struct Column {
    char *name;
    uint64_t value;
} Column;

typedef struct Results {
    Column *columns;
    size_t count;
} Results;

Results results_of(Replay *replay);
void results_free(Results *results);

/* NULL if the replay does not report it. */
const Column *results_find(const Results *results, const char *name);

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

void differences_add(Differences *differences, Difference difference);
void differences_free(Differences *differences);

/* Whether the trace gives the same pictures with both hosts. */
bool golden_is_timing_free(const Table *golden, TableRow row);

/* Adds to `differences`, whose names the table owns. Fails on a cell that is not a number. */
bool golden_compare(const Table *golden, TableRow row, GoldenScope scope, const Results *results,
                    Differences *differences, Error *error);
