/* The CPU's way into the memory: the window, the banks and the graphics controller. */
#include "mem/memory.h"
#include "vga/internal.h"

_Static_assert((int)MEMORY_LFB_BYTES == VGA_PACKED_BYTES, "the buffer shows all packed memory");

#define EVERY_PLANE UINT32_C(0x01010101)
#define EVEN_PLANES UINT32_C(0x00FF00FF)

/* From one bit for each plane to a byte for each. */
static uint32_t plane_bytes(unsigned planes)
{
    const uint32_t seven_bits_apart = 1 | 1 << 7 | 1 << 14 | 1 << 21;
    return (bits(planes, 3, 0) * seven_bits_apart & EVERY_PLANE) * UINT8_MAX;
}

void vga_announce_window(Vga *vga)
{
    static const struct {
        uint32_t base, bytes;
    } maps[] = {{0xA0000, 0x20000}, {0xA0000, 0x10000}, {0xB0000, 0x8000}, {0xB8000, 0x8000}};

    const VgaRegisters *r = &vga->registers;
    unsigned map = bits(r->gc[GC_MISC], 3, 2);
    bool enabled = bit(r->misc, 1);
    vga->window.moved(vga->window.context, maps[map].base, enabled ? maps[map].bytes : 0,
                      vga_uses_packed(r));
}

static void decode_addressing(const Vga *vga, VgaAccess *access)
{
    const VgaRegisters *r = &vga->registers;
    uint8_t memory_mode = r->seq[SEQ_MEMORY_MODE];
    bool chained = vga_vbe_on(r) ? r->vbe[VBE_DEPTH] != 4 : bit(memory_mode, 3);
    access->addressing = chained ? VGA_CHAIN_4 : VGA_PLANAR;
    access->offset_mask = VGA_BANK_BYTES - 1;

    if (vga_uses_packed(r)) {
        access->cells = vga->packed;
        access->cell_mask = VGA_PACKED_CELLS - 1;
        access->offset_shift = chained ? 2 : 0;
        access->read_base = r->read_bank * VGA_BANK_BYTES >> access->offset_shift;
        access->write_base = r->write_bank * VGA_BANK_BYTES >> access->offset_shift;
        return;
    }

    access->cells = vga->planes;
    access->cell_mask = VGA_PLANE_CELLS - 1;
    if (chained) {
        /* The two bits that pick the plane leave room for a bank number. */
        access->offset_mask -= 3;
        access->read_base = bits(r->read_bank, 1, 0);
        access->write_base = bits(r->write_bank, 1, 0);
    } else if (!bit(memory_mode, 2)) {
        access->addressing = VGA_ODD_EVEN;
        access->offset_mask -= 1;
        access->read_base = access->write_base = !bit(r->misc, 5);
    }
}

void vga_decode_map_mask(Vga *vga)
{
    VgaAccess *access = &vga->access;
    access->map_mask = plane_bytes(vga->registers.seq[SEQ_MAP_MASK]);

    bool plain = access->write_mode == 0 && access->rotate == 0 &&
                 access->function == VGA_REPLACE && access->enable_set_reset == 0 &&
                 access->bit_mask == UINT32_MAX;
    /* Chained writes to the packed memory do not pass through the graphics controller. */
    bool bypass = access->cells == vga->packed;
    if (access->addressing == VGA_CHAIN_4 && (bypass || (plain && access->map_mask == UINT32_MAX)))
        access->path = VGA_WRITE_PLAIN_CHAINED;
    else if (access->addressing == VGA_PLANAR && plain)
        access->path = VGA_WRITE_PLAIN_PLANAR;
    else
        access->path = VGA_WRITE_GENERAL;
}

void vga_decode_access(Vga *vga)
{
    const uint8_t *gc = vga->registers.gc;
    vga->access = (VgaAccess){
        .write_mode = bits(gc[GC_MODE], 1, 0),
        .rotate = bits(gc[GC_ROTATE], 2, 0),
        .function = (VgaFunction)bits(gc[GC_ROTATE], 4, 3),
        .set_reset = plane_bytes(gc[GC_SET_RESET]),
        .enable_set_reset = plane_bytes(gc[GC_ENABLE_SET_RESET]),
        .bit_mask = gc[GC_BIT_MASK] * EVERY_PLANE,
        .compare_reads = bit(gc[GC_MODE], 3),
        .read_plane = bits(gc[GC_READ_MAP], 1, 0),
        .colour_compare = plane_bytes(gc[GC_COLOUR_COMPARE]),
        .colour_care = plane_bytes(gc[GC_COLOUR_CARE]),
    };
    decode_addressing(vga, &vga->access);
    vga_decode_map_mask(vga);
}

