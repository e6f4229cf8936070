/* Measured on nand2mario/z486 f5a7bd8, except where a comment says "assumed" or "inferred". */
#include "cpu/timing/microcode.h"

#include "cpu/alu.h"
#include "cpu/interrupt.h"

/* Stretches that many scripts share. */
#define DESCRIPTOR   "RdR..d.dB"
#define SEGMENT_LOAD "d.d." DESCRIPTOR "d3."
#define INNER_STACK  DESCRIPTOR "5.dRdRd3." DESCRIPTOR "d4."
#define TASK_SAVE    "dWdWdWdWdWdWdWd.Wd.Wd.Wd.Wd.Wd.Wd.WdWdWdd"
#define TASK_LOAD    "dRdRdRdRdRdRdRdRdRd.Rd.Rd.Rd.Rd.Rd.Rd.Rd..Rd..Qd.d.dRd"
#define TASK_SEGMENTS                                                                              \
    "d4.d7.d.d.RddBd.d.d." DESCRIPTOR "d3." SEGMENT_LOAD                                           \
    "." SEGMENT_LOAD SEGMENT_LOAD SEGMENT_LOAD SEGMENT_LOAD "dJd9.|."
#define TASK_CALL   "d8.d.B5." TASK_SAVE "5.d.dW." TASK_LOAD "9." TASK_SEGMENTS
#define TASK_RETURN "11." TASK_SAVE "Rd3.RdR..d11.d." TASK_LOAD "6.d.Rd.B" TASK_SEGMENTS
#define RETURN_TO   "d..d." DESCRIPTOR "d4."
#define SAME_RING   "dJd.|."
#define OUTER_RING  "dRdR.dJd3." DESCRIPTOR "d3.d23.|."
#define IO_BITMAP   "d.d4.dR.d.dR4.d3."

typedef struct Forms {
    const char *with_register, *with_memory;
} Forms;

// clang-format off
/* Instructions whose steps depend on nothing but whether they have a memory operand. */
static const Forms forms[OP_COUNT] = {
    [OP_UNARY] = {".|.", "Ld.W|d"},   [OP_XCHG] = {"..|.", "LdWd|."},
    [OP_MOVZX] = {"..|.", "Ld..|."},  [OP_MOVSX] = {"..|.", "Ld..|."},
    [OP_SHLD] = {"..|.", "Ld..W|d"},  [OP_SHRD] = {"..|.", "Ld..W|d"},
    [OP_PUSH] = {"W|d", "LdWd|."},    [OP_POP] = {"Ld|.", "LdWd|."},
    [OP_JMP_INDIRECT] = {"dJd.|.", "Ld.Jd.|."}, [OP_CALL_INDIRECT] = {"WdJd.|.", "LdWd.Jd.|."},
    [OP_MOV_FROM_SEGMENT] = {".|.", "W|d"}, [OP_SMSW] = {".|.", "W|d"},
    [OP_SLDT] = {".|.", "W|d"},       [OP_STR] = {".|.", "W|d"},
    [OP_ARPL] = {"10.|.", "Ld8.W|d"}, [OP_LMSW] = {"9.|.", "Ld9.|."},
    [OP_LEA] = {NULL, ".|."},         [OP_BOUND] = {NULL, "LdRd5.|."},
    [OP_LOAD_TABLE] = {NULL, "..RdQ..d..|."}, [OP_STORE_TABLE] = {NULL, "d3.dWdW|d"},
    [OP_NOP] = {"..|.", NULL},   [OP_CBW] = {"..|.", NULL},   [OP_CWD] = {".|.", NULL},    [OP_BSWAP] = {".|d", NULL},
    [OP_LAHF] = {".|.", NULL},   [OP_SAHF] = {"..|.", NULL},  [OP_CMC] = {"..|.", NULL},   [OP_SALC] = {"..|.", NULL},
    [OP_SET_CARRY] = {"..|.", NULL}, [OP_SET_DIRECTION] = {"..|.", NULL},
    [OP_CLI] = {"3.Jd..|.", NULL},   [OP_STI] = {"3.Jd..|.", NULL}, [OP_HLT] = {"3.|d", NULL},
    [OP_DAA] = {"3.|.", NULL},   [OP_DAS] = {"3.|.", NULL},   [OP_AAA] = {"3.|.", NULL},   [OP_AAS] = {"3.|.", NULL},
    [OP_AAM] = {"4.8d4.|.", NULL},   [OP_AAD] = {"3.3d7.|.", NULL},   [OP_XLAT] = {"dRd|.", NULL},
    [OP_PUSH_SEGMENT] = {"W|d", NULL}, [OP_LEAVE] = {"dRd|.", NULL},  [OP_RET] = {"Ld.Jd.|.", NULL},
    [OP_PUSHA] = {"d.WdW.dW.dW.dW.dW.dW.dW|d", NULL}, [OP_POPA] = {"LdR.dR.dR.dR.dR.dR.dR.d|.", NULL},
    [OP_MOVS] = {"dRdWd.|.", NULL},  [OP_CMPS] = {"dRdR.d3.|.", NULL}, [OP_SCAS] = {"dRd3.|.", NULL},
    [OP_LODS] = {"dRd.|.", NULL},    [OP_STOS] = {"dWd|.", NULL},
    [OP_CLTS] = {"4.|.", NULL},      [OP_MOV_FROM_CR] = {"5.|.", NULL},
    [OP_MOV_FROM_DR] = {"13.|.", NULL}, [OP_MOV_TO_DR] = {"15.|.", NULL},
    [OP_LLDT] = {"..d3." DESCRIPTOR "d3.|.", "Ldd3." DESCRIPTOR "d3.|."},
    [OP_LTR] = {"..d3." DESCRIPTOR "d3.|.", "Ldd3." DESCRIPTOR "d3.|."},
    [OP_LAR] = {".dd..RdR.dR.d.|.", "Ldd..RdR.dR.d.|."},
    [OP_VERIFY] = {".dd..RdR.dR.d.|.", "Ldd..RdR.dR.d.|."},
    [OP_LSL] = {".dd..RdR.dR.d16.|.", "Ldd..RdR.dR.d16.|."},

    /* Assumed, from their nearest relatives. */
    [OP_XADD] = {"3.|.", "Ld..W|d"},  [OP_CMPXCHG] = {"5.|.", "Ld3.W|d"},
    [OP_INVD] = {"4.|.", NULL},             [OP_INVLPG] = {NULL, "4.|d"},
    [OP_MOV_FROM_TR] = {"13.|.", NULL},     [OP_MOV_TO_TR] = {"15.|.", NULL},
};

