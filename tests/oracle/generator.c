#include "oracle/generator.h"

#include "cpu/flags.h"

enum {
    C = FLAG_CF,
    P = FLAG_PF,
    A = FLAG_AF,
    Z = FLAG_ZF,
    S = FLAG_SF,
    O = FLAG_OF,
    ALL = FLAGS_ARITHMETIC,
};

typedef enum {
    MODRM = 1 << 0,
    IMM8 = 1 << 1,
    IMM16 = 1 << 2,
    IMM = 1 << 3,    /* of the operand size */
    IMM_W = 1 << 4,  /* the same, or a byte if bit 0 of the opcode is clear */
    OFFSET = 1 << 5, /* of the address size */
    BRANCH = 1 << 6,
    CONDITIONAL = 1 << 7,
    STRING = 1 << 8,
    PIECEMEAL = 1 << 9,
    SHIFT = 1 << 10, /* by an immediate, by CL, or else by one */
    BY_CL = 1 << 11,
    ONLY32 = 1 << 12,
} Trait;

/* `count` opcodes from `opcode`; 0F is a high byte. `regs` has a bit for each reg field in use. */
typedef struct Family {
    uint16_t opcode;
    uint8_t count, regs;
    uint16_t traits, reads, defines, undefines;
} Family;

/* clang-format off */
#define ALU(n, reads, undefines)                                                                   \
    {8 * (n), 4, 0xFF, MODRM, reads, ALL, undefines},                                              \
    {8 * (n) + 4, 2, 0, IMM_W, reads, ALL, undefines},                                             \
    {0x80, 2, 1 << (n), MODRM | IMM_W, reads, ALL, undefines},                                     \
    {0x82, 2, 1 << (n), MODRM | IMM8, reads, ALL, undefines}
#define SHIFTS(regs, reads, defines)                                                               \
    {0xC0, 2, regs, MODRM | SHIFT | IMM8, reads, defines, 0},                                      \
    {0xD0, 2, regs, MODRM | SHIFT, reads, defines, 0},                                             \
    {0xD2, 2, regs, MODRM | SHIFT | BY_CL, reads, defines, 0}

