#include "cpu_fast_paths.h"

#include "cpu/core.h"

void cpu_choose_fast_paths(Cpu *cpu, bool plain, Clock first_check)
{
    cpu->config.plain = plain;
    cpu->idle.next_check = first_check;
}
