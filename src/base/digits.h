/* Numbers as text, for logs with so many lines that printf() would take most of their time. */
#pragma once

#include "base/bits.h"

/* Each ends the text with a zero byte, and returns where that is. `least` digits are written. */
static ALWAYS_INLINE char *put_digits(char *to, uint64_t value, unsigned base, unsigned least)
{
    unsigned count = 1;
    for (uint64_t rest = value; rest >= base; rest /= base)
        count++;
    char *end = to + MAX(count, least);
    for (char *at = end; at > to; value /= base)
        *--at = "0123456789abcdef"[value % base];
    *end = 0;
    return end;
}

static inline char *put_hex(char *to, uint32_t value, unsigned least_digits)
{
    return put_digits(to, value, 16, least_digits);
}

static inline char *put_decimal(char *to, uint64_t value)
{
    return put_digits(to, value, 10, 1);
}

static inline char *put_signed(char *to, int value)
{
    *to = '-';
    return put_decimal(to + (value < 0), (uint64_t)(value < 0 ? -(int64_t)value : value));
}
