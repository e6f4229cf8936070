/* A decoded instruction. */
#pragma once

#include "cpu/cpu.h"
#include "cpu/x87/x87.h"

/* Every operation, with its function in exec/. */
// clang-format off
#define OPERATIONS(X) \
    X(INVALID, invalid) X(TOO_LONG, too_long) \
    X(ALU, alu) X(UNARY, unary) X(XADD, xadd) X(CMPXCHG, cmpxchg) \
    X(MUL, multiply) X(IMUL, multiply) X(IMUL_SHORT, imul_short) \
    X(DIV, div) X(IDIV, idiv) \
    X(SHIFT, shift) X(SHLD, double_shift) X(SHRD, double_shift) \
    X(BIT, bit) X(BSF, scan) X(BSR, scan) X(SETCC, setcc) \
    X(DAA, adjust_packed) X(DAS, adjust_packed) \
    X(AAA, adjust_unpacked) X(AAS, adjust_unpacked) X(AAM, aam) X(AAD, aad) \
    X(MOV, mov) X(MOVZX, movzx) X(MOVSX, movsx) X(LEA, lea) X(XCHG, xchg) X(NOP, nop) \
    X(BSWAP, bswap) X(CBW, cbw) X(CWD, cwd) X(XLAT, xlat) X(BOUND, bound) \
    X(MOV_FROM_SEGMENT, mov_from_segment) X(MOV_TO_SEGMENT, mov_to_segment) \
    X(LOAD_POINTER, load_pointer) \
    X(LAHF, lahf) X(SAHF, sahf) X(SALC, salc) X(CMC, cmc) X(SET_CARRY, set_carry) \
    X(SET_DIRECTION, set_direction) X(CLI, cli) X(STI, sti) X(PUSHF, pushf) X(POPF, popf) \
    X(PUSH, push) X(POP, pop) X(PUSH_SEGMENT, push_segment) X(POP_SEGMENT, pop_segment) \
    X(PUSHA, pusha) X(POPA, popa) X(ENTER, enter) X(LEAVE, leave) \
    X(JCC, jcc) X(JMP, jmp) X(CALL, call) X(RET, ret) X(LOOP, loop) X(JCXZ, jcxz) \
    X(JMP_INDIRECT, jmp_indirect) X(CALL_INDIRECT, call_indirect) \
    X(JMP_FAR, jmp_far) X(CALL_FAR, call_far) X(RETF, retf) \
    X(INT, int) X(INT3, int3) X(INTO, into) X(ICEBP, icebp) X(IRET, iret) \
    X(MOVS, string) X(CMPS, string) X(STOS, string) X(LODS, string) X(SCAS, string) \
    X(INS, string) X(OUTS, string) X(IN, in) X(OUT, out) \
    X(X87, x87) X(WAIT, wait) \
    X(HLT, hlt) X(CLTS, clts) X(INVD, invd) X(INVLPG, invlpg) X(SMSW, smsw) X(LMSW, lmsw) \
    X(MOV_FROM_CR, mov_from_cr) X(MOV_TO_CR, mov_to_cr) \
    X(MOV_FROM_DR, mov_from_dr) X(MOV_TO_DR, mov_to_dr) \
    X(MOV_FROM_TR, mov_from_tr) X(MOV_TO_TR, mov_to_tr) \
    X(STORE_TABLE, store_table) X(LOAD_TABLE, load_table) \
    X(SLDT, sldt) X(STR, str) X(LLDT, lldt) X(LTR, ltr) \
    X(LAR, lar) X(LSL, lsl) X(VERIFY, verify) X(ARPL, arpl) \
    X(CPUID, cpuid) X(RDTSC, rdtsc) X(RDMSR, rdmsr) X(WRMSR, wrmsr) X(CMPXCHG8B, cmpxchg8b)

#define OPERATION_ENUM(name, function) OP_##name,
typedef enum { OPERATIONS(OPERATION_ENUM) OP_COUNT } Operation;
// clang-format on

