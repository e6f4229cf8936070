/*
 * `z486xl regress`. docs/traces.md describes the command. Its work goes through these files:
 *
 *   discover.c    lists the traces and their golden tables
 *   rows.c        finds each trace's row in a baseline, and the rows whose traces are gone
 *   references.c  finds a trace's pictures and log
 *   judge.c       replays it and compares, with pictures.c
 *   diagnosis.c   finds where another design first goes wrong, with stage_log.c
 *   verdict.c     decides whether the baseline accepts what differs
 *   baseline.c    reads and writes a baseline
 *   summary.c, junit.c, html.c and json.c write the results
 */
#pragma once

#include <stdio.h>

#include "app/page.h"
#include "app/regress/diagnosis.h"
#include "app/regress/pairs.h"
#include "app/words.h"
#include "machine/config.h"
#include "trace/golden.h"

typedef struct RegressOptions {
    OptionPath golden, references, actual, baseline, junit, html, report, reason;
    uint32_t jobs, shard, shard_count, tolerance;
    bool host_given;
    ReplayHost host;
    bool pixels_only, ignore_clocks, update, headless;
} RegressOptions;

typedef enum {
    VERDICT_ERROR,     /* a file is unusable */
    VERDICT_FAIL,      /* it differs in a way that the baseline does not accept, or is gone */
    VERDICT_NEW,       /* there is nothing to compare it with */
    VERDICT_KNOWN,     /* it differs exactly as the baseline accepts */
    VERDICT_UNCHANGED, /* it has no reference, and draws the frames that the baseline has */
    VERDICT_PASS,      /* it equals its references */
    VERDICT_COUNT
} RegressVerdict;

typedef struct Figure {
    bool known;
    uint64_t value;
} Figure;

typedef struct CrcList {
    uint32_t *list;
    size_t count;
} CrcList;

/* The names of comparisons and of references in a baseline, beside those of golden columns. */
#define KEY_GOLDEN           "golden"
#define KEY_GOLDEN_FRAME     "frame"
#define KEY_PICTURE          "picture"
#define KEY_FRAMES           "frames"
#define KEY_EVENTS           "events"
#define KEY_STAGES           "stages"
#define KEY_NAMED_GOLDEN     "golden_option"
#define KEY_NAMED_REFERENCES "references_option"

/* What a baseline keeps of a trace. */
typedef struct BaselineEntry {
    Figure crc_trace, clocks;
    ReplayHost host;             /* that gave the clocks */
    Figure crc_frame, crc_eager; /* the last picture with the patient host, and with the eager */
    CrcList frames;              /* each of one frame, or of several in a long trace */
    Figure mismatches;           /* pixels, in all of its pictures */
    Pairs references;            /* how many it has of each kind */
    Pairs accepted; /* each comparison that differs, with both values; version 1 has no values */
    char *reason;   /* why they are accepted; may be NULL */
    bool is_version_1;
} BaselineEntry;

typedef struct Baseline {
    char *path;
    char *folder;  /* from the root */
    Table *table;  /* NULL if there is none yet */
    bool is_above; /* it lies above all that was named, and may belong to other traces */
    bool *is_gone; /* for each row, whether --update is to drop it */
} Baseline;

typedef enum { PICTURE_EXPECTED, PICTURE_ACTUAL, PICTURE_DIFFERENCE, PICTURE_COUNT } PictureRole;

typedef struct RegressCase {
    char *path;      /* of the trace's file, as it was typed */
    char *full_path; /* the same from the root, and printable */
    char *name;      /* in goldens and the names of pictures */
    char *label;     /* in the output: printable, and unique in the run */
    size_t operand;  /* that led to it */
    const Table *golden;
    Baseline *baseline;
    TableRow row;
    bool shares_row; /* the row is that of a copy elsewhere, so --update adds another */
    bool is_gone;    /* there is only the row */

    RegressVerdict verdict;
    char *detail;  /* one printable line */
    char *against; /* the files that it was compared with, likewise */
    char *state;   /* the state.bin that it began from, or NULL */
    BaselineEntry before, now;
    Figure expected_clocks; /* the golden's, or else the baseline's */
    Differences differences;
    Diagnosis diagnosis; /* of a failure under --actual */
    bool is_golden_compared, needs_update;
    Bytes pictures[PICTURE_COUNT]; /* PNGs, made only for --html */
    double seconds;
} RegressCase;

typedef struct RegressRun {
    const RegressOptions *options;
    const Config *config;
    char **operands;
    size_t operand_count;
    RegressCase *cases;
    size_t count;
    Table **goldens;
    size_t golden_count;
    Baseline **baselines;
    size_t baseline_count;
    bool has_any_row; /* in any shard */
    double seconds;
} RegressRun;

