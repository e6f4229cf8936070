/*
 * Traced on nand2mario/z486 f5a7bd8, except where a comment says "assumed". The hexadecimal numbers
 * in the comments are addresses in its ucode.hex: where a routine starts, in the order of the
 * strings, and then where it goes on. To check a string, log uc_addr in each clock with uc_exec.
 * Strings that depend on a rule (rules.h) are those of 53dc450.
 */
#include "cpu/timing/microcode.h"

#include "cpu/alu.h"
#include "cpu/interrupt.h"

/* Shared subroutines. */
#define DESCRIPTOR   "RdR..d.dB" /* 5C9-5D0, 5D5: reads it, and writes the accessed bit back */
#define SEGMENT_LOAD "d.d." DESCRIPTOR "d3." /* 580 */
/* 5FB-607: the stack of an inner ring, from the TSS. */
#define INNER_STACK DESCRIPTOR "5.dRdRd3." DESCRIPTOR "d4."
/* A task switch saves at 724, loads at 75A, and loads the segments from 792. */
#define TASK_SAVE "dWdWdWdWdWdWdWd.Wd.Wd.Wd.Wd.Wd.Wd.WdWdWdd"
#define TASK_LOAD "dRdRdRdRdRdRdRdRdRd.Rd.Rd.Rd.Rd.Rd.Rd.Rd..Rd..Qd.d.dRd"
#define TASK_SEGMENTS                                                                              \
    "d4.d7.d.d.RddBd.d.d." DESCRIPTOR "d3." SEGMENT_LOAD                                           \
    "." SEGMENT_LOAD SEGMENT_LOAD SEGMENT_LOAD SEGMENT_LOAD "dJd9.|."
/* 743; 65C. */
#define TASK_CALL   "d8.d.B5." TASK_SAVE "5.d.dW." TASK_LOAD "9." TASK_SEGMENTS
#define TASK_RETURN "11." TASK_SAVE "Rd3.RdR..d11.d." TASK_LOAD "6.d.Rd.B" TASK_SEGMENTS
/* The ends of far transfers: 67F; 2F1; 688. */
#define RETURN_TO  "d..d." DESCRIPTOR "d4."
#define SAME_RING  "dJd.|."
#define OUTER_RING "dRdR.dJd3." DESCRIPTOR "d3.d17."
#define IO_BITMAP  "d.d4.dR.d.dR4.d3." /* 2C1-2D5 */

typedef struct RoutineForms {
    const char *with_register, *with_memory;
} RoutineForms;