/* Variants, in the order of their encodings. */
enum { ALU_ADD, ALU_OR, ALU_ADC, ALU_SBB, ALU_AND, ALU_SUB, ALU_XOR, ALU_CMP, ALU_TEST, ALU_COUNT };
enum { UNARY_INC, UNARY_DEC, UNARY_NOT, UNARY_NEG };
enum { SHIFT_ROL, SHIFT_ROR, SHIFT_RCL, SHIFT_RCR, SHIFT_SHL, SHIFT_SHR, SHIFT_SAL, SHIFT_SAR };
enum { BIT_TEST, BIT_SET, BIT_RESET, BIT_COMPLEMENT };
enum { LOOP_WHILE_NOT_ZERO, LOOP_WHILE_ZERO, LOOP_ALWAYS };
enum { TABLE_GDT, TABLE_IDT };
enum { VERIFY_READ, VERIFY_WRITE };

typedef enum { ES, CS, SS, DS, FS, GS, SEGMENT_COUNT } SegmentRegister;

/* An operand is a register, named by its byte offset in the register file, or one of the rest. */
typedef uint8_t Operand;
enum {
    EAX = 0,
    AH = 1,
    ECX = 4,
    EDX = 8,
    EBX = 12,
    ESP = 16,
    EBP = 20,
    ESI = 24,
    EDI = 28,
    NO_OPERAND = 32, /* reads as zero, which serves for an absent base or index */
    MEMORY,
    IMMEDIATE,
};

/* The fields of the ModRM and SIB bytes, as arguments for bits(). */
#define MODRM_MOD 7, 6
#define MODRM_REG 5, 3
#define MODRM_RM  2, 0
#define SIB_SCALE 7, 6
#define SIB_INDEX 5, 3
#define SIB_BASE  2, 0
enum { MOD_REGISTER = 3, RM_SIB = 4, NO_INDEX = 4, RM_ABSOLUTE32 = 5, RM_ABSOLUTE16 = 6 };

typedef enum { REPEAT_NONE, REPEAT_WHILE_NOT_ZERO, REPEAT_WHILE_ZERO } Repeat;

typedef struct Insn Insn;

/* Runs an instruction and those after it in its block. Returns the last one that ran. */
typedef const Insn *Handler(Cpu *cpu, const Insn *insn);

struct Insn {
    Handler *run;
    uint32_t displacement; /* or a far pointer's selector, since a jump needs its `link` */
    uint32_t address_mask; /* FFFF or FFFFFFFF, by the address size */
    union {
        struct {
            uint32_t immediate;
            union {
                uint16_t second_immediate; /* ENTER's level */
                uint32_t link; /* where a jump, or the block's end, last led: see blocks.h */
            };
        };
        X87Operation *x87;
    };
    Operand dst, src, third;
    Operand base, index;
    uint8_t scale; /* as a shift */
    uint8_t segment;
    uint8_t size; /* of the operands, in bytes */

    uint8_t op;
    uint8_t variant; /* or a condition, a segment register, or a source's size */
    uint8_t opcode, modrm;
    uint8_t length;
    uint8_t prefixes; /* the count, with any 0F */
    uint8_t displacement_bytes : 4, immediate_bytes : 4;
    uint8_t repeat : 2;
    bool locked : 1, escaped : 1, has_modrm : 1, has_sib : 1;

    /* Its place in its block. */
    uint8_t number, offset;
    uint8_t segment_at;    /* the segment's offset into Cpu.segments */
    uint32_t fixed_cycles; /* what fast timing charges for the block up to and including it */
};

/* Classes of operations. */
enum {
    OP_IS_STRING = 1 << 0,
    OP_JUMPS = 1 << 1, /* it can transfer control */
    OP_ALWAYS_JUMPS = 1 << 2,
    OP_IS_INDIRECT = 1 << 3, /* its target is not a displacement in the instruction */
    OP_CHECKS_RING =
        1 << 4, /* in protected mode, its path depends on descriptors or the I/O bitmap */
    OP_RUNS_ALONE =
        1 << 5, /* it needs the exact clock, has no bound on its time, or changes paging */
};
extern const uint8_t cpu_op_classes[OP_COUNT];

static inline bool insn_is(const Insn *insn, unsigned classes)
{
    return cpu_op_classes[insn->op] & classes;
}

static inline bool is_register(Operand operand)
{
    return operand < NO_OPERAND;
}

static inline bool insn_has_memory(const Insn *insn)
{
    return insn->dst == MEMORY || insn->src == MEMORY;
}

/* The eleven bits by which the x87 knows an instruction. */
static inline unsigned insn_x87_opcode(const Insn *insn)
{
    return (insn->opcode & 7u) << 8 | insn->modrm;
}
