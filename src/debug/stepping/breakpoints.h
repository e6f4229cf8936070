/* Breakpoints: their kinds and their syntax. scanner.c tests them during a run. */
#pragma once

#include "session/target.h"
#include "session/words.h"

typedef enum {
    BREAK_CODE,
    BREAK_READ,
    BREAK_WRITE,
    BREAK_ACCESS,
    BREAK_PORT,
    BREAK_INTERRUPT,
    BREAK_REGISTER, /* from here on they need no CPU */
    BREAK_PIXEL,
    BREAK_CONDITION, /* when it becomes true */
} BreakKind;

typedef struct Breakpoint {
    unsigned number;
    BreakKind kind;
    uint32_t first, count; /* linear addresses, or ports; or a vector, or a register's address */
    uint32_t x, y;
    Phrase condition; /* empty if there is none */
} Breakpoint;

enum { MAX_BREAKPOINTS = 64 };

typedef struct Breakpoints {
    Breakpoint list[MAX_BREAKPOINTS];
    unsigned count, last_number;
} Breakpoints;

/* For completion. */
const char *debug_breakpoint_words(size_t index);

/* With no target the text is only checked. */
bool debug_breakpoint_parse(const char *text, const Target *target, Breakpoint *breakpoint,
                            Error *error);
Phrase debug_breakpoint_describe(const Breakpoint *breakpoint);

/* Gives it its number. Fails if there is no room, or if the target could never trigger it. */
bool debug_breakpoints_add(Breakpoints *breakpoints, Breakpoint *breakpoint, const Target *target,
                           Error *error);
/* Fails if a change of timing has left one that the target cannot trigger. */
bool debug_breakpoints_check(const Breakpoints *breakpoints, const Target *target, Error *error);
bool debug_breakpoints_delete(Breakpoints *breakpoints, unsigned number, Error *error);
