/* The drives under the real BIOS, FreeDOS and its CD drivers. */
#include <stdio.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "discs.h"
#include "machine/internal.h"
#include "sound/tape.h"

#define RUN_SCRIPT "z486xl --headless --timing fast --script script"

enum {
    LEVEL_BYTES = 200001,
    TRACK = 3,
    TRACK_FRAMES = TRACK * SHOP_SECTORS_EACH * CD_SECTOR_FRAMES
};

/* A FAT32 disk, with what its start-up files need. */
static void make_dos_disk(DiskShape shape, const char *config, const char *autoexec)
{
    Path dos = software_path("freedos");
    unsigned cylinders = 100000 / (shape.heads * shape.sectors), first = shape.sectors;
    unsigned sectors = cylinders * shape.heads * shape.sectors;
    need_program("mformat");
    write_text("CONFIG.SYS", config);
    write_text("AUTOEXEC.BAT", autoexec);
    assert_done(shell(
        "D='%s' H=%u S=%u I=disk.img@@%u; export MTOOLSRC=mtoolsrc && rm -f disk.img &&"
        "truncate -s %u disk.img && cp \"$D/MBR.BIN\" mbr && chmod u+w mbr && truncate -s 512 mbr "
        "&&"
        "echo 'drive c: file=\"disk.img\" partition=1' > mtoolsrc && mpartition -I -B mbr c: &&"
        "mpartition -c -a -T 0x0b -t %u -h $H -s $S -b $S c: &&"
        "mformat -i $I -F -c 1 -B \"$D/BOOT.BSS\" -H $S -h $H -s $S -T %u :: &&"
        "mcopy -i $I CONFIG.SYS AUTOEXEC.BAT \"$D\"/*.SYS \"$D\"/*.COM \"$D/HIMEMX.EXE\" ::",
        dos.text, shape.heads, shape.sectors, first * 512, sectors * 512, cylinders,
        sectors - first));
}

static void make_cd_disk(const char *driver, const char *program)
{
    char *config = alloc_printf(
        "SWITCHES=/F\r\nDEVICE=HIMEMX.EXE\r\nDEVICE=%s /D:CD1\r\nLASTDRIVE=Z\r\n", driver);
    char *autoexec = alloc_printf("@ECHO OFF\r\nSHSUCDX /D:CD1\r\nCLS\r\n%s\r\n", program);
    make_dos_disk((DiskShape){16, 63}, config, autoexec);
    free(config);
    free(autoexec);
}

/* Returns the checksum that cdtest.asm should find. */
static uint32_t make_game_disc(uint32_t *data_sectors)
{
    static uint8_t level[LEVEL_BYTES];
    Random random = {6};
    uint32_t sum = 0;
    for (size_t i = 0; i < sizeof level; i++)
        sum = sum * 31 + (level[i] = random_next(&random));
    need_program("xorriso");
    assert_done(shell("mkdir -p tree/DATA"));
    write_scratch("tree/DATA/LEVEL1.PHD", level, sizeof level);
    assert_done(shell("xorriso -as mkisofs -V TOMBRAIDER -o game.iso tree"));
    Bytes iso;
    assert_true(file_read(scratch_path("game.iso").text, 1 << 24, &iso, &(Error){0}));
    *data_sectors = iso.size / CD_DATA_BYTES;
    make_shop_disc(iso.data, *data_sectors);
    free(iso.data);
    return sum;
}

typedef struct Recorder {
    const CdPlayer *player;
    Clock until;
    CdFrame frames[30 * CD_FRAME_HZ];
} Recorder;

static void record(void *context)
{
    Recorder *recorder = context;
    Clock now = recorder->player->scheduler->now;
    cd_player_listen(recorder->player, recorder->until, now,
                     recorder->frames + cd_frame_at(recorder->until));
    recorder->until = now;
}

static void run_and_record(Recorder *recorder, char screen[2048])
{
    Error error;
    Config config;
    config_init(&config);
    config.timing = TIMING_FAST;
    assert_true(z486xl_config_set(&config, "disk", scratch_path("disk.img").text, &error));
    assert_true(z486xl_config_set(&config, "cd", scratch_path("GAME.DAT").text, &error));
    Machine *machine = z486xl_machine_create(&config, &error);
    assert_non_null(machine);
    CdPlayer *player = &machine->board->cdrom.player;
    recorder->player = player;
    player->listener = (CdListener){recorder, record};
    for (Clock until = 0; until < 30 * CLOCK_HZ && !strstr(screen, "finished");
         until += CLOCK_HZ / 10) {
        z486xl_machine_run(machine, until, false);
        record(recorder);
        snprintf(screen, 2048, "%s", z486xl_machine_text(machine));
    }
    z486xl_machine_destroy(machine);
}

/* Where the track next starts, to the frame. */
static size_t find_track(const Recorder *recorder, size_t from)
{
    const CdFrame *frames = recorder->frames;
    while (abs(frames[from].left) < 8192)
        assert_true(++from < cd_frame_at(recorder->until));
    for (size_t start = from - 60; start < from; start++)
        if (sounds_like(frames + start + 2000, 4000, TRACK * SHOP_HZ_EACH, 2000))
            return start;
    fail_msg("another sound plays at frame %zu", from);
    return 0;
}