// clang-format off
/* Instructions whose steps depend on nothing but whether they have a memory operand. */
static const RoutineForms forms[OP_COUNT] = {
    [OP_UNARY] = {".|.", "Ld.W|d"}, /* 021, 04E */  [OP_XCHG] = {"..|.", "LdWd|."}, /* 0B6, 0B1 */
    [OP_MOVZX] = {"..|.", "Ld..|."}, /* 1F0, 1F3 */  [OP_MOVSX] = {"..|.", "Ld..|."}, /* 1F0, 1F3 */
    [OP_SHLD] = {"..|.", "Ld..W|d"}, /* 0FC, 124 */  [OP_SHRD] = {"..|.", "Ld..W|d"}, /* 0FC, 124 */
    [OP_PUSH] = {"W|d", "LdWd|."}, /* 086, 081 */   [OP_POP] = {"Ld|.", "LdWd|."}, /* 09F, 0AC */
    [OP_JMP_INDIRECT] = {"dJd.|.", "Ld.Jd.|."}, /* 06D, 06F */
    [OP_CALL_INDIRECT] = {"WdJd.|.", "LdWd.Jd.|."}, /* 079, 07C */
    [OP_MOV_FROM_SEGMENT] = {".|.", "W|d"}, /* 007, 017 */
    [OP_SMSW] = {".|.", "W|d"}, /* 358, 35A */      [OP_SLDT] = {".|.", "W|d"}, /* 6E2, 6E0 */
    [OP_STR] = {".|.", "W|d"}, /* 6CF, 6CD */
    [OP_LMSW] = {"9.|.", "Ld9.|."}, /* 34E, 349 */  [OP_LEA] = {NULL, ".|."}, /* 0B9 */
    [OP_BOUND] = {NULL, "LdRd5.|."}, /* 818 */
    [OP_LOAD_TABLE] = {NULL, "..RdQ..d..|."}, /* 32E */
    [OP_STORE_TABLE] = {NULL, "d3.dWdW|d"}, /* 340 */
    [OP_CBW] = {"..|.", NULL}, /* 1E8 */            [OP_CWD] = {".|.", NULL}, /* 1E6 */
    [OP_BSWAP] = {".|d", NULL}, /* 9C4 */           [OP_LAHF] = {".|.", NULL}, /* 0D7 */
    [OP_SAHF] = {"..|.", NULL}, /* 0D9 */           [OP_CMC] = {"..|.", NULL}, /* 7EF */
    [OP_SALC] = {"..|.", NULL}, /* 0E1 */           [OP_SET_CARRY] = {"..|.", NULL}, /* 7EF */
    [OP_SET_DIRECTION] = {"..|.", NULL}, /* 7EF */  [OP_CLI] = {"3.Jd..|.", NULL}, /* 7F7 */
    [OP_STI] = {"3.Jd..|.", NULL}, /* 7F7 */        [OP_HLT] = {"3.|d", NULL}, /* 327 */
    [OP_DAA] = {"3.|.", NULL}, /* 18B */            [OP_DAS] = {"3.|.", NULL}, /* 18B */
    [OP_AAA] = {"3.|.", NULL}, /* 187 */            [OP_AAS] = {"3.|.", NULL}, /* 187 */
    [OP_AAM] = {"4.8d4.|.", NULL}, /* 18F */        [OP_AAD] = {"3.3d7.|.", NULL}, /* 199 */
    [OP_XLAT] = {"dRd|.", NULL}, /* 25F */          [OP_PUSH_SEGMENT] = {"W|d", NULL}, /* 09B */
    [OP_LEAVE] = {"dRd|.", NULL}, /* 323 */         [OP_RET] = {"Ld.Jd.|.", NULL}, /* 072 */
    [OP_PUSHA] = {"d.WdW.dW.dW.dW.dW.dW.dW|d", NULL}, /* 088 */
    [OP_POPA] = {"LdR.dR.dR.dR.dR.dR.dR.d|.", NULL}, /* 097 */
    [OP_MOVS] = {"dRdWd.|.", NULL}, /* 211 */
    [OP_CMPS] = {"dRdR.d3.|.", NULL}, /* 22B */     [OP_SCAS] = {"dRd3.|.", NULL}, /* 247 */
    [OP_LODS] = {"dRd.|.", NULL}, /* 25A */         [OP_STOS] = {"dWd|.", NULL}, /* 26E */
    [OP_CLTS] = {"4.|.", NULL}, /* 0DC */           [OP_MOV_FROM_CR] = {"5.|.", NULL}, /* 371 */
    [OP_MOV_FROM_DR] = {"13.|.", NULL}, /* 3AE */   [OP_MOV_TO_DR] = {"15.|.", NULL}, /* 38A */
    [OP_LLDT] = {"..d3." DESCRIPTOR "d3.|.", "Ldd3." DESCRIPTOR "d3.|."}, /* 6D6, 6D1 */
    [OP_LTR] = {"..d3." DESCRIPTOR "d3.|.", "Ldd3." DESCRIPTOR "d3.|."}, /* 6C3, 6BE */
    [OP_LAR] = {".dd..RdR.dR.d.|.", "Ldd..RdR.dR.d.|."}, /* 6E7, 6E4 */
    [OP_VERIFY] = {".dd..RdR.dR.d.|.", "Ldd..RdR.dR.d.|."}, /* 703, 700 */
    [OP_LSL] = {".dd..RdR.dR.d16.|.", "Ldd..RdR.dR.d16.|."}, /* 6EC, 6EA */

    /* Assumed, from their nearest relatives. */
    [OP_XADD] = {"3.|.", "Ld..W|d"},  [OP_CMPXCHG] = {"5.|.", "Ld3.W|d"},
    [OP_INVD] = {"4.|.", NULL},             [OP_INVLPG] = {NULL, "4.|d"},
    [OP_MOV_FROM_TR] = {"13.|.", NULL},     [OP_MOV_TO_TR] = {"15.|.", NULL},
    /* Assumed: --cpu pentium has about the clocks of Intel's manual for these. */
    [OP_CPUID] = {"13.|.", NULL},           [OP_RDTSC] = {"10.|.", NULL},
    [OP_RDMSR] = {"19.|.", NULL},           [OP_WRMSR] = {"29.|.", NULL},
    [OP_CMPXCHG8B] = {NULL, "LdRd3.WdW|d"},
};

