/*
 * SpinalVoodoo's per-stage log, which `trace_test --ref-trace-jsonl` writes (emu/test/ref_model.c
 * at 02d9118). Each line is a JSON object: a triangle's registers, or one pixel's input to the TMU
 * or output from it.
 */
#pragma once

#include "base/prose.h"
#include "trace/replay.h"

typedef struct StageComparison {
    uint64_t command; /* the first that is wrong, or 0 */
    bool has_position;
    int x, y;
    Phrase symptom;
} StageComparison;

/* Runs a replay in fast timing from clock 0. `tolerance` is in steps of a 5-bit channel. */
bool stage_log_compare(const char *path, Replay *replay, unsigned tolerance,
                       StageComparison *comparison, Error *error);
