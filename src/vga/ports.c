/* Ports 3B0 to 3DF. */
#include "vga/internal.h"

enum {
    PORT_MONO_BLOCK = 0x3B0,
    PORT_HERCULES = 0x3BF,
    PORT_ATTR_WRITE = 0x3C0,
    PORT_ATTR_READ,
    PORT_MISC_WRITE,
    PORT_STATUS_0 = PORT_MISC_WRITE,
    PORT_SEQ_INDEX = 0x3C4,
    PORT_SEQ_DATA,
    PORT_DAC_MASK,
    PORT_DAC_READ_INDEX,
    PORT_DAC_WRITE_INDEX,
    PORT_DAC_DATA,
    PORT_BANKS_HIGH = 0x3CB,
    PORT_MISC_READ,
    PORT_BANKS_LOW,
    PORT_GC_INDEX,
    PORT_GC_DATA,
    PORT_COLOUR_BLOCK,
    PORT_CRTC_INDEX = 0x3D4,
    PORT_CRTC_DATA,
    PORT_MODE_CONTROL = 0x3D8,
    PORT_STATUS_1 = 0x3DA,
    PORT_NONE = 0,
};

enum {
    MISC_BITS = 0xEF,
    HERCULES_BITS = 0x03,
    MODE_CONTROL_KEY_BITS = 0xA0,
    H_BLANK_END_ALWAYS_SET = 0x80,
    OVERFLOW_UNPROTECTED = 0x10,
    OVERFLOW_HIGH_UNPROTECTED = 0x90,
    STATUS_0_COLOUR_MONITOR = 0x10,
    STATUS_0_INTERRUPT = 0x80,
    STATUS_1_NOT_DISPLAYING = 0x03, /* the board repeats bit 0 in bit 1 */
    STATUS_1_RETRACE = 0x08,
    STATUS_1_NO_RETRACE = 0x80,
    DAC_STATE_READING = 0x03,
};

/* The bits that each register has. */
static const uint8_t seq_bits[SEQ_COUNT] = {
    [SEQ_RESET] = 0x03,     [SEQ_CLOCKING] = 0x3D,    [SEQ_MAP_MASK] = 0x0F,
    [SEQ_FONTS] = 0x3F,     [SEQ_MEMORY_MODE] = 0x0E, [SEQ_STATE_CONTROL] = 0xFF,
    [SEQ_AUXILIARY] = 0xFF,
};

static const uint8_t gc_bits[GC_COUNT] = {
    [GC_SET_RESET] = 0x0F, [GC_ENABLE_SET_RESET] = 0x0F, [GC_COLOUR_COMPARE] = 0x0F,
    [GC_ROTATE] = 0x1F,    [GC_READ_MAP] = 0x03,         [GC_MODE] = 0x7B,
    [GC_MISC] = 0x0F,      [GC_COLOUR_CARE] = 0x0F,      [GC_BIT_MASK] = 0xFF,
};

static uint8_t attr_bits(const VgaRegisters *r, unsigned index)
{
    static const uint8_t named[ATTR_COUNT] = {
        [ATTR_MODE] = 0xEF,    [ATTR_OVERSCAN] = 0xFF,      [ATTR_PLANE_ENABLE] = 0x0F,
        [ATTR_PANNING] = 0x0F, [ATTR_COLOUR_SELECT] = 0x0F, [ATTR_MISC] = 0xFF,
        [ATTR_MISC_1] = 0xFF,
    };
    if (index < VGA_PALETTE_ENTRIES)
        return r->attr_index & ATTR_INDEX_DISPLAY ? 0 : 0x3F;
    return named[index];
}

static uint8_t crtc_bits(const VgaRegisters *r, unsigned index)
{
    bool protect = bit(r->crtc[CRTC_V_SYNC_END], 7);
    switch (index) {
    case CRTC_OVERFLOW: return protect ? OVERFLOW_UNPROTECTED : 0xFF;
    case CRTC_OVERFLOW_HIGH: return protect ? OVERFLOW_HIGH_UNPROTECTED : 0xFF;
    case CRTC_PRESET_ROW:
    case CRTC_CURSOR_END:
    case CRTC_UNDERLINE: return 0x7F;
    case CRTC_CURSOR_START: return 0x3F;
    case CRTC_MODE: return 0xEF;
    case CRTC_H_OVERFLOW: return 0xFF;
    default:
        if (index < CRTC_OVERFLOW)
            return protect ? 0 : 0xFF;
        return index <= CRTC_LINE_COMPARE || (index >= CRTC_GENERAL && index <= CRTC_SYSTEM_2)
                   ? 0xFF
                   : 0;
    }
}

