/*
 * The names of the guest's code and data, from all the symbol files of a session. DOS loads
 * programs when and where it likes, so a file's names apply only while its program is found in
 * memory. Nothing here changes a run, and NULL stands for no files.
 */
#pragma once

#include "base/log.h"
#include "debug/views/disassembly.h"

Symbols *symbols_create(void);
/* `argument` is FILE or FILE@BASE. */
bool symbols_load(Symbols *symbols, const char *argument, Log *log, Error *error);
/* The demo's symbols if the machine has no disk of its own to boot, and otherwise NULL. */
Symbols *symbols_built_in(const Config *config);
void symbols_destroy(Symbols *symbols);

/* Looks for programs around an address at which the CPU executes, and drops any that has gone. */
void symbols_update(Symbols *symbols, const Cpu *cpu, uint32_t linear);
/*
 * The same, but free unless the place is the target of a far jump that has not been seen. Every
 * program is entered by one, so a caller that passes each instruction misses none. Returns
 * whether a program may have moved.
 */
bool symbols_watch(Symbols *symbols, const Cpu *cpu, CodePlace place);
/* Looks in all of memory for the programs that are not placed. It takes tens of milliseconds. */
void symbols_search(Symbols *symbols, const Cpu *cpu);

/* Changes whenever a program is found or dropped. */
uint32_t symbols_generation(const Symbols *symbols);

/* What lies at a linear address. The strings last as long as the Symbols. */
typedef struct SymbolPlace {
    const char *name; /* NULL if there is no symbol */
    const char *file; /* NULL without line information */
    uint32_t start, size, line;
} SymbolPlace;

SymbolPlace symbols_at(const Symbols *symbols, uint32_t linear);

/* "draw+0x1A", and "draw+0x1A (cave.c:120)". Both are empty if there is no symbol. */
Phrase symbols_name(SymbolPlace place, uint32_t linear);
Phrase symbols_name_and_line(SymbolPlace place, uint32_t linear);

/* An address in a symbol file, which stays valid wherever the program is loaded. */
typedef struct SymbolAddress {
    unsigned file, object;
    uint32_t address;
} SymbolAddress;

/* `name` is a symbol or FILE:LINE. */
bool symbols_find(const Symbols *symbols, const char *name, SymbolAddress *found);
/* False while the program is not placed. */
bool symbols_linear(const Symbols *symbols, SymbolAddress address, uint32_t *linear);

typedef struct SymbolFileStatus {
    const char *path;
    size_t symbols, lines;
    bool is_built_in;
    bool is_placed, was_placed; /* now, and at any time */
    uint32_t base;
} SymbolFileStatus;

/* False past the last file. */
bool symbols_file_status(const Symbols *symbols, size_t index, SymbolFileStatus *status);
