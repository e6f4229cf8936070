#include "debug/symbols/call_stack.h"

#include "cpu/decode.h"

enum {
    MAX_FRAME_BYTES = 16 << 10,  /* between one return address and the next */
    MAX_ROUTINE_BYTES = 4 << 10, /* assumed where there is no symbol */
    MAX_CALL_BYTES = 7,
    SAME_STACK_BYTES = 64 << 10,
};

ControlTransfer call_stack_transfer(const CpuStep *step)
{
    if (step->vector != CPU_NO_VECTOR)
        return step->kind == CPU_STEP_HANDLER ? TRANSFER_INTERRUPT : TRANSFER_CALL;
    switch (step->op) {
    case OP_CALL:
    case OP_CALL_INDIRECT:
    case OP_CALL_FAR: return TRANSFER_CALL;
    case OP_RET:
    case OP_RETF:
    case OP_IRET: return TRANSFER_RETURN;
    default: return TRANSFER_NONE;
    }
}

/* Drops calls that will never return, as after a longjmp: their return address has been popped. */
static void drop_abandoned(CallStack *calls, uint16_t ss, uint32_t lowest_live)
{
    for (; calls->depth; calls->depth--) {
        const CallFrame *top = &calls->frames[calls->depth - 1];
        if (top->ss != ss || lowest_live - top->stack - 1 >= SAME_STACK_BYTES)
            return;
    }
}

/* DOS extenders switch stacks and use returns as jumps, so a return is matched by its target. */
void call_stack_arrive(CallStack *calls, uint32_t linear)
{
    if (!calls->is_returning)
        return;
    calls->is_returning = false;
    for (unsigned depth = calls->depth; depth--;)
        if (calls->frames[depth].return_to == linear) {
            calls->depth = depth;
            return;
        }
    drop_abandoned(calls, calls->ss, calls->stack);
}

void call_stack_follow(CallStack *calls, const Cpu *cpu, const CpuStep *step)
{
    ControlTransfer transfer = call_stack_transfer(step);
    if (transfer == TRANSFER_NONE)
        return;
    CpuRegisters registers = cpu_registers(cpu);
    calls->ss = registers.selectors[SS];
    calls->stack = registers.stack_top;
    calls->is_returning = transfer == TRANSFER_RETURN;
    if (calls->is_returning)
        return;
    drop_abandoned(calls, calls->ss, calls->stack + 1);
    /* In deeper recursion the innermost frame is reused, and the outer ones stay right. */
    calls->depth = MIN(calls->depth, CALL_STACK_FRAMES - 1);
    calls->frames[calls->depth++] = (CallFrame){.site = step_place(step),
                                                .return_to = step->linear + step->length,
                                                .stack = calls->stack,
                                                .ss = calls->ss,
                                                .is_interrupt = transfer == TRANSFER_INTERRUPT};
}

/* Whether a call instruction ends at that place. If so, it fills in the frame's site and target. */
static bool follows_call(const Cpu *cpu, CodePlace after, bool is_far, CallFrame *frame)
{
    uint8_t bytes[MAX_CALL_BYTES];
    if (cpu_peek(cpu, after.linear - MAX_CALL_BYTES, bytes, sizeof bytes) < sizeof bytes)
        return false;
    const uint8_t *end = bytes + sizeof bytes;
    unsigned length = after.code32 || is_far ? 5 : 3;
    uint32_t base = after.linear - after.eip;
    frame->target = 0;
    if (!is_far && *(end - length) == 0xE8) {
        frame->target = after.code32 ? after.linear + load_le32(end - 4)
                                     : base + (uint16_t)(after.eip + load_le16(end - 2));
    } else if (is_far && *(end - length) == 0x9A &&
               cpu_segment_base(cpu, load_le16(end - 2), &frame->target)) {
        frame->target += load_le16(end - 4);
    } else {
        /* An indirect call is FF /2, or FF /3 if it is far. */
        Insn insn;
        for (length = 2; length <= MAX_CALL_BYTES; length++)
            if (*(end - length) == 0xFF && bits(*(end - length + 1), 5, 3) == 2u + is_far &&
                cpu_decode(&insn, end - length, length, after.code32 ? MODE_CODE32 : 0) &&
                insn.length == length)
                break;
    }
    frame->return_to = after.linear;
    frame->site = (CodePlace){after.cs, after.eip - length, after.linear - length, after.code32};
    return length <= MAX_CALL_BYTES;
}

