#include "vga_bios/screen.h"

#include "vga_bios/vbe.h"

enum { CGA_CELL_LINES = 8 };

enum { BYTES_BETWEEN_INTERRUPTS = 0x1000, LINES_BETWEEN_INTERRUPTS = 32 };

void open_screen(Screen *screen, unsigned page)
{
    ROM Mode *mode = current_mode();
    screen->model = mode->model;
    screen->depth = mode->flags & MODE_VBE_REGISTERS ? vbe_read(VBE_DEPTH) : mode->depth;
    screen->start = mode->pages > 1 ? page * bda.video_page_bytes : 0;
    screen->segment = GRAPHICS_SEGMENT;
    screen->cell_lines = bda.character_height;
    if (mode->model == MODEL_TEXT) {
        screen->segment = mode->number == MONO_TEXT_MODE ? MONO_SEGMENT : COLOUR_SEGMENT;
        screen->cell_bytes = 2;
        screen->cell_lines = 1;
    } else if (mode->model == MODEL_CGA) {
        screen->segment = COLOUR_SEGMENT;
        screen->cell_bytes = mode->depth;
        screen->cell_lines = CGA_CELL_LINES;
    } else {
        screen->cell_bytes = mode->model == MODEL_PLANAR ? 1 : 8 * pixel_bytes(screen->depth);
    }
    screen->pitch = bda.video_columns * screen->cell_bytes;
    screen->banked = mode->flags & MODE_BANKED;
    if (screen->banked)
        screen->callers_banks = banks_read();
    if (mode->number > LAST_IBM_MODE && mode->model != MODEL_TEXT)
        screen->pitch = scan_line_bytes();
}

void close_screen(const Screen *screen)
{
    if (screen->banked)
        banks_write(screen->callers_banks);
}

unsigned line_address(const Screen *screen, unsigned line)
{
    if (screen->model == MODEL_CGA)
        return line / 2 * CGA_PITCH + line % 2 * CGA_ODD_LINES;
    return screen->start + line * screen->pitch;
}

/* Selects the banks of both addresses, and cuts `bytes` to what is left of those banks. */
static unsigned reach(const Screen *screen, unsigned to, unsigned from, unsigned bytes)
{
    if (screen->banked)
        banks_write((to / BANK_BYTES & 0xFF) | from / BANK_BYTES << 8);
    unsigned left = BANK_BYTES - MAX(to % BANK_BYTES, from % BANK_BYTES);
    return MIN(bytes, left);
}

/* Every access to the card is slow, so these two move doublewords. */
static void copy_wide(FarPointer to, FarPointer from, unsigned bytes)
{
    unsigned count = bytes / 4;
    __asm__ volatile("movw %w3, %%es; movw %w4, %%ds; rep movsl; movw %w5, %%cx; rep movsb;"
                     "pushw %%ss; popw %%ds; pushw $0; popw %%es"
                     : "+D"(to.offset), "+S"(from.offset), "+&c"(count)
                     : "r"(to.segment), "r"(from.segment), "r"(bytes % 4)
                     : "memory");
}

static void fill_wide(FarPointer to, uint32_t pattern, unsigned bytes)
{
    unsigned count = bytes / 4;
    __asm__ volatile("movw %w3, %%es; rep stosl; pushw $0; popw %%es"
                     : "+D"(to.offset), "+c"(count)
                     : "a"(pattern), "r"(to.segment)
                     : "memory");
    for (bytes %= 4; bytes; bytes--, pattern >>= 8)
        far_write8(to.segment, to.offset++, pattern);
}

void write_memory(const Screen *screen, unsigned address, const void *from, unsigned bytes)
{
    for (unsigned done = 0, part; done < bytes; done += part, address += part) {
        part = reach(screen, address, address, bytes - done);
        copy_wide(far_pointer(screen->segment, address),
                  far_from_stack((const uint8_t *)from + done), part);
    }
}

void fill_memory(const Screen *screen, unsigned address, unsigned bytes, uint32_t pattern)
{
    bool three_bytes = screen->depth == 24 && pattern;
    for (unsigned part; bytes; bytes -= part, address += part) {
        if (three_bytes) {
            part = 3;
            write_memory(screen, address, &pattern, part);
            continue;
        }
        part = reach(screen, address, address, MIN(bytes, BYTES_BETWEEN_INTERRUPTS));
        fill_wide(far_pointer(screen->segment, address), pattern, part);
        if (part == BYTES_BETWEEN_INTERRUPTS)
            allow_interrupts();
    }
}

