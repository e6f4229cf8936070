/* Reaches inside the CPU, which the machine's headers keep closed. */
#pragma once

#include "cpu/cpu.h"

/* Before its first instruction. It does not look for an idle loop before `first_look`. */
void cpu_choose_shortcuts(Cpu *cpu, bool plain, Clock first_look);
