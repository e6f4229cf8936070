/* Input past the limits of docs/limits.md, under a cap on memory and on CPU time. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <zlib.h>

#include "base/alloc.h"
#include "base/big_endian.h"
#include "media/files.h"
#include "media/overlay.h"
#include "profile/planted.h"
#include "trace/format.h"

/*
 * The cap is on address space, of which a machine reserves some 300 MB. It stays below the 1 GiB
 * that the inputs here bring or claim. Wall time only catches a wait that never ends.
 */
#define CAPPED  "(ulimit -v 800000; ulimit -t 10; timeout 120 z486xl %s)"
#define MACHINE "--bios echo.rom --vga-bios none --headless --stop-after 1ms --threads 1 "
#define NOP     TRACE("d01_nop")
#define REGRESS "regress --jobs 1 --threads 1 "

enum { MIB = 1 << 20 };

static Run capped(const char *arguments)
{
    return shell(CAPPED, arguments);
}

static Run capped_after(const char *producer, const char *arguments)
{
    return shell("{ %s; } 2>/dev/null | " CAPPED, producer, arguments);
}

/* A gzip file may be a run of them, so a large one needs only one to be packed. */
static void write_bomb(const char *name, const char *mebibyte, unsigned doublings)
{
    assert_done(shell("%s | head -c %d | gzip -9 > %s; for i in $(seq %u); do "
                      "cat %s %s > twice; mv twice %s; done",
                      mebibyte, MIB, name, doublings, name, name, name));
}

static void endless_zeros_are_refused(UNUSED void **state)
{
    static const char *const uses[][2] = {
        {MACHINE "/dev/zero", "not an ordinary file"},
        {MACHINE "--floppy /dev/zero", "not an ordinary file"},
        {MACHINE "--cd /dev/zero", "not an ordinary file"},
        {MACHINE "--load-state /dev/zero", "not an ordinary file"},
        {MACHINE "--script /dev/zero", "limit of 256 MiB"},
        {MACHINE "--play /dev/zero", "limit of 256 MiB"},
        {MACHINE "--bios /dev/zero", "limit of 128 KiB"},
        {MACHINE "--settings /dev/zero", ""},
        {"replay /dev/zero", "not a SpinalVoodoo trace"},
        {"diff-events /dev/zero /dev/zero", "limit of 4096 bytes"},
        {REGRESS NOP " --golden /dev/zero", "limit of 64 MiB"},
        {REGRESS NOP " --baseline /dev/zero", "not an ordinary file"},
        {"mkdisk /dev/zero --list", "not an ordinary file"},
        {"mkdisk new.img --dos /dev/zero", "not an ordinary file"},
    };
    write_echo_rom();
    for (size_t i = 0; i < COUNT_OF(uses); i++)
        assert_refused(capped(uses[i][0]), "/dev/zero", uses[i][1]);
}

static void endless_text_is_refused(UNUSED void **state)
{
    const char *line = "yes | tr -d '\\n'";
    const char *logs = "diff-events /dev/stdin '" SOURCE_DIR "/traces/events/d01_nop.tsv.gz'";
    write_echo_rom();
    assert_refused(capped_after(line, MACHINE "--script -"), "input:1", "limit of 8192 bytes");
    assert_refused(capped_after(line, logs), "stdin:1", "limit of 4096 bytes");
    assert_refused(capped_after("yes", logs), "stdin", "limit of 100000 lines");
    assert_refused(capped_after("echo '# z486xl recording 1 from clock 0'; "
                                "yes key-up a+b+c+d | head -n 2100000",
                                MACHINE "--play /dev/stdin"),
                   "stdin", "more inputs than the limit");
}

static void a_pipe_that_nobody_named_is_not_waited_for(UNUSED void **state)
{
    write_echo_rom();
    assert_done(shell("mkdir pipes && cd pipes && cp " NOP " . && head -c 65536 /dev/zero > a.img"
                      " && mkfifo state.bin golden.tsv other.bin d01_nop.png a.ini"));
    assert_contains(capped(REGRESS "pipes").out, "1 trace:");
    assert_done(capped(MACHINE "pipes/a.img"));
    assert_done(shell("mkfifo pipes/baseline.tsv"));
    assert_refused(capped(REGRESS "pipes"), "baseline.tsv", "not an ordinary file");
    assert_refused(capped("debug pipes/a.ini " MACHINE), "a.ini", "not an ordinary file");
}

