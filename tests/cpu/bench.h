/* The CPU on a bench of its own: RAM, a ROM, a port that prints, and a slow device window. */
#pragma once

#include "cpu/core.h"
#include "support/test.h"

enum {
    BENCH_RAM_BYTES = 4 << 20,
    BENCH_ROM_BYTES = 0x10000,
    BENCH_CODE = 0x1000,
    BENCH_MAX_MARKERS = 1024,
    BENCH_DDR_CLK = 28,
    BENCH_VECTOR = 0x20,
    BENCH_SLOW_PORT = 0x42, /* counts up, once in so many clocks */
    BENCH_SLOW_PORT_CLK = 5003,
};

#define BENCH_WINDOW 0xE0000000u

#define LE32(value) (value) & 0xFF, (value) >> 8 & 0xFF, (value) >> 16 & 0xFF, (value) >> 24

typedef struct Bench {
    Cpu *cpu;
    Memory memory;
    Scheduler scheduler;
    Log log;

    char *text; /* written to port E9 */
    size_t text_length, text_room;
    uint8_t post;                     /* the last byte written to port 190 */
    Clock markers[BENCH_MAX_MARKERS]; /* when port 80 was written */
    unsigned marker_count;

    bool has_slow_port; /* otherwise every port reads as all ones */
    unsigned polls;
    Clock last_poll;

    Event timer; /* raises the interrupt line, every timer_period clocks */
    Clock timer_period;
    unsigned interrupts;

    uint32_t window[16];
    Clock window_delay;
} Bench;

CpuConfig bench_config(Timing timing);

/* `rom` is 64 KiB for F0000, or NULL. */
Bench *bench_create(CpuConfig config, const uint8_t *rom);
Bench *bench_from_rom_file(CpuConfig config, const char *path);
void bench_destroy(Bench *bench);

/* Puts code at 0:BENCH_CODE and points the CPU at it, in real mode, with the stack just below. */
void bench_load(Bench *bench, const void *code, size_t size);

/* Goes on in 32-bit protected mode, with flat segments and no tables. */
void bench_go_flat(Bench *bench);

void bench_start_timer(Bench *bench, Clock period);

/* Fails the test unless the CPU halts with interrupts off within that many clocks. */
void bench_run_to_halt(Bench *bench, Clock most);

void bench_serialize(void *context, State *state);
