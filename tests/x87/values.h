/* What the x87's tests share: running an opcode, and random values that favour the hard cases. */
#pragma once

#include "cpu/x87/format.h"
#include "support/test.h"

/* Opcodes are written as their two bytes. A memory form's address does not matter. */
#define MEMORY_FORM(first, reg) ((first) << 8 | (reg) << 3 | 6)

enum { SAVE_BYTES = X87_MAX_OPERAND_BYTES, CONTROL_DEFAULT = 0x037F };

X87Form form_of(unsigned code);

/* Runs an instruction with a 32-bit operand size in protected mode. Returns what it does. */
bool run(X87 *x87, unsigned code, void *operand);

void push(X87 *x87, Float80 value);
Float80 st(const X87 *x87, unsigned i);

/* An exponent near `near`, which is biased, has a good chance. */
Float80 random_float80(Random *random, unsigned near);
void random_operand(Random *random, X87Format format, uint8_t *operand);
