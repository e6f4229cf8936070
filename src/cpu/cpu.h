/*
 * The z486 as the machine sees it: a 486DX without CPUID, with its x87, its caches and the L2.
 *
 * The CPU leads. cpu_run() moves the scheduler along with it, so every pin below is called with
 * the scheduler at the clock of the access and with all earlier events fired.
 */
#pragma once

#include "base/counters.h"
#include "base/log.h"
#include "base/param.h"
#include "base/scheduler.h"
#include "mem/memory.h"
#include "mem/memory_port.h"

typedef enum { CPU_PROFILE_XL, CPU_PROFILE_2026_08 } CpuProfile;

/* The instruction set and identity. Both have the z486's timing. */
typedef enum { CPU_486, CPU_PENTIUM } CpuModel;

typedef struct CpuParams {
    uint32_t l1_code_kib, l1_data_kib, tlb_entries, store_queue;
    uint32_t l2_kib, l2_hit, l2_miss, bus_extra, rmw_reread;
    uint32_t wide_decode, predict_jumps, no_interlocks, one_step, x87_direct, x87_one_step;
    uint32_t rules_off; /* for tests, with no option: rules (timing/rules.h) to leave out */
} CpuParams;

extern const Param cpu_params[];

typedef struct CpuConfig {
    Timing timing;
    CpuModel model;
    CpuProfile profile;
    uint32_t mhz; /* 100 on the board */
    CpuParams params;

    bool plain; /* turns off every fast path: see docs/cpu.md */
} CpuConfig;

typedef struct CpuPins {
    void *context;

    /* Ports, 1, 2 or 4 bytes at once. A write arrives between instructions, as it completes. */
    uint32_t (*port_read)(void *context, uint16_t port, unsigned size);
    void (*port_write)(void *context, uint16_t port, unsigned size, uint32_t value);

    /*
     * For a port whose byte has just been read: before which clock reading it again gives the same
     * and changes nothing, if no event or write comes first. 0 is always a safe answer.
     */
    Clock (*port_steady)(void *context, uint16_t port);

    /* The INTA cycles. Returns the vector. */
    uint8_t (*acknowledge)(void *context);

    /* FERR#, which only the Pentium drives. May be NULL. */
    void (*x87_error)(void *context, bool level);

    /*
     * One dword of the device window, offered from a clock on. Returns the clock in which a write
     * was accepted or a read answered, or CLOCK_NEVER if that is not before `limit`; the same
     * access is then offered again, with a later limit.
     */
    Clock (*window_write)(void *context, Clock offered, Clock limit, uint32_t offset, uint32_t data,
                          unsigned lanes);
    Clock (*window_read)(void *context, Clock offered, Clock limit, uint32_t offset,
                         uint32_t *data);

    MemoryPort ddr;
} CpuPins;

typedef struct Cpu Cpu;

Cpu *cpu_create(const CpuConfig *config, const CpuPins *pins, Memory *memory, Scheduler *scheduler,
                Log *log);
void cpu_destroy(Cpu *cpu);

/* Load the memory and the scheduler first. Under another configuration the caches start cold, and
 * that is logged. */
void cpu_serialize(Cpu *cpu, State *state);

/*
 * Runs until the scheduler stands at `until`, and returns true. With `stop_on_halt` it returns
 * false at the clock at which the CPU has halted with interrupts off. It also does where an
 * observer ends the run sooner.
 */
bool cpu_run(Cpu *cpu, Clock until, bool stop_on_halt);

/* These may be called from an event, from a port write, or between runs. */
void cpu_set_interrupt(Cpu *cpu, bool level);
void cpu_reset(Cpu *cpu);
/* IGNNE#: the x87 carries on past its present error, until the program clears that. */
void cpu_ignore_x87_error(Cpu *cpu);
/* Port 8888's brake: the rate to run at, or 0 for the configured one. */
void cpu_throttle(Cpu *cpu, uint32_t mhz);

/* Puts "instructions", and the groups "cpu" and "l2". */
void cpu_counters(Cpu *cpu, const Counters *counters);
