#include <stdio.h>

#include "bench.h"
#include "chipset/kbc.h"

enum { DATA = 0x60, COMMAND = 0x64, KEYBOARD_IRQ = 0, MOUSE_IRQ, A20, RESET };
enum { KEY_A = 0x04, KEY_B, PRINT_SCREEN = 0x46, PAUSE = 0x48, CTRL = 0xE0, ALT = 0xE2 };

typedef struct Rig {
    Bench bench;
    Kbc kbc;
    char text[512];
} Rig;

static void build(void *context)
{
    Rig *rig = context;
    Bench *bench = &rig->bench;
    bench_init(bench);
    kbc_init(&rig->kbc, &bench->scheduler, &bench->log,
             (KbcLines){bench_line(bench, KEYBOARD_IRQ), bench_line(bench, MOUSE_IRQ),
                        bench_line(bench, A20), bench_line(bench, RESET)});
    kbc_reset(&rig->kbc);
}

/* What comes in this many milliseconds, in hex; an m marks the mouse's bytes. */
static const char *read_for(Rig *rig, int milliseconds)
{
    char *end = rig->text;
    for (*end = 0; milliseconds--; bench_wait(&rig->bench, CLOCKS_PER_MS)) {
        uint8_t status = kbc_read(&rig->kbc, COMMAND);
        if (bit(status, 0)) {
            assert_true(rig->bench.level[bit(status, 5) ? MOUSE_IRQ : KEYBOARD_IRQ]);
            end += sprintf(end, "%s%s%02X", end == rig->text ? "" : " ", bit(status, 5) ? "m" : "",
                           kbc_read(&rig->kbc, DATA));
        }
    }
    return rig->text;
}

static const char *tap(Rig *rig, uint8_t usage)
{
    kbc_key(&rig->kbc, usage, true);
    kbc_key(&rig->kbc, usage, false);
    return read_for(rig, 20);
}

static const char *send(Rig *rig, uint8_t command, uint8_t value)
{
    if (command)
        kbc_write(&rig->kbc, COMMAND, command);
    kbc_write(&rig->kbc, DATA, value);
    return read_for(rig, 10);
}

static void keys_arrive_in_set_1_with_translation_and_set_2_without(UNUSED void **unused)
{
    static const struct {
        uint8_t usage;
        const char *set1, *set2;
    } keys[] = {
        {KEY_A, "1E 9E", "1C F0 1C"},
        {0x40, "41 C1", "83 F0 83"},
        {0x52, "E0 48 E0 C8", "E0 75 E0 F0 75"},
        {0x62, "52 D2", "70 F0 70"},
        {0x64, "56 D6", "61 F0 61"},
        {0xE6, "E0 38 E0 B8", "E0 11 E0 F0 11"},
        {PRINT_SCREEN, "E0 2A E0 37 E0 B7 E0 AA", "E0 12 E0 7C E0 F0 7C E0 F0 12"},
        {PAUSE, "E1 1D 45 E1 9D C5", "E1 14 77 E1 F0 14 F0 77"},
        {0xFF, "", ""},
    };
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        Rig rig;
        build(&rig);
        assert_string_equal(tap(&rig, keys[i].usage), keys[i].set1);
        send(&rig, 0x60, 0x03);
        assert_string_equal(tap(&rig, keys[i].usage), keys[i].set2);
        send(&rig, 0, 0xF0);
        send(&rig, 0, 1);
        assert_string_equal(tap(&rig, keys[i].usage), keys[i].set1);
    }
}

