#include "debug/symbols/symbols.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "debug/symbols/placement.h"

enum { MAX_FILE_BYTES = 256 << 20, SEEN_TARGET_BITS = 12 };

/* roms/demo/demo.sym, which the build turns into C. */
extern const uint8_t demo_symbols[];
extern const size_t demo_symbols_bytes;

typedef struct SymbolFile {
    char *path;
    GuestProgram program;
    ProgramPlacement placement;
    bool has_given_base, is_built_in, was_placed;
} SymbolFile;

struct Symbols {
    SymbolFile *files;
    size_t count;
    uint32_t generation;
    uint16_t cs;                                  /* of the last step watched */
    uint64_t seen_targets[1 << SEEN_TARGET_BITS]; /* hashes of an address and the code there */
};

Symbols *symbols_create(void)
{
    return alloc_zeroed(sizeof(Symbols));
}

void symbols_destroy(Symbols *symbols)
{
    if (!symbols)
        return;
    for (size_t i = 0; i < symbols->count; i++) {
        free(symbols->files[i].path);
        program_free(&symbols->files[i].program);
    }
    free(symbols->files);
    free(symbols);
}

/* Frees the contents. NULL on failure. */
static SymbolFile *add_file(Symbols *symbols, const char *path, Bytes contents, Error *error)
{
    GuestProgram program;
    bool ok = program_read(&program, contents, path, error);
    free(contents.data);
    if (!ok) {
        program_free(&program);
        return NULL;
    }
    symbols->files = alloc_resize(symbols->files, (symbols->count + 1) * sizeof(SymbolFile));
    SymbolFile *file = &symbols->files[symbols->count++];
    *file = (SymbolFile){.path = alloc_string(path), .program = program};
    keep_printable(file->path);
    return file;
}

Symbols *symbols_built_in(const Config *config)
{
    if (*config->disk || *config->floppy)
        return NULL;
    Symbols *symbols = symbols_create();
    Bytes text = {alloc_zeroed(demo_symbols_bytes + 1), demo_symbols_bytes};
    memcpy(text.data, demo_symbols, text.size);
    add_file(symbols, "the demo", text, &(Error){0})->is_built_in = true;
    return symbols;
}

/* Decimal, hexadecimal after 0x, or a real-mode SEGMENT:OFFSET. */
static bool parse_base(const char *text, uint32_t *base)
{
    char *end;
    bool is_far = strchr(text, ':'), is_hex = *text == '0' && (text[1] | ' ') == 'x';
    unsigned long long value = strtoull(text, &end, is_far || is_hex ? 16 : 10);
    if (is_far && end > text && *end == ':' && value <= UINT16_MAX)
        value = value * 16 + strtoull(text = end + 1, &end, 16);
    *base = (uint32_t)value;
    return end > text && !*end && value <= UINT32_MAX;
}

bool symbols_load(Symbols *symbols, const char *argument, Log *log, Error *error)
{
    char *path = alloc_string(argument);
    char *at = file_size(path) ? NULL : strrchr(path, '@');
    uint32_t base = 0;
    bool has_base = at && parse_base(at + 1, &base);
    if (at)
        *at = 0;
    bool has_bad_base = at && !has_base && file_size(path);
    if (at && !has_base)
        *at = '@';

    Bytes contents;
    SymbolFile *file = NULL;
    if (has_bad_base)
        error_set(error, "%s: BASE must be an address, such as 0x170000 or 0A3C:0000", path);
    else if (file_read(path, MAX_FILE_BYTES, &contents, error))
        file = add_file(symbols, path, contents, error);
    if (file) {
        file->has_given_base = file->was_placed = has_base;
        file->placement.known = (uint32_t)has_base << file->program.code_object;
        file->placement.bases[file->program.code_object] = base;
        if (file->program.has_unread_lines)
            log_line(log, "%s: this build has no libdw, so it shows no source lines", file->path);
    }
    free(path);
    return file;
}

static void note_change(Symbols *symbols, SymbolFile *file)
{
    file->was_placed |= file->placement.known != 0;
    symbols->generation++;
    memset(symbols->seen_targets, 0, sizeof symbols->seen_targets);
}

/* How far the address lies outside the placed program's code. */
static uint32_t distance_to_code(const SymbolFile *file, uint32_t linear)
{
    const GuestProgram *program = &file->program;
    uint32_t offset = linear - file->placement.bases[program->code_object] - program->code_start;
    return offset < program->code_bytes ? 0 : MIN(offset - program->code_bytes + 1, -offset);
}

static void update_file(Symbols *symbols, SymbolFile *file, const Cpu *cpu, uint32_t linear)
{
    /* Code far away may run with other page tables, as DOS does under a DPMI host. */
    enum { NEAR_BYTES = 640 << 10 };
    const GuestProgram *program = &file->program;
    ProgramPlacement *placement = &file->placement;
    uint32_t distance = placement->known ? distance_to_code(file, linear) : UINT32_MAX;
    if (file->has_given_base) {
        if (!distance && placement->known == 1u << program->code_object)
            placement_find_data(program, cpu, placement);
        return;
    }
    if (distance < NEAR_BYTES && !placement_holds(program, cpu, placement)) {
        placement->known = 0;
        note_change(symbols, file);
    } else if (!distance) {
        return;
    }
    ProgramPlacement found;
    if (placement_find(program, cpu, linear, linear, &found)) {
        *placement = found;
        note_change(symbols, file);
    }
}

