/* What a device under test is plugged into. */
#pragma once

#include "support/test.h"

#include "base/line.h"
#include "base/log.h"
#include "base/scheduler.h"
#include "media/disk.h"

enum { BENCH_PINS = 4 };

typedef struct Bench {
    Scheduler scheduler;
    Log log;
    bool level[BENCH_PINS];
    unsigned rises[BENCH_PINS];
    Clock rose_at[BENCH_PINS];
} Bench;

void bench_init(Bench *bench);
Line bench_line(Bench *bench, unsigned pin);
void bench_wait(Bench *bench, Clock clocks);
/* Runs to the next event, which there must be. */
void bench_next_event(Bench *bench);

/* A rig is a struct that starts with its Bench. */
typedef struct RigKind {
    size_t size;
    void (*build)(void *rig);
    void (*destroy)(void *rig); /* may be NULL */
    SerializeFn *serialize;
    /* Does one random thing to the device, and returns what the guest saw. */
    uint32_t (*poke)(void *rig, Random *random);
    Clock longest_wait;
} RigKind;

/*
 * Under random traffic, a rig that is saved and loaded again and again sees what one that never
 * stops sees, and a state with a damaged byte is refused or harmless.
 */
void bench_check_saving(const RigKind *kind);

/* A disk in memory, of at most 2880 sectors, each of which is filled with its own number. */
Disk *bench_open_disk(Bench *bench, DiskKind kind, uint32_t sectors);