/* One element of a REP: MOVS 1FD, CMPS 21D, SCAS 23A, LODS 250, STOS 265, INS 291, OUTS 2B8. */
static const char *const elements[OP_COUNT] = {
    [OP_MOVS] = "RdWtd", [OP_CMPS] = "RdR.dt3.d", [OP_SCAS] = "Rd..t3.d", [OP_LODS] = "Rd.t..d",
    [OP_STOS] = "Wdt..d", [OP_INS] = "CdItdWd", [OP_OUTS] = "RdtOd.",
};
// clang-format on

static void repeat(Routine *routine, const char *steps, unsigned times)
{
    routine->parts[routine->count].steps = steps;
    routine->parts[routine->count++].times = times;
}

static void add(Routine *routine, const char *steps)
{
    repeat(routine, steps, 1);
}

/* Registers 01D-025; to memory 039 and 04A, INC and its kin 04E; from memory 027-035. */
static const char *alu_steps(const Insn *insn, const RoutineInputs *now)
{
    /* 9CB and 9CE. On the way back to 04A or 04E, the ROM's pipeline repeats that word twice. */
    if (now->fast_rmw)
        return now->rmw_hit ? "..|f" : now->rules & RULE_RMW_REREAD ? "3.XXRd.W|d" : "4.Rd.W|d";
    if (!insn_has_memory(insn))
        return ".|.";
    return insn->dst == MEMORY && (insn->op == OP_UNARY || alu_writes(insn->variant)) ? "Ld.W|d"
                                                                                      : "Ld.|.";
}

/* 1A5, from memory 1AF; IMUL r, r/m 1B3 and 1BD; with an immediate 1C4 and 1C1. */
static void add_multiply(Routine *routine, const Insn *insn)
{
    bool memory = insn_has_memory(insn);
    add(routine, insn->third == IMMEDIATE ? (memory ? "Ld." : "3.") : memory ? "Ld.." : "..");
    add(routine, insn->size == 4 ? "6d6.|." : "3d6.|.");
}

/* DIV 1C7, from memory 1CF; IDIV 1D3 and 1E1. */
static void add_divide(Routine *routine, const Insn *insn)
{
    bool memory = insn_has_memory(insn), is_signed = insn->op == OP_IDIV;
    add(routine, is_signed ? (memory ? "L..d.." : "6.") : memory ? "L.d." : "3.");
    repeat(routine, "d", 8u * insn->size - is_signed);
    add(routine, is_signed ? "6." : "3.");
}

/* Registers 0F9, 0FF and 105; memory 11E, 12A and 12D. RCL and RCR 0E5 and 0E9; memory 108, 10C. */
static void add_shift(Routine *routine, const Insn *insn, unsigned count)
{
    bool memory = insn_has_memory(insn), by_one = insn->src == IMMEDIATE && !insn->immediate_bytes;
    if (by_one || (insn->variant != SHIFT_RCL && insn->variant != SHIFT_RCR)) {
        add(routine, !memory ? "..|." : by_one ? "L.d..W|d" : "Ld..W|d");
        return;
    }
    /* A count beyond the ring of bits is cut down by subtraction, at 0F1-0F6. */
    unsigned rounds = count / (8u * insn->size + 1);
    add(routine, memory ? "L.d" : "7.");
    repeat(routine, ".", rounds ? 1 + 6 * rounds : 0);
    add(routine, memory ? ".Cd.W|d" : "|.");
}

/* BT, then the others: register 131 and 147; memory by a constant 142, 160; by a register 134, 14D.
 */
static const char *bit_steps(const Insn *insn)
{
    bool tests = insn->variant == BIT_TEST;
    if (!insn_has_memory(insn))
        return tests ? "..|." : "5.|.";
    if (insn->src == IMMEDIATE)
        return tests ? "Ld..|." : "L..d.Wd|.";
    return tests ? "5.dRd..|." : "5.dR.d.Wd|.";
}