/* Whether the stack holds a return address here, for a caller of the code at `callee`. */
static bool read_frame(const Cpu *cpu, CodePlace callee, uint32_t stack, CallFrame *frame)
{
    uint8_t slot[4];
    if (cpu_peek(cpu, stack, slot, sizeof slot) < sizeof slot)
        return false;
    frame->stack = stack;
    CodePlace after = callee;
    after.eip = callee.code32 ? load_le32(slot) : load_le16(slot);
    uint32_t base;
    if (!callee.code32 && cpu_segment_base(cpu, load_le16(slot + 2), &base) &&
        follows_call(cpu, (CodePlace){load_le16(slot + 2), after.eip, base + after.eip, false},
                     true, frame))
        return true;
    after.linear = callee.linear - callee.eip + after.eip;
    return follows_call(cpu, after, false, frame);
}

/* A compiler turns a function's last call into a jump, which leaves no return address. */
static bool jumps_to(const Cpu *cpu, SymbolPlace from, uint32_t to, bool code32)
{
    uint8_t code[MAX_ROUTINE_BYTES + 4] = {0};
    size_t size = cpu_peek(cpu, from.start, code, MIN(from.size, MAX_ROUTINE_BYTES));
    for (uint32_t at = 0; at < size; at++) {
        uint32_t distance = to - from.start - at;
        if ((code[at] == 0xEB && (int8_t)code[at + 1] == (int32_t)(distance - 2)) ||
            (code[at] == 0xE9 && (code32 ? load_le32(code + at + 1) == distance - 5
                                         : load_le16(code + at + 1) == (uint16_t)(distance - 3))))
            return true;
    }
    return false;
}

static bool leads_to(const Cpu *cpu, const Symbols *symbols, uint32_t target, CodePlace callee)
{
    SymbolPlace routine = symbols_at(symbols, callee.linear);
    if (!routine.name)
        return callee.linear - target < MAX_ROUTINE_BYTES;
    return callee.linear - target <= callee.linear - routine.start ||
           jumps_to(cpu, symbols_at(symbols, target), routine.start, callee.code32);
}

/*
 * The stack also holds stale return addresses. A direct call counts only if it leads to the callee.
 * An indirect call cannot be checked, so it counts only if there is no such direct one.
 */
static bool find_caller(const Cpu *cpu, const Symbols *symbols, CodePlace callee, uint32_t stack,
                        CallFrame *caller)
{
    bool found = false, is_named = symbols_at(symbols, callee.linear).name;
    for (uint32_t at = 0; at < MAX_FRAME_BYTES; at += callee.code32 ? 4 : 2) {
        CallFrame frame = {.is_recovered = true};
        if (!read_frame(cpu, callee, stack + at, &frame) ||
            (is_named && !symbols_at(symbols, frame.site.linear).name))
            continue;
        if (frame.target ? leads_to(cpu, symbols, frame.target, callee) : !found && is_named) {
            *caller = frame;
            found = true;
            if (frame.target)
                break;
        }
    }
    return found;
}

void call_stack_recover(CallStack *calls, const Cpu *cpu, const Symbols *symbols)
{
    CpuRegisters registers = cpu_registers(cpu);
    CallFrame inner = {debug_next_place(cpu), .stack = registers.stack_top,
                       .ss = registers.selectors[SS]};
    for (CallFrame caller; calls->depth < CALL_STACK_FRAMES; calls->frames[0] = caller) {
        if (calls->depth) {
            inner = calls->frames[0];
            inner.stack += inner.site.code32 ? 4 : 2;
        }
        if (!find_caller(cpu, symbols, inner.site, inner.stack, &caller))
            return;
        caller.ss = inner.ss;
        memmove(calls->frames + 1, calls->frames, calls->depth++ * sizeof caller);
    }
}
