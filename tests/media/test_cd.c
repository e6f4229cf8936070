#include <stdio.h>
#include <stdlib.h>

#include "discs.h"
#include "media/mp3.h"

#define DATA_TRACK "FILE data.bin BINARY\nTRACK 01 MODE1/2352\nINDEX 01 00:00:00\n"

static HeardLog heard;

static Cd *must_open(const char *name)
{
    Error error;
    heard_log_init(&heard);
    Cd *cd = cd_open(scratch_path(name).text, &heard.log, &error);
    if (!cd)
        fail_msg("%s", error.message);
    return cd;
}

static Cd *open_sheet(const char *text)
{
    write_text("disc.cue", text);
    return must_open("disc.cue");
}

static void expect_refusal(const char *name, const char *cause)
{
    Error error;
    assert_null(cd_open(scratch_path(name).text, &heard.log, &error));
    assert_contains(error.message, name);
    assert_contains(error.message, cause);
}

static bool plays(Cd *cd, uint32_t lba, unsigned hz, uint64_t first)
{
    CdFrame frames[3000];
    cd_read_audio(cd, (uint64_t)lba * CD_SECTOR_FRAMES + first, frames, COUNT_OF(frames));
    return sounds_like(frames, COUNT_OF(frames), hz, first);
}

static uint8_t last_data_byte(Cd *cd, uint32_t lba)
{
    uint8_t raw[CD_RAW_BYTES];
    assert_true(cd_read_sector(cd, lba, raw));
    return raw[cd_data_offset(cd_track_at(cd, lba)) + CD_DATA_BYTES - 1];
}

/* 40 sectors of data, then a gap of 10 and 20 of a tone, then a gap of 5 and 30 of another. */
static int make_pieces(UNUSED void **state)
{
    static uint8_t cooked[40][CD_DATA_BYTES];
    for (int i = 0; i < 40; i++)
        memset(cooked[i], i, CD_DATA_BYTES);
    write_scratch("data.iso", cooked, sizeof cooked);
    append_data("data.bin", NULL, 40);
    append_tone("gap2", 0, 10);
    append_tone("2.bin", 200, 20);
    append_tone("gap3", 0, 5);
    append_tone("3.bin", 300, 30);
    return shell("cat data.bin gap2 2.bin gap3 3.bin > all.bin && cat data.iso 2.bin 3.bin > "
                 "tight.bin &&"
                 "cat gap2 2.bin > 'Track 2.bin' && cat 2.bin gap3 > late.bin && mkdir Music &&"
                 "cat gap3 3.bin > Music/Three.bin && dd if=3.bin of=3.be conv=swab")
        .status;
}

static void one_disc_in_many_layouts_has_one_table_of_contents(UNUSED void **unused)
{
    static const char *const sheets[] = {
        "FILE \"all.bin\" BINARY\n TRACK 01 MODE1/2352\n INDEX 01 00:00:00\n TRACK 02 AUDIO\n"
        " INDEX 00 00:00:40\n INDEX 01 00:00:50\n INDEX 02 00:00:55\n TRACK 03 AUDIO\n"
        " INDEX 00 00:00:70\n INDEX 01 00:01:00\n",

        "\xEF\xBB\xBFrem a \"note\r\nCATALOG 0000000000000\r\n\r\nfile\t\"C:\\RIPS\\TIGHT.BIN\"  "
        "binary \r\n"
        "track 1 mode1/2048\r\nindex 1 0:0:0\r\ntrack 2 audio\r\nflags DCP\r\npregap 0:0:10\r\n"
        "index 1 0:0:40\r\ntrack 3 audio\r\ntitle \"FILE\"\r\npregap 0:0:5\r\nindex 1 "
        "0:0:60\r\n\x1A",

        "FILE DATA.ISO BINARY\rTRACK 01 MODE1/2048\rPREGAP 00:02:00\rINDEX 01 00:00:00\r"
        "FILE track 2.bin  BINARY\rTRACK 02 AUDIO\rINDEX 00 00:00:00\rINDEX 01 00:00:10\r"
        "FILE \"music\\three.BIN\" BINARY\rTRACK 03 AUDIO\rINDEX 01 00:00:05",

        DATA_TRACK "FILE late.bin BINARY\nTRACK 02 AUDIO\nPREGAP 00:00:10\nINDEX 0 00:00:00\n"
                   "TRACK 03 AUDIO\nINDEX 00 00:00:20\nFILE 3.be MOTOROLA\nINDEX 01 00:00:00\n",
    };
    static const uint32_t expected[][3] = {{0, 0, 40}, {40, 50, 70}, {70, 75, 105}};
    for (size_t i = 0; i < COUNT_OF(sheets); i++) {
        Cd *cd = open_sheet(sheets[i]);
        const CdToc *toc = cd_toc(cd);
        assert_int_equal(toc->count, 3);
        assert_int_equal(toc->lead_out, 105);
        for (unsigned t = 0; t < 3; t++) {
            const CdTrack *track = &toc->tracks[t];
            assert_memory_equal(((uint32_t[]){track->pregap, track->start, track->end}),
                                expected[t], 12);
            assert_int_equal(track->mode, t == 0);
        }
        assert_int_equal(last_data_byte(cd, 39), 39);
        assert_true(plays(cd, 50, 200, 7) && plays(cd, 75, 300, 9000));
        assert_true(plays(cd, 0, 0, 0) && plays(cd, 40, 0, 0) && plays(cd, 105, 0, 0));
        cd_close(cd);
    }
}

