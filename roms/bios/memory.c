/* INT 15h: the A20 gate, and the size of memory. */
#include "bios/bios.h"

enum {
    CMOS_EXTENDED_KIB = 0x30,
    CMOS_BLOCKS_ABOVE_16M = 0x34, /* of 64 KiB */
    KIB_BELOW_16M = 15 * 1024,
    MAX_EXTENDED_KIB = 63 * 1024,
    SMAP = 0x534D4150,
};

NOINLINE void a20_service(Registers *regs)
{
    enum { CLOSE, OPEN, QUERY, METHODS, BY_8042_AND_PORT_92 = 3 };
    switch (regs->al) {
    case CLOSE: out8(SYSTEM_PORT_A, 0); break;
    case OPEN: out8(SYSTEM_PORT_A, A20_ENABLED); break;
    case QUERY: regs->al = (in8(SYSTEM_PORT_A) & A20_ENABLED) != 0; break;
    case METHODS: regs->bx = BY_8042_AND_PORT_92; break;
    default: set_status(regs, UNSUPPORTED); return;
    }
    set_status(regs, 0);
}

INLINE uint16_t cmos_read16(uint8_t index)
{
    return cmos_read(index) | cmos_read(index + 1) << 8;
}

NOINLINE void extended_memory_service(Registers *regs)
{
    uint16_t kib = cmos_read16(CMOS_EXTENDED_KIB);
    set_status(regs, 0);
    regs->ax = MIN(kib, MAX_EXTENDED_KIB);
}

INLINE uint16_t kib_from_1m_to_16m(void)
{
    uint16_t kib = cmos_read16(CMOS_EXTENDED_KIB);
    return MIN(kib, KIB_BELOW_16M);
}

/* Function E820h: range number EBX goes to ES:DI. */
static NOINLINE void describe_range(Registers *regs)
{
    enum { CONVENTIONAL, SYSTEM_ROM, EXTENDED, ROM_ALIAS, RANGES };
    enum { USABLE = 1, RESERVED = 2 };
    typedef struct Range {
        uint32_t base, base_high, bytes, bytes_high, type;
    } Range;
    static ROM_DATA Range ranges[RANGES] = {
        [CONVENTIONAL] = {.base = 0, .bytes = 0xA0000, .type = USABLE},
        [SYSTEM_ROM] = {.base = 0xF0000, .bytes = 0x10000, .type = RESERVED},
        [EXTENDED] = {.base = 0x100000, .type = USABLE},
        [ROM_ALIAS] = {.base = 0xFFFC0000, .bytes = 0x40000, .type = RESERVED},
    };

    if (regs->edx != SMAP || regs->ebx >= RANGES || regs->ecx < sizeof(Range)) {
        set_status(regs, UNSUPPORTED);
        return;
    }
    far_copy(far_pointer(regs->es, regs->di), far_from_rom(&ranges[regs->ebx]), sizeof(Range));
    if (regs->ebx == EXTENDED) {
        uint32_t kib = kib_from_1m_to_16m() + 64 * cmos_read16(CMOS_BLOCKS_ABOVE_16M);
        FAR_SET(far_pointer(regs->es, regs->di), Range, bytes, kib * 1024);
    }
    set_status(regs, 0);
    regs->eax = SMAP;
    regs->ebx = (regs->ebx + 1) % RANGES;
    regs->ecx = sizeof(Range);
}

NOINLINE void memory_map_service(Registers *regs)
{
    if (regs->al == 0x20) {
        describe_range(regs);
    } else if (regs->al == 0x01) {
        set_status(regs, 0);
        regs->ax = regs->cx = kib_from_1m_to_16m();
        regs->bx = regs->dx = cmos_read16(CMOS_BLOCKS_ABOVE_16M);
    } else {
        set_status(regs, UNSUPPORTED);
    }
}
