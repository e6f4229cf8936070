#include "debug/symbols/program.h"

#include <stdlib.h>
#include <strings.h>

#include "base/alloc.h"
#include "base/prose.h"
#include "debug/symbols/readers.h"

/* Only this much of a program's code is matched against memory. */
enum { MAX_CODE_BYTES = 4 << 20 };
enum { MAX_NAME_BYTES = 200, MIN_DISTINCT_PROBE_BYTES = 6 };

/* Makes room for one more element. The capacity is the next power of two. */
static void *grown(void *array, size_t count, size_t element_bytes)
{
    return count & (count - 1) ? array : alloc_resize(array, MAX(2 * count, 1) * element_bytes);
}

static char *printable_copy(const char *text, size_t length)
{
    char *copy = alloc_printf("%.*s", (int)length, text);
    keep_printable(copy);
    return copy;
}

void program_add_symbol(GuestProgram *program, ProgramSymbol symbol, const char *name,
                        size_t length)
{
    /* Names such as .text and .L5 are sections and the assembler's own labels. */
    if (!length || *name == '.' || symbol.end <= symbol.address)
        return;
    symbol.name = printable_copy(name, MIN(length, MAX_NAME_BYTES));
    symbol.end = MIN(symbol.end, UINT64_C(1) << 32);
    program->symbols = grown(program->symbols, program->symbol_count, sizeof symbol);
    program->symbols[program->symbol_count++] = symbol;
}

void program_add_line(GuestProgram *program, uint32_t address, const char *file, uint32_t line)
{
    /* Rows come one compilation unit after another, so a repeated file is a recent one. */
    enum { RECENT_FILES = 32 };
    char *name = printable_copy(file, strnlen(file, MAX_NAME_BYTES));
    size_t index = program->file_count;
    for (size_t i = index - MIN(index, RECENT_FILES); i < program->file_count; i++)
        index = strcmp(program->files[i], name) == 0 ? i : index;
    if (index == program->file_count) {
        program->files = grown(program->files, index, sizeof name);
        program->files[program->file_count++] = name;
    } else {
        free(name);
    }
    /* Of several rows at one address, only the last has any code. */
    if (program->line_count && program->lines[program->line_count - 1].address == address)
        program->line_count--;
    else
        program->lines = grown(program->lines, program->line_count, sizeof *program->lines);
    program->lines[program->line_count++] = (ProgramLine){address, (uint32_t)index, line};
}

/* Padding would match in too many places. */
static bool is_distinctive(const uint8_t *bytes)
{
    unsigned distinct = 0;
    for (size_t i = 0; i < PROBE_BYTES; i++)
        distinct += !memchr(bytes, bytes[i], i);
    return distinct >= MIN_DISTINCT_PROBE_BYTES;
}

void program_add_code(GuestProgram *program, uint32_t address, Bytes code)
{
    size_t size = MIN(code.size, MAX_CODE_BYTES), stride = MAX(size / MAX_PROBES, PROBE_BYTES);
    if (size <= program->code_bytes)
        return;
    program->code_start = address;
    program->code_bytes = (uint32_t)size;
    CodeProbes *probes = &program->probes;
    probes->count = 0;
    for (size_t at = 0; at + PROBE_BYTES <= size && probes->count < MAX_PROBES;) {
        if (!is_distinctive(code.data + at)) {
            at += PROBE_BYTES;
            continue;
        }
        CodeProbe *probe = &probes->list[probes->count++];
        *probe = (CodeProbe){address + (uint32_t)at, PROBE_BYTES, {0}};
        memcpy(probe->bytes, code.data + at, PROBE_BYTES);
        at += stride;
    }
}

static uint64_t position_of(const ProgramSymbol *symbol)
{
    return (uint64_t)symbol->object << 32 | symbol->address;
}

/* Of several names for one address, the first is the one to show. */
static int by_position(const void *one, const void *other)
{
    const ProgramSymbol *a = one, *b = other;
    if (position_of(a) != position_of(b))
        return position_of(a) < position_of(b) ? -1 : 1;
    if (a->has_size != b->has_size)
        return b->has_size - a->has_size;
    int underscores = (int)strspn(a->name, "_") - (int)strspn(b->name, "_");
    return underscores ? underscores : strcmp(a->name, b->name);
}

static int by_address(const void *one, const void *other)
{
    const ProgramLine *a = one, *b = other;
    if (a->address != b->address)
        return a->address < b->address ? -1 : 1;
    return (a->line > b->line) - (a->line < b->line);
}

/* A label inside a function of known size, or one that NASM names `function.label`. */
static bool is_local_label(const ProgramSymbol *label, const ProgramSymbol *function)
{
    if (label->has_size || label->object != function->object || !function->is_code)
        return false;
    if (function->has_size)
        return label->address > function->address && label->address < function->end;
    size_t length = strlen(function->name);
    return strncmp(label->name, function->name, length) == 0 && label->name[length] == '.' &&
           !strchr(label->name + length + 1, '.');
}

static void sort_symbols(GuestProgram *program)
{
    ProgramSymbol *symbols = program->symbols;
    qsort(symbols, program->symbol_count, sizeof *symbols, by_position);
    size_t kept = 1;
    for (size_t i = 1; i < program->symbol_count; i++)
        if (is_local_label(&symbols[i], &symbols[kept - 1]))
            free(symbols[i].name);
        else
            symbols[kept++] = symbols[i];
    program->symbol_count = kept;

    for (size_t i = kept - 1; i-- > 0;) {
        const ProgramSymbol *next = &symbols[i + 1];
        if (!symbols[i].has_size && next->object == symbols[i].object)
            symbols[i].end = MIN(symbols[i].end,
                                 next->address == symbols[i].address ? next->end : next->address);
    }
}