/* Set 1 numbers the first PC's keys in rows, so these come out as 1, 2, 3 and so on. */
static void the_original_83_keys_are_numbered_in_order(UNUSED void **unused)
{
    static const uint8_t usages[83] = {
        0x29, 0x1E, 0x1F, 0x20, 0x21, 0x22, 0x23, 0x24, 0x25, 0x26, 0x27, 0x2D, 0x2E, 0x2A,
        0x2B, 0x14, 0x1A, 0x08, 0x15, 0x17, 0x1C, 0x18, 0x0C, 0x12, 0x13, 0x2F, 0x30, 0x28,
        0xE0, 0x04, 0x16, 0x07, 0x09, 0x0A, 0x0B, 0x0D, 0x0E, 0x0F, 0x33, 0x34, 0x35, 0xE1,
        0x31, 0x1D, 0x1B, 0x06, 0x19, 0x05, 0x11, 0x10, 0x36, 0x37, 0x38, 0xE5, 0x55, 0xE2,
        0x2C, 0x39, 0x3A, 0x3B, 0x3C, 0x3D, 0x3E, 0x3F, 0x40, 0x41, 0x42, 0x43, 0x53, 0x47,
        0x5F, 0x60, 0x61, 0x56, 0x5C, 0x5D, 0x5E, 0x57, 0x59, 0x5A, 0x5B, 0x62, 0x63,
    };
    Rig rig;
    build(&rig);
    for (unsigned code = 1; code <= COUNT_OF(usages); code++) {
        char expected[8];
        snprintf(expected, sizeof expected, "%02X %02X", code, code | 0x80);
        assert_string_equal(tap(&rig, usages[code - 1]), expected);
    }
}

static void modifiers_make_break_and_sysrq(UNUSED void **unused)
{
    Rig rig;
    build(&rig);
    kbc_key(&rig.kbc, CTRL, true);
    assert_string_equal(tap(&rig, PAUSE), "1D E0 46 E0 C6");
    kbc_key(&rig.kbc, ALT, true);
    assert_string_equal(tap(&rig, PRINT_SCREEN), "38 54 D4");
    kbc_release_all(&rig.kbc);
    assert_string_equal(read_for(&rig, 1000), "9D B8");
}

static void the_last_key_pressed_repeats_at_the_set_rate(UNUSED void **unused)
{
    Rig rig;
    build(&rig);
    kbc_key(&rig.kbc, KEY_A, true);
    kbc_key(&rig.kbc, KEY_B, true);
    assert_string_equal(read_for(&rig, 499), "1E 30");
    assert_string_equal(read_for(&rig, 200), "30 30 30");
    kbc_key(&rig.kbc, KEY_B, false);
    assert_string_equal(read_for(&rig, 1000), "B0");
    assert_true(rig.bench.scheduler.deadline == CLOCK_NEVER);

    send(&rig, 0, 0xF3);
    send(&rig, 0, 0x00);
    kbc_key(&rig.kbc, KEY_B, true);
    assert_string_equal(read_for(&rig, 355), "30 30 30 30 30");
}

static void a_flood_of_keys_leaves_none_down(UNUSED void **unused)
{
    Rig rig;
    build(&rig);
    for (int i = 0; i < 200; i++)
        kbc_key(&rig.kbc, KEY_A, i % 2 == 0);
    const char *bytes = read_for(&rig, 200);
    assert_string_equal(bytes + strlen(bytes) - 5, "1E 9E");
}

static void the_keyboard_answers_ahead_of_waiting_keys(UNUSED void **unused)
{
    Rig rig;
    build(&rig);
    assert_string_equal(send(&rig, 0, 0xFF), "FA AA");
    assert_string_equal(send(&rig, 0, 0xF2), "FA AB 41");
    assert_string_equal(send(&rig, 0, 0xEE), "EE");
    assert_string_equal(send(&rig, 0, 0x12), "FE");
    kbc_write(&rig.kbc, COMMAND, 0xAD);
    assert_string_equal(tap(&rig, KEY_A), "");
    assert_string_equal(send(&rig, 0, 0xED), "FA 1E 9E");
    assert_string_equal(send(&rig, 0, 0x02), "FA");
    assert_string_equal(send(&rig, 0, 0xF5), "FA");
    assert_string_equal(tap(&rig, KEY_A), "");
}

static void the_controllers_answer_loses_no_key(UNUSED void **unused)
{
    Rig rig;
    build(&rig);
    kbc_key(&rig.kbc, KEY_A, true);
    bench_next_event(&rig.bench);
    kbc_write(&rig.kbc, COMMAND, 0xAA);
    assert_string_equal(read_for(&rig, 5), "55 1E");
    assert_int_equal(kbc_read(&rig.kbc, DATA), 0x1E);
}

