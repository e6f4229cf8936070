/* The whole set of the RTL's results, which is too large to come with the project. */
#include <stdio.h>

#include "files.h"

static void assert_all_pass(const char *options, const char *folder)
{
    Error error;
    Table *golden = table_read(goldens_path("sst/golden.tsv").text, &error);
    assert_ok(golden, error);
    char summary[64];
    snprintf(summary, sizeof summary, "%zu traces: %zu pass\n", table_row_count(golden),
             table_row_count(golden));
    table_destroy(golden);
    assert_outcome(run_program("regress '%s' %s '%s'", goldens_path("sst/traces").text, options,
                               goldens_path(folder).text),
                   0, summary);
}

static void exact_timing_equals_the_rtl_in_every_column(UNUSED void **state)
{
    assert_all_pass("--golden", "sst/golden.tsv");
}

static void the_patient_host_draws_what_the_rtl_draws_for_it(UNUSED void **state)
{
    assert_all_pass("--host patient --golden", "sst/golden.tsv");
}

static void fast_timing_draws_as_the_patient_host(UNUSED void **state)
{
    assert_all_pass("--timing fast --golden", "sst/golden.tsv");
}

static void every_event_falls_in_the_rtls_clock(UNUSED void **state)
{
    assert_all_pass("--actual", "sst/events");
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
