#include "cpu/opcodes.h"

#include "cpu/decode.h"

/* Intel's letters, so that a line below reads like a cell of the manual's map. */
#define NO FROM_NOWHERE
#define E  FROM_RM
#define Eb FROM_RM8
#define M  FROM_RM_MEMORY
#define R  FROM_RM_REGISTER
#define G  FROM_REG
#define Z  FROM_OPCODE
#define A  FROM_ACCUMULATOR
#define O  FROM_OFFSET
#define I  FROM_IMM
#define Ib FROM_IMM8
#define Is FROM_IMM8_SIGNED
#define Iw FROM_IMM16
#define B  SIZE_BYTE
#define W  SIZE_WORD
#define D  SIZE_DWORD
#define V  SIZE_VARIABLE

// clang-format off
#define OP(name, size, dst, src, variant) {OP_##name, size, dst, src, NO, variant, NULL}
#define OP3(name, dst, src, third) {OP_##name, V, dst, src, third, 0, NULL}
#define PLAIN(name) OP(name, V, NO, NO, 0)
#define GROUP(entries) {OP_INVALID, V, NO, NO, NO, 0, entries}

/* Bit 0 of many opcodes chooses between a byte and the operand size. */
#define BOTH_SIZES(code, name, dst, src, variant) \
    [code] = OP(name, B, dst, src, variant), [(code) + 1] = OP(name, V, dst, src, variant)
#define ALU_ROW(variant) \
    BOTH_SIZES(8 * (variant), ALU, E, G, variant), \
    BOTH_SIZES(8 * (variant) + 2, ALU, G, E, variant), \
    BOTH_SIZES(8 * (variant) + 4, ALU, A, I, variant)
#define EIGHT(code, ...) [(code)...(code) + 7] = __VA_ARGS__
#define FOUR_CONDITIONS(code, first, name, size, dst, src) \
    [(code) + (first)] = OP(name, size, dst, src, first), \
    [(code) + (first) + 1] = OP(name, size, dst, src, (first) + 1), \
    [(code) + (first) + 2] = OP(name, size, dst, src, (first) + 2), \
    [(code) + (first) + 3] = OP(name, size, dst, src, (first) + 3)
#define CONDITIONS(code, ...) \
    FOUR_CONDITIONS(code, 0, __VA_ARGS__), FOUR_CONDITIONS(code, 4, __VA_ARGS__), \
    FOUR_CONDITIONS(code, 8, __VA_ARGS__), FOUR_CONDITIONS(code, 12, __VA_ARGS__)

#define UNARY_GROUP(size) { \
    OP(ALU, size, E, I, ALU_TEST), OP(ALU, size, E, I, ALU_TEST), \
    OP(UNARY, size, E, NO, UNARY_NOT), OP(UNARY, size, E, NO, UNARY_NEG), \
    OP(MUL, size, NO, E, 0), OP(IMUL, size, NO, E, 0), \
    OP(DIV, size, NO, E, 0), OP(IDIV, size, NO, E, 0)}

static const Opcode group_8f[8] = {OP(POP, V, E, NO, 0)};
static const Opcode group_c6[8] = {OP(MOV, B, E, I, 0)};
static const Opcode group_c7[8] = {OP(MOV, V, E, I, 0)};
static const Opcode group_f6[8] = UNARY_GROUP(B);
static const Opcode group_f7[8] = UNARY_GROUP(V);
static const Opcode group_fe[8] = {OP(UNARY, B, E, NO, UNARY_INC), OP(UNARY, B, E, NO, UNARY_DEC)};
static const Opcode group_ff[8] = {
    OP(UNARY, V, E, NO, UNARY_INC), OP(UNARY, V, E, NO, UNARY_DEC),
    OP(CALL_INDIRECT, V, NO, E, 0), OP(CALL_FAR, V, NO, M, 0),
    OP(JMP_INDIRECT, V, NO, E, 0), OP(JMP_FAR, V, NO, M, 0),
    OP(PUSH, V, NO, E, 0),
};
static const Opcode group_0f00[8] = {
    OP(SLDT, V, E, NO, 0), OP(STR, V, E, NO, 0), OP(LLDT, W, NO, E, 0), OP(LTR, W, NO, E, 0),
    OP(VERIFY, W, NO, E, VERIFY_READ), OP(VERIFY, W, NO, E, VERIFY_WRITE),
};
static const Opcode group_0f01[8] = {
    OP(STORE_TABLE, V, M, NO, TABLE_GDT), OP(STORE_TABLE, V, M, NO, TABLE_IDT),
    OP(LOAD_TABLE, V, NO, M, TABLE_GDT), OP(LOAD_TABLE, V, NO, M, TABLE_IDT),
    OP(SMSW, V, E, NO, 0), [6] = OP(LMSW, W, NO, E, 0), OP(INVLPG, V, NO, M, 0),
};
static const Opcode group_0fba[8] = {
    [4] = OP(BIT, V, E, Ib, BIT_TEST), OP(BIT, V, E, Ib, BIT_SET),
    OP(BIT, V, E, Ib, BIT_RESET), OP(BIT, V, E, Ib, BIT_COMPLEMENT),
};

