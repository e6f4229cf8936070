#include "bench.h"
#include "chipset/pit.h"

enum { TIMER = 0x40, SPEAKER = 0x42, CONTROL = 0x43, PORT61 = 0x61 };

typedef struct Rig {
    Bench bench;
    Pit pit;
} Rig;

static void build(void *context)
{
    Rig *rig = context;
    bench_init(&rig->bench);
    pit_init(&rig->pit, &rig->bench.scheduler, bench_line(&rig->bench, 0));
}

static void tick(Rig *rig)
{
    uint64_t next = scale_down(rig->bench.scheduler.now, 105, 8800) + 1;
    scheduler_advance(&rig->bench.scheduler, scale_up(next, 8800, 105));
}

static void write_count(Rig *rig, uint16_t port, uint16_t count)
{
    pit_write(&rig->pit, port, count);
    pit_write(&rig->pit, port, count >> 8);
}

static void program(Rig *rig, uint16_t port, unsigned mode, uint16_t count)
{
    pit_write(&rig->pit, CONTROL, (port - TIMER) << 6 | 0x30 | mode << 1);
    write_count(rig, port, count);
}

static uint16_t read_count(Rig *rig, uint16_t port)
{
    uint8_t low = pit_read(&rig->pit, port);
    return pit_read(&rig->pit, port) << 8 | low;
}

/*
 * Plays a timing diagram on the speaker's counter, a letter a tick: the output is high (H) or low
 * (L). Before a tick, + and - move the gate and a digit is a new count.
 */
static void check_diagram(unsigned mode, uint16_t count, const char *diagram, const int *counts)
{
    Rig rig;
    build(&rig);
    pit_write(&rig.pit, PORT61, mode != 1 && mode != 5);
    program(&rig, SPEAKER, mode, count);
    for (const char *c = diagram; *c; c++) {
        if (*c == '+' || *c == '-') {
            pit_write(&rig.pit, PORT61, *c == '+');
        } else if (*c <= '9') {
            write_count(&rig, SPEAKER, *c - '0');
        } else {
            tick(&rig);
            if (bit(pit_read(&rig.pit, PORT61), 5) != (*c == 'H'))
                fail_msg("mode %u, %s: wrong output at %td", mode, diagram, c - diagram);
            if (counts)
                assert_int_equal(read_count(&rig, SPEAKER), (uint16_t)*counts++);
        }
    }
}

static void each_mode_follows_the_data_sheets_diagrams(UNUSED void **unused)
{
    check_diagram(0, 4, "LLLLHHH", (int[]){4, 3, 2, 1, 0, -1, -2});
    check_diagram(0, 3, "LL-LL+LHH", (int[]){3, 2, 2, 2, 1, 0, -1});
    check_diagram(0, 3, "LLL2LLHH", (int[]){3, 2, 1, 2, 1, 0, -1});
    check_diagram(1, 3, "HH+LLLHH-+LL", NULL);
    check_diagram(1, 3, "+LLL-+LLLH", (int[]){3, 2, 1, 3, 2, 1, 0});
    check_diagram(1, 2, "+L4LHH-+LL", (int[]){2, 1, 0, -1, 4, 3});
    check_diagram(2, 3, "HHLHHLH", (int[]){3, 2, 1, 3, 2, 1, 3});
    check_diagram(2, 3, "HH-H+HHLH", (int[]){3, 2, 2, 3, 2, 1, 3});
    check_diagram(2, 4, "HHH5LHHH", (int[]){4, 3, 2, 1, 5, 4, 3});
    check_diagram(3, 4, "HHLLHHLL", (int[]){4, 2, 4, 2, 4, 2, 4, 2});
    check_diagram(3, 5, "HHHLLHHHLL", (int[]){4, 2, 0, 4, 2, 4, 2, 0, 4, 2});
    check_diagram(3, 4, "HHLL-HH+HHL", NULL);
    check_diagram(3, 4, "H8HLLLLHHHHL", NULL);
    check_diagram(4, 3, "HHHLHHH", (int[]){3, 2, 1, 0, -1, -2, -3});
    check_diagram(4, 3, "HHH2HHLH", (int[]){3, 2, 1, 2, 1, 0, -1});
    check_diagram(5, 3, "H+HHHLH-+HHHL", NULL);
    check_diagram(6, 3, "HHLHHL", NULL);
}

static void the_irq_follows_the_output_and_keeps_time(UNUSED void **unused)
{
    for (unsigned mode = 2; mode <= 3; mode++) {
        Rig rig;
        build(&rig);
        program(&rig, TIMER, mode, 0);
        rig.bench.rises[0] = 0;
        for (uint64_t i = 0; i < 1000; i++) {
            uint64_t fall = 1 + i * 65536 + (mode == 2 ? 65535 : 32768);
            bench_next_event(&rig.bench);
            assert_false(rig.bench.level[0]);
            assert_int_equal(rig.bench.scheduler.now, scale_up(fall, 8800, 105));
            bench_next_event(&rig.bench);
        }
        assert_int_equal(rig.bench.rises[0], 1000);
        assert_int_equal(rig.bench.scheduler.now, scale_up(1 + 1000 * 65536, 8800, 105));
    }
}

