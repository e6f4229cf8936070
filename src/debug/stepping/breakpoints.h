/* Breakpoints: their kinds and their syntax. scanner.c tests them during a run. */
#pragma once

#include "debug/stepping/expression.h"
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
    BREAK_TRIANGLE,
    BREAK_CONDITION, /* when it becomes true */
} BreakKind;

typedef struct Breakpoint {
    unsigned number;
    BreakKind kind;
    uint32_t first, count; /* linear addresses, or ports; or a vector, a register or a triangle */
    uint32_t x, y;
    Phrase name; /* of the symbol that stands in for `first`; empty if there is none */
    SymbolAddress symbol;
    BreakCondition condition;
} Breakpoint;

static inline bool breakpoint_is_on_voodoo(const Breakpoint *breakpoint)
{
    return breakpoint->kind >= BREAK_REGISTER && breakpoint->kind <= BREAK_TRIANGLE;
}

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

/* `first`, or where its symbol is now. False while the symbol's program is not in memory. */
static inline bool debug_breakpoint_address(const Breakpoint *breakpoint, const Target *target,
                                            uint32_t *address)
{
    *address = breakpoint->first;
    return !*breakpoint->name.text || symbols_linear(target->symbols, breakpoint->symbol, address);
}

/* Gives it its number. Fails if there is no room, or if the target could never trigger it. */
bool debug_breakpoints_add(Breakpoints *breakpoints, Breakpoint *breakpoint, const Target *target,
                           Error *error);
/* Fails if a change of timing has left one that the target cannot trigger. */
bool debug_breakpoints_check(const Breakpoints *breakpoints, const Target *target, Error *error);
bool debug_breakpoints_delete(Breakpoints *breakpoints, unsigned number, Error *error);
