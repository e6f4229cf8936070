/* Symbol files: a Watcom map, nm's output, ELF with DWARF, and COFF. Each is then sought in RAM. */
#include <stdlib.h>

#include "base/alloc.h"
#include "debug/symbols/elf32.h"
#include "debug/symbols/placement.h"
#include "guest.h"

#define CODE "\x55\x89\xE5\x53\xE8\x07\x00\x00\x00\x5B\x5D\xC3\x90\x40\x41\x42\xC3"
/* A DWARF 2 line table for a.c, with one row at 0x1000. */
#define LINES                                                                                      \
    "\x2A\0\0\0\2\0\x17\0\0\0\1\1\xFB\x0E\x0A\0\1\1\1\1\0\0\0\1\0a.c\0\0\0\0\0"                    \
    "\0\5\2\0\x10\0\0\1\2\x11\0\1\1"
#define NAMES "\0main\0.debug_line"

static Machine *machine;

static void seed_elf(Seeds *seeds)
{
    struct {
        ElfHeader header;
        ElfSection sections[5];
        ElfSymbol symbol;
        char code[sizeof CODE], names[sizeof NAMES], lines[sizeof LINES];
    } elf = {.symbol = {1, 0x1000, 12, ELF_SYMBOL_FUNCTION, 0, 1}, CODE, NAMES, LINES};
#define AT(part) .offset = offsetof(__typeof__(elf), part), .size = sizeof elf.part
    elf.header = (ElfHeader){{0x7F, 'E', 'L', 'F'},
                             ELF_CLASS_32,
                             ELF_LITTLE_ENDIAN,
                             1,
                             .type = ELF_EXECUTABLE,
                             .machine = ELF_386,
                             .version = 1,
                             .section_headers = sizeof elf.header,
                             .section_header_bytes = sizeof(ElfSection),
                             .section_count = 5,
                             .section_names = 3};
    elf.sections[1] =
        (ElfSection){0, ELF_SECTION_PROGRAM, ELF_FLAG_ALLOCATED | ELF_FLAG_CODE, 0x1000, AT(code)};
    elf.sections[2] = (ElfSection){0, ELF_SECTION_SYMBOLS, AT(symbol), .link = 3};
    elf.sections[3] = (ElfSection){0, ELF_SECTION_STRINGS, AT(names)};
    elf.sections[4] = (ElfSection){6, ELF_SECTION_PROGRAM, AT(lines)};
    seed_begin(seeds);
    seed_put(seeds, &elf, sizeof elf);
}

static void seed_coff(Seeds *seeds)
{
    enum { CODE_AT = 104, LINES_AT = CODE_AT + sizeof CODE, SYMBOLS_AT = LINES_AT + sizeof LINES };
    static const uint32_t headers[CODE_AT / 4] = {
        0x2014C, 0,    SYMBOLS_AT,     1,           4,       0, 0,
        0,       0,    0x1000,         sizeof CODE, CODE_AT, 0, 0,
        0,       0x20, '/' | '6' << 8, 0,           0,       0, sizeof LINES,
        LINES_AT};
    static const char symbol[18] = "_main\0\0\0\0\x10\0\0\1\0\0\0\2";
    seed_begin(seeds);
    seed_put(seeds, "MZ\x08\0\1\0\0", 8);
    seed_put(seeds, headers, sizeof headers);
    seed_put(seeds, CODE, sizeof CODE);
    seed_put(seeds, LINES, sizeof LINES);
    seed_put(seeds, symbol, sizeof symbol);
    seed_put(seeds, NAMES, sizeof NAMES);
}

static void prepare(Seeds *seeds)
{
    guest_prepare();
    machine = guest_until_exit();
    cpu_poke(machine_cpu(machine), 0x1000, (const uint8_t *)CODE, sizeof CODE);
    static const char *const texts[] = {
        "00001000 0000000c T main\r\n         U puts\n00001010 t helper\n00002000 B x\ta.c:3\n",
        ("|   Segments   |\n_TEXT CODE AUTO 0001:00000000 00000020\n"
         "_BSS BSS DGROUP 0002:00000000 00000010\n"
         "|   Memory Map   |\n0001:00000000  main_\n0001:00000010s helper_\n0002:00000004+ _x\n"),
        ("|   Segments   |\n_TEXT CODE AUTO 0000:0000 00000020\n"
         "|   Memory Map   |\n0001:0000* main_\n"),
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        seed_begin(seeds);
        seed_put(seeds, texts[i], strlen(texts[i]));
    }
    seed_elf(seeds);
    seed_coff(seeds);
}

static bool run(Bytes input)
{
    Bytes contents = {alloc_zeroed(input.size + 1), input.size};
    memcpy(contents.data, input.data, input.size);
    GuestProgram program;
    bool ok = program_read(&program, contents, "symbols", &(Error){0});
    free(contents.data);
    if (ok) {
        program_symbol_at(&program, program.code_object, 0x1004);
        program_line_at(&program, 0x1004);
        program_find_symbol(&program, "_MAIN");
        program_find_line(&program, "a.c", 1);
        placement_find(&program, machine_cpu(machine), 0x1000, 0x1004, &(ProgramPlacement){0});
    }
    program_free(&program);
    return ok;
}

const FuzzTarget fuzz_symbols = {prepare, run, .max_bytes = 4096, .quick_runs = 2000};
