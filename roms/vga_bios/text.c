#include "vga_bios/text.h"

#include "vga_bios/graphics.h"

/*
 * Programs give the cursor's lines for the CGA's 8-line cell. IBM's cursor emulation tells
 * overlines, underlines, half blocks and full blocks apart, and draws the same in the real cell.
 */
static uint16_t emulate_cursor(unsigned first, unsigned last)
{
    unsigned height = bda.character_height, bottom = height - 1;
    if (last < first) {
        if (last != 0) {
            first = last;
            last = bottom;
        }
    } else if (last > 3 && last != bottom) {
        if (last - first > 2) {
            first = first > 2 ? height / 2 : first;
            last = bottom;
        } else {
            unsigned underline = height >= 14 ? bottom - 1 : bottom;
            first = underline - (last - first);
            last = underline;
        }
    }
    return first << 8 | last;
}

void set_cursor_shape(uint16_t shape)
{
    enum { BLINK_BITS = 0x6000, HIDDEN = 0x2000, LINE_BITS = 0x1F1F };
    bda.cursor_shape = shape;
    if (!(bda.video_control & CONTROL_NO_CURSOR_EMULATION)) {
        if ((shape & BLINK_BITS) == HIDDEN)
            shape = 0x1E00; /* a first line below the last */
        else if (!(shape & ~LINE_BITS))
            shape = emulate_cursor(shape >> 8, shape & 0xFF);
    }
    crtc_write_word(CRTC_CURSOR_START, shape);
}

void move_cursor(unsigned page, CursorPosition to)
{
    bda.cursors[page] = to;
    if (page == bda.video_page)
        crtc_write_word(CRTC_CURSOR_HIGH,
                        bda.video_page_start / 2 + to.row * bda.video_columns + to.column);
}

void show_page(unsigned page)
{
    if (page >= VIDEO_PAGES)
        return;
    uint16_t start = page * bda.video_page_bytes;
    bda.video_page = page;
    bda.video_page_start = start;
    crtc_write_word(CRTC_START_HIGH, current_mode()->model <= MODEL_CGA ? start / 2 : start);
    move_cursor(page, bda.cursors[page]);
}

void scroll_service(Registers *regs)
{
    enum { SCROLL_DOWN = 0x07 };
    Scroll scroll = {position_of(regs->cx), position_of(regs->dx), regs->al, regs->bh,
                     regs->ah == SCROLL_DOWN};
    scroll_window(bda.video_page, &scroll);
}

/* Most output comes here, so text modes do without a Screen. */
static FarPointer cell_at_cursor(unsigned page)
{
    CursorPosition at = bda.cursors[page];
    return far_pointer(bda.video_mode == MONO_TEXT_MODE ? MONO_SEGMENT : COLOUR_SEGMENT,
                       page * bda.video_page_bytes + 2 * (at.row * bda.video_columns + at.column));
}

static bool in_text_mode(void)
{
    return current_mode()->model == MODEL_TEXT;
}

/* A graphics mode with one page ignores the page that it is given, for the cursor too. */
static unsigned graphics_page(unsigned page)
{
    return current_mode()->pages > 1 ? page : 0;
}

void read_character_service(Registers *regs)
{
    unsigned page = page_asked_for(regs);
    if (in_text_mode()) {
        FarPointer cell = cell_at_cursor(page);
        regs->ax = far_read16(cell.segment, cell.offset);
        return;
    }
    Screen screen;
    open_screen(&screen, page);
    regs->ax = recognise_glyph(&screen, bda.cursors[graphics_page(page)]);
    close_screen(&screen);
}

static NOINLINE void draw_at_cursor(unsigned page, Glyph glyph, unsigned count)
{
    Screen screen;
    open_screen(&screen, page);
    draw_glyphs(&screen, bda.cursors[graphics_page(page)], glyph, count);
    close_screen(&screen);
}

