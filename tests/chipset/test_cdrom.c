#include <unistd.h>

#include "bench.h"
#include "chipset/ide.h"
#include "media/discs.h"

enum { ERROR = 0x171, REASON, SECTOR, LOW, HIGH, DRIVE, STATUS, COMMAND = STATUS, CONTROL = 0x376 };
enum { DRQ = 0x08, TO_HOST = 2, SECTOR_CLOCKS = CLOCK_HZ / 75 + 1 };

typedef struct Rig {
    Bench bench;
    Ide ide;
    Cdrom cdrom;
    Cd *disc;
    uint16_t limit;
    uint8_t data[8192];
    size_t size;
} Rig;

/* Data up to sector 300, a pregap, 75 sectors at 200 Hz from 450, and 30 at 300 Hz from 525. */
static void build(void *context)
{
    Rig *rig = context;
    Path sheet = scratch_path("disc.cue");
    if (access(sheet.text, F_OK) != 0) {
        append_data("disc.bin", NULL, 300);
        append_tone("disc.bin", 200, 75);
        append_tone("disc.bin", 300, 30);
        write_text("disc.cue",
                   "FILE disc.bin BINARY\nTRACK 1 MODE1/2352\nINDEX 1 0:0:0\nTRACK 2 AUDIO\n"
                   "PREGAP 0:2:0\nINDEX 1 0:4:0\nTRACK 3 AUDIO\nINDEX 1 0:5:0\n");
    }
    Bench *bench = &rig->bench;
    bench_init(bench);
    rig->limit = 0xFFFF;
    rig->disc = cd_open(sheet.text, &bench->log, &(Error){0});
    cdrom_init(&rig->cdrom, &bench->scheduler, &bench->log, rig->disc);
    ide_init(&rig->ide, "ide", &bench->scheduler, &bench->log, bench_line(bench, 0));
    ide_attach_cdrom(&rig->ide, &rig->cdrom);
}

static void destroy(void *rig)
{
    cd_close(((Rig *)rig)->disc);
}

static void send_packet(Rig *rig, const uint8_t packet[CDROM_PACKET_BYTES])
{
    ide_write(&rig->ide, LOW, rig->limit);
    ide_write(&rig->ide, HIGH, rig->limit >> 8);
    ide_write(&rig->ide, COMMAND, 0xA0);
    for (int i = 0; i < CDROM_PACKET_BYTES; i += 2)
        ide_write_data(&rig->ide, 2, load_le16(packet + i));
}

/* Moves `data` either way, interrupt by interrupt. Returns the sense key. */
static unsigned finish_packet(Rig *rig)
{
    for (rig->size = 0;;) {
        while (!rig->bench.level[0])
            bench_next_event(&rig->bench);
        if (!(ide_read(&rig->ide, STATUS) & DRQ))
            break;
        unsigned count = ide_read(&rig->ide, HIGH) << 8 | ide_read(&rig->ide, LOW);
        bool to_host = ide_read(&rig->ide, REASON) == TO_HOST;
        assert_in_range(count, 1, rig->limit);
        for (uint8_t *word = rig->data + rig->size; word < rig->data + rig->size + count; word += 2)
            if (to_host)
                store_le16(word, ide_read_data(&rig->ide, 2));
            else
                ide_write_data(&rig->ide, 2, load_le16(word));
        rig->size += count;
    }
    assert_int_equal(ide_read(&rig->ide, REASON), 3);
    assert_int_equal(bit(ide_read(&rig->ide, STATUS), 0), ide_read(&rig->ide, ERROR) != 0);
    return ide_read(&rig->ide, ERROR) >> 4;
}

#define PACKET(...)                                                                                \
    (const uint8_t[CDROM_PACKET_BYTES])                                                            \
    {                                                                                              \
        __VA_ARGS__                                                                                \
    }
#define BYTES(...) (const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__})

/* Returns the sense key and its additional code. */
static unsigned run(Rig *rig, const uint8_t *packet)
{
    send_packet(rig, packet);
    unsigned key = finish_packet(rig);
    if (!key)
        return 0;
    send_packet(rig, PACKET(0x03, [4] = 18));
    assert_int_equal(finish_packet(rig), 0);
    assert_int_equal(rig->data[2], key);
    return key << 8 | rig->data[12];
}

