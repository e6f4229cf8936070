/* The buffer has IBM's layout, which some programs read. The Super VGA's state fills its gap. */
#include "vga_bios/state.h"

#include "vga_bios/mode.h"

enum { GET_SIZE, SAVE, RESTORE };
enum { PART_HARDWARE = 1, PART_BIOS = 2, PART_DAC = 4, PART_SUPER_VGA = 8, ALL_PARTS = 15 };
enum { BLOCK_BYTES = 64, PLANES = 4 };

typedef struct PACKED Header {
    uint16_t hardware, bios, dac; /* their offsets in the buffer's segment */
    SuperVgaRegisters super_vga;
    uint8_t reserved;
} Header;

typedef struct PACKED HardwareState {
    uint8_t seq_index, crtc_index, gc_index, attr_index, feature_control;
    VgaRegisters registers;
    uint16_t crtc_port;
    uint8_t latches[PLANES];
} HardwareState;

/* The colours and the colour select register follow it. */
typedef struct DacState {
    uint8_t reading, index, mask;
} DacState;

/* The BIOS's part is the display's bits of the equipment word, and then these, from segment 0. */
static ROM_DATA struct {
    uint16_t address, bytes;
} bios_ranges[] = {{0x449, 0x1E},
                   {0x484, 7},
                   {0x4A8, 4},
                   {4 * 0x05, 4},
                   {4 * 0x1D, 4},
                   {4 * VECTOR_UPPER_FONT, 4},
                   {4 * VECTOR_GRAPHICS_FONT, 4}};

enum {
    BIOS_BYTES = 0x3A,
    DAC_COLOURS_END = sizeof(DacState) + DAC_ENTRIES * sizeof(Colour),
    DAC_BYTES = DAC_COLOURS_END + 1,
};

_Static_assert(sizeof(Header) == 0x20 && sizeof(HardwareState) == 0x46, "IBM's sizes");

/*
 * The latches can be reached only through memory. As in IBM's BIOS, the planes' last byte is given
 * up for that. The packed memory has no byte to spare.
 */
static void transfer_latches(uint8_t *latches, bool save)
{
    enum { SCRATCH = 0xFFFF };
    if (attr_read(ATTR_MISC) & ATTR_MISC_PACKED)
        return;
    PlaneAccess previous;
    open_planes(&previous);
    if (save) {
        gc_write(GC_BIT_MASK, 0);
        far_write8(GRAPHICS_SEGMENT, SCRATCH, 0);
    }
    for (unsigned plane = 0; plane < PLANES; plane++) {
        if (save) {
            gc_write(GC_READ_MAP, plane);
        } else {
            seq_write(SEQ_MAP_MASK, 1 << plane);
            far_write8(GRAPHICS_SEGMENT, SCRATCH, latches[plane]);
        }
        uint8_t latch = far_read8(GRAPHICS_SEGMENT, SCRATCH);
        if (save)
            latches[plane] = latch;
    }
    close_planes(&previous);
}

static void restore_indexes(const HardwareState *state)
{
    out8(PORT_SEQ, state->seq_index);
    out8(state->crtc_port, state->crtc_index);
    out8(PORT_GC, state->gc_index);
    attr_expect_index();
    out8(PORT_ATTR, state->attr_index);
    attr_expect_index();
}

static void save_hardware(HardwareState *state)
{
    state->crtc_port = crtc_port();
    state->seq_index = in8(PORT_SEQ);
    state->crtc_index = in8(state->crtc_port);
    state->gc_index = in8(PORT_GC);
    state->attr_index = in8(PORT_ATTR);
    state->feature_control = in8(PORT_FEATURE_READ);
    read_vga_registers(&state->registers);
    transfer_latches(state->latches, true);
}

static void restore_hardware(HardwareState *state)
{
    write_vga_registers(&state->registers);
    out8(crtc_port() + CRTC_TO_STATUS, state->feature_control);
}

