#include "app/window/pacer.h"
#include "support/test.h"

/* A make-believe host that needs `cost_pct` of real time to run the guest. */
typedef struct Host {
    Pacer pacer;
    Clock now, guest;
} Host;

static void run_host(Host *host, Clock duration, unsigned cost_pct, bool fast_forward)
{
    for (Clock end = host->now + duration; host->now < end;) {
        Clock granted = pacer_grant(&host->pacer, host->now, host->guest, fast_forward);
        host->guest += granted;
        host->now += granted ? granted * cost_pct / 100 : CLOCKS_PER_MS;
    }
}

static void a_quick_host_keeps_real_time(UNUSED void **state)
{
    Host host = {0};
    run_host(&host, 10 * CLOCK_HZ, 30, false);
    assert_in_range(host.now - host.guest, 0, 5 * CLOCKS_PER_MS);
    assert_int_equal(host.pacer.speed_pct, 100);
    assert_false(pacer_advise(&host.pacer, &(Config){0}, &(Advice){0}));
}

static void time_lost_on_a_slow_stretch_is_not_made_up(UNUSED void **state)
{
    Host host = {0};
    run_host(&host, 4 * CLOCK_HZ, 200, false);
    assert_int_equal(host.pacer.speed_pct, 50);
    Clock before = host.guest;
    run_host(&host, CLOCK_HZ, 10, false);
    assert_in_range(host.guest - before, CLOCK_HZ, CLOCK_HZ + 110 * CLOCKS_PER_MS);
}

static void fast_forward_leaves_no_debt(UNUSED void **state)
{
    Host host = {0};
    run_host(&host, 3 * CLOCK_HZ, 25, true);
    assert_int_equal(host.pacer.speed_pct, 400);
    Clock before = host.guest;
    run_host(&host, CLOCK_HZ, 25, false);
    assert_in_range(host.guest - before, 995 * CLOCKS_PER_MS, 1005 * CLOCKS_PER_MS);
}

static void a_host_that_stays_behind_is_told_what_it_can_hold(UNUSED void **state)
{
    Host host = {0};
    Advice advice;
    Config config = {.timing = TIMING_FAST, .cpu_mhz = 300, .sst_mhz = 200};
    run_host(&host, 3 * CLOCK_HZ, 200, false);
    assert_false(pacer_advise(&host.pacer, &config, &advice));
    run_host(&host, 3 * CLOCK_HZ, 200, false);
    assert_true(pacer_advise(&host.pacer, &config, &advice));
    assert_non_null(strstr(advice.text, "--cpu-mhz 135 --sst-mhz 90"));

    config.timing = TIMING_EXACT;
    assert_true(pacer_advise(&host.pacer, &config, &advice));
    assert_string_equal(advice.text, "running at 50% of real time: try --timing fast");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_quick_host_keeps_real_time),
        cmocka_unit_test(time_lost_on_a_slow_stretch_is_not_made_up),
        cmocka_unit_test(fast_forward_leaves_no_debt),
        cmocka_unit_test(a_host_that_stays_behind_is_told_what_it_can_hold),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