static void check_music(const Recorder *recorder)
{
    enum { TICK = CD_FRAME_HZ / 18, EDGE = 100, HZ = TRACK * SHOP_HZ_EACH };
    size_t start = find_track(recorder, 0);
    for (int loop = 0; loop < 2; loop++) {
        assert_true(sounds_like(recorder->frames + start, TRACK_FRAMES, HZ, 0));
        size_t end = start + TRACK_FRAMES;
        start = find_track(recorder, end + 1);
        assert_in_range(start, end - 1, end + TICK + EDGE);
    }

    /* The third time there is a pause, and then the rest of the track. */
    const CdFrame *frames = recorder->frames;
    size_t paused = start + EDGE;
    while (!sounds_like(frames + paused, 4, 0, 0))
        paused++;
    size_t resumed = paused;
    while (sounds_like(frames + resumed, 1, 0, 0))
        resumed++;
    assert_in_range(resumed - paused, 4 * TICK, 6 * TICK);
    size_t last = resumed + TRACK_FRAMES - (paused - start);
    assert_false(sounds_like(frames + last - 2 * EDGE, EDGE, 0, 0));
    assert_true(sounds_like(frames + last + EDGE, EDGE, 0, 0));
}

static void make_cdtest_disk(const char *driver)
{
    make_cd_disk(driver, "CDTEST");
    need_program("nasm");
    assert_done(shell(
        "nasm -o CDTEST.COM '%s/tests/media/cdtest.asm' && mcopy -i disk.img@@32256 CDTEST.COM ::",
        SOURCE_DIR));
}

/* Neither driver passes the volume on: 8103 is their own "unknown command". */
static void play_with_driver(const char *driver)
{
    uint32_t data_sectors, sum = make_game_disc(&data_sectors);
    make_cdtest_disk(driver);

    uint8_t start[3], end[3];
    cd_store_msf(start, CD_LEAD_IN_SECTORS + data_sectors + 2 * SHOP_SECTORS_EACH);
    cd_store_msf(end, CD_LEAD_IN_SECTORS + data_sectors + 54 * SHOP_SECTORS_EACH);
    char screen[2048] = "", expected[512];
    snprintf(
        expected, sizeof expected,
        "file 0000 %02X %02X %02X %02X\ndevice 0100\ndisc 0100 01 0A %02X %02X %02X\n"
        "track 0100 03 %02X %02X %02X\nvolume 8103\nseek 0100\n"
        "play 0300\nq 0300 03 01\nplay 0300\nq 0300 03 01\npaused 0100\nresumed 0300\nfinished",
        sum & 0xFF, sum >> 8 & 0xFF, sum >> 16 & 0xFF, sum >> 24, end[2], end[1], end[0], start[2],
        start[1], start[0]);
    Recorder *recorder = alloc_zeroed(sizeof *recorder);
    run_and_record(recorder, screen);
    assert_contains(screen, expected);
    check_music(recorder);
    free(recorder);
}

static void the_shops_disc_reads_and_plays_under_udvd2(UNUSED void **unused)
{
    play_with_driver("UDVD2.SYS");
}

static void the_shops_disc_reads_and_plays_under_xcdrom(UNUSED void **unused)
{
    play_with_driver("XCDROM.SYS");
}

static void the_looped_track_is_in_the_recording_on_time(UNUSED void **unused)
{
    need_recording(false);
    uint32_t data_sectors;
    make_game_disc(&data_sectors);
    make_cdtest_disk("UDVD2.SYS");
    Recorder *recorder = alloc_zeroed(sizeof *recorder);
    run_and_record(recorder, (char[2048]){0});
    write_text("script", "wait-text finished\nwait 1s\n");
    assert_done(shell(RUN_SCRIPT " disk.img --cd GAME.DAT --wav out.wav"));

    Tape sound = tape_load("out.wav");
    double level = attenuated(16384, 8), length = (double)TRACK_FRAMES / CD_FRAME_HZ;
    size_t frame = find_track(recorder, 0);
    double start = (double)frame / CD_FRAME_HZ;
    assert_near(tape_onset(sound, 0, 1000), start, 0.001);
    for (int loop = 0; loop < 2; loop++) {
        Span whole = {start, length};
        assert_near(tape_tone(sound, LEFT, whole, TRACK * SHOP_HZ_EACH), level, level / 20);
        assert_near(tape_tone(sound, RIGHT, whole, TRACK * SHOP_HZ_EACH), level / 2, level / 40);
        frame = find_track(recorder, frame + TRACK_FRAMES + 1);
        double next = (double)frame / CD_FRAME_HZ;
        assert_near(tape_onset(sound, MIN(start + length + 0.001, next), 1000), next, 0.001);
        start = next;
    }
    free(sound.frames);
    free(recorder);
}

