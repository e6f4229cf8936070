#include "vga_bios/mode.h"

#include "vga_bios/font.h"
#include "vga_bios/palette.h"
#include "vga_bios/screen.h"
#include "vga_bios/tables.h"

enum { VBE_MODE = MODE_BANKED | MODE_VBE_REGISTERS };

/* Mode 3 comes first because every character written looks its mode up. */
// clang-format off
static ROM_DATA Mode modes[] = {
    /* number, model, depth, pages, parameters, flags, lines */
    {0x03, MODEL_TEXT,   4, 8, PARAMETERS_400_LINES + 1, 0, 400},
    {0x13, MODEL_PACKED, 8, 1, PARAMETERS_13, 0, 200},
    {0x12, MODEL_PLANAR, 4, 1, PARAMETERS_12, 0, 480},
    {0x00, MODEL_TEXT,   4, 8, PARAMETERS_400_LINES, 0, 400},
    {0x01, MODEL_TEXT,   4, 8, PARAMETERS_400_LINES, 0, 400},
    {0x02, MODEL_TEXT,   4, 8, PARAMETERS_400_LINES + 1, 0, 400},
    {0x04, MODEL_CGA,    2, 1, PARAMETERS_200_LINES + 4, 0, 200},
    {0x05, MODEL_CGA,    2, 1, PARAMETERS_200_LINES + 5, 0, 200},
    {0x06, MODEL_CGA,    1, 1, PARAMETERS_200_LINES + 6, 0, 200},
    {0x07, MODEL_TEXT,   0, 8, PARAMETERS_07, 0, 400},
    {0x0D, MODEL_PLANAR, 4, 8, PARAMETERS_0D, 0, 200},
    {0x0E, MODEL_PLANAR, 4, 4, PARAMETERS_0E, 0, 200},
    {0x0F, MODEL_PLANAR, 0, 2, PARAMETERS_0F, 0, 350},
    {0x10, MODEL_PLANAR, 4, 2, PARAMETERS_10, 0, 350},
    {0x11, MODEL_PLANAR, 1, 1, PARAMETERS_11, 0, 480},
    {0x21, MODEL_TEXT,   4, 2, PARAMETERS_21, MODE_FAST_CLOCK, 480},
    {0x22, MODEL_TEXT,   4, 2, PARAMETERS_22, MODE_FAST_CLOCK, 400},
    {0x23, MODEL_TEXT,   4, 4, PARAMETERS_23, MODE_FAST_CLOCK, 400},
    {0x24, MODEL_TEXT,   4, 4, PARAMETERS_24, MODE_FAST_CLOCK, 400},
    {0x25, MODEL_PLANAR, 4, 1, PARAMETERS_25, 0, 480},
    {0x26, MODEL_TEXT,   4, 2, PARAMETERS_26, 0, 480},
    {0x29, MODEL_PLANAR, 4, 1, PARAMETERS_29, MODE_FAST_CLOCK, 600},
    {0x2A, MODEL_TEXT,   4, 4, PARAMETERS_2A, MODE_FAST_CLOCK, 600},
    {0x2D, MODEL_PACKED, 8, 1, PARAMETERS_2D, MODE_BANKED, 350},
    {0x2E, MODEL_PACKED, 8, 1, PARAMETERS_2E, MODE_BANKED, 480},
    {0x2F, MODEL_PACKED, 8, 1, PARAMETERS_2F, MODE_BANKED, 400},
    {0x30, MODEL_PACKED, 8, 1, PARAMETERS_30, MODE_BANKED | MODE_FAST_CLOCK, 600},
    {0x37, MODEL_PLANAR, 4, 1, PARAMETERS_12, VBE_MODE, 768},
    {0x38, MODEL_PACKED, 8, 1, PARAMETERS_2E, VBE_MODE, 768},
    {0x6A, MODEL_PLANAR, 4, 1, PARAMETERS_29, MODE_FAST_CLOCK, 600},
    {UNNUMBERED_MODE, MODEL_PACKED, 8, 1, PARAMETERS_2E, VBE_MODE, 480},
};
// clang-format on

ROM Mode *find_mode(uint8_t number)
{
    for (ROM Mode *mode = modes; mode < modes + COUNT_OF(modes); mode++)
        if (mode->number == number)
            return mode;
    return 0;
}

ROM Mode *current_mode(void)
{
    ROM Mode *mode = find_mode(bda.video_mode);
    return mode ? mode : modes;
}

unsigned current_lines(void)
{
    ROM Mode *mode = current_mode();
    if (mode->model != MODEL_TEXT || mode->number > LAST_IBM_MODE)
        return mode->lines;
    if ((in8(PORT_MISC_READ) & MISC_POLARITY) == MISC_350_LINES)
        return 350;
    return crtc_read(CRTC_MAX_ROW) & MAX_ROW_DOUBLE_SCAN ? 200 : 400;
}

