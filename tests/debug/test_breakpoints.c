#include "debug/rig.h"

/* It stops three times, and going back stops at the same clocks for the same reason. */
static void assert_stops(Rig *rig, const char *what, const char *told, const char *label)
{
    Clock clocks[3];
    uint32_t place = label ? guest_symbol(label) : 0;
    say(rig, "delete\nbreak %s", what);
    for (size_t i = 0; i < COUNT_OF(clocks); i++) {
        assert_contains(say(rig, "continue"), told);
        clocks[i] = clock_of(rig);
        assert_true(!i || clocks[i] > clocks[i - 1]);
        if (label)
            assert_int_equal(value_of(rig, "pc"), place);
    }
    for (size_t i = COUNT_OF(clocks) - 1; i--;) {
        assert_contains(say(rig, "reverse-continue"), told);
        assert_int_equal(clock_of(rig), clocks[i]);
    }
}

static void on_code(void **state)
{
    Rig *rig = rig_on_guest("mixed", *state);
    /* The second half of a fused pair. */
    assert_stops(rig, phrase("%u", guest_symbol("compared")).text, "1 (code 0x", "compared");
    assert_stops(rig, phrase("code 0008:%X", guest_symbol("copying")).text, "2 (code", "copying");
    assert_int_equal(value_of(rig, "ecx"), 5);
    rig_close(rig);
}

static void on_memory(UNUSED void **state)
{
    Rig *rig = rig_on_guest("mixed", "");
    assert_stops(rig, "write 0x2003", "after a write to 0x2000", "counted");
    assert_int_equal(value_of(rig, "[0x2000]"), 1);
    assert_stops(rig, "read 0x3010 4", "after a read of 0x3010", "copied");
    assert_stops(rig, "access 0x3104 4", "after a write to 0x3104", "copying");
    assert_int_equal(value_of(rig, "ecx"), 3);
    say(rig, "delete\nbreak read 0x3100 20\nbreak write 0x3000 20");
    assert_contains(say(rig, "step 100us"), "as far as asked");
    rig_close(rig);
}

static void on_ports_and_interrupts(void **state)
{
    Rig *rig = rig_on_guest("mixed", *state);
    assert_stops(rig, "port 0x7F 2", "after a write to 0x80", "posted");
    assert_stops(rig, "int 1", phrase("entered from 0x%X", guest_symbol("posted")).text, "service");
    assert_stops(rig, "int 0", "(int 0x0)", "tick");
    uint64_t ticks = value_of(rig, "[0x2004]");
    say(rig, "continue");
    assert_int_equal(value_of(rig, "[0x2004]"), ticks + 1);
    rig_close(rig);
}

static void on_the_voodoos_registers_and_pixels(void **state)
{
    Rig *rig = rig_on_guest("mixed", *state);
    assert_stops(rig, "register COLOR1", "(register color1), written with 0x000000", NULL);
    assert_contains(say(rig, "continue"), "written with 0x00000010");
    assert_stops(rig, "pixel 6,4", "(pixel 6,4), written with 0x000", NULL);
    assert_contains(say(rig, "continue"), "written with 0x0003");
    assert_contains(say(rig, "delete\nbreak pixel 19,17\nstep 100us"), "as far as asked");
    rig_close(rig);
}

static void on_conditions(void **state)
{
    Rig *rig = rig_on_guest("mixed", *state);
    assert_stops(rig, "if [0x2000] % 3 == 2", "(if [0x2000] % 3 == 2)", "counted");
    assert_int_equal(value_of(rig, "[0x2000]"), 2);
    assert_stops(rig, "port 0x80 if byte[0x2000] & 4 && eax == 2", "0x80", "posted");
    assert_int_equal(value_of(rig, "[0x2000]"), 4);
    rig_close(rig);
}

static void on_a_trace(void **state)
{
    Rig *rig = rig_on_trace("d34_fifo_full", *state);
    assert_stops(rig, "register triangleCMD", "(register triangleCMD)", NULL);
    assert_stops(rig, "if triangles % 4 == 3", "(if triangles", NULL);
    assert_int_equal(value_of(rig, "triangles"), 3);
    rig_close(rig);
}

static void steps_stop_at_them_but_goto_and_wait_do_not(UNUSED void **state)
{
    Rig *rig = rig_on_guest("mixed", "");
    assert_contains(say(rig, "break port 0x80\nstep 50 triangles"), "breakpoint 1");
    assert_contains(say(rig, "wait 100us\ngoto 30000"), "Clock 30000: as far as asked");
    assert_contains(say(rig, "back 20000"), "breakpoint 1");
    assert_contains(say(rig, "break int 5\ndelete 1\nshow breakpoints"), "2 int 0x5");
    assert_contains(say(rig, "reverse-continue"), "Clock 0: the history begins here");
    rig_close(rig);
}

static void one_that_fast_timing_would_miss_is_not_passed_in_silence(UNUSED void **state)
{
    Rig *rig = rig_on_guest("mixed", "timing=fast cpu-mhz=300");
    assert_contains(refusal_of(rig, "break write 0x2000"), "needs exact timing");
    assert_contains(refusal_of(rig, "break 0x10000"), "above 100 MHz");
    assert_contains(refusal_of(rig, "step insn"), "above 100 MHz");
    assert_contains(refusal_of(rig, "step stall l2_miss"), "needs exact timing");
    assert_contains(say(rig, "timing exact\nbreak write 0x2000\ncontinue"), "breakpoint 1");
    say(rig, "timing fast");
    assert_contains(refusal_of(rig, "continue"), "breakpoint 1: a breakpoint on memory needs");
    rig_close(rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_BOTH_TIMINGS(on_code),
        cmocka_unit_test(on_memory),
        IN_BOTH_TIMINGS(on_ports_and_interrupts),
        IN_BOTH_TIMINGS(on_the_voodoos_registers_and_pixels),
        IN_BOTH_TIMINGS(on_conditions),
        IN_BOTH_TIMINGS(on_a_trace),
        cmocka_unit_test(steps_stop_at_them_but_goto_and_wait_do_not),
        cmocka_unit_test(one_that_fast_timing_would_miss_is_not_passed_in_silence),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
