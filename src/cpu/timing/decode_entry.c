/* The classes here are those of ucode_recipes.svh. */
#include "cpu/timing/decode_entry.h"

#include "cpu/alu.h"

enum { LITERAL_WINDOW_BYTES = 4 };

static uint8_t set_of(Operand operand)
{
    return is_register(operand) ? (uint8_t)(1u << operand / 4) : 0;
}

static bool is_hardwired(const Insn *insn, RtlRules rules)
{
    if (insn->locked || insn->repeat)
        return false;
    switch (insn->op) {
    case OP_UNARY:
    case OP_SHLD:
    case OP_SHRD: return !insn_has_memory(insn);
    case OP_SHIFT:
        return !insn_has_memory(insn) && insn->variant != SHIFT_RCL && insn->variant != SHIFT_RCR &&
               insn->variant != SHIFT_SAL;
    case OP_PUSH:
    case OP_POP: return !insn->has_modrm;
    case OP_PUSH_SEGMENT: return !insn->escaped;
    case OP_NOP: return rules & RULE_FAST_NOP;
    case OP_ALU:
    case OP_MOV:
    case OP_MOVZX:
    case OP_MOVSX:
    case OP_CBW:
    case OP_LEA:
    case OP_JCC:
    case OP_JMP:
    case OP_CALL:
    case OP_RET: return true;
    default: return false;
    }
}

static void describe_shift(DecodeEntry *entry, const Insn *insn)
{
    entry->data_registers = set_of(insn->dst) | set_of(insn->src) | set_of(insn->third);
    /* The even opcodes of SHLD and SHRD are taken for byte forms, so ESI is watched as DH. */
    if (insn->third == IMMEDIATE)
        entry->data_registers = (entry->data_registers | entry->data_registers >> 4) & 0xF;
    entry->writes_flags = true;
    entry->late = LATE_SHIFT;
}

static void describe_dependences(DecodeEntry *entry, const Insn *insn)
{
    bool memory = insn_has_memory(insn);

    entry->data_registers = set_of(insn->src);
    entry->result = set_of(insn->dst);
    switch (insn->op) {
    case OP_ALU:
    case OP_UNARY:
        /* With memory, the register is not read until the load is back. */
        entry->data_registers = memory ? 0 : set_of(insn->dst) | set_of(insn->src);

        entry->writes_flags = true;
        if (insn->op == OP_ALU && !alu_writes(insn->variant))
            entry->result = 0;
        entry->reads_carry =
            insn->op == OP_ALU && !memory && (insn->variant == ALU_ADC || insn->variant == ALU_SBB);
        break;
    case OP_SHIFT:
    case OP_SHLD:
    case OP_SHRD: describe_shift(entry, insn); break;
    case OP_CBW: entry->data_registers = entry->result = set_of(EAX); break;
    case OP_MOV: entry->late = insn->src == MEMORY ? LATE_LOAD : LATE_NEVER; break;
    case OP_POP: entry->late = LATE_LOAD; break;
    case OP_PUSH:
    case OP_PUSH_SEGMENT: entry->result = set_of(ESP); break;
    case OP_JCC: entry->is_jcc = true; break;
    default: break;
    }
}

/* The hazard logic reads every ModRM byte as an address, even one that names a register. */
static uint8_t modrm_registers(const Insn *insn)
{
    static const Operand pairs16[8][2] = {{EBX, ESI}, {EBX, EDI}, {EBP, ESI}, {EBP, EDI},
                                          {ESI, ESI}, {EDI, EDI}, {EBP, EBP}, {EBX, EBX}};
    unsigned rm = bits(insn->modrm, MODRM_RM);
    if (!insn->has_modrm || insn_has_memory(insn))
        return set_of(insn->base) | set_of(insn->index);
    if (insn->address_mask == UINT16_MAX)
        return set_of(pairs16[rm][0]) | set_of(pairs16[rm][1]);
    return set_of((Operand)(4 * rm));
}

