#include "vga_bios/vbe.h"

#include "vga_bios/state.h"

extern ROM uint8_t vbe_protected_start[], vbe_protected_end[];

typedef enum { DONE, FAILED, NOT_IN_THIS_HARDWARE, NOT_IN_THIS_MODE } Status;

enum { MODE_NUMBER = 0x3FFF, USE_LINEAR_BUFFER = 0x4000, KEEP_MEMORY = 0x8000 };
enum { DURING_RETRACE = 0x80 };

static Status get_mode_information(const Registers *regs)
{
    enum { VESA_800_BY_600 = 0x6A };
    uint16_t number = regs->cx & MODE_NUMBER;
    ROM VbeMode *mode = find_vbe_mode(number == VESA_800_BY_600 ? 0x102 : number);
    if (!mode)
        return FAILED;
    describe_mode(mode, far_pointer(regs->es, regs->di));
    return DONE;
}

static Status select_mode(uint16_t request)
{
    enum { ALL_MEMORY_MODE = 0x81FF, FIRST_VBE_MODE = 0x100 };
    if (request == ALL_MEMORY_MODE)
        request = KEEP_MEMORY | 0x101;
    uint16_t number = request & MODE_NUMBER;
    ROM VbeMode *mode = find_vbe_mode(number);
    if (number < FIRST_VBE_MODE && !(request & USE_LINEAR_BUFFER))
        return set_numbered_mode(number | (request & KEEP_MEMORY) >> 8) ? DONE : FAILED;
    if (!mode || (request & USE_LINEAR_BUFFER && mode->depth < 8))
        return FAILED;
    set_vbe_mode(mode, request & KEEP_MEMORY);
    /* The window and the linear buffer both work either way. The bit is for get_mode(). */
    if (request & USE_LINEAR_BUFFER)
        vbe_write(VBE_ENABLE, vbe_read(VBE_ENABLE) | VBE_LINEAR);
    return DONE;
}

static uint16_t get_mode(void)
{
    ROM VbeMode *mode = current_vbe_mode();
    return (mode ? mode->number : bda.video_mode) |
           (vbe_read(VBE_ENABLE) & VBE_LINEAR ? USE_LINEAR_BUFFER : 0) |
           (bda.video_control & CONTROL_MEMORY_KEPT ? KEEP_MEMORY : 0);
}

static Status control_window(Registers *regs)
{
    enum { SET_WINDOW_A = 0x0000, GET_WINDOW_A = 0x0100 };
    if (regs->bx == GET_WINDOW_A)
        regs->dx = banks_read() & 0xFF;
    else if (regs->bx == SET_WINDOW_A && regs->dx < BANKS)
        banks_write(regs->dx * 0x0101);
    else
        return FAILED;
    return DONE;
}

/* How the display finds its pixels in the present mode. A text mode counts characters. */
typedef struct Layout {
    ROM Mode *mode;
    bool vbe_registers;
    unsigned pixel_bits;
    unsigned address_bytes; /* the CRTC's unit */
    unsigned width, height; /* of what is visible */
    unsigned cell_width, cell_height;
} Layout;

static unsigned crtc_address_bytes(ROM Mode *mode)
{
    return mode->model == MODEL_PACKED ? 4 : mode->model == MODEL_TEXT ? 2 : 1;
}

static bool find_layout(Layout *layout)
{
    ROM Mode *mode = layout->mode = current_mode();
    bool vbe = layout->vbe_registers = mode->flags & MODE_VBE_REGISTERS;
    layout->pixel_bits = bits_per_pixel(mode->model, vbe ? vbe_read(VBE_DEPTH) : mode->depth);
    layout->address_bytes = crtc_address_bytes(mode);
    layout->width = 8 * bda.video_columns;
    layout->height = vbe ? vbe_read(VBE_HEIGHT) : mode->lines;
    layout->cell_width = layout->cell_height = 1;
    if (mode->model == MODEL_TEXT) {
        layout->width = bda.video_columns;
        layout->height = bda.video_last_row + 1;
        layout->cell_width = seq_read(SEQ_CLOCKING) & CLOCKING_8_DOTS ? 8 : 9;
        layout->cell_height = MAX(bda.character_height, 1);
    }
    return mode->model != MODEL_CGA;
}

