#include "vga_bios/font.h"

#include "vga_bios/tables.h"

extern ROM uint8_t font_8x8[], font_8x14[], font_9x14[], font_8x16[], font_9x16[];

enum { GLYPHS = 256, UPPER_HALF_8X8 = 128 * 8, GLYPH_SLOT_BYTES = 32, FONT_PLANE = 2 };

typedef struct Glyphs {
    FarPointer rows;
    uint16_t first, count;
    uint8_t height;
} Glyphs;

/* The tallest of our fonts that fits. */
static unsigned own_height(unsigned height)
{
    return height >= 16 ? 16 : height >= 14 ? 14 : 8;
}

static FarPointer own_font(unsigned height)
{
    return far_from_rom(height >= 16 ? font_8x16 : height >= 14 ? font_8x14 : font_8x8);
}

void install_upper_font(void)
{
    vectors[VECTOR_UPPER_FONT] = far_from_rom(font_8x8 + UPPER_HALF_8X8);
}

/* Lines from the font's height up to `cell_height` repeat the last one, so that boxes still join.
 */
static void load_glyphs(const Glyphs *glyphs, unsigned block, unsigned cell_height)
{
    uint16_t to = (block & 3) << 14 | (block & 4) << 11;
    to += glyphs->first * GLYPH_SLOT_BYTES;
    FarPointer from = glyphs->rows;
    PlaneAccess previous;
    open_planes(&previous);
    seq_write(SEQ_MAP_MASK, 1 << FONT_PLANE);
    for (unsigned i = 0; i < glyphs->count; i++, to += GLYPH_SLOT_BYTES) {
        far_copy(far_pointer(GRAPHICS_SEGMENT, to), from, glyphs->height);
        from.offset += glyphs->height;
        if (cell_height > glyphs->height) {
            enum { FIRST_BOX = 0xB0, LAST_BOX = 0xDF };
            bool box = i >= FIRST_BOX && i <= LAST_BOX;
            far_write8(GRAPHICS_SEGMENT, to + glyphs->height,
                       box ? far_read8(from.segment, from.offset - 1) : 0);
        }
    }
    close_planes(&previous);
}

static void load_own_font(unsigned cell_height, unsigned block)
{
    Glyphs glyphs = {own_font(cell_height), 0, GLYPHS, own_height(cell_height)};
    load_glyphs(&glyphs, block, cell_height);
}

static void load_9_dot_glyphs(unsigned height)
{
    for (ROM uint8_t *entry = height == 16 ? font_9x16 : font_9x14; *entry; entry += 1 + height) {
        Glyphs glyph = {far_from_rom(entry + 1), *entry, 1, height};
        load_glyphs(&glyph, 0, height);
    }
}

/* Fits as many rows of that height as the picture has lines for. */
static void set_text_height(unsigned height)
{
    if (height == 0 || height > GLYPH_SLOT_BYTES)
        return;
    unsigned lines = current_lines(), rows = lines / height;
    crtc_change(CRTC_MAX_ROW, ROW_SCAN_BITS, height - 1);
    crtc_write(CRTC_V_DISPLAY_END, rows * height * (lines == 200 ? 2 : 1) - 1);
    if (bda.video_mode == MONO_TEXT_MODE)
        crtc_write(CRTC_UNDERLINE, height - 1);
    bda.character_height = height;
    bda.video_last_row = rows - 1;
    bda.video_page_bytes = rows * bda.video_columns * 2;

    unsigned last = height - (height >= 14 ? 2 : 1);
    bda.cursor_shape = (last ? last - 1 : 0) << 8 | last;
    crtc_write_word(CRTC_CURSOR_START, bda.cursor_shape);
}

static void set_graphics_font(FarPointer glyphs, unsigned height, unsigned rows)
{
    vectors[VECTOR_GRAPHICS_FONT] = glyphs;
    bda.character_height = height;
    bda.video_last_row = rows - 1;
}

void select_graphics_font(unsigned height, unsigned rows)
{
    set_graphics_font(own_font(height), height, rows);
}