const Opcode cpu_one_byte_opcodes[256] = {
    ALU_ROW(ALU_ADD), ALU_ROW(ALU_OR), ALU_ROW(ALU_ADC), ALU_ROW(ALU_SBB),
    ALU_ROW(ALU_AND), ALU_ROW(ALU_SUB), ALU_ROW(ALU_XOR), ALU_ROW(ALU_CMP),
    [0x06] = OP(PUSH_SEGMENT, V, NO, NO, ES), OP(POP_SEGMENT, V, NO, NO, ES),
    [0x0E] = OP(PUSH_SEGMENT, V, NO, NO, CS),
    [0x16] = OP(PUSH_SEGMENT, V, NO, NO, SS), OP(POP_SEGMENT, V, NO, NO, SS),
    [0x1E] = OP(PUSH_SEGMENT, V, NO, NO, DS), OP(POP_SEGMENT, V, NO, NO, DS),
    [0x27] = PLAIN(DAA), [0x2F] = PLAIN(DAS), [0x37] = PLAIN(AAA), [0x3F] = PLAIN(AAS),
    EIGHT(0x40, OP(UNARY, V, Z, NO, UNARY_INC)), EIGHT(0x48, OP(UNARY, V, Z, NO, UNARY_DEC)),
    EIGHT(0x50, OP(PUSH, V, NO, Z, 0)), EIGHT(0x58, OP(POP, V, Z, NO, 0)),
    [0x60] = PLAIN(PUSHA), PLAIN(POPA), OP(BOUND, V, G, M, 0), OP(ARPL, W, E, G, 0),
    [0x68] = OP(PUSH, V, NO, I, 0), OP3(IMUL_SHORT, G, E, I),
    [0x6A] = OP(PUSH, V, NO, Is, 0), OP3(IMUL_SHORT, G, E, Is),
    BOTH_SIZES(0x6C, INS, NO, NO, 0), BOTH_SIZES(0x6E, OUTS, NO, NO, 0),
    CONDITIONS(0x70, JCC, V, NO, Is),
    BOTH_SIZES(0x80, ALU, E, I, VARIANT_IN_REG), BOTH_SIZES(0x82, ALU, E, Is, VARIANT_IN_REG),
    BOTH_SIZES(0x84, ALU, E, G, ALU_TEST), BOTH_SIZES(0x86, XCHG, E, G, 0),
    BOTH_SIZES(0x88, MOV, E, G, 0), BOTH_SIZES(0x8A, MOV, G, E, 0),
    [0x8C] = OP(MOV_FROM_SEGMENT, V, E, NO, VARIANT_IN_REG), OP(LEA, V, G, M, 0),
    [0x8E] = OP(MOV_TO_SEGMENT, W, NO, E, VARIANT_IN_REG), GROUP(group_8f),
    [0x90] = PLAIN(NOP), [0x91 ... 0x97] = OP(XCHG, V, A, Z, 0),
    [0x98] = PLAIN(CBW), PLAIN(CWD), OP(CALL_FAR, V, NO, FROM_FAR_POINTER, 0), PLAIN(WAIT),
    [0x9C] = PLAIN(PUSHF), PLAIN(POPF), PLAIN(SAHF), PLAIN(LAHF),
    BOTH_SIZES(0xA0, MOV, A, O, 0), BOTH_SIZES(0xA2, MOV, O, A, 0),
    BOTH_SIZES(0xA4, MOVS, NO, NO, 0), BOTH_SIZES(0xA6, CMPS, NO, NO, 0),
    BOTH_SIZES(0xA8, ALU, A, I, ALU_TEST), BOTH_SIZES(0xAA, STOS, NO, NO, 0),
    BOTH_SIZES(0xAC, LODS, NO, NO, 0), BOTH_SIZES(0xAE, SCAS, NO, NO, 0),
    EIGHT(0xB0, OP(MOV, B, Z, I, 0)), EIGHT(0xB8, OP(MOV, V, Z, I, 0)),
    BOTH_SIZES(0xC0, SHIFT, E, Ib, VARIANT_IN_REG),
    [0xC2] = OP(RET, V, NO, Iw, 0), PLAIN(RET),
    [0xC4] = OP(LOAD_POINTER, V, G, M, ES), OP(LOAD_POINTER, V, G, M, DS),
    [0xC6] = GROUP(group_c6), GROUP(group_c7), OP3(ENTER, NO, Iw, Ib), PLAIN(LEAVE),
    [0xCA] = OP(RETF, V, NO, Iw, 0), PLAIN(RETF),
    [0xCC] = PLAIN(INT3), OP(INT, V, NO, Ib, 0), PLAIN(INTO), PLAIN(IRET),
    BOTH_SIZES(0xD0, SHIFT, E, FROM_ONE, VARIANT_IN_REG),
    BOTH_SIZES(0xD2, SHIFT, E, FROM_CL, VARIANT_IN_REG),
    [0xD4] = OP(AAM, B, NO, Ib, 0), OP(AAD, B, NO, Ib, 0), PLAIN(SALC), PLAIN(XLAT),
    EIGHT(0xD8, OP(X87, V, NO, E, 0)),
    [0xE0] = OP(LOOP, V, NO, Is, LOOP_WHILE_NOT_ZERO), OP(LOOP, V, NO, Is, LOOP_WHILE_ZERO),
    [0xE2] = OP(LOOP, V, NO, Is, LOOP_ALWAYS), OP(JCXZ, V, NO, Is, 0),
    BOTH_SIZES(0xE4, IN, NO, Ib, 0), BOTH_SIZES(0xE6, OUT, NO, Ib, 0),
    [0xE8] = OP(CALL, V, NO, I, 0), OP(JMP, V, NO, I, 0),
    [0xEA] = OP(JMP_FAR, V, NO, FROM_FAR_POINTER, 0), OP(JMP, V, NO, Is, 0),
    BOTH_SIZES(0xEC, IN, NO, FROM_DX, 0), BOTH_SIZES(0xEE, OUT, NO, FROM_DX, 0),
    [0xF1] = PLAIN(ICEBP),
    [0xF4] = PLAIN(HLT), PLAIN(CMC), GROUP(group_f6), GROUP(group_f7),
    [0xF8] = OP(SET_CARRY, V, NO, NO, 0), OP(SET_CARRY, V, NO, NO, 1), PLAIN(CLI), PLAIN(STI),
    [0xFC] = OP(SET_DIRECTION, V, NO, NO, 0), OP(SET_DIRECTION, V, NO, NO, 1),
    [0xFE] = GROUP(group_fe), GROUP(group_ff),
};

