/* The MIDI module's parser and settings, and Roland's MPU-401 in front of it. */
#include <stdlib.h>

#include "base/alloc.h"
#include "base/prose.h"
#include "chipset/bench.h"
#include "sound/roland_mpu.h"

enum { DATA = 0x330, COMMAND = 0x331 };
enum { TICK_CLK = 5 * CLOCKS_PER_MS }; /* 100 beats a minute, of 120 ticks each */

typedef struct Rig {
    Bench bench;
    RolandMpu mpu;
    Midi midi;
    Phrase heard; /* the messages in hex */
} Rig;

static void hear(void *context, MidiMessage message)
{
    bool is_short = midi_message_bytes(message.status) == 2;
    phrase_add(&((Rig *)context)->heard, "%02x%02x%02x ", message.status, message.data[0],
               is_short ? 0 : message.data[1]);
}

static void build(void *context)
{
    Rig *rig = context;
    bench_init(&rig->bench);
    rig->midi.listener = (MidiListener){rig, hear};
    midi_reset(&rig->midi);
    roland_mpu_init(&rig->mpu, &rig->bench.scheduler, bench_line(&rig->bench, 0), &rig->midi);
}

static int set_up(void **state)
{
    build(*state = alloc_zeroed(sizeof(Rig)));
    return 0;
}

static int tear_down(void **state)
{
    free(*state);
    return 0;
}

static void assert_heard(Rig *rig, const char *messages)
{
    assert_string_equal(rig->heard.text, messages);
    rig->heard = (Phrase){""};
}

static void write_data(Rig *rig, const char *hex)
{
    for (char *end; *hex; hex = end)
        roland_mpu_write(&rig->mpu, DATA, strtoul(hex, &end, 16));
}

static void expect(Rig *rig, uint8_t byte)
{
    assert_true(rig->bench.level[0]);
    assert_int_equal(roland_mpu_read(&rig->mpu, COMMAND), 0);
    assert_int_equal(roland_mpu_read(&rig->mpu, DATA), byte);
}

static void command(Rig *rig, uint8_t code, const char *data)
{
    roland_mpu_write(&rig->mpu, COMMAND, code);
    expect(rig, 0xFE);
    write_data(rig, data);
}

static void expect_after(Rig *rig, Clock clocks, uint8_t byte)
{
    bench_wait(&rig->bench, clocks - 1);
    assert_false(rig->bench.level[0]);
    bench_wait(&rig->bench, 1);
    expect(rig, byte);
}

static void the_parser_follows_running_status_past_other_messages(void **state)
{
    Rig *rig = *state;
    command(rig, 0x3F, "12 90 3c f8 40 3e 41 c1 5 6 f2 1 2 3 4");
    assert_heard(rig, "903c40 903e41 c10500 c10600 ");
    write_data(rig, "f0 41 10 16 12 1 2 3 4 5 6 7 8 9 a b c f7 3c 40 f0 7e 7f 9 1 f7");
    assert_heard(rig, "ff0000 ");
    write_data(rig, "f0 41 10 42 12 40 0 7f 0 41 f7 f0 41 10 42 12 40 1a 15 2 f f7");
    write_data(rig, "f0 7f 7f 4 1 0 50 e2 1 2");
    assert_heard(rig, "ff0000 f50a01 f45000 e20102 ");
}

static void hear_channel_2(void *context, MidiMessage message)
{
    bool selects_parameter = message.status == 0xB2 && (message.data[0] | 1) == 101;
    if (message.status % MIDI_CHANNELS == 2 && !selects_parameter)
        hear(context, message);
}

static void a_replay_has_the_instrument_the_controllers_and_the_held_notes(void **state)
{
    Rig *rig = *state;
    command(rig, 0x3F, "b2 0 8 c2 13 b2 0 1 1 30 7 55 79 0");       /* a bank waits for a program */
    write_data(rig, "65 0 64 0 6 c 63 1 62 8 6 40");                /* a bend range, then an NRPN */
    write_data(rig, "92 30 70 b2 7b 0 92 3c 40 3e 41 3c 0 e2 5 6"); /* one note stays */
    rig->heard = (Phrase){""};
    midi_replay(&rig->midi, (MidiListener){rig, hear_channel_2});
    assert_heard(rig, "b20008 c21300 b2060c b20001 b20755 e20506 923e41 ");
}

static void the_mpu_gives_its_version_and_sends_messages_directly(void **state)
{
    Rig *rig = *state;
    command(rig, 0xFF, "");
    command(rig, 0xAC, "");
    expect(rig, 0x15);
    assert_int_equal(roland_mpu_read(&rig->mpu, COMMAND), 0x80);
    command(rig, 0xD0, "90 3c 40 3d 40");
    command(rig, 0xD1, "c1 7");
    command(rig, 0xD0, "3e 41");
    command(rig, 0xDF, "f0 7e 7f 9 1 f7 90 1 1");
    assert_heard(rig, "903c40 c10700 903e41 ff0000 ");
}

