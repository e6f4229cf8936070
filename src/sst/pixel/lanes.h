/*
 * The host's vectors, a pixel to each 32-bit lane: eight with AVX2, and otherwise four, which is
 * SSE2 or NEON. Arithmetic is the compiler's. Here are only the operations that C has no operator
 * for, each in portable form, and as AVX2 intrinsics where compilers do not find those.
 */
#pragma once

#include "base/bits.h"

#ifdef __AVX2__
#include <immintrin.h>
enum { LANES = 8 };
#define WITH_AVX2(avx2, portable) (avx2)
#else
enum { LANES = 4 };
#define WITH_AVX2(avx2, portable) (portable)
#endif

enum { HALVES = 2 * LANES };

/* Sums and products are unsigned, so that they wrap. A mask is all ones or all zeros in a lane. */
typedef uint32_t Lanes __attribute__((vector_size(4 * LANES)));
typedef int32_t SignedLanes __attribute__((vector_size(4 * LANES)));
typedef uint16_t Halves __attribute__((vector_size(4 * LANES)));
typedef int16_t SignedHalves __attribute__((vector_size(4 * LANES)));
typedef float Floats __attribute__((vector_size(4 * LANES)));
typedef double Doubles __attribute__((vector_size(4 * LANES))); /* of half the lanes */
typedef uint16_t NarrowLanes __attribute__((vector_size(2 * LANES)));

static ALWAYS_INLINE Lanes lanes_of(uint32_t value)
{
    return (Lanes){0} + value;
}

static ALWAYS_INLINE Lanes lanes_load(const void *from)
{
    Lanes lanes;
    memcpy(&lanes, from, sizeof lanes);
    return lanes;
}

static ALWAYS_INLINE void lanes_store(void *to, Lanes value)
{
    memcpy(to, &value, sizeof value);
}

static ALWAYS_INLINE Lanes lane_numbers(void)
{
    static const uint32_t numbers[] = {0, 1, 2, 3, 4, 5, 6, 7};
    return lanes_load(numbers);
}

static ALWAYS_INLINE Lanes lanes_if(bool condition)
{
    return lanes_of(-(uint32_t)condition);
}

static ALWAYS_INLINE Lanes lanes_select(Lanes mask, Lanes if_set, Lanes if_clear)
{
    return WITH_AVX2((Lanes)_mm256_blendv_epi8((__m256i)if_clear, (__m256i)if_set, (__m256i)mask),
                     (if_set & mask) | (if_clear & ~mask));
}

/* Only AVX2 leaves the product unrounded, so that must not matter to the caller. */
static ALWAYS_INLINE Doubles doubles_multiply_add(Doubles a, Doubles b, Doubles addend)
{
    return WITH_AVX2((Doubles)_mm256_fmadd_pd((__m256d)a, (__m256d)b, (__m256d)addend),
                     a * b + addend);
}

static ALWAYS_INLINE Doubles doubles_of(double value)
{
    return value - (Doubles){0};
}

static ALWAYS_INLINE Lanes lanes_equal(Lanes a, Lanes b)
{
    return (Lanes)(a == b);
}

/* This and the next four take the lanes as signed. */
static ALWAYS_INLINE Lanes lanes_less(Lanes a, Lanes b)
{
    return (Lanes)((SignedLanes)a < (SignedLanes)b);
}

static ALWAYS_INLINE Lanes lanes_shift_down(Lanes value, int count)
{
    return (Lanes)((SignedLanes)value >> count);
}

static ALWAYS_INLINE Lanes lanes_min(Lanes a, Lanes b)
{
    return WITH_AVX2((Lanes)_mm256_min_epi32((__m256i)a, (__m256i)b),
                     lanes_select(lanes_less(a, b), a, b));
}

static ALWAYS_INLINE Lanes lanes_max(Lanes a, Lanes b)
{
    return WITH_AVX2((Lanes)_mm256_max_epi32((__m256i)a, (__m256i)b),
                     lanes_select(lanes_less(a, b), b, a));
}