/* One element of a REP. */
static const char *const elements[OP_COUNT] = {
    [OP_MOVS] = "RdWd", [OP_CMPS] = "RdR.d3.d", [OP_SCAS] = "Rd5.d", [OP_LODS] = "Rd3.d",
    [OP_STOS] = "Wd..d", [OP_INS] = "CdIdWd", [OP_OUTS] = "RdOd.",
};
// clang-format on

static void repeat(Script *script, const char *steps, unsigned times)
{
    script->parts[script->count].steps = steps;
    script->parts[script->count++].times = times;
}

static void add(Script *script, const char *steps)
{
    repeat(script, steps, 1);
}

/* The forms with an early load are inferred. */
static const char *alu_steps(const Insn *insn, bool early)
{
    if (!insn_has_memory(insn))
        return ".|.";
    if (insn->dst == MEMORY && (insn->op == OP_UNARY || alu_writes(insn->variant)))
        return early ? "E.W|d" : "Ld.W|d";
    return early ? "E.|." : "Ld.|.";
}

static void add_multiply(Script *script, const Insn *insn)
{
    bool memory = insn_has_memory(insn);
    add(script, insn->third == IMMEDIATE ? (memory ? "Ld." : "3.") : memory ? "Ld.." : "..");
    add(script, insn->size == 4 ? "6d6.|." : "3d6.|.");
}

static void add_divide(Script *script, const Insn *insn)
{
    bool memory = insn_has_memory(insn), is_signed = insn->op == OP_IDIV;
    add(script, is_signed ? (memory ? "L..d.." : "6.") : memory ? "L.d." : "3.");
    repeat(script, "d", 8u * insn->size - is_signed);
    add(script, is_signed ? "6." : "3.");
}

static void add_shift(Script *script, const Insn *insn, unsigned count)
{
    bool memory = insn_has_memory(insn), by_one = insn->src == IMMEDIATE && !insn->immediate_bytes;
    if (by_one || (insn->variant != SHIFT_RCL && insn->variant != SHIFT_RCR)) {
        add(script, !memory ? "..|." : by_one ? "L.d..W|d" : "Ld..W|d");
        return;
    }
    /* A count beyond the ring of bits is cut down by subtraction. */
    unsigned rounds = count / (8u * insn->size + 1);
    add(script, memory ? "L.d" : "7.");
    repeat(script, ".", rounds ? 1 + 6 * rounds : 0);
    add(script, memory ? ".Cd.W|d" : "|.");
}

