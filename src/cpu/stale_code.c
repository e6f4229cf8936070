#include "cpu/core.h"

/* What follows an unconditional jump never runs from the queue, and is often data. */
static uint32_t bytes_up_to_jump(const Cpu *cpu, const StaleCode *code)
{
    uint32_t size = 0;
    for (Insn insn; size < code->size &&
                    cpu_decode(&insn, code->bytes + size, code->size - size, cpu->code_mode);) {
        size += insn.length;
        if (insn_is(&insn, OP_ALWAYS_JUMPS))
            return size;
    }
    return code->size;
}

void cpu_stale_code_keep(Cpu *cpu, uint32_t address, uint32_t size)
{
    /* A REP that overwrites itself goes on as it began. */
    const Insn *insn = cpu->insn;
    bool repeats = insn->repeat && insn_is(insn, OP_IS_STRING);
    uint32_t offset = insn->offset + (repeats ? 0u : insn->length);
    uint32_t page = page_of(block_physical(cpu->block)),
             start = block_physical(cpu->block) + offset;
    uint32_t end = MIN((start & -(uint32_t)L1_LINE_BYTES) + FETCH_QUEUE_BYTES, page + PAGE_BYTES);
    if (address + size <= start || address >= end || start >= end || insn_is(insn, OP_ALWAYS_JUMPS))
        return;

    StaleCode *stale = &cpu->timing.stale_code;
    StaleCode kept = {.linear = cpu->segments[CS].base + cpu->block_eip + offset,
                      .size = end - start};
    for (uint32_t i = 0; i < kept.size; i++) {
        uint32_t in_stale = kept.linear + i - stale->linear;
        kept.bytes[i] = in_stale < stale->size ? stale->bytes[in_stale] : cpu->ram[start + i];
    }
    kept.size = bytes_up_to_jump(cpu, &kept);
    if (address >= start + kept.size)
        return;
    *stale = kept;
    cpu->exit_block = true;
    cpu->idle.watching = false;
}

void cpu_stale_code_trim(Cpu *cpu)
{
    StaleCode *stale = &cpu->timing.stale_code;
    const Fetcher *fetcher = &cpu_memo_state(&cpu->timing.memo)->fetcher;
    /* A line that has been requested and hits is read before the store can drop it. */
    bool arriving =
        fetcher->stage != FETCH_IDLE && fetcher->purpose == FOR_QUEUE && !fetcher->missed;
    stale->size =
        MIN(stale->size, fetcher->queue_end + (arriving ? L1_LINE_BYTES : 0) - stale->linear);
    if (fetcher->redirected || cpu->segments[CS].base + cpu->eip - stale->linear >= stale->size)
        *stale = (StaleCode){0};
}

void cpu_stale_code_serialize(StaleCode *stale, State *state)
{
    state_enter(state, "stale_code");
    STATE_FIELD(state, stale, linear);
    STATE_FIELD(state, stale, size);
    STATE_ARRAY(state, stale, bytes);
    state_require(state, stale->size <= sizeof stale->bytes, "size");
    state_leave(state);
}
