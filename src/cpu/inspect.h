/* The CPU as a debugger sees it, between runs. Only the setters change a run. */
#pragma once

#include "base/prose.h"
#include "cpu/observer.h"

enum { CPU_GENERAL_REGISTERS = 8 };

/* In the order of their encodings. */
extern const char *const cpu_general_names[CPU_GENERAL_REGISTERS];
extern const char *const cpu_segment_names[SEGMENT_COUNT];

/* An instruction takes effect as it issues, so these are as the latest one leaves them. */
typedef struct CpuRegisters {
    uint32_t general[CPU_GENERAL_REGISTERS];
    uint32_t eip, eflags;
    uint16_t selectors[SEGMENT_COUNT];
    uint32_t bases[SEGMENT_COUNT];
    uint32_t stack_top; /* the linear address of SS:SP or SS:ESP */
    bool code32;
    const X87 *x87;
} CpuRegisters;

CpuRegisters cpu_registers(const Cpu *cpu);
/* Takes the general registers, EIP and the flags that a program can change in any ring. */
void cpu_set_registers(Cpu *cpu, const CpuRegisters *registers);

typedef struct CpuStatus {
    Clock busy_until; /* with its latest step; in the past while it waits for the Voodoo */
    uint32_t linear;  /* of the next instruction */
    /* REASON_HALTED, REASON_VOODOO_FIFO or REASON_VOODOO_READ, or else REASON_EXECUTING. */
    CpuReason waits;
    bool uses_device; /* an access to a port or the Voodoo has yet to be made */
    bool unfinished;  /* the next instruction has begun already: a REP, or a read of the Voodoo */
    bool asleep;      /* halted, with no interrupt to wake it */
    bool interrupted; /* the next step is the way into an interrupt's handler */
    bool interrupts_off; /* interrupts are off */
} CpuStatus;

CpuStatus cpu_status(const Cpu *cpu);

/* The offset of each write to the Voodoo that has yet to be made. False past the last. */
bool cpu_queued_voodoo_write(const Cpu *cpu, unsigned index, uint32_t *offset);

/* Through the page tables. It stops where there is no RAM or ROM, and returns how far it came. */
size_t cpu_peek(const Cpu *cpu, uint32_t linear, uint8_t *to, size_t size);
/* All or nothing. */
bool cpu_poke(Cpu *cpu, uint32_t linear, const uint8_t *from, size_t size);

/* What loading the selector now would give. False if it names no descriptor. */
bool cpu_segment_base(const Cpu *cpu, uint16_t selector, uint32_t *base);

typedef enum { CPU_L1_CODE, CPU_L1_DATA, CPU_L2, CPU_TLB, CPU_CACHES } CpuCacheName;

/* A cache's tags, by set and then way. They are the CPU's own, and change as it runs. */
typedef struct CpuCache {
    const char *title, *param;
    const uint32_t *tags;
    uint32_t slots, ways, line_bytes;
    CpuCacheName name;
    const uint64_t *stamps, *latest_stamp; /* of each slot's last use; the L2 keeps none */
} CpuCache;

#define CPU_NO_LINE UINT32_MAX

CpuCache cpu_cache(const Cpu *cpu, CpuCacheName name);
/* The address of the line that a tag stands for, or CPU_NO_LINE. */
uint32_t cpu_cache_line(const CpuCache *cache, uint32_t tag);
/* ROM is read from the DDR, past the L2. */
bool cpu_bypasses_l2(uint32_t physical);

void cpu_show_registers(const Cpu *cpu, FILE *out);
void cpu_show_x87(const Cpu *cpu, FILE *out);
/* Under exact timing: the fetcher, the store queue and the bus as the latest step leaves them, and
 * the caches. */
void cpu_show_memory_path(const Cpu *cpu, FILE *out);
/* The latest step is over, but its load has missed the L1, and the next step will wait for it. */
bool cpu_load_is_missing(const Cpu *cpu);
unsigned cpu_stores_missing_l2(const Cpu *cpu);
/* What the store queue holds, as a sentence. */
Phrase cpu_describe_store_queue(const Cpu *cpu);
