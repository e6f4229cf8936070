/* Bochs's VBE registers, for our video BIOS and for Bochs's (version 0.8a). The board has none. */
#include "vga/internal.h"

enum {
    ID_FIRST = 0xB0C0,
    ID_LAST = 0xB0C5,
    MAX_WIDTH = 1024,
    MAX_HEIGHT = 768,
    MAX_DEPTH = 32,
    BANKS = VGA_PACKED_BYTES / VGA_BANK_BYTES,
    /* In VBE_BANK. With neither, both banks move. */
    BANK_FOR_WRITES = 0x4000,
    BANK_FOR_READS = 0x8000,
};

void vga_vbe_reset(VgaRegisters *registers)
{
    uint16_t *vbe = registers->vbe;
    vbe[VBE_ID] = ID_FIRST;
    vbe[VBE_WIDTH] = vbe[VBE_VIRTUAL_WIDTH] = 640;
    vbe[VBE_HEIGHT] = 480;
    vbe[VBE_DEPTH] = 8;
}

static bool acceptable(unsigned index, unsigned value)
{
    switch (index) {
    case VBE_ID: return value >= ID_FIRST && value <= ID_LAST;
    case VBE_WIDTH: return value > 0 && value <= MAX_WIDTH && value % 8 == 0;
    case VBE_HEIGHT: return value > 0 && value <= MAX_HEIGHT;
    case VBE_DEPTH:
        return value == 4 || value == 15 || (value > 0 && value <= MAX_DEPTH && value % 8 == 0);
    case VBE_VIRTUAL_WIDTH: return value >= 8;
    default: return true;
    }
}

bool vga_vbe_valid(const VgaRegisters *registers)
{
    for (unsigned index = 0; index < VBE_COUNT; index++)
        if (!acceptable(index, registers->vbe[index]))
            return false;
    return true;
}

static uint16_t virtual_height(const uint16_t *vbe)
{
    unsigned addresses = vbe[VBE_DEPTH] == 4 ? VGA_PACKED_CELLS : VGA_PACKED_BYTES;
    unsigned pitch = vbe[VBE_VIRTUAL_WIDTH] * vga_address_bits_per_pixel(vbe[VBE_DEPTH]) / 8;
    return (uint16_t)MIN(addresses / pitch, UINT16_MAX);
}

uint16_t vga_vbe_read(Vga *vga, uint16_t port)
{
    const VgaRegisters *r = &vga->registers;
    if (port == VGA_PORT_VBE_INDEX)
        return r->vbe_index;
    bool limits = r->vbe[VBE_ENABLE] & VBE_SHOW_LIMITS;
    switch (r->vbe_index) {
    case VBE_WIDTH: return limits ? MAX_WIDTH : r->vbe[VBE_WIDTH];
    case VBE_HEIGHT: return limits ? MAX_HEIGHT : r->vbe[VBE_HEIGHT];
    case VBE_DEPTH: return limits ? MAX_DEPTH : r->vbe[VBE_DEPTH];
    /* We offer no 32 KiB steps: many programs assume the ET4000's 64. */
    case VBE_BANK: return limits ? 0 : r->write_bank;
    case VBE_VIRTUAL_HEIGHT: return virtual_height(r->vbe);
    case VBE_MEMORY_BANKS: return BANKS;
    default: return r->vbe_index < VBE_COUNT ? r->vbe[r->vbe_index] : 0;
    }
}

static void write_bank(Vga *vga, uint16_t value)
{
    VgaRegisters *r = &vga->registers;
    bool both = !(value & (BANK_FOR_READS | BANK_FOR_WRITES));
    if (both || value & BANK_FOR_READS)
        r->read_bank = value % BANKS;
    if (both || value & BANK_FOR_WRITES)
        r->write_bank = value % BANKS;
    vga_decode_access(vga);
}

static void switch_mode(Vga *vga, uint16_t enable)
{
    VgaRegisters *r = &vga->registers;
    r->read_bank = r->write_bank = 0;
    r->vbe[VBE_VIRTUAL_WIDTH] = r->vbe[VBE_WIDTH];
    r->vbe[VBE_X_OFFSET] = r->vbe[VBE_Y_OFFSET] = 0;
    if (enable & VBE_ON && !(enable & VBE_KEEP_MEMORY))
        memset(vga->packed, 0, VGA_PACKED_BYTES);
}

void vga_vbe_write(Vga *vga, uint16_t port, uint16_t value)
{
    VgaRegisters *r = &vga->registers;
    unsigned index = r->vbe_index;
    if (port == VGA_PORT_VBE_INDEX) {
        r->vbe_index = value;
    } else if (index == VBE_BANK) {
        write_bank(vga, value);
    } else if (!acceptable(index, value)) {
        log_once(vga->log, "vga: VBE register %u cannot be %u", index, value);
    } else if (index < VBE_COUNT) {
        vga_beam_advance(vga);
        if (index == VBE_ENABLE && (r->vbe[VBE_ENABLE] ^ value) & VBE_ON)
            switch_mode(vga, value);
        r->vbe[index] = value;
        vga_beam_retime(vga);
        vga_decode_access(vga);
        vga_announce_window(vga);
    }
}