static void a_trace_larger_than_memory_streams(UNUSED void **state)
{
    TraceRecord *records = alloc_zeroed(MIB);
    size_t count = MIB / sizeof *records;
    for (size_t i = 1; i < count; i++)
        records[i].type = RECORD_SWAP_MARKER;
    write_scratch("records", records, count * sizeof *records);
    write_scratch("header", &(TraceHeader){.magic = TRACE_MAGIC, .version = TRACE_VERSION},
                  sizeof(TraceHeader));
    free(records);
    write_bomb("records.gz", "cat records", 10);
    json_t *report = report_of(
        capped_after("gzip < header; cat records.gz", "replay /dev/stdin --threads 1 --report -"));
    assert_int_equal(report_number(report, "accesses"), 1 << 10);
    json_decref(report);
}

static void the_origin_of_a_pixel_needs_no_memory_for_a_long_trace(UNUSED void **state)
{
    enum { WRITES = 17000000 };
    const struct {
        TraceHeader header;
        TraceRecord record;
    } trace = {{.magic = TRACE_MAGIC, .version = TRACE_VERSION},
               {.type = RECORD_LFB_WRITE_32, .repetitions = WRITES}};
    write_scratch("long.bin", &trace, sizeof trace);
    json_t *report =
        report_of(capped("replay long.bin --timing fast --threads 1 --pixel 0,0 --report -"));
    assert_int_equal(number_at(report, "pixel/access"), WRITES - 1);
    json_decref(report);
}

static void gzip_bombs_are_refused(UNUSED void **state)
{
    write_bomb("bomb.gz", "yes ''", 12);
    assert_refused(capped(REGRESS NOP " --golden bomb.gz"), "bomb.gz", "limit of 64 MiB");
    assert_refused(capped("diff-events bomb.gz bomb.gz"), "bomb.gz", "limit of 100000 lines");
    assert_done(shell("mkdir bombs && cp " NOP " bombs && cp bomb.gz bombs/d01_nop.png.gz"));
    assert_contains(capped(REGRESS "bombs").out, "limit of 64 MiB");
    assert_done(shell("cp bomb.gz bombs/state.bin.gz"));
    assert_refused(capped("replay bombs/d01_nop.bin.gz"), "state.bin.gz", "not a SpinalVoodoo");
}

static void tables_are_read_and_written_up_to_their_limits(UNUSED void **state)
{
    const char *update = REGRESS NOP " --update --baseline rows.tsv";
    assert_done(shell("(printf 'trace\\tmismatches\\n'; seq 99998) > rows.tsv"));
    assert_done(capped(update));
    assert_string_equal(shell("wc -l < rows.tsv").out, "100000\n");
    assert_done(shell("echo >> rows.tsv"));
    assert_refused(capped(update), "rows.tsv", "limit of 100000 lines");
    assert_done(shell("yes | tr -d '\\n' | head -c 65537 > rows.tsv"));
    assert_refused(capped(update), "rows.tsv:1", "limit of 65536 bytes");
}

static void write_state(const void *records, size_t size, uint32_t claimed)
{
    enum { LENGTH_AT = 16, HEADER_BYTES = 20 };
    uLongf packed = compressBound(size);
    uint8_t *file = memcpy(alloc_zeroed(HEADER_BYTES + packed), "z486xl state\1", 13);
    store_le32(file + LENGTH_AT, claimed);
    assert_int_equal(compress(file + HEADER_BYTES, &packed, records, size), Z_OK);
    write_scratch("a.state", file, HEADER_BYTES + packed);
    free(file);
}

static void a_state_gets_no_memory_for_what_it_only_claims(UNUSED void **state)
{
    static const char sectors[] = "\x18\0media.disk.overlay.count\4\1\0\0\0\0\0\x40";
    const char *load = MACHINE "--no-write large.img --load-state a.state";
    write_echo_rom();
    assert_done(shell("truncate -s 4G large.img"));
    write_state(sectors, sizeof sectors, sizeof sectors);
    assert_refused(capped(load), "a.state", "damaged at media.disk.overlay.count");
    write_state(sectors, sizeof sectors, 1 << 30);
    assert_refused(capped(load), "a.state", "truncated or damaged");
    write_state(sectors, sizeof sectors, 4);
    assert_refused(capped(load), "a.state", "truncated or damaged");
    write_state(sectors, sizeof sectors, (1 << 30) + 1);
    assert_refused(capped(load), "a.state", "limit of 1 GiB");
}

static void a_full_overlay_takes_only_the_sectors_that_it_has(UNUSED void **state)
{
    uint8_t sector[512] = {0};
    Overlay overlay;
    overlay_init(&overlay, 2 * OVERLAY_MAX_SECTORS);
    assert_true(overlay_put(&overlay, 1, sector));
    overlay.count = OVERLAY_MAX_SECTORS;
    assert_true(overlay_put(&overlay, 1, sector));
    assert_false(overlay_put(&overlay, 2, sector));
    assert_null(overlay_find(&overlay, 2));
    overlay_free(&overlay);
}