/* BSF 168, from memory 177; BSR 17A and 184. The loops are at 172 and 17F. */
static void add_scan(Routine *routine, const Insn *insn, unsigned scanned)
{
    add(routine, insn_has_memory(insn) ? "Ld" : "");
    repeat(routine, ".", scanned ? 6 + 3 * scanned : 5);
    add(routine, "|.");
}

/* Real mode 009. With descriptors: MOV 580 and 00F, POP 0A7, LES 0C2, LFS 0D0; a null selector 592.
 */
static void add_segment_load(Routine *routine, const Insn *insn, const RoutineInputs *now)
{
    bool far_pointer = insn->op == OP_LOAD_POINTER, pops = insn->op == OP_POP_SEGMENT;
    bool memory = insn_has_memory(insn);
    if (!(now->mode & MODE_DESCRIPTORS)) {
        add(routine, far_pointer ? "LdR.d.|." : pops ? "L.d.|." : memory ? "Ld.|." : "d|.");
        return;
    }
    add(routine, far_pointer ? (insn->escaped ? "LdR4.d3." : "LdR.d3.")
                 : pops      ? "L.dd.."
                 : memory    ? "Ldd.."
                             : "d.d.");
    add(routine, now->dynamic & DYNAMIC_NULL_SELECTOR ? "RdQd..|d" : DESCRIPTOR "d3.|d");
}

/* 304 and 308 by operand size, then 30C-31E. */
static void add_enter(Routine *routine, unsigned level)
{
    add(routine, level == 0 ? "4.Wdd" : level == 1 ? "4.Wd.Wd" : "4.Wd.d");
    if (level > 1) {
        repeat(routine, "RdWd", level - 1);
        add(routine, "..Wd");
    }
    add(routine, "Cd|.");
}

/* 065. Its one-step form (hardwired_control.sv) needs 32 bits, and flags that are not a shift's. */
static const char *jcc_steps(const Insn *insn, const RoutineInputs *now)
{
    bool bounded = insn->size == 4 && !now->after_shift;
    if (now->jumped)
        return bounded ? "dj|." : "dJd.|.";
    return bounded || !now->flags_unsettled ? "d|." : "d.|.";
}

/* JMP 2E5, by memory 2F5; CALL 2D6 and 2DA. With descriptors 5AC and 5E0; a call gate 5BE. */
static void add_far_transfer(Routine *routine, const Insn *insn, const RoutineInputs *now)
{
    bool call = insn->op == OP_CALL_FAR, memory = insn_has_memory(insn);
    if (!(now->mode & MODE_DESCRIPTORS)) {
        add(routine, call ? (memory ? "LdRd.dWd.Wdd" : "..Wd.Wdd") : memory ? "LdRd.d" : "..d..dd");
        add(routine, "4." SAME_RING);
        return;
    }
    add(routine, memory ? "LdRd.d3." : "..d3.");
    if (now->dynamic & DYNAMIC_TASK_SWITCH) {
        add(routine, "RdR..d4." TASK_CALL);
        return;
    }
    add(routine, now->dynamic & DYNAMIC_CALL_GATE ? "RdR..d4.d5.d." : "");
    if (!(now->dynamic & DYNAMIC_RING_CHANGE)) {
        add(routine, call ? DESCRIPTOR "d4.dWdW.d." SAME_RING : DESCRIPTOR "d6." SAME_RING);
        return;
    }
    unsigned parameters = now->dynamic & DYNAMIC_COUNT;
    add(routine, parameters ? INNER_STACK "dWdWd6.d" : INNER_STACK "dWdWd");
    repeat(routine, "RdWd", parameters);
    add(routine, parameters ? ".WdWd.d6.d.dJd3.|." : "WdWd.d6.d.dJd3.|.");
}

