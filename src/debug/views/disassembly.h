/* Instructions as text. A build without Zydis shows their bytes only. */
#pragma once

#include "session/target.h"

typedef struct CodePlace {
    uint16_t cs;
    uint32_t eip, linear;
    bool code32;
} CodePlace;

typedef struct Disassembly {
    unsigned length; /* 0 where there is no RAM */
    Phrase address;  /* "0008:00001234" */
    Phrase text;     /* "call 0x00001280 <draw>" */
    Phrase line;     /* both, with the bytes between them */
    Phrase where;    /* "main+0x12 (menu.c:40)"; empty without a symbol */
} Disassembly;

/* Of what memory holds now. */
Disassembly debug_disassemble(const Target *target, CodePlace place);

CodePlace debug_next_place(const Cpu *cpu);
Disassembly debug_disassemble_next(const Target *target);
Phrase debug_place_address(CodePlace place);

static inline CodePlace step_place(const CpuStep *step)
{
    return (CodePlace){step->cs, step->eip, step->linear, step->code32};
}
