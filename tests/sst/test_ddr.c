#include "mem/ddr.h"
#include "support/test.h"

static Ddr board_ddr(void)
{
    DdrParams params;
    params_reset(ddr_params, &params);
    Ddr ddr;
    ddr_init(&ddr, &params);
    return ddr;
}

/* Runs to the clock in which the next read's last beat is seen, and returns that read's tag. */
static unsigned next_finished(Ddr *ddr, Clock *now)
{
    for (;;) {
        *now = ddr_next_event(ddr);
        DdrRead read = ddr_serve(ddr, *now);
        if (read.beats)
            return read.tag;
    }
}

static void of_the_reads_that_are_due_the_newest_goes_first(UNUSED void **state)
{
    Ddr ddr = board_ddr();
    ddr.params.jitter_clk = ddr.params.slow_clk = 0;
    Clock now = 0;
    for (unsigned tag = 0; tag < 16; tag++) {
        assert_true(ddr_can_read(&ddr));
        ddr_read(&ddr, now++, 0, tag, 4);
    }
    assert_false(ddr_can_read(&ddr));

    static const unsigned order[] = {0, 4, 8, 12, 15, 14, 13, 11};
    for (unsigned i = 0; i < COUNT_OF(order); i++) {
        assert_int_equal(next_finished(&ddr, &now), order[i]);
        assert_int_equal(now, 26 + 4 * (i + 1));
        assert_true(ddr_can_read(&ddr));
    }
}

static void the_write_queue_equals_a_counter_that_falls_every_other_clock(UNUSED void **state)
{
    Ddr ddr = board_ddr();
    Random random = {1};
    unsigned queued = 0, refusals = 0;
    bool resting = false;
    for (Clock now = 0; now < 100000; now++) {
        assert_int_equal(ddr_can_write(&ddr, now, 1), queued < 8);
        assert_int_equal(now >= ddr_writes_idle(&ddr), queued == 0);
        bool writes = queued < 8 && random_below(&random, 8) < now / 64 % 9;
        refusals += queued == 8;
        resting = queued > 0 && !resting;
        queued = queued - resting + writes;
        if (writes)
            ddr_write(&ddr, now);
    }
    assert_true(refusals > 1000);
}

static uint64_t mib_per_second(unsigned beats)
{
    enum { READS = 100000 };
    Ddr ddr = board_ddr();
    Clock now = 0;
    for (unsigned i = 0; i < READS; i++, now++) {
        ddr_read(&ddr, now, 0, 0, beats);
        next_finished(&ddr, &now);
    }
    return ((uint64_t)READS * beats * DDR_BEAT_BYTES * CLOCK_HZ / now + (1 << 19)) >> 20;
}

/* The board gives 189 and 1370. */
static void single_reads_give_the_documented_rates(UNUSED void **state)
{
    assert_int_equal(mib_per_second(4), 181);
    assert_int_equal(mib_per_second(256), 1367);
}

static void a_port_waits_for_the_others_but_not_for_itself(UNUSED void **state)
{
    Ddr ddr = board_ddr();
    assert_int_equal(ddr_pc_request(&ddr, 100, true, 4), 28);
    assert_int_equal(ddr_pc_request(&ddr, 100, false, 4), 28);

    ddr_scanout_read(&ddr, 200, 16);
    assert_int_equal(ddr_pc_request(&ddr, 201, false, 4), 28 + 3);
    ddr_write(&ddr, 202);
    assert_int_equal(ddr_writes_idle(&ddr), 202 + 6 + 2);
}

static void no_request_of_the_pc_takes_longer_than_its_worst(UNUSED void **state)
{
    Ddr ddr = board_ddr();
    uint32_t longest = 0;
    for (Clock now = 0; now < 1000; now++) {
        ddr_scanout_read(&ddr, now, 16);
        uint32_t latency = ddr_pc_request(&ddr, now, false, 4);
        longest = MAX(longest, latency);
    }
    assert_int_equal(longest, ddr_pc_worst_clk(&ddr.params));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(of_the_reads_that_are_due_the_newest_goes_first),
        cmocka_unit_test(the_write_queue_equals_a_counter_that_falls_every_other_clock),
        cmocka_unit_test(single_reads_give_the_documented_rates),
        cmocka_unit_test(a_port_waits_for_the_others_but_not_for_itself),
        cmocka_unit_test(no_request_of_the_pc_takes_longer_than_its_worst),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
