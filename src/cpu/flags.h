/*
 * EFLAGS, and the lazy form of its six arithmetic flags.
 *
 * An operation leaves its result and the carry out of each of its bits. Every flag is a bit or
 * two of those, whatever the operation was, so nothing need remember that.
 */
#pragma once

#include "base/bits.h"

enum {
    FLAG_CF = 1 << 0,
    FLAG_ALWAYS = 1 << 1,
    FLAG_PF = 1 << 2,
    FLAG_AF = 1 << 4,
    FLAG_ZF = 1 << 6,
    FLAG_SF = 1 << 7,
    FLAG_TF = 1 << 8,
    FLAG_IF = 1 << 9,
    FLAG_DF = 1 << 10,
    FLAG_OF = 1 << 11,
    FLAG_IOPL_SHIFT = 12,
    FLAG_IOPL = 3 << FLAG_IOPL_SHIFT,
    FLAG_NT = 1 << 14,
    FLAG_RF = 1 << 16,
    FLAG_VM = 1 << 17,
    FLAG_AC = 1 << 18,
    FLAG_ID = 1 << 21, /* a program that can change it knows that there is CPUID */

    FLAGS_ARITHMETIC = FLAG_CF | FLAG_PF | FLAG_AF | FLAG_ZF | FLAG_SF | FLAG_OF,
    FLAGS_ALL = FLAGS_ARITHMETIC | FLAG_TF | FLAG_IF | FLAG_DF | FLAG_IOPL | FLAG_NT | FLAG_RF |
                FLAG_VM | FLAG_AC | FLAG_ID,
};

typedef struct Flags {
    /*
     * Sign-extended. ZF looks at the low half, SF at bit 63, and PF at the lowest byte of both
     * halves, so that POPF can set the three apart.
     */
    int64_t result;
    /* The carries out of the top two bits, in bits 31 and 30, and that out of bit 3, in place. */
    uint32_t carries;
} Flags;

enum { NIBBLE_CARRY = 1 << 3 };

static inline uint32_t size_mask(unsigned size)
{
    return size >= 4 ? UINT32_MAX : (1u << 8 * size) - 1;
}

static inline int32_t size_signed(uint32_t value, unsigned size)
{
    return (int32_t)(value << (32 - 8 * size)) >> (32 - 8 * size);
}

static inline bool size_top_bit(uint32_t value, unsigned size)
{
    return bit(value, 8 * size - 1);
}

static inline bool flag_cf(const Flags *flags)
{
    return flags->carries >> 31;
}

static inline bool flag_of(const Flags *flags)
{
    return (flags->carries ^ flags->carries << 1) >> 31;
}

static inline bool flag_af(const Flags *flags)
{
    return flags->carries & NIBBLE_CARRY;
}

static inline bool flag_zf(const Flags *flags)
{
    return (uint32_t)flags->result == 0;
}

static inline bool flag_sf(const Flags *flags)
{
    return flags->result < 0;
}

static inline bool flag_pf(const Flags *flags)
{
    return !__builtin_parity((uint8_t)(flags->result ^ flags->result >> 32));
}

/* The low four bits of a Jcc or SETcc opcode. */
static ALWAYS_INLINE bool flags_condition(const Flags *flags, unsigned condition)
{
    bool holds;
    switch (condition >> 1) {
    case 0: holds = flag_of(flags); break;
    case 1: holds = flag_cf(flags); break;
    case 2: holds = flag_zf(flags); break;
    case 3: holds = flag_cf(flags) || flag_zf(flags); break;
    case 4: holds = flag_sf(flags); break;
    case 5: holds = flag_pf(flags); break;
    case 6: holds = flag_sf(flags) != flag_of(flags); break;
    default: holds = flag_sf(flags) != flag_of(flags) || flag_zf(flags); break;
    }
    return holds != (condition & 1);
}

/* All six, from a result and the carry or borrow out of each of its bits. */
static inline void flags_set(Flags *flags, uint32_t result, uint32_t carries, unsigned size)
{
    flags->result = size_signed(result, size);
    flags->carries = size == 4 ? carries : carries << (32 - 8 * size) | (carries & NIBBLE_CARRY);
}

static inline void flags_set_cf_of(Flags *flags, bool cf, bool of)
{
    flags->carries =
        (uint32_t)cf << 31 | (uint32_t)(cf ^ of) << 30 | (flags->carries & NIBBLE_CARRY);
}

static inline void flags_set_cf(Flags *flags, bool cf)
{
    /* OF is the difference of the top two bits, so they change together. */
    flags->carries ^= flag_cf(flags) != cf ? 3u << 30 : 0;
}

static inline uint32_t flags_pack(const Flags *flags)
{
    return flag_cf(flags) * FLAG_CF | flag_pf(flags) * FLAG_PF | flag_af(flags) * FLAG_AF |
           flag_zf(flags) * FLAG_ZF | flag_sf(flags) * FLAG_SF | flag_of(flags) * FLAG_OF;
}

static inline void flags_unpack(Flags *flags, uint32_t eflags)
{
    flags->result = (int64_t)((uint64_t)((eflags & FLAG_SF) != 0) << 63 |
                              (uint64_t) !(eflags & FLAG_PF) << 32 | !(eflags & FLAG_ZF) << 8);
    flags->carries = eflags & FLAG_AF ? NIBBLE_CARRY : 0;
    flags_set_cf_of(flags, eflags & FLAG_CF, eflags & FLAG_OF);
}

/* Replaces the flags in `mask` with those of `eflags`. */
static inline void flags_change(Flags *flags, uint32_t mask, uint32_t eflags)
{
    flags_unpack(flags, (flags_pack(flags) & ~mask) | (eflags & mask));
}
