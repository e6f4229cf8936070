/* CloneCD, Alcohol and CHD images, against the same disc as a CUE sheet. */
#include <stdlib.h>

#include "base/alloc.h"
#include "descriptors.h"

#define SHEET_START(file) "FILE \"" file "\" BINARY\n TRACK 01 MODE1/2352\n  INDEX 01 00:00:00\n"

static HeardLog heard;

static Cd *must_open(const char *name)
{
    Error error;
    heard_log_init(&heard);
    Cd *cd = cd_open(scratch_path(name).text, &heard.log, &error);
    if (!cd && strstr(error.message, "built without libchdr"))
        skip_because("built without libchdr");
    if (!cd)
        fail_msg("%s", error.message);
    return cd;
}

static void expect_refusal(const char *name, const char *cause)
{
    Error error;
    assert_null(cd_open(scratch_path(name).text, &heard.log, &error));
    assert_contains(error.message, cause);
}

static void assert_same_disc(const char *name, const char *sheet)
{
    Cd *cd = must_open(name), *reference = must_open(sheet);
    const CdToc *toc = cd_toc(cd), *expected = cd_toc(reference);
    assert_int_equal(toc->count, expected->count);
    assert_int_equal(toc->lead_out, expected->lead_out);
    assert_int_equal(cd_fingerprint(cd), cd_fingerprint(reference));
    for (unsigned i = 0; i < toc->count; i++) {
        assert_int_equal(toc->tracks[i].number, expected->tracks[i].number);
        assert_int_equal(toc->tracks[i].pregap, expected->tracks[i].pregap);
    }
    for (uint32_t lba = 0; lba < toc->lead_out; lba++) {
        uint8_t raw[2][CD_RAW_BYTES];
        assert_true(cd_read_sector(cd, lba, raw[0]) && cd_read_sector(reference, lba, raw[1]));
        assert_memory_equal(raw[0], raw[1], CD_RAW_BYTES);
    }
    cd_close(cd);
    cd_close(reference);
}

static void assert_is_the_sample(const char *name)
{
    assert_same_disc(name, "sample.cue");
}

/* The list ends with NULL. */
static void assert_reads_files(const char *name, const char *const *files)
{
    FileSet set = {0};
    Cd *cd = must_open(name);
    cd_list_files(cd, &set);
    size_t count = 0;
    for (; files[count]; count++)
        assert_true(file_set_has(&set, scratch_path(files[count]).text));
    assert_int_equal(set.count, count);
    file_set_free(&set);
    cd_close(cd);
}

static void write_ccd(const char *name, const char *tracks)
{
    char *text = alloc_printf("%s%s", sample_ccd_entries, tracks);
    write_text(name, text);
    free(text);
}

static void write_mds(const char *name, MdsSample mds)
{
    write_scratch(name, &mds, sizeof mds);
}

static int make_sample(UNUSED void **state)
{
    write_sample_sectors("sample.bin", true);
    write_text(
        "sample.cue",
        SHEET_START("sample.bin") " TRACK 02 AUDIO\n  INDEX 00 00:00:40\n"
                                  "  INDEX 01 00:00:50\n TRACK 03 AUDIO\n  INDEX 00 00:00:70\n"
                                  "  INDEX 01 00:01:00\n");
    return 0;
}

static void a_clonecd_image_opens_by_any_of_its_files(UNUSED void **unused)
{
    static const char *const files[] = {"My Game.v1.ccd", "MY GAME.V1.IMG", "my game.v1.Sub", NULL};
    write_ccd(files[0], sample_ccd_tracks);
    write_sample_sectors(files[1], true);
    write_sample_subchannels(files[2]);
    for (size_t i = 0; files[i]; i++) {
        assert_is_the_sample(files[i]);
        assert_reads_files(files[i], files);
    }
    assert_reads_files("sample.cue", (const char *[]){"sample.cue", "sample.bin", NULL});
}

static void pregaps_come_from_the_descriptor_or_else_from_the_subchannels(UNUSED void **unused)
{
    write_sample_sectors("old.img", true);
    write_ccd("old.txt", sample_ccd_tracks);
    assert_is_the_sample("old.txt");
    assert_done(shell("(printf '\\357\\273\\277\\n'; tr -d '\\r' <old.txt | tr A-Z a-z | "
                      "sed 's/=/ = /; s/^/ /; G') >old.ccd"));
    assert_is_the_sample("old.ccd");

    write_ccd("old.ccd", "");
    write_sample_subchannels("old.sub");
    assert_is_the_sample("old.ccd");
}

static void a_bad_clonecd_image_is_refused_with_its_cause(UNUSED void **unused)
{
    static const char *const cases[][2] = {
        {"s/^Sessions=1/Sessions=2/", "bad.ccd:5: a disc with several sessions"},
        {"s/Scrambled=0/Scrambled=1/", "scrambled"},
        {"s/^PLBA=50/PLBA=5O/", "\"5O\" is not a number"},
        {"s/^PLBA=50/PLBA=80/", "track 3's PLBA"},
        {"s/^PLBA=105/PLBA=106/", "bad.img: truncated"},
        {"s/^INDEX 0=70/INDEX 0=30/", "track 3's INDEX 0"},
        {"s/^Point=0x02/Point=0xb0/", "out of order"},
        {"/Entry 5/,$d", "no [Entry] gives track 3"},
        {"/Entry 2/,$d", "the lead-out"},
        {"s/^Zero=0/Zero/", "neither a [section]"},
    };
    write_ccd("good", sample_ccd_tracks);
    write_ccd("bad.ccd", sample_ccd_tracks);
    expect_refusal("bad.ccd", "bad.img: no such file");
    write_sample_sectors("bad.img", true);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_done(shell("sed '%s' good >bad.ccd", cases[i][0]));
        expect_refusal("bad.ccd", cases[i][1]);
    }

    /* Its sectors alone are still a disc, as they are without a descriptor. */
    Cd *cd = must_open("bad.img");
    assert_int_equal(cd_toc(cd)->count, 1);
    assert_contains(heard.line, "only its data track");
    cd_close(cd);
    assert_reads_files("bad.img", (const char *[]){"bad.img", "bad.ccd", NULL});
}

