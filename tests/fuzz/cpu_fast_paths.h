/* Reaches inside the CPU, which the machine's headers keep closed. */
#pragma once

#include "cpu/cpu.h"

/* Before its first instruction. It does not look for an idle loop before `first_check`. */
void cpu_choose_fast_paths(Cpu *cpu, bool plain, Clock first_check);
