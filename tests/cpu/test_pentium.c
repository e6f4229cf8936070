/* What --cpu pentium adds, and that the 486 has none of it. */
#include "cpu/bench.h"
#include "cpu/interrupt.h"

enum { HANDLERS = 0x500, DATA = 0x3000, TABLES = 0x8000, MOST_CLOCKS = 3000000, FINISHED = -1 };

#define HLT "\xF4"

/* Real mode, with each vector pointing at a HLT of its own. */
static Bench *start(Timing timing, CpuModel model, const char *code, size_t size)
{
    CpuConfig config = bench_config(timing);
    config.model = model;
    Bench *bench = bench_create(config, NULL);
    for (unsigned vector = 0; vector < 256; vector++) {
        store_le32(bench->memory.ram + 4 * vector, HANDLERS + vector);
        bench->memory.ram[HANDLERS + vector] = 0xF4;
    }
    bench_load(bench, code, size);
    return bench;
}

#define START(model, code) start(*(const Timing *)*state, model, code, sizeof(code) - 1)

/* The vector of the handler in which it halts. */
static int run(Bench *bench)
{
    bench_run_to_halt(bench, MOST_CLOCKS);
    return bench->cpu->eip < BENCH_CODE ? (int)bench->cpu->eip - HANDLERS - 1 : FINISHED;
}

static void only_a_pentium_has_the_new_opcodes(void **state)
{
    /* cpuid; rdtsc; rdmsr; wrmsr; lock cmpxchg8b [bx]; mov eax, cr4; mov cr4, eax */
    static const char *const codes[] = {"\x0F\xA2",    "\x0F\x31",         "\x0F\x32",
                                        "\x0F\x30",    "\xF0\x0F\xC7\x0F", "\x0F\x20\xE0",
                                        "\x0F\x22\xE0"};
    for (size_t i = 0; i < COUNT_OF(codes); i++)
        for (CpuModel model = CPU_486; model <= CPU_PENTIUM; model++) {
            Bench *bench = start(*(const Timing *)*state, model, codes[i], strlen(codes[i]));
            bench->memory.ram[BENCH_CODE + strlen(codes[i])] = 0xF4;
            bench->cpu->ebx = DATA;
            assert_int_equal(run(bench), model == CPU_486 ? VECTOR_INVALID_OPCODE : FINISHED);
            bench_destroy(bench);
        }
}

static void programs_can_identify_it(void **state)
{
    /* push dword 200000h; popfd; pushfd; pop esi */
#define SET_ID "\x66\x68\x00\x00\x20\x00\x66\x9D\x66\x9C\x66\x5E"
    Bench *bench = START(CPU_486, SET_ID HLT);
    assert_int_equal(run(bench), FINISHED);
    assert_int_equal(bench->cpu->esi & FLAG_ID, 0);
    bench_destroy(bench);

    bench = START(CPU_PENTIUM, SET_ID "\x0F\xA2" HLT);
    const Cpu *cpu = bench->cpu;
    assert_int_equal(run(bench), FINISHED);
    assert_int_equal(cpu->esi & FLAG_ID, FLAG_ID);
    assert_int_equal(cpu->eax, 1);
    assert_memory_equal(((uint32_t[]){cpu->ebx, cpu->edx, cpu->ecx}), "GenuineIntel", 12);
    bench_destroy(bench);

    bench = START(CPU_PENTIUM, "\x40\x0F\xA2" HLT); /* inc ax; cpuid */
    assert_int_equal(run(bench), FINISHED);
    assert_int_equal(bench->cpu->eax, 0x052C);
    assert_int_equal(bench->cpu->edx, 0x139);
    bench_destroy(bench);
}

static void the_time_stamp_counts_clocks_even_in_a_loop_that_looks_idle(void **state)
{
    /* rdtsc; shr eax, 20; jz back */
    Bench *bench = START(CPU_PENTIUM, "\x0F\x31\x66\xC1\xE8\x14\x74\xF8" HLT);
    assert_int_equal(run(bench), FINISHED);
    assert_in_range(bench->scheduler.now, 1 << 20, (1 << 20) + 100);
    bench_destroy(bench);

    bench = START(CPU_PENTIUM, "\x0F\x30\x0F\x32" HLT); /* wrmsr; rdmsr */
    bench->cpu->ecx = 0x10;
    bench->cpu->edx = 7;
    bench->cpu->eax = UINT32_MAX;
    assert_int_equal(run(bench), FINISHED);
    assert_int_equal(bench->cpu->edx, 8);
    assert_in_range(bench->cpu->eax, 1, 200);
    bench_destroy(bench);
}