static ALWAYS_INLINE uint32_t *cell_at(const VgaAccess *access, uint32_t base, uint32_t offset)
{
    uint32_t within = (offset & access->offset_mask) >> access->offset_shift;
    return &access->cells[(base + within) & access->cell_mask];
}

static uint8_t read_byte(Vga *vga, uint32_t offset)
{
    const VgaAccess *access = &vga->access;
    uint32_t cell = vga->latches = *cell_at(access, access->read_base, offset);
    unsigned plane = access->read_plane;
    if (access->addressing == VGA_CHAIN_4) {
        plane = bits(offset, 1, 0);
    } else if (access->compare_reads) {
        uint32_t unequal = (cell ^ access->colour_compare) & access->colour_care;
        return (uint8_t) ~(unequal | unequal >> 8 | unequal >> 16 | unequal >> 24);
    } else if (access->addressing == VGA_ODD_EVEN) {
        plane = bit(plane, 1) << 1 | bit(offset, 0);
    }
    return (uint8_t)(cell >> 8 * plane);
}

/* The linear frame buffer knows nothing of the banks and the graphics controller. */
static uint32_t *linear_cell(const Vga *vga, uint32_t address)
{
    return &vga->packed[address % VGA_PACKED_BYTES / sizeof *vga->packed];
}

uint32_t vga_memory_read(void *context, uint32_t offset, unsigned size)
{
    if (offset >= MEMORY_LFB_START)
        return bits(*linear_cell(context, offset) >> 8 * bits(offset, 1, 0), 8 * size - 1, 0);
    uint32_t value = 0;
    for (unsigned i = 0; i < size; i++)
        value |= (uint32_t)read_byte(context, offset + i) << 8 * i;
    return value;
}

/* What the graphics controller offers the four planes. */
static uint32_t combine(const VgaAccess *access, uint32_t latches, uint8_t byte)
{
    uint32_t rotated =
        (uint8_t)(byte >> access->rotate | byte << (8 - access->rotate)) * EVERY_PLANE;
    uint32_t data, mask = access->bit_mask;
    switch (access->write_mode) {
    case 0:
        data =
            (rotated & ~access->enable_set_reset) | (access->set_reset & access->enable_set_reset);
        break;
    case 1: return latches;
    case 2: data = plane_bytes(byte); break;
    default:
        data = access->set_reset;
        mask &= rotated;
        break;
    }
    switch (access->function) {
    case VGA_REPLACE: break;
    case VGA_AND: data &= latches; break;
    case VGA_OR: data |= latches; break;
    case VGA_XOR: data ^= latches; break;
    }
    return (data & mask) | (latches & ~mask);
}

static ALWAYS_INLINE void merge(uint32_t *cell, uint32_t data, uint32_t mask)
{
    *cell ^= (*cell ^ data) & mask;
}

static ALWAYS_INLINE void merge_bytes(uint32_t *cell, uint32_t offset, unsigned size,
                                      uint32_t value)
{
    unsigned shift = 8 * bits(offset, 1, 0);
    merge(cell, value << shift, UINT32_MAX >> (32 - 8 * size) << shift);
}

static ALWAYS_INLINE void write_planes(const VgaAccess *access, uint32_t offset, uint8_t value)
{
    merge(cell_at(access, access->write_base, offset), value * EVERY_PLANE, access->map_mask);
}

static NEVER_INLINE void write_general(Vga *vga, uint32_t offset, unsigned size, uint32_t value)
{
    const VgaAccess *access = &vga->access;
    for (; size > 0; size--, offset++, value >>= 8) {
        uint32_t planes = access->map_mask;
        if (access->addressing == VGA_CHAIN_4)
            planes &= (uint32_t)UINT8_MAX << 8 * bits(offset, 1, 0);
        else if (access->addressing == VGA_ODD_EVEN)
            planes &= EVEN_PLANES << 8 * bit(offset, 0);
        merge(cell_at(access, access->write_base, offset),
              combine(access, vga->latches, (uint8_t)value), planes);
    }
}

void vga_memory_write(void *context, uint32_t offset, unsigned size, uint32_t value)
{
    Vga *vga = context;
    const VgaAccess *access = &vga->access;
    vga_picture_touch(vga);
    if (offset >= MEMORY_LFB_START) {
        merge_bytes(linear_cell(vga, offset), offset, size, value);
    } else if (access->path == VGA_WRITE_PLAIN_PLANAR) {
        write_planes(access, offset, (uint8_t)value);
        while (UNLIKELY(--size > 0))
            write_planes(access, ++offset, (uint8_t)(value >>= 8));
    } else if (access->path == VGA_WRITE_PLAIN_CHAINED) {
        merge_bytes(cell_at(access, access->write_base, offset), offset, size, value);
    } else {
        write_general(vga, offset, size, value);
    }
}
