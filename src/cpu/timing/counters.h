/* What the timing model counts: why each clock was spent, then what happened in them. */
#pragma once

// clang-format off
#define REASONS(X) \
    X(EXECUTING, executing) X(FETCH, fetch) X(DECODE, decode) X(INTERLOCK, interlock) \
    X(BRANCH, branch) X(L1_MISS, l1_miss) X(L2_MISS, l2_miss) X(TLB, tlb) \
    X(STORE_QUEUE, store_queue) X(X87, x87) X(IO, io) X(VGA, vga) \
    X(VOODOO_FIFO, voodoo_fifo) X(VOODOO_READ, voodoo_read) X(HALTED, halted)

#define EVENTS(X) \
    X(FETCHES, "cpu.fetches") X(CODE_MISSES, "cpu.l1_code_misses") \
    X(LOADS, "cpu.loads") X(DATA_MISSES, "cpu.l1_data_misses") X(STORES, "cpu.stores") \
    X(WALKS, "cpu.page_walks") X(L2_HITS, "l2.hits") X(L2_MISSES, "l2.misses") \
    X(L2_WRITE_BACKS, "l2.write_backs") X(L2_BYPASSES, "l2.bypasses")

#define REASON_ENUM(name, key) REASON_##name,
#define EVENT_ENUM(name, key) CPU_COUNT_##name,
typedef enum { REASONS(REASON_ENUM) REASON_COUNT } CpuReason;
enum { CPU_COUNT_BEFORE_EVENTS = REASON_COUNT - 1, EVENTS(EVENT_ENUM) CPU_COUNTERS };
// clang-format on