/* The latches hold one byte of each plane, so a planar mode has to move single bytes. */
static void copy_memory(const Screen *screen, unsigned to, unsigned from, unsigned bytes)
{
    for (unsigned part; bytes; bytes -= part, to += part, from += part) {
        part = reach(screen, to, from, bytes);
        if (screen->model == MODEL_PLANAR)
            far_copy(far_pointer(screen->segment, to), far_pointer(screen->segment, from), part);
        else
            copy_wide(far_pointer(screen->segment, to), far_pointer(screen->segment, from), part);
    }
}

uint32_t packed_pixel(const Screen *screen, uint8_t colour)
{
    if (screen->depth == 8)
        return colour;
    Colour levels = dac_read(colour);
    uint32_t pixel = levels.red << 16 | levels.green << 8 | levels.blue;
    pixel = pixel << 2 | (pixel >> 4 & 0x030303);
    if (screen->depth == 15)
        return (pixel >> 9 & 0x7C00) | (pixel >> 6 & 0x03E0) | (pixel >> 3 & 0x001F);
    if (screen->depth == 16)
        return (pixel >> 8 & 0xF800) | (pixel >> 5 & 0x07E0) | (pixel >> 3 & 0x001F);
    return pixel;
}

/* A planar mode takes the colour from the set/reset register, and a CGA mode takes it as a byte. */
static uint32_t fill_pattern(const Screen *screen, uint8_t fill)
{
    if (screen->model == MODEL_TEXT)
        return (fill << 8 | ' ') * 0x00010001U;
    if (screen->depth <= 8)
        return fill * 0x01010101U;
    uint32_t pixel = packed_pixel(screen, fill);
    return screen->depth <= 16 ? pixel * 0x00010001U : pixel;
}

void scroll_window(unsigned page, const Scroll *scroll)
{
    unsigned left = scroll->top_left.column, top = scroll->top_left.row;
    unsigned right = MIN(scroll->bottom_right.column + 1, bda.video_columns);
    unsigned bottom = MIN(scroll->bottom_right.row, bda.video_last_row) + 1;
    if (left >= right || top >= bottom)
        return;

    Screen screen;
    open_screen(&screen, page);
    bool planar = screen.model == MODEL_PLANAR;
    unsigned bytes = (right - left) * screen.cell_bytes, indent = left * screen.cell_bytes;
    unsigned lines = (bottom - top) * screen.cell_lines;
    unsigned distance = scroll->rows ? MIN(scroll->rows * screen.cell_lines, lines) : lines;
    int step = scroll->down ? -1 : 1;
    unsigned line = scroll->down ? bottom * screen.cell_lines - 1 : top * screen.cell_lines;

    if (planar) {
        seq_write(SEQ_MAP_MASK, ALL_PLANES);
        gc_write(GC_MODE, GC_MODE_WRITE_LATCHES);
    }
    /* The lines of a window as wide as the screen can move upwards many at a time. */
    bool contiguous = bytes == screen.pitch && !scroll->down && screen.model != MODEL_CGA;
    for (unsigned run; lines > distance; lines -= run, line += step * run) {
        run = contiguous ? MIN(lines - distance, LINES_BETWEEN_INTERRUPTS) : 1;
        copy_memory(&screen, line_address(&screen, line) + indent,
                    line_address(&screen, line + step * distance) + indent, run * bytes);
        if (lines % LINES_BETWEEN_INTERRUPTS < run)
            allow_interrupts();
    }
    if (planar) {
        gc_write(GC_MODE, 0);
        gc_write(GC_SET_RESET, scroll->fill);
        gc_write(GC_ENABLE_SET_RESET, ALL_PLANES);
    }
    uint32_t pattern = fill_pattern(&screen, scroll->fill);
    for (; lines; lines--, line += step) {
        fill_memory(&screen, line_address(&screen, line) + indent, bytes, pattern);
        if (lines % LINES_BETWEEN_INTERRUPTS == 0)
            allow_interrupts();
    }
    if (planar) {
        gc_write(GC_SET_RESET, 0);
        gc_write(GC_ENABLE_SET_RESET, 0);
    }
    close_screen(&screen);
}