unsigned scan_line_bytes(void)
{
    ROM Mode *mode = current_mode();
    if (mode->flags & MODE_VBE_REGISTERS)
        return vbe_read(VBE_VIRTUAL_WIDTH) * bits_per_pixel(mode->model, vbe_read(VBE_DEPTH)) / 8;
    unsigned offset = crtc_read(CRTC_OFFSET) | (crtc_read(CRTC_H_OVERFLOW) & H_OVERFLOW_OFFSET)
                                                   << 1;
    return 2 * offset * crtc_address_bytes(mode);
}

unsigned display_memory_bytes(ROM Mode *mode)
{
    if (mode->flags & MODE_BANKED)
        return mode->model == MODEL_PLANAR ? PACKED_BYTES / 4 : PACKED_BYTES;
    return mode->model == MODEL_TEXT ? TEXT_BYTES : PLANE_BYTES;
}

/* Lines are a multiple of `step` bytes long. */
static Status control_scan_line(Registers *regs)
{
    enum { SET_IN_PIXELS, GET, SET_IN_BYTES, GET_LONGEST, LONGEST_OFFSET = 0x1FF };
    Layout layout;
    if (!find_layout(&layout))
        return NOT_IN_THIS_MODE;
    unsigned bits = layout.pixel_bits, memory = display_memory_bytes(layout.mode);
    unsigned step = layout.vbe_registers ? bits : 2 * layout.address_bytes;
    unsigned steps = layout.vbe_registers ? UINT16_MAX / 8 : LONGEST_OFFSET;
    unsigned longest = MIN(memory / layout.height / step, steps) * step;

    unsigned bytes = scan_line_bytes();
    if (regs->bl == SET_IN_PIXELS || regs->bl == SET_IN_BYTES) {
        bytes = regs->bl == SET_IN_BYTES ? regs->cx : (regs->cx / layout.cell_width * bits + 7) / 8;
        steps = (MAX(bytes, layout.width * bits / 8) + step - 1) / step;
        bytes = steps * step;
        if (bytes > longest)
            return NOT_IN_THIS_HARDWARE;
        if (layout.vbe_registers) {
            vbe_write(VBE_VIRTUAL_WIDTH, 8 * steps);
        } else {
            crtc_write(CRTC_OFFSET, steps);
            crtc_change(CRTC_H_OVERFLOW, H_OVERFLOW_OFFSET, steps >> 1);
        }
    } else if (regs->bl == GET_LONGEST) {
        bytes = longest;
    } else if (regs->bl != GET || bytes == 0) {
        return FAILED;
    }
    regs->bx = bytes;
    regs->cx = bytes * 8 / bits * layout.cell_width;
    regs->dx = MIN(memory / MAX(bytes, 1) * layout.cell_height, UINT16_MAX);
    return DONE;
}

/*
 * The CRTC's address is too coarse for single pixels. In the planes the attribute controller pans
 * by the rest, counting half pixels with 256 colours. In the packed memory VBE_X_OFFSET does.
 */
static void set_crtc_start(const Layout *layout, unsigned bit)
{
    unsigned address_bits = 8 * layout->address_bytes, address = bit / address_bits;
    unsigned rest = bit % address_bits / layout->pixel_bits;
    crtc_write_word(CRTC_START_HIGH, address);
    crtc_write(CRTC_EXTENDED_START, address >> 16);
    if (layout->mode->flags & MODE_BANKED)
        vbe_write(VBE_X_OFFSET, rest);
    else if (layout->mode->model != MODEL_TEXT)
        attr_write(ATTR_PANNING, layout->pixel_bits == 8 ? 2 * rest : rest);
}

static unsigned get_crtc_start(const Layout *layout)
{
    unsigned address = (crtc_read(CRTC_EXTENDED_START) & 0x0F) << 16 |
                       crtc_read(CRTC_START_HIGH) << 8 | crtc_read(CRTC_START_LOW);
    unsigned rest = 0;
    if (layout->mode->flags & MODE_BANKED)
        rest = vbe_read(VBE_X_OFFSET);
    else if (layout->mode->model != MODEL_TEXT)
        rest = attr_read(ATTR_PANNING) / (layout->pixel_bits == 8 ? 2 : 1);
    return address * 8 * layout->address_bytes + rest * layout->pixel_bits;
}

