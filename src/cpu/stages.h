/*
 * What each stage of the CPU's pipeline holds, clock by clock, under exact timing. While a watcher
 * is attached the memo is not used: the run is the same, only slower. Otherwise this costs nothing.
 */
#pragma once

#include "cpu/cpu.h"
#include "cpu/timing/counters.h"

typedef enum {
    CPU_STAGE_FETCH,
    CPU_STAGE_D1,
    CPU_STAGE_D2,
    CPU_STAGE_EXECUTE,
    CPU_STAGE_DATA_PORT,
    CPU_STAGE_STORE_QUEUE,
    CPU_STAGE_X87,
    CPU_STAGES
} CpuStage;

/* "d1" */
extern const char *const cpu_stage_names[CPU_STAGES];

typedef struct CpuStageState {
    const char *state; /* "idle", "working", or what it waits for */
    bool stalled, holds;
    uint32_t linear; /* of the instruction that it holds; for the fetcher, of the line */
} CpuStageState;

enum { CPU_NO_REGISTER = -1 };

typedef struct CpuClock {
    Clock clock;
    CpuStageState stages[CPU_STAGES];
    CpuReason reason; /* that the report counts it under */
    bool issues;      /* D2's instruction executes from the next clock on */
    unsigned queued_stores;

    int awaited;       /* the register for which D2's instruction waits, or CPU_NO_REGISTER */
    uint32_t producer; /* the instruction that writes it */

    /* The code segment. These are set only while a CpuObserver is attached too. */
    uint16_t cs;
    uint32_t cs_base;
    bool code32;
} CpuClock;

/*
 * An instruction's clocks are told as it begins, so they may lie ahead of the machine's. Once
 * nothing changes in a halt or a wait for the Voodoo, the rest of it is left out.
 */
typedef struct CpuClockWatcher {
    void *user;
    void (*clock)(void *user, const CpuClock *clock); /* NULL to stop */
} CpuClockWatcher;

/* Between runs. A loaded state has no watcher. */
void cpu_watch_clocks(Cpu *cpu, CpuClockWatcher watcher);

/* For the CPU's own files. The model keeps no addresses of issued instructions, so this does. */
typedef struct CpuClockWatch {
    CpuClockWatcher watcher;
    bool has_issued;
    uint32_t executing, producers[8];
    uint32_t x87_user, x87_latest; /* whose work the x87 does, and the last to issue */
    uint64_t x87_done;             /* the cycle in which the work of x87_user ends */
} CpuClockWatch;