static ALWAYS_INLINE Lanes lanes_clamp(Lanes value, Lanes highest)
{
    return lanes_min(lanes_max(value, lanes_of(0)), highest);
}

/* Each lane gets the greatest of those up to it. None may be negative. */
static ALWAYS_INLINE Lanes lanes_running_max(Lanes v)
{
    v = lanes_max(
        v, WITH_AVX2((Lanes)_mm256_slli_si256((__m256i)v, 4), ((Lanes){0, v[0], v[1], v[2]})));
    v = lanes_max(v,
                  WITH_AVX2((Lanes)_mm256_slli_si256((__m256i)v, 8), ((Lanes){0, 0, v[0], v[1]})));
    return WITH_AVX2(
        lanes_max(v, (Lanes)_mm256_inserti128_si256(
                         _mm256_setzero_si256(),
                         _mm_shuffle_epi32(_mm256_castsi256_si128((__m256i)v), 255), 1)),
        v);
}

/* How many lanes a mask has. */
static ALWAYS_INLINE unsigned lanes_count(Lanes mask)
{
    return WITH_AVX2((unsigned)__builtin_popcount(_mm256_movemask_ps((__m256)mask)),
                     -(mask[0] + mask[1] + mask[2] + mask[3]));
}

static ALWAYS_INLINE Lanes lanes_sign_extend(Lanes value, int width)
{
    return lanes_shift_down(value << (32 - width), 32 - width);
}

/* Of two numbers whose product fits 16 bits, which every host multiplies in one instruction. */
static ALWAYS_INLINE Lanes lanes_small_product(Lanes a, Lanes b)
{
    return (Lanes)((Halves)a * (Halves)b);
}

static ALWAYS_INLINE uint32_t lanes_or_all(Lanes value)
{
    uint32_t all = 0;
    for (unsigned i = 0; i < LANES; i++)
        all |= value[i];
    return all;
}

static ALWAYS_INLINE bool lanes_any(Lanes value)
{
    return WITH_AVX2(!_mm256_testz_si256((__m256i)value, (__m256i)value), lanes_or_all(value));
}

static ALWAYS_INLINE Halves halves_load(const void *from)
{
    return (Halves)lanes_load(from);
}

static ALWAYS_INLINE void halves_store(void *to, Halves value)
{
    lanes_store(to, (Lanes)value);
}

static ALWAYS_INLINE Halves halves_numbers(void)
{
    static const uint16_t numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return halves_load(numbers);
}

/* A mask of the first so many. */
static ALWAYS_INLINE Halves halves_first(unsigned count)
{
    return (Halves)((SignedHalves)halves_numbers() < (int16_t)count);
}

/* The sum must fit 16 bits. */
static ALWAYS_INLINE uint16_t halves_sum(Halves value)
{
    typedef uint64_t Quarters __attribute__((vector_size(4 * LANES)));
    uint64_t sums = 0;
#pragma GCC unroll 4
    for (unsigned i = 0; i < LANES / 2; i++)
        sums += ((Quarters)value)[i];
    return (uint16_t)(sums * UINT64_C(0x0001000100010001) >> 48);
}

static ALWAYS_INLINE Halves halves_clamp8(Halves value)
{
    SignedHalves v = (SignedHalves)value;
    return WITH_AVX2((Halves)_mm256_min_epi16(_mm256_max_epi16((__m256i)v, _mm256_setzero_si256()),
                                              _mm256_set1_epi16(255)),
                     (Halves)((v & (v > 0)) | (v > 255)) & 255);
}

#define EACH_LANE_SHUFFLED(value, bytes)                                                           \
    (Halves) _mm256_shuffle_epi8((__m256i)(value),                                                 \
                                 (__m256i)((lane_numbers() & 3) * 0x04040404 + (bytes)))

/* A lane's low half, in both of its halves. The high half must be 0. */
static ALWAYS_INLINE Halves halves_of(Lanes value)
{
    return WITH_AVX2(EACH_LANE_SHUFFLED(value, 0x01000100), (Halves)(value | value << 16));
}

