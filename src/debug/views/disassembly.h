/* Instructions as text. A build without Zydis shows their bytes only. */
#pragma once

#include "cpu/inspect.h"

typedef struct CodePlace {
    uint16_t cs;
    uint32_t eip, linear;
    bool code32;
} CodePlace;

typedef struct Disassembly {
    unsigned length; /* 0 where there is no RAM */
    Phrase address;  /* "0008:00001234" */
    Phrase text;     /* "mov eax, [esi]" */
    Phrase line;     /* both, with the bytes between them */
} Disassembly;

/* Of what memory holds now. */
Disassembly debug_disassemble(const Cpu *cpu, CodePlace place);

CodePlace debug_next_place(const Cpu *cpu);
Disassembly debug_disassemble_next(const Cpu *cpu);

static inline CodePlace step_place(const CpuStep *step)
{
    return (CodePlace){step->cs, step->eip, step->linear, step->code32};
}