static void transfer_bios(FarPointer buffer, bool save)
{
    if (save)
        far_write8(buffer.segment, buffer.offset, bda.equipment & EQUIPMENT_DISPLAY);
    else
        bda.equipment = (bda.equipment & ~EQUIPMENT_DISPLAY) |
                        (far_read8(buffer.segment, buffer.offset) & EQUIPMENT_DISPLAY);
    buffer.offset++;
    for (unsigned i = 0; i < COUNT_OF(bios_ranges); i++) {
        FarPointer range = far_pointer(0, bios_ranges[i].address);
        far_copy(save ? buffer : range, save ? range : buffer, bios_ranges[i].bytes);
        buffer.offset += bios_ranges[i].bytes;
    }
}

static void transfer_dac(FarPointer buffer, bool save)
{
    DacState state;
    if (save) {
        state = (DacState){in8(PORT_DAC_STATE) & 1, in8(PORT_DAC_WRITE_INDEX), in8(PORT_DAC_MASK)};
        far_store(buffer, &state, sizeof state);
        far_write8(buffer.segment, buffer.offset + DAC_COLOURS_END, attr_read(ATTR_COLOUR_SELECT));
    } else {
        far_load(&state, buffer, sizeof state);
        out8(PORT_DAC_MASK, state.mask);
        attr_write(ATTR_COLOUR_SELECT, far_read8(buffer.segment, buffer.offset + DAC_COLOURS_END));
    }
    out8(save ? PORT_DAC_READ_INDEX : PORT_DAC_WRITE_INDEX, 0);
    for (unsigned i = sizeof state; i < DAC_COLOURS_END; i++) {
        if (save)
            far_write8(buffer.segment, buffer.offset + i, in8(PORT_DAC_DATA));
        else
            out8(PORT_DAC_DATA, far_read8(buffer.segment, buffer.offset + i));
    }
    out8(state.reading ? PORT_DAC_READ_INDEX : PORT_DAC_WRITE_INDEX, state.index);
}

/* Returns the offset that follows the last part. */
static uint16_t lay_out(Header *header, uint16_t offset, unsigned parts)
{
    offset += sizeof *header;
    header->hardware = parts & PART_HARDWARE ? offset : 0;
    offset += parts & PART_HARDWARE ? sizeof(HardwareState) : 0;
    header->bios = parts & PART_BIOS ? offset : 0;
    offset += parts & PART_BIOS ? BIOS_BYTES : 0;
    header->dac = parts & PART_DAC ? offset : 0;
    return offset + (parts & PART_DAC ? DAC_BYTES : 0);
}

static void transfer(FarPointer buffer, unsigned parts, bool save)
{
    Header header = {0};
    HardwareState hardware;
    if (save) {
        lay_out(&header, buffer.offset, parts);
        if (parts & PART_HARDWARE) {
            save_hardware(&hardware);
            far_store(far_pointer(buffer.segment, header.hardware), &hardware, sizeof hardware);
        }
        read_super_vga_registers(&header.super_vga);
        far_store(buffer, &header, sizeof header);
    } else {
        far_load(&header, buffer, sizeof header);
        if (parts & PART_HARDWARE) {
            far_load(&hardware, far_pointer(buffer.segment, header.hardware), sizeof hardware);
            restore_hardware(&hardware);
        }
        if (parts & (PART_HARDWARE | PART_SUPER_VGA))
            write_super_vga_registers(&header.super_vga);
        if (parts & PART_HARDWARE)
            transfer_latches(hardware.latches, false);
    }
    if (parts & PART_BIOS)
        transfer_bios(far_pointer(buffer.segment, header.bios), save);
    if (parts & PART_DAC)
        transfer_dac(far_pointer(buffer.segment, header.dac), save);
    if (parts & PART_HARDWARE)
        restore_indexes(&hardware);
}

bool state_service(Registers *regs, uint8_t request)
{
    unsigned parts = regs->cx & ALL_PARTS;
    if (request > RESTORE || !parts)
        return false;
    if (request == GET_SIZE) {
        Header header;
        regs->bx = (lay_out(&header, 0, parts) + BLOCK_BYTES - 1) / BLOCK_BYTES;
    } else {
        transfer(far_pointer(regs->es, regs->bx), parts, request == SAVE);
    }
    return true;
}
