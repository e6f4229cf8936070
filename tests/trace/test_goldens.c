/* The traces that come with the project, against what the RTL made of them. */
#include "files.h"

static const char SUMMARY[] = "41 traces: 40 pass, 1 known\n";

static void exact_timing_equals_the_rtl_in_every_column(UNUSED void **state)
{
    assert_outcome(run_program("regress '" TRACES "'"), 0, SUMMARY);
}

static void the_patient_host_draws_what_the_rtl_draws_for_it(UNUSED void **state)
{
    assert_outcome(run_program("regress '" TRACES "' --host patient"), 0, SUMMARY);
}

static void fast_timing_draws_as_the_patient_host(UNUSED void **state)
{
    assert_outcome(run_program("regress '" TRACES "' --timing fast"), 0, SUMMARY);
}

static void every_event_falls_in_the_rtls_clock(UNUSED void **state)
{
    assert_outcome(run_program("regress '" TRACES "' --actual '" TRACES "/events'"), 0,
                   "41 traces: 17 pass, 24 new\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exact_timing_equals_the_rtl_in_every_column),
        cmocka_unit_test(the_patient_host_draws_what_the_rtl_draws_for_it),
        cmocka_unit_test(fast_timing_draws_as_the_patient_host),
        cmocka_unit_test(every_event_falls_in_the_rtls_clock),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
