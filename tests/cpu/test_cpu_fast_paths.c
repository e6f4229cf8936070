/*
 * Fast paths, slicing and saved states must change nothing. Random programs must end in the same
 * state, clock included, with them and without.
 */
#include <stdlib.h>

#include "base/alloc.h"
#include "cpu/bench.h"
#include "cpu/segments.h"

enum { PROGRAMS = 24, RUN_CLOCKS = 400000, BODY_BYTES = 256, TIMER_CLOCKS = 30011 };

/* The page tables are in RAM, and programs write to them. */
enum { DIRECTORY = 0x90000, TABLE = 0x91000 };

/* The descriptor tables and the handler are in ROM, where no program can wreck them. */
enum {
    ROM = 0xF0000,
    IDT = 0x2000,
    GDT = 0x2800,
    HANDLER = 0x3000,
    SPARE_BODY = 0x4000,
};

/* Every fault and interrupt repairs the program and starts it again, with the registers it left. */
static const uint8_t handler32[] = {
    0xBC,       LE32(0x9000),           /* mov esp, 9000h */
    0x60,       0xFC,                   /* pusha; cld */
    0xBE,       LE32(ROM + SPARE_BODY), /* mov esi, spare */
    0xBF,       LE32(BENCH_CODE),       /* mov edi, code */
    0xB9,       LE32(BODY_BYTES / 4),   /* mov ecx, dwords */
    0xF3,       0xA5,                   /* rep movsd */
    0x61,       0x40,                   /* popa; inc eax */
    0x81,       0xE1,
    LE32(0x3F),                   /* and ecx, 3Fh */
    0x68,       LE32(BENCH_CODE), /* push code */
    0xFB,       0xC3,             /* sti; ret */
};
static const uint8_t handler16[] = {
    0xBC,
    0x00,
    0x90, /* mov sp, 9000h */
    0x60,
    0xFC, /* pusha; cld */
    0x6A,
    0x00,
    0x07, /* push 0; pop es */
    0xBE,
    0x00,
    SPARE_BODY >> 8, /* mov si, spare */
    0xBF,
    0x00,
    BENCH_CODE >> 8, /* mov di, code */
    0xB9,
    BODY_BYTES / 2,
    0x00, /* mov cx, words */
    0xF3,
    0x2E,
    0xA5, /* rep cs movsw */
    0x61,
    0x40, /* popa; inc ax */
    0x83,
    0xE1,
    0x3F, /* and cx, 3Fh */
    0xFB,
    0xEA,
    0x00,
    BENCH_CODE >> 8,
    0x00,
    0x00 /* sti; jmp 0:code */
};

/* What would only stop the program, or take it away from its loop, is left out. */
static bool keeps_the_loop(const Insn *insn, bool flat)
{
    if (insn->dst == ESP || insn->op == OP_INVALID || insn->op == OP_TOO_LONG)
        return false;
    if (insn->op == OP_MOV_TO_SEGMENT || insn->op == OP_POP_SEGMENT || insn->op == OP_LOAD_POINTER)
        return !flat && insn->variant != SS;
    if (insn->op == OP_JCC || insn->op == OP_JMP || insn->op == OP_CALL || insn->op == OP_LOOP)
        return insn->immediate < 24 && (insn->size == 4) == flat;
    bool transfers = insn->op >= OP_RET && insn->op <= OP_IRET;
    bool rare = insn->op == OP_CLI || insn->op == OP_POPF || insn->op == OP_ENTER ||
                insn->op == OP_LEAVE || insn->op == OP_BOUND || insn->op >= OP_HLT;
    return !transfers && !rare && (flat || insn->address_mask == UINT16_MAX);
}

/* What has a fast path of its own, and is rare in random bytes. Returns its length. */
static unsigned write_idiom(Random *random, uint8_t *body, unsigned at)
{
    uint8_t reg = (uint8_t)random_below(random, 4), other = (uint8_t)random_below(random, 4);
    uint8_t jcc = (uint8_t)(0x70 + random_below(random, 16)), pair = 0xC0 | other << 3 | reg;
    const uint8_t idioms[][MAX_INSN_BYTES] = {
        {5, 0x39, pair, jcc, 1, 0x46},                     /* cmp reg, other; jcc over an inc */
        {5, 0x85, pair, jcc, 1, 0x46},                     /* test reg, other */
        {6, 0x83, 0xF8 | reg, other, jcc, 1, 0x46},        /* cmp reg, constant */
        {4, 0x48 | reg, jcc, 1, 0x46},                     /* dec reg */
        {12, 0x81, 0xC0 | reg, LE32(0),                    /* add reg, constant */
         0x89, other << 3 | 5, LE32(BENCH_CODE + at + 2)}, /* mov [that constant], other */
    };
    const uint8_t *idiom = idioms[random_below(random, COUNT_OF(idioms))];
    memcpy(body + at, idiom + 1, idiom[0]);
    return idiom[0];
}

