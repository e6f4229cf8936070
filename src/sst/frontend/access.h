/* The host's accesses, and the jobs that the front end makes of them for the FBI and the TMU. */
#pragma once

#include "sst/pixel/draw.h"

/* The card's 16 MiB begin with the registers. */
enum { LFB_WINDOW = 4 << 20, TEXTURE_WINDOW = 8 << 20, WINDOW_BYTES = 16 << 20 };

typedef struct SstAccess {
    uint64_t number; /* reads and writes are counted together */
    uint32_t offset, data;
    uint8_t lanes; /* the byte enables */
    uint8_t reg;   /* the register that the address names, even outside the registers' region */
} SstAccess;

/* The one read that can be outstanding. */
typedef struct HostRead {
    bool open;       /* until the host has been given the answer */
    Clock answered;  /* CLOCK_NEVER while an LFB read waits for memory */
    uint64_t number; /* of the access */
    uint32_t offset, data;
} HostRead;

/* A job is one piece of work for the FBI or the TMU. Each unit does one at a time. */
typedef enum { JOB_COMMAND, JOB_LFB_WRITE, JOB_LFB_READ, JOB_UPLOAD } RenderJobKind;

typedef struct RenderJob {
    RenderJobKind kind;
    const SstAccess *access;
    const Registers *registers; /* for a command, as they were when it left the FIFO */
    DrawState *state;
    unsigned displayed;
} RenderJob;

void accesses_serialize(SstAccess *accesses, size_t count, State *state, const char *name);

static inline bool access_is_register(const SstAccess *access)
{
    return access->offset < LFB_WINDOW;
}

static inline bool access_is_lfb(const SstAccess *access)
{
    return access->offset >= LFB_WINDOW && access->offset < TEXTURE_WINDOW;
}

static inline bool access_is_texture(const SstAccess *access)
{
    return access->offset >= TEXTURE_WINDOW;
}

static inline bool access_is_swap(const SstAccess *access)
{
    return access->reg == REG_SWAPBUFFER_CMD && access_is_register(access) &&
           register_selected(access->reg, access->offset);
}

static inline bool access_is_triangle(const SstAccess *access)
{
    return access_is_register(access) &&
           (access->reg == REG_TRIANGLE_CMD || access->reg == REG_FTRIANGLE_CMD);
}
