/* The CPU's half of an x87 instruction. */
#include "cpu/exec/exec.h"

/*
 * Without CR0.NE, a PC's CPU stops before the instruction and asks for IRQ 13. Nothing on the board
 * drives that interrupt, so the 486 carries on.
 */
static void report_pending_exception(Cpu *cpu)
{
    if (!x87_exception_pending(&cpu->x87))
        return;
    if (cpu->cr0 & CR0_NE)
        cpu_raise_fault(cpu, VECTOR_X87);
    if (is_pentium(cpu) && !cpu->ignores_x87_error)
        cpu_freeze_for_x87(cpu);
}

/* FERR# and IGNNE# both end when the program clears or masks the error. */
static void note_cleared_exception(Cpu *cpu)
{
    if (x87_exception_pending(&cpu->x87))
        return;
    cpu->ignores_x87_error = false;
    if (is_pentium(cpu) && cpu->pins.x87_error)
        cpu->pins.x87_error(cpu->pins.context, false);
}

void cpu_exec_wait(Cpu *cpu, UNUSED const Insn *insn)
{
    if (cpu->cr0 & CR0_MP && cpu->cr0 & CR0_TS)
        cpu_raise_fault(cpu, VECTOR_NO_X87);
    report_pending_exception(cpu);
}

void cpu_exec_x87(Cpu *cpu, const Insn *insn)
{
    if (cpu->cr0 & (CR0_EM | CR0_TS))
        cpu_raise_fault(cpu, VECTOR_NO_X87);
    unsigned opcode = insn_x87_opcode(insn);
    X87Form form = x87_decode(opcode, insn->size == 4, !uses_descriptors(cpu));
    if (!form.run) {
        cpu_exec_invalid(cpu, insn);
        return;
    }
    if (form.waits)
        report_pending_exception(cpu);

    bool memory = insn->src == MEMORY;
    uint32_t offset = effective_address(cpu, insn);
    uint8_t operand[X87_MAX_OPERAND_BYTES] = {0};
    if (form.load_bytes)
        cpu_read_bytes(cpu, insn->segment, offset, operand, form.load_bytes);
    if (memory && form.store_bytes)
        cpu_probe_write(cpu, insn->segment, offset, form.store_bytes);
    if (!form.control)
        note_x87_instruction(cpu, insn, memory, offset);

    if (cpu->config.timing == TIMING_EXACT)
        trace_x87_steps(cpu, insn, operand);
    X87Operation *run = cpu->config.plain && form.general ? form.general : form.run;
    bool was_pending = x87_exception_pending(&cpu->x87),
         completed = run(&cpu->x87, opcode, operand);
    if (was_pending)
        note_cleared_exception(cpu);
    if (!completed)
        return;
    if (form.to_ax)
        write_register(cpu, EAX, load_le16(operand), 2);
    else if (form.store_bytes)
        cpu_write_bytes(cpu, insn->segment, offset, operand, form.store_bytes);
}
