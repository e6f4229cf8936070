/* Where another design first goes wrong, from whatever it has left in --actual's folder. */
#pragma once

#include "app/regress/stage_log.h"
#include "machine/config.h"
#include "trace/suspects.h"
#include "trace/untimed_log.h"

/* The first picture that differs, and where ours was taken. */
typedef struct WrongPicture {
    const char *path;    /* NULL if there is none */
    Bitmap ours, theirs; /* of one size */
    ReplayHost host;
    ColorBuffer buffer;
    Clock clock;
} WrongPicture;

typedef struct Evidence {
    const Config *config;
    const char *trace;
    unsigned tolerance;
    const char *log, *stage_log; /* either may be NULL */
    UntimedComparison untimed;
    ReplayHost log_host; /* that `untimed` was found with */
    StageComparison stages;
    WrongPicture picture;
} Evidence;

/* These fill in `untimed` and `stages`. Unless a host is given, the log is tried with both. */
bool evidence_read_log(Evidence *evidence, const ReplayHost *host, Error *error);
bool evidence_read_stage_log(Evidence *evidence, Error *error);

typedef struct Diagnosis {
    char *summary; /* one line; NULL if there is no diagnosis */
    char *file;    /* that it rests on */
    Suspects suspects;
    bool is_certain; /* the named command is the earliest that the file shows to be wrong */
    bool has_pixel;
    unsigned x, y;        /* in the picture */
    PixelHistory history; /* its latest fragments */
} Diagnosis;

bool diagnose(const Evidence *evidence, Diagnosis *diagnosis, Error *error);
void diagnosis_free(Diagnosis *diagnosis);

/* The pixel's history: the named command's fragment in full, or every one if `in_full`. */
void diagnosis_print(const Diagnosis *diagnosis, bool in_full, FILE *out);
