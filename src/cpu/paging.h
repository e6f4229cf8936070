/*
 * Linear to physical addresses.
 *
 * The TLB here decides what a guest sees after it edits a page table, so it is saved. It is larger
 * than the z486's, whose misses timing/ works out apart, and split so that the way in which
 * instructions fall into blocks cannot disturb the data's entries. Each entry has host TLB
 * entries beside it, which check rights and address map in one comparison, and change no result.
 */
#pragma once

#include "cpu/cpu.h"

enum { TLB_ENTRIES = 512, CODE_TLB_ENTRIES = 128, PAGE_OFFSET = PAGE_BYTES - 1 };

/* The fields of a linear address, as arguments for bits(). */
#define LINEAR_DIRECTORY 31, 22
#define LINEAR_TABLE     21, 12

/* The bits of a page directory or page table entry. */
enum {
    PAGE_PRESENT = 1 << 0,
    PAGE_WRITABLE = 1 << 1,
    PAGE_USER = 1 << 2,
    PAGE_ACCESSED = 1 << 5,
    PAGE_DIRTY = 1 << 6,
    PAGE_LARGE = 1 << 7, /* with CR4.PSE, the directory entry itself maps 4 MiB */
};

typedef struct TlbEntry {
    uint32_t page;
    uint32_t frame; /* with the rights of both levels; 0 when empty */
} TlbEntry;

/* A tag is the page's last linear address if that kind of access may take the fast path, or 0. */
typedef struct HostTlbEntry {
    uint32_t read_tag, write_tag;
    uint32_t to_physical; /* added to a linear address */
    uint32_t device_tag;  /* for stores to the VGA or the Voodoo */
} HostTlbEntry;

typedef struct Paging {
    TlbEntry data[TLB_ENTRIES], code[CODE_TLB_ENTRIES];
    /* For the supervisor, then for the user. */
    HostTlbEntry host_data_tlb[2][TLB_ENTRIES], host_code_tlb[2][CODE_TLB_ENTRIES];
} Paging;

typedef struct Physical {
    uint32_t address;
    Region region;
} Physical;

/* These raise page faults. A20 is applied. */
Physical cpu_translate_data(Cpu *cpu, uint32_t linear, bool write, bool user);
Physical cpu_translate_code(Cpu *cpu, uint32_t linear);

/* Reads the page tables, with no fault and no change. */
typedef struct Walk {
    uint32_t directory_entry_at, table_entry_at;
    uint32_t directory_entry, table_entry; /* the latter is 0 if the former is not present */
} Walk;
Walk cpu_paging_peek(const Cpu *cpu, uint32_t linear);

/* The same, as they were just after that instruction of the block that is being timed. */
Walk cpu_paging_peek_after(const Cpu *cpu, uint32_t linear, unsigned insn);

void cpu_paging_flush(Cpu *cpu);
void cpu_paging_flush_page(Cpu *cpu, uint32_t linear);
void cpu_paging_drop_host_tlb(Cpu *cpu);
void cpu_paging_serialize(Paging *paging, State *state);

static inline uint32_t page_of(uint32_t address)
{
    return address & ~(uint32_t)PAGE_OFFSET;
}

static inline unsigned size_in_page(uint32_t address, unsigned size)
{
    return MIN(size, PAGE_BYTES - address % PAGE_BYTES);
}
