#include "cpu/threaded/handler.h"

const Insn *cpu_run_general(Cpu *cpu, const Insn *insn)
{
    cpu_execute(cpu, insn);
    return cpu->exit_block || cpu->jumped ? insn : next(cpu, insn);
}

const Insn *cpu_end_block(Cpu *cpu, const Insn *insn)
{
    cpu->eip = cpu->block_eip + insn->offset;
    return insn - 1;
}

static Handler *pick_handler(Insn *insn, unsigned mode, Timing timing)
{
    if (insn->op == OP_X87)
        return cpu_pick_x87_handler(insn, mode, timing);
    Handler *handler =
        insn_is(insn, OP_IS_STRING) ? cpu_pick_string_handler(insn) : cpu_pick_flow_handler(insn);
    return handler ? handler : cpu_pick_data_handler(insn);
}

void cpu_thread_insn(Insn *insn, unsigned mode, Timing timing)
{
    insn->segment_at = (uint8_t)(insn->segment * sizeof(Segment));
    insn->run = pick_handler(insn, mode, timing);
    if (!insn->run)
        insn->run = cpu_run_general;
}

enum { CARRY = 1 << 0, OTHER_FLAGS = 1 << 1, ALL_FLAGS = CARRY | OTHER_FLAGS };

/* The flags that an instruction needs, those that it may change, and those that it always sets. */
typedef struct FlagUse {
    unsigned needs, changes, sets;
} FlagUse;

/* Whatever can fault or end the block needs them all, and so does anything not listed. */
static FlagUse flag_use_of(const Insn *insn)
{
    const FlagUse unknown = {ALL_FLAGS, ALL_FLAGS, 0}, all = {0, ALL_FLAGS, ALL_FLAGS}, none = {0};
    if (insn_has_memory(insn))
        return insn->op == OP_LEA ? none : unknown;
    bool shifts = insn->immediate & SHIFT_COUNT_MASK;
    switch (insn->op) {
    case OP_MOV:
    case OP_MOVZX:
    case OP_MOVSX:
    case OP_XCHG:
    case OP_BSWAP:
    case OP_CBW:
    case OP_CWD:
    case OP_NOP: return none;
    case OP_MUL:
    case OP_IMUL:
    case OP_IMUL_SHORT: return all;
    case OP_ALU:
        return insn->variant == ALU_ADC || insn->variant == ALU_SBB
                   ? (FlagUse){CARRY, ALL_FLAGS, ALL_FLAGS}
                   : all;
    case OP_UNARY:
        return insn->variant == UNARY_NOT   ? none
               : insn->variant == UNARY_NEG ? all
                                            : (FlagUse){0, OTHER_FLAGS, OTHER_FLAGS};
    case OP_SHIFT:
        if (insn->src != IMMEDIATE || !shifts || insn->variant == SHIFT_RCL ||
            insn->variant == SHIFT_RCR)
            return unknown;
        return insn->variant == SHIFT_ROL || insn->variant == SHIFT_ROR
                   ? (FlagUse){0, ALL_FLAGS, CARRY}
                   : all;
    case OP_SHLD:
    case OP_SHRD: return insn->third == IMMEDIATE && shifts ? all : unknown;
    default: return unknown;
    }
}

void cpu_thread_together(Insn *insns, unsigned count)
{
    unsigned live = ALL_FLAGS;
    for (Insn *insn = insns + count; insn-- > insns;) {
        FlagUse use = flag_use_of(insn);
        Handler *better = use.needs == ALL_FLAGS ? NULL
                          : use.changes & live   ? cpu_pick_fused_handler(insn)
                                                 : cpu_pick_no_flags_handler(insn);
        if (better)
            insn->run = better;
        live = (live & ~use.sets) | use.needs;
    }
}

bool cpu_threads_alike(const Insn *a, const Insn *b)
{
    return flag_use_of(a).needs == flag_use_of(b).needs;
}
