/* Random integer instructions of the 486, each with what Intel's manual says of its flags. */
#pragma once

#include "oracle/host.h"
#include "support/test.h"

typedef struct Instruction {
    uint8_t bytes[MAX_INSTRUCTION_BYTES];
    unsigned length;
    uint32_t reads, defines, undefines; /* flags */
    bool branch;
    bool piecemeal; /* processors differ in what a fault in the middle of it leaves */
    bool disputed;  /* AMD's and Intel's give different results */
} Instruction;

/* The context gives the code size, and CL for a shift. */
Instruction random_instruction(Random *random, const Context *context);

/* Often one that makes a valid address, or lies at the edge of a size's range. */
uint32_t random_value(Random *random);

/* The flags that a shift or rotate leaves undefined. `operation` is its reg field. */
uint32_t shift_undefines(unsigned operation, unsigned count, unsigned width);
