/* What the outside oracles do not reach: debug traps, x87 faults, shadows and patched code. */
#include "cpu/bench.h"
#include "cpu/breakpoints.h"
#include "cpu/interrupt.h"
#include "cpu/segments.h"

enum { HANDLERS = 0x500, DATA = 0x3000, MOST_CLOCKS = 100000, NO_HANDLER = -1 };

/* Real mode, with each vector pointing at a HLT of its own. */
static Bench *start(Timing timing, const char *code, size_t size)
{
    Bench *bench = bench_create(bench_config(timing), NULL);
    for (unsigned vector = 0; vector < 256; vector++) {
        store_le32(bench->memory.ram + 4 * vector, HANDLERS + vector);
        bench->memory.ram[HANDLERS + vector] = 0xF4;
    }
    bench_load(bench, code, size);
    return bench;
}

#define START(state, code) start(*(const Timing *)*(state), code, sizeof(code) - 1)

/* `returns_to` is an offset into the code. */
static void assert_ends_in(Bench *bench, int vector, unsigned returns_to)
{
    bench_run_to_halt(bench, MOST_CLOCKS);
    const Cpu *cpu = bench->cpu;
    if (vector == NO_HANDLER) {
        assert_int_equal(cpu->eip, BENCH_CODE + returns_to);
        return;
    }
    assert_int_equal(cpu->eip, HANDLERS + vector + 1);
    assert_int_equal(load_le16(bench->memory.ram + cpu->esp), BENCH_CODE + returns_to);
}

static void a_single_step_waits_for_the_instruction_after_a_load_of_ss(void **state)
{
    Bench *bench = START(state, "\x8E\xD0\x43\x43"); /* mov ss, ax; inc bx; inc bx */
    cpu_set_eflags(bench->cpu, FLAG_TF, FLAG_TF);
    assert_ends_in(bench, VECTOR_DEBUG, 3);
    assert_true(bench->cpu->dr[6] & DR6_STEPPED);
    bench_destroy(bench);
}

static void a_code_breakpoint_faults_before_its_instruction(void **state)
{
    Bench *bench = START(state, "\x43\x43\x43"); /* inc bx, three times */
    bench->cpu->dr[2] = BENCH_CODE + 2;
    bench->cpu->dr[7] |= 1 << 4;
    cpu_mode_changed(bench->cpu);
    assert_ends_in(bench, VECTOR_DEBUG, 2);
    assert_int_equal(bench->cpu->ebx, 2);
    assert_int_equal(bench->cpu->dr[6] & DR6_MATCHES, 1 << 2);
    bench_destroy(bench);
}

static void a_write_breakpoint_traps_after_a_store_that_overlaps_it(void **state)
{
    /* mov ax, [3000h]; mov [2FFFh], ax; hlt */
    Bench *bench = START(state, "\xA1\x00\x30\xA3\xFF\x2F\xF4");
    bench->cpu->dr[0] = DATA;
    bench->cpu->dr[7] |= 0xD0001;
    cpu_mode_changed(bench->cpu);
    assert_ends_in(bench, VECTOR_DEBUG, 6);
    bench_destroy(bench);
}

static void an_interrupt_waits_for_the_instruction_after_sti(void **state)
{
    Bench *bench = START(state, "\xFB\x43\x43"); /* sti; inc bx; inc bx */
    cpu_set_interrupt(bench->cpu, true);
    assert_ends_in(bench, BENCH_VECTOR, 2);
    bench_destroy(bench);
}

static void an_interrupt_falls_between_the_elements_of_a_rep(void **state)
{
    /* sti; mov cx, 4000h; mov di, 3000h; rep stosb */
    Bench *bench = START(state, "\xFB\xB9\x00\x40\xBF\x00\x30\xF3\xAA");
    bench_start_timer(bench, 10000);
    assert_ends_in(bench, BENCH_VECTOR, 7);
    assert_in_range(bench->cpu->ecx, 0x3000, 0x3FFF);
    assert_int_equal(bench->cpu->edi + bench->cpu->ecx, DATA + 0x4000);
    bench_destroy(bench);
}

