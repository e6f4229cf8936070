/* Each unit of `step` and `back`, on a guest whose course is known. */
#include "debug/rig.h"

enum { CARRY = 1 << 0, ZERO = 1 << 6, SIGN = 1 << 7, TRIANGLE_PIXELS = 136 };

static void assert_at(Rig *rig, const char *label)
{
    assert_int_equal(value_of(rig, "pc"), guest_symbol(label));
}

static void run_to(Rig *rig, const char *label)
{
    say(rig, "break %u\ncontinue\ndelete", guest_symbol(label));
    assert_at(rig, label);
}

static void assert_flags(Rig *rig, const char *label, unsigned flags)
{
    assert_at(rig, label);
    assert_int_equal(value_of(rig, "eflags") & (CARRY | ZERO | SIGN), flags);
}

/* The blocks have run at full speed before, and each way back runs them so again. */
static void instructions_show_dead_flags_and_both_halves_of_a_pair(void **state)
{
    Rig *rig = rig_on_guest("mixed", *state);
    say(rig, "wait 1ms");
    run_to(rig, "carried");
    assert_flags(rig, "carried", CARRY | ZERO);
    say(rig, "step insn");
    assert_flags(rig, "added", 0);
    assert_contains(say(rig, "step insn"), "jb 0x");
    assert_flags(rig, "compared", CARRY | SIGN);
    say(rig, "step insn");
    assert_flags(rig, "jumped", CARRY | SIGN);
    say(rig, "back insn");
    assert_flags(rig, "compared", CARRY | SIGN);
    say(rig, "back 2 insns");
    assert_flags(rig, "carried", CARRY | ZERO);
    rig_close(rig);
}

static void calls_are_stepped_over_and_out_of_both_ways(void **state)
{
    Rig *rig = rig_on_guest("mixed", *state);
    run_to(rig, "counted");
    say(rig, "step call");
    assert_at(rig, "called");
    say(rig, "step 2 calls");
    assert_at(rig, "returned");
    say(rig, "back 3 calls");
    assert_at(rig, "counted");

    run_to(rig, "added");
    say(rig, "step return");
    assert_at(rig, "inside");
    say(rig, "step return");
    assert_at(rig, "called");
    say(rig, "back 2 returns");
    assert_at(rig, "added");

    /* Out of a routine and back in, by the way that it came. */
    say(rig, "step 6 calls\nback 6 calls");
    assert_at(rig, "added");
    say(rig, "back return");
    assert_at(rig, "outer");
    say(rig, "back return");
    assert_at(rig, "counted");
    rig_close(rig);
}

static void a_rep_is_one_instruction(void **state)
{
    Rig *rig = rig_on_guest("mixed", *state);
    run_to(rig, "copying");
    say(rig, "step insn");
    assert_at(rig, "copied");
    assert_int_equal(value_of(rig, "ecx"), 0);
    say(rig, "step insn\nback 2 insn");
    assert_at(rig, "copying");
    assert_int_equal(value_of(rig, "ecx"), 5);
    rig_close(rig);
}

/* The timer interrupts this routine at one place or another. */
static void an_interrupt_makes_no_stop_happen_twice(void **state)
{
    Rig *rig = rig_on_guest("mixed", *state);
    static const char *const course[] = {"called", "posted", "returned"};
    uint32_t places[COUNT_OF(course)];
    for (size_t i = 0; i < COUNT_OF(course); i++)
        places[i] = guest_symbol(course[i]);
    say(rig, "break %u", guest_symbol("counted"));
    for (unsigned round = 1; round <= 60; round++) {
        say(rig, "continue");
        assert_int_equal(value_of(rig, "[0x2000]"), round);
        for (size_t i = 0; i < COUNT_OF(places); i++) {
            say(rig, "step call");
            assert_int_equal(value_of(rig, "pc"), places[i]);
        }
    }
    rig_close(rig);
}

static void the_voodoos_units_follow_its_counts(void **state)
{
    Rig *rig = rig_on_guest("mixed", *state);
    assert_contains(say(rig, "step 3 triangles"), "triangle 3 begins");
    assert_contains(say(rig, "step command"), "command 6 begins: a swap");
    assert_contains(say(rig, "step 2 swaps"), "swap 4 is shown");
    Clock shown = clock_of(rig);
    assert_contains(say(rig, "back 2 triangles"), "triangle 3 begins");
    assert_contains(say(rig, "back command"), "command 4 begins: a swap");
    say(rig, "goto %u", (unsigned)shown - 1);
    assert_int_equal(value_of(rig, "swaps"), 3);
    assert_contains(say(rig, "back swap"), "swap 3 is shown");
    rig_close(rig);
}