/* Reads through a page table or directory entry, clears that entry, and sets it again. */
static unsigned write_remapping(Random *random, uint8_t *code)
{
    uint32_t table = 1 + random_below(random, 1022), page = 16 + random_below(random, 112);
    const uint32_t entries[] = {DIRECTORY + 4 * table, TABLE + 4 * page,
                                TABLE + 4 * (BENCH_CODE >> PAGE_BITS), TABLE, DIRECTORY};
    uint32_t entry = entries[random_below(random, COUNT_OF(entries))];
    page = entry == TABLE ? 0 : page;
    /* Some of the stores begin in the dword before, which may be in another page. */
    uint32_t before = random_below(random, 4), mask = PAGE_PRESENT << 8 * before;
    const uint8_t read[] = {0xA1, LE32(table << 22 | page << PAGE_BITS)}; /* mov eax, [page] */
    const uint8_t flip[] = {0x81, 0x35, LE32(entry - before),
                            LE32(mask)}; /* xor [entry], present */
    memcpy(code, read, sizeof read);
    memcpy(code + sizeof read, flip, sizeof flip);
    /* The entries that the handler needs are set again at once. */
    bool vital = entry != entries[0] && entry != entries[1];
    if (vital)
        memcpy(code + sizeof read + sizeof flip, flip, sizeof flip);
    return sizeof read + sizeof flip * (1 + vital);
}

static void write_body(Random *random, uint8_t *body, bool flat)
{
    static const uint8_t openings[] = {0x0F, 0x66, 0xF3, 0x8B, 0x89, 0xD8};
    memset(body, 0x90, BODY_BYTES);
    unsigned end = BODY_BYTES - 3 * MAX_INSN_BYTES;
    for (unsigned at = 0; at < end;) {
        if (flat && random_below(random, 32) == 0) {
            at += random_below(random, 3) ? write_idiom(random, body, at)
                                          : write_remapping(random, body + at);
            continue;
        }
        uint8_t bytes[16];
        store_le64(bytes, random_next(random));
        store_le64(bytes + 8, random_next(random));
        if (random_below(random, 3) == 0)
            bytes[0] = openings[random_below(random, sizeof openings)];
        Insn insn;
        cpu_decode(&insn, bytes, sizeof bytes, flat ? MODE_CODE32 | MODE_DESCRIPTORS : 0);
        if (keeps_the_loop(&insn, flat)) {
            memcpy(body + at, bytes, insn.length);
            at += insn.length;
        }
    }
    /* A store into the loop itself, then back to its start. */
    uint8_t patched = (uint8_t)random_below(random, end);
    const uint8_t close32[] = {0xFE, 0x05, patched, BENCH_CODE >> 8,
                               0,    0,    0xE9,    LE32(0u - BODY_BYTES)};
    const uint8_t close16[] = {0x2E, 0xFE, 0x06, patched, BENCH_CODE >> 8, 0xE9, 0x00, 0xFF};
    size_t size = flat ? sizeof close32 : sizeof close16;
    memcpy(body + BODY_BYTES - size, flat ? close32 : close16, size);
}

/* Every 4 MiB shows the same pages: the first megabyte, then RAM, the tables, the window and holes.
 */
static void write_page_tables(Random *random, uint8_t *ram)
{
    const uint32_t rights = PAGE_PRESENT | PAGE_WRITABLE | PAGE_ACCESSED | PAGE_DIRTY;
    for (uint32_t page = 0; page < PAGE_BYTES / 4; page++) {
        unsigned kind = random_below(random, 32);
        uint32_t frame =
            page < 256  ? page * PAGE_BYTES | rights
            : kind == 0 ? 0
            : kind < 3  ? BENCH_WINDOW | rights
            : kind < 5  ? (kind == 3 ? DIRECTORY : TABLE) | rights
                        : random_below(random, BENCH_RAM_BYTES / PAGE_BYTES) * PAGE_BYTES | rights;
        store_le32(ram + DIRECTORY + 4 * page, TABLE | rights);
        store_le32(ram + TABLE + 4 * page, frame);
    }
}

