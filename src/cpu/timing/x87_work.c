#include "cpu/timing/x87_work.h"

#include <stdlib.h>

#include "cpu/x87/operations.h"

/* Steps, counted in the microprogram's listing. Those of its loops come on top. */
enum {
    SPECIAL_SUM_STEPS = 2, /* a zero, an infinity or a NaN goes straight to the end */
    SPECIAL_STEPS = 3,
    COMPARE_STEPS = 2,
    ADD_STEPS = 7,
    CANCELLED_STEPS = 5,
    MULTIPLY_STEPS = 5,
    DIVIDE_STEPS = 62,
    ROOT_STEPS = 64,
    ROUND_STEPS = 10,
    ROUND_SPECIAL_STEPS = 5,
    ROUND_TRIVIAL_STEPS = 6,

    LOAD_FLOAT_STEPS = 3,
    LOAD_INTEGER_STEPS = 8,
    LOAD_WIDE_INTEGER_STEPS = 7,
    STORE_FLOAT_STEPS = 5,
    STORE_INVALID_STEPS = 5,
    STORE_ZERO_STEPS = 7,
    STORE_UNSHIFTED_STEPS = 10,
    STORE_SHIFTED_STEPS = 11,

    CORDIC_STEPS = 80 * 28 + 48, /* its rounds, and all around them but the loops below */
    REDUCE_STEPS = 121,          /* for an angle near 1 */
    RESTART_STEPS = 2,
    TANGENT_STEPS = 8 + RESTART_STEPS + DIVIDE_STEPS,
    ARCTANGENT_STEPS = CORDIC_STEPS - 1,
    ARCTANGENT_SPECIAL_STEPS = 11,
    CORDIC_ALIGN_STEPS = 8, /* a place */

    BCD_STEPS = 60, /* assumed: about one a bit */
};

/* The x87's own widths, in bits. */
enum { POINT = 52, SUM_BITS = 56, LONGEST_RIGHT_SHIFT = 54, CORDIC_BITS = 82 };
enum { SMALLEST_ANGLE = -26, LARGEST_EXPONENT = 63 };

static const struct {
    uint16_t typical, worst;
} computing_steps[WORK_COUNT] = {
    [WORK_COMPARE] = {COMPARE_STEPS, COMPARE_STEPS},
    [WORK_ADD] = {ADD_STEPS + 2, ADD_STEPS + 32},
    [WORK_SUBTRACT] = {ADD_STEPS + 3, ADD_STEPS + 32},
    [WORK_MULTIPLY] = {MULTIPLY_STEPS, MULTIPLY_STEPS},
    [WORK_DIVIDE] = {DIVIDE_STEPS, DIVIDE_STEPS},
    [WORK_ROOT] = {ROOT_STEPS, ROOT_STEPS},
    [WORK_ROUND] = {ROUND_STEPS + 2 * (POINT - 8), ROUND_STEPS + 2 * POINT},
    [WORK_SINE] = {CORDIC_STEPS + REDUCE_STEPS, CORDIC_STEPS + 2 * REDUCE_STEPS + CORDIC_BITS},
    [WORK_COSINE] = {CORDIC_STEPS + REDUCE_STEPS, CORDIC_STEPS + 2 * REDUCE_STEPS + CORDIC_BITS},
    [WORK_TANGENT] = {CORDIC_STEPS + REDUCE_STEPS + TANGENT_STEPS,
                      CORDIC_STEPS + 2 * (REDUCE_STEPS + CORDIC_BITS) + TANGENT_STEPS},
    [WORK_ARCTANGENT] = {ARCTANGENT_STEPS + CORDIC_ALIGN_STEPS,
                         ARCTANGENT_STEPS + (CORDIC_ALIGN_STEPS + 1) * CORDIC_BITS},
    /* Assumed: as the nearest thing that the RTL does. */
    [WORK_SCALE] = {MULTIPLY_STEPS, MULTIPLY_STEPS},
    [WORK_REMAINDER] = {DIVIDE_STEPS, DIVIDE_STEPS},
    [WORK_OTHER_FUNCTION] = {CORDIC_STEPS, CORDIC_STEPS},
};

// clang-format off
#define ARITHMETIC(format) { \
    {WORK_ADD, format}, {WORK_MULTIPLY, format}, {WORK_COMPARE, format}, {WORK_COMPARE, format}, \
    {WORK_SUBTRACT, format}, {WORK_SUBTRACT, format}, {WORK_DIVIDE, format}, {WORK_DIVIDE, format}}
