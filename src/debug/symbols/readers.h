/* One reader for each format of symbol file, and what they share. */
#pragma once

#include "debug/symbols/program.h"

/* Each returns NULL, or what is wrong with the file. */
const char *program_read_elf(GuestProgram *program, Bytes file);
const char *program_read_coff(GuestProgram *program, Bytes file);
const char *program_read_watcom_map(GuestProgram *program, char *text);
const char *program_read_nm(GuestProgram *program, char *text);

/* Adds the DWARF line tables of an ELF image. Damaged tables are left out. */
void program_read_dwarf(GuestProgram *program, Bytes elf);

/* Copies `length` bytes of the name. */
void program_add_symbol(GuestProgram *program, ProgramSymbol symbol, const char *name,
                        size_t length);
void program_add_line(GuestProgram *program, uint32_t address, const char *file, uint32_t line);
/* Takes probes from a section of code. A later, longer section replaces them. */
void program_add_code(GuestProgram *program, uint32_t address, Bytes code);

/* Empty unless all of it lies within the file. */
static inline Bytes file_part(Bytes file, uint64_t offset, uint64_t size)
{
    return offset <= file.size && size <= file.size - offset
               ? (Bytes){file.data + offset, (size_t)size}
               : (Bytes){0};
}

/* The string at an offset of a string table, or "" if it is not all there. */
static inline const char *table_string(Bytes table, uint64_t offset)
{
    return offset < table.size && memchr(table.data + offset, 0, table.size - offset)
               ? (const char *)table.data + offset
               : "";
}