static void write_rom(uint8_t *rom, bool flat)
{
    for (unsigned vector = 0; vector < 256; vector++) {
        if (flat)
            store_le64(rom + IDT + 8 * vector, UINT64_C(0x000F8E0000080000) | HANDLER);
        else
            store_le32(rom + IDT + 4 * vector, (uint32_t)ROM << 12 | HANDLER);
    }
    store_le64(rom + GDT + 8, UINT64_C(0x00CF9B000000FFFF));
    memcpy(rom + HANDLER, flat ? handler32 : handler16, flat ? sizeof handler32 : sizeof handler16);
}

static Bench *start(CpuConfig config, uint64_t seed)
{
    Random random = {seed};
    bool flat = seed % 3;
    uint8_t *rom = alloc_zeroed(BENCH_ROM_BYTES);
    write_rom(rom, flat);
    write_body(&random, rom + SPARE_BODY, flat);
    Bench *bench = bench_create(config, rom);
    for (uint32_t at = 0x10000; at < 0x80000; at += 8)
        store_le64(bench->memory.ram + at, random_next(&random));
    write_page_tables(&random, bench->memory.ram);
    bench_load(bench, rom + SPARE_BODY, BODY_BYTES);
    free(rom);

    Cpu *cpu = bench->cpu;
    cpu->tables[TABLE_IDT] = (DescriptorTable){ROM + IDT, UINT16_MAX};
    cpu->tables[TABLE_GDT] = (DescriptorTable){ROM + GDT, 15};
    for (unsigned i = 0; i < 8; i++)
        cpu->registers[i] = (uint32_t)random_next(&random);
    cpu->esp = 0x9000;
    cpu->ecx %= 64;
    if (flat) {
        cpu->cr3 = DIRECTORY;
        cpu->cr0 |= CR0_PG;
        bench_go_flat(bench);
    }
    cpu_set_eflags(cpu, FLAG_IF, FLAG_IF);
    bench->window_delay = seed % 7;
    bench_start_timer(bench, TIMER_CLOCKS);
    return bench;
}

static uint32_t run_whole(CpuConfig config, uint64_t seed, uint64_t *instructions)
{
    Bench *bench = start(config, seed);
    cpu_run(bench->cpu, RUN_CLOCKS, false);
    uint32_t crc = crc_of_state(bench_serialize, bench);
    *instructions += bench->cpu->instructions;
    bench_destroy(bench);
    return crc;
}

static void add_clocks(void *sum, const char *name, uint64_t value)
{
    if (strncmp(name, "cpu.clocks.", strlen("cpu.clocks.")) == 0) {
        assert_true(value <= UINT32_MAX);
        *(uint64_t *)sum += value;
    }
}

static uint32_t run_in_slices(CpuConfig config, uint64_t seed)
{
    Random random = {~seed};
    Bench *bench = start(config, seed);
    while (bench->scheduler.now < RUN_CLOCKS) {
        Clock until =
            bench->scheduler.now + 1 + random_below(&random, 4u << random_below(&random, 15));
        cpu_run(bench->cpu, MIN(until, RUN_CLOCKS), false);
        uint64_t by_reason = 0;
        cpu_counters(bench->cpu, &(Counters){add_clocks, &by_reason});
        assert_int_equal(by_reason, cycle_of_clock(bench->cpu, bench->scheduler.now));

        if (random_below(&random, 16) == 0) {
            Bench *loaded = bench_create(config, NULL);
            loaded->window_delay = bench->window_delay;
            copy_through_state(bench_serialize, bench, loaded);
            bench_destroy(bench);
            bench = loaded;
        }
    }
    uint32_t crc = crc_of_state(bench_serialize, bench);
    bench_destroy(bench);
    return crc;
}

static void check(CpuConfig config, uint64_t first_seed)
{
    CpuConfig plain = config;
    plain.plain = true;
    uint64_t instructions = 0;
    for (uint64_t seed = first_seed; seed < first_seed + PROGRAMS; seed++) {
        uint32_t expected = run_whole(plain, seed, &instructions);
        if (run_whole(config, seed, &instructions) != expected)
            fail_msg("program %d ends otherwise with the fast paths", (int)seed);
        if (run_in_slices(config, seed) != expected)
            fail_msg("program %d ends otherwise in slices", (int)seed);
    }
    /* The programs must have done more than fault. */
    assert_true(instructions > (uint64_t)PROGRAMS * RUN_CLOCKS / 50);
}

static void nothing_changes_under_exact_timing(UNUSED void **unused)
{
    check(bench_config(TIMING_EXACT), 0);
}

static void nothing_changes_under_the_measured_profile(UNUSED void **unused)
{
    CpuConfig config = bench_config(TIMING_EXACT);
    config.profile = CPU_PROFILE_2026_08;
    config.params.l1_code_kib = config.params.l1_data_kib = 1;
    check(config, 1000);
}

