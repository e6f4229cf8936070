/* Fast timing: each instruction has one cost, whatever is around it and wherever its data lies. */
#pragma once

#include "cpu/blocks.h"

enum { FIXED_JUMP_CYCLES = 3 };

static inline uint32_t fixed_block_cycles(const Insn *last, bool jumped)
{
    return last->fixed_cycles + (jumped ? FIXED_JUMP_CYCLES : 0u);
}
