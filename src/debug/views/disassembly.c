#include "debug/views/disassembly.h"

#ifdef HAVE_ZYDIS
#include <Zydis/Zydis.h>

/* Returns the length, or 0 if the bytes are no instruction. */
static unsigned translate(const uint8_t *bytes, size_t available, CodePlace place, Phrase *text)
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
    return insn.length;
}
#else
static unsigned translate(const uint8_t *bytes, size_t available, CodePlace place, Phrase *text)
{
    Insn insn;
    *text = phrase("(built without Zydis)");
    return decode(&insn, bytes, (unsigned)available, place.code32 ? MODE_CODE32 : 0) ? insn.length
                                                                                     : 0;
}
#endif

Disassembly debug_disassemble(const Cpu *cpu, CodePlace place)
{
    uint8_t bytes[MAX_INSN_BYTES];
    size_t available = cpu_peek(cpu, place.linear, bytes, sizeof bytes);
    Disassembly result = {.address =
                              phrase("%04X:%0*X", place.cs, place.code32 ? 8 : 4, place.eip)};
    result.length = translate(bytes, available, place, &result.text);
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

Disassembly debug_disassemble_next(const Cpu *cpu)
{
    return debug_disassemble(cpu, debug_next_place(cpu));
}