static void store_sum(uint8_t *data, size_t size, size_t field)
{
    uint32_t sum = 0;
    for (size_t i = 0; i < size; i++)
        sum += data[i];
    store_be(data + field, sizeof sum, ~sum);
}

static void a_vhd_of_tiny_blocks_is_refused(UNUSED void **state)
{
    uint8_t footer[512] = "conectix", header[1024] = "cxsparse";
    store_be(footer + 48, 8, UINT64_C(100) << 30);
    store_be(footer + 60, 4, 3);
    store_sum(footer, sizeof footer, 64);
    store_be(header + 16, 8, sizeof header);
    store_be(header + 28, 4, UINT32_MAX);
    store_be(header + 32, 4, 512);
    store_sum(header, sizeof header, 36);
    Path path = make_file("tiny.vhd", header, sizeof header);
    patch_file(&path, 1 << 30, footer, sizeof footer);
    assert_refused(capped("mkdisk tiny.vhd --list"), "tiny.vhd", "more blocks than the limit");
}

/* On a new 1.44 MB floppy the FAT is sector 1, and the first cluster is sector 33. */
static void fat_loops_and_endless_paths_are_refused(UNUSED void **state)
{
    const char *format = "rm -rf fat.img out; mformat -C -f 1440 -i fat.img && mmd -i fat.img";
    const char *extract = "mkdisk fat.img --extract out";
    need_program("mformat");
    Path image = scratch_path("fat.img");
    assert_done(shell("%s ::A", format));
    patch_file(&image, 512 + 3, "\2\0", 2);
    assert_refused(capped(extract), "fat.img:/A", "used twice");

    assert_done(shell("%s ::A ::A/B", format));
    patch_file(&image, 33 * 512 + 2 * 32 + 26, "\2\0", 2);
    assert_refused(capped(extract), "fat.img:/A/B", "used twice");

    assert_done(
        shell("%s $(for i in 1 2 3 4 5; do p=$p/$(printf %%0204d 0); echo ::$p; done)", format));
    assert_int_equal(capped(extract).status, 2);
}

static void zips_within_zips_share_one_limit(UNUSED void **state)
{
    need_program("zip");
    assert_done(shell("mkdir zips && cd zips && "
                      "truncate -s 120M zeros.img && zip -q 0.zip zeros.img && rm zeros.img && "
                      "for i in $(seq 100); do ln 0.zip $i.zip; done && zip -q ../bomb.zip *.zip"));
    Run run = capped("mkdisk new.img --dos bomb.zip");
    if (strstr(run.err, "without libarchive"))
        skip_because("needs a build with libarchive");
    assert_refused(run, "bomb.zip", "1 GiB unpacked");
}

/* The guest keeps the FIFO full of them, which is more work than the cap allows. */
static void huge_triangles_do_not_outlast_an_interrupt(UNUSED void **state)
{
    static const char *const runs[][2] = {
        {"--timing exact", ""},
        {"--timing fast --sst-mhz 2000", ""},
        {"--timing exact --set ddr.latency=1000", "timing fast\n"},
    };
    plant("looming -DMODE=0xF0");
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        assert_done(shell("rm -f started.png; printf 'wait 1ms\n%sscreenshot started.png' > start",
                          runs[i][1]));
        pid_t process =
            shell_start("run",
                        "prlimit --cpu=10 z486xl --bios planted.rom --vga-bios none --headless %s "
                        "--threads 2 --script start --stop-after 9999s --report r.json",
                        runs[i][0]);
        shell_until("test -e started.png");
        kill(process, SIGINT);
        assert_int_equal(shell_wait(process), 0);
        json_t *report = json_in("r.json");
        assert_string_equal(report_text(report, "stop"), "break");
        json_decref(report);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(endless_zeros_are_refused),
        cmocka_unit_test(endless_text_is_refused),
        cmocka_unit_test(a_pipe_that_nobody_named_is_not_waited_for),
        cmocka_unit_test(a_trace_larger_than_memory_streams),
        cmocka_unit_test(the_origin_of_a_pixel_needs_no_memory_for_a_long_trace),
        cmocka_unit_test(gzip_bombs_are_refused),
        cmocka_unit_test(tables_are_read_and_written_up_to_their_limits),
        cmocka_unit_test(a_state_gets_no_memory_for_what_it_only_claims),
        cmocka_unit_test(a_full_overlay_takes_only_the_sectors_that_it_has),
        cmocka_unit_test(a_vhd_of_tiny_blocks_is_refused),
        cmocka_unit_test(fat_loops_and_endless_paths_are_refused),
        cmocka_unit_test(zips_within_zips_share_one_limit),
        cmocka_unit_test(huge_triangles_do_not_outlast_an_interrupt),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