static void expect(Rig *rig, const uint8_t *packet, const uint8_t *answer, size_t size)
{
    assert_int_equal(run(rig, packet), 0);
    assert_int_equal(rig->size, size);
    assert_memory_equal(rig->data, answer, size);
}

static void expect_audio(Rig *rig, uint8_t status, uint32_t lba)
{
    assert_int_equal(run(rig, PACKET(0x42, 0, 0x40, 1, [8] = 16)), 0);
    assert_int_equal(rig->data[1], status);
    assert_int_equal(rig->data[10] << 8 | rig->data[11], lba);
}

static void the_drive_shows_that_it_takes_packets(UNUSED void **unused)
{
    Rig rig;
    build(&rig);
    static const uint8_t signature[] = {1, 1, 1, 0x14, 0xEB, 0xA0, 0};
    for (size_t i = 0; i < sizeof signature; i++)
        assert_int_equal(ide_read(&rig.ide, ERROR + i), signature[i]);
    ide_write(&rig.ide, LOW, 0);
    ide_write(&rig.ide, COMMAND, 0xEC);
    bench_next_event(&rig.bench);
    assert_true(bit(ide_read(&rig.ide, STATUS), 0) && ide_read(&rig.ide, LOW) == 0x14);
    ide_write(&rig.ide, COMMAND, 0xA1);
    bench_next_event(&rig.bench);
    assert_int_equal(ide_read_data(&rig.ide, 2), 0x85C0);
    expect(&rig, PACKET(0x12, [4] = 5), BYTES(0x05, 0x80, 0, 0x21, 31));
    assert_int_equal(run(&rig, PACKET(0xFF)), SENSE_BAD_COMMAND);
    destroy(&rig);
}

static void sectors_come_in_pieces_that_the_host_can_take(UNUSED void **unused)
{
    Rig rig;
    build(&rig);
    rig.limit = 601;
    assert_int_equal(run(&rig, PACKET(0x28, [5] = 7, [8] = 3)), 0);
    assert_int_equal(rig.size, 3 * 2048);
    for (size_t i = 0; i < rig.size; i++)
        assert_int_equal(rig.data[i], 7 + i / 2048);
    expect(&rig, PACKET(0xBE, [5] = 25, [8] = 1, 0x20), BYTES(0x00, 0x02, 0x25, 1));
    assert_int_equal(run(&rig, PACKET(0xB9, 4, 0, 0, 8, 0, 0, 8, 2, 0x10)), 0);
    assert_true(rig.size == 2 * 2352 && sounds_like((const CdFrame *)rig.data, 1176, 200, 0));

    assert_int_equal(run(&rig, PACKET(0x28, [4] = 1, 43, [8] = 2)), SENSE_WRONG_TRACK_TYPE);
    assert_int_equal(run(&rig, PACKET(0xA8, [5] = 1, 0xFF, 0xFF, 0xFF, 0xFF)), SENSE_BAD_ADDRESS);
    destroy(&rig);
}

static void the_table_of_contents_comes_in_each_format(UNUSED void **unused)
{
    Rig rig;
    build(&rig);
    expect(&rig, PACKET(0x25), BYTES(0, 0, 2, 42, 0, 0, 8, 0));
    expect(&rig, PACKET(0x43, [8] = 12), BYTES(0, 34, 1, 3, 0, 0x14, 1, 0, 0, 0, 0, 0));
    expect(&rig, PACKET(0x43, 2, [6] = 3, 1),
           BYTES(0, 18, 1, 3, 0, 0x10, 3, 0, 0, 0, 9, 0, 0, 0x10, 0xAA, 0, 0, 0, 9, 30));
    expect(&rig, PACKET(0x43, 2, [7] = 1, 0, 0x40), BYTES(0, 10, 1, 1, 0, 0x14, 1, 0, 0, 0, 2, 0));
    expect(&rig, PACKET(0x43, 2, 2, [8] = 15),
           BYTES(0, 68, 1, 1, 1, 0x14, 0, 0xA0, 0, 0, 0, 0, 1, 0, 0));
    assert_int_equal(run(&rig, PACKET(0x43, [6] = 4, 1)), SENSE_BAD_FIELD);
    destroy(&rig);
}