static void a_one_shot_interrupts_once(UNUSED void **unused)
{
    Rig rig;
    build(&rig);
    program(&rig, TIMER, 0, 1000);
    assert_false(rig.bench.level[0]);
    bench_next_event(&rig.bench);
    assert_int_equal(rig.bench.rose_at[0], scale_up(1001, 8800, 105));
    assert_true(rig.bench.scheduler.deadline == CLOCK_NEVER);
    write_count(&rig, TIMER, 10);
    assert_false(rig.bench.level[0]);
}

static void latches_hold_until_they_are_read(UNUSED void **unused)
{
    Rig rig;
    build(&rig);
    program(&rig, TIMER, 2, 0x1234);
    pit_write(&rig.pit, CONTROL, 0xE2);
    assert_int_equal(pit_read(&rig.pit, TIMER), 0xF4);
    tick(&rig);
    pit_write(&rig.pit, CONTROL, 0xC2);
    tick(&rig);
    pit_write(&rig.pit, CONTROL, 0x00);
    assert_int_equal(pit_read(&rig.pit, TIMER), 0xB4);
    assert_int_equal(read_count(&rig, TIMER), 0x1234);
    assert_int_equal(read_count(&rig, TIMER), 0x1233);
}

static void bcd_counts_in_decimal(UNUSED void **unused)
{
    Rig rig;
    build(&rig);
    pit_write(&rig.pit, CONTROL, 0x25);
    pit_write(&rig.pit, TIMER, 0x10);
    tick(&rig);
    tick(&rig);
    assert_int_equal(pit_read(&rig.pit, TIMER), 0x09);
    bench_next_event(&rig.bench);
    bench_next_event(&rig.bench);
    assert_int_equal(rig.bench.scheduler.now, scale_up(1001, 8800, 105));
}

static void the_refresh_bit_flips_every_18_ticks(UNUSED void **unused)
{
    Rig rig;
    build(&rig);
    for (int i = 0; i < 100; i++, tick(&rig))
        assert_int_equal(bit(pit_read(&rig.pit, PORT61), 4), i / 18 % 2);
}

static void count_change(void *count)
{
    ++*(unsigned *)count;
}

static void a_mixer_can_follow_the_speaker(UNUSED void **unused)
{
    Rig rig;
    unsigned changes = 0;
    build(&rig);
    rig.pit.speaker = (PitSpeakerListener){&changes, count_change};
    program(&rig, TIMER, 3, 100);
    assert_int_equal(changes, 0);
    program(&rig, SPEAKER, 3, 1193);
    assert_int_equal(pit_speaker_high_clocks(&rig.pit, 0, CLOCK_HZ), 0);
    pit_write(&rig.pit, PORT61, 2);
    assert_int_equal(pit_speaker_high_clocks(&rig.pit, 0, 1000), 1000);
    pit_write(&rig.pit, PORT61, 3);
    assert_int_equal(changes, 5);
    assert_in_range(pit_speaker_high_clocks(&rig.pit, 0, CLOCK_HZ), 50000000, 50100000);
}

static uint32_t poke(void *context, Random *random)
{
    Rig *rig = context;
    unsigned choice = random_below(random, 5);
    uint16_t port = choice == 4 ? PORT61 : TIMER + choice;
    Clock now = rig->bench.scheduler.now;
    if (random_below(random, 2))
        return pit_read(&rig->pit, port) + pit_speaker_high_clocks(&rig->pit, now, now + 1000);
    pit_write(&rig->pit, port, random_next(random) & (port == CONTROL || now % 2 ? 0xFF : 3));
    return 0;
}

static void serialize(void *rig, State *state)
{
    pit_serialize(&((Rig *)rig)->pit, state);
}

static void saving_changes_nothing(UNUSED void **unused)
{
    bench_check_saving(&(RigKind){sizeof(Rig), build, NULL, serialize, poke, 50000});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_mode_follows_the_data_sheets_diagrams),
        cmocka_unit_test(the_irq_follows_the_output_and_keeps_time),
        cmocka_unit_test(a_one_shot_interrupts_once),
        cmocka_unit_test(latches_hold_until_they_are_read),
        cmocka_unit_test(bcd_counts_in_decimal),
        cmocka_unit_test(the_refresh_bit_flips_every_18_ticks),
        cmocka_unit_test(a_mixer_can_follow_the_speaker),
        cmocka_unit_test(saving_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
