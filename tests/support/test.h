/* cmocka, and what many tests need beside it. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/state.h"

/* A seeded generator (SplitMix64), so that every run of a property test is the same. */
typedef struct Random {
    uint64_t state;
} Random;

uint64_t random_next(Random *random);
uint32_t random_below(Random *random, uint32_t limit);

typedef struct Path {
    char text[1024];
} Path;

/* A file in a folder of this process's own, which is removed at exit. */
Path scratch_path(const char *name);

/* A file under $Z486XL_SOFTWARE. Without it the test is skipped, and says why. */
Path software_path(const char *name);

/* The same for the RTL's goldens: $Z486XL_GOLDENS, or else ../shared beside the sources. */
Path goldens_path(const char *name);

/* Skips the running test, and says why. */
void skip_because(const char *format, ...) PRINTF_LIKE(1, 2);

/* Saves one block and loads the result into another, as a saved state would. */
typedef void SerializeFn(void *block, State *state);
void copy_through_state(SerializeFn *serialize, void *from, void *to);
uint32_t crc_of_state(SerializeFn *serialize, void *block);