/* The CRTC answers at 3Bx or at 3Dx, and is silent at the other. Gives the 3Dx name. */
static unsigned decode_port(const VgaRegisters *r, unsigned port)
{
    bool colour = bit(r->misc, 0);
    if (port >= PORT_COLOUR_BLOCK)
        return colour ? port : PORT_NONE;
    if (port < PORT_HERCULES)
        return colour ? PORT_NONE : port - PORT_MONO_BLOCK + PORT_COLOUR_BLOCK;
    return port;
}

/* Writes a register that the display uses, after drawing the rows that had its old value. */
static bool set_display_register(Vga *vga, uint8_t *target, uint8_t value, uint8_t writable)
{
    uint8_t change = (*target ^ value) & writable;
    if (!change)
        return false;
    vga_beam_advance(vga);
    *target ^= change;
    vga_beam_retime(vga);
    return true;
}

/* The same for one that may also change the CPU's view. */
static void set_shared_register(Vga *vga, uint8_t *target, uint8_t value, uint8_t writable)
{
    if (set_display_register(vga, target, value, writable)) {
        vga_decode_access(vga);
        vga_announce_window(vga);
    }
}

static void write_seq(Vga *vga, uint8_t value)
{
    VgaRegisters *r = &vga->registers;
    if (r->seq_index == SEQ_MAP_MASK) {
        r->seq[SEQ_MAP_MASK] = value & seq_bits[SEQ_MAP_MASK];
        vga_decode_map_mask(vga);
    } else {
        set_shared_register(vga, &r->seq[r->seq_index], value, seq_bits[r->seq_index]);
    }
}

static void write_gc(Vga *vga, uint8_t value)
{
    VgaRegisters *r = &vga->registers;
    unsigned index = r->gc_index;
    bool shift_changes = index == GC_MODE && bits(r->gc[GC_MODE] ^ value, 6, 5);
    if (shift_changes || index == GC_MISC) {
        set_shared_register(vga, &r->gc[index], value, gc_bits[index]);
    } else {
        r->gc[index] = value & gc_bits[index];
        vga_decode_access(vga);
    }
}

static void write_attr(Vga *vga, uint8_t value)
{
    VgaRegisters *r = &vga->registers;
    if (r->attr_wants_data) {
        unsigned index = r->attr_index % ATTR_COUNT;
        set_shared_register(vga, &r->attr[index], value, attr_bits(r, index));
    } else {
        set_display_register(vga, &r->attr_index, value, ATTR_INDEX_DISPLAY);
        r->attr_index = bits(value, 5, 0);
    }
    r->attr_wants_data = !r->attr_wants_data;
}

static void write_dac(Vga *vga, uint8_t value)
{
    VgaDac *dac = &vga->registers.dac;
    bool wide = vga->registers.vbe[VBE_ENABLE] & VBE_WIDE_DAC;
    dac->pending[dac->channel] = wide ? value : bits(value, 5, 0);
    if (++dac->channel < COUNT_OF(dac->pending))
        return;
    dac->channel = 0;
    vga_beam_advance(vga);
    memcpy(&dac->levels[3 * dac->write_index++], dac->pending, sizeof dac->pending);
    vga_picture_recolour(vga);
}

static uint8_t read_dac(VgaDac *dac)
{
    uint8_t entry = dac->reading ? dac->read_index : dac->write_index;
    uint8_t value = dac->levels[3 * entry + dac->channel];
    if (++dac->channel == COUNT_OF(dac->pending)) {
        dac->channel = 0;
        dac->read_index++;
    }
    return value;
}

static void select_dac_entry(VgaDac *dac, uint8_t entry, bool reading)
{
    *(reading ? &dac->read_index : &dac->write_index) = entry;
    dac->reading = reading;
    dac->channel = 0;
}

static void set_banks(Vga *vga, unsigned read_bank, unsigned write_bank)
{
    vga->registers.read_bank = (uint8_t)read_bank;
    vga->registers.write_bank = (uint8_t)write_bank;
    vga_decode_access(vga);
}