static void both_ports_drive_a20_and_reset(UNUSED void **unused)
{
    Rig rig;
    build(&rig);
    assert_true(rig.bench.level[A20]);
    send(&rig, 0xD1, 0xDD);
    assert_true(!rig.bench.level[A20] && kbc_read(&rig.kbc, 0x92) == 0);
    kbc_write(&rig.kbc, 0x92, 0x02);
    kbc_write(&rig.kbc, COMMAND, 0xD0);
    assert_true(rig.bench.level[A20] && bit(kbc_read(&rig.kbc, DATA), 1));
    kbc_write(&rig.kbc, COMMAND, 0xFF);
    assert_int_equal(rig.bench.rises[RESET], 0);
    kbc_write(&rig.kbc, COMMAND, 0xFE);
    kbc_write(&rig.kbc, 0x92, 0x03);
    send(&rig, 0xD1, 0xDE);
    assert_int_equal(rig.bench.rises[RESET], 3);
}

static void the_mouse_reports_all_movement_and_every_click(UNUSED void **unused)
{
    Rig rig;
    build(&rig);
    assert_string_equal(send(&rig, 0xD4, 0xFF), "mFA mAA m00");
    kbc_mouse(&rig.kbc, 5, 5, 0);
    assert_string_equal(send(&rig, 0xD4, 0xF4), "mFA");
    kbc_mouse(&rig.kbc, 200, 3, 0);
    assert_string_equal(read_for(&rig, 50), "m28 m7F mFD m08 m49 m00");
    kbc_mouse(&rig.kbc, 0, 0, MOUSE_RIGHT);
    kbc_mouse(&rig.kbc, 0, 0, 0);
    assert_string_equal(read_for(&rig, 50), "m0A m00 m00 m08 m00 m00");

    send(&rig, 0xD4, 0xE7);
    send(&rig, 0xD4, 0xF3);
    send(&rig, 0xD4, 40);
    assert_string_equal(send(&rig, 0xD4, 0xE9), "mFA m30 m02 m28");
    kbc_mouse(&rig.kbc, -5, -10, 0);
    assert_string_equal(read_for(&rig, 50), "m18 mF7 m14");
    send(&rig, 0xD4, 0xEE);
    assert_string_equal(send(&rig, 0xD4, 0x5A), "m5A");
}

static uint32_t poke(void *context, Random *random)
{
    Kbc *kbc = &((Rig *)context)->kbc;
    uint8_t value = random_next(random);
    switch (random_below(random, 8)) {
    case 0: kbc_write(kbc, COMMAND, value % 4 ? value : 0xD4); return 0;
    case 1: kbc_write(kbc, DATA, value % 3 ? value | 0xE0 : value); return 0;
    case 2: kbc_key(kbc, value, random_below(random, 2)); return 0;
    case 3: kbc_mouse(kbc, (int)random_next(random), (int8_t)value, value); return 0;
    default: return kbc_read(kbc, value % 2 ? DATA : COMMAND);
    }
}

static void serialize(void *rig, State *state)
{
    kbc_serialize(&((Rig *)rig)->kbc, state);
}

static void saving_changes_nothing(UNUSED void **unused)
{
    bench_check_saving(&(RigKind){sizeof(Rig), build, NULL, serialize, poke, CLOCK_HZ / 4});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keys_arrive_in_set_1_with_translation_and_set_2_without),
        cmocka_unit_test(the_original_83_keys_are_numbered_in_order),
        cmocka_unit_test(modifiers_make_break_and_sysrq),
        cmocka_unit_test(the_last_key_pressed_repeats_at_the_set_rate),
        cmocka_unit_test(a_flood_of_keys_leaves_none_down),
        cmocka_unit_test(the_keyboard_answers_ahead_of_waiting_keys),
        cmocka_unit_test(the_controllers_answer_loses_no_key),
        cmocka_unit_test(both_ports_drive_a20_and_reset),
        cmocka_unit_test(the_mouse_reports_all_movement_and_every_click),
        cmocka_unit_test(saving_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