static void tracks_play_at_their_times_until_all_have_ended(void **state)
{
    Rig *rig = *state;
    command(rig, 0xEC, "5");
    command(rig, 0xB8, "");
    command(rig, 0x0A, "");
    expect(rig, 0xF0);
    write_data(rig, "0 90 3c 40");
    expect(rig, 0xF0);
    write_data(rig, "a 3c 0");
    expect(rig, 0xF2);
    write_data(rig, "f8");
    assert_heard(rig, "903c40 ");
    expect_after(rig, 10 * TICK_CLK, 0xF0);
    assert_heard(rig, "903c00 ");
    write_data(rig, "0 fc");
    expect_after(rig, 230 * TICK_CLK, 0xF2);

    bench_wait(&rig->bench, 3 * TICK_CLK); /* a late answer loses no time */
    write_data(rig, "5 fc");
    expect_after(rig, 2 * TICK_CLK, 0xFC);
}

static void the_conductor_changes_the_tempo_of_the_hosts_clock(void **state)
{
    Rig *rig = *state;
    command(rig, 0xE7, "10");
    command(rig, 0x8F, "");
    command(rig, 0xB8, "");
    command(rig, 0x95, "");
    expect_after(rig, 4 * TICK_CLK, 0xFD);
    command(rig, 0x0A, "");
    expect(rig, 0xF9);
    write_data(rig, "1 e0 c8");
    expect_after(rig, TICK_CLK, 0xF9);
    write_data(rig, "f8");
    expect_after(rig, 3 * TICK_CLK / 2, 0xFD);
}

static void a_request_that_comes_before_an_acknowledgement_is_answered_first(void **state)
{
    Rig *rig = *state;
    command(rig, 0xEC, "1");
    command(rig, 0x0A, "");
    roland_mpu_write(&rig->mpu, COMMAND, 0xD3);
    expect(rig, 0xF0);
    write_data(rig, "1 90 3c 40");
    expect(rig, 0xFE);
    write_data(rig, "c3 1");
    expect_after(rig, TICK_CLK, 0xF0);
    assert_heard(rig, "c30100 903c40 ");
    command(rig, 0x05, "");
    assert_int_equal(rig->midi.channels[0].velocities[0x3C], 0);
}

static void serialize(void *context, State *state)
{
    Rig *rig = context;
    roland_mpu_serialize(&rig->mpu, state);
    midi_serialize(&rig->midi, state);
}

static uint32_t poke(void *context, Random *random)
{
    static const uint8_t commands[] = {0x05, 0x0A, 0x0A, 0x8F, 0x95, 0xA1, 0xB8, 0xC8,
                                       0xD1, 0xDF, 0xE0, 0xE1, 0xE7, 0xEC, 0xFF};
    Rig *rig = context;
    uint8_t value = random_next(random);
    rig->heard = (Phrase){""};
    switch (random_below(random, 16)) {
    case 0: roland_mpu_write(&rig->mpu, COMMAND, commands[value % sizeof commands]); break;
    case 1 ... 3: roland_mpu_write(&rig->mpu, DATA, value); break;
    case 4 ... 8: roland_mpu_write(&rig->mpu, DATA, value % 4); break;
    default: return roland_mpu_read(&rig->mpu, DATA + (value < 64));
    }
    uint32_t hash = 0;
    for (const char *digit = rig->heard.text; *digit; digit++)
        hash = hash * 31 + *digit;
    return hash;
}

static void saving_at_any_clock_changes_nothing(UNUSED void **unused)
{
    bench_check_saving(&(RigKind){sizeof(Rig), build, NULL, serialize, poke, TICK_CLK});
}

static void a_state_without_its_records_leaves_the_mpu_in_uart_mode(void **state)
{
    Rig *rig = *state;
    State *saver = state_create_saver();
    midi_serialize(&rig->midi, saver);
    assert_int_equal(state_bytes(saver).size, 0);
    state_destroy(saver);

    State *loader = state_create_loader((const uint8_t *)"", 0);
    serialize(rig, loader);
    assert_true(state_ok(loader, &(Error){0}));
    state_destroy(loader);
    write_data(rig, "90 3c 40");
    assert_heard(rig, "903c40 ");
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_parser_follows_running_status_past_other_messages),
        TEST(a_replay_has_the_instrument_the_controllers_and_the_held_notes),
        TEST(the_mpu_gives_its_version_and_sends_messages_directly),
        TEST(tracks_play_at_their_times_until_all_have_ended),
        TEST(the_conductor_changes_the_tempo_of_the_hosts_clock),
        TEST(a_request_that_comes_before_an_acknowledgement_is_answered_first),
        TEST(saving_at_any_clock_changes_nothing),
        TEST(a_state_without_its_records_leaves_the_mpu_in_uart_mode),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
