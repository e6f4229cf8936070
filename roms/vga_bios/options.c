#include "vga_bios/options.h"

#include "vga_bios/mode.h"
#include "vga_bios/tables.h"

enum { MEMORY_256_KIB = 3 };

static uint8_t with_bit(uint8_t bits, uint8_t bit, bool on)
{
    return on ? bits | bit : bits & ~bit;
}

static bool select_lines(unsigned choice)
{
    enum { LINES_200, LINES_350, LINES_400 };
    if (choice > LINES_400)
        return false;
    uint8_t options = with_bit(bda.video_options, OPTION_200_LINES, choice == LINES_200);
    bda.video_options = with_bit(options, OPTION_400_LINES, choice == LINES_400);
    if (!(bda.video_control & CONTROL_MONO))
        bda.video_switches = (bda.video_switches & 0xF0) | (choice == LINES_200 ? 0x08 : 0x09);
    return true;
}

static bool set_option(uint8_t option, bool off)
{
    switch (option) {
    case 0x31: bda.video_options = with_bit(bda.video_options, OPTION_KEEP_PALETTE, off); break;
    case 0x32: out8(PORT_MISC_WRITE, with_bit(in8(PORT_MISC_READ), MISC_MEMORY_ON, !off)); break;
    case 0x33: bda.video_options = with_bit(bda.video_options, OPTION_GREY, !off); break;
    case 0x34:
        bda.video_control = with_bit(bda.video_control, CONTROL_NO_CURSOR_EMULATION, off);
        break;
    case 0x36:
        seq_write(SEQ_CLOCKING, with_bit(seq_read(SEQ_CLOCKING), CLOCKING_SCREEN_OFF, off));
        break;
    default: return false;
    }
    return true;
}

void options_service(Registers *regs)
{
    enum { GET_EGA_INFORMATION = 0x10, ALTERNATE_PRINT_SCREEN = 0x20, SELECT_LINES = 0x30 };
    if (regs->bl == GET_EGA_INFORMATION) {
        regs->bh = bda.video_control & CONTROL_MONO ? 1 : 0;
        regs->bl = MEMORY_256_KIB;
        regs->ch = bda.video_switches >> 4;
        regs->cl = bda.video_switches & 0x0F;
    } else if (regs->bl != ALTERNATE_PRINT_SCREEN) { /* the machine has no printer port */
        bool done = regs->bl == SELECT_LINES ? select_lines(regs->al)
                                             : regs->al <= 1 && set_option(regs->bl, regs->al);
        regs->al = done ? regs->ah : 0;
    }
}

enum { UNKNOWN_DISPLAYS = 0xFFFF };

static uint16_t swap_bytes(uint16_t pair)
{
    return pair << 8 | pair >> 8;
}

static uint16_t display_pair(unsigned index)
{
    FarPointer table = SECONDARY_SAVE_POINTER(display_combinations);
    if (is_null(table) || index >= FAR_GET(table, DisplayCombinations, count))
        return UNKNOWN_DISPLAYS;
    return far_read16(table.segment, table.offset + offsetof(DisplayCombinations, pairs[index]));
}

/* The low byte is the active display: the only one, or the one that suits the present mode. */
static uint16_t displays(void)
{
    uint16_t pair = display_pair(bda.display_combination);
    bool mono = (bda.equipment & EQUIPMENT_DISPLAY) == EQUIPMENT_MONO;
    return (pair & 0xFF) == 0 || (pair & 1) != mono ? swap_bytes(pair) : pair;
}

void display_combination_service(Registers *regs)
{
    if (regs->al == 0) {
        regs->bx = displays();
    } else if (regs->al == 1) {
        unsigned index = 0;
        while (index < 0xFF && display_pair(index) != regs->bx &&
               display_pair(index) != swap_bytes(regs->bx))
            index++;
        bda.display_combination = index;
    } else {
        return;
    }
    regs->al = regs->ah;
}

typedef struct PACKED Functionality {
    uint8_t modes[7], text_lines, font_blocks, active_font_blocks;
    uint16_t functions, reserved;
    uint8_t save_pointer_functions, reserved_too;
} Functionality;

typedef struct PACKED StateInformation {
    FarPointer functionality;
    uint8_t bda_49_to_66[0x1E];
    uint8_t rows;
    uint16_t character_height, displays, colours;
    uint8_t pages, lines, font_blocks[2], flags, reserved[3], memory, overrides, reserved_too[13];
} StateInformation;

/* Three of the options keep the places that they have in the BIOS's data. */
static uint8_t state_flags(void)
{
    enum { ALL_MODES = 0x01, CURSOR_EMULATION = 0x10, BLINKING = 0x20 };
    return ALL_MODES | (attr_read(ATTR_MODE) & ATTR_MODE_BLINK ? BLINKING : 0) |
           (bda.video_options & (OPTION_GREY | OPTION_MONO_MONITOR | OPTION_KEEP_PALETTE)) |
           (bda.video_control & CONTROL_NO_CURSOR_EMULATION ? 0 : CURSOR_EMULATION);
}

/* IBM's codes are 0 to 3. Tseng's go on with 512, 600 and 768 lines. */
static uint8_t lines_code(unsigned lines)
{
    static ROM_DATA uint16_t coded[] = {200, 350, 400, 480, 512, 600, 768};
    unsigned code = 0;
    while (coded[code] < lines)
        code++;
    return code;
}

static uint8_t active_overrides(void)
{
    unsigned absent = is_null(SECONDARY_SAVE_POINTER(second_text_font)) |
                      is_null(SAVE_POINTER(palette_copy)) << 1 |
                      is_null(SAVE_POINTER(text_font)) << 2 |
                      is_null(SAVE_POINTER(graphics_font)) << 3 |
                      is_null(SECONDARY_SAVE_POINTER(palette_profile)) << 4;
    return absent ^ 0x1F;
}

void functionality_service(Registers *regs)
{
    /* Every mode, number of lines and function of IBM's VGA, but the light pen and switching. */
    static ROM_DATA Functionality functionality = {
        .modes = {0xFF, 0xE0, 0x0F},
        .text_lines = 0x07,
        .font_blocks = 8,
        .active_font_blocks = 2,
        .functions = 0x0EFF,
        .save_pointer_functions = 0x3F,
    };
    if (regs->bx != 0)
        return;
    ROM Mode *mode = current_mode();
    unsigned fonts = seq_read(SEQ_FONTS);
    StateInformation state = {0};
    state.functionality = far_from_rom(&functionality);
    far_load(state.bda_49_to_66, far_pointer(BDA_SEGMENT, offsetof(Bda, video_mode)),
             sizeof state.bda_49_to_66);
    state.rows = bda.video_last_row + 1;
    state.character_height = bda.character_height;
    state.displays = displays();
    state.colours = mode->depth ? 1 << mode->depth : 0;
    state.pages = mode->pages;
    state.lines = lines_code(current_lines());
    state.font_blocks[0] = (fonts & 3) | (fonts >> 2 & 4);
    state.font_blocks[1] = (fonts >> 2 & 3) | (fonts >> 3 & 4);
    state.flags = state_flags();
    state.memory = MEMORY_256_KIB;
    state.overrides = active_overrides();
    far_store(far_pointer(regs->es, regs->di), &state, sizeof state);
    regs->al = regs->ah;
}