static void apply_text_overrides(void)
{
    enum { AS_MANY_AS_FIT = 0xFF };
    TextFontOverride font;
    if (load_override(&font, SAVE_POINTER(text_font), sizeof font)) {
        Glyphs glyphs = {font.glyphs, font.first, font.count, font.height};
        load_glyphs(&glyphs, font.block, 0);
        set_text_height(font.height);
        if (font.rows != AS_MANY_AS_FIT)
            bda.video_last_row = font.rows - 1;
    }

    /* Characters whose attribute has bit 3 set come from the second font. */
    SecondTextFontOverride second;
    if (load_override(&second, SECONDARY_SAVE_POINTER(second_text_font), sizeof second) &&
        second.height == bda.character_height) {
        Glyphs glyphs = {second.glyphs, 0, GLYPHS, second.height};
        load_glyphs(&glyphs, second.block, 0);
        seq_write(SEQ_FONTS, (second.block & 3) << 2 | (second.block & 4) << 3);
    }
}

void load_mode_font(ROM Mode *mode)
{
    unsigned height = bda.character_height;
    if (mode->model == MODEL_TEXT) {
        vectors[VECTOR_GRAPHICS_FONT] = far_from_rom(font_8x8);
        load_own_font(height, 0);
        if (!(seq_read(SEQ_CLOCKING) & CLOCKING_8_DOTS) && (height == 14 || height == 16))
            load_9_dot_glyphs(height);
        apply_text_overrides();
        return;
    }
    GraphicsFontOverride font;
    if (load_override(&font, SAVE_POINTER(graphics_font), sizeof font))
        set_graphics_font(font.glyphs, font.height, font.rows);
    else
        vectors[VECTOR_GRAPHICS_FONT] = own_font(height);
}

static unsigned rows_asked_for(const Registers *regs)
{
    return regs->bl == 0 ? regs->dl : regs->bl == 1 ? 14 : regs->bl == 3 ? 43 : 25;
}

static void get_font_information(Registers *regs)
{
    static ROM uint8_t *ROM_DATA fonts[] = {
        font_8x14, font_8x8, font_8x8 + UPPER_HALF_8X8, font_9x14, font_8x16, font_9x16,
    };
    regs->cx = bda.character_height;
    regs->dl = bda.video_last_row;
    FarPointer font;
    if (regs->bh < 2)
        font = vectors[regs->bh ? VECTOR_GRAPHICS_FONT : VECTOR_UPPER_FONT];
    else if (regs->bh < 2 + COUNT_OF(fonts))
        font = far_from_rom(fonts[regs->bh - 2]);
    else
        return;
    regs->es = font.segment;
    regs->bp = font.offset;
}

/* Subfunctions 00h to 04h load a font. 10h to 14h also fit the rows to it. */
static void load_text_font(const Registers *regs)
{
    enum { FIT_ROWS = 0x10 };
    unsigned which = regs->al & ~FIT_ROWS;
    unsigned height = which == 0 ? regs->bh : which == 1 ? 14 : which == 2 ? 8 : 16;
    if (which == 0) {
        Glyphs glyphs = {far_pointer(regs->es, regs->bp), regs->dx, regs->cx, height};
        load_glyphs(&glyphs, regs->bl, 0);
    } else {
        load_own_font(height, regs->bl);
    }
    if (regs->al & FIT_ROWS)
        set_text_height(height);
}

void font_service(Registers *regs)
{
    FarPointer glyphs = far_pointer(regs->es, regs->bp);
    switch (regs->al) {
    case 0x00 ... 0x02:
    case 0x04:
    case 0x10 ... 0x12:
    case 0x14: load_text_font(regs); break;
    case 0x03: seq_write(SEQ_FONTS, regs->bl); break;
    case 0x20: vectors[VECTOR_UPPER_FONT] = glyphs; break;
    case 0x21: set_graphics_font(glyphs, regs->cx, rows_asked_for(regs)); break;
    case 0x22: select_graphics_font(14, rows_asked_for(regs)); break;
    case 0x23: select_graphics_font(8, rows_asked_for(regs)); break;
    case 0x24: select_graphics_font(16, rows_asked_for(regs)); break;
    case 0x30: get_font_information(regs); break;
    default: break;
    }
}
