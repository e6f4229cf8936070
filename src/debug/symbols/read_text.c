/* The two text formats: the Watcom linker's map, and the output of nm. */
#include <stdlib.h>
#include <strings.h>

#include "debug/symbols/readers.h"

#define HEX_DIGITS "0123456789abcdefABCDEF"
#define BLANKS     " \t"

/* NULL at the end. Blank lines and a line's outer blanks are skipped. */
static char *next_line(char **text)
{
    char *line = *text + strspn(*text, BLANKS "\r\n"), *end = line + strcspn(line, "\r\n");
    *text = end + (*end != 0);
    while (end > line && strchr(BLANKS, end[-1]))
        end--;
    *end = 0;
    return *line ? line : NULL;
}

/* Returns the number of digits, or 0 if there is no number that fits 32 bits. */
static size_t take_hex(const char **at, uint32_t *value)
{
    size_t digits = strspn(*at, HEX_DIGITS);
    unsigned long long wide = strtoull(*at, NULL, 16);
    *value = (uint32_t)wide;
    *at += digits;
    return wide <= UINT32_MAX ? digits : 0;
}

static bool take_blanks(const char **at)
{
    size_t blanks = strspn(*at, BLANKS);
    *at += blanks;
    return blanks;
}

/* "ADDRESS [SIZE] TYPE NAME". With -l, a tab and the source line follow. */
static bool read_nm_line(GuestProgram *program, const char *line)
{
    enum { LONGEST_LAST_SYMBOL = 0x10000 };
    uint32_t address, size = 0;
    if (take_hex(&line, &address) < 4 || !take_blanks(&line))
        return false;
    if (strspn(line, HEX_DIGITS) > 1 && (!take_hex(&line, &size) || !take_blanks(&line)))
        return false;
    char type = *line++;
    if (!type || !take_blanks(&line))
        return false;
    ProgramSymbol symbol = {.address = address,
                            .end = (uint64_t)address + (size ? size : LONGEST_LAST_SYMBOL),
                            .is_code = strchr("TtWw", type) != NULL,
                            .has_size = size};
    if (symbol.is_code || strchr("BbDdRrVv", type))
        program_add_symbol(program, symbol, line, strcspn(line, "\t"));
    return true;
}

const char *program_read_nm(GuestProgram *program, char *text)
{
    bool is_nm = false;
    for (const char *line; (line = next_line(&text));)
        is_nm |= read_nm_line(program, line);
    return is_nm ? NULL : "is not a Watcom map, an ELF or COFF file, or the output of nm";
}

enum { MAX_SEGMENTS = 4096 };

typedef struct MapReader {
    GuestProgram *program;
    ProgramSymbol segments[MAX_SEGMENTS]; /* without names */
    size_t segment_count;
} MapReader;

/* 0001:00000010 is an LE object and an offset; 0048:005e is a real-mode paragraph and an offset. */
static bool take_map_address(MapReader *reader, const char **at, ProgramSymbol *to)
{
    uint32_t segment, offset;
    size_t digits = take_hex(at, &segment) == 4 && *(*at)++ == ':' ? take_hex(at, &offset) : 0;
    if (digits == 4)
        *to = (ProgramSymbol){.address = segment * 16 + offset};
    else if (digits == 8 && segment < PROGRAM_MAX_OBJECTS)
        *to = (ProgramSymbol){.address = offset, .object = (uint8_t)segment};
    else
        return false;
    if (!reader->segment_count)
        reader->program->is_16_bit = digits == 4;
    return true;
}

/* "NAME CLASS GROUP ADDRESS SIZE". The class of a code segment ends in CODE. */
static void read_segment(MapReader *reader, const char *line)
{
    const char *at = line;
    bool is_code = false;
    for (int column = 0; column < 3; column++) {
        size_t length = strcspn(at, BLANKS);
        at += length;
        is_code |= column == 1 && length >= 4 && strncasecmp(at - 4, "CODE", 4) == 0;
        take_blanks(&at);
    }
    ProgramSymbol segment;
    uint32_t size;
    if (reader->segment_count == MAX_SEGMENTS || !take_map_address(reader, &at, &segment) ||
        !take_blanks(&at) || !take_hex(&at, &size) || !size)
        return;
    segment.end = (uint64_t)segment.address + size;
    segment.is_code = is_code;
    reader->segments[reader->segment_count++] = segment;
}

/* "ADDRESS[MARK] NAME". The compiler adds _ after a function's name, and before a variable's. */
static void read_map_symbol(MapReader *reader, const char *line)
{
    ProgramSymbol symbol;
    if (!take_map_address(reader, &line, &symbol))
        return;
    line += strspn(line, "*+s");
    if (!take_blanks(&line))
        return;
    for (size_t i = 0; i < reader->segment_count && !symbol.end; i++) {
        const ProgramSymbol *segment = &reader->segments[i];
        if (segment->object == symbol.object && segment->address <= symbol.address &&
            symbol.address < segment->end) {
            symbol.end = segment->end;
            symbol.is_code = segment->is_code;
        }
    }
    line += !symbol.is_code && *line == '_';
    size_t length = strlen(line);
    length -= symbol.is_code && length > 1 && line[length - 1] == '_';
    program_add_symbol(reader->program, symbol, line, length);
}

const char *program_read_watcom_map(GuestProgram *program, char *text)
{
    MapReader reader = {.program = program};
    void (*read_line)(MapReader * reader, const char *line) = NULL;
    for (const char *line; (line = next_line(&text));) {
        /* Each part of the map has its title in a box. */
        if (*line == '|')
            read_line = strstr(line, " Memory Map ")   ? read_map_symbol
                        : strstr(line, "   Segments ") ? read_segment
                                                       : NULL;
        else if (read_line)
            read_line(&reader, line);
    }
    return reader.segment_count ? NULL : "is a map without the Watcom linker's table of segments";
}