static const Family families[] = {
    ALU(0, 0, 0), ALU(1, 0, A), ALU(2, C, 0), ALU(3, C, 0),
    ALU(4, 0, A), ALU(5, 0, 0), ALU(6, 0, A), ALU(7, 0, 0),
    SHIFTS(0x03, 0, C | O), SHIFTS(0x0C, C, C | O), SHIFTS(0x50, 0, ALL), SHIFTS(0xA0, 0, ALL),
    {0x27, 1, 0, 0, C | A, ALL, O},                              /* DAA */
    {0x2F, 1, 0, 0, C | A, ALL, O},                              /* DAS */
    {0x37, 1, 0, 0, A, ALL, O | S | Z | P},                      /* AAA */
    {0x3F, 1, 0, 0, A, ALL, O | S | Z | P},                      /* AAS */
    {0x40, 16, 0, 0, 0, ALL & ~C, 0},                            /* INC, DEC */
    {0x50, 16, 0, 0, 0, 0, 0},                                   /* PUSH, POP */
    {0x60, 2, 0, PIECEMEAL, 0, 0, 0},                            /* PUSHA, POPA */
    {0x62, 1, 0xFF, MODRM, 0, 0, 0},                             /* BOUND */
    {0x63, 1, 0xFF, MODRM, 0, Z, 0},                             /* ARPL */
    {0x68, 1, 0, IMM, 0, 0, 0},                                  /* PUSH */
    {0x69, 1, 0xFF, MODRM | IMM, 0, ALL, S | Z | A | P},         /* IMUL */
    {0x6A, 1, 0, IMM8, 0, 0, 0},                                 /* PUSH */
    {0x6B, 1, 0xFF, MODRM | IMM8, 0, ALL, S | Z | A | P},        /* IMUL */
    {0x70, 16, 0, IMM8 | BRANCH | CONDITIONAL, 0, 0, 0},         /* Jcc */
    {0x84, 2, 0xFF, MODRM, 0, ALL, A},                           /* TEST */
    {0x86, 2, 0xFF, MODRM, 0, 0, 0},                             /* XCHG */
    {0x88, 4, 0xFF, MODRM, 0, 0, 0},                             /* MOV */
    {0x8D, 1, 0xFF, MODRM, 0, 0, 0},                             /* LEA */
    {0x8F, 1, 0x01, MODRM, 0, 0, 0},                             /* POP */
    {0x90, 10, 0, 0, 0, 0, 0},                                   /* XCHG, CBW, CWD */
    {0x9C, 1, 0, 0, ALL, 0, 0},                                  /* PUSHF */
    {0x9E, 1, 0, 0, 0, ALL & ~O, 0},                             /* SAHF */
    {0x9F, 1, 0, 0, ALL & ~O, 0, 0},                             /* LAHF */
    {0xA0, 4, 0, OFFSET, 0, 0, 0},                               /* MOV */
    {0xA4, 2, 0, STRING, 0, 0, 0},                               /* MOVS */
    {0xA6, 2, 0, STRING | PIECEMEAL, 0, 0, 0},                   /* CMPS; a REP may define nothing */
    {0xA8, 2, 0, IMM_W, 0, ALL, A},                              /* TEST */
    {0xAA, 4, 0, STRING, 0, 0, 0},                               /* STOS, LODS */
    {0xAE, 2, 0, STRING | PIECEMEAL, 0, 0, 0},                   /* SCAS */
    {0xB0, 8, 0, IMM8, 0, 0, 0},                                 /* MOV */
    {0xB8, 8, 0, IMM, 0, 0, 0},                                  /* MOV */
    {0xC2, 1, 0, IMM16 | BRANCH, 0, 0, 0},                       /* RET */
    {0xC3, 1, 0, BRANCH, 0, 0, 0},                               /* RET */
    {0xC6, 2, 0x01, MODRM | IMM_W, 0, 0, 0},                     /* MOV */
    {0xC8, 1, 0, IMM16 | IMM8 | PIECEMEAL, 0, 0, 0},             /* ENTER */
    {0xC9, 1, 0, 0, 0, 0, 0},                                    /* LEAVE */
    {0xD4, 2, 0, IMM8 | PIECEMEAL, 0, ALL, O | A | C},           /* AAM, AAD */
    {0xD6, 1, 0, 0, C, 0, 0},                                    /* SALC */
    {0xD7, 1, 0, 0, 0, 0, 0},                                    /* XLAT */
    {0xE0, 2, 0, IMM8 | BRANCH, Z, 0, 0},                        /* LOOPNE, LOOPE */
    {0xE2, 2, 0, IMM8 | BRANCH, 0, 0, 0},                        /* LOOP, JCXZ */
    {0xE8, 2, 0, IMM | BRANCH | PIECEMEAL, 0, 0, 0},             /* CALL, JMP */
    {0xEB, 1, 0, IMM8 | BRANCH, 0, 0, 0},                        /* JMP */
    {0xF5, 1, 0, 0, C, C, 0},                                    /* CMC */
    {0xF6, 2, 0x03, MODRM | IMM_W, 0, ALL, A},                   /* TEST */
    {0xF6, 2, 0x04, MODRM, 0, 0, 0},                             /* NOT */
    {0xF6, 2, 0x08, MODRM, 0, ALL, 0},                           /* NEG */
    {0xF6, 2, 0x30, MODRM, 0, ALL, S | Z | A | P},               /* MUL, IMUL */
    {0xF6, 2, 0x40, MODRM, 0, ALL, ALL},                         /* DIV */
    {0xF6, 2, 0x80, MODRM, 0, ALL, ALL},                         /* IDIV */
    {0xF8, 2, 0, 0, 0, C, 0},                                    /* CLC, STC */
    {0xFC, 2, 0, 0, 0, 0, 0},                                    /* CLD, STD */
    {0xFE, 2, 0x03, MODRM, 0, ALL & ~C, 0},                      /* INC, DEC */
    {0xFF, 1, 0x14, MODRM | BRANCH | PIECEMEAL, 0, 0, 0},        /* CALL, JMP */
    {0xFF, 1, 0x40, MODRM, 0, 0, 0},                             /* PUSH */
    {0x0F80, 16, 0, IMM | BRANCH | CONDITIONAL, 0, 0, 0},        /* Jcc */
    {0x0F90, 16, 0xFF, MODRM | CONDITIONAL, 0, 0, 0},            /* SETcc */
    {0x0FA3, 1, 0xFF, MODRM, 0, ALL, ALL & ~C},                  /* BT */
    {0x0FA4, 1, 0xFF, MODRM | SHIFT | IMM8, 0, ALL, 0},          /* SHLD */
    {0x0FA5, 1, 0xFF, MODRM | SHIFT | BY_CL, 0, ALL, 0},         /* SHLD */
    {0x0FAB, 1, 0xFF, MODRM, 0, ALL, ALL & ~C},                  /* BTS */
    {0x0FAC, 1, 0xFF, MODRM | SHIFT | IMM8, 0, ALL, 0},          /* SHRD */
    {0x0FAD, 1, 0xFF, MODRM | SHIFT | BY_CL, 0, ALL, 0},         /* SHRD */
    {0x0FAF, 1, 0xFF, MODRM, 0, ALL, S | Z | A | P},             /* IMUL */
    {0x0FB0, 2, 0xFF, MODRM, 0, ALL, 0},                         /* CMPXCHG */
    {0x0FB3, 1, 0xFF, MODRM, 0, ALL, ALL & ~C},                  /* BTR */
    {0x0FB6, 2, 0xFF, MODRM, 0, 0, 0},                           /* MOVZX */
    {0x0FBA, 1, 0xF0, MODRM | IMM8, 0, ALL, ALL & ~C},           /* BT, BTS, BTR, BTC */
    {0x0FBB, 1, 0xFF, MODRM, 0, ALL, ALL & ~C},                  /* BTC */
    {0x0FBC, 2, 0xFF, MODRM, 0, ALL, ALL & ~Z},                  /* BSF, BSR */
    {0x0FBE, 2, 0xFF, MODRM, 0, 0, 0},                           /* MOVSX */
    {0x0FC0, 2, 0xFF, MODRM, 0, ALL, 0},                         /* XADD */
    {0x0FC8, 8, 0, ONLY32, 0, 0, 0},                             /* BSWAP */
};
/* clang-format on */