static void cmpxchg8b_stores_or_loads(void **state)
{
    /* cmpxchg8b [si]; setz [di]; cmpxchg8b [si]; setz [di+1] */
    Bench *bench = START(CPU_PENTIUM, "\x0F\xC7\x0C\x0F\x94\x05\x0F\xC7\x0C\x0F\x94\x45\x01" HLT);
    Cpu *cpu = bench->cpu;
    memcpy(bench->memory.ram + DATA, "\1\0\0\0\2\0\0\0\xFF\xFF", 10);
    cpu->esi = DATA;
    cpu->edi = DATA + 8;
    cpu->eax = 1;
    cpu->edx = 9;
    cpu->ebx = 3;
    cpu->ecx = 4;
    assert_int_equal(run(bench), FINISHED);
    assert_true(cpu->eax == 1 && cpu->edx == 2);
    assert_memory_equal(bench->memory.ram + DATA, "\3\0\0\0\4\0\0\0\0\1", 10);
    bench_destroy(bench);
}

static void cr4_refuses_the_bits_of_later_processors(void **state)
{
    Bench *bench = START(CPU_PENTIUM, "\x0F\x22\xE0\x0F\x22\xE3" HLT); /* mov cr4, eax; from ebx */
    bench->cpu->eax = CR4_TSD;
    bench->cpu->ebx = 1 << 5;
    assert_int_equal(run(bench), VECTOR_PROTECTION);
    assert_int_equal(bench->cpu->cr4, CR4_TSD);
    bench_destroy(bench);
}

static void a_directory_entry_can_map_4_mib(void **state)
{
    /* mov cr4, eax; mov cr3, ebx; mov cr0, ecx; mov [esi], edx */
    Bench *bench = START(CPU_PENTIUM, "\x0F\x22\xE0\x0F\x22\xDB\x0F\x22\xC1\x89\x16" HLT);
    Cpu *cpu = bench->cpu;
    uint8_t *ram = bench->memory.ram;
    enum { LARGE = PAGE_LARGE | PAGE_WRITABLE | PAGE_PRESENT };
    bench_go_flat(bench);
    store_le32(ram + TABLES, LARGE);
    store_le32(ram + TABLES + 4 * 5, LARGE);
    cpu->eax = CR4_PSE;
    cpu->ebx = TABLES;
    cpu->ecx = CR0_PE | CR0_PG;
    cpu->esi = (5 << 22) + 0x123454;
    cpu->edx = 77;
    assert_int_equal(run(bench), FINISHED);
    assert_int_equal(load_le32(ram + 0x123454), 77);
    assert_int_equal(load_le32(ram + TABLES + 4 * 5), LARGE | PAGE_ACCESSED | PAGE_DIRTY);
    bench_destroy(bench);
}

static void note_error(void *context, bool level)
{
    ((Bench *)context)->post += level;
}

/* fninit; fldcw [bx]; fld1; fldz; fdivp; fwait; inc cx */
#define DIVIDE_BY_ZERO "\xDB\xE3\xD9\x2F\xD9\xE8\xD9\xEE\xDE\xF9\x9B\x41"
enum { WAIT_AT = 10 };

static Bench *unmask_zero_divide(Bench *bench)
{
    bench->cpu->pins.x87_error = note_error;
    bench->cpu->ebx = DATA;
    store_le16(bench->memory.ram + DATA, 0x037B);
    return bench;
}

static void an_x87_error_stops_it_until_the_chipset_says_to_ignore_that(void **state)
{
    Bench *bench = unmask_zero_divide(START(CPU_486, DIVIDE_BY_ZERO HLT));
    run(bench);
    assert_true(bench->cpu->ecx == 1 && bench->post == 0);
    bench_destroy(bench);

    bench = unmask_zero_divide(START(CPU_PENTIUM, DIVIDE_BY_ZERO DIVIDE_BY_ZERO HLT));
    Cpu *cpu = bench->cpu;
    run(bench);
    assert_true(cpu->eip == BENCH_CODE + WAIT_AT && cpu->ecx == 0 && bench->post == 1);

    /* An interrupt whose handler only returns leads back to the FWAIT. The second error is new. */
    cpu_ignore_x87_error(cpu);
    bench->memory.ram[HANDLERS + BENCH_VECTOR] = 0xCF;
    cpu_set_eflags(cpu, FLAG_IF, FLAG_IF);
    cpu_set_interrupt(cpu, true);
    cpu_run(cpu, bench->scheduler.now + 10000, false);
    assert_true(cpu->halted && cpu->ecx == 1 && bench->post == 2);
    bench_destroy(bench);
}

int main(void)
{
    static Timing exact = TIMING_EXACT, fast = TIMING_FAST;
#define BOTH(test) cmocka_unit_test_prestate(test, &exact), cmocka_unit_test_prestate(test, &fast)
    const struct CMUnitTest tests[] = {
        BOTH(only_a_pentium_has_the_new_opcodes),
        BOTH(programs_can_identify_it),
        BOTH(the_time_stamp_counts_clocks_even_in_a_loop_that_looks_idle),
        BOTH(cmpxchg8b_stores_or_loads),
        BOTH(cr4_refuses_the_bits_of_later_processors),
        BOTH(a_directory_entry_can_map_4_mib),
        BOTH(an_x87_error_stops_it_until_the_chipset_says_to_ignore_that),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
