/*
 * What instructions tell the timing model: the memory that they touched, and the few other facts
 * on which a cost depends. They know nothing else of it.
 */
#pragma once

#include "cpu/blocks.h"

/* A block of the greediest instructions fits. */
enum { MAX_REPORTED = 1024 };

enum { QUIRK_CROSSES = 1 << 0, QUIRK_DIRTIES_PAGE = 1 << 1 };

typedef struct Access {
    uint32_t linear, physical;
    union {
        struct {
            uint8_t insn;       /* its number in its block */
            uint8_t region : 4; /* for a load, ROM counts as RAM */
            uint8_t quirks : 4;
        };
        uint16_t summary;
    };
    uint8_t size, unused;
    uint32_t overwritten; /* the bytes that a store to RAM replaced */
} Access;

/* Of an access with no quirk. */
static inline uint16_t access_summary(unsigned insn, Region region)
{
    return (uint16_t)(insn | region << 8);
}

static inline bool crosses_dword(uint32_t address, unsigned size)
{
    return address % 4 + size > 4;
}

enum {
    FACT_COUNT = 0x7F, /* bits scanned, places rotated, words copied, the byte that SETcc stored */
    FACT_WIDE_PORT = 1 << 7, /* the IDE's data port, the one that is not served a byte at a time */
    FACT_NO_ELEMENTS = 1 << 8,
    FACT_NULL_SELECTOR = 1 << 9,
    FACT_CALL_GATE = 1 << 10,
    FACT_RING_CHANGE = 1 << 11,
    FACT_V86 = 1 << 12, /* entered or left */
    FACT_TASK_SWITCH = 1 << 13,
    FACT_IO_BITMAP = 1 << 14,
};

typedef struct AccessList {
    Access *end; /* NULL when nobody wants to know */
    const Access *unread;
    Access entries[MAX_REPORTED + 1];
} AccessList;

typedef struct Reports {
    uint16_t facts[BLOCK_MAX_INSNS];
    bool any_facts;
    bool dirtied_page; /* for the store that is about to be reported */
    AccessList loads, stores;
    Access spill; /* the part of a store that fell in a second page; its size is 0 if none did */
} Reports;
