/* From bytes to an Insn. */
#pragma once

#include "cpu/insn.h"

enum { MAX_INSN_BYTES = 15 };

/* All that an instruction's meaning and cost depend on, beside its bytes. */
typedef enum {
    MODE_CODE32 = 1 << 0,
    MODE_DESCRIPTORS = 1 << 1, /* protected, and not V86 */
    MODE_PROTECTED = 1 << 2,   /* V86 too */
    MODE_PAGED = 1 << 3,
    MODE_PENTIUM = 1 << 4,
} CodeMode;

/* Returns false if the instruction runs past the `available` bytes. Leaves Insn.run unset. */
bool cpu_decode(Insn *insn, const uint8_t *bytes, unsigned available, unsigned mode);

/* The name of an instruction that a Pentium adds, or NULL. */
const char *cpu_pentium_opcode_name(const Insn *insn);
/* The same for one that came with a later processor. */
const char *cpu_later_opcode_name(const Insn *insn);
