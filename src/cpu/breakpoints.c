#include "cpu/breakpoints.h"

#include "cpu/interrupt.h"

enum { ON_EXECUTE = 1 << 0, ON_WRITE = 1 << 1, ON_READ_OR_WRITE = 1 << 3 };

/* `kinds` has a bit for each value of DR7's R/W field that the access meets. */
static uint32_t matches(const Cpu *cpu, uint32_t linear, unsigned size, unsigned kinds)
{
    uint32_t found = 0, control = cpu->dr[7];
    for (unsigned i = 0; i < 4; i++) {
        unsigned kind = bits(control, DR7_KIND(i));
        uint32_t span = bits(control, DR7_LENGTH(i)), start = cpu->dr[i] & ~span;
        if (bits(control, DR7_ENABLE(i)) && bit(kinds, kind) &&
            (linear - start <= span || start - linear < size))
            found |= 1u << i;
    }
    return found;
}

void cpu_breakpoints_check_data(Cpu *cpu, uint32_t linear, unsigned size, bool write)
{
    cpu->debug_causes |= matches(cpu, linear, size, ON_READ_OR_WRITE | (write ? ON_WRITE : 0));
}

void cpu_breakpoints_check_code(Cpu *cpu)
{
    uint32_t found = matches(cpu, cpu->segments[CS].base + cpu->eip, 1, ON_EXECUTE);
    if (found)
        cpu_raise_debug(cpu, found);
}

void cpu_raise_debug(Cpu *cpu, uint32_t causes)
{
    cpu->dr[6] = (cpu->dr[6] & ~DR6_MATCHES) | causes;
    cpu->dr[7] &= ~DR7_DETECT;
    cpu_raise_fault(cpu, VECTOR_DEBUG);
}
