#include "vga_bios/card.h"

static NOINLINE uint8_t indexed_read(uint16_t port, uint8_t index)
{
    out8(port, index);
    return in8(port + 1);
}

static void indexed_write(uint16_t port, uint8_t index, uint8_t value)
{
    out16(port, index | value << 8);
}

uint8_t seq_read(uint8_t index)
{
    return indexed_read(PORT_SEQ, index);
}

uint8_t gc_read(uint8_t index)
{
    return indexed_read(PORT_GC, index);
}

uint16_t crtc_port(void)
{
    return in8(PORT_MISC_READ) & MISC_COLOUR ? PORT_CRTC_COLOUR : PORT_CRTC_MONO;
}

uint8_t crtc_read(uint8_t index)
{
    return indexed_read(crtc_port(), index);
}

void crtc_write(uint8_t index, uint8_t value)
{
    indexed_write(crtc_port(), index, value);
}

void crtc_write_word(uint8_t index, uint16_t value)
{
    uint16_t port = crtc_port();
    indexed_write(port, index, value >> 8);
    indexed_write(port, index + 1, value);
}

void crtc_change(uint8_t index, uint8_t mask, uint8_t value)
{
    crtc_write(index, (crtc_read(index) & ~mask) | (value & mask));
}

void attr_expect_index(void)
{
    in8(crtc_port() + CRTC_TO_STATUS);
}

/* The CPU reaches a palette register only while the display does without the palette. */
static void attr_select(uint8_t index)
{
    attr_expect_index();
    out8(PORT_ATTR, index < PALETTE_REGISTERS ? index : index | ATTR_DISPLAY);
}

static void attr_release(void)
{
    attr_expect_index();
    out8(PORT_ATTR, ATTR_DISPLAY);
    attr_expect_index();
}

uint8_t attr_read(uint8_t index)
{
    attr_select(index);
    uint8_t value = in8(PORT_ATTR_READ);
    attr_release();
    return value;
}

void attr_write(uint8_t index, uint8_t value)
{
    attr_select(index);
    out8(PORT_ATTR, value);
    attr_release();
}

NOINLINE uint16_t vbe_read(uint16_t index)
{
    out16(PORT_VBE_INDEX, index);
    return in16(PORT_VBE_DATA);
}

NOINLINE void vbe_write(uint16_t index, uint16_t value)
{
    out16(PORT_VBE_INDEX, index);
    out16(PORT_VBE_DATA, value);
}

Colour dac_read(uint8_t index)
{
    Colour colour;
    out8(PORT_DAC_READ_INDEX, index);
    colour.red = in8(PORT_DAC_DATA);
    colour.green = in8(PORT_DAC_DATA);
    colour.blue = in8(PORT_DAC_DATA);
    return colour;
}

void dac_write(uint8_t index, Colour colour)
{
    out8(PORT_DAC_WRITE_INDEX, index);
    out8(PORT_DAC_DATA, colour.red);
    out8(PORT_DAC_DATA, colour.green);
    out8(PORT_DAC_DATA, colour.blue);
}

/* Each port has a nibble of both banks, the write bank's lowest. */
uint16_t banks_read(void)
{
    unsigned low = in8(PORT_BANKS_LOW), high = in8(PORT_BANKS_HIGH);
    return (low & 0x0F) | (high & 0x0F) << 4 | (low & 0xF0) << 4 | (high & 0xF0) << 8;
}

void banks_write(uint16_t banks)
{
    out8(PORT_BANKS_LOW, (banks & 0x0F) | (banks >> 4 & 0xF0));
    out8(PORT_BANKS_HIGH, (banks >> 4 & 0x0F) | (banks >> 8 & 0xF0));
}

static void read_series(uint16_t port, unsigned first, uint8_t *values, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        values[i] = indexed_read(port, first + i);
}

static void write_series(uint16_t port, unsigned first, const uint8_t *values, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        indexed_write(port, first + i, values[i]);
}

void read_vga_registers(VgaRegisters *registers)
{
    read_series(PORT_SEQ, SEQ_CLOCKING, registers->seq, sizeof registers->seq);
    registers->misc = in8(PORT_MISC_READ);
    read_series(crtc_port(), 0, registers->crtc, sizeof registers->crtc);
    for (unsigned i = 0; i < sizeof registers->attr; i++)
        registers->attr[i] = attr_read(i);
    read_series(PORT_GC, 0, registers->gc, sizeof registers->gc);
}

