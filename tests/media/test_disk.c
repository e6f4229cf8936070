#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "files.h"
#include "media/disk.h"

enum { SECTOR = DISK_SECTOR_BYTES };

static HeardLog heard;

static Path blank(uint32_t sectors)
{
    Path path = make_file("disk.img", "", 0);
    assert_int_equal(truncate(path.text, (off_t)sectors * SECTOR), 0);
    return path;
}

static Disk *must_open(const Path *path, DiskOptions options)
{
    Error error;
    heard_log_init(&heard);
    Disk *disk = disk_open(path->text, &options, &heard.log, &error);
    if (!disk)
        fail_msg("%s", error.message);
    return disk;
}

static void expect_refusal(Path path, DiskOptions options, const char *cause)
{
    Error error;
    assert_null(disk_open(path.text, &options, &heard.log, &error));
    assert_contains(error.message, path.text);
    assert_contains(error.message, cause);
}

static void fill(Disk *disk, uint32_t lba, uint8_t value)
{
    uint8_t data[SECTOR];
    assert_true(disk_write(disk, lba, memset(data, value, SECTOR)));
}

static uint8_t first_byte(Disk *disk, uint32_t lba)
{
    uint8_t data[SECTOR];
    assert_true(disk_read(disk, lba, data));
    return data[0];
}

static void serialize(void *disk, State *state)
{
    disk_serialize(disk, state);
}

static void store_chs(uint8_t *to, uint32_t lba, DiskShape shape)
{
    lba = MIN(lba, 1024 * shape.heads * shape.sectors - 1);
    uint32_t cylinder = lba / shape.sectors / shape.heads;
    to[0] = lba / shape.sectors % shape.heads;
    to[1] = cylinder >> 8 << 6 | (lba % shape.sectors + 1);
    to[2] = cylinder;
}

static void partition(const Path *path, DiskShape shape, uint32_t first, uint32_t end)
{
    uint8_t table[66] = {0x80, [4] = 0x06, [64] = 0x55, 0xAA};
    store_chs(table + 1, first, shape);
    store_chs(table + 5, end - 1, shape);
    store_le32(table + 8, first);
    store_le32(table + 12, end - first);
    patch_file(path, 446, table, sizeof table);
}

static void format(const Path *path, uint32_t first, DiskShape shape, uint32_t sectors)
{
    uint8_t boot[36] = {
        0xEB, [12] = 2, 1, [16] = 2, [21] = 0xF8, [24] = shape.sectors, [26] = shape.heads};
    store_le32(boot + 32, sectors);
    patch_file(path, (uint64_t)first * SECTOR, boot, sizeof boot);
}

/* What the BIOS makes of a drive must have this shape and reach this far. */
static void expect_bios_shape(const Path *path, DiskShape given, DiskShape shape, uint32_t end)
{
    Disk *disk = must_open(path, (DiskOptions){.shape = given});
    DiskGeometry seen = disk_geometry(disk);
    disk_close(disk);
    assert_true(seen.heads <= 16 && seen.cylinders <= 65535);
    if (seen.translation == DISK_TRANSLATE_LBA) {
        uint32_t needed = seen.capacity / 63 / 1024;
        for (seen.heads = 16; seen.heads < MIN(needed, 255);)
            seen.heads = MIN(2 * seen.heads, 255);
        seen.sectors = 63;
        seen.cylinders = seen.capacity / 63 / seen.heads;
    }
    for (; seen.translation == DISK_TRANSLATE_LARGE && seen.cylinders > 1024 && seen.heads < 128;
         seen.heads *= 2)
        seen.cylinders /= 2;
    assert_int_equal(seen.heads, shape.heads);
    assert_int_equal(seen.sectors, shape.sectors);
    assert_true(seen.cylinders >= 1024 || seen.cylinders * seen.heads * seen.sectors >= end);
}

