/*
 * The x87's constants and transcendental functions. They sum Taylor series in 128 bits, so the
 * one rounding that follows is nearly always the correct one. Results are not yet rounded.
 */
#pragma once

#include "cpu/x87/real.h"

/* In the order of their opcodes. */
typedef enum {
    CONSTANT_ONE,
    CONSTANT_LOG2_10,
    CONSTANT_LOG2_E,
    CONSTANT_PI,
    CONSTANT_LOG10_2,
    CONSTANT_LN_2,
    CONSTANT_ZERO,
    CONSTANT_COUNT,
} Constant;

Real x87_real_constant(Constant constant);

Real x87_real_exp2_minus_1(FloatEnv *env, Real x);
Real x87_real_y_log2(FloatEnv *env, Real y, Real x);
Real x87_real_y_log2_1_plus(FloatEnv *env, Real y, Real x);
Real x87_real_arctangent(FloatEnv *env, Real y, Real x);

/* The three below cannot take a number of 2^63 or more. */
static inline bool real_angle_too_large(Real x)
{
    return x.kind == REAL_NUMBER && x.exponent >= 63;
}

Real x87_real_sine(FloatEnv *env, Real x);
Real x87_real_cosine(FloatEnv *env, Real x);
Real x87_real_tangent(FloatEnv *env, Real x);
