/*
 * How far a scanner may run without a look. The CPU and the Voodoo are given what it waits for, and
 * keep their fast paths until some of that is near. For the files of the scanner.
 */
#pragma once

#include "debug/stepping/scanner.h"

#define FOR_EACH_BREAKPOINT(scanner, breakpoint)                                                   \
    for (const Breakpoint *(breakpoint) = (scanner)->breakpoints->list;                            \
         (breakpoint) < (scanner)->breakpoints->list + (scanner)->breakpoints->count;              \
         (breakpoint)++)

/* Sets Scanner.skips, once the scanner knows what it follows. */
void debug_horizon_begin(Scanner *scanner);

/* Fills in what the CPU and the Voodoo are to watch. The first returns how many watchpoints. */
size_t debug_horizon_watch_cpu(Scanner *scanner);
void debug_horizon_watch_voodoo(Scanner *scanner);

/* From the CPU's observer: whether a breakpoint or the motion can end with this step, or soon. */
bool debug_horizon_needs_look(Scanner *scanner, const CpuStep *step);

/* The next clock to look at. */
Clock debug_horizon(const Scanner *scanner, const CpuStatus *cpu, Clock now);
