#include "debug/stepping/expression_code.h"

#include <inttypes.h>

static uint64_t value_of(const Target *target, size_t name)
{
    if (name >= EXPR_NAME_CLOCK) {
        SstProgress progress = sst_progress(target_sst(target));
        return (uint64_t[]){target_clock(target), progress.commands, progress.triangles,
                            progress.swaps}[name - EXPR_NAME_CLOCK];
    }
    CpuRegisters cpu = cpu_registers(target_cpu(target));
    return name < EXPR_NAME_16        ? cpu.general[name]
           : name < EXPR_NAME_8       ? (uint16_t)cpu.general[name - EXPR_NAME_16]
           : name < EXPR_NAME_SEGMENT ? (uint8_t)(cpu.general[name % 4] >> (bit(name, 2) ? 8 : 0))
           : name < EXPR_NAME_EIP     ? cpu.selectors[name - EXPR_NAME_SEGMENT]
           : name == EXPR_NAME_EFLAGS ? cpu.eflags
                                      : cpu.eip + (name == EXPR_NAME_PC ? cpu.bases[CS] : 0);
}

static bool read_memory(const Cpu *cpu, size_t size, uint64_t *value, Error *error)
{
    uint8_t bytes[4] = {0};
    if (cpu_peek(cpu, (uint32_t)*value, bytes, size) < size)
        return error && error_set(error, "there is no RAM at 0x%" PRIX64, *value);
    *value = load_le32(bytes);
    return true;
}

static bool find_symbol(const ExpressionCode *code, const ExpressionOp *op, const Target *target,
                        uint64_t *value, Error *error)
{
    uint32_t linear;
    if (!symbols_linear(target->symbols, op->symbol, &linear) && code->searches)
        symbols_search(target->symbols, target_cpu(target));
    if (!symbols_linear(target->symbols, op->symbol, &linear))
        return error && error_set(error, "%.*s is not in memory; `show symbols` says more",
                                  (int)op->name.length, code->text + op->name.at);
    *value = linear;
    return true;
}

/* The operations that look at the target. */
static bool look_up(const ExpressionCode *code, const ExpressionOp *op, const Target *target,
                    uint64_t *value, Error *error)
{
    if (op->kind == EXPR_SYMBOL)
        return find_symbol(code, op, target, value, error);
    if (!target->machine && (op->kind != EXPR_NAME || op->number < EXPR_NAME_CLOCK))
        return error && target_require_cpu(target, error);
    uint32_t base;
    switch (op->kind) {
    case EXPR_NAME: *value = value_of(target, op->number); return true;
    case EXPR_MEMORY: return read_memory(target_cpu(target), op->number, value, error);
    case EXPR_IN_SEGMENT: base = cpu_registers(target_cpu(target)).bases[op->number]; break;
    default:
        if (!cpu_segment_base(target_cpu(target), (uint16_t)op->number, &base))
            return error &&
                   error_set(error, "selector %04" PRIX64 " names no descriptor", op->number);
    }
    *value = (uint32_t)(base + *value);
    return true;
}

static uint64_t apply(ExpressionOpKind sign, uint64_t a, uint64_t b)
{
    switch (sign) {
    case EXPR_OR: return a || b;
    case EXPR_AND: return a && b;
    case EXPR_EQ: return a == b;
    case EXPR_NE: return a != b;
    case EXPR_LE: return a <= b;
    case EXPR_GE: return a >= b;
    case EXPR_SHL: return b < 64 ? a << b : 0;
    case EXPR_SHR: return b < 64 ? a >> b : 0;
    case EXPR_LT: return a < b;
    case EXPR_GT: return a > b;
    case EXPR_BIT_OR: return a | b;
    case EXPR_XOR: return a ^ b;
    case EXPR_BIT_AND: return a & b;
    case EXPR_ADD: return a + b;
    case EXPR_SUB: return a - b;
    case EXPR_MUL: return a * b;
    case EXPR_DIV: return b ? a / b : 0;
    default: return b ? a % b : 0;
    }
}

bool debug_expression_run(const ExpressionCode *code, const Target *target, uint64_t *value,
                          Error *error)
{
    uint64_t stack[(EXPR_MAX_NESTING + 1) * EXPR_PRECEDENCES], *below = stack, top = 0;
    for (const ExpressionOp *op = code->ops; op < code->ops + code->count; op++) {
        if (op->kind >= EXPR_NUMBER) {
            *below++ = top;
            top = 0;
        }
        switch (op->kind) {
        case EXPR_OR ... EXPR_MOD:
            if (target && !top && op->kind >= EXPR_DIV)
                return error && error_set(error, "the expression divides by zero");
            // NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): the left side has been pushed
            top = apply(op->kind, *--below, top);
            break;
        case EXPR_NOT: top = !top; break;
        case EXPR_INVERT: top = ~top; break;
        case EXPR_NEGATE: top = -top; break;
        case EXPR_NUMBER: top = op->number; break;
        case EXPR_SKIP_IF_TRUE:
        case EXPR_SKIP_IF_FALSE:
            /* As in C, a right side that cannot matter reads no memory. */
            if ((top != 0) == (op->kind == EXPR_SKIP_IF_TRUE)) {
                top = top != 0;
                op = code->ops + op->number;
            }
            break;
        default:
            if (!target && op->kind == EXPR_MEMORY)
                top = 0;
            if (target && !look_up(code, op, target, &top, error))
                return false;
        }
    }
    *value = top;
    return true;
}