static ALWAYS_INLINE Halves halves_of_high(Lanes value)
{
    return WITH_AVX2(EACH_LANE_SHUFFLED(value, 0x03020302), halves_of(value >> 16));
}

static ALWAYS_INLINE Lanes lanes_load16(const void *from)
{
    NarrowLanes narrow;
    memcpy(&narrow, from, sizeof narrow);
    return WITH_AVX2((Lanes)_mm256_cvtepu16_epi32((__m128i)narrow),
                     __builtin_convertvector(narrow, Lanes));
}

/* Each value must fit. */
static ALWAYS_INLINE void lanes_store16(uint16_t *to, Lanes value)
{
    NarrowLanes narrow =
        WITH_AVX2((NarrowLanes)_mm_packus_epi32(_mm256_castsi256_si128((__m256i)value),
                                                _mm256_extracti128_si256((__m256i)value, 1)),
                  __builtin_convertvector(value, NarrowLanes));
    memcpy(to, &narrow, sizeof narrow);
}

/* Takes the lanes as signed, and clamps them. */
static ALWAYS_INLINE void lanes_store16_clamped(uint16_t *to, Lanes value)
{
    lanes_store16(to, WITH_AVX2(value, lanes_clamp(value, lanes_of(0xFFFF))));
}

/* The lanes of `first` and then of `second`, with each half, which must fit, cut to a byte. */
static ALWAYS_INLINE Halves halves_narrow(Halves first, Halves second)
{
#ifdef __AVX2__
    return (Halves)_mm256_permute4x64_epi64(_mm256_packus_epi16((__m256i)first, (__m256i)second),
                                            _MM_SHUFFLE(3, 1, 2, 0));
#else
    typedef uint16_t Both __attribute__((vector_size(2 * sizeof(Halves))));
    typedef uint8_t Narrow __attribute__((vector_size(sizeof(Halves))));
    Both both;
    memcpy(&both, (Halves[]){first, second}, sizeof both);
    return (Halves) __builtin_convertvector(both, Narrow);
#endif
}

/* Not AVX2's gather, which many hosts run slower than this. */
#define LANES_LOOK_UP(table, index)                                                                \
    WITH_AVX2(((Lanes){(table)[(index)[0]], (table)[(index)[1]], (table)[(index)[2]],              \
                       (table)[(index)[3]], (table)[(index)[4]], (table)[(index)[5]],              \
                       (table)[(index)[6]], (table)[(index)[7]]}),                                 \
              ((Lanes){(table)[(index)[0]], (table)[(index)[1]], (table)[(index)[2]],              \
                       (table)[(index)[3]]}))

static ALWAYS_INLINE Lanes lanes_look_up16(const uint8_t table[16], Lanes index)
{
    return WITH_AVX2((Lanes)_mm256_shuffle_epi8(
                         _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)table)),
                         (__m256i)(index | 0x80808000)),
                     LANES_LOOK_UP(table, index));
}

static ALWAYS_INLINE Halves halves_look_up16(const uint8_t table[16], Halves index)
{
    Lanes both = (Lanes)index;
    return WITH_AVX2(
        (Halves)_mm256_shuffle_epi8(
            _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)table)),
            (__m256i)(both | 0x80008000)),
        (Halves)(lanes_look_up16(table, both & 15) | lanes_look_up16(table, both >> 16) << 16));
}

/* 64 bits a pixel take two vectors. Only these functions know which pixel is in which. */
typedef struct WideLanes {
    Doubles part[2];
} WideLanes;

static ALWAYS_INLINE WideLanes wide_from_words(Lanes low, Lanes high)
{
    return WITH_AVX2(((WideLanes){{(Doubles)_mm256_unpacklo_epi32((__m256i)low, (__m256i)high),
                                   (Doubles)_mm256_unpackhi_epi32((__m256i)low, (__m256i)high)}}),
                     ((WideLanes){{(Doubles)(Lanes){low[0], high[0], low[1], high[1]},
                                   (Doubles)(Lanes){low[2], high[2], low[3], high[3]}}}));
}