static void an_alcohol_image_may_store_pregaps_and_subchannels(UNUSED void **unused)
{
    static const char *const files[] = {"game.mds", "GAME.MDF", NULL};
    for (unsigned form = 0; form < 4; form++) {
        write_sample_sectors(files[1], bit(form, 0));
        write_mds(files[0], sample_mds(bit(form, 0), CD_RAW_BYTES + 96 * bit(form, 1)));
        if (bit(form, 1))
            assert_done(shell("split -b 2352 --filter 'cat; printf %%96s' GAME.MDF >wide && "
                              "mv wide GAME.MDF"));
        assert_is_the_sample(files[0]);
        assert_is_the_sample(files[1]);
    }
    assert_reads_files(files[1], files);
}

static void an_alcohol_descriptor_may_name_its_data_file(UNUSED void **unused)
{
    MdsSample mds = sample_mds(true, CD_RAW_BYTES);
    memcpy(mds.bytes + MDS_SAMPLE_NAME_AT, u"Sample.bin", sizeof u"Sample.bin");
    mds.bytes[MDS_SAMPLE_NAME_AT - 16] = true;
    write_mds("named.dat", mds);
    assert_is_the_sample("named.dat");

    mds.bytes[MDS_SAMPLE_NAME_AT] = 'x';
    write_mds("renamed.mds", mds);
    expect_refusal("renamed.mds", "xample.bin: no such file");
    write_sample_sectors("renamed.mdf", true);
    assert_is_the_sample("renamed.mds");
}

static void a_bad_alcohol_image_is_refused_with_its_cause(UNUSED void **unused)
{
    enum { TRACK_2 = MDS_SAMPLE_BLOCKS_AT + 4 * 80 };
    static const struct {
        unsigned offset, value;
        const char *cause;
    } cases[] = {
        {16, 2, "version 2"},
        {20, 2, "several sessions"},
        {81, 9, "damaged"},
        {TRACK_2 + 4, 7, "out of order"},
        {TRACK_2 + 16, 0, "2304 bytes"},
        {TRACK_2 + 36, 5, "out of order"},
        {TRACK_2 + 43, 1, "truncated"},
        {TRACK_2 + 48, 2, "split"},
    };
    write_sample_sectors("bad.mdf", true);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        MdsSample mds = sample_mds(true, CD_RAW_BYTES);
        mds.bytes[cases[i].offset] = cases[i].value;
        write_mds("bad.mds", mds);
        expect_refusal("bad.mds", cases[i].cause);
    }
}

static void a_chd_is_the_disc_that_chdman_was_given(UNUSED void **unused)
{
    static const char *const codecs[] = {"cdlz,cdzl,cdfl", "cdzl", "cdfl", "none"};
    need_program("chdman");
    for (size_t i = 0; i < COUNT_OF(codecs); i++) {
        assert_done(shell("chdman createcd -f -i sample.cue -o disc.chd -c %s", codecs[i]));
        assert_is_the_sample("disc.chd");
    }
    assert_reads_files("disc.chd", (const char *[]){"disc.chd", NULL});

    write_sample_sectors("tight.bin", false);
    write_text("tight.cue",
               SHEET_START("tight.bin") " TRACK 02 AUDIO\n  PREGAP 00:00:10\n"
                                        "  INDEX 01 00:00:40\n TRACK 03 AUDIO\n  PREGAP 00:00:05\n"
                                        "  INDEX 01 00:00:60\n");
    write_text("cooked.cue",
               "FILE \"cooked.iso\" BINARY\n TRACK 01 MODE1/2048\n  INDEX 01 00:00:00\n");
    assert_done(shell("head -c %d sample.bin >cooked.iso && chdman createcd -i tight.cue -o "
                      "tight.chd && chdman createcd -i cooked.cue -o cooked.chd",
                      21 * CD_DATA_BYTES));
    assert_is_the_sample("tight.chd");
    assert_same_disc("cooked.chd", "cooked.cue");

    assert_done(
        shell("head -c 3000 tight.chd >cut.chd && chdman createhd -s 65536 -o disk.chd -c none"));
    expect_refusal("cut.chd", "cut.chd: ");
    expect_refusal("disk.chd", "other than a CD");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_clonecd_image_opens_by_any_of_its_files),
        cmocka_unit_test(pregaps_come_from_the_descriptor_or_else_from_the_subchannels),
        cmocka_unit_test(a_bad_clonecd_image_is_refused_with_its_cause),
        cmocka_unit_test(an_alcohol_image_may_store_pregaps_and_subchannels),
        cmocka_unit_test(an_alcohol_descriptor_may_name_its_data_file),
        cmocka_unit_test(a_bad_alcohol_image_is_refused_with_its_cause),
        cmocka_unit_test(a_chd_is_the_disc_that_chdman_was_given),
    };
    return cmocka_run_group_tests(tests, make_sample, NULL);
}