uint32_t random_value(Random *random)
{
    static const uint32_t edges[] = {0, 0x80, 0x100, 0x8000, 0x10000, 0x80000000};
    uint32_t value = (uint32_t)random_next(random);
    switch (random_below(random, 8)) {
    case 0: return value % 40;
    case 1: return edges[value % COUNT_OF(edges)] + random_below(random, 5) - 2;
    case 2: return value % 0x1000;
    case 3: return value % 0x8000;
    case 4: return value % 0x10000;
    case 5: return (uint32_t)((int32_t)value >> random_below(random, 32));
    default: return value;
    }
}

uint32_t shift_undefines(unsigned operation, unsigned count, unsigned width)
{
    count %= 32;
    if (!count)
        return 0;
    bool rotate = operation < 4, arithmetic = operation == 7;
    return (count > 1 ? O : 0) | (rotate ? 0 : A) |
           (!rotate && !arithmetic && count >= width ? C : 0);
}

static void emit(Instruction *instruction, uint32_t value, unsigned bytes)
{
    memcpy(instruction->bytes + instruction->length, &value, bytes);
    instruction->length += bytes;
}

/* Returns the reg field. */
static unsigned emit_modrm(Instruction *instruction, Random *random, unsigned regs, bool address32)
{
    unsigned reg;
    do
        reg = random_below(random, 8);
    while (!bit(regs, reg));
    unsigned mod = random_below(random, 3) ? random_below(random, 4) : 3,
             rm = random_below(random, 8);
    if (address32 && mod != 3 && random_below(random, 4) == 0)
        rm = 4;
    emit(instruction, mod << 6 | reg << 3 | rm, 1);
    if (mod == 3)
        return reg;

    unsigned base = rm;
    if (address32 && rm == 4) {
        emit(instruction, (uint32_t)random_next(random), 1);
        base = instruction->bytes[instruction->length - 1] % 8;
    }
    bool wide = mod == 2 || (mod == 0 && base == (address32 ? 5 : 6));
    emit(instruction, random_value(random), wide ? 2U << address32 : mod);
    return reg;
}

