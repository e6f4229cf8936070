#include "cpu_shortcuts.h"

#include "cpu/core.h"

void cpu_choose_shortcuts(Cpu *cpu, bool plain, Clock first_look)
{
    cpu->config.plain = plain;
    cpu->idle.next_look = first_look;
}