static bool can_load_early(const Insn *insn)
{
    if (!insn->has_modrm || insn->src != MEMORY || insn->repeat)
        return false;
    if (insn->op == OP_MOVZX || insn->op == OP_MOVSX)
        return insn->size == 4;
    return insn->op == OP_MOV || (insn->op == OP_ALU && alu_writes(insn->variant));
}

/* An operation with a constant keeps its ordinary routine. */
static bool has_fast_rmw(const Insn *insn)
{
    return insn->dst == MEMORY &&
           (insn->op == OP_UNARY ||
            (insn->op == OP_ALU && alu_writes(insn->variant) && insn->src != IMMEDIATE));
}

static bool can_prestart(const Insn *insn, const DecodeEntry *entry)
{
    return insn->op == OP_ALU && insn->has_modrm && is_register(insn->dst) &&
           insn->src == IMMEDIATE && alu_writes(insn->variant) && !entry->reads_carry;
}

static void describe_hardwired(DecodeEntry *entry, const Insn *insn, RtlRules rules)
{
    describe_dependences(entry, insn);
    entry->prestarts = rules & RULE_SHIFT_PRESTART && can_prestart(insn, entry);
    if (entry->early_load) {
        entry->late = LATE_NEVER;
        entry->data_registers = insn->op == OP_ALU ? entry->result : 0;
        entry->reads_carry =
            insn->op == OP_ALU && (insn->variant == ALU_ADC || insn->variant == ALU_SBB);
    }
    entry->watched_registers =
        entry->modrm_registers | entry->data_registers | (entry->uses_stack ? set_of(ESP) : 0);
}

static void widen(DecodeEntry *entry)
{
    entry->prefixes = 0;
    entry->structure_bytes = entry->first_literal_bytes = entry->length;
    entry->has_sib = entry->second_d2_clock = entry->split_ea = false;
}

DecodeEntry cpu_decode_entry(const Insn *insn, RtlRules rules)
{
    if (insn->op == OP_TOO_LONG)
        return (DecodeEntry){insn->length, 0, 1, insn->length, .has_sib = false};
    unsigned literals = insn->displacement_bytes + insn->immediate_bytes;
    /* A far pointer is two literals, and its second is the selector. */
    unsigned second = insn->displacement_bytes ? insn->immediate_bytes : 2;
    bool split = literals > LITERAL_WINDOW_BYTES;
    DecodeEntry entry = {
        .length = insn->length,
        .prefixes = insn->prefixes,
        .structure_bytes = (uint8_t)(insn->prefixes + 1 + insn->has_modrm),
        .first_literal_bytes = (uint8_t)(insn->length - (split ? second : 0)),
        .has_sib = insn->has_sib,
        .second_d2_clock = split,
        .stops_fetch = insn->op == OP_JMP || insn->op == OP_CALL,
        .split_ea = rules & RULE_SPLIT_EA && insn->base != NO_OPERAND &&
                    insn->index != NO_OPERAND && insn->displacement_bytes,
        .early_load = rules & RULE_EARLY_LOADS && can_load_early(insn),
        .fast_rmw = rules & RULE_FAST_RMW && has_fast_rmw(insn),
        .locked = insn->locked || insn->repeat,
        .address_registers = set_of(insn->base) | set_of(insn->index),
        .modrm_registers = modrm_registers(insn),
        .uses_stack = insn->op == OP_PUSH || insn->op == OP_POP || insn->op == OP_PUSH_SEGMENT ||
                      insn->op == OP_CALL || insn->op == OP_RET,
    };
    if (rules & RULE_WIDE_DECODE)
        widen(&entry);
    entry.hardwired = is_hardwired(insn, rules) && !entry.fast_rmw;
    if (entry.hardwired)
        describe_hardwired(&entry, insn, rules);
    return entry;
}