static void dos_notices_a_change_of_disc(UNUSED void **unused)
{
    need_program("xorriso");
    assert_done(shell("for n in 1 2; do mkdir -p $n && echo disc number $n > $n/NAME$n.TXT &&"
                      "xorriso -as mkisofs -o $n.iso $n; done"));
    write_text(
        "script",
        "wait-text C:\\>\ncd 1.iso\ntype \"type d:name1.txt\\n\"\nwait-text \"number 1\" 9s\n"
        "cd 2.iso\nwait 3s\nsave-state saved\nload-state saved\n"
        "type \"type d:name2.txt\\n\"\nwait-text \"number 2\" 9s\n");
    static const char *const drivers[] = {"UDVD2.SYS", "XCDROM.SYS"};
    for (size_t i = 0; i < COUNT_OF(drivers); i++) {
        make_cd_disk(drivers[i], "");
        assert_done(shell(RUN_SCRIPT " disk.img --cd none"));
    }
}

static void dos_reads_and_writes_each_floppy_that_it_is_given(UNUSED void **unused)
{
    static const unsigned sizes[] = {360, 1440, 2880};
    make_dos_disk((DiskShape){16, 63}, "SWITCHES=/F\r\n", "@ECHO OFF\r\n");
    need_program("fsck.fat");
    write_text("script",
               "wait-text C:\\>\ntype \"copy command.com a:\\n\"\nwait 3s\nfloppy b.img\nwait 3s\n"
               "type \"copy a:kernel.sys a:copy\\n\"\nwait 3s\nfloppy b.img\nfloppy none\n");
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        assert_done(shell(
            "D='%s'; rm -f a.img b.img && mformat -C -f %u -i a.img && mformat -C -f %u -i b.img &&"
            "mcopy -i b.img \"$D/KERNEL.SYS\" :: && " RUN_SCRIPT
            " disk.img --floppy a.img --boot c &&"
            "mtype -i a.img ::COMMAND.COM | cmp - \"$D/COMMAND.COM\" &&"
            "mtype -i b.img ::COPY | cmp - \"$D/KERNEL.SYS\" &&"
            "PATH=$PATH:/sbin && fsck.fat -n a.img && fsck.fat -n b.img",
            software_path("freedos").text, sizes[i], sizes[i]));
    }
}

/* The kernel warns of a "suspect partition" if the BIOS's geometry disagrees with the table. */
static void a_vhd_of_any_geometry_boots_and_keeps_what_dos_writes(UNUSED void **unused)
{
    static const DiskShape shapes[] = {{6, 17}, {16, 63}, {64, 32}, {255, 63}};
    need_program("qemu-img");
    need_program("fsck.fat");
    write_text("script", "wait-text C:\\>\nprint-text\n");
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        make_dos_disk(shapes[i], "SWITCHES=/F\r\n", "@COPY COMMAND.COM COPY\r\n");
        Run run =
            shell("qemu-img convert -f raw -O vpc -o subformat=%s disk.img disk.vhd && " RUN_SCRIPT
                  " disk.vhd",
                  i % 2 ? "dynamic" : "fixed");
        assert_done(run);
        assert_null(strstr(run.out, "WARNING"));
        assert_done(shell(RUN_SCRIPT
                          " disk.img && qemu-img compare -f raw -F vpc disk.img disk.vhd &&"
                          "tail -c +%u disk.img > volume && PATH=$PATH:/sbin fsck.fat -n volume &&"
                          "mtype -i volume ::COPY | cmp - '%s'",
                          shapes[i].sectors * 512 + 1, software_path("freedos/COMMAND.COM").text));
    }
}

static void the_report_lists_the_tracks(UNUSED void **unused)
{
    append_data("mixed.bin", NULL, 100);
    write_text("mixed.cue", "FILE mixed.bin BINARY\nTRACK 01 MODE1/2352\nINDEX 01 00:00:00\n"
                            "TRACK 02 AUDIO\nPREGAP 00:02:00\nINDEX 01 00:01:00\n");
    write_echo_rom();
    json_t *report =
        report_of(shell(ECHO_MACHINE " --headless --stop-after 1ms --cd mixed.cue --report -"));
    char *tracks = json_dumps(json_object_get(report, "cd_tracks"), JSON_COMPACT);
    assert_string_equal(tracks, "[{\"type\":\"data\",\"start\":0,\"sectors\":75},"
                                "{\"type\":\"audio\",\"start\":225,\"sectors\":25}]");
    free(tracks);
    json_decref(report);
    assert_refused(shell(ECHO_MACHINE " --headless --cd gone.cue"), "gone.cue", "No such file");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_shops_disc_reads_and_plays_under_udvd2),
        cmocka_unit_test(the_shops_disc_reads_and_plays_under_xcdrom),
        cmocka_unit_test(the_looped_track_is_in_the_recording_on_time),
        cmocka_unit_test(dos_notices_a_change_of_disc),
        cmocka_unit_test(dos_reads_and_writes_each_floppy_that_it_is_given),
        cmocka_unit_test(a_vhd_of_any_geometry_boots_and_keeps_what_dos_writes),
        cmocka_unit_test(the_report_lists_the_tracks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