static void unusable_files_are_refused_by_name_and_cause(UNUSED void **unused)
{
    DiskOptions hard = {0}, floppy = {.kind = DISK_FLOPPY};
    expect_refusal(scratch_path("absent.img"), hard, "No such file");
    expect_refusal(scratch_path("."), hard, "directory");
    expect_refusal(scratch_path("."), (DiskOptions){.no_write = true}, "directory");
    expect_refusal(blank(0), hard, "empty");
    expect_refusal(make_file("short.img", "abc", 3), hard, "truncated");
    expect_refusal(make_file("a.qcow2", "QFI\xFB", 4), hard, "qemu-img convert");
    expect_refusal(make_file("a.zip", "PK\3\4", 4), floppy, "unpack");
    expect_refusal(blank(2000), floppy, "truncated");
    expect_refusal(blank(1 << 28), hard, "128 GiB");
    Path path = scratch_path("pipe");
    assert_int_equal(mkfifo(path.text, 0600), 0);
    expect_refusal(path, hard, "not an ordinary file");

    path = blank(2000);
    partition(&path, (DiskShape){16, 63}, 63, 2016);
    expect_refusal(path, hard, "partition table needs 2016 sectors");
    path = blank(1440);
    format(&path, 0, (DiskShape){2, 18}, 2880);
    expect_refusal(path, floppy, "file system needs 2880 sectors");
    path = blank(100);
    patch_file(&path, 32769, "CD001", 5);
    expect_refusal(path, hard, "--cd");
}

static void dos_sees_the_geometry_of_the_partition_table(UNUSED void **unused)
{
    static const struct {
        DiskShape shape;
        uint32_t first, end;
    } disks[] = {
        {{3, 17}, 17, 697 * 3 * 17},   {{16, 63}, 63, 400 * 1008},  {{16, 63}, 63, 3000 * 1008},
        {{32, 63}, 63, 600 * 2016},    {{64, 32}, 32, 100 * 2048},  {{64, 63}, 63, 2000 * 4032},
        {{128, 63}, 63, 700 * 8064},   {{240, 63}, 63, 20 * 15120}, {{255, 63}, 2048, 204800},
        {{255, 63}, 63, 2000 * 16065}, {{16, 63}, 2048, 65536},     {{4, 17}, 17, 20000},
    };
    for (size_t i = 0; i < COUNT_OF(disks); i++) {
        Path path = blank(disks[i].end);
        partition(&path, disks[i].shape, disks[i].first, disks[i].end);
        expect_bios_shape(&path, (DiskShape){0}, disks[i].shape, disks[i].end);
        format(&path, disks[i].first, (DiskShape){7, 7}, 100);
        expect_bios_shape(&path, (DiskShape){0}, disks[i].shape, disks[i].end);
    }
}

static void without_a_table_the_boot_sector_or_the_board_decides(UNUSED void **unused)
{
    DiskShape none = {0}, given;
    Error error;
    Path path = blank(50400);
    expect_bios_shape(&path, none, (DiskShape){16, 63}, 50400);
    format(&path, 0, (DiskShape){8, 32}, 50400);
    expect_bios_shape(&path, none, (DiskShape){8, 32}, 50400);
    assert_contains(heard.line, "8 heads and 32 sectors");
    assert_true(disk_parse_shape("697/3/17", &given, &error));
    expect_bios_shape(&path, given, (DiskShape){3, 17}, 50400);
    assert_true(disk_parse_shape("64x32", &given, &error));
    expect_bios_shape(&path, given, (DiskShape){64, 32}, 50400);
    expect_bios_shape(&path, (DiskShape){17, 5}, (DiskShape){16, 63}, 50400);
    assert_contains(heard.line, "cannot show");

    path = blank(2880);
    format(&path, 0, (DiskShape){2, 18}, 2880);
    expect_bios_shape(&path, none, (DiskShape){2, 18}, 2880);
    assert_contains(heard.line, "give it with --floppy");

    static const char *const bad[] = {"",        "16",     "0/63",   "16/64", "256/63",
                                      "1/2/3/4", "16/63q", "16/63/", "-1/5"};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_false(disk_parse_shape(bad[i], &given, &error));
}

