/* Bit fields, little-endian memory and hints to the compiler. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b)       ((a) < (b) ? (a) : (b))
#define MAX(a, b)       ((a) > (b) ? (a) : (b))

#define LIKELY(condition)          __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition)        __builtin_expect(!!(condition), 0)
#define ALWAYS_INLINE              inline __attribute__((always_inline))
#define NEVER_INLINE               __attribute__((noinline))
#define FLATTEN                    __attribute__((flatten)) /* inlines all that it calls */
#define UNUSED                     __attribute__((unused))
#define PRINTF_LIKE(string, first) __attribute__((format(printf, string, first)))

/* The host's cache line, which one prefetch brings. */
enum { HOST_LINE_BYTES = 64 };

/* Hides a value's origin, where a compiler would work it out again at greater cost. */
#define OPAQUE(value) __asm__("" : "+r"(value))

static inline bool bit(uint64_t value, unsigned index)
{
    return value >> index & 1;
}

/* value[high:low], as a data sheet writes it. At most 32 bits. */
static inline uint32_t bits(uint64_t value, unsigned high, unsigned low)
{
    return (uint32_t)(value >> low & ((UINT64_C(2) << (high - low)) - 1));
}

static inline int64_t sign_extend(uint64_t value, unsigned width)
{
    return (int64_t)(value << (64 - width)) >> (64 - width);
}

/* The build refuses big-endian hosts, so these are plain unaligned moves. */
static inline uint16_t load_le16(const void *from)
{
    uint16_t value;
    memcpy(&value, from, sizeof value);
    return value;
}

static inline uint32_t load_le32(const void *from)
{
    uint32_t value;
    memcpy(&value, from, sizeof value);
    return value;
}

static inline uint64_t load_le64(const void *from)
{
    uint64_t value;
    memcpy(&value, from, sizeof value);
    return value;
}

static inline void store_le16(void *to, uint16_t value)
{
    memcpy(to, &value, sizeof value);
}

static inline void store_le32(void *to, uint32_t value)
{
    memcpy(to, &value, sizeof value);
}

static inline void store_le64(void *to, uint64_t value)
{
    memcpy(to, &value, sizeof value);
}
