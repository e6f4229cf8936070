/*
 * The Voodoo alone, a clock at a time, as a reference for a test bench. It has the memory and the
 * retrace that a replay gives it. Voodoos share nothing, so each may run on a thread of its own.
 */
#ifndef Z486XL_VOODOO_H
#define Z486XL_VOODOO_H

#include "z486xl/common.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct Z486xlVoodoo Z486xlVoodoo;

/* Just after reset, with the init registers unlocked. The configuration is copied. */
Z486xlVoodoo *z486xl_voodoo_create(const Z486xlConfig *config, Z486xlError *error);
void z486xl_voodoo_destroy(Z486xlVoodoo *voodoo);

/* Starts again at clock 0, with empty memories. An observer stays. */
void z486xl_voodoo_reset(Z486xlVoodoo *voodoo);

/* Resets, and then loads SpinalVoodoo's state.bin. A failure changes nothing. */
bool z486xl_voodoo_load_state(Z486xlVoodoo *voodoo, const char *path, Z486xlError *error);

/* The number of the clock that the next tick carries out, from 0. */
uint64_t z486xl_voodoo_clock(const Z486xlVoodoo *voodoo);

/* Whether work is queued or under way as that clock starts: bit 9 of the status register. */
bool z486xl_voodoo_busy(const Z486xlVoodoo *voodoo);

/* What the host holds out in a clock: one dword of the card's 16 MiB. */
typedef struct Z486xlVoodooAccess {
    bool write;
    uint8_t lanes;   /* of a write: bit n enables byte n */
    uint32_t offset; /* in bytes; only bits 23:2 count */
    uint32_t data;   /* of a write */
} Z486xlVoodooAccess;

/* What the port does in a clock. */
typedef struct Z486xlVoodooReply {
    bool accepted; /* the access is taken; one that is not leaves no trace */
    bool answered; /* the read that was accepted last has its data */
    uint32_t data; /* 0 unless answered */
} Z486xlVoodooReply;

/*
 * Carries out one clock. `access` is NULL if the host offers none. After a read, nothing is
 * accepted until the clock after its answer.
 */
Z486xlVoodooReply z486xl_voodoo_tick(Z486xlVoodoo *voodoo, const Z486xlVoodooAccess *access);

/*
 * These three equal a loop of ticks, and are much quicker. The first offers an access until it is
 * accepted, and returns a read's answer, or 0. It drops the answer to a read that a tick left open.
 */
uint32_t z486xl_voodoo_access(Z486xlVoodoo *voodoo, const Z486xlVoodooAccess *access);
void z486xl_voodoo_run(Z486xlVoodoo *voodoo, uint64_t clocks);
void z486xl_voodoo_run_until_idle(Z486xlVoodoo *voodoo);

/* The card's two memories, of 8 MiB each. */
typedef enum { Z486XL_MEMORY_FRAME_BUFFER, Z486XL_MEMORY_TEXTURE } Z486xlMemory;

/* These take no clocks. They fail past a memory's end, and a write fails while the card is busy. */
bool z486xl_voodoo_read_memory(Z486xlVoodoo *voodoo, Z486xlMemory memory, uint32_t offset,
                               void *data, size_t size, Z486xlError *error);
bool z486xl_voodoo_write_memory(Z486xlVoodoo *voodoo, Z486xlMemory memory, uint32_t offset,
                                const void *data, size_t size, Z486xlError *error);

/*
 * Receives one event, as a line of an event log has it (docs/traces.md): its clock, its name, such
 * as "retire", and its values between tabs. It must not call the Voodoo.
 */
typedef void Z486xlEventFn(void *user, uint64_t clock, const char *name, const char *values);

/* NULL stops it. Observing never changes a run, but exact timing then takes its slow path. */
void z486xl_voodoo_observe(Z486xlVoodoo *voodoo, Z486xlEventFn *event, void *user);

typedef enum {
    Z486XL_BUFFER_DISPLAYED,
    Z486XL_BUFFER_BACK,
    Z486XL_BUFFER_AUX, /* depth or alpha */
} Z486xlBuffer;

/* A buffer where it lies in the card's memory. It is valid until the Voodoo is next ticked. */
typedef struct Z486xlPixels {
    unsigned width, height;
    size_t stride;          /* in pixels, from one row to the next */
    const uint16_t *pixels; /* colours are RGB565; the top row is first */
} Z486xlPixels;

/* As the init registers lay it out. Its contents are the RTL's in any clock that is not busy. */
Z486xlPixels z486xl_voodoo_buffer(Z486xlVoodoo *voodoo, Z486xlBuffer buffer);

/* The device's own numbers in a replay's report, by the same names. */
void z486xl_voodoo_counters(Z486xlVoodoo *voodoo, Z486xlCounterFn *counter, void *user);

#ifdef __cplusplus
}
#endif

#endif
