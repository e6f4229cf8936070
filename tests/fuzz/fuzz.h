/*
 * A fuzz target turns any bytes into a file or into what a guest does, and hands that to the
 * emulator. A crash, a hang, a leak or a sanitizer's report is a finding; a refusal is not.
 */
#pragma once

#include "support/test.h"

typedef struct Seeds {
    Bytes *list;
    size_t count;
} Seeds;

typedef struct FuzzTarget {
    /* Called once, first: makes valid inputs, and any files that `run` needs. */
    void (*prepare)(Seeds *seeds);
    /* Returns whether the input was accepted, as every seed must be. It may change the input. */
    bool (*run)(Bytes input);
    size_t max_bytes;
    unsigned quick_runs; /* about a second's worth under the sanitizers */
} FuzzTarget;

/* Starts a new seed, and adds to the newest. */
void seed_begin(Seeds *seeds);
void seed_put(Seeds *seeds, const void *data, size_t size);
void seeds_free(Seeds *seeds);
/* A whole seed whose first byte chooses among the target's parsers or machines. */
void seed_add(Seeds *seeds, uint8_t choice, const void *data, size_t size);
void seed_add_text(Seeds *seeds, uint8_t choice, const char *text);
/* At most `size` bytes from the start of a file that may be gzipped. */
void seed_add_file(Seeds *seeds, uint8_t choice, const char *path, size_t size);

/* Cut bytes, or a little-endian number, off the front. What is missing of a number is zero. */
Bytes take_bytes(Bytes *input, size_t size);
uint64_t take_number(Bytes *input, size_t size);

/* Writes a file in the scratch folder. */
Path file_of(const char *name, Bytes contents);

/* Makes it a finding that something which must work has failed. */
void must(bool ok, const Error *error);

/* Runs a copy of exactly that size, so that a read past its end is caught. */
bool fuzz_run(const FuzzTarget *target, const uint8_t *data, size_t size);

/* Exits if there is no such target. For NULL it lists them first. */
const FuzzTarget *fuzz_choose(const char *name);
