/* Moves and arithmetic. */
#include "cpu/threaded/handler.h"

/* The destination, then the source: register, immediate or memory. */
typedef enum { FORM_RR, FORM_RI, FORM_RM, FORM_MR, FORM_MI, FORM_COUNT } OperandForm;

/* MOV has the same forms as the ALU's operations, so it counts as one more of them. */
enum { BINARY_MOVE = ALU_COUNT };

static OperandForm form_of(const Insn *insn)
{
    if (insn->dst == MEMORY)
        return insn->src == IMMEDIATE ? FORM_MI : FORM_MR;
    return insn->src == MEMORY ? FORM_RM : insn->src == IMMEDIATE ? FORM_RI : FORM_RR;
}

static Handler *pick_move(const Insn *insn);

/* Games of this age write most of their pixels, and all their triangles, this way. */
static ALWAYS_INLINE const Insn *move_to_device(Cpu *cpu, const Insn *insn, unsigned size)
{
    MappedAddress address;
    if (UNLIKELY(!resolve_device(cpu, segment_of(cpu, insn), effective_address(cpu, insn), size,
                                 &address))) {
        ((Insn *)insn)->run = pick_move(insn);
        return cpu_run_general(cpu, insn);
    }
    store_to_device(cpu, insn, address,
                    insn->src == IMMEDIATE ? insn->immediate : read_register(cpu, insn->src, size),
                    size);
    if (!cpu->exit_block)
        return next(cpu, insn);
    cpu->eip = following_eip(cpu, insn);
    return insn;
}

// clang-format off
HANDLER(to_device_1, move_to_device, 1) HANDLER(to_device_2, move_to_device, 2) HANDLER(to_device_4, move_to_device, 4)

static Handler *const device_moves[] = BY_SIZE(to_device);
// clang-format on

/* A MOV that did not store to RAM expects a device from then on, until it finds none. */
static NEVER_INLINE const Insn *expect_device(Cpu *cpu, const Insn *insn)
{
    ((Insn *)insn)->run = device_moves[insn->size / 2];
    return insn->run(cpu, insn);
}

/* The commonest instructions of all have forms for an address with no index. */
static ALWAYS_INLINE const Insn *based_move(Cpu *cpu, const Insn *insn, bool stores, unsigned size)
{
    uint32_t offset = (read_register(cpu, insn->base, 4) + insn->displacement) & insn->address_mask;
    MappedAddress address;
    if (!resolve(cpu, segment_of(cpu, insn), offset, size, stores, &address))
        return stores ? expect_device(cpu, insn) : cpu_run_general(cpu, insn);
    if (stores)
        store(cpu, insn, address, read_register(cpu, insn->src, size), size);
    else
        write_register(cpu, insn->dst, load(cpu, insn, address, size), size);
    return next(cpu, insn);
}

static ALWAYS_INLINE const Insn *binary(Cpu *cpu, const Insn *insn, unsigned variant,
                                        OperandForm form, unsigned size)
{
    bool to_memory = form == FORM_MR || form == FORM_MI,
         writes = variant == BINARY_MOVE || alu_writes(variant);
    MappedAddress address = {0};
    if ((to_memory || form == FORM_RM) &&
        !resolve_operand(cpu, insn, size, to_memory && writes, &address))
        return to_memory && variant == BINARY_MOVE ? expect_device(cpu, insn)
                                                   : cpu_run_general(cpu, insn);

    uint32_t value = form == FORM_RM                      ? load(cpu, insn, address, size)
                     : form == FORM_RI || form == FORM_MI ? insn->immediate
                                                          : read_register(cpu, insn->src, size);
    if (variant != BINARY_MOVE) {
        uint32_t old =
            to_memory ? load(cpu, insn, address, size) : read_register(cpu, insn->dst, size);
        value = alu_binary(&cpu->flags, variant, old, value, size);
    }
    if (writes && to_memory)
        store(cpu, insn, address, value, size);
    else if (writes)
        write_register(cpu, insn->dst, value, size);
    return next(cpu, insn);
}

