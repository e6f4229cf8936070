/* x87 instructions, whose operation is chosen at decoding and works on RAM in place. */
#include "cpu/threaded/handler.h"

static ALWAYS_INLINE bool x87_ready(const Cpu *cpu)
{
    return LIKELY(!(cpu->cr0 & (CR0_EM | CR0_TS)) && !x87_exception_pending(&cpu->x87));
}

static ALWAYS_INLINE const Insn *on_registers(Cpu *cpu, const Insn *insn, bool traced)
{
    if (!x87_ready(cpu))
        return cpu_run_general(cpu, insn);
    note_x87_instruction(cpu, insn, false, 0);
    if (traced)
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

static ALWAYS_INLINE void trace_operand(AccessList *list, const Insn *insn, MappedAddress address,
                                        unsigned size)
{
    for (unsigned done = 0; done < size; done += 4)
        trace_access(list, insn, (MappedAddress){address.linear + done, address.physical + done},
                     REGION_RAM, MIN(size, 4));
}

static ALWAYS_INLINE const Insn *on_memory(Cpu *cpu, const Insn *insn, bool traced, bool control,
                                           bool stores, unsigned size)
{
    uint32_t offset = effective_address(cpu, insn);
    MappedAddress address;
    if (!x87_ready(cpu) || !resolve(cpu, segment_of(cpu, insn), offset, size, stores, &address))
        return cpu_run_general(cpu, insn);
    uint8_t *operand = cpu->ram + address.physical;
    if (!control)
        note_x87_instruction(cpu, insn, true, offset);
    if (traced && !stores)
        trace_operand(&cpu->trace.loads, insn, address, size);
    for (unsigned done = 0; traced && stores && done < size; done += 4)
        cpu->trace.stores.end[done / 4].overwritten = load_value(operand + done, MIN(size, 4));
    if (traced)
        trace_x87_steps(cpu, insn, operand);
    if (insn->x87(&cpu->x87, insn_x87_opcode(insn), operand) && traced && stores)
        trace_operand(&cpu->trace.stores, insn, address, size);
    return next(cpu, insn);
}

typedef struct X87Handlers {
    Handler *on_registers;
    Handler *on_control_word[2], *on_number[2][X87_MAX_OPERAND_BYTES + 1]; /* loads, then stores */
} X87Handlers;

/* Tracing keeps many values alive across the operation's call, so fast timing has its own set. */
// clang-format off
#define X87_HANDLERS(set, traced) \
    HANDLER(set##_registers, on_registers, traced) \
    HANDLER(set##_load_word, on_memory, traced, true, false, 2) HANDLER(set##_store_word, on_memory, traced, true, true, 2) \
    WIDE_HANDLERS(set##_load, on_memory, traced, false, false) HANDLER(set##_load_8, on_memory, traced, false, false, 8) \
    WIDE_HANDLERS(set##_store, on_memory, traced, false, true) HANDLER(set##_store_8, on_memory, traced, false, true, 8) \
    static const X87Handlers set = {set##_registers, {set##_load_word, set##_store_word}, { \
        {[2] = set##_load_2, [4] = set##_load_4, [8] = set##_load_8}, \
        {[2] = set##_store_2, [4] = set##_store_4, [8] = set##_store_8}}};

X87_HANDLERS(x87_exact, true)
X87_HANDLERS(x87_fast, false)
// clang-format on

Handler *cpu_pick_x87_handler(Insn *insn, unsigned mode, Timing timing)
{
    const X87Handlers *handlers = timing == TIMING_EXACT ? &x87_exact : &x87_fast;
    X87Form form = x87_decode(insn_x87_opcode(insn), insn->size == 4, !(mode & MODE_DESCRIPTORS));
    unsigned stores = form.store_bytes != 0, bytes = form.load_bytes + form.store_bytes;
    if (!form.run)
        return NULL;
    insn->x87 = form.run;
    if (form.to_ax)
        return status_to_ax;
    if (form.control)
        return bytes == 2 ? handlers->on_control_word[stores] : NULL;
    return insn->src == MEMORY ? handlers->on_number[stores][bytes] : handlers->on_registers;
}
