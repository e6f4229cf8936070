/*
 * Strings and ports. With REP an instruction does one element and points EIP back at itself, so
 * that interrupts, faults and stops fall between elements with no further care.
 */
#include "cpu/exec/exec.h"
#include "cpu/task.h"

enum { PORT_IDE0_DATA = 0x1F0, PORT_IDE1_DATA = 0x170 };

static uint32_t read_at_si(Cpu *cpu, const Insn *insn)
{
    return cpu_read_memory(cpu, insn->segment, cpu->esi & insn->address_mask, insn->size);
}

static uint32_t read_at_di(Cpu *cpu, const Insn *insn)
{
    return cpu_read_memory(cpu, ES, cpu->edi & insn->address_mask, insn->size);
}

static void write_at_di(Cpu *cpu, const Insn *insn, uint32_t value)
{
    cpu_write_memory(cpu, ES, cpu->edi & insn->address_mask, value, insn->size);
}

static void advance(const Cpu *cpu, const Insn *insn, uint32_t *index)
{
    uint32_t step = insn->size;
    *index = add_within(*index, cpu->eflags & FLAG_DF ? -step : step, insn->address_mask);
}

static void run_element(Cpu *cpu, const Insn *insn, Executor *element)
{
    if (!insn->repeat) {
        element(cpu, insn);
        return;
    }
    bool more = cpu->ecx & insn->address_mask;
    if (more) {
        element(cpu, insn);
        cpu->ecx = add_within(cpu->ecx, -1u, insn->address_mask);
        more = cpu->ecx & insn->address_mask;
        if (insn->op == OP_CMPS || insn->op == OP_SCAS)
            more &= flag_zf(&cpu->flags) == (insn->repeat == REPEAT_WHILE_ZERO);
    } else {
        trace_dynamic(cpu, DYNAMIC_NO_ELEMENTS);
    }
    cpu->repeating = more;
    if (more)
        cpu->eip = cpu->restart_eip;
}

static void move_element(Cpu *cpu, const Insn *insn)
{
    write_at_di(cpu, insn, read_at_si(cpu, insn));
    advance(cpu, insn, &cpu->esi);
    advance(cpu, insn, &cpu->edi);
}

static void compare_element(Cpu *cpu, const Insn *insn)
{
    uint32_t b = read_at_di(cpu, insn);
    alu_subtract(&cpu->flags, read_at_si(cpu, insn), b, false, insn->size);
    advance(cpu, insn, &cpu->esi);
    advance(cpu, insn, &cpu->edi);
}

static void store_element(Cpu *cpu, const Insn *insn)
{
    write_at_di(cpu, insn, cpu->eax);
    advance(cpu, insn, &cpu->edi);
}

static void load_element(Cpu *cpu, const Insn *insn)
{
    write_register(cpu, EAX, read_at_si(cpu, insn), insn->size);
    advance(cpu, insn, &cpu->esi);
}

static void scan_element(Cpu *cpu, const Insn *insn)
{
    uint32_t found = read_at_di(cpu, insn);
    alu_subtract(&cpu->flags, read_register(cpu, EAX, insn->size), found, false, insn->size);
    advance(cpu, insn, &cpu->edi);
}

static uint16_t permitted_port(Cpu *cpu, const Insn *insn)
{
    uint16_t port = (uint16_t)(insn->src == IMMEDIATE ? insn->immediate : cpu->edx);
    cpu_check_port_permission(cpu, port, insn->size);
    if (port == PORT_IDE0_DATA || port == PORT_IDE1_DATA)
        trace_dynamic(cpu, DYNAMIC_WIDE_PORT);
    if (crosses_dword(port, insn->size))
        trace_dynamic(cpu, (port + insn->size) % 4);
    return port;
}

static void input_element(Cpu *cpu, const Insn *insn)
{
    uint16_t port = permitted_port(cpu, insn);
    /* A port's data cannot be put back. */
    cpu_probe_write(cpu, ES, cpu->edi & insn->address_mask, insn->size);
    write_at_di(cpu, insn, cpu_port_read(cpu, port, insn->size));
    advance(cpu, insn, &cpu->edi);
}

static void output_element(Cpu *cpu, const Insn *insn)
{
    uint16_t port = permitted_port(cpu, insn);
    cpu_port_write(cpu, port, insn->size, read_at_si(cpu, insn));
    advance(cpu, insn, &cpu->esi);
}

void cpu_exec_string(Cpu *cpu, const Insn *insn)
{
    static Executor *const elements[OP_COUNT] = {
        [OP_MOVS] = move_element,  [OP_CMPS] = compare_element, [OP_STOS] = store_element,
        [OP_LODS] = load_element,  [OP_SCAS] = scan_element,    [OP_INS] = input_element,
        [OP_OUTS] = output_element};
    run_element(cpu, insn, elements[insn->op]);
}

void cpu_exec_in(Cpu *cpu, const Insn *insn)
{
    write_register(cpu, EAX, cpu_port_read(cpu, permitted_port(cpu, insn), insn->size), insn->size);
}

void cpu_exec_out(Cpu *cpu, const Insn *insn)
{
    cpu_port_write(cpu, permitted_port(cpu, insn), insn->size, read_register(cpu, EAX, insn->size));
}
