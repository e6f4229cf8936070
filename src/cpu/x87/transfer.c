/* Loads, stores and moves between registers. */
#include "cpu/x87/operations.h"
#include "cpu/x87/stack.h"
#include "cpu/x87/transcendental.h"

static NEVER_INLINE bool push(X87 *x87, FloatEnv env, Float80 value)
{
    if (!stack_is_empty(x87, stack_next(x87)) && !(env.raised & X87_STACK_FAULT)) {
        env.raised = STACK_OVERFLOW;
        value = FLOAT80_INDEFINITE;
    }
    /* A denormal is loaded even if that exception is unmasked. */
    if (stack_end(x87, &env) || env.raised == X87_DENORMAL)
        stack_push(x87, value);
    return true;
}

static NEVER_INLINE bool load_general(X87 *x87, const uint8_t *operand, X87Format format)
{
    FloatEnv env = stack_begin(x87);
    if (format == FORMAT_FLOAT80)
        return push(x87, env, float80_load(operand));
    Real x = x87_format_load(format, operand);
    if (!x87_real_propagate_nan(&env, x, x, &x))
        x87_real_check_denormal(&env, x, x);
    Float80 value = x87_float80_round(&env, x, 64);
    return push(x87, env, value);
}

static ALWAYS_INLINE bool has_fast_path(X87Format format)
{
    return format != FORMAT_BCD && format != FORMAT_FLOAT80;
}

static ALWAYS_INLINE bool load(X87 *x87, const uint8_t *operand, X87Format format)
{
    unsigned next = stack_next(x87);
    Real x;
    if (!has_fast_path(format) ||
        UNLIKELY(!stack_is_empty(x87, next) || !format_load_ordinary(format, operand, &x)))
        return load_general(x87, operand, format);
    x87->top = (uint8_t)next;
    stack_set_ordinary(x87, next, x);
    return stack_end_masked(x87, 0);
}

static NEVER_INLINE bool store_general(X87 *x87, uint8_t *operand, X87Format format, bool pop)
{
    FloatEnv env = stack_begin(x87);
    uint8_t image[FLOAT80_BYTES];
    if (format == FORMAT_FLOAT80)
        float80_store(image, stack_read(x87, &env, x87->top));
    else
        x87_format_store(&env, format, stack_operand(x87, &env, x87->top), image);

    /* Memory gets no wrapped result: the handler finds the operand still on the stack. */
    unsigned out_of_range = env.raised & ~env.control & (X87_OVERFLOW | X87_UNDERFLOW);
    if (out_of_range)
        env.raised = out_of_range;
    if (!stack_end(x87, &env) || out_of_range)
        return false;
    memcpy(operand, image, format_bytes(format));
    if (pop)
        stack_pop(x87);
    return true;
}

static ALWAYS_INLINE bool store(X87 *x87, uint8_t *operand, X87Format format, bool pop)
{
    FloatEnv env = stack_begin(x87);
    Real x = float80_split(x87_register(x87, x87->top));
    uint64_t image;
    if (!has_fast_path(format) ||
        UNLIKELY(!stack_is_ordinary(x87, x87->top) || !(env.control & X87_PRECISION) ||
                 !format_round_ordinary(&env, format, x, &image)))
        return store_general(x87, operand, format, pop);
    if (pop)
        stack_pop(x87);
    stack_end_masked(x87, env.raised);
    format_write(format, operand, image);
    return true;
}