/* discover.c: this shard's cases, in order of name, each with its golden table and its row. */
bool regress_discover(RegressRun *run, Error *error);
RegressCase *regress_add_case(RegressRun *run, const char *path, const char *name);
void regress_free_case(RegressCase *test);
/* Whether the file is a trace.bin, which takes its folder's name. */
bool regress_is_folder_form(const char *path);
/* Whether a trace of this name that is not in the run lies under the folder. */
bool regress_has_other_trace(const RegressRun *run, char *folder, const char *name);

/* rows.c */
const char *regress_baseline_name(const RegressOptions *options);
/* Loads a baseline, unless the run has it. The file need not exist. */
Baseline *regress_add_baseline(RegressRun *run, const char *path, Error *error);
/* Gives each case its baseline and row, and appends a case for each row whose trace is gone. */
bool regress_match_rows(RegressRun *run, Error *error);

/* references.c */
typedef struct ReferencePicture {
    char *path;
    BitmapEncoding encoding;
    uint64_t frame; /* for NAME_0001.png and so on */
    bool is_in_named_folder;
} ReferencePicture;

typedef struct ReferencePictures {
    ReferencePicture *list;
    size_t count;
} ReferencePictures;

typedef struct References {
    ReferencePictures last, frames; /* of the trace's end; of single frames, in order */
    char *log, *stage_log;          /* of --actual */
    char *golden_frame, *golden_log;
} References;

References regress_find_references(const RegressRun *run, const RegressCase *test);
void regress_free_references(References *references);
/* Fails if --actual or --references names a folder that has nothing for any of the cases. */
bool regress_check_named_folder(const RegressRun *run, Error *error);

/* What the replays of one trace showed. */
typedef struct RegressFindings {
    char *text;       /* what differs, in words */
    Pairs compared;   /* each comparison that was made, with both values if they are unequal */
    Pairs differing;  /* those that failed */
    CrcList frames;   /* of each frame, with the patient host */
    bool *is_covered; /* for each of those, whether it equals a reference; may be NULL */
    bool is_last_covered;
    WrongPicture wrong_picture; /* under --actual */
} RegressFindings;

/* judge.c: safe to call for several cases at once. */
void regress_judge(const RegressRun *run, RegressCase *test);

/* pictures.c: the results of comparing several pictures of one kind. */
typedef struct PictureTotals {
    uint64_t mismatches;
    size_t unequal, failed; /* pictures; the first counts those within the tolerance too */
    uint32_t crc_ours, crc_theirs;
} PictureTotals;

typedef struct PictureCheck {
    const RegressOptions *options;
    RegressCase *test;
    RegressFindings *findings;
    unsigned tolerance;
    PictureTotals totals;
} PictureCheck;

/* With the replay's picture as it is now. A NULL replay has no such frame. */
bool regress_compare_picture(PictureCheck *check, const ReferencePicture *reference, Replay *replay,
                             Error *error);
/* Enters the totals into the findings, if any picture was compared. */
void regress_note_pictures(const PictureCheck *check, const char *key);
bool regress_keep_picture(const RegressOptions *options, RegressCase *test, PictureRole role,
                          const Bitmap *image, Error *error);

/* verdict.c: also completes `now`, which is what --update writes. */
void regress_decide(const RegressOptions *options, RegressCase *test,
                    const RegressFindings *findings);

/* baseline.c */
Baseline *baseline_load(const char *path, Error *error);
void baseline_free(Baseline *baseline);
/* Where a row's trace lay, from the root, or NULL in a row of version 1. free() it. */
char *baseline_trace_path(const Baseline *baseline, TableRow row);
bool baseline_read_entry(const Baseline *baseline, TableRow row, BaselineEntry *entry,
                         Error *error);
void baseline_free_entry(BaselineEntry *entry);
/* Whether --update has anything to write into it. */
bool baseline_is_affected(const Baseline *baseline, const RegressRun *run);
bool baseline_update(const Baseline *baseline, const RegressRun *run, Error *error);

/* summary.c */
const char *regress_verdict_name(RegressVerdict verdict);
size_t regress_total(const RegressRun *run, RegressVerdict verdict);
char *regress_summary(const RegressRun *run);
bool regress_clocks_change(const RegressCase *test, double *percent);
void regress_print_case(const RegressCase *test, FILE *to);

/* Adds to a line that may be NULL, after `separator` unless it is the first part. */
void regress_append(char **line, const char *separator, const char *format, ...) PRINTF_LIKE(3, 4);

/* junit.c, html.c and json.c: the first two are PageWriters of a RegressRun. */
void regress_write_junit(const void *content, FILE *to);
void regress_write_html(const void *content, FILE *to);
bool regress_write_json(const RegressRun *run, const char *path, Error *error);