const Opcode cpu_two_byte_opcodes[256] = {
    [0x00] = GROUP(group_0f00), GROUP(group_0f01), OP(LAR, V, G, E, 0), OP(LSL, V, G, E, 0),
    [0x06] = PLAIN(CLTS), [0x08] = PLAIN(INVD), PLAIN(INVD),
    [0x20] = OP(MOV_FROM_CR, D, R, NO, VARIANT_IN_REG), OP(MOV_FROM_DR, D, R, NO, VARIANT_IN_REG),
    [0x22] = OP(MOV_TO_CR, D, NO, R, VARIANT_IN_REG), OP(MOV_TO_DR, D, NO, R, VARIANT_IN_REG),
    [0x24] = OP(MOV_FROM_TR, D, R, NO, VARIANT_IN_REG),
    [0x26] = OP(MOV_TO_TR, D, NO, R, VARIANT_IN_REG),
    CONDITIONS(0x80, JCC, V, NO, I), CONDITIONS(0x90, SETCC, B, E, NO),
    [0xA0] = OP(PUSH_SEGMENT, V, NO, NO, FS), OP(POP_SEGMENT, V, NO, NO, FS),
    [0xA3] = OP(BIT, V, E, G, BIT_TEST), OP3(SHLD, E, G, Ib), OP3(SHLD, E, G, FROM_CL),
    [0xA8] = OP(PUSH_SEGMENT, V, NO, NO, GS), OP(POP_SEGMENT, V, NO, NO, GS),
    [0xAB] = OP(BIT, V, E, G, BIT_SET), OP3(SHRD, E, G, Ib), OP3(SHRD, E, G, FROM_CL),
    [0xAF] = OP(IMUL_SHORT, V, G, E, 0), BOTH_SIZES(0xB0, CMPXCHG, E, G, 0),
    [0xB2] = OP(LOAD_POINTER, V, G, M, SS), OP(BIT, V, E, G, BIT_RESET),
    [0xB4] = OP(LOAD_POINTER, V, G, M, FS), OP(LOAD_POINTER, V, G, M, GS),
    [0xB6] = OP(MOVZX, V, G, Eb, 1), OP(MOVZX, V, G, E, 2),
    [0xBA] = GROUP(group_0fba), OP(BIT, V, E, G, BIT_COMPLEMENT),
    [0xBC] = OP(BSF, V, G, E, 0), OP(BSR, V, G, E, 0),
    [0xBE] = OP(MOVSX, V, G, Eb, 1), OP(MOVSX, V, G, E, 2),
    BOTH_SIZES(0xC0, XADD, E, G, 0), EIGHT(0xC8, OP(BSWAP, V, Z, NO, 0)),
};