static const char *bit_steps(const Insn *insn)
{
    bool tests = insn->variant == BIT_TEST;
    if (!insn_has_memory(insn))
        return tests ? "..|." : "5.|.";
    if (insn->src == IMMEDIATE)
        return tests ? "Ld..|." : "L..d.Wd|.";
    return tests ? "5.dRd..|." : "5.dR.d.Wd|.";
}

static void add_scan(Script *script, const Insn *insn, unsigned scanned)
{
    add(script, insn_has_memory(insn) ? "Ld" : "");
    repeat(script, ".", scanned ? 6 + 3 * scanned : 5);
    add(script, "|.");
}

static void add_segment_load(Script *script, const Insn *insn, const Circumstances *now)
{
    bool far_pointer = insn->op == OP_LOAD_POINTER, pops = insn->op == OP_POP_SEGMENT;
    bool memory = insn_has_memory(insn);
    if (!(now->mode & MODE_DESCRIPTORS)) {
        add(script, far_pointer ? "LdR.d.|." : pops ? "L.d.|." : memory ? "Ld.|." : "d|.");
        return;
    }
    add(script, far_pointer ? (insn->escaped ? "LdR4.d3." : "LdR.d3.")
                : pops      ? "L.dd.."
                : memory    ? "Ldd.."
                            : "d.d.");
    add(script, now->facts & FACT_NULL_SELECTOR ? "RdQd..|d" : DESCRIPTOR "d3.|d");
}

static void add_enter(Script *script, unsigned level)
{
    add(script, level == 0 ? "4.Wdd" : level == 1 ? "4.Wd.Wd" : "4.Wd.d");
    if (level > 1) {
        repeat(script, "RdWd", level - 1);
        add(script, "..Wd");
    }
    add(script, "Cd|.");
}

/* The bounded form needs 32 bits, and flags that are not coming from a shift. */
static const char *jcc_steps(const Insn *insn, const Circumstances *now)
{
    bool bounded = insn->size == 4 && !now->after_shift;
    if (now->jumped)
        return bounded ? "dj|." : "dJd.|.";
    return bounded || !now->flags_unsettled ? "d|." : "d.|.";
}

static void add_far_transfer(Script *script, const Insn *insn, const Circumstances *now)
{
    bool call = insn->op == OP_CALL_FAR, memory = insn_has_memory(insn);
    if (!(now->mode & MODE_DESCRIPTORS)) {
        add(script, call ? (memory ? "LdRd.dWd.Wdd" : "..Wd.Wdd") : memory ? "LdRd.d" : "..d..dd");
        add(script, "4." SAME_RING);
        return;
    }
    add(script, memory ? "LdRd.d3." : "..d3.");
    if (now->facts & FACT_TASK_SWITCH) {
        add(script, "RdR..d4." TASK_CALL);
        return;
    }
    add(script, now->facts & FACT_CALL_GATE ? "RdR..d4.d5.d." : "");
    if (!(now->facts & FACT_RING_CHANGE)) {
        add(script, call ? DESCRIPTOR "d4.dWdW.d." SAME_RING : DESCRIPTOR "d6." SAME_RING);
        return;
    }
    unsigned parameters = now->facts & FACT_COUNT;
    add(script, parameters ? INNER_STACK "dWdWd6.d" : INNER_STACK "dWdWd");
    repeat(script, "RdWd", parameters);
    add(script, parameters ? ".WdWd.d6.d.dJd3.|." : "WdWd.d6.d.dJd3.|.");
}

static void add_far_return(Script *script, const Insn *insn, const Circumstances *now)
{
    bool iret = insn->op == OP_IRET;
    if (!(now->mode & MODE_DESCRIPTORS)) {
        add(script, iret ? "..RdR.dR.d..d.d4." SAME_RING : "LdR.d3.d4." SAME_RING);
    } else if (now->facts & FACT_TASK_SWITCH) {
        add(script, TASK_RETURN);
    } else if (now->facts & FACT_V86) {
        add(script, "..RdR.dRd.d.ddQdQdQdQdQdQd4.dJd20.|.");
    } else {
        add(script, iret ? "..RdR.dRd.d." RETURN_TO : "LdR.d." RETURN_TO);
        add(script, now->facts & FACT_RING_CHANGE ? OUTER_RING : SAME_RING);
    }
}

