/*
 * Expressions, as in C, over unsigned 64-bit numbers: registers, counts, memory as [ADDRESS],
 * word[...] and byte[...], symbols, and addresses as SEGMENT:OFFSET. docs/debugger.md lists them.
 */
#pragma once

#include "debug/stepping/expression_code.h"

/* For completion. */
const char *debug_expression_names(size_t index);

/*
 * Takes the longest expression from `*at`. With no target it is only checked, and its value is of
 * no use.
 */
bool debug_expression_take(const char **at, const Target *target, uint64_t *value, Error *error);

/* The same, for text that holds nothing else. */
bool debug_expression_evaluate(const char *text, const Target *target, uint64_t *value,
                               Error *error);

/* Checks the syntax, and that the target, if there is one, has the symbols that are named. */
bool debug_expression_check(const char *text, const Target *target, Error *error);

/* Zeroed, it is empty and always holds. */
typedef struct BreakCondition {
    Phrase source;
    bool reads_counts; /* the clock, or one of the Voodoo's */
    size_t count;
    ExpressionOp ops[sizeof(Phrase)];
} BreakCondition;

/* Checks as debug_expression_check() does. */
bool debug_condition_parse(const char *text, const Target *target, BreakCondition *condition,
                           Error *error);
/* One that cannot be evaluated, such as one on unmapped memory, is false. */
bool debug_condition_holds(const BreakCondition *condition, const Target *target);

/* As debug_expression_take(), for a value that must not exceed `most`. `what` names it. */
bool debug_expression_take_up_to(const char **at, const Target *target, const char *what,
                                 uint32_t most, uint32_t *value, Error *error);