/* For a file without code, the functions' addresses give the code's extent. */
static void find_code_extent(GuestProgram *program)
{
    const ProgramSymbol *symbols = program->symbols, *end = symbols + program->symbol_count;
    size_t functions[PROGRAM_MAX_OBJECTS] = {0};
    for (const ProgramSymbol *symbol = symbols; symbol < end; symbol++)
        if ((functions[symbol->object] += symbol->is_code) > functions[program->code_object])
            program->code_object = symbol->object;
    for (const ProgramSymbol *symbol = symbols; symbol < end; symbol++) {
        if (!symbol->is_code || symbol->object != program->code_object)
            continue;
        if (!program->code_bytes)
            program->code_start = symbol->address;
        if (symbol->address - program->code_start < MAX_CODE_BYTES)
            program->code_bytes = (uint32_t)MIN(symbol->end - program->code_start, MAX_CODE_BYTES);
    }
}

static bool begins_with(Bytes contents, const char *magic)
{
    return strncmp((const char *)contents.data, magic, strlen(magic)) == 0;
}

/* A Windows shell redirects text as UTF-16. The names in these formats are ASCII. */
static char *as_text(Bytes contents)
{
    char *text = (char *)contents.data;
    if (!begins_with(contents, "\xFF\xFE"))
        return text + byte_order_mark_bytes(text);
    size_t length = contents.size / 2 - 1;
    for (size_t i = 0; i < length; i++)
        text[i] = (char)(text[2 * i + 3] ? '?' : text[2 * i + 2]);
    text[length] = 0;
    return text;
}

static const char *read_any_format(GuestProgram *program, Bytes contents)
{
    if (begins_with(contents, "\177ELF"))
        return program_read_elf(program, contents);
    if (begins_with(contents, "MZ") || begins_with(contents, "\x4C\x01"))
        return program_read_coff(program, contents);
    char *text = as_text(contents);
    return strstr(text, "Memory Map") ? program_read_watcom_map(program, text)
                                      : program_read_nm(program, text);
}

bool program_read(GuestProgram *program, Bytes contents, const char *path, Error *error)
{
    *program = (GuestProgram){0};
    const char *fault = read_any_format(program, contents);
    if (fault || !program->symbol_count)
        return error_set(error, "%s: %s", path, fault ? fault : "has no symbols; is it stripped?");
    sort_symbols(program);
    if (program->line_count)
        qsort(program->lines, program->line_count, sizeof *program->lines, by_address);
    if (!program->code_bytes)
        find_code_extent(program);
    return true;
}

void program_free(GuestProgram *program)
{
    for (size_t i = 0; i < program->symbol_count; i++)
        free(program->symbols[i].name);
    for (size_t i = 0; i < program->file_count; i++)
        free(program->files[i]);
    free(program->symbols);
    free(program->files);
    free(program->lines);
}

/* The index of the first symbol at or after the position. */
static size_t first_symbol_from(const GuestProgram *program, uint64_t position)
{
    size_t low = 0, high = program->symbol_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (position_of(&program->symbols[middle]) < position)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const ProgramSymbol *program_symbol_at(const GuestProgram *program, unsigned object,
                                       uint32_t address)
{
    size_t after = first_symbol_from(program, ((uint64_t)object << 32 | address) + 1);
    if (!after)
        return NULL;
    const ProgramSymbol *symbol =
        &program->symbols[first_symbol_from(program, position_of(&program->symbols[after - 1]))];
    return symbol->object == object && address < symbol->end ? symbol : NULL;
}

const ProgramLine *program_line_at(const GuestProgram *program, uint32_t address)
{
    size_t low = 0, high = program->line_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (program->lines[middle].address <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low && program->lines[low - 1].line ? &program->lines[low - 1] : NULL;
}

static size_t trim_underscores(const char **name)
{
    *name += strspn(*name, "_");
    size_t length = strlen(*name);
    while (length && (*name)[length - 1] == '_')
        length--;
    return length;
}

const ProgramSymbol *program_find_symbol(const GuestProgram *program, const char *name)
{
    const ProgramSymbol *similar = NULL;
    const char *wanted = name;
    size_t length = trim_underscores(&wanted);
    for (size_t i = 0; i < program->symbol_count; i++) {
        const char *other = program->symbols[i].name;
        if (strcmp(other, name) == 0)
            return &program->symbols[i];
        if (trim_underscores(&other) == length && strncasecmp(other, wanted, length) == 0 &&
            (!similar || strlen(program->symbols[i].name) < strlen(similar->name)))
            similar = &program->symbols[i];
    }
    return similar;
}

static bool path_ends_with(const char *path, const char *name)
{
    size_t length = strlen(path), name_length = strlen(name);
    return length >= name_length && strcasecmp(path + length - name_length, name) == 0 &&
           (length == name_length || strchr("/\\", path[length - name_length - 1]));
}

const ProgramLine *program_find_line(const GuestProgram *program, const char *file, uint32_t line)
{
    const ProgramLine *best = NULL;
    for (size_t i = 0; i < program->line_count; i++) {
        const ProgramLine *row = &program->lines[i];
        if (row->line >= MAX(line, 1) && (!best || row->line < best->line) &&
            path_ends_with(program->files[row->file], file))
            best = row;
    }
    return best;
}
