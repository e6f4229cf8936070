#include "cpu/decode.h"

#include "cpu/alu.h"
#include "cpu/opcodes.h"

enum { NO_OVERRIDE = SEGMENT_COUNT };

typedef struct InsnDecoder {
    Insn *insn;
    const uint8_t *bytes;
    unsigned available, length;
    bool operand32, address32;
    uint8_t override;
} InsnDecoder;

/* Past the available bytes it gives zeros, and the length shows that they were wanted. */
static uint32_t take(InsnDecoder *decoder, unsigned count)
{
    uint32_t value = 0;
    for (unsigned i = 0; i < count; i++, decoder->length++)
        if (decoder->length < decoder->available)
            value |= (uint32_t)decoder->bytes[decoder->length] << 8 * i;
    return value;
}

/* Returns the first byte that is not a prefix. */
static uint8_t take_prefixes(InsnDecoder *decoder, bool code32)
{
    Insn *insn = decoder->insn;
    for (;; insn->prefixes++) {
        uint8_t byte = (uint8_t)take(decoder, 1);
        switch (byte) {
        case 0x26: decoder->override = ES; break;
        case 0x2E: decoder->override = CS; break;
        case 0x36: decoder->override = SS; break;
        case 0x3E: decoder->override = DS; break;
        case 0x64: decoder->override = FS; break;
        case 0x65: decoder->override = GS; break;
        case 0x66: decoder->operand32 = !code32; break;
        case 0x67: decoder->address32 = !code32; break;
        case 0xF0: insn->locked = true; break;
        case 0xF2: insn->repeat = REPEAT_WHILE_NOT_ZERO; break;
        case 0xF3: insn->repeat = REPEAT_WHILE_ZERO; break;
        default: return byte;
        }
    }
}

static Operand register_operand(unsigned number, unsigned size)
{
    return (Operand)(size == 1 ? 4 * (number & 3) + (number >> 2) : 4 * number);
}

static void take_displacement(InsnDecoder *decoder, unsigned count)
{
    decoder->insn->displacement_bytes = (uint8_t)count;
    if (count)
        decoder->insn->displacement = (uint32_t)sign_extend(take(decoder, count), 8 * count);
}

static void take_address(InsnDecoder *decoder)
{
    static const Operand bases16[8] = {EBX, EBX, EBP, EBP, ESI, EDI, EBP, EBX};
    static const Operand indexes16[4] = {ESI, EDI, ESI, EDI};
    Insn *insn = decoder->insn;
    unsigned mod = bits(insn->modrm, MODRM_MOD), rm = bits(insn->modrm, MODRM_RM);

    bool absolute;
    if (decoder->address32) {
        if (rm == RM_SIB) {
            unsigned sib = take(decoder, 1);
            insn->has_sib = true;
            insn->scale = (uint8_t)bits(sib, SIB_SCALE);
            if (bits(sib, SIB_INDEX) != NO_INDEX)
                insn->index = register_operand(bits(sib, SIB_INDEX), 4);
            rm = bits(sib, SIB_BASE);
        }
        insn->base = register_operand(rm, 4);
        absolute = mod == 0 && rm == RM_ABSOLUTE32;
    } else {
        insn->base = bases16[rm];
        if (rm < COUNT_OF(indexes16))
            insn->index = indexes16[rm];
        absolute = mod == 0 && rm == RM_ABSOLUTE16;
    }

    if (absolute)
        insn->base = NO_OPERAND;
    take_displacement(decoder, absolute || mod == 2 ? (decoder->address32 ? 4 : 2) : mod);
    if (insn->base == EBP || insn->base == ESP)
        insn->segment = SS;
}

static Operand take_immediate(InsnDecoder *decoder, unsigned count)
{
    Insn *insn = decoder->insn;
    if (insn->immediate_bytes)
        insn->second_immediate = (uint16_t)take(decoder, count);
    else
        insn->immediate = take(decoder, count);
    insn->immediate_bytes += count;
    return IMMEDIATE;
}

static Operand take_operand(InsnDecoder *decoder, OperandSource source)
{
    Insn *insn = decoder->insn;
    switch (source) {
    case FROM_NOWHERE: return NO_OPERAND;
    case FROM_RM:
    case FROM_RM8:
    case FROM_RM_MEMORY:
        if (bits(insn->modrm, MODRM_MOD) != MOD_REGISTER) {
            take_address(decoder);
            return MEMORY;
        }
        if (source == FROM_RM_MEMORY)
            insn->op = OP_INVALID;
        return register_operand(bits(insn->modrm, MODRM_RM), source == FROM_RM8 ? 1 : insn->size);
    case FROM_RM_REGISTER: return register_operand(bits(insn->modrm, MODRM_RM), insn->size);
    case FROM_REG: return register_operand(bits(insn->modrm, MODRM_REG), insn->size);
    case FROM_OPCODE: return register_operand(insn->opcode & 7, insn->size);
    case FROM_ACCUMULATOR: return EAX;
    case FROM_CL: return ECX;
    case FROM_DX: return EDX;
    case FROM_OFFSET: take_displacement(decoder, decoder->address32 ? 4 : 2); return MEMORY;
    case FROM_ONE: insn->immediate = 1; return IMMEDIATE;
    case FROM_IMM: return take_immediate(decoder, insn->size);
    case FROM_IMM8: return take_immediate(decoder, 1);
    case FROM_IMM8_SIGNED:
        take_immediate(decoder, 1);
        insn->immediate = bits((uint64_t)sign_extend(insn->immediate, 8), 8 * insn->size - 1, 0);
        return IMMEDIATE;
    case FROM_IMM16: return take_immediate(decoder, 2);
    case FROM_FAR_POINTER:
        take_immediate(decoder, insn->size);
        insn->displacement = take(decoder, 2);
        insn->immediate_bytes += 2;
        return IMMEDIATE;
    }
    return NO_OPERAND;
}

