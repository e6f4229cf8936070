/* Linked ELF files for the i386. */
#include "debug/symbols/elf32.h"
#include "debug/symbols/readers.h"

/* Zeroed if the table has no such entry. */
static ElfSection section_at(Bytes table, size_t index)
{
    ElfSection section = {0};
    if (index < table.size / sizeof section)
        memcpy(&section, table.data + index * sizeof section, sizeof section);
    return section;
}

static Bytes contents_of(Bytes file, ElfSection section)
{
    return file_part(file, section.offset, section.size);
}

static void read_symbols(GuestProgram *program, Bytes sections, Bytes table, Bytes strings)
{
    for (size_t at = 0; at + sizeof(ElfSymbol) <= table.size; at += sizeof(ElfSymbol)) {
        ElfSymbol entry;
        memcpy(&entry, table.data + at, sizeof entry);
        ElfSection section = section_at(sections, entry.section);
        unsigned type = bits(entry.info, 3, 0);
        if (type > ELF_SYMBOL_FUNCTION || !(section.flags & ELF_FLAG_ALLOCATED))
            continue;
        ProgramSymbol symbol = {
            .address = entry.value,
            .end = entry.size ? (uint64_t)entry.value + entry.size
                              : (uint64_t)section.address + section.size,
            .is_code = section.flags & ELF_FLAG_CODE && type != ELF_SYMBOL_OBJECT,
            .has_size = entry.size,
        };
        const char *name = table_string(strings, entry.name);
        program_add_symbol(program, symbol, name, strlen(name));
    }
}

const char *program_read_elf(GuestProgram *program, Bytes file)
{
    ElfHeader header;
    if (file.size < sizeof header)
        return "is cut short";
    memcpy(&header, file.data, sizeof header);
    if (header.class != ELF_CLASS_32 || header.byte_order != ELF_LITTLE_ENDIAN ||
        header.machine != ELF_386)
        return "is an ELF file, but not for the 32-bit x86";
    if (header.type == ELF_RELOCATABLE)
        return "is an object file; give the linked program";
    Bytes sections =
        file_part(file, header.section_headers, header.section_count * sizeof(ElfSection));
    if (header.section_count && !sections.size)
        return "is cut short";

    bool has_symbols = false, has_lines = false;
    Bytes names = contents_of(file, section_at(sections, header.section_names));
    for (size_t i = 0; i < header.section_count; i++) {
        ElfSection section = section_at(sections, i);
        has_lines |= strcmp(table_string(names, section.name), ".debug_line") == 0;
        if (section.type == ELF_SECTION_PROGRAM && section.flags & ELF_FLAG_CODE)
            program_add_code(program, section.address, contents_of(file, section));
        if (section.type == ELF_SECTION_SYMBOLS && !has_symbols) {
            has_symbols = true;
            read_symbols(program, sections, contents_of(file, section),
                         contents_of(file, section_at(sections, section.link)));
        }
    }
    if (has_lines)
        program_read_dwarf(program, file);
    return NULL;
}
