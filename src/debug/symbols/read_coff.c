/* DJGPP's COFF executables, with or without their DOS stub. Offsets count from after the stub. */
#include <stdlib.h>

#include "base/alloc.h"
#include "debug/symbols/elf32.h"
#include "debug/symbols/readers.h"

enum { COFF_386 = 0x14C, COFF_SECTION_CODE = 0x20, COFF_SECTION_DATA = 0x40 | 0x80 };
enum { COFF_EXTERNAL = 2, COFF_STATIC = 3, COFF_LABEL = 6 };

typedef struct CoffHeader {
    uint16_t magic, section_count;
    uint32_t time, symbols, symbol_count;
    uint16_t optional_header_bytes, flags;
} CoffHeader;

typedef struct CoffSection {
    char name[8]; /* or a slash and a decimal offset into the string table */
    uint32_t physical, address, size, offset, relocations, lines;
    uint16_t relocation_count, line_count;
    uint32_t flags;
} CoffSection;

typedef struct __attribute__((packed)) CoffSymbol {
    char name[8]; /* or four zeros and an offset into the string table */
    uint32_t value;
    uint16_t section, type; /* sections count from 1 */
    uint8_t storage, auxiliary_count;
} CoffSymbol;

typedef struct CoffFile {
    Bytes all, sections, symbols, strings;
} CoffFile;

static CoffSection section_at(const CoffFile *coff, size_t index)
{
    CoffSection section = {0};
    if (index < coff->sections.size / sizeof section)
        memcpy(&section, coff->sections.data + index * sizeof section, sizeof section);
    return section;
}

static void read_symbols(GuestProgram *program, const CoffFile *coff)
{
    CoffSymbol entry;
    for (size_t at = 0; at < coff->symbols.size; at += sizeof entry * (1 + entry.auxiliary_count)) {
        memcpy(&entry, coff->symbols.data + at, sizeof entry);
        CoffSection section = section_at(coff, (size_t)entry.section - 1);
        if (!(section.flags & (COFF_SECTION_CODE | COFF_SECTION_DATA)) ||
            (entry.storage != COFF_EXTERNAL && entry.storage != COFF_STATIC &&
             entry.storage != COFF_LABEL))
            continue;
        bool is_short = load_le32(entry.name);
        const char *name =
            is_short ? entry.name : table_string(coff->strings, load_le32(entry.name + 4));
        size_t length = is_short ? strnlen(name, sizeof entry.name) : strlen(name);
        bool is_from_c = *name == '_';
        ProgramSymbol symbol = {.address = entry.value,
                                .end = (uint64_t)section.address + section.size,
                                .is_code = section.flags & COFF_SECTION_CODE};
        program_add_symbol(program, symbol, name + is_from_c, length - is_from_c);
    }
}

/* libdw reads only ELF, so this appends an ELF section table that points at the DWARF sections. */
static void read_lines(GuestProgram *program, const CoffFile *coff)
{
    enum { MAX_SECTIONS = 32 };
    uint32_t start = sizeof(ElfHeader);
    ElfSection sections[MAX_SECTIONS] = {
        {0},
        {.type = ELF_SECTION_STRINGS,
         .offset = start + (uint32_t)(coff->strings.data - coff->all.data),
         .size = (uint32_t)coff->strings.size},
    };
    uint16_t count = 2;
    for (size_t i = 0; i < coff->sections.size / sizeof(CoffSection) && count < MAX_SECTIONS; i++) {
        CoffSection section = section_at(coff, i);
        section.name[sizeof section.name - 1] = 0;
        uint32_t name = *section.name == '/' ? (uint32_t)strtoul(section.name + 1, NULL, 10) : 0;
        if (name && strncmp(table_string(coff->strings, name), ".debug_", strlen(".debug_")) == 0)
            sections[count++] = (ElfSection){
                name, ELF_SECTION_PROGRAM, .offset = start + section.offset, .size = section.size};
    }
    if (count == 2)
        return;
    ElfHeader header = {{0x7F, 'E', 'L', 'F'},
                        ELF_CLASS_32,
                        ELF_LITTLE_ENDIAN,
                        .ident_version = 1,
                        .type = ELF_EXECUTABLE,
                        .machine = ELF_386,
                        .version = 1,
                        .section_headers = (start + (uint32_t)coff->all.size + 3) & ~3u,
                        .header_bytes = sizeof header,
                        .section_header_bytes = sizeof(ElfSection),
                        .section_count = count,
                        .section_names = 1};
    Bytes elf = {.size = header.section_headers + sizeof sections};
    elf.data = alloc_zeroed(elf.size);
    memcpy(elf.data, &header, sizeof header);
    memcpy(elf.data + start, coff->all.data, coff->all.size);
    memcpy(elf.data + header.section_headers, sections, sizeof sections);
    program_read_dwarf(program, elf);
    free(elf.data);
}

static Bytes after_stub(Bytes file)
{
    enum { PAGE_BYTES_OF_MZ = 512 };
    if (file.size < 6 || *file.data != 'M')
        return file;
    size_t in_last_page = load_le16(file.data + 2), pages = load_le16(file.data + 4);
    size_t stub = (pages - (in_last_page != 0)) * PAGE_BYTES_OF_MZ + in_last_page;
    return file_part(file, stub, file.size - stub);
}

const char *program_read_coff(GuestProgram *program, Bytes file)
{
    CoffFile coff = {.all = after_stub(file)};
    CoffHeader header;
    if (coff.all.size < sizeof header || load_le16(coff.all.data) != COFF_386)
        return "is not a DJGPP program; for one from Watcom, give the map that `option map` writes";
    memcpy(&header, coff.all.data, sizeof header);
    if (!header.optional_header_bytes)
        return "is an object file; give the linked program";
    if (!header.symbol_count)
        return NULL;
    uint64_t symbol_bytes = (uint64_t)header.symbol_count * sizeof(CoffSymbol);
    uint64_t strings = header.symbols + symbol_bytes;
    coff.sections = file_part(coff.all, sizeof header + header.optional_header_bytes,
                              header.section_count * sizeof(CoffSection));
    coff.symbols = file_part(coff.all, header.symbols, symbol_bytes);
    if (!coff.sections.size || !coff.symbols.size)
        return "is cut short";
    coff.strings = file_part(coff.all, strings, coff.all.size - strings);

    for (size_t i = 0; i < header.section_count; i++) {
        CoffSection section = section_at(&coff, i);
        if (section.flags & COFF_SECTION_CODE)
            program_add_code(program, section.address,
                             file_part(coff.all, section.offset, section.size));
    }
    read_symbols(program, &coff);
    read_lines(program, &coff);
    return NULL;
}
