/*
 * `z486xl sweep`, in the order of its work: grid.c makes the rows, measure.c runs each and sets it
 * against the baseline, and table.c and plot.c write them up.
 */
#pragma once

#include <jansson.h>

#include "app/subject.h"

enum { MAX_AXES = 8, MAX_AXIS_VALUES = 64, MAX_ROWS = 1024, SWEEP_WORD_BYTES = 32 };

typedef char SweepWord[SWEEP_WORD_BYTES];

/* A parameter, or an option that takes a number or a choice, with the values to try. */
typedef struct Axis {
    const char *name;
    const Option *option; /* NULL for a parameter */
    size_t offset;        /* in a Config */
    SweepWord values[MAX_AXIS_VALUES];
    size_t count;
} Axis;

typedef struct Grid {
    Axis axes[MAX_AXES];
    size_t count;
} Grid;

/* When a swap showed, from the start of the run, and a hash of all writes up to its command. */
typedef struct Milestone {
    Clock clock;
    uint64_t writes;
} Milestone;

typedef enum {
    PATH_SAME,
    PATH_PIXELS_DIFFER, /* a trace's, by a race or by the rules */
    PATH_COMMANDS_DIFFER,
    PATH_UNKNOWN, /* one of the two runs neither swapped nor came to an end */
} PathKind;

typedef struct Row {
    SweepWord values[MAX_AXES];

    Clock clocks;
    uint64_t instructions, triangles;
    bool finished;   /* the trace ended or the CPU halted, before the time was up */
    uint64_t writes; /* the hash at the end */
    Milestone *swaps;
    size_t swaps_sent, swaps_shown, room;
    VgaFlips flips;
    json_t *counters;
    bool failed;
    Error failure;

    PathKind path;
    uint64_t parting_frame; /* the first whose commands differ */
    double speed_up;        /* 0 if there is none to give */
} Row;

typedef struct Sweep {
    const Invocation *invocation;
    const Grid *grid;
    char *name; /* printable */
    Row *rows;  /* the grid's, with the last axis changing fastest; before them the baseline, */
    size_t count, first_in_grid, baseline; /* unless it is one of them */
} Sweep;

/* grid.c */
bool grid_add_axis(Grid *grid, const char *text, Error *error);
/* It has a parameter, and neither the timing nor a clock rate. */
bool grid_wants_exact_timing(const Grid *grid);
bool sweep_make_rows(Sweep *sweep, Error *error);
bool row_config(const Sweep *sweep, const Row *row, Config *config, Error *error);
/* "sst.rob=32 ddr.latency=60", from an axis on. */
Phrase row_label(const Sweep *sweep, const Row *row, size_t first_axis);

/* measure.c: safe to call for several rows at once. */
void row_measure(const Sweep *sweep, Row *row);
void row_compare(Row *row, const Row *baseline);
/* From the first swap to the last, or else by the VGA's page flips; 0 with fewer than two. */
double row_frame_rate(const Row *row);

/* table.c and plot.c: the first three are PageWriters. */
void write_sweep_table(const void *content, FILE *to);
void write_sweep_csv(const void *content, FILE *to);
void write_sweep_plot(const void *content, FILE *to);
json_t *sweep_as_json(const Sweep *sweep);
