/*
 * The names that the debugger and the profiler both give to the Voodoo's clocks. They are the
 * stages' reasons, but with the walker's `working` told apart by what it works on.
 */
#pragma once

#include "sst/interval.h"

typedef enum {
    CAUSE_EMPTY_WALK = SST_REASONS, /* the walker crosses a part of the box that is not covered */
    CAUSE_FASTFILL,
    CAUSE_LFB,
    CAUSE_UPLOAD,
    CAUSE_HOST_WRITES, /* only the front end moves */
    CAUSES
} VoodooCause;

/* For a clock in which the walker is neither idle nor stalled. */
static inline VoodooCause sst_cause_of_work(SstWork work, bool issues_pixel)
{
    switch (work) {
    case SST_WORK_STREAM: return issues_pixel ? (VoodooCause)SST_WORKING : CAUSE_EMPTY_WALK;
    case SST_WORK_FASTFILL: return CAUSE_FASTFILL;
    case SST_WORK_LFB: return CAUSE_LFB;
    default: return (VoodooCause)SST_WORKING;
    }
}

/* As sst_reason(), for the last clock. */
VoodooCause sst_stage_cause(const Sst *sst, SstStage stage);

const char *sst_cause_name(VoodooCause cause);
