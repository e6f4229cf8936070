/* What the z486's decoder and its chaining logic see of an instruction: the RTL's dec_entry_t. */
#pragma once

#include "cpu/insn.h"
#include "cpu/timing/rules.h"

/* The decoder holds this many instructions beyond the one that is executing. */
enum { LOOK_AHEAD = 2 };

/* A result that reaches the register file a clock after its instruction's last step. */
typedef enum { LATE_NEVER, LATE_LOAD, LATE_SHIFT } LateResult;

/* Sets of registers have a bit each; AL, AH and EAX are one. */
typedef struct DecodeEntry {
    uint8_t length, prefixes;
    uint8_t structure_bytes;     /* up to the end of the opcode and the ModRM byte */
    uint8_t first_literal_bytes; /* up to the end of what D2 can take in one clock */
    bool has_sib, second_d2_clock;
    bool stops_fetch;          /* a relative JMP or CALL */
    bool split_ea;             /* it has a base, an index and a displacement */
    bool early_load, fast_rmw; /* it needs the load pipe */
    bool locked;               /* or has a REP prefix, which the RTL keeps in the same field */
    uint8_t address_registers,
        modrm_registers; /* the second even if the ModRM byte names a register */
    bool uses_stack;

    /* The rest is only for hardwired instructions, which alone can chain. */
    bool hardwired;
    uint8_t data_registers, result;
    uint8_t watched_registers; /* against results that are still on their way */
    bool reads_carry, is_jcc, writes_flags;
    bool prestarts; /* it can be launched in the first step of a shift of another register */
    uint8_t late;
} DecodeEntry;

DecodeEntry cpu_decode_entry(const Insn *insn, RtlRules rules);
