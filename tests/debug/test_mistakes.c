/* A mistyped command gets a message that helps, and changes nothing. */
#include "debug/rig.h"

typedef struct Mistake {
    const char *line, *message;
} Mistake;

static void assert_harmless(Rig *rig, const Mistake *mistakes, size_t count)
{
    say(rig, "break register color1\nstep 2 triangles");
    Phrase before = phrase("%s", say(rig, "show state\nshow breakpoints"));
    for (size_t i = 0; i < count; i++)
        assert_contains(refusal_of(rig, mistakes[i].line), mistakes[i].message);
    assert_string_equal(say(rig, "show state\nshow breakpoints"), before.text);
    rig_close(rig);
}

static void on_a_machine(UNUSED void **state)
{
    static const Mistake mistakes[] = {
        {"stpe", "there is no command \"stpe\"; did you mean step?"},
        {"finish", "there is no command \"finish\"; `help` lists them"},
        {"step 3 insm", "did you mean insn?"},
        {"step -1", "N must be a whole number"},
        {"step 99999999999999999999", "N must be a whole number"},
        {"step insn 3", "\"3\" is too much; `help step` says more"},
        {"back stall texure_miss", "did you mean texture_miss?"},
        {"step stall cpu texture_miss", "do not stall for each other's reasons"},
        {"step stall 20", "is not a time such as"},
        {"continue 3", "is too much for: continue"},
        {"goto", "missing; `help goto` says more"},
        {"goto 0-1", "there is no clock -1"},
        {"show", "VIEW is missing from: show VIEW [X,Y]; `help show` says more"},
        {"show pixel", "X,Y is missing"},
        {"show fifo 1,2", "takes no X,Y"},
        {"show robb", "there is no view \"robb\"; did you mean rob?"},
        {"why not", "choose from host, fifo"},
        {"break", "choose from code, read"},
        {"break wirte 3", "did you mean write?"},
        {"break 1234h", "hexadecimal begins with 0x"},
        {"break register fbzmod", "did you mean fbzMode?"},
        {"break pixel 3", "missing; `help break` says more"},
        {"break port 0x10000", "must not exceed 0xFFFF"},
        {"break 0040:0000", "selector 0040 names no descriptor"},
        {"break 0x100 if eax ==", "missing"},
        {"delete 3", "there is no breakpoint 3"},
        {"delete one", "N must be a whole number"},
        {"print 1 / 0", "divides by zero"},
        {"print [0xE0000000]", "there is no RAM at 0xE0000000"},
        {"dump 0 (1", "a ) is missing"},
        {"picture frnot a.png", "did you mean front?"},
        {"picture front /no/such/folder/a.png", "/no/such/folder"},
        {"timing slow", "choose from exact, fast"},
        {"load-state /no/such/state", "/no/such/state"},
        {"help bakc", "did you mean back?"},
    };
    assert_harmless(rig_on_guest("mixed", ""), mistakes, COUNT_OF(mistakes));
}

static void on_a_trace(UNUSED void **state)
{
    static const Mistake mistakes[] = {
        {"step insn", "no PC"},
        {"step stall l2_miss", "no PC"},
        {"why cpu", "no PC"},
        {"show pic", "no PC"},
        {"break 0x100", "no PC"},
        {"break if eax", "no PC"},
        {"key a", "no PC"},
        {"show rob", "needs exact timing; start without --timing fast"},
        {"back pixel", "needs exact timing"},
        {"step stall texture_miss", "needs exact timing"},
        {"picture front \"" SOURCE_DIR "/traces/d05_gouraud.bin.gz\"", "will not be overwritten"},
    };
    assert_harmless(rig_on_trace("d05_gouraud", "timing=fast"), mistakes, COUNT_OF(mistakes));
}

static void the_prompt_goes_on_but_a_script_does_not_start(UNUSED void **state)
{
    const char *debug = "z486xl debug --headless '" SOURCE_DIR "/traces/d05_gouraud.bin.gz'";
    write_text("typed", "step 5\r\nstep five\r\n\r\nSTEP\r\n");
    Run run = shell("%s <typed", debug);
    assert_done(run);
    assert_contains(run.err, "there is no unit \"five\"");
    assert_contains(run.out, "Clock 6:");
    assert_refused(shell("%s --script typed", debug), "typed:2", "there is no unit \"five\"");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(on_a_machine),
        cmocka_unit_test(on_a_trace),
        cmocka_unit_test(the_prompt_goes_on_but_a_script_does_not_start),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