/* From the reading of the vector on. `gate_check` is the steps that look at the gate. */
static void add_handler_entry(Script *script, const Circumstances *now, const char *gate_check,
                              bool has_code)
{
    if (!(now->mode & MODE_PROTECTED)) {
        add(script, "dQd11.JdWdWdWd..|.");
        return;
    }
    add(script, gate_check);
    if (now->facts & FACT_TASK_SWITCH) {
        add(script, "RdR..d4." TASK_CALL); /* assumed to be as for a CALL */
    } else if (now->facts & FACT_V86) {
        add(script, INNER_STACK "d.WdWdWdWdWdWdWdWdWd");
        add(script, has_code ? "..dWd6.dd4.dJd3.|." : ".d6.dd4.dJd3.|.");
    } else if (now->facts & FACT_RING_CHANGE) {
        add(script, INNER_STACK "dWdWdWdWdWd");
        add(script, has_code ? "..dWd6.d.dJd3.|." : ".d6.d.dJd3.|.");
    } else {
        add(script, DESCRIPTOR "d..d5.JdWdWdWd");
        add(script, has_code ? "5.Wd.|." : "..|.");
    }
}

static void add_software_interrupt(Script *script, const Insn *insn, const Circumstances *now)
{
    if (insn->op == OP_INTO && !now->jumped) {
        add(script, "..|.");
        return;
    }
    unsigned before = insn->op == OP_INTO ? 9 : 7;
    if (!(now->mode & MODE_DESCRIPTORS))
        before += (insn->op == OP_INT ? 3 : 1) + (now->mode & MODE_PROTECTED ? 1 : 0);
    repeat(script, ".", before);
    add_handler_entry(script, now, "dRdRd6.d6.d.", false);
}

static void add_port_access(Script *script, const Insn *insn, const Circumstances *now)
{
    add(script, insn->src == IMMEDIATE || insn_is_string(insn) ? "." : "..");
    if (now->facts & FACT_IO_BITMAP)
        add(script, IO_BITMAP);
    else if (insn_is_string(insn) && !(now->mode & MODE_DESCRIPTORS))
        add(script, "6.d");
    static const char *const rest[OP_COUNT] = {
        [OP_IN] = "dId|.", [OP_OUT] = "dO|d", [OP_INS] = "dCdIdW|d", [OP_OUTS] = "dR.dO|d"};
    add(script, rest[insn->op]);
}

static void add_repeat(Script *script, const Insn *insn, const Circumstances *now)
{
    bool ports = insn->op == OP_INS || insn->op == OP_OUTS;
    if (!now->resumed) {
        add(script, !ports ? "3.d" : now->mode & MODE_DESCRIPTORS ? "4.d" : "8.d.d");
        add(script, now->facts & FACT_IO_BITMAP ? IO_BITMAP : "");
    }
    if (now->facts & FACT_NO_ELEMENTS) {
        add(script, "|.");
        return;
    }
    add(script, elements[insn->op]);
    if (!now->repeating)
        add(script, insn->op == OP_MOVS ? "..|." : "|.");
}

bool microcode_needs_facts(const Insn *insn, unsigned mode)
{
    switch (insn->op) {
    case OP_SHIFT: return insn->variant == SHIFT_RCL || insn->variant == SHIFT_RCR;
    case OP_BSF:
    case OP_BSR:
    case OP_SETCC:
    case OP_ENTER: return true;
    case OP_MOV_TO_SEGMENT:
    case OP_POP_SEGMENT:
    case OP_LOAD_POINTER: return mode & MODE_DESCRIPTORS;
    default:
        return (insn_is_string(insn) && insn->repeat) ||
               (mode & MODE_PROTECTED && insn->op >= OP_JMP_FAR && insn->op <= OP_OUT &&
                (insn->op < OP_MOVS || insn->op >= OP_INS));
    }
}

