/* What differs between revisions of the z486. A profile is a set of these rules. */
#pragma once

#include "cpu/cpu.h"

typedef enum {
    RULE_L2 = 1 << 0,        /* without it, every access costs what an L2 hit does */
    RULE_WIDE_FILL = 1 << 1, /* a line crosses the bus in one beat, and is then written to the L1 */
    RULE_PORTS_WAIT = 1 << 2,   /* for an empty store queue */
    RULE_EARLY_LOADS = 1 << 3,  /* the load pipe: see load_pipe.c */
    RULE_EARLY_TLB = 1 << 4,    /* it has a direct-mapped TLB of its own */
    RULE_FAST_RMW = 1 << 5,     /* ALU operations on memory use it too */
    RULE_RMW_REREAD = 1 << 6,   /* if it refuses one, the operand is read more than once */
    RULE_SPLIT_EA = 1 << 7,     /* base, index and displacement together take a second D2 clock */
    RULE_LOAD_BYPASS = 1 << 8,  /* the result of a POP or of a short MOV is forwarded as data */
    RULE_SHIFT_BYPASS = 1 << 9, /* a shift holds up only its direct successor */
    RULE_SHIFT_PRESTART = 1 << 10, /* ALU with a constant is launched early after one */
    RULE_FAST_NOP = 1 << 11,
    RULE_FAST_STOS = 1 << 12,      /* REP STOS has a shorter loop */
    RULE_REP_INTERRUPT = 1 << 13,  /* an interrupt can come within a REP */
    RULE_LITERAL_WINDOW = 1 << 14, /* literals that come after D1 take D2 a clock to capture */
    RULES_ALL = (1 << 15) - 1,

    /* No revision has these. They tell what a change would gain: see cpu_params. */
    RULE_WIDE_DECODE = 1 << 15,
    RULE_PREDICT_JUMPS = 1 << 16,
    RULE_NO_INTERLOCKS = 1 << 17,
    RULE_ONE_STEP = 1 << 18,
    RULE_X87_DIRECT = 1 << 19,
    RULE_X87_ONE_STEP = 1 << 20,
} RtlRule;

typedef uint32_t RtlRules;

RtlRules cpu_rules_of(const CpuConfig *config);