static const Opcode group_0fc7[8] = {[1] = OP(CMPXCHG8B, D, M, NO, 0)};

const Opcode cpu_pentium_opcodes[256] = {
    [0x30] = PLAIN(WRMSR), PLAIN(RDTSC), PLAIN(RDMSR), [0xA2] = PLAIN(CPUID), [0xC7] = GROUP(group_0fc7),
};

#define JUMP     (OP_JUMPS | OP_ALWAYS_JUMPS)
#define INDIRECT (JUMP | OP_IS_INDIRECT)
#define FAR      (INDIRECT | OP_CHECKS_RING)
#define TRAP     (FAR | OP_RUNS_ALONE)
#define PORT     (OP_CHECKS_RING | OP_RUNS_ALONE)

const uint8_t cpu_op_classes[OP_COUNT] = {
    [OP_JCC] = OP_JUMPS, [OP_LOOP] = OP_JUMPS, [OP_JCXZ] = OP_JUMPS, [OP_JMP] = JUMP, [OP_CALL] = JUMP,
    [OP_RET] = INDIRECT, [OP_JMP_INDIRECT] = INDIRECT, [OP_CALL_INDIRECT] = INDIRECT,
    [OP_JMP_FAR] = FAR, [OP_CALL_FAR] = FAR, [OP_RETF] = FAR, [OP_IRET] = TRAP,
    [OP_INT] = TRAP, [OP_INT3] = TRAP, [OP_ICEBP] = TRAP, [OP_INTO] = TRAP & ~OP_ALWAYS_JUMPS,
    [OP_MOVS] = OP_IS_STRING, [OP_CMPS] = OP_IS_STRING, [OP_STOS] = OP_IS_STRING,
    [OP_LODS] = OP_IS_STRING, [OP_SCAS] = OP_IS_STRING,
    [OP_INS] = OP_IS_STRING | PORT, [OP_OUTS] = OP_IS_STRING | PORT, [OP_IN] = PORT, [OP_OUT] = PORT,
    [OP_HLT] = OP_RUNS_ALONE, [OP_MOV_TO_CR] = OP_RUNS_ALONE, [OP_INVLPG] = OP_RUNS_ALONE,
    [OP_RDTSC] = OP_RUNS_ALONE, [OP_RDMSR] = OP_RUNS_ALONE, [OP_WRMSR] = OP_RUNS_ALONE,
    [OP_INVALID] = OP_RUNS_ALONE, [OP_TOO_LONG] = OP_RUNS_ALONE,
};
// clang-format on

const char *cpu_pentium_opcode_name(const Insn *insn)
{
    static const char *const names[256] = {
        [0x30] = "WRMSR", [0x31] = "RDTSC",     [0x32] = "RDMSR",
        [0xA2] = "CPUID", [0xC7] = "CMPXCHG8B",
    };
    bool moves_cr4 = (insn->opcode == 0x20 || insn->opcode == 0x22) && insn->variant == 4;
    return !insn->escaped ? NULL : moves_cr4 ? "MOV with CR4" : names[insn->opcode];
}

const char *cpu_later_opcode_name(const Insn *insn)
{
    static const char *const names[256] = {
        [0x33] = "RDPMC",
        [0x40 ... 0x4F] = "CMOVcc",
        [0x60 ... 0x7F] = "an MMX instruction",
        [0xAA] = "RSM",
        [0xD1 ... 0xFE] = "an MMX instruction",
    };
    if (!insn->escaped)
        return (insn->opcode & 0xF8) == 0xD8 ? "an x87 instruction such as FCMOV or FCOMI" : NULL;
    return names[insn->opcode];
}
