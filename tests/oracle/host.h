/*
 * The host's own CPU as an oracle. On x86-64 Linux a process can give itself 16- and 32-bit
 * segments, so the very bytes that the emulator runs can run here, with the same limits and faults.
 */
#pragma once

#include "base/bits.h"

enum { SEGMENT_BYTES = 0x10000, MAX_INSTRUCTION_BYTES = 15, OPCODE_HLT = 0xF4 };

/* The data segments overlap, so that an access through the wrong one shows. */
enum { DS_BASE = 0, ES_BASE = 0x123, SS_BASE = 0x456, GS_BASE = 0x789 };
enum { DATA_BYTES = SEGMENT_BYTES + 0x800 };

/* A program in ring 3, with segments of 64 KiB. */
typedef struct Context {
    bool code32, stack32;
    uint32_t registers[8], eip, eflags;
} Context;

enum { NO_FAULT = -1 };

/* Skips the test on a host that cannot do this. Returns the DATA_BYTES that the segments cover. */
uint8_t *host_open(void);
void host_close(void);

/* Runs one instruction at EIP, and returns the vector of its fault or NO_FAULT. */
int host_step(Context *context, const uint8_t *bytes, unsigned length, bool branch);
