/*
 * Fixed-point arithmetic. The z486 multiplies integers about as fast as floats and adds them
 * twenty times as fast, and the Voodoo takes either, so the demo has no use for the x87.
 */
#pragma once

#include <stdint.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

/* Sines, unit vectors and other fractions are 2.14. Angles are 65536 to a turn, and may wrap. */
enum { ONE_BITS = 14, ONE = 1 << ONE_BITS, TURN = 1 << 16 };
#define DEGREES(n) (TURN * (n) / 360)

/* Lengths in the world. x is to the right, y up and z ahead. */
enum { METRE_BITS = 10, METRE = 1 << METRE_BITS };
#define CM(n) (METRE * (n) / 100)

typedef struct Vector {
    int32_t x, y, z;
} Vector;

static inline int32_t min(int32_t a, int32_t b)
{
    return a < b ? a : b;
}

static inline int32_t max(int32_t a, int32_t b)
{
    return a > b ? a : b;
}

static inline int32_t clamp(int32_t value, int32_t low, int32_t high)
{
    return min(max(value, low), high);
}

static inline int32_t abs(int32_t value)
{
    return value < 0 ? -value : value;
}

#ifdef __i386__
/* One IMUL. Left to itself, the compiler sometimes widens first and multiplies three times. */
static inline int64_t wide_multiply(int32_t a, int32_t b)
{
    int64_t product;
    __asm__("imull %2" : "=A"(product) : "%a"(a), "rm"(b) : "cc");
    return product;
}

/* One IDIV. The quotient must fit, or the CPU faults. */
static inline int32_t divide(int64_t dividend, int32_t divisor)
{
    int32_t quotient, remainder;
    __asm__ volatile("idivl %4"
                     : "=a"(quotient), "=d"(remainder)
                     : "a"((uint32_t)dividend), "d"((uint32_t)(dividend >> 32)), "rm"(divisor)
                     : "cc");
    return quotient;
}
#endif /* The rest also builds on a host, for the tests. */

/* For values below 2^17. */
static inline int32_t scale(int32_t value, int32_t fraction)
{
    return value * fraction >> ONE_BITS;
}

static inline int32_t mix(int32_t from, int32_t to, int32_t fraction)
{
    return from + scale(to - from, fraction);
}

static inline Vector subtract(Vector a, Vector b)
{
    return (Vector){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline int32_t dot(Vector a, Vector b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

int32_t sine(uint32_t angle);
int32_t cosine(uint32_t angle);
int32_t square_root(uint32_t value);

/* The unit vector at right angles to both, or the zero vector if they are parallel. */
Vector unit_normal(Vector a, Vector b);

/* The unit vectors of someone who has turned right by `yaw`, and then looked up by `pitch`. */
typedef struct Axes {
    Vector right, up, ahead;
} Axes;

Axes axes_from(int32_t yaw, int32_t pitch);

/* A vector as they see it. Its length must be below 2^17. */
static inline Vector along_axes(const Axes *axes, Vector v)
{
    return (Vector){dot(v, axes->right) >> ONE_BITS, dot(v, axes->up) >> ONE_BITS,
                    dot(v, axes->ahead) >> ONE_BITS};
}