static void a_cooked_sector_gets_the_header_that_a_raw_one_has(UNUSED void **unused)
{
    uint8_t raw[CD_RAW_BYTES], made[CD_RAW_BYTES];
    Cd *cd = must_open("data.bin");
    assert_contains(heard.line, "CUE sheet");
    assert_true(cd_read_sector(cd, 33, raw));
    cd_close(cd);
    cd = open_sheet(
        "FILE data.iso BINARY\nTRACK 01 MODE1/2048\nINDEX 01 00:00:00\nPOSTGAP 00:02:00");
    assert_true(cd_read_sector(cd, 33, made));
    assert_memory_equal(raw, made, sizeof raw);
    assert_true(cd_toc(cd)->lead_out == 190 && last_data_byte(cd, 189) == 0);
    cd_close(cd);
}

static void sound_files_are_known_by_content_and_padded_to_a_sector(UNUSED void **unused)
{
    static const unsigned rates[] = {44100, 48000, 22050};
    for (SoundFormat format = SOUND_WAV; format <= SOUND_MP3; format++) {
        for (size_t i = 0; i < COUNT_OF(rates); i++) {
            write_sound_file("sound.mp3", format, rates[i], 150, rates[i] - 100);
            Cd *cd = open_sheet(
                format % 2 == 0 ? DATA_TRACK "FILE sound.mp3 BINARY\nTRACK 2 AUDIO\nINDEX 1 0:0:0"
                                : DATA_TRACK "FILE sound.mp3 MP3\nTRACK 2 AUDIO\nINDEX 1 0:0:0");
            assert_int_equal(cd_toc(cd)->lead_out, 40 + 75);
            assert_true(plays(cd, 40, 150, 30000) && plays(cd, 40, 150, 3000));
            CdFrame last;
            cd_read_audio(cd, 115 * CD_SECTOR_FRAMES - 50, &last, 1);
            assert_int_equal(last.left, 0);
            cd_close(cd);
        }
    }
}

static void the_shops_sheet_gives_ten_tracks_without_gaps(UNUSED void **unused)
{
    make_shop_disc(NULL, 200);
    Cd *cd = must_open("GAME.DAT");
    assert_int_equal(cd_toc(cd)->count, SHOP_TRACKS);
    for (uint32_t number = 2, start = 200; number <= SHOP_TRACKS; number++) {
        assert_int_equal(cd_toc(cd)->tracks[number - 1].start, start);
        assert_true(plays(cd, start, number * SHOP_HZ_EACH, 5000));
        start += number * SHOP_SECTORS_EACH;
    }
    cd_close(cd);
}

