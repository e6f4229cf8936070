/*
 * SpinalVoodoo's trace file, version 1 (SpinalVoodoo at 02d9118): a log of accesses to the card's
 * 16 MiB PCI window. docs/traces.md describes it. The structs are the file's own layout.
 */
#pragma once

#include "base/bits.h"

enum { TRACE_MAGIC = 0x564F4F44, TRACE_VERSION = 1, TRACE_MEMORY_MB = 4 };

typedef struct TraceHeader {
    uint32_t magic, version;
    uint32_t card_type, frame_buffer_mb, texture_mb, tmu_count;
    uint32_t pci_base, flags;
    uint64_t cpu_hz;
    uint32_t pci_hz;
    uint32_t record_count; /* 0 if the recorder did not finish */
    uint8_t reserved[16];
} TraceHeader;

typedef enum {
    RECORD_REGISTER_WRITE_32 = 0,
    RECORD_REGISTER_WRITE_16 = 1,
    RECORD_LFB_WRITE_32 = 2,
    RECORD_LFB_WRITE_16 = 3,
    RECORD_TEXTURE_WRITE = 4,
    RECORD_REGISTER_READ_32 = 6,
    RECORD_REGISTER_READ_16 = 7,
    RECORD_LFB_READ_32 = 8,
    RECORD_LFB_READ_16 = 9,
    RECORD_SWAP_MARKER = 11,
} TraceRecordType;

typedef struct TraceRecord {
    uint32_t first_time, last_time;
    uint8_t type, padding[3];
    uint32_t address, data;
    uint32_t repetitions; /* 0 means 1 */
} TraceRecord;

_Static_assert(sizeof(TraceHeader) == 64 && sizeof(TraceRecord) == 24, "the file's layout");

/* The three regions of the window. */
enum { WINDOW_REGISTERS = 0, WINDOW_LFB = 4 << 20, WINDOW_TEXTURE = 8 << 20 };

enum { LANES_LOW = 0x3, LANES_HIGH = 0xC, LANES_ALL = 0xF };

/* The registers that a host must know. */
enum {
    HOST_STATUS = 0x000,
    HOST_TRIANGLE_CMD = 0x080,
    HOST_FTRIANGLE_CMD = 0x100,
    HOST_FBZ_MODE = 0x110,
    HOST_NOP_CMD = 0x120,
    HOST_FASTFILL_CMD = 0x124,
    HOST_SWAPBUFFER_CMD = 0x128,
    HOST_INIT_FIRST = 0x200,
    HOST_V_RETRACE = 0x204,
    HOST_VIDEO_DIMENSIONS = 0x20C,
    HOST_INIT_LAST = 0x2FC,
    HOST_NO_REGISTER = 0x400,
};

/* The register at an offset in the window, less the chip field and the wrap bits. */
static inline uint32_t host_register(uint32_t offset)
{
    return offset < WINDOW_LFB ? bits(offset, 9, 2) << 2 : HOST_NO_REGISTER;
}

static inline bool host_register_is_triangle(uint32_t reg)
{
    return reg == HOST_TRIANGLE_CMD || reg == HOST_FTRIANGLE_CMD;
}

/* As host_register(), but none if the chip field keeps a write from reaching one of those listed
 * above. */
static inline uint32_t host_register_reached(uint32_t offset)
{
    uint32_t reg = host_register(offset);
    bool in_tmu = host_register_is_triangle(reg) || reg == HOST_NOP_CMD;
    bool reached = bits(offset, 13, 10) == 0 || bit(offset, 10) || (in_tmu && bit(offset, 11));
    return reached ? reg : HOST_NO_REGISTER;
}

static inline bool host_register_is_init(uint32_t reg)
{
    return reg >= HOST_INIT_FIRST && reg <= HOST_INIT_LAST;
}

static inline bool host_register_is_command(uint32_t reg)
{
    return host_register_is_triangle(reg) || reg == HOST_NOP_CMD || reg == HOST_FASTFILL_CMD ||
           reg == HOST_SWAPBUFFER_CMD;
}