#define EACH_FORMAT(X) X(FLOAT32) X(INT32) X(FLOAT64) X(INT16) X(INT64) X(BCD) X(FLOAT80)
#define DEFINE(format)                                                                             \
    static OPERATION(load_##format)                                                                \
    {                                                                                              \
        return load(x87, operand, FORMAT_##format);                                                \
    }                                                                                              \
    static OPERATION(store_##format)                                                               \
    {                                                                                              \
        return store(x87, operand, FORMAT_##format, false);                                        \
    }                                                                                              \
    static OPERATION(store_pop_##format)                                                           \
    {                                                                                              \
        return store(x87, operand, FORMAT_##format, true);                                         \
    }
#define LIST(format) [FORMAT_##format] = {load_##format, store_##format, store_pop_##format},

EACH_FORMAT(DEFINE)

static const struct {
    X87Operation *load, *store, *store_pop;
} transfers[FORMAT_COUNT] = {EACH_FORMAT(LIST)};

/* For the formats that have a fast path. Of those, only 64-bit integers have a reg field above 3.
 */
static OPERATION(transfer_general)
{
    unsigned reg = opcode_reg(opcode);
    X87Format format = reg > 3 ? FORMAT_INT64 : opcode_format(opcode);
    return bit(reg, 1) ? store_general(x87, operand, format, bit(reg, 0))
                       : load_general(x87, operand, format);
}

X87Form x87_transfer(X87Format format, bool stores, bool pop)
{
    X87Operation *storing = pop ? transfers[format].store_pop : transfers[format].store;
    return (X87Form){
        stores ? storing : transfers[format].load, has_fast_path(format) ? transfer_general : NULL,
        stores ? 0 : format_bytes(format), stores ? format_bytes(format) : 0, .waits = true};
}

static ALWAYS_INLINE bool copy(X87 *x87, unsigned to, unsigned from)
{
    stack_set_tagged(x87, to, x87_register(x87, from), x87->tags[from]);
    return stack_end_masked(x87, 0);
}

OPERATION(x87_fld)
{
    unsigned source = x87_st(x87, opcode_rm(opcode)), next = stack_next(x87);
    if (LIKELY(!stack_is_empty(x87, source) && stack_is_empty(x87, next))) {
        x87->top = (uint8_t)next;
        return copy(x87, next, source);
    }
    FloatEnv env = stack_begin(x87);
    Float80 value = stack_read(x87, &env, source);
    return push(x87, env, value);
}

/* A constant is rounded as the control word asks, but does not count as inexact. */
OPERATION(x87_fld_constant)
{
    FloatEnv ignored = stack_begin(x87);
    Real constant = x87_real_constant((Constant)opcode_rm(opcode));
    return push(x87, stack_begin(x87), x87_float80_round(&ignored, constant, 64));
}

/* Returns false if the underflow is unmasked. Otherwise an empty register gets the indefinite. */
static NEVER_INLINE bool underflow(X87 *x87, unsigned first, unsigned second)
{
    FloatEnv env = stack_begin(x87);
    Float80 a = stack_read(x87, &env, first), b = stack_read(x87, &env, second);
    if (!stack_end(x87, &env))
        return false;
    stack_set(x87, first, a);
    stack_set(x87, second, b);
    return true;
}

OPERATION(x87_fst)
{
    unsigned destination = x87_st(x87, opcode_rm(opcode));
    if (LIKELY(!stack_is_empty(x87, x87->top)))
        return copy(x87, destination, x87->top);
    FloatEnv env = stack_begin(x87);
    Float80 value = stack_read(x87, &env, x87->top);
    if (stack_end(x87, &env))
        stack_set(x87, destination, value);
    return true;
}

OPERATION(x87_fstp)
{
    bool stopped = stack_is_empty(x87, x87->top) && !(x87->control & X87_INVALID);
    x87_fst(x87, opcode, operand);
    if (LIKELY(!stopped))
        stack_pop(x87);
    return true;
}

/* The alias at D9 D8, which pops an empty register without complaint. */
OPERATION(x87_fstp_unchecked)
{
    if (!stack_is_empty(x87, x87->top))
        return x87_fstp(x87, opcode, operand);
    stack_pop(x87);
    return stack_end_masked(x87, 0);
}

OPERATION(x87_fxch)
{
    unsigned top = x87->top, other = x87_st(x87, opcode_rm(opcode));
    if (UNLIKELY(stack_is_empty(x87, top) || stack_is_empty(x87, other)) &&
        !underflow(x87, top, other))
        return true;
    Float80 value = x87_register(x87, top);
    X87Tag tag = x87->tags[top];
    copy(x87, top, other);
    stack_set_tagged(x87, other, value, tag);
    return true;
}