/* RETF 2FC. IRET 80A in real mode, 673 with descriptors, and 63F to V86 mode. */
static void add_far_return(Routine *routine, const Insn *insn, const RoutineInputs *now)
{
    bool iret = insn->op == OP_IRET;
    if (!(now->mode & MODE_DESCRIPTORS)) {
        add(routine, iret ? "..RdR.dR.d..d.d4." SAME_RING : "LdR.d3.d4." SAME_RING);
    } else if (now->dynamic & DYNAMIC_TASK_SWITCH) {
        add(routine, TASK_RETURN);
    } else if (now->dynamic & DYNAMIC_V86) {
        add(routine, "..RdR.dRd.d.ddQdQdQdQdQdQd4.dJd20.|.");
    } else {
        add(routine, iret ? "..RdR.dRd.d." RETURN_TO : "LdR.d." RETURN_TO);
        bool outer = now->dynamic & DYNAMIC_RING_CHANGE;
        add(routine, outer ? OUTER_RING : "");
        repeat(routine, "3.",
               outer ? now->dynamic & DYNAMIC_COUNT : 0); /* 6A8, for each segment that it nulls */
        add(routine, outer ? "|." : SAME_RING);
    }
}

/* From the reading of the vector on: 8A4 in real mode. `gate_check` is 8B0-8D1; the pushes are 8D5,
 * or 608 from an outer ring. */
static void add_handler_entry(Routine *routine, const RoutineInputs *now, const char *gate_check,
                              bool has_code)
{
    if (!(now->mode & MODE_PROTECTED)) {
        add(routine, "dQd11.JdWdWdWd..|.");
        return;
    }
    add(routine, gate_check);
    add(routine, now->dynamic & DYNAMIC_TRAP_GATE ? "5.d." : "6.d."); /* a trap gate skips 8CB */
    if (now->dynamic & DYNAMIC_TASK_SWITCH) {
        add(routine, "RdR..d4." TASK_CALL); /* assumed to be as for a CALL */
    } else if (now->dynamic & DYNAMIC_V86) {
        add(routine, INNER_STACK "d.WdWdWdWdWdWdWdWdWd");
        add(routine, has_code ? "..dWd6.dd4.dJd3.|." : ".d6.dd4.dJd3.|.");
    } else if (now->dynamic & DYNAMIC_RING_CHANGE) {
        add(routine, INNER_STACK "dWdWdWdWdWd");
        add(routine, has_code ? "..dWd6.d.dJd3.|." : ".d6.d.dJd3.|.");
    } else {
        add(routine, DESCRIPTOR "d..d5.JdWdWdWd");
        add(routine, has_code ? "5.Wd.|." : "..|.");
    }
}

/* INT 808, after 7FD without descriptors; INT3 816; INTO 827. All go on at 89F. */
static void add_software_interrupt(Routine *routine, const Insn *insn, const RoutineInputs *now)
{
    if (insn->op == OP_INTO && !now->jumped) {
        add(routine, "..|.");
        return;
    }
    unsigned before = insn->op == OP_INTO ? 9 : 7;
    if (!(now->mode & MODE_DESCRIPTORS))
        before += (insn->op == OP_INT ? 3 : 1) + (now->mode & MODE_PROTECTED ? 1 : 0);
    repeat(routine, ".", before);
    add_handler_entry(routine, now, "dRdRd6.d", false);
}

/* IN 272, through DX 279; OUT 29B and 2A1; INS 27F; OUTS 2A7. */
static void add_port_access(Routine *routine, const Insn *insn, const RoutineInputs *now)
{
    bool bitmap = now->dynamic & DYNAMIC_IO_BITMAP;
    add(routine, insn->src == IMMEDIATE || insn_is(insn, OP_IS_STRING) || bitmap ? "." : "..");
    if (bitmap)
        add(routine, IO_BITMAP);
    else if (insn_is(insn, OP_IS_STRING) && !(now->mode & MODE_DESCRIPTORS))
        add(routine, "6.d");
    static const char *const rest[OP_COUNT] = {
        [OP_IN] = "dId|.", [OP_OUT] = "dO|d", [OP_INS] = "dCdIdW|d", [OP_OUTS] = "dR.dO|d"};
    add(routine, rest[insn->op]);
}

