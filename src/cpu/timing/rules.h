/* What differs between revisions of the z486 and their surroundings. */
#pragma once

#include "cpu/cpu.h"

typedef struct RtlRules {
    bool has_l2;          /* otherwise every access costs what an L2 hit does */
    uint8_t fill_beats;   /* in which a line crosses the CPU bus */
    uint8_t fill_closes;  /* further clocks for which a fill keeps the data L1 shut */
    bool ports_wait;      /* for an empty store queue */
    bool early_loads;     /* read the L1 and the TLB as they issue */
    bool slow_three_part; /* base, index and displacement together take a second D2 clock */
    bool early_shifts;    /* a shift's result holds up fewer successors */
} RtlRules;

extern const RtlRules cpu_rules[]; /* by CpuProfile */
