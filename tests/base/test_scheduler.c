#include "base/scheduler.h"
#include "support/test.h"

typedef struct Bench {
    Scheduler scheduler;
    Event first, second;
    char order[8];
    Clock fired_at[8];
    unsigned fired;
} Bench;

static void note(Bench *bench, char name)
{
    bench->fired_at[bench->fired] = bench->scheduler.now;
    bench->order[bench->fired++] = name;
}

static void fire_first(void *bench)
{
    note(bench, 'a');
}

static void fire_second(void *bench)
{
    note(bench, 'b');
}

static void bench_init(Bench *bench)
{
    *bench = (Bench){0};
    scheduler_init(&bench->scheduler);
    scheduler_add(&bench->scheduler, &bench->first, "first", fire_first, bench);
    scheduler_add(&bench->scheduler, &bench->second, "second", fire_second, bench);
}

static void serialize(void *bench, State *state)
{
    scheduler_serialize(&((Bench *)bench)->scheduler, state);
}

static void ties_go_to_the_event_added_first(UNUSED void **unused)
{
    Bench bench;
    bench_init(&bench);
    scheduler_post(&bench.scheduler, &bench.second, 10);
    scheduler_post(&bench.scheduler, &bench.first, 10);
    scheduler_advance(&bench.scheduler, 9);
    assert_int_equal(bench.fired, 0);
    scheduler_advance(&bench.scheduler, 50);
    assert_string_equal(bench.order, "ab");
    assert_int_equal(bench.fired_at[1], 10);
    assert_int_equal(bench.scheduler.now, 50);
}

static void events_survive_saving(UNUSED void **unused)
{
    Bench bench, loaded;
    bench_init(&bench);
    bench_init(&loaded);
    scheduler_post(&bench.scheduler, &bench.first, 20);
    scheduler_post(&bench.scheduler, &bench.second, 30);
    scheduler_cancel(&bench.scheduler, &bench.first);
    copy_through_state(serialize, &bench, &loaded);
    scheduler_advance(&loaded.scheduler, 100);
    assert_string_equal(loaded.order, "b");
    assert_int_equal(loaded.fired_at[0], 30);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ties_go_to_the_event_added_first),
        cmocka_unit_test(events_survive_saving),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