/* The CRTC's timing is write-protected by a bit of CRTC_V_SYNC_END. */
void write_vga_registers(const VgaRegisters *registers)
{
    enum { HOLD = 0x01, RUN = 0x03 };
    seq_write(SEQ_RESET, HOLD);
    write_series(PORT_SEQ, SEQ_CLOCKING, registers->seq, sizeof registers->seq);
    out8(PORT_MISC_WRITE, registers->misc);
    seq_write(SEQ_RESET, RUN);
    crtc_write(CRTC_V_SYNC_END, 0);
    write_series(crtc_port(), 0, registers->crtc, sizeof registers->crtc);
    for (unsigned i = 0; i < sizeof registers->attr; i++)
        attr_write(i, registers->attr[i]);
    write_series(PORT_GC, 0, registers->gc, sizeof registers->gc);
}

/* Switching VBE_ENABLE resets the banks and the registers that follow it here. */
static ROM_DATA uint8_t vbe_indexes[] = {VBE_WIDTH,         VBE_HEIGHT,   VBE_DEPTH,   VBE_ENABLE,
                                         VBE_VIRTUAL_WIDTH, VBE_X_OFFSET, VBE_Y_OFFSET};

void read_super_vga_registers(SuperVgaRegisters *registers)
{
    read_series(crtc_port(), CRTC_GENERAL, registers->crtc, sizeof registers->crtc);
    registers->h_overflow = crtc_read(CRTC_H_OVERFLOW);
    registers->attr_misc = attr_read(ATTR_MISC);
    registers->banks = banks_read();
    for (unsigned i = 0; i < COUNT_OF(vbe_indexes); i++)
        registers->vbe[i] = vbe_read(vbe_indexes[i]);
}

/* An ET4000 shows its own registers only after this sequence, which its data book calls the key. */
static void unlock_et4000(void)
{
    out8(PORT_HERCULES, 0x03);
    out8(crtc_port() + CRTC_TO_MODE_CONTROL, 0xA0);
    out8(PORT_HERCULES, 0x01);
}

void write_super_vga_registers(const SuperVgaRegisters *registers)
{
    unlock_et4000();
    uint8_t protection = crtc_read(CRTC_V_SYNC_END);
    crtc_write(CRTC_V_SYNC_END, protection & 0x7F);
    write_series(crtc_port(), CRTC_GENERAL, registers->crtc, sizeof registers->crtc);
    crtc_write(CRTC_V_SYNC_END, protection);
    crtc_write(CRTC_H_OVERFLOW, registers->h_overflow);
    attr_write(ATTR_MISC, registers->attr_misc);

    vbe_write(VBE_ENABLE, 0);
    /* The card refuses a size of 0, which is what a mode without these registers has. */
    for (unsigned i = 0; registers->vbe[0] && i < COUNT_OF(vbe_indexes); i++)
        vbe_write(vbe_indexes[i],
                  registers->vbe[i] | (vbe_indexes[i] == VBE_ENABLE ? VBE_KEEP_MEMORY : 0));
    banks_write(registers->banks);
}

void open_planes(PlaneAccess *previous)
{
    enum { SEQUENTIAL = 0x06, WINDOW_AT_A0000 = 0x04, GRAPHICS = 0x01, SHIFT_MODE = 0x60 };
    previous->map_mask = seq_read(SEQ_MAP_MASK);
    previous->memory_mode = seq_read(SEQ_MEMORY_MODE);
    read_series(PORT_GC, 0, previous->gc, sizeof previous->gc);
    seq_write(SEQ_MAP_MASK, ALL_PLANES);
    seq_write(SEQ_MEMORY_MODE, SEQUENTIAL);
    gc_write(GC_ENABLE_SET_RESET, 0);
    gc_write(GC_ROTATE, 0);
    gc_write(GC_MODE, previous->gc[GC_MODE] & SHIFT_MODE);
    gc_write(GC_MISC, WINDOW_AT_A0000 | (previous->gc[GC_MISC] & GRAPHICS));
    gc_write(GC_BIT_MASK, 0xFF);
}

void close_planes(const PlaneAccess *previous)
{
    seq_write(SEQ_MAP_MASK, previous->map_mask);
    seq_write(SEQ_MEMORY_MODE, previous->memory_mode);
    write_series(PORT_GC, 0, previous->gc, sizeof previous->gc);
}

NOINLINE void far_load(void *to, FarPointer from, uint16_t bytes)
{
    far_copy(far_from_stack(to), from, bytes);
}

NOINLINE void far_store(FarPointer to, const void *from, uint16_t bytes)
{
    far_copy(to, far_from_stack(from), bytes);
}
