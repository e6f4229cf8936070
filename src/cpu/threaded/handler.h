/* What the threaded handlers are made of. */
#pragma once

#include "cpu/exec/exec.h"
#include "cpu/threaded/threaded.h"

Handler run_general;

/* Each returns NULL for a form that it has no handler for. */
Handler *pick_data_handler(const Insn *insn);
Handler *pick_flow_handler(const Insn *insn);
Handler *pick_x87_handler(Insn *insn, unsigned mode);

/* Compilers make this call a jump. Where one does not, a block's length bounds the depth. */
static ALWAYS_INLINE const Insn *next(Cpu *cpu, const Insn *insn)
{
    return insn[1].run(cpu, insn + 1);
}

typedef struct Place {
    uint32_t linear, physical;
} Place;

/* True if the bytes are plain RAM that allows the access; for a write, RAM that is not code. */
static ALWAYS_INLINE bool reach(const Cpu *cpu, SegmentRegister name, uint32_t offset,
                                unsigned size, bool write, Place *place)
{
    const Segment *segment = &cpu->segments[name];
    place->linear = segment->base + offset;
    if (UNLIKELY(!within_segment(segment, offset, size, write)) ||
        UNLIKELY(!take_shortcut(cpu->data_shortcuts, place->linear, size, write, &place->physical)))
        return false;
    const uint8_t *marks = cpu->blocks.marks + place->physical;
    return !write || LIKELY(!(size == 8 ? load_le64(marks) : load_value(marks, size)));
}

static ALWAYS_INLINE bool reach_operand(const Cpu *cpu, const Insn *insn, unsigned size, bool write,
                                        Place *place)
{
    return reach(cpu, insn->segment, effective_address(cpu, insn), size, write, place);
}

/* There is always room: a block cannot fill a list. */
static ALWAYS_INLINE void report(AccessList *list, const Insn *insn, Place place, Region region,
                                 unsigned size)
{
    if (list->end)
        *list->end++ = (Access){.linear = place.linear,
                                .physical = place.physical,
                                .insn = insn->number,
                                .region = (uint8_t)region,
                                .quirks = crosses_dword(place.linear, size) ? QUIRK_CROSSES : 0,
                                .size = (uint8_t)size};
}

static ALWAYS_INLINE uint32_t load(Cpu *cpu, const Insn *insn, Place place, unsigned size)
{
    report(&cpu->reports.loads, insn, place, REGION_RAM, size);
    return load_value(cpu->ram + place.physical, size);
}

static ALWAYS_INLINE void store(Cpu *cpu, const Insn *insn, Place place, uint32_t value,
                                unsigned size)
{
    report(&cpu->reports.stores, insn, place, REGION_RAM, size);
    store_value(cpu->ram + place.physical, value, size);
}

/*
 * HANDLERS(name, pattern, arguments...) makes name_1, name_2 and name_4 from an inline pattern
 * whose last argument is the size. BY_SIZE(name) lists them, to be indexed by size / 2.
 */
#define HANDLER(name, pattern, ...)                                                                \
    static const Insn *name(Cpu *cpu, const Insn *insn)                                            \
    {                                                                                              \
        return pattern(cpu, insn, __VA_ARGS__);                                                    \
    }
#define WIDE_HANDLERS(name, pattern, ...)                                                          \
    HANDLER(name##_2, pattern, __VA_ARGS__, 2) HANDLER(name##_4, pattern, __VA_ARGS__, 4)
#define HANDLERS(name, pattern, ...)                                                               \
    HANDLER(name##_1, pattern, __VA_ARGS__, 1) WIDE_HANDLERS(name, pattern, __VA_ARGS__)
#define BY_SIZE(name)                                                                              \
    {                                                                                              \
        name##_1, name##_2, name##_4                                                               \
    }
#define WIDE(name, insn) ((insn)->size == 4 ? name##_4 : name##_2)
