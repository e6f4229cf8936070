/*
 * The video BIOS: IBM's VGA interface, Tseng's mode numbers and VBE 2.0. docs/vga.md lists what it
 * has, and where it differs from the board's. common/rom.h says how C runs here.
 */
#include "vga_bios/font.h"
#include "vga_bios/graphics.h"
#include "vga_bios/options.h"
#include "vga_bios/palette.h"
#include "vga_bios/state.h"
#include "vga_bios/tables.h"
#include "vga_bios/text.h"
#include "vga_bios/vbe.h"

/* entry.S calls the first two, and has the third. */
void start_video(void);
void video_service(Registers *regs);
extern ROM uint8_t int10_entry[];

ENTRY void start_video(void)
{
    enum { VECTOR_VIDEO = 0x10, VECTOR_SYSTEM_VIDEO = 0x42, VECTOR_VGA = 0x6D };
    FarPointer entry = far_from_rom(int10_entry);
    if (vectors[VECTOR_VIDEO].segment != entry.segment)
        vectors[VECTOR_SYSTEM_VIDEO] = vectors[VECTOR_VIDEO];
    vectors[VECTOR_VIDEO] = entry;
    vectors[VECTOR_VGA] = entry;
    install_upper_font();
    install_tables();
    bda.video_control = CONTROL_256_KIB;
    bda.video_switches = 0xF0; /* the feature connector's inputs, with nothing connected */
    bda.video_options = OPTION_VGA_ACTIVE | OPTION_400_LINES;
    bda.display_combination = COLOUR_VGA_COMBINATION;
    set_numbered_mode(COLOUR_TEXT_MODE);
}

static void cursor_shape_service(Registers *regs)
{
    set_cursor_shape(regs->cx);
}

static void move_cursor_service(Registers *regs)
{
    if (regs->bh < VIDEO_PAGES)
        move_cursor(regs->bh, position_of(regs->dx));
}

static void get_cursor_service(Registers *regs)
{
    CursorPosition cursor = bda.cursors[page_asked_for(regs)];
    regs->dl = cursor.column;
    regs->dh = cursor.row;
    regs->cx = bda.cursor_shape;
}

static void set_mode_service(Registers *regs)
{
    set_numbered_mode(regs->al);
}

/* AH = 0 says that no light pen has been pressed. */
static void light_pen_service(Registers *regs)
{
    regs->ah = 0;
}

static void show_page_service(Registers *regs)
{
    show_page(regs->al);
}

static void get_mode_service(Registers *regs)
{
    regs->al = bda.video_mode | (bda.video_control & CONTROL_MEMORY_KEPT);
    regs->ah = bda.video_columns;
    regs->bh = bda.video_page;
}

static void colour_service(Registers *regs)
{
    enum { FIRST_OF_TSENGS = 0xF0 };
    if (regs->al >= FIRST_OF_TSENGS)
        hicolor_service(regs);
    else
        palette_service(regs);
}

static void video_state_service(Registers *regs)
{
    regs->al = state_service(regs, regs->al) ? regs->ah : 0;
}

ENTRY void video_service(Registers *regs)
{
    typedef void Service(Registers * regs);
    enum { VBE = 0x4F };
    static Service *ROM_DATA services[] = {
        [0x00] = set_mode_service,
        [0x01] = cursor_shape_service,
        [0x02] = move_cursor_service,
        [0x03] = get_cursor_service,
        [0x04] = light_pen_service,
        [0x05] = show_page_service,
        [0x06] = scroll_service,
        [0x07] = scroll_service,
        [0x08] = read_character_service,
        [0x09] = write_character_service,
        [0x0A] = write_character_service,
        [0x0B] = cga_palette_service,
        [0x0C] = pixel_service,
        [0x0D] = pixel_service,
        [0x0E] = teletype_service,
        [0x0F] = get_mode_service,
        [0x10] = colour_service,
        [0x11] = font_service,
        [0x12] = options_service,
        [0x13] = write_string_service,
        [0x1A] = display_combination_service,
        [0x1B] = functionality_service,
        [0x1C] = video_state_service,
    };
    if (regs->ah < COUNT_OF(services) && services[regs->ah])
        services[regs->ah](regs);
    else if (regs->ah == VBE)
        vbe_service(regs);
}