#define MOVES(format) {WORK_LOAD, format}, ONLY(NONE), {WORK_STORE, format}, {WORK_STORE, format}
#define ONLY(work) {WORK_##work, FORMAT_NONE}

/* By the first byte and the reg field. */
static const X87Command memory_commands[8][8] = {
    ARITHMETIC(FORMAT_FLOAT32),
    {MOVES(FORMAT_FLOAT32),
     ONLY(LOAD_ENVIRONMENT), ONLY(LOAD_CONTROL), ONLY(STORE_ENVIRONMENT), ONLY(STORE_WORD)},
    ARITHMETIC(FORMAT_INT32),
    {MOVES(FORMAT_INT32),
     ONLY(NONE), {WORK_LOAD, FORMAT_FLOAT80}, ONLY(NONE), {WORK_STORE, FORMAT_FLOAT80}},
    ARITHMETIC(FORMAT_FLOAT64),
    {MOVES(FORMAT_FLOAT64), ONLY(RESTORE), ONLY(NONE), ONLY(SAVE), ONLY(STORE_WORD)},
    ARITHMETIC(FORMAT_INT16),
    {MOVES(FORMAT_INT16), {WORK_LOAD, FORMAT_BCD}, {WORK_LOAD, FORMAT_INT64},
     {WORK_STORE, FORMAT_BCD}, {WORK_STORE, FORMAT_INT64}},
};

/* FST ST(i), FNOP and FFREEP hang the RTL. They are assumed to be like their neighbours. */
static const X87Command register_commands[8][8] = {
    ARITHMETIC(FORMAT_NONE),
    {ONLY(COPY), ONLY(COPY), ONLY(NONE), ONLY(COPY)},
    ARITHMETIC(FORMAT_NONE),
    {ONLY(NONE), ONLY(NONE), ONLY(NONE), ONLY(NONE), ONLY(CLEAR), ONLY(NONE), ONLY(NONE), ONLY(NONE)},
    ARITHMETIC(FORMAT_NONE),
    {ONLY(NONE), ONLY(COPY), ONLY(COPY), ONLY(COPY), ONLY(COMPARE), ONLY(COMPARE), ONLY(NONE), ONLY(NONE)},
    ARITHMETIC(FORMAT_NONE),
    {ONLY(NONE), ONLY(COPY), ONLY(COPY), ONLY(COPY), ONLY(STORE_WORD), ONLY(NONE), ONLY(NONE), ONLY(NONE)},
};

static const uint8_t from_d9_e0[32] = {
    WORK_REWRITE, WORK_REWRITE, WORK_NONE, WORK_NONE, WORK_COMPARE, WORK_NONE, WORK_NONE, WORK_NONE,
    WORK_REWRITE, WORK_REWRITE, WORK_REWRITE, WORK_REWRITE,
    WORK_REWRITE, WORK_REWRITE, WORK_REWRITE, WORK_NONE,
    WORK_OTHER_FUNCTION, WORK_OTHER_FUNCTION, WORK_TANGENT, WORK_ARCTANGENT,
    WORK_SCALE, WORK_REMAINDER, WORK_NONE, WORK_NONE,
    WORK_REMAINDER, WORK_OTHER_FUNCTION, WORK_ROOT, WORK_OTHER_FUNCTION,
    WORK_ROUND, WORK_SCALE, WORK_SINE, WORK_COSINE,
};
// clang-format on

enum { OPCODE_D9_E0 = 0x1E0, OPCODE_FUCOMPP = 0x2E9 };

X87Command x87_command(unsigned opcode)
{
    if (opcode_has_memory(opcode))
        return memory_commands[opcode_escape(opcode)][opcode_reg(opcode)];
    if (opcode - OPCODE_D9_E0 < COUNT_OF(from_d9_e0))
        return (X87Command){from_d9_e0[opcode - OPCODE_D9_E0], FORMAT_NONE};
    if (opcode == OPCODE_FUCOMPP)
        return (X87Command)ONLY(COMPARE);
    return register_commands[opcode_escape(opcode)][opcode_reg(opcode)];
}

static bool is_integer(X87Format format)
{
    return format == FORMAT_INT16 || format == FORMAT_INT32 || format == FORMAT_INT64;
}

bool x87_steps_vary(X87Command command)
{
    return bit(VARIABLE_WORK, command.work) || is_integer(command.format) ||
           (command.format == FORMAT_FLOAT32 && command.work != WORK_STORE);
}

/* A loop that shifts by 4 while it can, and then by 1. */
static unsigned shift_steps(unsigned places)
{
    return places / 4 + places % 4;
}