void vga_port_write(Vga *vga, uint16_t port, uint8_t value)
{
    VgaRegisters *r = &vga->registers;
    switch (decode_port(r, port)) {
    case PORT_HERCULES: r->hercules = value & HERCULES_BITS; break;
    case PORT_ATTR_WRITE: write_attr(vga, value); break;
    case PORT_MISC_WRITE: set_shared_register(vga, &r->misc, value, MISC_BITS); break;
    case PORT_SEQ_INDEX: r->seq_index = value % SEQ_COUNT; break;
    case PORT_SEQ_DATA: write_seq(vga, value); break;
    case PORT_DAC_MASK: set_display_register(vga, &r->dac.mask, value, UINT8_MAX); break;
    case PORT_DAC_READ_INDEX: select_dac_entry(&r->dac, value, true); break;
    case PORT_DAC_WRITE_INDEX: select_dac_entry(&r->dac, value, false); break;
    case PORT_DAC_DATA: write_dac(vga, value); break;
    case PORT_BANKS_HIGH:
        set_banks(vga, bits(value, 5, 4) << 4 | bits(r->read_bank, 3, 0),
                  bits(value, 1, 0) << 4 | bits(r->write_bank, 3, 0));
        break;
    case PORT_BANKS_LOW:
        set_banks(vga, bits(r->read_bank, 5, 4) << 4 | bits(value, 7, 4),
                  bits(r->write_bank, 5, 4) << 4 | bits(value, 3, 0));
        break;
    case PORT_GC_INDEX: r->gc_index = value % GC_COUNT; break;
    case PORT_GC_DATA: write_gc(vga, value); break;
    case PORT_CRTC_INDEX: r->crtc_index = value % CRTC_COUNT; break;
    case PORT_CRTC_DATA:
        set_display_register(vga, &r->crtc[r->crtc_index], value, crtc_bits(r, r->crtc_index));
        break;
    case PORT_MODE_CONTROL:
        if (r->hercules == HERCULES_BITS)
            r->mode_control = value & MODE_CONTROL_KEY_BITS;
        break;
    default: break;
    }
}

static uint8_t read_status_1(Vga *vga)
{
    vga->registers.attr_wants_data = false;
    vga_beam_advance(vga);
    return (vga->beam.retrace ? STATUS_1_RETRACE : STATUS_1_NO_RETRACE) |
           (vga_beam_displaying(vga) ? 0 : STATUS_1_NOT_DISPLAYING);
}

Clock vga_port_steady(const Vga *vga, uint16_t port)
{
    return decode_port(&vga->registers, port) == PORT_STATUS_1 ? vga_beam_next_edge(vga) : 0;
}

uint8_t vga_port_read(Vga *vga, uint16_t port)
{
    VgaRegisters *r = &vga->registers;
    switch (decode_port(r, port)) {
    case PORT_ATTR_WRITE: return r->attr_index;
    case PORT_ATTR_READ: return r->attr[r->attr_index % ATTR_COUNT];
    case PORT_STATUS_0:
        return STATUS_0_COLOUR_MONITOR | (vga->beam.interrupt ? STATUS_0_INTERRUPT : 0);
    case PORT_SEQ_INDEX: return r->seq_index;
    case PORT_SEQ_DATA: return r->seq[r->seq_index];
    case PORT_DAC_MASK: return r->dac.mask;
    case PORT_DAC_READ_INDEX: return r->dac.reading ? DAC_STATE_READING : 0;
    case PORT_DAC_WRITE_INDEX: return r->dac.write_index;
    case PORT_DAC_DATA: return read_dac(&r->dac);
    case PORT_BANKS_HIGH: return bits(r->read_bank, 5, 4) << 4 | bits(r->write_bank, 5, 4);
    case PORT_MISC_READ: return r->misc;
    case PORT_BANKS_LOW: return bits(r->read_bank, 3, 0) << 4 | bits(r->write_bank, 3, 0);
    case PORT_GC_INDEX: return r->gc_index;
    case PORT_GC_DATA: return r->gc[r->gc_index];
    case PORT_CRTC_INDEX: return r->crtc_index;
    case PORT_CRTC_DATA:
        return r->crtc[r->crtc_index] |
               (r->crtc_index == CRTC_H_BLANK_END ? H_BLANK_END_ALWAYS_SET : 0);
    case PORT_MODE_CONTROL: return r->mode_control | bit(r->hercules, 1) << 6;
    case PORT_STATUS_1: return read_status_1(vga);
    default: return port >= PORT_ATTR_WRITE && port < PORT_COLOUR_BLOCK ? 0 : UINT8_MAX;
    }
}
