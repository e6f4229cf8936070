/*
 * `z486xl sweep`, in the order of its work: grid.c makes the rows, measure.c runs each and
 * compares it with the baseline, and table.c and plot.c format the results.
 */
#pragma once

#include <jansson.h>

#include "app/subject.h"

enum { MAX_AXES = 8, MAX_AXIS_VALUES = 64, MAX_ROWS = 1024, SWEEP_WORD_BYTES = 32 };

typedef char SweepWord[SWEEP_WORD_BYTES];

/* A parameter, or an option that takes a number or a choice, with the values to try. */
typedef struct SweepAxis {
    const char *name;
    const Option *option; /* NULL for a parameter */
    size_t offset;        /* in a Config */
    SweepWord values[MAX_AXIS_VALUES];
    size_t count;
} SweepAxis;

typedef struct SweepGrid {
    SweepAxis axes[MAX_AXES];
    size_t count;
} SweepGrid;

/* When a swap showed, from the start of the run, and a hash of all writes up to its command. */
typedef struct FrameMark {
    Clock clock;
    uint64_t writes;
} FrameMark;

typedef enum {
    COMPARED_SAME,
    COMPARED_PIXELS_DIFFER, /* a trace's, by a race or by the rules */
    COMPARED_COMMANDS_DIFFER,
    COMPARED_NOTHING, /* one of the two runs neither swapped nor came to an end */
} Comparison;

typedef struct SweepRow {
    SweepWord values[MAX_AXES];

    Clock clocks;
    uint64_t instructions, triangles;
    bool finished;   /* the trace ended or the CPU halted, before the time was up */
    uint64_t writes; /* the hash at the end */
    FrameMark *swaps;
    size_t swaps_sent, swaps_shown, room;
    VgaFlips flips;
    json_t *counters;
    bool failed;
    Error failure;

    Comparison comparison;
    uint64_t first_different_frame; /* the first whose commands differ */
    double speed_up;                /* 0 if there is none to give */
} SweepRow;

typedef struct Sweep {
    const Invocation *invocation;
    const SweepGrid *grid;
    char *name;     /* printable */
    SweepRow *rows; /* the grid's, with the last axis changing fastest; before them the baseline, */
    size_t count, first_in_grid, baseline; /* unless it is one of them */
} Sweep;

/* grid.c */
bool sweep_add_axis(SweepGrid *grid, const char *text, Error *error);
/* It has a parameter, and neither the timing nor a clock rate. */
bool sweep_wants_exact_timing(const SweepGrid *grid);
bool sweep_make_rows(Sweep *sweep, Error *error);
bool sweep_row_config(const Sweep *sweep, const SweepRow *row, Config *config, Error *error);
/* "sst.rob=32 ddr.latency=60", from an axis on. */
Phrase sweep_row_label(const Sweep *sweep, const SweepRow *row, size_t first_axis);

/* measure.c: safe to call for several rows at once. */
void sweep_row_measure(const Sweep *sweep, SweepRow *row);
void sweep_row_compare(SweepRow *row, const SweepRow *baseline);
/* From the first swap to the last, or else by the VGA's page flips; 0 with fewer than two. */
double sweep_row_frame_rate(const SweepRow *row);

/* table.c and plot.c: the first three are PageWriters. */
void sweep_write_table(const void *content, FILE *to);
void sweep_write_csv(const void *content, FILE *to);
void sweep_write_plot(const void *content, FILE *to);
json_t *sweep_as_json(const Sweep *sweep);
