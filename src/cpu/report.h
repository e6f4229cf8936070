/*
 * What instructions tell the timing model: the memory that they touched, and the few other facts
 * on which a cost depends. They know nothing else of it.
 */
#pragma once

#include <stdint.h>

/* A block of the greediest instructions, or a chain of faults through task gates, fits. */
enum { MAX_REPORTS = 2048 };

typedef enum {
    REPORT_LOAD,
    REPORT_STORE,
    FACT_COUNT, /* bits scanned, places rotated, frames copied, or the byte that SETcc stored */
    FACT_NULL_SELECTOR,
    FACT_RING_CHANGE,
    FACT_V86_CHANGE,
    FACT_TASK_SWITCH,
    FACT_IO_BITMAP,
    FACT_TLB_FLUSH,
    FACT_TLB_FLUSH_PAGE,
} ReportKind;

typedef struct Report {
    uint32_t linear; /* or a fact's value */
    uint32_t physical;
    uint8_t kind;
    uint8_t region;
    uint8_t size;
    uint8_t insn; /* its number in its block */
} Report;