/* IBM's modes come from the table in force, and its text modes by the lines that were asked for. */
static FarPointer find_parameters(ROM Mode *mode)
{
    unsigned index = mode->parameters;
    if (mode->number > LAST_IBM_MODE)
        return far_from_rom(&video_parameters[index]);
    uint8_t options = bda.video_options;
    if (mode->model == MODEL_TEXT && !(options & OPTION_400_LINES))
        index = mode->number == MONO_TEXT_MODE ? PARAMETERS_07_350_LINES
                : options & OPTION_200_LINES   ? PARAMETERS_200_LINES + mode->number
                                               : PARAMETERS_350_LINES + mode->number;
    FarPointer table = SAVE_POINTER(parameters);
    return far_add(is_null(table) ? far_from_rom(video_parameters) : table,
                   index * sizeof(VideoParameters));
}

static void record_mode(ROM Mode *mode, const VideoParameters *parameters, bool keep_memory)
{
    static ROM_DATA uint8_t cga_mode_controls[] = {0x2C, 0x28, 0x2D, 0x29, 0x2A, 0x2E, 0x1E, 0x29};
    const VgaRegisters *registers = &parameters->registers;
    bool colour = registers->misc & MISC_COLOUR;
    bda.video_mode = mode->number;
    bda.video_columns = parameters->columns;
    bda.video_last_row = parameters->last_row;
    bda.character_height = parameters->character_height;
    bda.video_page_bytes = parameters->page_bytes;
    bda.video_page_start = 0;
    bda.video_page = 0;
    for (unsigned page = 0; page < VIDEO_PAGES; page++)
        bda.cursors[page] = (CursorPosition){0};
    bda.cursor_shape = registers->crtc[CRTC_CURSOR_START] << 8 | registers->crtc[CRTC_CURSOR_END];
    bda.crtc_port = colour ? PORT_CRTC_COLOUR : PORT_CRTC_MONO;
    bda.equipment =
        (bda.equipment & ~EQUIPMENT_DISPLAY) | (colour ? EQUIPMENT_COLOUR : EQUIPMENT_MONO);
    bda.video_control = (bda.video_control & ~(CONTROL_MONO | CONTROL_MEMORY_KEPT)) |
                        (colour ? 0 : CONTROL_MONO) | (keep_memory ? CONTROL_MEMORY_KEPT : 0);
    /* These switches of an EGA stand for a colour or a monochrome monitor. */
    uint8_t switches = !colour ? 0x0B : bda.video_options & OPTION_200_LINES ? 0x08 : 0x09;
    bda.video_switches = (bda.video_switches & 0xF0) | switches;
    if (mode->number < COUNT_OF(cga_mode_controls)) {
        bda.cga_mode_control = cga_mode_controls[mode->number];
        bda.cga_palette = mode->number == 6 ? 0x3F : 0x30;
    }
}

/* Programs take the memory's size from CRTC_SYSTEM_2. The rest is as the board's ROM sets it. */
static void program_et4000(ROM Mode *mode)
{
    bool linear = mode->model != MODEL_TEXT && mode->number > LAST_IBM_MODE;
    SuperVgaRegisters registers = {0};
    registers.crtc[CRTC_RAS_CAS - CRTC_GENERAL] = 0xA8;
    registers.crtc[CRTC_COMPATIBILITY - CRTC_GENERAL] = mode->flags & MODE_FAST_CLOCK ? 0x9A : 0x98;
    registers.crtc[CRTC_SYSTEM_1 - CRTC_GENERAL] = linear ? 0xAB : 0x83;
    registers.crtc[CRTC_SYSTEM_2 - CRTC_GENERAL] = 0x0B;
    registers.attr_misc = mode->flags & MODE_BANKED ? ATTR_MISC_PACKED : 0;
    write_super_vga_registers(&registers);
    vbe_write(VBE_X_OFFSET, 0);
    seq_write(SEQ_AUXILIARY, 0xFC);
}

static void program_vga(VgaRegisters *registers)
{
    if (bda.video_options & OPTION_KEEP_PALETTE) {
        for (unsigned i = 0; i < PALETTE_REGISTERS; i++)
            registers->attr[i] = attr_read(i);
        registers->attr[ATTR_OVERSCAN] = attr_read(ATTR_OVERSCAN);
    }
    registers->seq[0] |= CLOCKING_SCREEN_OFF;
    write_vga_registers(registers);
    attr_write(ATTR_COLOUR_SELECT, 0);
}

static void clear_memory(ROM Mode *mode)
{
    enum { BLANKS = 0x07200720 };
    if (mode->flags & MODE_BANKED) {
        /* The card clears the packed memory as the VBE registers are switched on. */
        vbe_write(VBE_ENABLE, VBE_ON);
        vbe_write(VBE_ENABLE, 0);
        return;
    }
    Screen screen;
    open_screen(&screen, 0);
    fill_memory(&screen, 0, screen.segment == GRAPHICS_SEGMENT ? PLANE_BYTES : TEXT_BYTES,
                mode->model == MODEL_TEXT ? BLANKS : 0);
    close_screen(&screen);
}

void set_mode(ROM Mode *mode, bool keep_memory)
{
    VideoParameters parameters;
    far_load(&parameters, find_parameters(mode), sizeof parameters);
    uint8_t clocking = parameters.registers.seq[0];
    record_mode(mode, &parameters, keep_memory);
    program_vga(&parameters.registers);
    program_et4000(mode);
    load_mode_palette(mode);
    if (!keep_memory)
        clear_memory(mode);
    load_mode_font(mode);
    apply_palette_profile();
    seq_write(SEQ_CLOCKING, clocking);
}
