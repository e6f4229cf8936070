/* The cursor, the pages, and characters in any mode. */
#pragma once

#include "vga_bios/mode.h"

void set_cursor_shape(uint16_t shape);              /* 01h */
void move_cursor(unsigned page, CursorPosition to); /* 02h */
void show_page(unsigned page);                      /* 05h */
void scroll_service(Registers *regs);               /* 06h and 07h */
void read_character_service(Registers *regs);       /* 08h */
void write_character_service(Registers *regs);      /* 09h and 0Ah */
void teletype_service(Registers *regs);             /* 0Eh */
void write_string_service(Registers *regs);         /* 13h */

/* The BIOS's data has a cursor for eight pages only. */
INLINE unsigned page_asked_for(const Registers *regs)
{
    return regs->bh % VIDEO_PAGES;
}

INLINE CursorPosition position_of(uint16_t row_and_column)
{
    return (CursorPosition){.column = row_and_column, .row = row_and_column >> 8};
}