static unsigned conversion_steps(X87Command command, unsigned integer_shift_steps)
{
    bool stores = command.work == WORK_STORE;
    if (is_integer(command.format))
        return (stores ? STORE_SHIFTED_STEPS + 1 : LOAD_INTEGER_STEPS) + integer_shift_steps;
    switch (command.format) {
    case FORMAT_FLOAT32: return stores ? STORE_FLOAT_STEPS : 0;
    case FORMAT_FLOAT64: return stores ? STORE_FLOAT_STEPS : LOAD_FLOAT_STEPS;
    case FORMAT_BCD: return BCD_STEPS;
    default: return 0;
    }
}

X87Steps x87_typical_steps(X87Command command)
{
    return (X87Steps){conversion_steps(command, shift_steps(POINT - 10)),
                      computing_steps[command.work].typical, false};
}

X87Steps x87_worst_steps(X87Command command)
{
    unsigned converting = conversion_steps(command, shift_steps(POINT - 1) + 1);
    return (X87Steps){MAX(converting, LOAD_FLOAT_STEPS), computing_steps[command.work].worst, true};
}

/* Only a normal number has a significand here. */
static ALWAYS_INLINE Real register_value(const X87 *x87, unsigned i)
{
    unsigned physical = x87_st(x87, i);
    Real x = float80_split(x87_register(x87, physical));
    x.high = x87->tags[physical] == X87_TAG_VALID ? x.high : 0;
    return x;
}

static unsigned load_integer_steps(Real x)
{
    if (!x.high)
        return SPECIAL_STEPS;
    if (x.exponent > POINT)
        return LOAD_WIDE_INTEGER_STEPS + (unsigned)(x.exponent - POINT);
    return LOAD_INTEGER_STEPS + shift_steps((unsigned)MAX(POINT - 1 - x.exponent, 0));
}

static unsigned store_integer_steps(const X87 *x87, X87Format format)
{
    Real x = register_value(x87, 0);
    if (!x.high || x.exponent > LARGEST_EXPONENT)
        return x87->tags[x87->top] == X87_TAG_ZERO ? STORE_ZERO_STEPS : STORE_INVALID_STEPS;
    unsigned too_large = x.exponent >= 8 * (int32_t)format_bytes(format) - 1;
    if (x.exponent == POINT)
        return STORE_UNSHIFTED_STEPS + too_large;
    unsigned places = (unsigned)MIN(abs(POINT - x.exponent), LONGEST_RIGHT_SHIFT);
    return STORE_SHIFTED_STEPS + shift_steps(places) + (x.exponent < POINT) + too_large;
}

/* The sum itself says how far it must be normalised. */
static ALWAYS_INLINE unsigned sum_steps(Real a, Real b, bool subtract)
{
    if (!a.high || !b.high)
        return SPECIAL_SUM_STEPS;
    bool a_leads = a.exponent >= b.exponent;
    unsigned apart = (unsigned)MIN(abs(a.exponent - b.exponent), SUM_BITS);
    int64_t large = (int64_t)((a_leads ? a.high : b.high) >> (64 - SUM_BITS));
    uint64_t unaligned = (a_leads ? b.high : a.high) >> (64 - SUM_BITS);
    int64_t small = (int64_t)(unaligned >> apart | (unaligned >> apart << apart != unaligned));
    uint64_t sum =
        (uint64_t)llabs((a.negative != b.negative) != subtract ? large - small : large + small);
    unsigned aligning = MAX(shift_steps(apart % SUM_BITS), 1);
    if (!sum)
        return CANCELLED_STEPS + aligning;
    return ADD_STEPS + aligning +
           shift_steps((unsigned)abs(__builtin_clzll(sum) - (64 - SUM_BITS)));
}

static unsigned round_steps(Real x)
{
    if (!x.high)
        return ROUND_SPECIAL_STEPS;
    if (x.exponent < 0 || x.exponent >= POINT)
        return ROUND_TRIVIAL_STEPS;
    return ROUND_STEPS + 2 * (unsigned)(POINT - x.exponent);
}

/* The CORDIC works in fixed point, and its result is normalised a place a step. */
static unsigned result_places(const X87 *x87, X87Operation *function)
{
    X87 after = *x87;
    function(&after, 0, NULL);
    Real result = register_value(&after, 0);
    return result.high ? (unsigned)MIN(abs(result.exponent), CORDIC_BITS) : 0;
}