/* MOVS 1F8, CMPS 218, SCAS 235, LODS 24E, STOS 263, INS 28A, OUTS 2B1. */
static void add_repeat(Routine *routine, const Insn *insn, const RoutineInputs *now)
{
    bool ports = insn->op == OP_INS || insn->op == OP_OUTS;
    bool descriptors = now->mode & MODE_DESCRIPTORS;
    if (!now->resumed && now->dynamic & DYNAMIC_IO_BITMAP)
        add(routine, descriptors ? "." IO_BITMAP ".d" : IO_BITMAP ".d");
    else if (!now->resumed)
        add(routine, !ports ? "3.d" : descriptors ? "4.d" : "8.d.d");
    if (now->dynamic & DYNAMIC_NO_ELEMENTS) {
        add(routine, "|.");
        return;
    }
    /* 268 jumps straight back to 266. */
    bool short_loop = insn->op == OP_STOS && now->rules & RULE_FAST_STOS && now->repeating;
    bool first_move = insn->op == OP_MOVS && !now->resumed; /* 1FD-200, before the loop */
    add(routine, short_loop ? "Wdt.d" : first_move ? "RdWd" : elements[insn->op]);
    if (!now->repeating)
        add(routine, insn->op == OP_MOVS ? "..|." : "|.");
}

bool cpu_routine_is_dynamic(const Insn *insn, unsigned mode)
{
    switch (insn->op) {
    case OP_SHIFT: return insn->variant == SHIFT_RCL || insn->variant == SHIFT_RCR;
    case OP_BSF:
    case OP_BSR:
    case OP_SETCC:
    case OP_ARPL:
    case OP_ENTER: return true;
    case OP_MOV_TO_SEGMENT:
    case OP_POP_SEGMENT:
    case OP_LOAD_POINTER: return mode & MODE_DESCRIPTORS;
    default:
        return (insn_is(insn, OP_IS_STRING) && insn->repeat) ||
               (mode & MODE_PROTECTED && insn_is(insn, OP_CHECKS_RING));
    }
}

/* The steps of an instruction that has one string of them, or else NULL. */
static const char *simple_steps(const Insn *insn, const RoutineInputs *now)
{
    bool descriptors = now->mode & MODE_DESCRIPTORS, memory = insn_has_memory(insn);
    bool set = now->dynamic & DYNAMIC_COUNT;

    switch (insn->op) {
    case OP_ALU:
    case OP_UNARY: return alu_steps(insn, now);
    /* 9C9; 0B6 */
    case OP_NOP: return now->rules & RULE_FAST_NOP ? ".|." : "..|.";
    /* 013, 019, 003 */
    case OP_MOV: return insn->dst == MEMORY ? "W|d" : memory ? "Ld|." : ".|.";
    case OP_BIT: return bit_steps(insn);
    /* 03D; 043 */
    case OP_SETCC: return memory ? (set ? "3.W|d" : "..W|d") : "3.|.";
    /* 6B6; 6AA */
    case OP_ARPL: return memory ? "Ld8.W|d" : set ? "9.|." : "10.|.";
    /* 7F2 */
    case OP_PUSHF: return descriptors ? "3.W|d" : "5.W|d";
    /* 803 */
    case OP_POPF: return descriptors ? "Ld..|." : "..Rd..|.";
    /* 35C, 368, 36C */
    case OP_MOV_TO_CR: return insn->variant == 0 ? "9.|." : insn->variant == 2 ? "3.|." : "4.|d";
    case OP_JCC: return jcc_steps(insn, now);
    /* 06A */
    case OP_JMP: return insn->size == 4 ? "dj|." : "dJd.|.";
    /* 075 */
    case OP_CALL: return insn->size == 4 ? "Wj|." : "WdJd.|.";
    /* 057, 05F */
    case OP_LOOP: return now->jumped ? "d..Jd.|." : "d3.dJd.|.";
    /* 051 */
    case OP_JCXZ: return now->jumped ? "d..Jd.|." : "d3.|.";
    default: return memory ? forms[insn->op].with_memory : forms[insn->op].with_register;
    }
}

