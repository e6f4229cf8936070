/* The guest's memory, as bytes and as instructions. Addresses are linear. */
#pragma once

#include "session/target.h"

void view_memory(const Cpu *cpu, uint32_t address, uint32_t bytes, FILE *out);
/* In the CPU's present mode. */
void view_code(const Target *target, uint32_t address, uint32_t count, FILE *out);
