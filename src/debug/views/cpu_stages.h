/* The CPU's pipeline, stage by stage, under exact timing. */
#pragma once

#include "cpu/stages.h"
#include "debug/debugger.h"
#include "debug/views/disassembly.h"

typedef struct PastClocks {
    CpuClock latest;    /* the one that has just ended */
    CpuClock interlock; /* the last in which D2 waited for a register */
    bool has_latest, has_interlock;
} PastClocks;

PastClocks history_cpu_clocks(Debugger *debugger);

CodePlace view_stage_place(const CpuClock *clock, uint32_t linear);

typedef struct CpuStageRow {
    const char *state;
    bool stalled;
    Phrase holds;
} CpuStageRow;

/* The rows of `show pipeline`, as data and as text. */
void view_cpu_stage_rows(Debugger *debugger, CpuStageRow rows[CPU_STAGES]);
void view_cpu_stages(Debugger *debugger, FILE *out);

/* For `why`: the register that was waited for since that clock, and its producer, if any. */
void view_interlock(Debugger *debugger, Clock since, const Paragraphs *out);
