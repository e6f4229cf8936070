#include "debug/views/disassembly.h"

#include "debug/symbols/symbols.h"

#ifdef HAVE_ZYDIS
#include <Zydis/Zydis.h>

/* Names a jump's target, or a fixed address in 32-bit code, whose data and code share a base. */
static void add_operand_name(const ZydisDecodedInstruction *insn,
                             const ZydisDecodedOperand *operand, CodePlace place,
                             const Symbols *symbols, Phrase *text)
{
    ZyanU64 offset;
    uint32_t base = place.linear - place.eip;
    if (operand->type == ZYDIS_OPERAND_TYPE_POINTER && base == place.cs * 16u)
        offset = operand->ptr.segment * 16u + operand->ptr.offset - base;
    else if ((operand->type == ZYDIS_OPERAND_TYPE_MEMORY && !place.code32) ||
             !ZYAN_SUCCESS(ZydisCalcAbsoluteAddress(insn, operand, place.eip, &offset)))
        return;
    uint32_t linear = base + (uint32_t)offset;
    SymbolPlace symbol = symbols_at(symbols, linear);
    if (symbol.name)
        phrase_add(text, " <%s>", symbols_name(symbol, linear).text);
}

/* Returns the length, or 0 if the bytes are no instruction. */
static unsigned translate(const uint8_t *bytes, size_t available, CodePlace place,
                          const Symbols *symbols, Phrase *text)
{
    ZydisDecoder decoder;
    ZydisFormatter formatter;
    ZydisDecodedInstruction insn;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
    ZydisDecoderInit(&decoder,
                     place.code32 ? ZYDIS_MACHINE_MODE_LEGACY_32 : ZYDIS_MACHINE_MODE_LEGACY_16,
                     place.code32 ? ZYDIS_STACK_WIDTH_32 : ZYDIS_STACK_WIDTH_16);
    ZydisFormatterInit(&formatter, ZYDIS_FORMATTER_STYLE_INTEL);
    if (!ZYAN_SUCCESS(ZydisDecoderDecodeFull(&decoder, bytes, available, &insn, operands)))
        return 0;
    /* With one operand, no register tells its size. */
    ZydisFormatterSetProperty(&formatter, ZYDIS_FORMATTER_PROP_FORCE_SIZE,
                              insn.operand_count_visible == 1);
    ZydisFormatterFormatInstruction(&formatter, &insn, operands, insn.operand_count_visible,
                                    text->text, sizeof text->text, place.eip, NULL);
    for (unsigned i = 0; i < insn.operand_count_visible; i++)
        add_operand_name(&insn, &operands[i], place, symbols, text);
    return insn.length;
}
#else
static unsigned translate(const uint8_t *bytes, size_t available, CodePlace place,
                          UNUSED const Symbols *symbols, Phrase *text)
{
    Insn insn;
    *text = phrase("(built without Zydis)");
    return cpu_decode(&insn, bytes, (unsigned)available, place.code32 ? MODE_CODE32 : 0)
               ? insn.length
               : 0;
}
#endif

Phrase debug_place_address(CodePlace place)
{
    return phrase("%04X:%0*X", place.cs, place.code32 ? 8 : 4, place.eip);
}

Disassembly debug_disassemble(const Target *target, CodePlace place)
{
    uint8_t bytes[MAX_INSN_BYTES];
    size_t available = cpu_peek(target_cpu(target), place.linear, bytes, sizeof bytes);
    Disassembly result = {
        .address = debug_place_address(place),
        .where = symbols_name_and_line(symbols_at(target->symbols, place.linear), place.linear)};
    result.length = translate(bytes, available, place, target->symbols, &result.text);
    if (!result.length) {
        result.length = available != 0;
        result.text = phrase(available ? "(no instruction)" : "(no RAM)");
    }
    Phrase hex = {""};
    for (unsigned i = 0; i < result.length; i++)
        phrase_add(&hex, "%02X", bytes[i]);
    result.line = phrase("%s  %-16s %s", result.address.text, hex.text, result.text.text);
    return result;
}

CodePlace debug_next_place(const Cpu *cpu)
{
    CpuRegisters registers = cpu_registers(cpu);
    return (CodePlace){registers.selectors[CS], registers.eip, registers.bases[CS] + registers.eip,
                       registers.code32};
}

Disassembly debug_disassemble_next(const Target *target)
{
    return debug_disassemble(target, debug_next_place(target_cpu(target)));
}