static void assert_opens_as_1440_kib_and_grows(Path path, off_t sectors_now)
{
    uint8_t sector[SECTOR] = {1}, written[SECTOR] = {1};
    struct stat status;
    Disk *disk = must_open(&path, (DiskOptions){.kind = DISK_FLOPPY});
    assert_int_equal(disk_sectors(disk), 2880);
    assert_int_equal(disk_geometry(disk).sectors, 18);
    assert_true(disk_read(disk, 2879, sector) && sector[0] == 0);
    assert_true(stat(path.text, &status) == 0 && status.st_size == sectors_now * SECTOR);
    uint64_t before = disk_fingerprint(disk);
    assert_true(disk_write(disk, 1000, written));
    uint64_t fingerprint = disk_fingerprint(disk);
    assert_true(fingerprint != before);
    disk_close(disk);

    disk = must_open(&path, (DiskOptions){.kind = DISK_FLOPPY});
    assert_true(disk_read(disk, 1000, sector) && sector[0] == 1);
    assert_true(disk_fingerprint(disk) == fingerprint);
    disk_close(disk);
}

static Path short_floppy(uint32_t sectors)
{
    Path path = blank(sectors);
    format(&path, 0, (DiskShape){2, 18}, 2880);
    patch_file(&path, 14, "\1\0\2\xE0\0\0\0\xF0\x09", 9); /* the data start at sector 33 */
    return path;
}

static void a_floppy_may_lack_its_unused_end(UNUSED void **unused)
{
    enum { FAT_ENTRY_OF_SECTOR_131 = SECTOR + 100 * 3 / 2 };
    for (uint32_t sectors = 1; sectors <= 5; sectors += 4) {
        Path program = blank(sectors);
        patch_file(&program, 510, "\x55\xAA", 2);
        assert_opens_as_1440_kib_and_grows(program, sectors);
    }
    assert_opens_as_1440_kib_and_grows(short_floppy(1), 1);

    Path path = short_floppy(132);
    patch_file(&path, FAT_ENTRY_OF_SECTOR_131, "\xFF\x0F", 2);
    assert_opens_as_1440_kib_and_grows(path, 132);
    path = short_floppy(131);
    patch_file(&path, FAT_ENTRY_OF_SECTOR_131, "\xFF\x0F", 2);
    expect_refusal(path, (DiskOptions){.kind = DISK_FLOPPY}, "needs 2880 sectors");
    expect_refusal(short_floppy(32), (DiskOptions){.kind = DISK_FLOPPY}, "needs 2880 sectors");
}

static void an_image_has_one_writer_or_many_readers(UNUSED void **unused)
{
    Path path = blank(64);
    DiskOptions writer = {0}, reader = {.no_write = true};
    Disk *first = must_open(&path, writer), *heir = disk_reopen(first, &heard.log);
    disk_close(first);
    expect_refusal(path, writer, "in use");
    expect_refusal(path, reader, "in use");
    disk_close(heir);

    first = must_open(&path, reader);
    disk_close(must_open(&path, reader));
    expect_refusal(path, writer, "in use");
    disk_close(first);
}

static void a_finished_write_survives_a_kill(UNUSED void **unused)
{
    Path path = blank(64);
    pid_t child = fork();
    if (child == 0) {
        fill(must_open(&path, (DiskOptions){0}), 63, 0x5A);
        raise(SIGKILL);
    }
    waitpid(child, NULL, 0);
    Disk *disk = must_open(&path, (DiskOptions){0});
    assert_int_equal(first_byte(disk, 63), 0x5A);
    assert_false(disk_write(disk, 64, (uint8_t[SECTOR]){0}));
    disk_close(disk);
}

static void an_overlay_travels_in_the_state_and_never_reaches_the_file(UNUSED void **unused)
{
    Path path = blank(20000);
    Disk *disk = must_open(&path, (DiskOptions){.no_write = true});
    for (uint32_t i = 0; i < 400; i++)
        fill(disk, i % 300 * 61, i);
    State *saver = state_create_saver();
    disk_serialize(disk, saver);
    disk_close(disk);

    disk = must_open(&path, (DiskOptions){.no_write = true});
    State *loader = state_create_loader(state_bytes(saver).data, state_bytes(saver).size);
    disk_serialize(disk, loader);
    disk_follow_state(disk);
    assert_true(first_byte(disk, 61) == 301 % 256 && first_byte(disk, 6100) == 100);
    fill(disk, 5, 5);
    disk_close(disk);
    assert_done(shell("cmp -n %d disk.img /dev/zero", 20000 * SECTOR));
    state_destroy(loader);
    state_destroy(saver);
}

