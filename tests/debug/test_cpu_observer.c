#include "app/program.h"
#include "cpu/observer.h"
#include "machine/internal.h"

#define RUN_CLK (120 * CLOCKS_PER_MS)

typedef struct Totals {
    Clock next;
    uint64_t instructions, handlers, ports, reasons[REASON_COUNT];
} Totals;

static void add_step(void *user, const CpuStep *step)
{
    Totals *totals = user;
    assert_int_equal(step->clock, totals->next);
    uint32_t clocks = 0;
    for (CpuReason reason = 0; reason < REASON_COUNT; reason++) {
        totals->reasons[reason] += step->counts[reason];
        clocks += step->counts[reason];
    }
    assert_int_equal(clocks, step->clocks);
    totals->next += step->clocks;
    totals->instructions += step->kind == CPU_STEP_INSN && !step->unfinished;
    totals->handlers += step->kind == CPU_STEP_HANDLER;
    totals->ports += step->port != CPU_NO_PORT;
}

static void check_counter(void *user, const char *name, uint64_t value)
{
    const Totals *totals = user;
    if (strcmp(name, "instructions") == 0)
        assert_int_equal(value, totals->instructions);
    for (CpuReason reason = 0; reason < REASON_COUNT; reason++)
        if (strncmp(name, "cpu.clocks.", 11) == 0 && !strcmp(name + 11, cpu_reason_name(reason)))
            assert_int_equal(value, totals->reasons[reason]);
}

static void observe_a_boot(Timing timing)
{
    Config config;
    Error error;
    config_init(&config);
    config.timing = timing;
    Machine *alone = z486xl_machine_create(&config, &error);
    Machine *observed = z486xl_machine_create(&config, &error);
    Totals totals = {0};
    cpu_observe(observed->board->cpu, (CpuObserver){&totals, add_step});
    z486xl_machine_run(observed, RUN_CLK, false);
    z486xl_machine_run(observed, totals.next, false);
    z486xl_machine_run(alone, totals.next, false);

    assert_true(totals.handlers > 0 && totals.ports > 0);
    z486xl_machine_counters(alone, check_counter, &totals);
    assert_int_equal(z486xl_machine_crc_state(observed), z486xl_machine_crc_state(alone));
    z486xl_machine_destroy(alone);
    z486xl_machine_destroy(observed);
}

static void steps_account_for_every_clock_and_change_nothing(UNUSED void **state)
{
    observe_a_boot(TIMING_EXACT);
    observe_a_boot(TIMING_FAST);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steps_account_for_every_clock_and_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
