/* The text screen as text. */
#include "vga/internal.h"

#include "base/cp437.h"

unsigned vga_text_rows(const Vga *vga)
{
    const VgaMode *mode = &vga->mode;
    if (mode->format != VGA_TEXT)
        return 0;
    return mode->timing.display_lines / ((mode->last_row_scan + 1) << mode->double_scan);
}

void vga_text_row(const Vga *vga, unsigned row, char text[VGA_TEXT_ROW_BYTES])
{
    const VgaMode *mode = &vga->mode;
    char *end = text;
    for (unsigned column = 0; column < mode->columns; column++) {
        uint8_t code = (uint8_t)vga_fetch(vga, mode->start_address + row * mode->pitch + column, 0);
        end = stpcpy(end, cp437_character(code));
    }
    while (end > text && end[-1] == ' ')
        end--;
    *end = '\0';
}