static Path make_vhd(const char *subformat)
{
    need_program("qemu-img");
    assert_done(shell("qemu-img create -f vpc -o subformat=%s disk.vhd 20M", subformat));
    return scratch_path("disk.vhd");
}

static void random_writes_to_a_vhd_agree_with_qemu(UNUSED void **unused)
{
    for (int dynamic = 0; dynamic < 2; dynamic++) {
        Path vhd_path = make_vhd(dynamic ? "dynamic" : "fixed");
        assert_done(shell("qemu-img convert -f vpc -O raw disk.vhd raw.vhd"));
        Path raw_path = scratch_path("raw.vhd");
        Random random = {4};
        for (int session = 0; session < 3; session++) {
            Disk *vhd = must_open(&vhd_path, (DiskOptions){0}),
                 *raw = must_open(&raw_path, (DiskOptions){0});
            uint32_t sectors = disk_sectors(raw);
            assert_int_equal(disk_sectors(vhd), sectors);
            for (int i = 0; i < 1 + 40 * session * session; i++) {
                uint32_t lba = i ? random_below(&random, sectors) : sectors - 1;
                assert_int_equal(first_byte(vhd, lba), first_byte(raw, lba));
                fill(vhd, lba, i + 1);
                fill(raw, lba, i + 1);
            }
            assert_int_equal(crc_of_state(serialize, vhd), crc_of_state(serialize, raw));
            disk_close(vhd);
            disk_close(raw);
            assert_done(shell("qemu-img compare -f vpc -F raw disk.vhd raw.vhd"));
        }
        assert_done(shell("qemu-img convert -f raw -O vpc raw.vhd disk.vhd"));
        Disk *vhd = must_open(&vhd_path, (DiskOptions){0}),
             *raw = must_open(&raw_path, (DiskOptions){0});
        assert_int_equal(crc_of_state(serialize, vhd), crc_of_state(serialize, raw));
        disk_close(vhd);
        disk_close(raw);
    }
}

static void a_damaged_or_differencing_vhd_is_refused(UNUSED void **unused)
{
    enum { HEADER = 512, TABLE = 1536, FOOTER = 2048 };
    DiskOptions options = {0};
    Path path = make_vhd("dynamic");
    patch_file(&path, FOOTER + 100, "x", 1);
    expect_refusal(path, options, "footer's checksum");
    make_vhd("dynamic");
    patch_file(&path, HEADER + 100, "x", 1);
    expect_refusal(path, options, "header's checksum");
    make_vhd("dynamic");
    patch_file(&path, TABLE, "\0\0\0\4", 4);
    expect_refusal(path, options, "outside the file");
    make_vhd("dynamic");
    assert_int_equal(truncate(path.text, FOOTER), 0);
    expect_refusal(path, options, "truncated");

    /* One more in the type and one less in the features leave the checksum as it is. */
    make_vhd("dynamic");
    patch_file(&path, FOOTER + 63, "\4", 1);
    patch_file(&path, FOOTER + 11, "\1", 1);
    expect_refusal(path, options, "differencing");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(unusable_files_are_refused_by_name_and_cause),
        cmocka_unit_test(dos_sees_the_geometry_of_the_partition_table),
        cmocka_unit_test(without_a_table_the_boot_sector_or_the_board_decides),
        cmocka_unit_test(a_floppy_may_lack_its_unused_end),
        cmocka_unit_test(an_image_has_one_writer_or_many_readers),
        cmocka_unit_test(a_finished_write_survives_a_kill),
        cmocka_unit_test(an_overlay_travels_in_the_state_and_never_reaches_the_file),
        cmocka_unit_test(random_writes_to_a_vhd_agree_with_qemu),
        cmocka_unit_test(a_damaged_or_differencing_vhd_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