static void an_interrupt_held_off_by_sti_comes_early_in_a_rep(void **state)
{
    /* mov cx, 4000h; mov di, 3000h; sti; rep stosb */
    Bench *bench = START(state, "\xB9\x00\x40\xBF\x00\x30\xFB\xF3\xAA");
    cpu_set_interrupt(bench->cpu, true);
    assert_ends_in(bench, BENCH_VECTOR, 7);
    assert_in_range(bench->cpu->ecx, 0x3FFC, 0x3FFF);
    bench_destroy(bench);
}

static void the_x87_is_not_available_after_a_task_switch(void **state)
{
    Bench *bench = START(state, "\x9B\xD9\xE8"); /* wait, which also needs MP; fld1 */
    bench->cpu->cr0 |= CR0_TS;
    assert_ends_in(bench, VECTOR_NO_X87, 1);
    bench_destroy(bench);
}

static void an_x87_exception_is_raised_by_the_next_instruction_that_waits(void **state)
{
    /* fninit; fldcw [3000h]; fld1; fldz; fdivp; fnstsw ax; fld1; hlt */
    for (unsigned native = 0; native < 2; native++) {
        Bench *bench =
            START(state, "\xDB\xE3\xD9\x2E\x00\x30\xD9\xE8\xD9\xEE\xDE\xF9\xDF\xE0\xD9\xE8\xF4");
        store_le16(bench->memory.ram + DATA, 0x037B);
        bench->cpu->cr0 |= native ? CR0_NE : 0;
        assert_ends_in(bench, native ? VECTOR_X87 : NO_HANDLER, native ? 14 : 17);
        assert_true(bench->cpu->eax & X87_STATUS_ERROR_SUMMARY);
        bench_destroy(bench);
    }
}

static void a_store_that_faults_leaves_the_x87_stack_alone(void **state)
{
    Bench *bench =
        START(state, "\xDB\xE3\xD9\xE8\xDD\x1E\xFC\xFF"); /* fninit; fld1; fstp qword [FFFCh] */
    assert_ends_in(bench, VECTOR_PROTECTION, 4);
    assert_int_equal(bench->cpu->x87.top, 7);
    assert_int_equal(load_le64(bench->memory.ram + 0xFFFC), 0);
    bench_destroy(bench);
}

static void a_store_to_the_next_instruction_is_late_under_exact_timing(void **state)
{
    /* mov cx, 3; again: inc byte [imm]; add bl, 0; xor byte [op], 8; inc dx; loop again; hlt */
    Bench *bench = START(
        state, "\xB9\x03\x00\xFE\x06\x09\x10\x80\xC3\x00\x80\x36\x0F\x10\x08\x42\xE2\xF1\xF4");
    bench->cpu->edx = 10;
    assert_ends_in(bench, NO_HANDLER, 19);
    bool late = bench->cpu->config.timing == TIMING_EXACT;
    assert_int_equal(bench->cpu->ebx, late ? 0 + 1 + 2 : 1 + 2 + 3);
    assert_int_equal(bench->cpu->edx, late ? 10 + 1 - 1 + 1 : 10 - 1 + 1 - 1);
    bench_destroy(bench);
}

static void sixteen_bytes_are_too_many(void **state)
{
    Bench *bench = START(state, "\x26\x26\x26\x26\x26\x26\x26\x26\x26\x26\x26\x26\x26\x26\x43"
                                "\x26\x26\x26\x26\x26\x26\x26\x26\x26\x26\x26\x26\x26\x26\x26\x43");
    assert_ends_in(bench, VECTOR_PROTECTION, 15);
    assert_int_equal(bench->cpu->ebx, 1);
    bench_destroy(bench);
}

