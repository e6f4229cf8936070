#include "bench.h"
#include "chipset/gameport.h"

typedef struct Rig {
    Bench bench;
    Gameport port;
} Rig;

static void build(void *context)
{
    Rig *rig = context;
    bench_init(&rig->bench);
    gameport_init(&rig->port, &rig->bench.scheduler);
}

static unsigned count_reads(Rig *rig, unsigned axis, Clock loop_clocks)
{
    unsigned reads = 0;
    for (gameport_write(&rig->port); bit(gameport_read(&rig->port), axis); reads++)
        bench_wait(&rig->bench, loop_clocks);
    return reads;
}

static void the_count_follows_the_stick_and_stays_under_2000_at_any_speed(UNUSED void **unused)
{
    Rig rig;
    build(&rig);
    assert_int_equal(count_reads(&rig, 0, 20), 409);
    gameport_move(&rig.port, (Joystick){{INT16_MIN, INT16_MAX}, 0});
    assert_int_equal(count_reads(&rig, 0, 20), 18);
    assert_int_equal(count_reads(&rig, 1, 20), 800);
    assert_in_range(count_reads(&rig, 1, 1), 1700, 1999);
}

static void a_button_reads_low_while_it_is_down(UNUSED void **unused)
{
    Rig rig;
    build(&rig);
    assert_int_equal(gameport_read(&rig.port), 0xFC);
    gameport_move(&rig.port, (Joystick){.buttons = 9});
    assert_int_equal(gameport_read(&rig.port), 0x6C);
}

static uint32_t poke(void *context, Random *random)
{
    Gameport *port = &((Rig *)context)->port;
    uint64_t value = random_next(random);
    if (value % 32 == 0)
        gameport_move(port,
                      (Joystick){{(int16_t)(value >> 8), (int16_t)(value >> 24)}, value >> 60});
    if (value % 32 == 1)
        gameport_write(port);
    return gameport_read(port);
}

static void serialize(void *rig, State *state)
{
    gameport_serialize(&((Rig *)rig)->port, state);
}

static void saving_changes_nothing(UNUSED void **unused)
{
    bench_check_saving(&(RigKind){sizeof(Rig), build, NULL, serialize, poke, 5000});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_count_follows_the_stick_and_stays_under_2000_at_any_speed),
        cmocka_unit_test(a_button_reads_low_while_it_is_down),
        cmocka_unit_test(saving_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
