/*
 * Integer arithmetic on values of 1, 2 or 4 bytes. The general and the threaded form of an
 * instruction both come here, and with constant arguments each function folds to a few lines.
 * Arguments have no bits above their size; results may.
 */
#pragma once

#include "cpu/flags.h"
#include "cpu/insn.h"

enum { SHIFT_COUNT_MASK = 31 };

static ALWAYS_INLINE uint32_t alu_add(Flags *flags, uint32_t a, uint32_t b, bool carry,
                                      unsigned size)
{
    uint32_t sum = a + b + carry;
    flags_set(flags, sum, (a & b) | ((a | b) & ~sum), size);
    return sum;
}

static ALWAYS_INLINE uint32_t alu_subtract(Flags *flags, uint32_t a, uint32_t b, bool borrow,
                                           unsigned size)
{
    uint32_t difference = a - b - borrow;
    flags_set(flags, difference, (~a & b) | ((~a | b) & difference), size);
    return difference;
}

static ALWAYS_INLINE uint32_t alu_logic(Flags *flags, uint32_t result, unsigned size)
{
    flags_set(flags, result, 0, size);
    return result;
}

static inline bool alu_writes(unsigned variant)
{
    return variant != ALU_CMP && variant != ALU_TEST;
}

static ALWAYS_INLINE uint32_t alu_binary(Flags *flags, unsigned variant, uint32_t a, uint32_t b,
                                         unsigned size)
{
    switch (variant) {
    case ALU_ADD: return alu_add(flags, a, b, false, size);
    case ALU_ADC: return alu_add(flags, a, b, flag_cf(flags), size);
    case ALU_SBB: return alu_subtract(flags, a, b, flag_cf(flags), size);
    case ALU_SUB:
    case ALU_CMP: return alu_subtract(flags, a, b, false, size);
    case ALU_OR: return alu_logic(flags, a | b, size);
    case ALU_XOR: return alu_logic(flags, a ^ b, size);
    default: return alu_logic(flags, a & b, size);
    }
}

static ALWAYS_INLINE uint32_t alu_unary(Flags *flags, unsigned variant, uint32_t a, unsigned size)
{
    if (variant == UNARY_NOT)
        return ~a;
    if (variant == UNARY_NEG)
        return alu_subtract(flags, 0, a, false, size);
    bool cf = flag_cf(flags);
    uint32_t result = variant == UNARY_INC ? alu_add(flags, a, 1, false, size)
                                           : alu_subtract(flags, a, 1, false, size);
    flags_set_cf(flags, cf);
    return result;
}

/* OF is defined for a count of 1, where it shows a change of sign. Other counts use its rule. */
static ALWAYS_INLINE uint32_t alu_moved_left(Flags *flags, uint32_t result, bool cf, unsigned size)
{
    flags_set_cf_of(flags, cf, cf != size_top_bit(result, size));
    return result;
}

static ALWAYS_INLINE uint32_t alu_moved_right(Flags *flags, uint32_t result, bool cf, unsigned size)
{
    flags_set_cf_of(flags, cf, size_top_bit(result ^ result << 1, size));
    return result;
}

/* `count` is 1 to 31. */
static ALWAYS_INLINE uint32_t alu_shift(Flags *flags, unsigned variant, uint32_t a, unsigned count,
                                        unsigned size)
{
    unsigned width = 8 * size;
    uint64_t wide = a;
    switch (variant) {
    case SHIFT_ROL:
        wide = (wide << width | a) >> (width - count % width);
        return alu_moved_left(flags, (uint32_t)wide, wide & 1, size);
    case SHIFT_ROR:
        wide = (wide << width | a) >> count % width;
        return alu_moved_right(flags, (uint32_t)wide, bit(wide, width - 1), size);
    case SHIFT_RCL:
    case SHIFT_RCR:
        /* A ring of width + 1 bits, in which going right is going the rest of the way left. */
        count %= width + 1;
        if (variant == SHIFT_RCR)
            count = width + 1 - count;
        wide |= (uint64_t)flag_cf(flags) << width;
        wide = wide << count | wide >> (width + 1 - count);
        return variant == SHIFT_RCL
                   ? alu_moved_left(flags, (uint32_t)wide, bit(wide, width), size)
                   : alu_moved_right(flags, (uint32_t)wide, bit(wide, width), size);
    case SHIFT_SHR:
        return alu_moved_right(flags, alu_logic(flags, a >> count, size), bit(a, count - 1), size);
    case SHIFT_SAR:
        a = (uint32_t)(size_signed(a, size) >> (count - 1));
        return alu_moved_right(flags, alu_logic(flags, (uint32_t)((int32_t)a >> 1), size), a & 1,
                               size);
    default:
        return alu_moved_left(flags, alu_logic(flags, a << count, size), bit(wide << count, width),
                              size);
    }
}

/* SHLD and SHRD, by 1 to 31. A word shifted by more than 16 goes on filling from `fill`. */
static ALWAYS_INLINE uint32_t alu_double_shift(Flags *flags, bool left, uint32_t a, uint32_t fill,
                                               unsigned count, unsigned size)
{
    unsigned width = 8 * size;
    if (size == 2)
        fill |= fill << 16;
    if (left) {
        uint64_t wide = ((uint64_t)a << 32 | fill) << (count - 1);
        return alu_moved_left(flags, alu_logic(flags, (uint32_t)(wide >> 31), size),
                              bit(wide, 31 + width), size);
    }
    uint64_t wide = ((uint64_t)fill << width | a) >> (count - 1);
    return alu_moved_right(flags, alu_logic(flags, (uint32_t)(wide >> 1), size), wide & 1, size);
}

static ALWAYS_INLINE uint64_t alu_multiply(Flags *flags, bool is_signed, uint32_t a, uint32_t b,
                                           unsigned size)
{
    uint64_t product = is_signed ? (uint64_t)((int64_t)size_signed(a, size) * size_signed(b, size))
                                 : (uint64_t)a * b;
    bool overflow = is_signed ? (int64_t)product != size_signed((uint32_t)product, size)
                              : product > size_mask(size);
    alu_logic(flags, (uint32_t)product, size);
    flags_set_cf_of(flags, overflow, overflow);
    return product;
}
