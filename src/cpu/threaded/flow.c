/* The stack and near transfers. */
#include "cpu/threaded/handler.h"

static ALWAYS_INLINE bool try_push(Cpu *cpu, const Insn *insn, uint32_t value, unsigned size)
{
    uint32_t esp = add_within(cpu->esp, -size, cpu->stack_mask);
    Place place;
    if (!reach(cpu, SS, esp & cpu->stack_mask, size, true, &place))
        return false;
    store(cpu, insn, place, value, size);
    cpu->esp = esp;
    return true;
}

static ALWAYS_INLINE bool reach_top(const Cpu *cpu, unsigned size, Place *place)
{
    return reach(cpu, SS, cpu->esp & cpu->stack_mask, size, false, place);
}

static ALWAYS_INLINE const Insn *push(Cpu *cpu, const Insn *insn, bool immediate, unsigned size)
{
    uint32_t value = immediate ? insn->immediate : read_register(cpu, insn->src, size);
    return try_push(cpu, insn, value, size) ? next(cpu, insn) : run_general(cpu, insn);
}

static ALWAYS_INLINE const Insn *pop(Cpu *cpu, const Insn *insn, unsigned size)
{
    Place place;
    if (!reach_top(cpu, size, &place))
        return run_general(cpu, insn);
    cpu->esp = add_within(cpu->esp, size, cpu->stack_mask);
    write_register(cpu, insn->dst, load(cpu, insn, place, size), size);
    return next(cpu, insn);
}

static ALWAYS_INLINE uint32_t following_eip(const Cpu *cpu, const Insn *insn)
{
    return cpu->block_eip + insn[1].offset;
}

static ALWAYS_INLINE bool within_code(const Cpu *cpu, uint32_t eip)
{
    return LIKELY(eip <= cpu->segments[CS].limit);
}

static ALWAYS_INLINE const Insn *go(Cpu *cpu, const Insn *insn, uint32_t eip)
{
    cpu->eip = eip;
    cpu->jumped = true;
    return insn;
}

static ALWAYS_INLINE const Insn *relative(Cpu *cpu, const Insn *insn, bool calls, unsigned size)
{
    uint32_t back = following_eip(cpu, insn), target = (back + insn->immediate) & size_mask(size);
    if (!within_code(cpu, target) || (calls && !try_push(cpu, insn, back, size)))
        return run_general(cpu, insn);
    return go(cpu, insn, target);
}

static ALWAYS_INLINE const Insn *conditional(Cpu *cpu, const Insn *insn, unsigned condition,
                                             unsigned size)
{
    return flags_condition(&cpu->flags, condition) ? relative(cpu, insn, false, size)
                                                   : next(cpu, insn);
}

/* JMP through memory, and RET. */
static ALWAYS_INLINE const Insn *indirect(Cpu *cpu, const Insn *insn, bool returns, unsigned size)
{
    Place place;
    if (!(returns ? reach_top(cpu, size, &place) : reach_operand(cpu, insn, size, false, &place)) ||
        !within_code(cpu, load_value(cpu->ram + place.physical, size)))
        return run_general(cpu, insn);
    if (returns)
        cpu->esp = add_within(cpu->esp, size + insn->immediate, cpu->stack_mask);
    return go(cpu, insn, load(cpu, insn, place, size));
}

// clang-format off
#define CONDITIONS(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15)
#define JCC_HANDLERS(condition) WIDE_HANDLERS(jcc##condition, conditional, condition)
#define JCC_ENTRY(condition) {jcc##condition##_2, jcc##condition##_4},

CONDITIONS(JCC_HANDLERS)
WIDE_HANDLERS(push_register, push, false) WIDE_HANDLERS(push_immediate, push, true)
HANDLER(pop_2, pop, 2) HANDLER(pop_4, pop, 4)
WIDE_HANDLERS(jmp, relative, false) WIDE_HANDLERS(call, relative, true)
WIDE_HANDLERS(jmp_memory, indirect, false) WIDE_HANDLERS(ret, indirect, true)

static Handler *const conditionals[][2] = {CONDITIONS(JCC_ENTRY)};
// clang-format on

Handler *pick_flow_handler(const Insn *insn)
{
    if (insn_has_memory(insn))
        return insn->op == OP_JMP_INDIRECT ? WIDE(jmp_memory, insn) : NULL;
    switch (insn->op) {
    case OP_PUSH:
        return insn->src == IMMEDIATE ? WIDE(push_immediate, insn) : WIDE(push_register, insn);
    case OP_POP: return WIDE(pop, insn);
    case OP_JCC: return conditionals[insn->variant][insn->size == 4];
    case OP_JMP: return WIDE(jmp, insn);
    case OP_CALL: return WIDE(call, insn);
    case OP_RET: return WIDE(ret, insn);
    default: return NULL;
    }
}
