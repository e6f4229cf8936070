/* An expression in postfix form, which a condition keeps so that its text is parsed only once. */
#pragma once

#include "debug/symbols/symbols.h"
#include "session/target.h"

typedef enum {
    /* Between two values. In the text, an operator comes before any that is a prefix of it. */
    EXPR_OR,
    EXPR_AND,
    EXPR_EQ,
    EXPR_NE,
    EXPR_LE,
    EXPR_GE,
    EXPR_SHL,
    EXPR_SHR,
    EXPR_LT,
    EXPR_GT,
    EXPR_BIT_OR,
    EXPR_XOR,
    EXPR_BIT_AND,
    EXPR_ADD,
    EXPR_SUB,
    EXPR_MUL,
    EXPR_DIV,
    EXPR_MOD,

    /* On one value. */
    EXPR_NOT,
    EXPR_INVERT,
    EXPR_NEGATE,
    EXPR_MEMORY,        /* `number` is the size */
    EXPR_IN_SEGMENT,    /* `number` is the register */
    EXPR_IN_SELECTOR,   /* `number` is the selector */
    EXPR_SKIP_IF_TRUE,  /* `number` is the index of the || whose right side follows */
    EXPR_SKIP_IF_FALSE, /* the same for && */

    /* These push one. */
    EXPR_NUMBER,
    EXPR_NAME, /* `number` is an index of debug_expression_names() */
    EXPR_SYMBOL,
} ExpressionOpKind;

enum {
    EXPR_NAME_16 = CPU_GENERAL_REGISTERS,
    EXPR_NAME_8 = 2 * CPU_GENERAL_REGISTERS,
    EXPR_NAME_SEGMENT = 3 * CPU_GENERAL_REGISTERS,
    EXPR_NAME_EIP = EXPR_NAME_SEGMENT + SEGMENT_COUNT,
    EXPR_NAME_EFLAGS,
    EXPR_NAME_PC,
    EXPR_NAME_CLOCK,
    EXPR_NAME_COMMANDS,
    EXPR_NAME_TRIANGLES,
    EXPR_NAME_SWAPS,
};

/* At each level of nesting, a value can wait for an operator of each precedence. */
enum { EXPR_MAX_NESTING = 64, EXPR_PRECEDENCES = 10 };

typedef struct ExpressionOp {
    ExpressionOpKind kind;
    SymbolAddress symbol;
    union {
        uint64_t number;
        struct {
            uint32_t at, length;
        } name; /* of the symbol, in the text */
    };
} ExpressionOp;

typedef struct ExpressionCode {
    const char *text;
    const ExpressionOp *ops;
    size_t count;
    bool searches; /* all of memory, for a program that is not placed yet */
} ExpressionCode;

/* With no target, names and memory are 0. `error` may be NULL. */
bool debug_expression_run(const ExpressionCode *code, const Target *target, uint64_t *value,
                          Error *error);
