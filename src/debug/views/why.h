/* `why`: from a stall to its root. The Voodoo explains its own stages; this adds the CPU's part. */
#pragma once

#include "debug/history/past.h"

/* For a stage, PLACE_CPU or PLACE_VOODOO; or with PLACE_ANY, whatever is stalled. */
void view_why(Debugger *debugger, unsigned place, const Paragraphs *out);

/* The CPU's latest step, and what cost it most. The name is empty if the history holds none. */
typedef struct CpuActivity {
    CpuReason reason;
    Phrase name;
} CpuActivity;

CpuActivity view_cpu_activity(Debugger *debugger);

/* "executing 2, l2_miss 44" */
Phrase view_step_reasons(const CpuStep *step);
/* The instruction, or what stands in its place. */
Phrase view_step_name(const Target *target, const CpuStep *step);
