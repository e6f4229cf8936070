/*
 * Finds where a program is loaded. If its file holds the code, samples of that code are matched
 * against memory. A map or nm's output holds none, so the functions' addresses are matched against
 * the targets of the CALL instructions in memory.
 */
#pragma once

#include "cpu/inspect.h"
#include "debug/symbols/program.h"

/* An address in the file, plus its object's base, is a linear address. */
typedef struct ProgramPlacement {
    uint32_t bases[PROGRAM_MAX_OBJECTS];
    uint32_t known;    /* a bit for each object whose base is known */
    CodeProbes probes; /* they match memory for as long as the program stays there */
} ProgramPlacement;

/* Looks for the program at each base that puts some of its code in the linear range. */
bool placement_find(const GuestProgram *program, const Cpu *cpu, uint32_t first, uint32_t last,
                    ProgramPlacement *placement);
/* The same in all of memory. */
bool placement_find_anywhere(const GuestProgram *program, const Cpu *cpu,
                             ProgramPlacement *placement);

/* Given the code's base, finds an LE program's other objects from the addresses in its code. */
void placement_find_data(const GuestProgram *program, const Cpu *cpu, ProgramPlacement *placement);

/* Whether the program is still there. */
bool placement_holds(const GuestProgram *program, const Cpu *cpu,
                     const ProgramPlacement *placement);