static void pixels_leave_in_the_walkers_order(UNUSED void **state)
{
    Rig *rig = rig_on_guest("mixed", "");
    assert_contains(say(rig, "step pixel"), "pixel (4,2) of triangle 1 is written");
    assert_contains(say(rig, "step pixel"), "pixel (5,2) of triangle 1");
    assert_contains(say(rig, "step %d pixels", TRIANGLE_PIXELS - 1), "(4,2) of triangle 2");
    assert_contains(say(rig, "back pixel"), "pixel (4,17) of triangle 1");
    rig_close(rig);
}

static void clocks_are_counted_or_given_as_a_time(UNUSED void **state)
{
    Rig *rig = rig_on_trace("d05_gouraud", "");
    assert_contains(say(rig, "step"), "Clock 1:");
    assert_contains(say(rig, "STEP 10 Clocks"), "Clock 11:");
    assert_contains(say(rig, "s 2us"), "Clock 211:");
    assert_contains(say(rig, "back 100clk"), "Clock 111:");
    assert_contains(say(rig, "back 1s"), "Clock 0: the history begins here");
    assert_contains(say(rig, "step 5 swaps"), "the trace ends here");
    rig_close(rig);
}

static void a_stall_is_chosen_by_stage_reason_and_length(UNUSED void **state)
{
    Rig *rig = rig_on_trace("d32_texture_thrash", "");
    const char *filter = "stall join texture_miss 25clk";
    for (int i = 0; i < 3; i++) {
        assert_contains(say(rig, "step %s", filter), "join stalls for texture_miss");
        Clock due = clock_of(rig);
        assert_contains(say(rig, "back 24\nshow pipeline"), "! join texture_miss");
        assert_null(strstr(say(rig, "back\nshow pipeline"), "! join texture_miss"));
        say(rig, "goto %u\nback %s", (unsigned)due + 1, filter);
        assert_int_equal(clock_of(rig), due);
    }
    assert_contains(say(rig, "step stall host"), "host stalls for fifo_full");
    assert_contains(say(rig, "step stall texture_miss 1ms"), "the trace ends here");
    rig_close(rig);
}

static void a_step_back_crosses_a_long_silence_and_a_reset(UNUSED void **state)
{
    Rig *rig = rig_on_guest("mixed", "");
    say(rig, "step 2 swaps");
    Clock shown = clock_of(rig);
    /* The guest needs far longer than this from a reset to its first swap. */
    for (int i = 0; i < 40; i++)
        say(rig, "wait 2us\nreset");
    assert_contains(say(rig, "back swap"), "swap 2 is shown");
    assert_int_equal(clock_of(rig), shown);
    rig_close(rig);
}

/* With no row of steps to retrace, and a snapshot here and there. */
static void going_back_finds_each_swap_that_going_forwards_did(UNUSED void **state)
{
    Rig *rig = rig_on_guest("mixed", "");
    Timeline *timeline = &rig->session.debugger->timeline;
    Clock shown[24];
    for (size_t i = 0; i < COUNT_OF(shown); i++) {
        say(rig, "step swap");
        shown[i] = clock_of(rig);
    }
    say(rig, "goto 0");
    for (int i = 0; i < 3; i++) {
        timeline->kept_ns = 0; /* as if the host had taken long */
        say(rig, "wait 90us");
    }
    for (size_t steps = 3; steps < COUNT_OF(shown); steps += 5) {
        say(rig, "goto %u\nback %zu %s", (unsigned)shown[COUNT_OF(shown) - 1], steps,
            steps % 2 ? "swaps" : "frames");
        assert_int_equal(clock_of(rig), shown[COUNT_OF(shown) - 1 - steps]);
    }
    assert_contains(say(rig, "back 9 swaps"), "Clock 0: the history begins here");
    rig_close(rig);
}

static void a_dead_machine_ends_an_endless_motion(UNUSED void **state)
{
    Rig *rig = rig_on_guest("ending", "");
    assert_contains(say(rig, "continue"), "Clock 100000: the CPU has halted with interrupts off");
    assert_contains(say(rig, "step triangle"), "the CPU has halted with interrupts off");
    assert_contains(say(rig, "back 2 insn"), "hlt");
    rig_close(rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_BOTH_TIMINGS(instructions_show_dead_flags_and_both_halves_of_a_pair),
        IN_BOTH_TIMINGS(calls_are_stepped_over_and_out_of_both_ways),
        IN_BOTH_TIMINGS(a_rep_is_one_instruction),
        IN_BOTH_TIMINGS(an_interrupt_makes_no_stop_happen_twice),
        IN_BOTH_TIMINGS(the_voodoos_units_follow_its_counts),
        cmocka_unit_test(pixels_leave_in_the_walkers_order),
        cmocka_unit_test(clocks_are_counted_or_given_as_a_time),
        cmocka_unit_test(a_stall_is_chosen_by_stage_reason_and_length),
        cmocka_unit_test(a_step_back_crosses_a_long_silence_and_a_reset),
        cmocka_unit_test(going_back_finds_each_swap_that_going_forwards_did),
        cmocka_unit_test(a_dead_machine_ends_an_endless_motion),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
