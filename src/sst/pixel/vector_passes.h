/*
 * The vector sources are compiled twice on x86: for the baseline, and with Z486XL_AVX2_PASS for
 * AVX2. Each pass gives their functions its own suffix, and callers choose at run time.
 */
#pragma once

#include "sst/pixel/batch.h"

#ifdef Z486XL_AVX2_PASS
#define THIS_PASS(name) name##_avx2
#else
#define THIS_PASS(name) name##_baseline
#endif

#ifdef Z486XL_HAS_AVX2_PASS
#define PASS_FOR(vectors, name) ((vectors) == VECTORS_AVX2 ? name##_avx2 : name##_baseline)
#else
#define PASS_FOR(vectors, name) name##_baseline
#endif

/* Declares both passes' versions of a function. */
#define VECTOR_FUNCTION(type, name, ...) type name##_baseline(__VA_ARGS__), name##_avx2(__VA_ARGS__)

VECTOR_FUNCTION(void, vector_shade, const BatchPlan *plan, PixelBatch *batch);