static void nothing_changes_under_the_what_if_rules(UNUSED void **unused)
{
    CpuConfig config = bench_config(TIMING_EXACT);
    CpuParams *params = &config.params;
    params->wide_decode = params->predict_jumps = params->no_interlocks = params->one_step =
        params->x87_direct = params->x87_one_step = 1;
    check(config, 3000);
}

static void nothing_changes_under_fast_timing_at_another_rate(UNUSED void **unused)
{
    CpuConfig config = bench_config(TIMING_FAST);
    config.mhz = 133;
    check(config, 2000);
}

/* The walk for the load must find the entry present, though the block has cleared it by then. */
static void a_walk_sees_the_tables_of_its_own_time(UNUSED void **unused)
{
    enum { ENTRY = DIRECTORY + 4, PAGE = 5 };
    static const uint8_t stores[][16] = {
        {10, 0xC7, 0x05, LE32(ENTRY), LE32(0)},         /* mov dword [entry], 0 */
        {7, 0xC6, 0x05, LE32(TABLE + 4 * PAGE), 0},     /* mov byte [table entry], 0 */
        {7, 0xD0, 0x25, LE32(ENTRY), 0x90},             /* shl byte [entry], 1 */
        {10, 0xC7, 0x05, LE32(DIRECTORY - 2), LE32(0)}, /* from the page before */
        {8, 0xD9, 0xEE, 0xDD, 0x1D, LE32(ENTRY)},       /* fldz; fstp qword [entry] */
    };
    for (size_t i = 0; i < COUNT_OF(stores); i++) {
        /* Two loads that walk, and `or dword [entry], 0`, after which stores are threaded. */
        uint8_t code[64] = {0xA1,        LE32(PAGE << PAGE_BITS),
                            0xA1,        LE32(1 << 22 | PAGE << PAGE_BITS),
                            0x83,        0x0D,
                            LE32(ENTRY), 0};
        enum { PROLOGUE_BYTES = 17 };
        memcpy(code + PROLOGUE_BYTES, stores[i] + 1, stores[i][0]);
        code[PROLOGUE_BYTES + stores[i][0]] = 0xF4; /* hlt */
        uint64_t cycles[2];
        for (unsigned sliced = 0; sliced < 2; sliced++) {
            Bench *bench = bench_create(bench_config(TIMING_EXACT), NULL);
            write_page_tables(&(Random){1}, bench->memory.ram);
            bench_load(bench, code, sizeof code);
            bench->cpu->cr3 = DIRECTORY;
            bench->cpu->cr0 |= CR0_PG;
            bench->cpu->idle.next_check = UINT64_MAX;
            bench_go_flat(bench);
            while (cpu_run(bench->cpu, bench->scheduler.now + (sliced ? 1 : RUN_CLOCKS), true))
                assert_true(bench->scheduler.now < RUN_CLOCKS);
            cycles[sliced] = bench->cpu->cycles;
            bench_destroy(bench);
        }
        assert_int_equal(cycles[0], cycles[1]);
    }
}

/* The equality tests prove nothing unless the plain path really keeps no host cache. */
static void the_plain_path_builds_no_block_and_records_no_path(UNUSED void **unused)
{
    static const HostTlbEntry empty[2][TLB_ENTRIES];
    for (unsigned plain = 0; plain < 2; plain++) {
        CpuConfig config = bench_config(TIMING_EXACT);
        config.plain = plain;
        Bench *bench = start(config, 1);
        size_t used = bench->cpu->blocks.arena_used;
        cpu_run(bench->cpu, RUN_CLOCKS / 100, false);
        assert_int_equal(bench->cpu->blocks.arena_used == used, plain);
        assert_int_equal(bench->cpu->timing.memo.state_count == 1, plain);
        assert_int_equal(memcmp(bench->cpu->paging.host_data_tlb, empty, sizeof empty) == 0, plain);
        bench_destroy(bench);
    }
}