static bool in_modrm(OperandSource source)
{
    return source == FROM_RM || source == FROM_RM8 || source == FROM_RM_MEMORY ||
           source == FROM_RM_REGISTER || source == FROM_REG;
}

static bool may_lock(const Insn *insn)
{
    switch (insn->op) {
    case OP_ALU: return alu_writes(insn->variant);
    case OP_BIT: return insn->variant != BIT_TEST;
    case OP_UNARY:
    case OP_XCHG:
    case OP_XADD:
    case OP_CMPXCHG:
    case OP_CMPXCHG8B: return true;
    default: return false;
    }
}

/* The rules that the map cannot express. */
static bool is_valid(const Insn *insn, unsigned mode)
{
    if (insn->locked && !(insn->dst == MEMORY && may_lock(insn)))
        return false;
    switch (insn->op) {
    case OP_MOV_FROM_SEGMENT: return insn->variant < SEGMENT_COUNT;
    case OP_MOV_TO_SEGMENT: return insn->variant < SEGMENT_COUNT && insn->variant != CS;
    case OP_MOV_FROM_CR:
    case OP_MOV_TO_CR: return insn->variant <= (mode & MODE_PENTIUM ? 4 : 3) && insn->variant != 1;
    case OP_MOV_FROM_TR:
    case OP_MOV_TO_TR: return insn->variant >= 3 && !(mode & MODE_PENTIUM);
    case OP_SLDT:
    case OP_STR:
    case OP_LLDT:
    case OP_LTR:
    case OP_LAR:
    case OP_LSL:
    case OP_VERIFY:
    case OP_ARPL: return mode & MODE_DESCRIPTORS;
    default: return true;
    }
}

bool cpu_decode(Insn *insn, const uint8_t *bytes, unsigned available, unsigned mode)
{
    bool code32 = mode & MODE_CODE32;
    InsnDecoder decoder = {insn,   bytes,      MIN(available, MAX_INSN_BYTES), 0, code32,
                           code32, NO_OVERRIDE};
    /* Padding too, so that two decodings can be compared as bytes. */
    memset(insn, 0, sizeof *insn);
    insn->base = insn->index = NO_OPERAND;
    insn->segment = DS;

    insn->opcode = take_prefixes(&decoder, code32);
    const Opcode *opcode = &cpu_one_byte_opcodes[insn->opcode];
    if (insn->opcode == 0x0F) {
        insn->escaped = true;
        insn->prefixes++;
        insn->opcode = (uint8_t)take(&decoder, 1);
        const Opcode *added = &cpu_pentium_opcodes[insn->opcode];
        opcode = mode & MODE_PENTIUM && (added->op || added->group)
                     ? added
                     : &cpu_two_byte_opcodes[insn->opcode];
    }
    insn->has_modrm = opcode->group || in_modrm(opcode->dst) || in_modrm(opcode->src);
    if (insn->has_modrm)
        insn->modrm = (uint8_t)take(&decoder, 1);
    unsigned reg = bits(insn->modrm, MODRM_REG);
    if (opcode->group)
        opcode = &opcode->group[reg];

    insn->op = opcode->op;
    insn->variant = (uint8_t)(opcode->variant == VARIANT_IN_REG ? reg : opcode->variant);
    insn->size = opcode->size != SIZE_VARIABLE ? opcode->size : decoder.operand32 ? 4 : 2;
    insn->address_mask = decoder.address32 ? UINT32_MAX : UINT16_MAX;
    insn->dst = take_operand(&decoder, opcode->dst);
    insn->src = take_operand(&decoder, opcode->src);
    insn->third = take_operand(&decoder, opcode->third);
    if (decoder.override != NO_OVERRIDE)
        insn->segment = decoder.override;
    if (!is_valid(insn, mode))
        insn->op = OP_INVALID;

    if (decoder.length > decoder.available) {
        if (decoder.available < MAX_INSN_BYTES)
            return false;
        insn->op = OP_TOO_LONG;
    }
    insn->length = (uint8_t)MIN(decoder.length, MAX_INSN_BYTES);
    return true;
}