/* The steps of an instruction that has one string of them, or else NULL. */
static const char *simple_steps(const Insn *insn, const Circumstances *now)
{
    bool descriptors = now->mode & MODE_DESCRIPTORS, memory = insn_has_memory(insn);
    bool set = now->facts & FACT_COUNT;
    if (now->early_load && insn->op != OP_ALU && insn->op != OP_UNARY)
        return "E|.";
    switch (insn->op) {
    case OP_ALU:
    case OP_UNARY: return alu_steps(insn, now->early_load);
    case OP_MOV: return insn->dst == MEMORY ? "W|d" : memory ? "Ld|." : ".|.";
    case OP_BIT: return bit_steps(insn);
    case OP_SETCC: return memory ? (set ? "3.W|d" : "..W|d") : "3.|.";
    case OP_PUSHF: return descriptors ? "3.W|d" : "5.W|d";
    case OP_POPF: return descriptors ? "Ld..|." : "..Rd..|.";
    case OP_MOV_TO_CR: return insn->variant == 0 ? "9.|." : insn->variant == 2 ? "3.|." : "4.|d";
    case OP_JCC: return jcc_steps(insn, now);
    case OP_JMP: return insn->size == 4 ? "dj|." : "dJd.|.";
    case OP_CALL: return insn->size == 4 ? "Wj|." : "WdJd.|.";
    case OP_LOOP: return now->jumped ? "d..Jd.|." : "d3.dJd.|.";
    case OP_JCXZ: return now->jumped ? "d..Jd.|." : "d3.|.";
    default: return memory ? forms[insn->op].with_memory : forms[insn->op].with_register;
    }
}

Script microcode_of(const Insn *insn, const Circumstances *now)
{
    Script script;
    script.count = 0;
    const char *steps = simple_steps(insn, now);
    unsigned count = now->facts & FACT_COUNT;
    if (insn_is_string(insn) && insn->repeat) {
        add_repeat(&script, insn, now);
        return script;
    }
    switch (insn->op) {
    case OP_MUL:
    case OP_IMUL:
    case OP_IMUL_SHORT: add_multiply(&script, insn); break;
    case OP_DIV:
    case OP_IDIV:
        add_divide(&script, insn);
        add(&script, "|.");
        break;
    case OP_SHIFT: add_shift(&script, insn, count); break;
    case OP_BSF:
    case OP_BSR: add_scan(&script, insn, count); break;
    case OP_MOV_TO_SEGMENT:
    case OP_POP_SEGMENT:
    case OP_LOAD_POINTER: add_segment_load(&script, insn, now); break;
    case OP_ENTER: add_enter(&script, count); break;
    case OP_JMP_FAR:
    case OP_CALL_FAR: add_far_transfer(&script, insn, now); break;
    case OP_RETF:
    case OP_IRET: add_far_return(&script, insn, now); break;
    case OP_INT:
    case OP_INT3:
    case OP_INTO:
    case OP_ICEBP: add_software_interrupt(&script, insn, now); break;
    case OP_IN:
    case OP_OUT:
    case OP_INS:
    case OP_OUTS: add_port_access(&script, insn, now); break;
    default: add(&script, steps ? steps : ".|."); break;
    }
    return script;
}

/* What an instruction does before it faults. Other faults are assumed to cost what a HLT's does. */
static void add_until_fault(Script *script, const Insn *insn, unsigned vector)
{
    if (vector == VECTOR_DIVIDE && (insn->op == OP_DIV || insn->op == OP_IDIV)) {
        add_divide(script, insn);
        add(script, "..");
    } else if (vector == VECTOR_PAGE_FAULT) {
        add(script, "Ld14.d.d6."); /* with the walk that failed */
    } else if (vector == VECTOR_INVALID_OPCODE) {
        add(script, "..");
    } else if (insn->op == OP_MOV_TO_SEGMENT || insn->op == OP_POP_SEGMENT) {
        add(script, "d.d.RdR..d22.");
    } else {
        add(script, insn->op == OP_CLI || insn->op == OP_STI ? "31." : "7.");
    }
}

Script microcode_of_entry(const Insn *insn, Entering entering, const Exception *exception,
                          const Circumstances *now)
{
    Script script = {0};
    if (entering == ENTERING_INTERRUPT) {
        add(&script, now->halted ? "6.dAd..Ad8." : "3.dAd..Ad8.");
        add_handler_entry(&script, now, "dRdRd5.d6.d.", false);
        return script;
    }
    if (insn)
        add_until_fault(&script, insn, exception->vector);
    else
        add(&script, "4.");
    add(&script, now->facts & FACT_V86 ? "d21." : now->mode & MODE_PROTECTED ? "d19." : "d20.");
    add_handler_entry(&script, now, "dRdRd5.d6.d.", exception->has_code);
    return script;
}

ScriptSize script_size(const Script *script)
{
    ScriptSize size = {0};
    for (unsigned i = 0; i < script->count; i++) {
        for (const char *steps = script->parts[i].steps; *steps;) {
            unsigned times;
            char step = next_step(&steps, &times);
            times *= script->parts[i].times;
            size.steps += step == STEP_SLOT || step == STEP_ALSO_JUMP ? 0 : times;
            size.accesses += step_uses_port(step) ? times : 0;
        }
    }
    return size;
}
