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

/* Rows for `show pipeline`. */
void view_cpu_stages(Debugger *debugger, FILE *out);

/* For `why`: the register that was waited for since that clock, and its producer, if any. */
void view_interlock(Debugger *debugger, Clock since, const Paragraphs *out);
