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
