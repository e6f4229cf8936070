/*
 * The timing model is trace-driven. Instructions record their memory accesses here as they run,
 * and the few run-time values on which a cost depends. The model reads them after the block.
 */
#pragma once

#include "cpu/blocks.h"

/* Enough for a block of the instructions that make the most accesses. */
enum { MAX_TRACED = 1024 };

enum { ACCESS_CROSSES = 1 << 0, ACCESS_DIRTIES_PAGE = 1 << 1 };

typedef struct CpuAccess {
    uint32_t linear, physical;
    union {
        struct {
            uint8_t insn;       /* its number in its block */
            uint8_t region : 4; /* for a load, ROM counts as RAM */
            uint8_t flags : 4;
        };
        uint16_t summary;
    };
    uint8_t size, unused;
    uint32_t overwritten; /* the bytes that a store to RAM replaced */
} CpuAccess;

/* CpuAccess.summary of an access with no flag. */
static inline uint16_t access_summary(unsigned insn, Region region)
{
    return (uint16_t)(insn | region << 8);
}

static inline bool crosses_dword(uint32_t address, unsigned size)
{
    return address % 4 + size > 4;
}

/* ExecTrace.dynamic: what chooses an instruction's path through its microcode at run time. */
enum {
    DYNAMIC_COUNT = 0x7F, /* bits scanned or rotated, words copied, segments nulled, a condition, or
                             a port's bytes in a second dword */
    DYNAMIC_WIDE_PORT =
        1 << 7, /* the IDE's data port, the one that is not served a byte at a time */
    DYNAMIC_NO_ELEMENTS = 1 << 8,
    DYNAMIC_NULL_SELECTOR = 1 << 9,
    DYNAMIC_CALL_GATE = 1 << 10,
    DYNAMIC_RING_CHANGE = 1 << 11,
    DYNAMIC_V86 = 1 << 12, /* entered or left */
    DYNAMIC_TASK_SWITCH = 1 << 13,
    DYNAMIC_IO_BITMAP = 1 << 14,
    DYNAMIC_TRAP_GATE = 1 << 15,
};

typedef struct AccessList {
    CpuAccess *end; /* NULL under fast timing, which keeps no trace */
    const CpuAccess *unread;
    CpuAccess entries[MAX_TRACED + 1];
} AccessList;

enum { FLUSHED_NOTHING = 1 << 20, FLUSHED_ALL };

typedef struct ExecTrace {
    uint16_t dynamic[BLOCK_MAX_INSNS];
    bool needs_clearing;   /* `dynamic` or `spill` has been set */
    bool dirtied_page;     /* for the store that is about to be traced */
    uint32_t flushed_page; /* of the TLB, or one of the two below */
    AccessList loads, stores;
    CpuAccess spill; /* the part of a store that fell in a second page; its size is 0 if none did */
} ExecTrace;
