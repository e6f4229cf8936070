/* Reads the MOO files of Daniel Balsom's SingleStepTests, as far as the 80286 set needs. */
#pragma once

#include "base/file.h"

/* In the file's order. */
enum {
    MOO_AX,
    MOO_BX,
    MOO_CX,
    MOO_DX,
    MOO_CS,
    MOO_SS,
    MOO_DS,
    MOO_ES,
    MOO_SP,
    MOO_BP,
    MOO_SI,
    MOO_DI,
    MOO_IP,
    MOO_FLAGS,
    MOO_REGISTERS
};

typedef struct MooState {
    uint16_t registers[MOO_REGISTERS];
    const uint8_t *ram; /* see moo_address() and moo_byte() */
    unsigned ram_count;
} MooState;

typedef struct MooCase {
    uint32_t index;
    const uint8_t *bytes; /* the instruction, then a HLT */
    unsigned length;
    MooState initial, final; /* the final one lists only the memory that was written */
    int vector;              /* of an exception or interrupt, or -1 */
} MooCase;

/* What is left of a file, or of a chunk in it. */
typedef struct MooCursor {
    const uint8_t *next, *end;
} MooCursor;

/* Unpacks a gzipped file. */
Bytes moo_read(const char *path);
bool moo_next_case(MooCursor *file, MooCase *test);

static inline uint32_t moo_address(const MooState *state, unsigned i)
{
    return load_le32(state->ram + 5 * i);
}

static inline uint8_t moo_byte(const MooState *state, unsigned i)
{
    return state->ram[5 * i + 4];
}
