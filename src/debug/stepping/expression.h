/*
 * Expressions, as in C, over unsigned 64-bit numbers: registers, counts, memory as [ADDRESS],
 * word[...] and byte[...], and addresses as SEGMENT:OFFSET. docs/debugger.md lists them.
 */
#pragma once

#include "session/target.h"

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

/* As debug_expression_take(), for a value that must not exceed `most`. `what` names it. */
bool debug_expression_take_up_to(const char **at, const Target *target, const char *what,
                                 uint32_t most, uint32_t *value, Error *error);