static void an_mp3_is_measured_by_its_frames_whatever_lies_between(UNUSED void **unused)
{
    enum { FRAME = 417, TAG = 300 };
    static uint8_t file[TAG + 20 * FRAME + 500] = {'I', 'D', '3', 3, [8] = 2, 34};
    for (size_t i = 0; i < 20; i++)
        store_le32(file + TAG + i * FRAME + (i < 8 ? 0 : 77), 0x0090FBFF);
    store_le32(file + 20, 0x0090FBFF);
    AudioLength length = mp3_measure((Bytes){file, sizeof file});
    assert_true(length.hz == 44100 && length.frames == 20 * 1152);
    assert_int_equal(mp3_measure((Bytes){file, TAG + 2 * FRAME}).frames, 0);
}

static void a_broken_sheet_is_refused_with_its_line_and_cause(UNUSED void **unused)
{
    static const char *const cases[][2] = {
        {"\n\n", ":2: the sheet ends without a TRACK"},
        {"hello world", ":1: \"hello\" is not a command"},
        {"TRACK 01 AUDIO", ":1: TRACK comes before any FILE"},
        {"FILE data.bin", ":1: FILE needs a name and a type"},
        {"FILE \"data.bin BINARY", "no such file"},
        {"FILE data.bin BINARY\nINDEX 01 00:00:00", ":2: INDEX comes before any TRACK"},
        {"FILE data.bin BINARY\nTRACK 01 CDI/2336", ":2: the track type \"CDI/2336\""},
        {"FILE data.bin BINARY\nTRACK 1 MODE1/2048\nINDEX 1 0:0:0", "sectors are not of 2048"},
        {"FILE data.bin BINARY\nFILE 2.bin BINARY", "data.bin has no track"},
        {DATA_TRACK "FILE 11.mp3 MP3", "11.mp3: no such file"},
        {DATA_TRACK "FILE twin BINARY", "several files"},
        {DATA_TRACK "FILE Music BINARY", "directory"},
        {DATA_TRACK "FILE data.iso MP3", "data.iso: "},
        {DATA_TRACK "TRACK 03 AUDIO", ":4: track 3 is out of order"},
        {DATA_TRACK "TRACK 100 AUDIO", ":4: \"100\" is not a number"},
        {DATA_TRACK "TRACK 02 AUDIO\n\nREM", ":4: track 2 has no INDEX"},
        {DATA_TRACK "TRACK 02 AUDIO\nINDEX 01 00:00:75", ":5: \"00:00:75\" is not a time"},
        {DATA_TRACK "TRACK 02 AUDIO\nINDEX 01 00:00:40", "truncated"},
        {DATA_TRACK "TRACK 02 AUDIO\nINDEX 01 00:00:00", ":5: track 1 is empty"},
        {DATA_TRACK "TRACK 02 AUDIO\nINDEX 00 00:00:09\nINDEX 01 00:00:08",
         ":6: this index lies before"},
        {DATA_TRACK "INDEX 01 00:00:05", ":4: index 1 is out of order"},
        {DATA_TRACK "PREGAP 00:02:00", ":4: PREGAP belongs"},
        {DATA_TRACK "POSTGAP 99:59:74", "more than a disc can hold"},
    };
    write_text("TWIN", "a");
    write_text("Twin", "b");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_text("bad.cue", cases[i][0]);
        expect_refusal("bad.cue", cases[i][1]);
    }
}

static void other_files_are_named_for_what_they_are(UNUSED void **unused)
{
    expect_refusal("absent.iso", "No such file");
    write_text("empty.iso", "");
    expect_refusal("empty.iso", "empty");
    write_text("game.chd", "MComprHD");
    expect_refusal("game.chd", "CHD file");
    write_text("latin.cue",
               "FILE \"Caf\351.bin\" BINARY\r\nTRACK 01 AUDIO\r\nINDEX 01 00:00:00\r\n");
    expect_refusal("latin.cue", "not UTF-8");
    write_scratch("wide.cue", "\xFF\xFE\x46\x00", 4);
    expect_refusal("wide.cue", "UTF-16");
    expect_refusal("data.iso", "not an ISO image");

    assert_done(shell("cp data.iso volume.iso"));
    Path path = scratch_path("volume.iso");
    patch_file(&path, 16 * CD_DATA_BYTES, "\1CD001", 6);
    patch_file(&path, 16 * CD_DATA_BYTES + 80, &(uint32_t){190}, 4);
    cd_close(must_open("volume.iso"));
    patch_file(&path, 16 * CD_DATA_BYTES + 80, &(uint32_t){80}, 4);
    expect_refusal("volume.iso", "truncated: its volume needs 80 sectors");
    patch_file(&path, 40 * CD_DATA_BYTES, "x", 1);
    expect_refusal("volume.iso", "middle of a sector");
}