/* Stores low[0], high[0], low[1] and so on. */
static ALWAYS_INLINE void lanes_store_pairs(void *to, Lanes low, Lanes high)
{
    WideLanes wide = wide_from_words(low, high);
    Doubles a = wide.part[0], b = wide.part[1];
    lanes_store(to, (Lanes)WITH_AVX2(_mm256_permute2f128_pd(a, b, 0x20), a));
    lanes_store((char *)to + sizeof a, (Lanes)WITH_AVX2(_mm256_permute2f128_pd(a, b, 0x31), b));
}

static ALWAYS_INLINE Lanes wide_low_words(WideLanes wide)
{
    Lanes a = (Lanes)wide.part[0], b = (Lanes)wide.part[1];
    return WITH_AVX2((Lanes)_mm256_shuffle_ps((__m256)a, (__m256)b, _MM_SHUFFLE(2, 0, 2, 0)),
                     ((Lanes){a[0], a[2], b[0], b[2]}));
}

static ALWAYS_INLINE Lanes wide_high_words(WideLanes wide)
{
    Lanes a = (Lanes)wide.part[0], b = (Lanes)wide.part[1];
    return WITH_AVX2((Lanes)_mm256_shuffle_ps((__m256)a, (__m256)b, _MM_SHUFFLE(3, 1, 3, 1)),
                     ((Lanes){a[1], a[3], b[1], b[3]}));
}

/* A word's bytes 0 and 2, and its bytes 1 and 3, each widened to a half. */
typedef struct SplitBytes {
    Halves even, odd;
} SplitBytes;

static ALWAYS_INLINE SplitBytes lanes_split_bytes(Lanes words)
{
    return (SplitBytes){(Halves)words & 255, (Halves)words >> 8};
}

/* Byte by byte: so many times the high word, plus the rest of 16 times the low word. */
static ALWAYS_INLINE SplitBytes wide_mix_bytes(WideLanes wide, Lanes sixteenths)
{
#ifdef __AVX2__
    const __m256i order = _mm256_broadcastsi128_si256(
        _mm_setr_epi8(0, 4, 2, 6, 1, 5, 3, 7, 8, 12, 10, 14, 9, 13, 11, 15));
    WideLanes paired = {{(Doubles)_mm256_shuffle_epi8((__m256i)wide.part[0], order),
                         (Doubles)_mm256_shuffle_epi8((__m256i)wide.part[1], order)}};
    __m256i shares = (__m256i)(halves_of(sixteenths) * 255 + 16);
    return (SplitBytes){(Halves)_mm256_maddubs_epi16((__m256i)wide_low_words(paired), shares),
                        (Halves)_mm256_maddubs_epi16((__m256i)wide_high_words(paired), shares)};
#else
    SplitBytes low = lanes_split_bytes(wide_low_words(wide));
    SplitBytes high = lanes_split_bytes(wide_high_words(wide));
    Halves share = halves_of(sixteenths), rest = 16 - share;
    return (SplitBytes){low.even * rest + high.even * share, low.odd * rest + high.odd * share};
#endif
}

/* table[index] as the low word and table[index + 1] as the high one. */
static ALWAYS_INLINE WideLanes wide_look_up(const uint32_t *table, const uint32_t index[LANES])
{
    typedef uint64_t Pairs __attribute__((vector_size(4 * LANES)));
#define PAIR(lane) load_le64(table + index[lane])
    return WITH_AVX2(
        ((WideLanes){{(Doubles)(Pairs){PAIR(0), PAIR(1), PAIR(4), PAIR(5)},
                      (Doubles)(Pairs){PAIR(2), PAIR(3), PAIR(6), PAIR(7)}}}),
        ((WideLanes){{(Doubles)(Pairs){PAIR(0), PAIR(1)}, (Doubles)(Pairs){PAIR(2), PAIR(3)}}}));
#undef PAIR
}
