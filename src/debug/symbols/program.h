/*
 * What a symbol file says about one guest program. Addresses are the linker's; where the program
 * lies in the guest's memory is placement.h's business.
 */
#pragma once

#include "base/error.h"
#include "base/file.h"

/* An LE executable has several objects, which load independently. Other formats have one. */
enum { PROGRAM_MAX_OBJECTS = 16 };
enum { PROBE_BYTES = 16, MAX_PROBES = 16 };

typedef struct ProgramSymbol {
    char *name;
    uint32_t address;
    uint64_t end;
    uint8_t object;
    bool is_code;
    bool has_size; /* otherwise it ends where the next symbol begins, if that is sooner */
} ProgramSymbol;

/* A source line's code runs from this address to the next entry's. */
typedef struct ProgramLine {
    uint32_t address, file;
    uint32_t line; /* 0 where no line's code is */
} ProgramLine;

/* A few bytes of code, by which the program is recognised in memory. */
typedef struct CodeProbe {
    uint32_t address;
    uint8_t length, bytes[PROBE_BYTES];
} CodeProbe;

typedef struct CodeProbes {
    CodeProbe list[MAX_PROBES];
    unsigned count;
} CodeProbes;

typedef struct GuestProgram {
    ProgramSymbol *symbols; /* sorted by object, then address */
    size_t symbol_count;
    ProgramLine *lines; /* sorted by address */
    size_t line_count;
    char **files;
    size_t file_count;

    uint8_t code_object; /* the object with the most functions */
    uint32_t code_start, code_bytes;
    bool is_16_bit;
    CodeProbes probes;     /* none if the file holds no code */
    bool has_unread_lines; /* it has DWARF, and this build has no libdw */
} GuestProgram;

/*
 * Tells the format by the contents, which it may change. A zero byte must follow them. `path` is
 * for messages. Free the program even on failure.
 */
bool program_read(GuestProgram *program, Bytes contents, const char *path, Error *error);
void program_free(GuestProgram *program);

/* These return NULL if there is none. */
const ProgramSymbol *program_symbol_at(const GuestProgram *program, unsigned object,
                                       uint32_t address);
const ProgramLine *program_line_at(const GuestProgram *program, uint32_t address);
/* An exact match wins. After that, letter case and underscores at either end are ignored. */
const ProgramSymbol *program_find_symbol(const GuestProgram *program, const char *name);
/* The first code of that line, or of the next line that has any. `file` needs no folder. */
const ProgramLine *program_find_line(const GuestProgram *program, const char *file, uint32_t line);