Routine cpu_routine_of(const Insn *insn, const RoutineInputs *now)
{
    Routine routine;
    routine.count = 0;
    const char *steps = simple_steps(insn, now);
    unsigned count = now->dynamic & DYNAMIC_COUNT;
    if (insn_is(insn, OP_IS_STRING) && insn->repeat) {
        add_repeat(&routine, insn, now);
        return routine;
    }
    switch (insn->op) {
    case OP_MUL:
    case OP_IMUL:
    case OP_IMUL_SHORT: add_multiply(&routine, insn); break;
    case OP_DIV:
    case OP_IDIV:
        add_divide(&routine, insn);
        add(&routine, "|.");
        break;
    case OP_SHIFT: add_shift(&routine, insn, count); break;
    case OP_BSF:
    case OP_BSR: add_scan(&routine, insn, count); break;
    case OP_MOV_TO_SEGMENT:
    case OP_POP_SEGMENT:
    case OP_LOAD_POINTER: add_segment_load(&routine, insn, now); break;
    case OP_ENTER: add_enter(&routine, count); break;
    case OP_JMP_FAR:
    case OP_CALL_FAR: add_far_transfer(&routine, insn, now); break;
    case OP_RETF:
    case OP_IRET: add_far_return(&routine, insn, now); break;
    case OP_INT:
    case OP_INT3:
    case OP_INTO:
    case OP_ICEBP: add_software_interrupt(&routine, insn, now); break;
    case OP_IN:
    case OP_OUT:
    case OP_INS:
    case OP_OUTS: add_port_access(&routine, insn, now); break;
    default: add(&routine, steps ? steps : ".|."); break;
    }
    return routine;
}

/*
 * What an instruction does before it faults: a division 825, a page fault 8EA, an invalid opcode
 * 82B, a selector or CLI 85D. Other faults are assumed to cost what a HLT's does, at 844.
 */
static void add_until_fault(Routine *routine, const Insn *insn, unsigned vector)
{
    if (vector == VECTOR_DIVIDE && (insn->op == OP_DIV || insn->op == OP_IDIV)) {
        add_divide(routine, insn);
        add(routine, "..");
    } else if (vector == VECTOR_PAGE_FAULT) {
        add(routine, "Ld14.d.d6."); /* with the walk that failed */
    } else if (vector == VECTOR_INVALID_OPCODE) {
        add(routine, "..");
    } else if (insn->op == OP_MOV_TO_SEGMENT || insn->op == OP_POP_SEGMENT) {
        add(routine, "d.d.RdR..d22.");
    } else {
        add(routine, insn->op == OP_CLI || insn->op == OP_STI ? "31." : "7.");
    }
}

/* The way out of the loop, then RPTI at 208, which fetches the REP again. */
Routine cpu_routine_of_repeat_exit(Operation op, RtlRules rules)
{
    const char *exit = op == OP_MOVS                             ? "3."
                       : op == OP_STOS && rules & RULE_FAST_STOS ? "d.."
                                                                 : "..";
    return (Routine){{{exit, 1}, {"d4.Jd.|.", 1}}, 2};
}

/* An interrupt is acknowledged at 82D. A trap starts at 93F, and every fault passes through 890. */
Routine cpu_routine_of_entry(const Insn *insn, Entering entering, const Exception *exception,
                             const RoutineInputs *now)
{
    Routine routine = {0};
    if (entering == ENTERING_INTERRUPT) {
        add(&routine, now->halted ? "6.dAd..Ad" : "3.dAd..Ad");
        add(&routine, now->dynamic & DYNAMIC_V86 ? "9." : now->mode & MODE_PROTECTED ? "7." : "8.");
        add_handler_entry(&routine, now, "dRdRd5.d", false);
        return routine;
    }
    add(&routine, now->early_load ? "." : ""); /* its miss in the load pipe */
    if (insn)
        add_until_fault(&routine, insn, exception->vector);
    else
        add(&routine, "4.");
    add(&routine, now->dynamic & DYNAMIC_V86   ? "d21."
                  : now->mode & MODE_PROTECTED ? "d19."
                                               : "d20.");
    add_handler_entry(&routine, now, "dRdRd5.d", exception->has_code);
    return routine;
}

char cpu_next_step(const char **steps, unsigned *times)
{
    unsigned number = 0;
    for (; **steps >= '0' && **steps <= '9'; ++*steps)
        number = 10 * number + (unsigned)(**steps - '0');
    *times = MAX(number, 1);
    return *(*steps)++;
}

RoutineSize cpu_routine_size(const Routine *routine)
{
    RoutineSize size = {0};
    for (unsigned i = 0; i < routine->count; i++) {
        for (const char *steps = routine->parts[i].steps; *steps;) {
            unsigned times;
            char step = cpu_next_step(&steps, &times);
            times *= routine->parts[i].times;
            size.steps +=
                step == STEP_SLOT || step == STEP_ALSO_JUMP || step == STEP_TESTS_INTERRUPT ? 0
                                                                                            : times;
            size.accesses += step_uses_port(step) ? times : 0;
        }
    }
    return size;
}
