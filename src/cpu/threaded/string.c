/* MOVS, STOS and LODS. */
#include "cpu/threaded/handler.h"

static ALWAYS_INLINE void advance(const Cpu *cpu, const Insn *insn, uint32_t *index, unsigned size)
{
    *index = add_within(*index, cpu->eflags & FLAG_DF ? -size : size, insn->address_mask);
}

static ALWAYS_INLINE bool try_element(Cpu *cpu, const Insn *insn, Operation op, unsigned size)
{
    const Segment *es = &cpu->segments[ES];
    uint32_t di = cpu->edi & insn->address_mask;
    MappedAddress from = {0}, to = {0};
    if (op != OP_STOS &&
        !resolve(cpu, segment_of(cpu, insn), cpu->esi & insn->address_mask, size, false, &from))
        return false;
    bool to_ram = op == OP_LODS || resolve(cpu, es, di, size, true, &to);
    if (!to_ram &&
        (!resolve_device(cpu, es, di, size, &to) || !memory_is_vga(cpu->memory, to.physical)))
        return false;

    uint32_t value = op == OP_STOS ? read_register(cpu, EAX, size) : load(cpu, insn, from, size);
    if (op == OP_LODS)
        write_register(cpu, EAX, value, size);
    else if (to_ram)
        store(cpu, insn, to, value, size);
    else
        store_to_device(cpu, insn, to, value, size);
    if (op != OP_STOS)
        advance(cpu, insn, &cpu->esi, size);
    if (op != OP_LODS)
        advance(cpu, insn, &cpu->edi, size);
    return true;
}

static ALWAYS_INLINE const Insn *element(Cpu *cpu, const Insn *insn, Operation op, unsigned size)
{
    return try_element(cpu, insn, op, size) ? next(cpu, insn) : cpu_run_general(cpu, insn);
}

// clang-format off
HANDLERS(movs, element, OP_MOVS) HANDLERS(stos, element, OP_STOS) HANDLERS(lods, element, OP_LODS)

static Handler *const elements[][3] = {BY_SIZE(movs), BY_SIZE(stos), BY_SIZE(lods)};
// clang-format on

Handler *cpu_pick_string_handler(const Insn *insn)
{
    if (insn->repeat)
        return NULL;
    switch (insn->op) {
    case OP_MOVS: return elements[0][insn->size / 2];
    case OP_STOS: return elements[1][insn->size / 2];
    case OP_LODS: return elements[2][insn->size / 2];
    default: return NULL;
    }
}

static ALWAYS_INLINE bool try_sized_element(Cpu *cpu, const Insn *insn, Operation op)
{
    return insn->size == 4   ? try_element(cpu, insn, op, 4)
           : insn->size == 2 ? try_element(cpu, insn, op, 2)
                             : try_element(cpu, insn, op, 1);
}

bool cpu_repeat_element(Cpu *cpu, const Insn *insn)
{
    bool done =
        (cpu->ecx & insn->address_mask) > 1 &&
        (insn->op == OP_MOVS ? try_sized_element(cpu, insn, OP_MOVS)
                             : insn->op == OP_STOS && try_sized_element(cpu, insn, OP_STOS));
    cpu->ecx -= done;
    return done;
}

static uint32_t elements_in_page(MappedAddress address, unsigned size)
{
    return (PAGE_BYTES - address.linear % PAGE_BYTES) / size;
}

/* Cuts `count` to the elements from an index register on that are plain RAM in one page. */
static uint32_t resolve_elements(const Cpu *cpu, const Insn *insn, const Segment *segment,
                                 uint32_t index, bool write, uint32_t count, MappedAddress *address)
{
    uint32_t offset = index & insn->address_mask;
    if (!resolve(cpu, segment, offset, insn->size, write, address))
        return 0;
    count = MIN(count, elements_in_page(*address, insn->size));
    count = MIN(count, (insn->address_mask - offset) / insn->size);
    return within_segment(segment, offset, count * insn->size, write) ? count : 0;
}

uint32_t cpu_repeat_in_bulk(Cpu *cpu, const Insn *insn, uint64_t most)
{
    bool moves = insn->op == OP_MOVS;
    if ((!moves && insn->op != OP_STOS) || cpu->eflags & FLAG_DF)
        return 0;
    MappedAddress from = {0}, to = {0};
    uint32_t count = (uint32_t)MIN(most, (cpu->ecx & insn->address_mask) - 1);
    count = resolve_elements(cpu, insn, &cpu->segments[ES], cpu->edi, true, count, &to);
    if (moves) {
        count = resolve_elements(cpu, insn, segment_of(cpu, insn), cpu->esi, false, count, &from);
        /* A move onto what it has yet to read repeats a pattern, which memmove() would not. */
        if (to.physical > from.physical)
            count = MIN(count, (to.physical - from.physical) / insn->size);
    }
    uint32_t bytes = count * insn->size;
    if (count == 0 || memchr(cpu->blocks.code_map + to.physical, 1, bytes))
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
