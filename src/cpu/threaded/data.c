/* Moves and arithmetic. */
#include "cpu/threaded/handler.h"

/* The destination, then the source: register, immediate or memory. */
typedef enum { FORM_RR, FORM_RI, FORM_RM, FORM_MR, FORM_MI, FORM_COUNT } Form;

/* MOV has the same forms as the ALU's operations, so it counts as one more of them. */
enum { BINARY_MOVE = ALU_COUNT };

static Form form_of(const Insn *insn)
{
    if (insn->dst == MEMORY)
        return insn->src == IMMEDIATE ? FORM_MI : FORM_MR;
    return insn->src == MEMORY ? FORM_RM : insn->src == IMMEDIATE ? FORM_RI : FORM_RR;
}

/* A MOV store that was not to RAM. Games of this age write most of their pixels this way. */
static NEVER_INLINE const Insn *move_to_vga(Cpu *cpu, const Insn *insn)
{
    const Segment *segment = &cpu->segments[insn->segment];
    unsigned size = insn->size;
    uint32_t offset = effective_address(cpu, insn), linear = segment->base + offset;
    const Shortcut *shortcut = &cpu->data_shortcuts[(linear >> PAGE_BITS) % TLB_ENTRIES];
    if (shortcut->vga_tag != (linear | PAGE_OFFSET) || crosses_dword(linear, size) ||
        !within_segment(segment, offset, size, true))
        return run_general(cpu, insn);

    Place place = {linear, linear + shortcut->to_physical};
    report(&cpu->reports.stores, insn, place, REGION_VGA, size);
    write_vga(cpu, place.physical,
              insn->src == IMMEDIATE ? insn->immediate : read_register(cpu, insn->src, size), size);
    return next(cpu, insn);
}

static ALWAYS_INLINE const Insn *binary(Cpu *cpu, const Insn *insn, unsigned variant, Form form,
                                        unsigned size)
{
    bool to_memory = form >= FORM_MR, writes = variant == BINARY_MOVE || alu_writes(variant);
    Place place = {0};
    if (form >= FORM_RM && !reach_operand(cpu, insn, size, to_memory && writes, &place))
        return to_memory && variant == BINARY_MOVE ? move_to_vga(cpu, insn)
                                                   : run_general(cpu, insn);

    uint32_t value = form == FORM_RM                      ? load(cpu, insn, place, size)
                     : form == FORM_RI || form == FORM_MI ? insn->immediate
                                                          : read_register(cpu, insn->src, size);
    if (variant != BINARY_MOVE) {
        uint32_t old =
            to_memory ? load(cpu, insn, place, size) : read_register(cpu, insn->dst, size);
        value = alu_binary(&cpu->flags, variant, old, value, size);
    }
    if (writes && to_memory)
        store(cpu, insn, place, value, size);
    else if (writes)
        write_register(cpu, insn->dst, value, size);
    return next(cpu, insn);
}

static ALWAYS_INLINE const Insn *unary(Cpu *cpu, const Insn *insn, unsigned variant, bool memory,
                                       unsigned size)
{
    Place place;
    if (!memory) {
        uint32_t old = read_register(cpu, insn->dst, size);
        write_register(cpu, insn->dst, alu_unary(&cpu->flags, variant, old, size), size);
    } else if (reach_operand(cpu, insn, size, true, &place)) {
        uint32_t old = load(cpu, insn, place, size);
        store(cpu, insn, place, alu_unary(&cpu->flags, variant, old, size), size);
    } else {
        return run_general(cpu, insn);
    }
    return next(cpu, insn);
}

static ALWAYS_INLINE unsigned shift_count(const Cpu *cpu, const Insn *insn, bool by_cl)
{
    return (by_cl ? cpu->ecx : insn->immediate) & SHIFT_COUNT_MASK;
}

static ALWAYS_INLINE const Insn *shift(Cpu *cpu, const Insn *insn, unsigned variant, bool by_cl,
                                       unsigned size)
{
    unsigned count = shift_count(cpu, insn, by_cl);
    if (LIKELY(count)) {
        uint32_t old = read_register(cpu, insn->dst, size);
        write_register(cpu, insn->dst, alu_shift(&cpu->flags, variant, old, count, size), size);
    }
    return next(cpu, insn);
}

static ALWAYS_INLINE const Insn *double_shift(Cpu *cpu, const Insn *insn, bool left, unsigned size)
{
    unsigned count = shift_count(cpu, insn, insn->third == ECX);
    if (LIKELY(count)) {
        uint32_t old = read_register(cpu, insn->dst, size),
                 fill = read_register(cpu, insn->src, size);
        write_register(cpu, insn->dst, alu_double_shift(&cpu->flags, left, old, fill, count, size),
                       size);
    }
    return next(cpu, insn);
}

/* Fetches a source that is a register or memory. */
static ALWAYS_INLINE bool fetch(Cpu *cpu, const Insn *insn, bool memory, unsigned size,
                                uint32_t *value)
{
    Place place = {0};
    if (memory && !reach_operand(cpu, insn, size, false, &place))
        return false;
    *value = memory ? load(cpu, insn, place, size) : read_register(cpu, insn->src, size);
    return true;
}

/* MOVZX and MOVSX to a dword. */
static ALWAYS_INLINE const Insn *extend(Cpu *cpu, const Insn *insn, bool is_signed, bool memory,
                                        unsigned from_size)
{
    uint32_t value;
    if (!fetch(cpu, insn, memory, from_size, &value))
        return run_general(cpu, insn);
    write_register(cpu, insn->dst, is_signed ? (uint32_t)size_signed(value, from_size) : value, 4);
    return next(cpu, insn);
}