/* In a text mode the glyph's colour is the attribute, which may be left as it is. */
static void write_at_cursor(unsigned page, Glyph glyph, unsigned count, bool with_attribute)
{
    if (!in_text_mode()) {
        draw_at_cursor(page, glyph, count);
        return;
    }
    FarPointer cell = cell_at_cursor(page);
    if (with_attribute)
        far_fill16(cell, glyph.colour << 8 | glyph.code, count);
    else
        for (; count; count--, cell.offset += 2)
            far_write8(cell.segment, cell.offset, glyph.code);
}

void write_character_service(Registers *regs)
{
    enum { WITH_ATTRIBUTE = 0x09 };
    write_at_cursor(page_asked_for(regs), (Glyph){regs->al, regs->bl, regs->bh}, regs->cx,
                    regs->ah == WITH_ATTRIBUTE);
}

/* About 900 Hz for a seventh of a second. */
static NOINLINE void beep(void)
{
    enum { PORT_TIMER_2 = 0x42, PORT_TIMER_MODE = 0x43, PORT_SPEAKER = 0x61 };
    enum { TIMER_2_SQUARE_WAVE = 0xB6, SPEAKER_ON = 0x03, DIVISOR = 1331, FRAMES = 10 };
    out8(PORT_TIMER_MODE, TIMER_2_SQUARE_WAVE);
    out8(PORT_TIMER_2, DIVISOR & 0xFF);
    out8(PORT_TIMER_2, DIVISOR >> 8);
    uint8_t previous = in8(PORT_SPEAKER);
    out8(PORT_SPEAKER, previous | SPEAKER_ON);
    for (unsigned frame = 0; frame < FRAMES; frame++)
        wait_for_retrace();
    out8(PORT_SPEAKER, previous);
}

/* The new row of a text mode gets the attribute at the cursor. */
static NOINLINE void scroll_page(unsigned page)
{
    Scroll scroll = {.bottom_right = {0xFF, 0xFF}, .rows = 1};
    if (in_text_mode()) {
        FarPointer cell = cell_at_cursor(page);
        scroll.fill = far_read8(cell.segment, cell.offset + 1);
    }
    scroll_window(page, &scroll);
}

static void teletype(unsigned page, Glyph glyph, bool with_attribute)
{
    CursorPosition cursor = bda.cursors[page];
    bool next_row = false;
    switch (glyph.code) {
    case '\a': beep(); return;
    case '\b': cursor.column -= cursor.column > 0; break;
    case '\r': cursor.column = 0; break;
    case '\n': next_row = true; break;
    default:
        write_at_cursor(page, glyph, 1, with_attribute);
        next_row = ++cursor.column >= bda.video_columns;
        if (next_row)
            cursor.column = 0;
        break;
    }
    if (next_row && ++cursor.row > bda.video_last_row) {
        cursor.row = bda.video_last_row;
        scroll_page(page);
    }
    move_cursor(page, cursor);
}

/* As on IBM's VGA, it writes to the page that is showing, whatever BH says. */
void teletype_service(Registers *regs)
{
    teletype(bda.video_page % VIDEO_PAGES, (Glyph){regs->al, regs->bl, 0}, false);
}

void write_string_service(Registers *regs)
{
    enum { MOVES_CURSOR = 1, HAS_ATTRIBUTES = 2 };
    if (regs->al > (MOVES_CURSOR | HAS_ATTRIBUTES) || regs->cx == 0)
        return;
    unsigned page = graphics_page(page_asked_for(regs));
    CursorPosition previous = bda.cursors[page];
    move_cursor(page, position_of(regs->dx));
    uint16_t next = regs->bp;
    for (unsigned i = 0; i < regs->cx; i++) {
        Glyph glyph = {far_read8(regs->es, next++), regs->bl, 0};
        bool control =
            glyph.code == '\a' || glyph.code == '\b' || glyph.code == '\r' || glyph.code == '\n';
        if (regs->al & HAS_ATTRIBUTES && !control)
            glyph.colour = far_read8(regs->es, next++);
        teletype(page, glyph, true);
        if (i % 16 == 15)
            allow_interrupts();
    }
    if (!(regs->al & MOVES_CURSOR))
        move_cursor(page, previous);
}
