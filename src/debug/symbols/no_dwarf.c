/* Stands in for read_dwarf.c in a build without libdw. */
#include "debug/symbols/readers.h"

void program_read_dwarf(GuestProgram *program, UNUSED Bytes elf)
{
    program->has_unread_lines = true;
}
