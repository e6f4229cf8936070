/*
 * `z486xl regress`, in the order of its work: discover.c lists the traces, judge.c replays each
 * and sets it against its references, verdict.c brings in the baseline, and the rest write it up.
 */
#pragma once

#include <stdio.h>

#include "app/page.h"
#include "app/words.h"
#include "machine/config.h"
#include "trace/golden.h"

typedef struct RegressOptions {
    OptionPath golden, references, actual, baseline, junit, html, report, reason;
    uint32_t jobs, shard, shard_count, tolerance;
    bool host_given;
    ReplayHost host;
    bool pixels_only, update, headless;
} RegressOptions;

typedef enum {
    VERDICT_ERROR,     /* a file is unusable */
    VERDICT_FAIL,      /* it differs by more than the baseline allows */
    VERDICT_NEW,       /* there is nothing to compare it with */
    VERDICT_KNOWN,     /* it differs by no more than the baseline allows */
    VERDICT_UNCHANGED, /* it has no reference, and draws what it drew for the baseline */
    VERDICT_PASS,      /* it equals its references */
    VERDICT_COUNT
} Verdict;

typedef struct Figure {
    bool known;
    uint64_t value;
} Figure;

/* What the baseline keeps of a trace. */
typedef struct Standing {
    Figure crc_trace, crc_frame, clocks;
    Figure mismatches; /* against its picture, if it has one */
    ReplayHost host;   /* that gave the clocks */
    char *columns;     /* the golden columns that differ, parted by commas; may be NULL */
    char *reason;      /* why a mismatch is accepted; may be NULL */
} Standing;

typedef enum { PICTURE_EXPECTED, PICTURE_ACTUAL, PICTURE_DIFFERENCE, PICTURE_COUNT } PictureRole;

typedef struct Case {
    char *path;  /* of the trace's file */
    char *name;  /* in goldens and the names of pictures */
    char *label; /* in the baseline and the output: printable, and unique in the run */
    const Table *golden;

    Verdict verdict;
    char *detail;  /* one printable line */
    char *against; /* the files that it was compared with, likewise */
    char *state;   /* the state.bin that it began from, or NULL */
    Standing before, now;
    Figure expected_clocks; /* the golden's, or else the baseline's */
    Differences differences;
    bool is_partial;               /* the columns that need clocks were not compared */
    Bytes pictures[PICTURE_COUNT]; /* PNGs, made only for --html */
    double seconds;
} Case;

typedef struct Run {
    const RegressOptions *options;
    const Config *config;
    Case *cases;
    size_t count;
    Table **goldens;
    size_t golden_count;
    char *baseline_path;
    Table *baseline; /* NULL if there is none yet */
    double seconds;
} Run;

/* discover.c: this shard's cases, in order of name, each with its golden table. */
bool discover(Run *run, char **paths, size_t path_count, Error *error);
bool case_is_folder_form(const Case *test);
void case_free(Case *test);

/* judge.c: safe to call for several cases at once. */
void judge(const Run *run, Case *test);

/* verdict.c: `findings` tell what differs, if anything does. */
void decide(const Run *run, Case *test, const char *findings);

/* baseline.c */
bool baseline_load(Run *run, Error *error);
bool baseline_standing(const Run *run, const char *label, Standing *standing, Error *error);
bool baseline_update(const Run *run, Error *error);
void standing_free(Standing *standing);

/* summary.c */
const char *verdict_name(Verdict verdict);
size_t verdict_total(const Run *run, Verdict verdict);
char *run_summary(const Run *run);
bool clocks_change_percent(const Case *test, double *percent);
void print_case(const Case *test, FILE *to);

/* Replaces a line by its printable copy, and NULL by an empty one. */
void make_printable(char **line);

/* Adds to a line that may be NULL, after `separator` unless it is the first part. */
void append(char **line, const char *separator, const char *format, ...) PRINTF_LIKE(3, 4);

/* junit.c, html.c and json.c: the first two are PageWriters of a Run. */
void write_junit(const void *content, FILE *to);
void write_html(const void *content, FILE *to);
bool write_json(const Run *run, const char *path, Error *error);
