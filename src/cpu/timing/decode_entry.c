/* The classes here are those of ucode_recipes.svh. */
#include "cpu/timing/decode_entry.h"

#include "cpu/alu.h"

enum { LITERAL_WINDOW_BYTES = 4 };

static uint8_t set_of(Operand operand)
{
    return is_register(operand) ? (uint8_t)(1u << operand / 4) : 0;
}

static bool is_hardwired(const Insn *insn)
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
    entry->address_registers = set_of(insn->base) | set_of(insn->index);
    entry->data_registers = set_of(insn->src);
    entry->result = set_of(insn->dst);
    switch (insn->op) {
    case OP_ALU:
    case OP_UNARY:
        /* With memory, the register is not read until the load is back. */
        entry->data_registers = memory ? 0 : set_of(insn->dst) | set_of(insn->src);
        entry->has_immediate = insn->op == OP_ALU && insn->src == IMMEDIATE;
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
    case OP_POP:
        entry->uses_stack = true;
        entry->late = LATE_LOAD;
        break;
    case OP_PUSH:
    case OP_PUSH_SEGMENT:
        entry->uses_stack = true;
        entry->result = set_of(ESP);
        break;
    case OP_CALL:
    case OP_RET: entry->uses_stack = true; break;
    default: break;
    }
}

/* The hazard logic reads every ModRM byte as an address, even one that names a register. */
static uint8_t watched_registers(const DecodeEntry *entry, const Insn *insn)
{
    static const Operand pairs16[8][2] = {{EBX, ESI}, {EBX, EDI}, {EBP, ESI}, {EBP, EDI},
                                          {ESI, ESI}, {EDI, EDI}, {EBP, EBP}, {EBX, EBX}};
    unsigned rm = bits(insn->modrm, MODRM_RM);
    uint8_t watched =
        entry->address_registers | entry->data_registers | (entry->uses_stack ? set_of(ESP) : 0);
    if (!insn->has_modrm || insn_has_memory(insn))
        return watched;
    if (insn->address_mask == UINT16_MAX)
        return watched | set_of(pairs16[rm][0]) | set_of(pairs16[rm][1]);
    return watched | set_of((Operand)(4 * rm));
}

static bool can_load_early(const Insn *insn)
{
    if (!insn->has_modrm || !insn_has_memory(insn) || insn->locked)
        return false;
    if (insn->op == OP_MOVZX || insn->op == OP_MOVSX)
        return insn->size == 4;
    return insn->op == OP_ALU || insn->op == OP_UNARY ||
           (insn->op == OP_MOV && insn->src == MEMORY);
}

DecodeEntry cpu_decode_entry(const Insn *insn, const RtlRules *rules)
{
    unsigned literals = insn->displacement_bytes + insn->immediate_bytes;
    /* A far pointer is two literals, and its second is the selector. */
    unsigned second = insn->displacement_bytes ? insn->immediate_bytes : 2;
    bool split = literals > LITERAL_WINDOW_BYTES;
    bool three_part =
        insn->base != NO_OPERAND && insn->index != NO_OPERAND && insn->displacement_bytes;
    DecodeEntry entry = {
        .length = insn->length,
        .prefixes = insn->prefixes,
        .structure_bytes = (uint8_t)(insn->prefixes + 1 + insn->has_modrm),
        .first_literal_bytes = (uint8_t)(insn->length - (split ? second : 0)),
        .has_sib = insn->has_sib,
        .second_d2_clock = split || (rules->slow_three_part && three_part),
        .stops_fetch = insn->op == OP_JMP || insn->op == OP_CALL,
        .hardwired = is_hardwired(insn),
        .early_load = rules->early_loads && can_load_early(insn),
    };
    if (insn->op == OP_TOO_LONG)
        return (DecodeEntry){insn->length, 0, 1, insn->length, .has_sib = false};
    if (entry.hardwired) {
        describe_dependences(&entry, insn);
        entry.watched_registers = watched_registers(&entry, insn);
    }
    if (rules->early_loads && entry.late == LATE_LOAD)
        entry.late = LATE_NEVER;
    return entry;
}