static ALWAYS_INLINE const Insn *unary(Cpu *cpu, const Insn *insn, unsigned variant, bool memory,
                                       unsigned size)
{
    MappedAddress address;
    if (!memory) {
        uint32_t old = read_register(cpu, insn->dst, size);
        write_register(cpu, insn->dst, alu_unary(&cpu->flags, variant, old, size), size);
    } else if (resolve_operand(cpu, insn, size, true, &address)) {
        uint32_t old = load(cpu, insn, address, size);
        store(cpu, insn, address, alu_unary(&cpu->flags, variant, old, size), size);
    } else {
        return cpu_run_general(cpu, insn);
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

/* MOVZX and MOVSX. */
static ALWAYS_INLINE const Insn *extend(Cpu *cpu, const Insn *insn, bool is_signed, bool memory,
                                        unsigned from_size)
{
    uint32_t value;
    if (!fetch(cpu, insn, memory, from_size, &value))
        return cpu_run_general(cpu, insn);
    if (is_signed)
        value = (uint32_t)size_signed(value, from_size);
    if (LIKELY(insn->size == 4))
        write_register(cpu, insn->dst, value, 4);
    else
        write_register(cpu, insn->dst, value, 2);
    return next(cpu, insn);
}

/* MUL and IMUL into EDX:EAX, as fixed-point arithmetic uses them. */
static ALWAYS_INLINE const Insn *widen(Cpu *cpu, const Insn *insn, bool is_signed, bool memory)
{
    uint32_t b;
    if (!fetch(cpu, insn, memory, 4, &b))
        return cpu_run_general(cpu, insn);
    uint64_t product = alu_multiply(&cpu->flags, is_signed, cpu->eax, b, 4);
    cpu->eax = (uint32_t)product;
    cpu->edx = (uint32_t)(product >> 32);
    return next(cpu, insn);
}

/* Calls the general form directly, since these need no restart address. */
static ALWAYS_INLINE const Insn *cannot_fault(Cpu *cpu, const Insn *insn, Executor *executor)
{
    executor(cpu, insn);
    return next(cpu, insn);
}

static ALWAYS_INLINE const Insn *multiply(Cpu *cpu, const Insn *insn, bool memory, unsigned size)
{
    uint32_t b;
    if (!fetch(cpu, insn, memory, size, &b))
        return cpu_run_general(cpu, insn);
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
HANDLERS(based_load, based_move, false) HANDLERS(based_store, based_move, true)
HANDLER(mul_register, widen, false, false) HANDLER(mul_memory, widen, false, true)
HANDLER(wide_imul_register, widen, true, false) HANDLER(wide_imul_memory, widen, true, true)
HANDLER(cbw, cannot_fault, cpu_exec_cbw) HANDLER(cwd, cannot_fault, cpu_exec_cwd) HANDLER(sahf, cannot_fault, cpu_exec_sahf)
HANDLER(xchg, cannot_fault, cpu_exec_xchg) HANDLER(bswap, cannot_fault, cpu_exec_bswap)

static Handler *const based_moves[2][3] = {BY_SIZE(based_load), BY_SIZE(based_store)};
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

static const Insn *nop(Cpu *cpu, const Insn *insn)
{
    return next(cpu, insn);
}

static Handler *pick_move(const Insn *insn)
{
    OperandForm form = form_of(insn);
    return (form == FORM_RM || form == FORM_MR) && insn->index == NO_OPERAND
               ? based_moves[form == FORM_MR][insn->size / 2]
               : binaries[BINARY_MOVE][form][insn->size / 2];
}

Handler *cpu_pick_data_handler(const Insn *insn)
{
    unsigned size = insn->size / 2;
    bool memory = insn_has_memory(insn);
    switch (insn->op) {
    case OP_ALU: return binaries[insn->variant][form_of(insn)][size];
    case OP_MOV: return pick_move(insn);
    case OP_UNARY: return unaries[insn->variant][memory][size];
    case OP_SHIFT: return memory ? NULL : shifts[insn->variant][insn->src == ECX][size];
    case OP_SHLD: return memory ? NULL : WIDE(shld, insn);
    case OP_SHRD: return memory ? NULL : WIDE(shrd, insn);
    case OP_MOVZX:
    case OP_MOVSX: return extensions[insn->op == OP_MOVSX][memory][insn->variant / 2];
    case OP_MUL: return insn->size < 4 ? NULL : memory ? mul_memory : mul_register;
    case OP_IMUL: return insn->size < 4 ? NULL : memory ? wide_imul_memory : wide_imul_register;
    case OP_NOP: return nop;
    case OP_CBW: return cbw;
    case OP_CWD: return cwd;
    case OP_SAHF: return sahf;
    case OP_XCHG: return memory ? NULL : xchg;
    case OP_BSWAP: return bswap;
    case OP_IMUL_SHORT: return memory ? WIDE(imul_memory, insn) : WIDE(imul_register, insn);
    case OP_LEA: return WIDE(lea, insn);
    default: return NULL;
    }
}