static void a_sheet_of_random_lines_is_refused_or_reads_from_end_to_end(UNUSED void **unused)
{
    static const char *const files[] = {"all.bin", "data.iso", "2.bin"};
    static const char *const types[] = {"AUDIO", "AUDIO", "MODE1/2048", "MODE2/2352", "MODE2/2336"};
    Random random = {5};
    unsigned opened = 0;
    for (int round = 0; round < 1500; round++) {
        char *text;
        size_t size;
        FILE *sheet = open_memstream(&text, &size);
        for (unsigned track = 1, time = 0; track <= 1U + round % 4; track++) {
            for (int index = -1; index < 3; index++) {
                if ((track == 1 && index < 0) || random_below(&random, 12) == 0) {
                    fprintf(sheet, "FILE %s BINARY\n", files[random_below(&random, 3)]);
                    time = 0;
                }
                if (index < 0)
                    fprintf(sheet, "TRACK %u %s\n", track, types[random_below(&random, 5)]);
                else if (random_below(&random, 8) == 0)
                    fprintf(sheet, "%sGAP 0:0:3\n", index ? "POST" : "PRE");
                else if (random_below(&random, 4))
                    fprintf(sheet, "INDEX %d 0:0:%u\n", index, time += random_below(&random, 4));
            }
        }
        fclose(sheet);
        Cd *cd = cd_open(make_file("random.cue", text, size).text, &heard.log, &(Error){0});
        free(text);
        for (uint32_t lba = 0; cd && lba < cd_toc(cd)->lead_out; lba++) {
            const CdTrack *track = cd_track_at(cd, lba);
            assert_true(track->pregap <= lba && lba < track->end && track->start < track->end);
            assert_true(cd_read_sector(cd, lba, (uint8_t[CD_RAW_BYTES]){0}));
        }
        opened += cd != NULL;
        cd_close(cd);
    }
    assert_true(opened > 100);
}

static void subchannels_after_each_sector_are_passed_over(UNUSED void **unused)
{
    static uint8_t sectors[40][CD_RAW_BYTES + 96];
    memset(sectors, 0xEE, sizeof sectors);
    Cd *plain = must_open("data.bin");
    for (uint32_t lba = 0; lba < COUNT_OF(sectors); lba++)
        assert_true(cd_read_sector(plain, lba, sectors[lba]));
    cd_close(plain);
    write_scratch("data.mdf", sectors, sizeof sectors);

    Cd *discs[] = {must_open("data.mdf"),
                   open_sheet("FILE data.mdf BINARY\nTRACK 01 MODE1/2448\nINDEX 01 00:00:00\n")};
    for (size_t i = 0; i < COUNT_OF(discs); i++) {
        assert_int_equal(cd_toc(discs[i])->lead_out, 40);
        assert_int_equal(last_data_byte(discs[i], 39), 39);
        cd_close(discs[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(subchannels_after_each_sector_are_passed_over),
        cmocka_unit_test(one_disc_in_many_layouts_has_one_table_of_contents),
        cmocka_unit_test(a_cooked_sector_gets_the_header_that_a_raw_one_has),
        cmocka_unit_test(sound_files_are_known_by_content_and_padded_to_a_sector),
        cmocka_unit_test(the_shops_sheet_gives_ten_tracks_without_gaps),
        cmocka_unit_test(an_mp3_is_measured_by_its_frames_whatever_lies_between),
        cmocka_unit_test(a_broken_sheet_is_refused_with_its_line_and_cause),
        cmocka_unit_test(other_files_are_named_for_what_they_are),
        cmocka_unit_test(a_sheet_of_random_lines_is_refused_or_reads_from_end_to_end),
    };
    return cmocka_run_group_tests(tests, make_pieces, NULL);
}
