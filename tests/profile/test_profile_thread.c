/* The second thread that adds a profile up changes nothing in it. */
#include "profile/planted.h"

static void assert_same_on_one_thread(const char *subject)
{
    assert_done(shell("z486xl profile %s --threads 1 --report one.json --folded one.txt", subject));
    assert_done(shell("z486xl profile %s --threads 2 --report two.json --folded two.txt", subject));
    assert_done(shell("cmp one.json two.json && cmp one.txt two.txt"));
}

static void swaps_and_flips_end_the_same_frames(UNUSED void **state)
{
    plant("contending");
    assert_same_on_one_thread(PLANTED "--frames 4");
    plant("flipping");
    assert_same_on_one_thread(PLANTED "--frames 2");
}

/* The BIOS loads the demo, whose symbols then appear. */
static void symbols_that_move_give_the_same_names(UNUSED void **state)
{
    assert_same_on_one_thread("--from 15ms --stop-after 30ms");
    assert_done(shell("grep -q ';start' two.txt"));
}

static void a_trace_has_the_same_profile(UNUSED void **state)
{
    assert_done(shell("for n in 1 2; do z486xl profile " TRACE(
        "d22_swap") " --threads $n "
                    "--report $n.json || exit; done; cmp 1.json 2.json"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(swaps_and_flips_end_the_same_frames),
        cmocka_unit_test(symbols_that_move_give_the_same_names),
        cmocka_unit_test(a_trace_has_the_same_profile),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