void symbols_update(Symbols *symbols, const Cpu *cpu, uint32_t linear)
{
    for (size_t i = 0; symbols && i < symbols->count; i++)
        update_file(symbols, &symbols->files[i], cpu, linear);
}

bool symbols_watch(Symbols *symbols, const Cpu *cpu, CodePlace place)
{
    if (!symbols || place.cs == symbols->cs)
        return false;
    symbols->cs = place.cs;
    /* Programs from one compiler start alike, so the hash covers more than their first bytes. */
    uint8_t code[64] = {0};
    cpu_peek(cpu, place.linear, code, sizeof code);
    uint64_t hash = place.linear;
    for (size_t at = 0; at < sizeof code; at += 8)
        hash = (hash ^ hash >> 32 ^ load_le64(code + at)) * UINT64_C(0x9E3779B97F4A7C15);
    uint64_t *seen = &symbols->seen_targets[hash >> (64 - SEEN_TARGET_BITS)];
    if (*seen == hash)
        return false;
    symbols_update(symbols, cpu, place.linear);
    *seen = hash;
    return true;
}

void symbols_search(Symbols *symbols, const Cpu *cpu)
{
    symbols_update(symbols, cpu, cpu_status(cpu).linear);
    for (size_t i = 0; symbols && i < symbols->count; i++) {
        SymbolFile *file = &symbols->files[i];
        if (!file->placement.known &&
            placement_find_anywhere(&file->program, cpu, &file->placement))
            note_change(symbols, file);
    }
}

uint32_t symbols_generation(const Symbols *symbols)
{
    return symbols ? symbols->generation : 0;
}

SymbolPlace symbols_at(const Symbols *symbols, uint32_t linear)
{
    for (size_t i = 0; symbols && i < symbols->count; i++) {
        const SymbolFile *file = &symbols->files[i];
        for (unsigned object = 0; file->placement.known >> object; object++) {
            uint32_t base = file->placement.bases[object];
            const ProgramSymbol *symbol =
                bit(file->placement.known, object)
                    ? program_symbol_at(&file->program, object, linear - base)
                    : NULL;
            if (!symbol)
                continue;
            const ProgramLine *line = program_line_at(&file->program, linear - base);
            return (SymbolPlace){symbol->name, line ? file->program.files[line->file] : NULL,
                                 base + symbol->address, (uint32_t)(symbol->end - symbol->address),
                                 line ? line->line : 0};
        }
    }
    return (SymbolPlace){0};
}

Phrase symbols_name(SymbolPlace place, uint32_t linear)
{
    Phrase text = phrase("%s", place.name ? place.name : "");
    if (place.name && linear != place.start)
        phrase_add(&text, "+0x%" PRIX32, linear - place.start);
    return text;
}

Phrase symbols_name_and_line(SymbolPlace place, uint32_t linear)
{
    Phrase text = symbols_name(place, linear);
    if (!place.file)
        return text;
    const char *slash = strrchr(place.file, '/');
    phrase_add(&text, " (%s:%" PRIu32 ")", slash ? slash + 1 : place.file, place.line);
    return text;
}

bool symbols_find(const Symbols *symbols, const char *name, SymbolAddress *found)
{
    const char *colon = strrchr(name, ':');
    Phrase source = phrase("%.*s", colon ? (int)(colon - name) : 0, name);
    char *end = NULL;
    unsigned long number = colon ? strtoul(colon + 1, &end, 10) : 0;
    bool is_line = number && number <= UINT32_MAX && !*end;
    for (unsigned i = 0; symbols && i < symbols->count; i++) {
        const GuestProgram *program = &symbols->files[i].program;
        const ProgramLine *line =
            is_line ? program_find_line(program, source.text, (uint32_t)number) : NULL;
        const ProgramSymbol *symbol = is_line ? NULL : program_find_symbol(program, name);
        if (line || symbol) {
            *found = line ? (SymbolAddress){i, 0, line->address}
                          : (SymbolAddress){i, symbol->object, symbol->address};
            return true;
        }
    }
    return false;
}

bool symbols_linear(const Symbols *symbols, SymbolAddress address, uint32_t *linear)
{
    const ProgramPlacement *placement = &symbols->files[address.file].placement;
    *linear = placement->bases[address.object] + address.address;
    return bit(placement->known, address.object);
}

bool symbols_file_status(const Symbols *symbols, size_t index, SymbolFileStatus *status)
{
    if (!symbols || index >= symbols->count)
        return false;
    const SymbolFile *file = &symbols->files[index];
    *status = (SymbolFileStatus){.path = file->path,
                                 .symbols = file->program.symbol_count,
                                 .lines = file->program.line_count,
                                 .is_built_in = file->is_built_in,
                                 .is_placed = file->placement.known,
                                 .was_placed = file->was_placed,
                                 .base = file->placement.bases[file->program.code_object]};
    return true;
}