static void play_follows_the_clock_with_no_events_and_completes_once(UNUSED void **unused)
{
    Rig rig;
    build(&rig);
    assert_int_equal(run(&rig, PACKET(0x4B)), SENSE_BAD_SEQUENCE);
    assert_int_equal(run(&rig, PACKET(0x45, [5] = 16, [8] = 9)), SENSE_WRONG_TRACK_TYPE);
    assert_int_equal(run(&rig, PACKET(0x47, [3] = 0, 7, 70, 0, 9, 0)), 0);
    assert_true(rig.bench.scheduler.deadline == CLOCK_NEVER);
    expect(&rig, PACKET(0x42, 2, 0x40, 1, [8] = 16),
           BYTES(0, 0x11, 0, 12, 1, 0x10, 2, 0, 0, 0, 7, 70, 0, 0, 0, 5));
    bench_wait(&rig.bench, 25 * SECTOR_CLOCKS);
    expect(&rig, PACKET(0x42, 0, 0x40, 1, [8] = 16),
           BYTES(0, 0x11, 0, 12, 1, 0x10, 2, 1, 0, 0, 1, 214, 0, 0, 0, 20));

    assert_int_equal(run(&rig, PACKET(0x4B)), 0);
    bench_wait(&rig.bench, CLOCK_HZ);
    expect_audio(&rig, CD_PAUSED, 470);
    assert_int_equal(run(&rig, PACKET(0x4B, [8] = 1)), 0);
    bench_wait(&rig.bench, 54 * SECTOR_CLOCKS);
    expect_audio(&rig, CD_PLAYING, 524);
    bench_wait(&rig.bench, SECTOR_CLOCKS);
    expect_audio(&rig, CD_COMPLETED, 524);
    expect_audio(&rig, CD_STOPPED, 524);

    assert_int_equal(run(&rig, PACKET(0x48, [4] = 3, 1, 0, 99, 1)), 0);
    expect_audio(&rig, CD_PLAYING, 525);
    assert_int_equal(run(&rig, PACKET(0x2B, [5] = 9)), 0);
    expect_audio(&rig, CD_STOPPED, 9);
    destroy(&rig);
}

static void note_clock(void *context)
{
    Rig *rig = context;
    rig->bench.rose_at[1] = rig->bench.scheduler.now;
}

static void the_listener_hears_the_track_to_the_frame_at_the_set_volume(UNUSED void **unused)
{
    static CdFrame frames[CD_FRAME_HZ];
    Rig rig;
    build(&rig);
    rig.cdrom.player.listener = (CdListener){&rig, note_clock};
    assert_int_equal(run(&rig, PACKET(0x45, [4] = 2, 13, [8] = 20)), 0);
    Clock start = rig.bench.rose_at[1], middle = start + 1234567;
    cd_player_listen(&rig.cdrom.player, start, middle, frames);
    cd_player_listen(&rig.cdrom.player, middle, start + CLOCK_HZ,
                     frames + cd_frame_at(middle) - cd_frame_at(start));
    for (unsigned i = 0; i < CD_FRAME_HZ; i++)
        assert_int_equal(frames[i].right, tone_frame(i < 20 * 588 ? 300 : 0, CD_FRAME_HZ, i).right);

    assert_int_equal(run(&rig, PACKET(0x5A, 0, 0x0E, [8] = 24)), 0);
    assert_memory_equal(rig.data, "\0\x16\x03\0\0\0\0\0\x0E\x0E\x04\0\0\0\0\x4B\x01\xFF\x02\xFF",
                        20);
    memcpy(rig.data + 16, BYTES(2, 0xFF, 1, 0x33));
    assert_int_equal(run(&rig, PACKET(0x55, 0x10, [8] = 24)), 0);
    Clock changed = rig.bench.rose_at[1];
    cd_player_listen(&rig.cdrom.player, changed, changed + CLOCKS_PER_MS, frames);
    CdFrame source = tone_frame(300, CD_FRAME_HZ, cd_frame_at(changed) - cd_frame_at(start) + 30);
    assert_true(frames[30].left == source.right && frames[30].right == source.left / 5);
    destroy(&rig);
}