static ALWAYS_INLINE const Insn *multiply(Cpu *cpu, const Insn *insn, bool memory, unsigned size)
{
    uint32_t b;
    if (!fetch(cpu, insn, memory, size, &b))
        return run_general(cpu, insn);
    uint32_t a = insn->third == IMMEDIATE ? insn->immediate : read_register(cpu, insn->dst, size);
    write_register(cpu, insn->dst, (uint32_t)alu_multiply(&cpu->flags, true, a, b, size), size);
    return next(cpu, insn);
}

static ALWAYS_INLINE const Insn *load_address(Cpu *cpu, const Insn *insn, unsigned size)
{
    write_register(cpu, insn->dst, effective_address(cpu, insn), size);
    return next(cpu, insn);
}

// clang-format off
#define BINARY_FORMS(name, variant) \
    HANDLERS(name##_rr, binary, variant, FORM_RR) HANDLERS(name##_ri, binary, variant, FORM_RI) \
    HANDLERS(name##_rm, binary, variant, FORM_RM) HANDLERS(name##_mr, binary, variant, FORM_MR) \
    HANDLERS(name##_mi, binary, variant, FORM_MI)
#define BY_FORM(name) \
    {BY_SIZE(name##_rr), BY_SIZE(name##_ri), BY_SIZE(name##_rm), BY_SIZE(name##_mr), BY_SIZE(name##_mi)}

/* For patterns with one choice to make: memory or a register, CL or an immediate. */
#define TWO_FORMS(name, pattern, variant) \
    HANDLERS(name##_no, pattern, variant, false) HANDLERS(name##_yes, pattern, variant, true)
#define BY_CHOICE(name) {BY_SIZE(name##_no), BY_SIZE(name##_yes)}

BINARY_FORMS(add, ALU_ADD) BINARY_FORMS(or, ALU_OR) BINARY_FORMS(adc, ALU_ADC)
BINARY_FORMS(sbb, ALU_SBB) BINARY_FORMS(and, ALU_AND) BINARY_FORMS(sub, ALU_SUB)
BINARY_FORMS(xor, ALU_XOR) BINARY_FORMS(cmp, ALU_CMP) BINARY_FORMS(test, ALU_TEST)
BINARY_FORMS(mov, BINARY_MOVE)
TWO_FORMS(inc, unary, UNARY_INC) TWO_FORMS(dec, unary, UNARY_DEC)
TWO_FORMS(not, unary, UNARY_NOT) TWO_FORMS(neg, unary, UNARY_NEG)
TWO_FORMS(rol, shift, SHIFT_ROL) TWO_FORMS(ror, shift, SHIFT_ROR) TWO_FORMS(shl, shift, SHIFT_SHL)
TWO_FORMS(shr, shift, SHIFT_SHR) TWO_FORMS(sar, shift, SHIFT_SAR)
TWO_FORMS(movzx, extend, false) TWO_FORMS(movsx, extend, true)
WIDE_HANDLERS(shld, double_shift, true) WIDE_HANDLERS(shrd, double_shift, false)
WIDE_HANDLERS(imul_register, multiply, false) WIDE_HANDLERS(imul_memory, multiply, true)
HANDLER(lea_2, load_address, 2) HANDLER(lea_4, load_address, 4)

static Handler *const binaries[][FORM_COUNT][3] = {
    BY_FORM(add), BY_FORM(or), BY_FORM(adc), BY_FORM(sbb), BY_FORM(and),
    BY_FORM(sub), BY_FORM(xor), BY_FORM(cmp), BY_FORM(test), BY_FORM(mov),
};
static Handler *const unaries[][2][3] = {BY_CHOICE(inc), BY_CHOICE(dec), BY_CHOICE(not), BY_CHOICE(neg)};
static Handler *const shifts[][2][3] = {
    BY_CHOICE(rol), BY_CHOICE(ror), [SHIFT_SHL] = BY_CHOICE(shl), BY_CHOICE(shr), BY_CHOICE(shl), BY_CHOICE(sar),
};
static Handler *const extensions[][2][3] = {BY_CHOICE(movzx), BY_CHOICE(movsx)};
// clang-format on

Handler *pick_data_handler(const Insn *insn)
{
    unsigned size = insn->size / 2;
    bool memory = insn_has_memory(insn);
    switch (insn->op) {
    case OP_ALU: return binaries[insn->variant][form_of(insn)][size];
    case OP_MOV: return binaries[BINARY_MOVE][form_of(insn)][size];
    case OP_UNARY: return unaries[insn->variant][memory][size];
    case OP_SHIFT: return memory ? NULL : shifts[insn->variant][insn->src == ECX][size];
    case OP_SHLD: return memory ? NULL : WIDE(shld, insn);
    case OP_SHRD: return memory ? NULL : WIDE(shrd, insn);
    case OP_MOVZX:
    case OP_MOVSX:
        return insn->size == 4 ? extensions[insn->op == OP_MOVSX][memory][insn->variant / 2] : NULL;
    case OP_IMUL_SHORT: return memory ? WIDE(imul_memory, insn) : WIDE(imul_register, insn);
    case OP_LEA: return WIDE(lea, insn);
    default: return NULL;
    }
}