static bool emit_sometimes(Instruction *instruction, Random *random, unsigned one_in,
                           uint8_t prefix)
{
    bool chosen = random_below(random, one_in) == 0;
    emit(instruction, prefix, chosen);
    return chosen;
}

/* Returns false if the result would be undefined. */
static bool describe_shift(Instruction *instruction, unsigned opcode, unsigned reg, unsigned count,
                           unsigned size)
{
    bool double_shift = opcode > 0xFF;
    unsigned width = double_shift || bit(opcode, 0) ? 8 * size : 8;
    instruction->undefines = shift_undefines(double_shift ? 4 : reg, count, width);
    if (count % 32 == 0)
        instruction->defines = 0;
    return !double_shift || count % 32 < width;
}

static bool try_instruction(Instruction *instruction, Random *random, const Context *context)
{
    static const uint8_t segments[] = {0x26, 0x36, 0x3E, 0x65}; /* the host needs its own FS */
    static const uint16_t conditions[] = {O, C, Z, C | Z, S, P, S | O, S | O | Z};
    const Family *family = &families[random_below(random, COUNT_OF(families))];
    unsigned opcode = family->opcode + random_below(random, family->count), traits = family->traits;
    *instruction = (Instruction){
        .reads = traits & CONDITIONAL ? conditions[bits(opcode, 3, 1)] : family->reads,
        .defines = family->defines,
        .undefines = family->undefines,
        .branch = traits & BRANCH,
        .piecemeal = traits & PIECEMEAL,
    };

    emit_sometimes(instruction, random, 6, segments[random_below(random, COUNT_OF(segments))]);
    unsigned size = 2 << (context->code32 != emit_sometimes(instruction, random, 3, 0x66));
    bool address32 = context->code32 != emit_sometimes(instruction, random, 3, 0x67);
    if (traits & STRING)
        emit_sometimes(instruction, random, 2, 0xF2 + random_below(random, 2));
    else
        emit_sometimes(instruction, random, 16, 0xF0);
    emit(instruction, opcode >> 8, opcode > 0xFF);
    emit(instruction, opcode, 1);

    unsigned reg = traits & MODRM ? emit_modrm(instruction, random, family->regs, address32) : 0;
    uint32_t immediate = random_value(random);
    if (traits & (IMM16 | IMM | IMM_W | OFFSET))
        emit(instruction, random_value(random),
             traits & IMM16                      ? 2
             : traits & OFFSET                   ? 2U << address32
             : traits & IMM_W && !bit(opcode, 0) ? 1
                                                 : size);
    emit(instruction, immediate, (traits & IMM8) != 0);

    /* If ENTER's first push wraps SP, Intel's new EBP borrows from its upper half. */
    instruction->disputed =
        opcode == 0xC8 && !context->stack32 && (uint16_t)context->registers[4] < size;

    if (!(traits & SHIFT))
        return size == 4 || !(traits & ONLY32);
    unsigned count = traits & IMM8 ? immediate : traits & BY_CL ? context->registers[1] : 1;
    return describe_shift(instruction, opcode, reg, count, size);
}

Instruction random_instruction(Random *random, const Context *context)
{
    Instruction instruction;
    while (!try_instruction(&instruction, random, context))
        continue;
    return instruction;
}