static void a_change_of_disc_is_reported_once_and_ends_what_was_going_on(UNUSED void **unused)
{
    Rig rig;
    build(&rig);
    assert_int_equal(run(&rig, PACKET(0x48, [4] = 2, 1, 0, 2, 1)), 0);
    cdrom_insert(&rig.cdrom, NULL);
    assert_int_equal(run(&rig, PACKET(0x00)), SENSE_NO_DISC);
    cdrom_insert(&rig.cdrom, rig.disc);
    expect(&rig, PACKET(0x4A, 1, [4] = 0x10, [8] = 8), BYTES(0, 6, 4, 0x10, 2, 2, 0, 0));
    assert_int_equal(run(&rig, PACKET(0x00)), SENSE_DISC_CHANGED);
    expect_audio(&rig, CD_STOPPED, 0);

    send_packet(&rig, PACKET(0x28, [8] = 2));
    bench_next_event(&rig.bench);
    cdrom_insert(&rig.cdrom, rig.disc);
    assert_int_equal(finish_packet(&rig), 6);

    assert_int_equal(run(&rig, PACKET(0x1E, [4] = 1)), 0);
    assert_int_equal(run(&rig, PACKET(0x1B, [4] = 2)), SENSE_LOCKED);
    assert_int_equal(run(&rig, PACKET(0x1E)), 0);
    assert_int_equal(run(&rig, PACKET(0x1B, [4] = 2)), 0);
    assert_int_equal(run(&rig, PACKET(0x25)), SENSE_NO_DISC);
    assert_int_equal(run(&rig, PACKET(0x1B, [4] = 3)), 0);
    assert_int_equal(run(&rig, PACKET(0x25)), SENSE_DISC_CHANGED);
    destroy(&rig);
}

static void serialize(void *rig, State *state)
{
    ide_serialize(&((Rig *)rig)->ide, state);
}

static void a_state_from_another_disc_sees_it_changed(UNUSED void **unused)
{
    Rig saved, rig;
    build(&saved);
    build(&rig);
    cdrom_insert(&saved.cdrom, NULL);
    copy_through_state(serialize, &saved, &rig);
    assert_int_equal(run(&rig, PACKET(0x00)), SENSE_DISC_CHANGED);
    destroy(&saved);
    destroy(&rig);
}

static uint32_t poke(void *context, Random *random)
{
    static const uint8_t opcodes[] = {0x00, 0x01, 0x03, 0x12, 0x15, 0x1A, 0x1B, 0x1E, 0x25,
                                      0x28, 0x2B, 0x42, 0x43, 0x44, 0x45, 0x47, 0x48, 0x4A,
                                      0x4B, 0x4E, 0x55, 0x5A, 0xA5, 0xA8, 0xB9, 0xBD, 0xBE};
    Rig *rig = context;
    uint32_t value = random_next(random), sum = 0;
    uint8_t packet[CDROM_PACKET_BYTES] = {opcodes[value % sizeof opcodes]};
    Clock now = rig->bench.scheduler.now;
    CdFrame frames[2];
    switch (random_below(random, 16)) {
    case 0:
    case 1:
        for (int i = 1; i < 10; i++)
            packet[i] =
                random_below(random, 2) ? 0 : random_below(random, 1 << random_below(random, 9));
        rig->limit = value >> 20;
        ide_write(&rig->ide, DRIVE, 0);
        ide_write(&rig->ide, ERROR, 0);
        send_packet(rig, packet);
        return 0;
    case 2: ide_write(&rig->ide, ERROR + value % 7, value >> 8); return 0;
    case 3: return ide_read(&rig->ide, ERROR + value % 7);
    case 4:
        if (value % 16 == 0)
            cdrom_insert(&rig->cdrom, rig->disc);
        cd_player_listen(&rig->cdrom.player, now, now + 2268, frames);
        return frames[0].left;
    default:
        for (uint32_t i = value % 300; i; i--) {
            ide_write_data(&rig->ide, 2, random_next(random) & 0x0E0E);
            sum += ide_read_data(&rig->ide, 4);
        }
        return sum;
    }
}

static void saving_changes_nothing(UNUSED void **unused)
{
    bench_check_saving(&(RigKind){sizeof(Rig), build, destroy, serialize, poke, 400000});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_drive_shows_that_it_takes_packets),
        cmocka_unit_test(sectors_come_in_pieces_that_the_host_can_take),
        cmocka_unit_test(the_table_of_contents_comes_in_each_format),
        cmocka_unit_test(play_follows_the_clock_with_no_events_and_completes_once),
        cmocka_unit_test(the_listener_hears_the_track_to_the_frame_at_the_set_volume),
        cmocka_unit_test(a_change_of_disc_is_reported_once_and_ends_what_was_going_on),
        cmocka_unit_test(a_state_from_another_disc_sees_it_changed),
        cmocka_unit_test(saving_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
