/* The stack and near transfers. */
#include "cpu/threaded/handler.h"

static ALWAYS_INLINE bool try_push(Cpu *cpu, const Insn *insn, uint32_t value, unsigned size)
{
    uint32_t esp = add_within(cpu->esp, -size, cpu->stack_mask);
    MappedAddress address;
    if (!resolve(cpu, &cpu->segments[SS], esp & cpu->stack_mask, size, true, &address))
        return false;
    store(cpu, insn, address, value, size);
    cpu->esp = esp;
    return true;
}

static ALWAYS_INLINE bool resolve_top(const Cpu *cpu, unsigned size, MappedAddress *address)
{
    return resolve(cpu, &cpu->segments[SS], cpu->esp & cpu->stack_mask, size, false, address);
}

static ALWAYS_INLINE const Insn *push(Cpu *cpu, const Insn *insn, bool immediate, unsigned size)
{
    uint32_t value = immediate ? insn->immediate : read_register(cpu, insn->src, size);
    return try_push(cpu, insn, value, size) ? next(cpu, insn) : cpu_run_general(cpu, insn);
}

static ALWAYS_INLINE const Insn *pop(Cpu *cpu, const Insn *insn, unsigned size)
{
    MappedAddress address;
    if (!resolve_top(cpu, size, &address))
        return cpu_run_general(cpu, insn);
    cpu->esp = add_within(cpu->esp, size, cpu->stack_mask);
    write_register(cpu, insn->dst, load(cpu, insn, address, size), size);
    return next(cpu, insn);
}

static ALWAYS_INLINE const Insn *push_operand(Cpu *cpu, const Insn *insn, unsigned size)
{
    MappedAddress from;
    if (!resolve_operand(cpu, insn, size, false, &from) ||
        !try_push(cpu, insn, load_value(cpu->ram + from.physical, size), size))
        return cpu_run_general(cpu, insn);
    trace_access(&cpu->trace.loads, insn, from, REGION_RAM, size);
    return next(cpu, insn);
}

static ALWAYS_INLINE const Insn *jump(Cpu *cpu, const Insn *insn, unsigned size)
{
    return branch(cpu, insn, true, size);
}

static ALWAYS_INLINE const Insn *call(Cpu *cpu, const Insn *insn, unsigned size)
{
    uint32_t back = following_eip(cpu, insn), target = (back + insn->immediate) & size_mask(size);
    return within_code(cpu, target) && try_push(cpu, insn, back, size) ? jump_to(cpu, insn, target)
                                                                       : cpu_run_general(cpu, insn);
}

static ALWAYS_INLINE const Insn *conditional(Cpu *cpu, const Insn *insn, unsigned condition,
                                             unsigned size)
{
    return branch(cpu, insn, flags_condition(&cpu->flags, condition), size);
}

static ALWAYS_INLINE const Insn *loop(Cpu *cpu, const Insn *insn, unsigned size)
{
    uint32_t target = (following_eip(cpu, insn) + insn->immediate) & size_mask(size);
    if (!within_code(cpu, target))
        return cpu_run_general(cpu, insn);
    cpu->ecx = add_within(cpu->ecx, -1u, insn->address_mask);
    return cpu->ecx & insn->address_mask ? jump_to(cpu, insn, target) : next(cpu, insn);
}

/* JMP and CALL, through a register or memory. */
static ALWAYS_INLINE const Insn *indirect(Cpu *cpu, const Insn *insn, bool calls, bool memory,
                                          unsigned size)
{
    MappedAddress address = {0};
    if (memory && !resolve_operand(cpu, insn, size, false, &address))
        return cpu_run_general(cpu, insn);
    uint32_t target = memory ? load_value(cpu->ram + address.physical, size)
                             : read_register(cpu, insn->src, size);
    if (!within_code(cpu, target) ||
        (calls && !try_push(cpu, insn, following_eip(cpu, insn) & size_mask(size), size)))
        return cpu_run_general(cpu, insn);
    if (memory)
        trace_access(&cpu->trace.loads, insn, address, REGION_RAM, size);
    return jump_to(cpu, insn, target);
}

static ALWAYS_INLINE const Insn *ret(Cpu *cpu, const Insn *insn, unsigned size)
{
    MappedAddress address;
    if (!resolve_top(cpu, size, &address) ||
        !within_code(cpu, load_value(cpu->ram + address.physical, size)))
        return cpu_run_general(cpu, insn);
    cpu->esp = add_within(cpu->esp, size + insn->immediate, cpu->stack_mask);
    return jump_to(cpu, insn, load(cpu, insn, address, size));
}

// clang-format off
#define CONDITIONS(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15)
#define JCC_HANDLERS(condition) WIDE_HANDLERS(jcc##condition, conditional, condition)
#define BOTH_SIZES(name) HANDLER(name##_2, name, 2) HANDLER(name##_4, name, 4)
#define JCC_ENTRY(condition) {jcc##condition##_2, jcc##condition##_4},

CONDITIONS(JCC_HANDLERS)
WIDE_HANDLERS(push_register, push, false) WIDE_HANDLERS(push_immediate, push, true)
WIDE_HANDLERS(jmp_register, indirect, false, false) WIDE_HANDLERS(jmp_memory, indirect, false, true)
WIDE_HANDLERS(call_register, indirect, true, false) WIDE_HANDLERS(call_memory, indirect, true, true)
BOTH_SIZES(pop) BOTH_SIZES(push_operand) BOTH_SIZES(jump) BOTH_SIZES(call) BOTH_SIZES(loop) BOTH_SIZES(ret)

static Handler *const conditionals[][2] = {CONDITIONS(JCC_ENTRY)};
// clang-format on

Handler *cpu_pick_flow_handler(const Insn *insn)
{
    bool memory = insn_has_memory(insn);
    switch (insn->op) {
    case OP_PUSH:
        return memory                   ? WIDE(push_operand, insn)
               : insn->src == IMMEDIATE ? WIDE(push_immediate, insn)
                                        : WIDE(push_register, insn);
    case OP_POP: return memory ? NULL : WIDE(pop, insn);
    case OP_JCC: return conditionals[insn->variant][insn->size == 4];
    case OP_JMP: return WIDE(jump, insn);
    case OP_CALL: return WIDE(call, insn);
    case OP_RET: return WIDE(ret, insn);
    case OP_LOOP: return insn->variant == LOOP_ALWAYS ? WIDE(loop, insn) : NULL;
    case OP_JMP_INDIRECT: return memory ? WIDE(jmp_memory, insn) : WIDE(jmp_register, insn);
    case OP_CALL_INDIRECT: return memory ? WIDE(call_memory, insn) : WIDE(call_register, insn);
    default: return NULL;
    }
}