/* FPTAN divides the sine by the cosine even if the angle stands for the one and 1 for the other. */
static unsigned tiny_tangent_steps(Real x)
{
    if (x.high && x.exponent >= LARGEST_EXPONENT)
        return 0;
    return RESTART_STEPS + (x.high ? DIVIDE_STEPS : SPECIAL_STEPS);
}

static NEVER_INLINE unsigned circular_steps(const X87 *x87, X87Work work)
{
    Real x = register_value(x87, 0);
    if (!x.high || x.exponent < SMALLEST_ANGLE || x.exponent >= LARGEST_EXPONENT)
        return SPECIAL_STEPS + (work == WORK_TANGENT ? tiny_tangent_steps(x) : 0);
    return (unsigned)(CORDIC_STEPS + REDUCE_STEPS + x.exponent) +
           (work != WORK_COSINE ? result_places(x87, x87_fsin) : 0) +
           (work != WORK_SINE ? result_places(x87, x87_fcos) : 0) +
           (work == WORK_TANGENT ? TANGENT_STEPS : 0);
}

static NEVER_INLINE unsigned arctangent_steps(const X87 *x87)
{
    Real x = register_value(x87, 0), y = register_value(x87, 1);
    if (!y.high && !x.negative)
        return SPECIAL_STEPS;
    unsigned normalising = result_places(x87, x87_fpatan);
    if (!x.high || !y.high)
        return ARCTANGENT_SPECIAL_STEPS + normalising;
    return ARCTANGENT_STEPS + normalising +
           CORDIC_ALIGN_STEPS * (unsigned)MIN(abs(x.exponent - y.exponent), CORDIC_BITS);
}

static ALWAYS_INLINE unsigned steps_with(const X87 *x87, X87Work work, Real other)
{
    Real x = register_value(x87, 0);
    switch (work) {
    case WORK_ADD:
    case WORK_SUBTRACT: return sum_steps(x, other, work == WORK_SUBTRACT);
    case WORK_MULTIPLY: return x.high && other.high ? MULTIPLY_STEPS : SPECIAL_SUM_STEPS;
    case WORK_DIVIDE: return x.high && other.high ? DIVIDE_STEPS : SPECIAL_STEPS;
    case WORK_ROOT: return x.high && !x.negative ? ROOT_STEPS : SPECIAL_STEPS;
    case WORK_ROUND: return round_steps(x);
    case WORK_SINE:
    case WORK_COSINE:
    case WORK_TANGENT: return circular_steps(x87, work);
    case WORK_ARCTANGENT: return arctangent_steps(x87);
    default: return computing_steps[work].typical;
    }
}

/* With a memory operand both counts are below 128, so they fit in 16 bits together. */
enum { CONVERTING_SHIFT = 7, UNMASKED_SHIFT = 14 };

static ALWAYS_INLINE unsigned pack_load_steps(const X87 *x87, X87Work work, X87Format format,
                                              const uint8_t *operand)
{
    Real other;
    if (!format_load_ordinary(format, operand, &other))
        other.high = 0;
    unsigned converting = is_integer(format)                       ? load_integer_steps(other)
                          : format == FORMAT_FLOAT32 && other.high ? 0
                                                                   : LOAD_FLOAT_STEPS;
    bool unmasked = format == FORMAT_FLOAT32 && ~x87->control & X87_EXCEPTIONS;
    return (unsigned)unmasked << UNMASKED_SHIFT | converting << CONVERTING_SHIFT |
           steps_with(x87, work, other);
}

__attribute__((flatten)) unsigned x87_pack_steps(const X87 *x87, unsigned opcode,
                                                 const uint8_t *operand)
{
    X87Command command = x87_command(opcode);
    if (!x87_steps_vary(command))
        return 0;
    if (command.format == FORMAT_NONE)
        return steps_with(x87, command.work, register_value(x87, opcode_rm(opcode)));
    if (command.work == WORK_STORE)
        return store_integer_steps(x87, command.format) << CONVERTING_SHIFT;
    return command.format == FORMAT_FLOAT32
               ? pack_load_steps(x87, command.work, FORMAT_FLOAT32, operand)
               : pack_load_steps(x87, command.work, command.format, operand);
}

X87Steps x87_unpack_steps(X87Command command, unsigned dynamic)
{
    if (command.format == FORMAT_NONE)
        return (X87Steps){.computing = dynamic};
    return (X87Steps){bits(dynamic, UNMASKED_SHIFT - 1, CONVERTING_SHIFT),
                      bits(dynamic, CONVERTING_SHIFT - 1, 0), bit(dynamic, UNMASKED_SHIFT)};
}
