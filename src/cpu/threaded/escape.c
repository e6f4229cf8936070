/* x87 instructions, whose operation is chosen at decoding and works on RAM in place. */
#include "cpu/threaded/handler.h"

static ALWAYS_INLINE bool x87_ready(const Cpu *cpu)
{
    return LIKELY(!(cpu->cr0 & (CR0_EM | CR0_TS)) && !x87_exception_pending(&cpu->x87));
}

static const Insn *on_registers(Cpu *cpu, const Insn *insn)
{
    if (!x87_ready(cpu))
        return cpu_run_general(cpu, insn);
    note_x87_instruction(cpu, insn, false, 0);
    trace_x87_steps(cpu, insn, NULL);
    insn->x87(&cpu->x87, insn_x87_opcode(insn), NULL);
    return next(cpu, insn);
}

static const Insn *status_to_ax(Cpu *cpu, const Insn *insn)
{
    if (!x87_ready(cpu))
        return cpu_run_general(cpu, insn);
    uint8_t word[2];
    insn->x87(&cpu->x87, insn_x87_opcode(insn), word);
    write_register(cpu, EAX, load_le16(word), 2);
    return next(cpu, insn);
}

static ALWAYS_INLINE const Insn *on_memory(Cpu *cpu, const Insn *insn, bool control, bool stores,
                                           unsigned size)
{
    uint32_t offset = effective_address(cpu, insn);
    MappedAddress address;
    if (!x87_ready(cpu) || !resolve(cpu, segment_of(cpu, insn), offset, size, stores, &address))
        return cpu_run_general(cpu, insn);
    if (!control)
        note_x87_instruction(cpu, insn, true, offset);
    trace_x87_steps(cpu, insn, cpu->ram + address.physical);
    for (unsigned done = 0; stores && cpu->trace.stores.end && done < size; done += 4)
        cpu->trace.stores.end[done / 4].overwritten =
            load_value(cpu->ram + address.physical + done, MIN(size, 4));
    if (insn->x87(&cpu->x87, insn_x87_opcode(insn), cpu->ram + address.physical) || !stores)
        for (unsigned done = 0; done < size; done += 4)
            trace_access(stores ? &cpu->trace.stores : &cpu->trace.loads, insn,
                         (MappedAddress){address.linear + done, address.physical + done},
                         REGION_RAM, MIN(size, 4));
    return next(cpu, insn);
}

// clang-format off
WIDE_HANDLERS(loading, on_memory, false, false) HANDLER(loading_8, on_memory, false, false, 8)
WIDE_HANDLERS(storing, on_memory, false, true) HANDLER(storing_8, on_memory, false, true, 8)
HANDLER(loading_word, on_memory, true, false, 2) HANDLER(storing_word, on_memory, true, true, 2)

static Handler *const by_size[2][X87_MAX_OPERAND_BYTES + 1] = {
    {[2] = loading_2, [4] = loading_4, [8] = loading_8},
    {[2] = storing_2, [4] = storing_4, [8] = storing_8},
};
// clang-format on

Handler *cpu_pick_x87_handler(Insn *insn, unsigned mode)
{
    X87Form form = x87_decode(insn_x87_opcode(insn), insn->size == 4, !(mode & MODE_DESCRIPTORS));
    if (!form.run)
        return NULL;
    insn->x87 = form.run;
    if (form.to_ax)
        return status_to_ax;
    if (form.control)
        return form.load_bytes == 2 ? loading_word : form.store_bytes == 2 ? storing_word : NULL;
    if (insn->src != MEMORY)
        return on_registers;
    return by_size[form.store_bytes != 0][form.load_bytes + form.store_bytes];
}