static void code_that_changes_back_gets_its_old_block(UNUSED void **unused)
{
    static const uint8_t code[] = {
        0xE8, 0x08, 0x00,             /* again: call count */
        0x80, 0x36, 0x0B, 0x10, 0x01, /* xor byte [count], 1 */
        0xE2, 0xF6, 0xF4,             /* loop again; hlt */
        0x42, 0xC3,                   /* count: inc dx, or inc bx; ret */
    };
    size_t used[2];
    for (unsigned longer = 0; longer < 2; longer++) {
        unsigned passes = longer ? 1000 : 100;
        Bench *bench = bench_create(bench_config(TIMING_EXACT), NULL);
        bench_load(bench, code, sizeof code);
        bench->cpu->ecx = passes;
        bench->cpu->edx = bench->cpu->ebx = 0;
        bench->cpu->idle.next_check = UINT64_MAX;
        bench_run_to_halt(bench, 1000000);
        assert_int_equal(bench->cpu->edx, passes / 2);
        assert_int_equal(bench->cpu->ebx, passes / 2);
        used[longer] = bench->cpu->blocks.arena_used;
        bench_destroy(bench);
    }
    assert_int_equal(used[0], used[1]);
}

static void a_loop_that_waits_is_skipped_to_the_clock(UNUSED void **unused)
{
    /* It has a stack, and a store beside its code that makes each iteration miss. */
    static const uint8_t code[] = {
        0xFB,                   /* sti */
        0xE8, 0x08, 0x00,       /* wait: call poll */
        0x74, 0xFB,             /* jz wait */
        0x43,                   /* inc bx */
        0x30, 0xD2,             /* xor dl, dl */
        0xEB, 0xF6, 0x00,       /* jmp wait; seen: db 0 */
        0x88, 0x16, 0x0B, 0x10, /* poll: mov [seen], dl */
        0x84, 0xD2, 0xC3,       /* test dl, dl; ret */
        0xB2, 0x01, 0xCF,       /* handler: mov dl, 1; iret */
    };
    for (Timing timing = TIMING_EXACT; timing <= TIMING_FAST; timing++) {
        uint32_t crcs[2];
        for (unsigned plain = 0; plain < 2; plain++) {
            CpuConfig config = bench_config(timing);
            config.plain = plain;
            Bench *bench = bench_create(config, NULL);
            bench_load(bench, code, sizeof code);
            store_le32(bench->memory.ram + 4 * BENCH_VECTOR, BENCH_CODE + sizeof code - 3);
            bench->cpu->edx = 0;
            bench_start_timer(bench, 300007);
            cpu_run(bench->cpu, 1000000, false);
            assert_int_equal(bench->cpu->ebx, 3);
            assert_int_equal(bench->cpu->idle.next_check, plain ? 0 : 1000000);
            crcs[plain] = crc_of_state(bench_serialize, bench);
            bench_destroy(bench);
        }
        assert_int_equal(crcs[0], crcs[1]);
    }
}

static Bench *run_polling(Timing timing, uint32_t mhz, bool plain)
{
    static const uint8_t code[] = {
        0xE4, BENCH_SLOW_PORT, /* wait: in al, port */
        0xA8, 0x07,            /* test al, 7 */
        0x75, 0xFA,            /* jnz wait */
        0x43,                  /* inc bx */
        0xEB, 0xF7,            /* jmp wait */
    };
    CpuConfig config = bench_config(timing);
    config.mhz = mhz;
    config.plain = plain;
    Bench *bench = bench_create(config, NULL);
    bench->has_slow_port = true;
    bench_load(bench, code, sizeof code);
    cpu_run(bench->cpu, 500000, false);
    return bench;
}

static void a_loop_that_polls_is_skipped_to_the_clock(UNUSED void **unused)
{
    static const struct {
        Timing timing;
        uint32_t mhz;
    } cases[] = {{TIMING_EXACT, 100}, {TIMING_FAST, 100}, {TIMING_FAST, 37}, {TIMING_FAST, 233}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Bench *plain = run_polling(cases[i].timing, cases[i].mhz, true);
        Bench *quick = run_polling(cases[i].timing, cases[i].mhz, false);
        assert_int_equal(crc_of_state(bench_serialize, quick),
                         crc_of_state(bench_serialize, plain));
        assert_int_equal(quick->last_poll, plain->last_poll);
        assert_in_range(quick->polls, 1, plain->polls / 3);
        bench_destroy(plain);
        bench_destroy(quick);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_walk_sees_the_tables_of_its_own_time),
        cmocka_unit_test(the_plain_path_builds_no_block_and_records_no_path),
        cmocka_unit_test(code_that_changes_back_gets_its_old_block),
        cmocka_unit_test(a_loop_that_polls_is_skipped_to_the_clock),
        cmocka_unit_test(a_loop_that_waits_is_skipped_to_the_clock),
        cmocka_unit_test(nothing_changes_under_exact_timing),
        cmocka_unit_test(nothing_changes_under_the_measured_profile),
        cmocka_unit_test(nothing_changes_under_the_what_if_rules),
        cmocka_unit_test(nothing_changes_under_fast_timing_at_another_rate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
