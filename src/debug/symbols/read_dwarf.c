/* Source lines, through elfutils' libdw. */
#include <elfutils/libdw.h>

#include "debug/symbols/readers.h"

static void add_table(GuestProgram *program, Dwarf_Lines *lines, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        Dwarf_Line *row = dwarf_onesrcline(lines, i);
        const char *file = dwarf_linesrc(row, NULL, NULL);
        Dwarf_Addr address;
        int number;
        bool ends;
        if (file && dwarf_lineaddr(row, &address) == 0 && dwarf_lineno(row, &number) == 0 &&
            dwarf_lineendsequence(row, &ends) == 0)
            program_add_line(program, (uint32_t)address, file, ends ? 0 : (uint32_t)number);
    }
}

void program_read_dwarf(GuestProgram *program, Bytes elf)
{
    elf_version(EV_CURRENT);
    Elf *image = elf_memory((char *)elf.data, elf.size);
    Dwarf *dwarf = image ? dwarf_begin_elf(image, DWARF_C_READ, NULL) : NULL;
    Dwarf_CU *unit = NULL;
    Dwarf_Lines *lines;
    size_t count;
    for (Dwarf_Off at = 0, next;
         dwarf && dwarf_next_lines(dwarf, at, &next, &unit, NULL, NULL, &lines, &count) == 0;
         at = next)
        add_table(program, lines, count);
    dwarf_end(dwarf);
    elf_end(image);
}