static Status control_display_start(Registers *regs)
{
    enum { SET, GET };
    Layout layout;
    unsigned line_bytes = scan_line_bytes();
    if (!find_layout(&layout) || line_bytes == 0)
        return NOT_IN_THIS_MODE;
    if (regs->bl == GET) {
        regs->bh = 0;
        if (layout.vbe_registers) {
            regs->cx = vbe_read(VBE_X_OFFSET);
            regs->dx = vbe_read(VBE_Y_OFFSET);
        } else {
            unsigned bit = get_crtc_start(&layout);
            regs->cx = bit % (8 * line_bytes) / layout.pixel_bits * layout.cell_width;
            regs->dx = bit / (8 * line_bytes) * layout.cell_height;
        }
        return DONE;
    }

    unsigned x = regs->cx / layout.cell_width, y = regs->dx / layout.cell_height;
    unsigned last_line = (y + layout.height - 1) * line_bytes;
    if ((regs->bl & ~DURING_RETRACE) != SET ||
        last_line + (x + layout.width) * layout.pixel_bits / 8 > display_memory_bytes(layout.mode))
        return FAILED;
    if (layout.vbe_registers) {
        vbe_write(VBE_X_OFFSET, x);
        vbe_write(VBE_Y_OFFSET, y);
    } else {
        set_crtc_start(&layout, 8 * y * line_bytes + x * layout.pixel_bits);
    }
    /* The card takes the new start as the retrace begins, so the old page is free after this. */
    if (regs->bl & DURING_RETRACE)
        wait_for_retrace();
    return DONE;
}

static Status control_dac_width(Registers *regs)
{
    enum { SET, GET };
    uint16_t enable = vbe_read(VBE_ENABLE);
    if (enable & VBE_ON && vbe_read(VBE_DEPTH) > 8)
        return NOT_IN_THIS_MODE;
    if (regs->bl == SET) {
        enable = (enable & ~VBE_WIDE_DAC) | (regs->bh >= 8 ? VBE_WIDE_DAC : 0);
        vbe_write(VBE_ENABLE, enable);
    } else if (regs->bl != GET) {
        return FAILED;
    }
    regs->bh = enable & VBE_WIDE_DAC ? 8 : 6;
    return DONE;
}

static Status transfer_palette(const Registers *regs)
{
    enum { SET, GET, SET_SECONDARY, GET_SECONDARY };
    if (regs->bl == SET_SECONDARY || regs->bl == GET_SECONDARY)
        return NOT_IN_THIS_HARDWARE;
    if ((regs->bl > GET && regs->bl != DURING_RETRACE) || regs->dx + regs->cx > DAC_ENTRIES)
        return FAILED;
    if (regs->bl == DURING_RETRACE)
        wait_for_retrace();
    /* An entry is blue, green, red and a spare byte. */
    for (unsigned i = 0; i < regs->cx; i++) {
        uint16_t offset = regs->di + 4 * i;
        if (regs->bl == GET) {
            Colour colour = dac_read(regs->dx + i);
            far_write32(regs->es, offset, colour.red << 16 | colour.green << 8 | colour.blue);
        } else {
            uint32_t entry = far_read32(regs->es, offset);
            dac_write(regs->dx + i, (Colour){entry >> 16, entry >> 8, entry});
        }
    }
    return DONE;
}

static Status get_protected_interface(Registers *regs)
{
    if (regs->bl != 0)
        return FAILED;
    FarPointer table = far_from_rom(vbe_protected_start);
    regs->es = table.segment;
    regs->di = table.offset;
    regs->cx = vbe_protected_end - vbe_protected_start;
    return DONE;
}

void vbe_service(Registers *regs)
{
    enum { SUPPORTED = 0x4F };
    Status status = DONE;
    switch (regs->al) {
    case 0x00: describe_controller(far_pointer(regs->es, regs->di)); break;
    case 0x01: status = get_mode_information(regs); break;
    case 0x02: status = select_mode(regs->bx); break;
    case 0x03: regs->bx = get_mode(); break;
    case 0x04: status = state_service(regs, regs->dl) ? DONE : FAILED; break;
    case 0x05: status = control_window(regs); break;
    case 0x06: status = control_scan_line(regs); break;
    case 0x07: status = control_display_start(regs); break;
    case 0x08: status = control_dac_width(regs); break;
    case 0x09: status = transfer_palette(regs); break;
    case 0x0A: status = get_protected_interface(regs); break;
    default: regs->ax = FAILED << 8; return;
    }
    regs->ax = status << 8 | SUPPORTED;
}
