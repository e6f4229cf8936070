#include "debug/views/code.h"

#include "debug/symbols/symbols.h"
#include "debug/views/disassembly.h"

enum { ROW_BYTES = 16 };

void view_memory(const Cpu *cpu, uint32_t address, uint32_t bytes, FILE *out)
{
    for (uint32_t row = 0; row < bytes; row += ROW_BYTES) {
        Phrase hex = {""}, text = {""};
        for (uint32_t at = row; at < MIN(row + ROW_BYTES, bytes); at++) {
            uint8_t byte = 0;
            phrase_add(&hex, " %s",
                       cpu_peek(cpu, address + at, &byte, 1) ? phrase("%02X", byte).text : "--");
            phrase_add(&text, "%c", byte >= ' ' && byte <= '~' ? byte : '.');
        }
        fprintf(out, "%08X %-*s  %s\n", address + row, 3 * ROW_BYTES, hex.text, text.text);
    }
}

void view_code(const Target *target, uint32_t address, uint32_t count, FILE *out)
{
    CodePlace place = debug_next_place(target_cpu(target));
    SymbolPlace before = {0};
    uint32_t next = place.linear;
    place.eip += address - next;
    place.linear = address;
    /* Out of the code segment's reach, it gets a real-mode address of its own. */
    if (!place.code32 && place.eip > UINT16_MAX) {
        place.cs = (uint16_t)(address >> 4 & 0xF000);
        place.eip = address - ((uint32_t)place.cs << 4);
    }
    for (unsigned length = 1; count && length; count--) {
        Disassembly code = debug_disassemble(target, place);
        SymbolPlace symbol = symbols_at(target->symbols, place.linear);
        if (symbol.name && (symbol.name != before.name || symbol.line != before.line))
            fprintf(out, "%s:\n", code.where.text);
        before = symbol;
        fprintf(out, "%s %s\n", place.linear == next ? ">" : " ", code.line.text);
        length = code.length;
        place.eip += length;
        place.linear += length;
    }
}
