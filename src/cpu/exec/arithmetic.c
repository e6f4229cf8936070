/* Binary arithmetic and logic. */
#include "cpu/exec/exec.h"

void cpu_exec_alu(Cpu *cpu, const Insn *insn)
{
    bool writes = alu_writes(insn->variant);
    uint32_t a = cpu_read_dst(cpu, insn, writes), b = cpu_read_src(cpu, insn);
    uint32_t result = alu_binary(&cpu->flags, insn->variant, a, b, insn->size);
    if (writes)
        cpu_write_dst(cpu, insn, result);
}

void cpu_exec_unary(Cpu *cpu, const Insn *insn)
{
    uint32_t a = cpu_read_dst(cpu, insn, true);
    cpu_write_dst(cpu, insn, alu_unary(&cpu->flags, insn->variant, a, insn->size));
}

void cpu_exec_xadd(Cpu *cpu, const Insn *insn)
{
    uint32_t a = cpu_read_dst(cpu, insn, true);
    cpu_write_dst(cpu, insn, alu_add(&cpu->flags, a, cpu_read_src(cpu, insn), false, insn->size));
    if (insn->src != insn->dst)
        write_register(cpu, insn->src, a, insn->size);
}

void cpu_exec_cmpxchg(Cpu *cpu, const Insn *insn)
{
    uint32_t found = cpu_read_dst(cpu, insn, true), expected = read_register(cpu, EAX, insn->size);
    alu_subtract(&cpu->flags, expected, found, false, insn->size);
    cpu_write_dst(cpu, insn, found == expected ? cpu_read_src(cpu, insn) : found);
    write_register(cpu, EAX, found == expected ? read_register(cpu, EAX, insn->size) : found,
                   insn->size);
}

/* The upper half of a product or a dividend. */
static Operand upper_half(unsigned size)
{
    return size == 1 ? AH : EDX;
}

void cpu_exec_multiply(Cpu *cpu, const Insn *insn)
{
    bool is_signed = insn->op == OP_IMUL;
    unsigned size = insn->size;
    uint64_t product = alu_multiply(&cpu->flags, is_signed, read_register(cpu, EAX, size),
                                    cpu_read_src(cpu, insn), size);
    write_register(cpu, EAX, (uint32_t)product, size);
    write_register(cpu, upper_half(size), (uint32_t)(product >> 8 * size), size);
}

void cpu_exec_imul_short(Cpu *cpu, const Insn *insn)
{
    uint32_t a = insn->third == IMMEDIATE ? insn->immediate : cpu_read_dst(cpu, insn, false);
    cpu_write_dst(
        cpu, insn,
        (uint32_t)alu_multiply(&cpu->flags, true, a, cpu_read_src(cpu, insn), insn->size));
}

static uint64_t read_dividend(const Cpu *cpu, unsigned size)
{
    return (uint64_t)read_register(cpu, upper_half(size), size) << 8 * size |
           read_register(cpu, EAX, size);
}

static void write_division(Cpu *cpu, uint32_t quotient, uint32_t remainder, uint32_t divisor,
                           unsigned size)
{
    write_register(cpu, EAX, quotient, size);
    write_register(cpu, upper_half(size), remainder, size);
    /* The flags are undefined, but programs take a CPU that leaves them alone for a Cyrix. */
    alu_subtract(&cpu->flags, remainder, divisor, false, size);
}

void cpu_exec_div(Cpu *cpu, const Insn *insn)
{
    unsigned size = insn->size;
    uint32_t divisor = cpu_read_src(cpu, insn);
    uint64_t dividend = read_dividend(cpu, size);
    if (divisor == 0 || dividend / divisor > size_mask(size))
        cpu_raise_fault(cpu, VECTOR_DIVIDE);
    write_division(cpu, (uint32_t)(dividend / divisor), (uint32_t)(dividend % divisor), divisor,
                   size);
}

void cpu_exec_idiv(Cpu *cpu, const Insn *insn)
{
    unsigned size = insn->size;
    int64_t divisor = size_signed(cpu_read_src(cpu, insn), size);
    int64_t dividend = sign_extend(read_dividend(cpu, size), 16 * size);
    /* No divisor brings INT64_MIN into range, and -1 would trap the host. */
    if (divisor == 0 || dividend == INT64_MIN)
        cpu_raise_fault(cpu, VECTOR_DIVIDE);
    int64_t quotient = dividend / divisor;
    if (quotient != size_signed((uint32_t)quotient, size))
        cpu_raise_fault(cpu, VECTOR_DIVIDE);
    write_division(cpu, (uint32_t)quotient, (uint32_t)(dividend % divisor), (uint32_t)divisor,
                   size);
}

void cpu_exec_bound(Cpu *cpu, const Insn *insn)
{
    unsigned size = insn->size;
    int32_t lower = size_signed(cpu_read_src(cpu, insn), size);
    int32_t upper = size_signed(cpu_read_further(cpu, insn, size, size), size);
    int32_t value = size_signed(cpu_read_dst(cpu, insn, false), size);
    if (value < lower || value > upper)
        cpu_raise_fault(cpu, VECTOR_BOUND);
}
