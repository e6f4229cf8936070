#include <stdio.h>
#include <time.h>

#include "bench.h"
#include "chipset/rtc.h"

enum { A = 0x0A, B, C };

typedef struct Rig {
    Bench bench;
    Rtc rtc;
} Rig;

static void build_with(Rig *rig, RtcConfig config)
{
    bench_init(&rig->bench);
    rtc_init(&rig->rtc, &rig->bench.scheduler, bench_line(&rig->bench, 0), &config);
}

static void build(void *rig)
{
    build_with(rig, (RtcConfig){RTC_BOARD_START, 16 << 20, .disk_translation = 2, .has_disk = true,
                                .boot_order = {RTC_BOOT_DISK}});
}

static uint8_t get(Rig *rig, uint8_t index)
{
    rtc_write(&rig->rtc, 0x70, index);
    return rtc_read(&rig->rtc, 0x71);
}

static void set(Rig *rig, uint8_t index, uint8_t value)
{
    rtc_write(&rig->rtc, 0x70, index);
    rtc_write(&rig->rtc, 0x71, value);
}

static void the_memory_starts_as_on_the_board(UNUSED void **unused)
{
    static const uint8_t expected[RTC_BYTES] = {
        [0x05] = 0x12, [0x06] = 0x02, [0x07] = 0x01, [0x08] = 0x01, [0x09] = 0x24, [0x0A] = 0x26,
        [0x0B] = 0x02, [0x0D] = 0x80, [0x12] = 0xF0, [0x14] = 0x4F, [0x15] = 0x80, [0x16] = 0x02,
        [0x18] = 0x3C, [0x19] = 0x2F, [0x2E] = 0x02, [0x2F] = 0x2C, [0x31] = 0x3C, [0x32] = 0x20,
        [0x37] = 0x20, [0x38] = 0x01, [0x39] = 0x02, [0x3D] = 0x02, [0x3F] = 0x01,
    };
    Rig rig;
    build(&rig);
    for (unsigned i = 0; i < RTC_BYTES; i++)
        assert_int_equal(get(&rig, i), expected[i]);

    build_with(&rig, (RtcConfig){.ram_bytes = 128 << 20,
                                 .floppy_type = 4,
                                 .boot_order = {RTC_BOOT_FLOPPY, RTC_BOOT_DISK}});
    assert_int_equal(get(&rig, 0x10), 0x40);
    assert_int_equal(get(&rig, 0x31), 0xFF);
    assert_int_equal(get(&rig, 0x35), 0x07);
    assert_int_equal(get(&rig, 0x3D), 0x21);
}

static void the_calendar_agrees_with_the_c_library_and_posts_no_event(UNUSED void **unused)
{
    Random random = {3};
    for (int i = 0; i < 1500; i++) {
        Rig rig;
        time_t time = RTC_BOARD_START + i * 86400 - 100, later = random_below(&random, 4000);
        build_with(&rig,
                   (RtcConfig){time, 16 << 20, .has_disk = true, .boot_order = {RTC_BOOT_DISK}});
        bench_wait(&rig.bench, later * CLOCK_HZ);

        char shown[32], expected[32];
        struct tm date;
        time += later;
        strftime(expected, sizeof expected, "%y%m%d %H%M%S %w", gmtime_r(&time, &date));
        snprintf(shown, sizeof shown, "%02x%02x%02x %02x%02x%02x %d", get(&rig, 9), get(&rig, 8),
                 get(&rig, 7), get(&rig, 4), get(&rig, 2), get(&rig, 0), get(&rig, 6) - 1);
        assert_string_equal(shown, expected);
        assert_true(rig.bench.scheduler.deadline == CLOCK_NEVER);
    }
}

static void twelve_hour_binary_time_turns_the_day_at_midnight(UNUSED void **unused)
{
    Rig rig;
    build(&rig);
    set(&rig, B, 0x84);
    set(&rig, 4, 11);
    bench_wait(&rig.bench, 5 * CLOCK_HZ);
    assert_int_equal(get(&rig, 0), 0);
    set(&rig, B, 0x04);
    bench_wait(&rig.bench, 3600 * CLOCK_HZ);
    assert_true(get(&rig, 4) == (0x80 | 12) && get(&rig, 7) == 1);
    bench_wait(&rig.bench, 12 * 3600 * CLOCK_HZ);
    assert_true(get(&rig, 4) == 12 && get(&rig, 7) == 2);
}

static void an_update_is_announced_244_us_ahead(UNUSED void **unused)
{
    Rig rig;
    build(&rig);
    bench_wait(&rig.bench, CLOCK_HZ - 245 * CLOCKS_PER_US);
    assert_int_equal(get(&rig, A), 0x26);
    bench_wait(&rig.bench, 2 * CLOCKS_PER_US);
    assert_int_equal(get(&rig, A), 0xA6);

    set(&rig, A, 0x76);
    set(&rig, A, 0x26);
    set(&rig, B, 0x12);
    Clock released = rig.bench.scheduler.now;
    bench_next_event(&rig.bench);
    assert_int_equal(rig.bench.rose_at[0], released + CLOCK_HZ / 2);
}

static void the_periodic_interrupt_waits_for_register_c_to_be_read(UNUSED void **unused)
{
    Rig rig;
    build(&rig);
    set(&rig, B, 0x42);
    for (int i = 0; i < 1023; i++) {
        bench_next_event(&rig.bench);
        assert_int_equal(get(&rig, C), 0xC0);
    }
    bench_next_event(&rig.bench);
    assert_int_equal(rig.bench.rose_at[0], CLOCK_HZ);
    assert_int_equal(rig.bench.rises[0], 1024);
    assert_true(rig.bench.scheduler.deadline == CLOCK_NEVER);
}

static void the_alarm_rings_at_its_time(UNUSED void **unused)
{
    Rig rig;
    build(&rig);
    set(&rig, 1, 0x30);
    set(&rig, 3, 0x01);
    set(&rig, 5, 0xC0);
    set(&rig, B, 0x22);
    bench_wait(&rig.bench, 100 * CLOCK_HZ);
    assert_int_equal(rig.bench.rose_at[0], 90 * CLOCK_HZ);
    assert_int_equal(get(&rig, C), 0xF0);
    assert_false(rig.bench.level[0]);
}

static uint32_t poke(void *rig, Random *random)
{
    uint8_t index = random_below(random, 14), value = random_next(random);
    if (random_below(random, 2))
        return get(rig, index);
    set(rig, index, index == A && value < 0xC0 ? 0x20 | value % 16 : value);
    return 0;
}

static void serialize(void *rig, State *state)
{
    rtc_serialize(&((Rig *)rig)->rtc, state);
}

static void saving_changes_nothing(UNUSED void **unused)
{
    bench_check_saving(&(RigKind){sizeof(Rig), build, NULL, serialize, poke, CLOCK_HZ});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_memory_starts_as_on_the_board),
        cmocka_unit_test(the_calendar_agrees_with_the_c_library_and_posts_no_event),
        cmocka_unit_test(twelve_hour_binary_time_turns_the_day_at_midnight),
        cmocka_unit_test(an_update_is_announced_244_us_ahead),
        cmocka_unit_test(the_periodic_interrupt_waits_for_register_c_to_be_read),
        cmocka_unit_test(the_alarm_rings_at_its_time),
        cmocka_unit_test(saving_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