/* Flat protected mode with no IDT: any fault is a triple fault, which resets the CPU. */
static bool resets(Bench *bench)
{
    bench->cpu->tables[TABLE_IDT].limit = 0;
    bench->memory.ram[0xFFFF0] = 0xF4;
    cpu_run(bench->cpu, 5000, true);
    bool reset = !in_protected_mode(bench->cpu);
    bench_destroy(bench);
    return reset;
}

static void alignment_is_checked_only_in_ring_3_with_both_switches_on(void **state)
{
    for (unsigned conditions = 0; conditions < 8; conditions++) {
        Bench *bench = START(state, "\xA1\x02\x30\x00\x00\xEB\xFE"); /* mov eax, [3002h]; jmp $ */
        bench->cpu->cpl = bit(conditions, 0) ? 3 : 0;
        bench->cpu->cr0 |= bit(conditions, 1) ? CR0_AM : 0;
        bench->cpu->eflags |= bit(conditions, 2) ? FLAG_AC : 0;
        bench_go_flat(bench);
        assert_int_equal(resets(bench), conditions == 7);
    }
}

static void an_instruction_that_waits_for_the_window_runs_once(void **state)
{
    /* mov esi, window + 2; add [esi], esi; mov eax, [esi]; hlt */
    Bench *bench = START(state, "\xBE\x02\x00\x00\xE0\x01\x36\x8B\x06\xF4");
    bench_go_flat(bench);
    bench->window[0] = 0x1111AAAA;
    bench->window[1] = 0xBBBB0101;
    bench->window_delay = 1000;
    assert_ends_in(bench, NO_HANDLER, 10);
    assert_int_equal(bench->cpu->eax, 0xE1011113);
    assert_int_equal(bench->window[1], 0xBBBBE101);
    assert_int_equal(bench->cpu->instructions, 4);
    assert_in_range(bench->scheduler.now, 6000, 6200);
    bench_destroy(bench);
}

/* By its offset alone it leads back to its own block, and its selector may be that block's place.
 */
static void a_far_jump_leaves_its_block_whatever_the_selector(void **state)
{
    for (uint16_t selector = 64; selector <= 512; selector += 64) {
        Bench *bench = START(state, "\x43\xEA\x00\x10\x00\x00"); /* inc bx; jmp 0:1000h */
        store_le16(bench->memory.ram + BENCH_CODE + 4, selector);
        bench->memory.ram[16 * selector + BENCH_CODE] = 0xF4;
        bench->cpu->idle.next_check = MOST_CLOCKS; /* a look steps, and follows no link */
        assert_ends_in(bench, NO_HANDLER, 1);
        assert_int_equal(bench->cpu->ebx, 1);
        bench_destroy(bench);
    }
}

static int run_group(Timing timing)
{
#define TEST(name) cmocka_unit_test_prestate(name, &timing)
    const struct CMUnitTest tests[] = {
        TEST(a_single_step_waits_for_the_instruction_after_a_load_of_ss),
        TEST(a_code_breakpoint_faults_before_its_instruction),
        TEST(a_far_jump_leaves_its_block_whatever_the_selector),
        TEST(a_write_breakpoint_traps_after_a_store_that_overlaps_it),
        TEST(an_interrupt_waits_for_the_instruction_after_sti),
        TEST(an_interrupt_held_off_by_sti_comes_early_in_a_rep),
        TEST(an_interrupt_falls_between_the_elements_of_a_rep),
        TEST(the_x87_is_not_available_after_a_task_switch),
        TEST(an_x87_exception_is_raised_by_the_next_instruction_that_waits),
        TEST(a_store_that_faults_leaves_the_x87_stack_alone),
        TEST(a_store_to_the_next_instruction_is_late_under_exact_timing),
        TEST(sixteen_bytes_are_too_many),
        TEST(alignment_is_checked_only_in_ring_3_with_both_switches_on),
        TEST(an_instruction_that_waits_for_the_window_runs_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

int main(void)
{
    return run_group(TIMING_EXACT) + run_group(TIMING_FAST);
}
