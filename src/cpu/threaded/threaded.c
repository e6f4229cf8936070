#include "cpu/threaded/handler.h"

const Insn *run_general(Cpu *cpu, const Insn *insn)
{
    execute(cpu, insn);
    return cpu->leave || cpu->jumped ? insn : next(cpu, insn);
}

const Insn *end_block(Cpu *cpu, const Insn *insn)
{
    cpu->eip = cpu->block_eip + insn->offset;
    return insn - 1;
}

static Handler *pick_handler(Insn *insn, unsigned mode)
{
    if (insn->op == OP_X87)
        return pick_x87_handler(insn, mode);
    if (insn->op >= OP_PUSH && insn->op <= OP_CALL_INDIRECT)
        return pick_flow_handler(insn);
    return insn_is_string(insn) ? pick_string_handler(insn) : pick_data_handler(insn);
}

void thread_insn(Insn *insn, unsigned mode, bool plain)
{
    insn->segment_at = (uint8_t)(insn->segment * sizeof(Segment));
    insn->run = plain ? NULL : pick_handler(insn, mode);
    if (!insn->run)
        insn->run = run_general;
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
        return insn->variant >= SHIFT_SHL ? all : (FlagUse){0, ALL_FLAGS, CARRY};
    case OP_SHLD:
    case OP_SHRD: return insn->third == IMMEDIATE && shifts ? all : unknown;
    default: return unknown;
    }
}

void thread_together(Insn *insns, unsigned count)
{
    unsigned live = ALL_FLAGS;
    for (Insn *insn = insns + count; insn-- > insns;) {
        FlagUse use = flag_use_of(insn);
        Handler *better = use.needs == ALL_FLAGS ? NULL
                          : use.changes & live   ? pick_fused_handler(insn)
                                                 : pick_quiet_handler(insn);
        if (better)
            insn->run = better;
        live = (live & ~use.sets) | use.needs;
    }
}

bool threads_alike(const Insn *a, const Insn *b)
{
    return flag_use_of(a).needs == flag_use_of(b).needs;
}
