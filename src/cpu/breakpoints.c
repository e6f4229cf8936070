#include "cpu/breakpoints.h"

#include "cpu/interrupt.h"

enum { ON_EXECUTE = 1 << 0, ON_WRITE = 1 << 1, ON_READ_OR_WRITE = 1 << 3 };

/* `kinds` has a bit for each value of DR7's R/W field that the access meets. */
static uint32_t matches(const Cpu *cpu, uint32_t linear, unsigned size, unsigned kinds)
{
    uint32_t found = 0, control = cpu->dr[7];
    for (unsigned i = 0; i < 4; i++) {
        unsigned kind = bits(control, 17 + 4 * i, 16 + 4 * i);
        uint32_t span = bits(control, 19 + 4 * i, 18 + 4 * i), start = cpu->dr[i] & ~span;
        if (bits(control, 2 * i + 1, 2 * i) && bit(kinds, kind) &&
            (linear - start <= span || start - linear < size))
            found |= 1u << i;
    }
    return found;
}

void breakpoints_check_data(Cpu *cpu, uint32_t linear, unsigned size, bool write)
{
    cpu->debug_causes |= matches(cpu, linear, size, ON_READ_OR_WRITE | (write ? ON_WRITE : 0));
}

void breakpoints_check_code(Cpu *cpu)
{
    uint32_t found = matches(cpu, cpu->segments[CS].base + cpu->eip, 1, ON_EXECUTE);
    if (found)
        raise_debug(cpu, found);
}

void raise_debug(Cpu *cpu, uint32_t causes)
{
    cpu->dr[6] = (cpu->dr[6] & ~DR6_MATCHES) | causes;
    cpu->dr[7] &= ~DR7_DETECT;
    raise_fault(cpu, VECTOR_DEBUG);
}
