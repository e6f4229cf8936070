/* The parts of a little-endian ELF32 file that hold symbols, from the System V ABI. */
#pragma once

#include <stdint.h>

enum {
    ELF_CLASS_32 = 1,
    ELF_LITTLE_ENDIAN = 1,
    ELF_RELOCATABLE = 1,
    ELF_EXECUTABLE = 2,
    ELF_386 = 3
};
enum { ELF_SECTION_PROGRAM = 1, ELF_SECTION_SYMBOLS = 2, ELF_SECTION_STRINGS = 3 };
enum { ELF_FLAG_ALLOCATED = 2, ELF_FLAG_CODE = 4 };
enum { ELF_SYMBOL_UNTYPED, ELF_SYMBOL_OBJECT, ELF_SYMBOL_FUNCTION };

typedef struct ElfHeader {
    uint8_t magic[4], class, byte_order, ident_version, padding[9];
    uint16_t type, machine;
    uint32_t version, entry, program_headers, section_headers, flags;
    uint16_t header_bytes, program_header_bytes, program_header_count;
    uint16_t section_header_bytes, section_count, section_names;
} ElfHeader;

typedef struct ElfSection {
    uint32_t name, type, flags, address, offset, size, link, info, alignment, entry_bytes;
} ElfSection;

typedef struct ElfSymbol {
    uint32_t name, value, size;
    uint8_t info, other;
    uint16_t section;
} ElfSymbol;
