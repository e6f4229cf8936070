#include "cpu/threaded/handler.h"

const Insn *run_general(Cpu *cpu, const Insn *insn)
{
    execute(cpu, insn);
    return cpu->leave || cpu->jumped ? insn : next(cpu, insn);
}

const Insn *end_block(Cpu *cpu, const Insn *insn)
{
    cpu->eip = cpu->block_eip + insn->offset;
    return insn - 1;
}

void thread_insn(Insn *insn, unsigned mode, bool plain)
{
    if (plain)
        insn->run = NULL;
    else if (insn->op == OP_X87)
        insn->run = pick_x87_handler(insn, mode);
    else if (insn->op >= OP_PUSH && insn->op <= OP_CALL_INDIRECT)
        insn->run = pick_flow_handler(insn);
    else
        insn->run = pick_data_handler(insn);
    if (!insn->run)
        insn->run = run_general;
}

static uint32_t elements_in_page(Place place, unsigned size)
{
    return (PAGE_BYTES - place.linear % PAGE_BYTES) / size;
}

/* Cuts `count` to the elements from an index register on that are plain RAM in one page. */
static uint32_t reach_elements(const Cpu *cpu, const Insn *insn, SegmentRegister segment,
                               uint32_t index, bool write, uint32_t count, Place *place)
{
    uint32_t offset = index & insn->address_mask;
    if (!reach(cpu, segment, offset, insn->size, write, place))
        return 0;
    count = MIN(count, elements_in_page(*place, insn->size));
    count = MIN(count, (insn->address_mask - offset) / insn->size);
    return within_segment(&cpu->segments[segment], offset, count * insn->size, write) ? count : 0;
}

uint32_t repeat_in_bulk(Cpu *cpu, const Insn *insn, uint64_t most)
{
    bool moves = insn->op == OP_MOVS;
    if ((!moves && insn->op != OP_STOS) || cpu->eflags & FLAG_DF)
        return 0;
    Place from = {0}, to = {0};
    uint32_t count = (uint32_t)MIN(most, (cpu->ecx & insn->address_mask) - 1);
    count = reach_elements(cpu, insn, ES, cpu->edi, true, count, &to);
    if (moves) {
        count = reach_elements(cpu, insn, insn->segment, cpu->esi, false, count, &from);
        /* A move onto what it has yet to read repeats a pattern, which memmove() would not. */
        if (to.physical > from.physical)
            count = MIN(count, (to.physical - from.physical) / insn->size);
    }
    uint32_t bytes = count * insn->size;
    if (count == 0 || memchr(cpu->blocks.marks + to.physical, 1, bytes))
        return 0;

    if (moves) {
        memmove(cpu->ram + to.physical, cpu->ram + from.physical, bytes);
        cpu->esi += bytes;
    } else {
        for (uint32_t done = 0; done < bytes; done += insn->size)
            store_value(cpu->ram + to.physical + done, cpu->eax, insn->size);
    }
    cpu->edi += bytes;
    cpu->ecx -= count;
    return count;
}
