/* The classes here are those of ucode_recipes.svh. */
#include "cpu/timing/shape.h"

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

static void describe_shift(Shape *shape, const Insn *insn)
{
    shape->data_registers = set_of(insn->dst) | set_of(insn->src) | set_of(insn->third);
    /* The even opcodes of SHLD and SHRD are taken for byte forms, so ESI is watched as DH. */
    if (insn->third == IMMEDIATE)
        shape->data_registers = (shape->data_registers | shape->data_registers >> 4) & 0xF;
    shape->writes_flags = true;
    shape->late = LATE_SHIFT;
}

static void describe_dependences(Shape *shape, const Insn *insn)
{
    bool memory = insn_has_memory(insn);
    shape->address_registers = set_of(insn->base) | set_of(insn->index);
    shape->data_registers = set_of(insn->src);
    shape->result = set_of(insn->dst);
    switch (insn->op) {
    case OP_ALU:
    case OP_UNARY:
        /* With memory, the register is not read until the load is back. */
        shape->data_registers = memory ? 0 : set_of(insn->dst) | set_of(insn->src);
        shape->has_immediate = insn->op == OP_ALU && insn->src == IMMEDIATE;
        shape->writes_flags = true;
        if (insn->op == OP_ALU && !alu_writes(insn->variant))
            shape->result = 0;
        shape->reads_carry =
            insn->op == OP_ALU && !memory && (insn->variant == ALU_ADC || insn->variant == ALU_SBB);
        break;
    case OP_SHIFT:
    case OP_SHLD:
    case OP_SHRD: describe_shift(shape, insn); break;
    case OP_CBW: shape->data_registers = shape->result = set_of(EAX); break;
    case OP_MOV: shape->late = insn->src == MEMORY ? LATE_LOAD : LATE_NEVER; break;
    case OP_POP:
        shape->uses_stack = true;
        shape->late = LATE_LOAD;
        break;
    case OP_PUSH:
    case OP_PUSH_SEGMENT:
        shape->uses_stack = true;
        shape->result = set_of(ESP);
        break;
    case OP_CALL:
    case OP_RET: shape->uses_stack = true; break;
    default: break;
    }
}

/* The hazard logic reads every ModRM byte as an address, even one that names a register. */
static uint8_t watched_registers(const Shape *shape, const Insn *insn)
{
    static const Operand pairs16[8][2] = {{EBX, ESI}, {EBX, EDI}, {EBP, ESI}, {EBP, EDI},
                                          {ESI, ESI}, {EDI, EDI}, {EBP, EBP}, {EBX, EBX}};
    unsigned rm = insn->modrm & 7;
    uint8_t watched =
        shape->address_registers | shape->data_registers | (shape->uses_stack ? set_of(ESP) : 0);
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

Shape shape_of(const Insn *insn, const Profile *profile)
{
    unsigned literals = insn->displacement_bytes + insn->immediate_bytes;
    /* A far pointer is two literals, and its second is the selector. */
    unsigned second = insn->displacement_bytes ? insn->immediate_bytes : 2;
    bool split = literals > LITERAL_WINDOW_BYTES;
    bool three_part =
        insn->base != NO_OPERAND && insn->index != NO_OPERAND && insn->displacement_bytes;
    Shape shape = {
        .length = insn->length,
        .prefixes = insn->prefixes,
        .structure_bytes = (uint8_t)(insn->prefixes + 1 + insn->has_modrm),
        .first_literal_bytes = (uint8_t)(insn->length - (split ? second : 0)),
        .has_sib = insn->has_sib,
        .second_d2_clock = split || (profile->slow_three_part && three_part),
        .stops_fetch = insn->op == OP_JMP || insn->op == OP_CALL,
        .hardwired = is_hardwired(insn),
        .early_load = profile->early_loads && can_load_early(insn),
    };
    if (insn->op == OP_TOO_LONG)
        return (Shape){insn->length, 0, 1, insn->length, .has_sib = false};
    if (shape.hardwired) {
        describe_dependences(&shape, insn);
        shape.watched_registers = watched_registers(&shape, insn);
    }
    if (profile->early_loads && shape.late == LATE_LOAD)
        shape.late = LATE_NEVER;
    return shape;
}
