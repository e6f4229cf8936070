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
    bool is_rank;         /* its values name the costs of rank.c instead */
    SweepWord values[MAX_AXIS_VALUES];
    size_t count;
} SweepAxis;

typedef struct SweepGrid {
    SweepAxis axes[MAX_AXES];
    size_t count;
} SweepGrid;

/* When a frame was shown, from the start of the run, and a hash of all writes up to its swap. */
typedef struct FrameMark {
    Clock clock;
    uint64_t writes;
} FrameMark;

typedef struct FrameMarks {
    FrameMark *list;
    size_t shown, room;
} FrameMarks;

typedef enum {
    COMPARED_SAME,
    COMPARED_PIXELS_DIFFER, /* a trace's, by a race or by the rules */
    COMPARED_COMMANDS_DIFFER,
    COMPARED_NOTHING,      /* the runs have no frame in common, and did not both end */
    COMPARED_FLIPS,        /* by the VGA's page flips, so their work may differ */
    COMPARED_INSTRUCTIONS, /* for want of frames, by instructions a second */
} Comparison;

typedef struct SweepRow {
    SweepWord values[MAX_AXES];

    Clock clocks;
    uint64_t instructions, triangles;
    bool finished;   /* the trace ended or the CPU halted, before the time was up */
    uint64_t writes; /* the hash at the end */
    FrameMarks swaps, flips;
    size_t swaps_sent;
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
    uint32_t frames;          /* after which each row stops, or 0 */
    bool compares_any_frames; /* a row gets a speed-up even if its commands differ */
    char *name;               /* printable */
    SweepRow *rows; /* the grid's, with the last axis changing fastest; before them the baseline, */
    size_t count, first_in_grid, baseline; /* unless it is one of them */
} Sweep;

/* grid.c */
bool sweep_add_axis(SweepGrid *grid, const char *text, Error *error);
/* It has a parameter, and neither the timing nor a clock rate. */
bool sweep_wants_exact_timing(const SweepGrid *grid);
/* Applies the axes, which must have one value each, and replaces them by the axis of --rank. */
bool sweep_begin_rank(SweepGrid *grid, Config *config, bool has_cpu, Error *error);
bool sweep_make_rows(Sweep *sweep, Error *error);
bool sweep_row_config(const Sweep *sweep, const SweepRow *row, Config *config, Error *error);
/* "sst.rob=32 ddr.latency=60", from an axis on. */
Phrase sweep_row_label(const Sweep *sweep, const SweepRow *row, size_t first_axis);

/* rank.c */
void sweep_rank_axis(SweepAxis *axis, bool has_cpu);
/* "NAME=VALUE NAME=VALUE" for one of that axis's values; "" for the baseline's. */
const char *sweep_rank_settings(const char *name);
/* Sorts the measured rows, and the axis with them, by their speed-up. */
void sweep_rank_rows(Sweep *sweep, SweepAxis *axis);

/* measure.c: safe to call for several rows at once. */
void sweep_row_measure(const Sweep *sweep, SweepRow *row);
void sweep_row_compare(const Sweep *sweep, SweepRow *row);
/* From the first swap to the last, or else by the VGA's page flips; 0 with fewer than two. */
double sweep_row_frame_rate(const SweepRow *row);

/* table.c and plot.c: the first three are PageWriters. */
void sweep_write_table(const void *content, FILE *to);
void sweep_write_csv(const void *content, FILE *to);
void sweep_write_plot(const void *content, FILE *to);
json_t *sweep_as_json(const Sweep *sweep);
