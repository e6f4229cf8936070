/* The register stack and the status word, as the instructions use them. */
#pragma once

#include "cpu/x87/format.h"

enum { STACK_UNDERFLOW = X87_INVALID | X87_STACK_FAULT, STACK_OVERFLOW = STACK_UNDERFLOW | X87_C1 };

#define FLOAT80_INDEFINITE ((Float80){INTEGER_BIT | QUIET_BIT, FLOAT80_SIGN | FLOAT80_EXPONENT})

static inline FloatEnv stack_begin(const X87 *x87)
{
    return (FloatEnv){.control = x87->control};
}

/* The register that a push would fill. */
static inline unsigned stack_next(const X87 *x87)
{
    return x87_st(x87, X87_REGISTERS - 1);
}

static inline bool stack_is_empty(const X87 *x87, unsigned physical)
{
    return x87->tags[physical] == X87_TAG_EMPTY;
}

static inline bool stack_is_ordinary(const X87 *x87, unsigned physical)
{
    return x87->tags[physical] == X87_TAG_VALID || x87->tags[physical] == X87_TAG_ZERO;
}

static inline void stack_set_tagged(X87 *x87, unsigned physical, Float80 value, X87Tag tag)
{
    x87->significands[physical] = value.significand;
    x87->sign_exponents[physical] = value.sign_exponent;
    x87->tags[physical] = (uint8_t)tag;
}

static inline void stack_set(X87 *x87, unsigned physical, Float80 value)
{
    stack_set_tagged(x87, physical, value, x87_float80_tag(value));
}

/* The value must be rounded already. */
static ALWAYS_INLINE void stack_set_ordinary(X87 *x87, unsigned physical, Real x)
{
    if (UNLIKELY(real_is_zero(x)))
        stack_set_tagged(x87, physical, (Float80){0, x.negative * FLOAT80_SIGN}, X87_TAG_ZERO);
    else
        stack_set_tagged(x87, physical, float80_join(x), X87_TAG_VALID);
}

static inline void stack_push(X87 *x87, Float80 value)
{
    x87->top = (uint8_t)stack_next(x87);
    stack_set(x87, x87->top, value);
}

static inline void stack_pop(X87 *x87)
{
    unsigned top = x87->top;
    x87->tags[top] = X87_TAG_EMPTY;
    x87->top = (top + 1) % X87_REGISTERS;
}

/* A register's bits. An empty one underflows, and gives the indefinite. */
static inline Float80 stack_read(const X87 *x87, FloatEnv *env, unsigned physical)
{
    if (LIKELY(!stack_is_empty(x87, physical)))
        return x87_register(x87, physical);
    env->raised |= STACK_UNDERFLOW;
    return FLOAT80_INDEFINITE;
}

/* A register to compute with. An empty one underflows, and makes any result the indefinite. */
static inline Real stack_operand(const X87 *x87, FloatEnv *env, unsigned physical)
{
    Real x = x87_float80_unpack(stack_read(x87, env, physical));
    if (stack_is_empty(x87, physical))
        x.kind = REAL_UNSUPPORTED;
    return x;
}

/* Ends an instruction that can have raised nothing unmasked. */
static ALWAYS_INLINE bool stack_end_masked(X87 *x87, unsigned raised)
{
    x87->status = (uint16_t)((x87->status & ~X87_C1) | raised);
    return true;
}

/* Sets the error summary if, and only if, a flag is set that is not masked. */
static inline void stack_summarize(X87 *x87)
{
    x87->status &= ~(X87_STATUS_ERROR_SUMMARY | X87_BUSY);
    if (x87->status & ~x87->control & X87_EXCEPTIONS)
        x87->status |= X87_STATUS_ERROR_SUMMARY | X87_BUSY;
}

/*
 * Ends any instruction: posts its exceptions and C1. Returns false if one that comes before the
 * computation is unmasked, and then the instruction must leave the stack as it is.
 */
static inline bool stack_end(X87 *x87, const FloatEnv *env)
{
    unsigned raised = env->raised;
    unsigned stopping = raised & ~env->control & (X87_INVALID | X87_DENORMAL | X87_ZERO_DIVIDE);
    if (stopping)
        raised = raised & X87_STACK_FAULT ? raised & STACK_OVERFLOW : stopping;
    stack_end_masked(x87, raised);
    stack_summarize(x87);
    return !stopping;
}
