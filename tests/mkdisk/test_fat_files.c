/* --add, --list and --extract, on disks that others made and on damaged ones. */
#include <stdlib.h>

#include "disks.h"
#include "media/fat/fat.h"

static Bytes load_disk(void)
{
    Bytes disk;
    assert_true(file_read(scratch_path("disk.img").text, 1 << 24, &disk, &(Error){0}));
    return disk;
}

static uint8_t *entry_of(Bytes disk, const char *short_name)
{
    uint8_t *entry = memmem(disk.data, disk.size, short_name, strlen(short_name));
    assert_non_null(entry);
    return entry;
}

static void store_disk(Bytes disk)
{
    write_scratch("disk.img", disk.data, disk.size);
    free(disk.data);
}

static void files_go_on_and_off_each_kind_of_fat(UNUSED void **state)
{
    static const char *const formats[] = {"-f 1440", "-T 20000 -h 16 -s 63",
                                          "-F -c 1 -T 70000 -h 16 -s 63"};
    need_program("mformat");
    need_program("fsck.fat");
    MUST("mkdir -p theirs/sub ours/Sub && seq 9999 > 'theirs/A long name.text' &&"
         "seq 7 > theirs/sub/lower.c && seq 50000 > 'ours/Sub/Ünï code.dat' &&"
         "for n in $(seq 40); do seq $n > \"theirs/gap $n\"; seq $n 999 > \"ours/more $n\"; done");
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        MUST("rm -rf disk.img a b && mformat -C %s -i disk.img :: && mcopy -s -i disk.img theirs ::"
             "&& mdel -i disk.img '::theirs/gap *[1357]'",
             formats[i]);
        MUST(ON_DISK "--add ours/. --to 'C:\\THEIRS' && PATH=\"$PATH:/usr/sbin:/sbin\" fsck.fat -n "
                     "disk.img");
        MUST(
            "mkdir a && " MTOOLS "mcopy -s -i disk.img ::theirs a && " ON_DISK "--extract b &&"
            "diff -r a b && cmp ours/Sub/* b/theirs/sub/Ü* && cmp 'theirs/gap 2' 'b/theirs/gap 2'");
    }
}

static void replacing_needs_force_and_frees_the_old_contents(UNUSED void **state)
{
    MUST("seq 99999 > 'Long name.txt' && " MKDISK "--size 33 --fat 32 Long* && rm Long* &&"
         "printf new > longna~1.txt");
    assert_refused(shell(ON_DISK "--add longna~1.txt"), "Long name.txt", "--force");
    MUST(ON_DISK "--add longna~1.txt --force");
    assert_disk_has("Long name.txt", "new");
    assert_disk_is_sound();
}

static void a_failed_addition_changes_no_byte(UNUSED void **state)
{
    MUST(MKDISK
         "--size 4 && cp disk.img before && mkdir f && seq 9999 > f/A && seq 9 > KERNEL.SYS");
    assert_refused(shell("truncate -s 5M f/B; " ON_DISK "--force --add KERNEL.SYS f"), "f/B",
                   "the disk is full");
    assert_refused(shell("rm f/B; : > f/z:; " ON_DISK "--add f"), "f/z:", "cannot hold");
    assert_refused(shell(ON_DISK "--add f/A --to KERNEL.SYS"), "KERNEL.SYS", "as a file");
    assert_refused(shell(ON_DISK "--add f/A --to ../up"), "../up", "end in a dot");
    assert_refused(shell(ON_DISK "--add f/A disk.img"), "disk.img", "the disk is full");
    MUST("cmp disk.img before");
}

static void a_dynamic_vhd_takes_files_too(UNUSED void **state)
{
    need_program("qemu-img");
    MUST(MKDISK
         "--size 8 && seq 500000 > big && qemu-img convert -O vpc -o force_size disk.img d.vhd"
         "&& z486xl mkdisk d.vhd --add big && " ON_DISK "--add big &&"
         "qemu-img compare -f vpc -F raw d.vhd disk.img");
}

static void a_listing_has_dates_sizes_and_both_names(UNUSED void **state)
{
    MUST("mkdir g && printf 12345 > g/TOMBno3Dfx.EXE && touch -d '1996-10-30 12:34' g/* g &&" MKDISK
         "g");
    assert_contains(shell(ON_DISK "--list 'c:\\G'").out,
                    "1996-10-30 12:34      <DIR>  G             g\n"
                    "1996-10-30 12:34          5  TOMBNO~1.EXE  g/TOMBno3Dfx.EXE\n");
    assert_refused(shell(ON_DISK "--list g/absent"), "disk.img", "has no g/absent");
    assert_refused(shell("truncate -s 1M blank; z486xl mkdisk blank --list"), "blank", "no FAT");
    assert_refused(shell("truncate -s 1M disk.img; " ON_DISK "--list"), "disk.img", "truncated");
}

static void copying_out_takes_patterns_and_replaces_only_by_force(UNUSED void **state)
{
    MUST("mkdir g && for n in SAVEGAME.0 SAVEGAME.1 OTHER; do echo $n > g/$n; done &&"
         "touch -d 2001-02-03 g/* && " MKDISK "--size 4 g && " ON_DISK "--extract out 'G\\save*'");
    assert_string_equal(shell("ls -A out; date -r out/SAVEGAME.1 +%%F").out,
                        "SAVEGAME.0\nSAVEGAME.1\n2001-02-03\n");
    assert_refused(shell("echo mine > out/SAVEGAME.1; " ON_DISK "--extract out 'g/*'"),
                   "out/SAVEGAME.0", "--force");
    assert_string_equal(shell("ls -A out; cat out/*.1").out, "SAVEGAME.0\nSAVEGAME.1\nmine\n");
    MUST(ON_DISK "--extract out 'g/*' --force && diff -r g out");
}

static void links_in_the_folder_are_not_followed(UNUSED void **state)
{
    MUST(MKDISK "--size 4 && mkdir out elsewhere && echo mine > precious &&"
                "ln -s ../elsewhere out/DOS && ln -s ../precious out/KERNEL.SYS");
    assert_refused(shell(ON_DISK "--extract out --force"), "out/DOS", "not a folder");
    MUST("rm out/DOS && " ON_DISK "--extract out --force");
    assert_string_equal(shell("ls elsewhere; cat precious out/KERNEL.SYS").out, "mine\nKERNEL.SYS");
}

static void no_name_on_a_disk_leads_out_of_the_folder(UNUSED void **state)
{
    static const char *const long_names[] = {"../x", "/x", "..", ".", "..\\x"};
    static const char short_name[11] = "DOS/../../X";
    enum { ENTRY_BYTES = 32, FIRST_UNIT = 1 };
    MUST("mkdir name && echo text > name/FILE && mkdir -p a/b");
    for (size_t i = 0; i <= COUNT_OF(long_names); i++) {
        MUST(MKDISK "--size 3 --force name");
        Bytes disk = load_disk();
        uint8_t *entry = entry_of(disk, "NAME       ");
        if (i == COUNT_OF(long_names))
            memcpy(entry, short_name, sizeof short_name);
        else
            for (size_t k = 0; k <= strlen(long_names[i]); k++)
                store_le16(entry - ENTRY_BYTES + FIRST_UNIT + 2 * k, long_names[i][k]);
        store_disk(disk);
        assert_refused(shell(ON_DISK "--extract a/b/out"), "disk.img", "not the name of a file");
        assert_string_equal(shell("find a").out, "a\na/b\n");
    }
}

static void damage_is_named_and_spares_the_other_files(UNUSED void **state)
{
    enum { CLUSTER = 26, SIZE = 28 };
    MUST("mkdir -p OUTER/INNER && seq 999 > CUT && " MKDISK "--size 3 OUTER CUT");
    Bytes disk = load_disk();
    memcpy(entry_of(disk, "INNER      ") + CLUSTER, entry_of(disk, "OUTER      ") + CLUSTER, 2);
    store_le32(entry_of(disk, "CUT        ") + SIZE, UINT32_MAX);
    store_disk(disk);
    assert_contains(shell(ON_DISK "--list").out, "OUTER/INNER: damaged");
    assert_refused(shell(ON_DISK "--extract out OUTER"), "OUTER/INNER", "used twice");
    assert_refused(shell(ON_DISK "--extract out CUT"), "CUT", "missing");
    assert_refused(shell(ON_DISK "--add dos"), "disk.img", "repair the disk");
    MUST(ON_DISK "--extract out KERNEL.SYS && cmp out/* dos/KERNEL.SYS");
}

static void put_partition(uint8_t *table, unsigned index, uint8_t type, uint32_t start)
{
    uint8_t *entry = table + 446 + 16 * index;
    entry[4] = type;
    store_le32(entry + 8, start);
    store_le32(entry + 12, 2880);
    store_le16(table + 510, 0xAA55);
}

/* DOS calls the volumes at 3000, 6001, 9001 and 1 C:, D:, E: and F:. Each holds a file of that
 * name. */
static void make_partitioned_disk(void)
{
    enum { SECTOR = FAT_SECTOR_BYTES };
    need_program("mformat");
    Bytes disk = {calloc(13000, SECTOR), 13000 * SECTOR};
    put_partition(disk.data, 0, 0x01, 1);
    put_partition(disk.data, 1, 0x01, 3000);
    disk.data[446 + 16] = 0x80;
    put_partition(disk.data, 2, 0x05, 6000);
    put_partition(disk.data, 3, 0x83, 12000);
    put_partition(disk.data + 6000 * SECTOR, 0, 0x01, 1);
    put_partition(disk.data + 6000 * SECTOR, 1, 0x05, 3000);
    put_partition(disk.data + 9000 * SECTOR, 0, 0x01, 1);
    store_disk(disk);
    MUST("for v in C:3000 D:6001 E:9001 F:1; do n=${v%%:*}; echo $n > $n; rm -f v;"
         "mformat -C -f 1440 -i v :: && mcopy -i v $n :: &&"
         "dd if=v of=disk.img seek=${v#*:} conv=notrunc status=none || exit; done");
}

static void a_drive_letter_is_honoured_or_refused(UNUSED void **state)
{
    MUST(MKDISK "--size 4 && cp disk.img before && echo x > X");
    assert_refused(shell(ON_DISK "--add X --to 'D:\\'"), "disk.img", "has no drive D:");
    assert_refused(shell(ON_DISK "--list a:KERNEL.SYS"), "disk.img", "has no drive A:");
    assert_refused(shell(ON_DISK "--extract out D:KERNEL.SYS"), "disk.img", "has no drive D:");
    MUST("cmp disk.img before");

    make_partitioned_disk();
    MUST(ON_DISK
         "--add X --to 'e:\\SUB' && mcopy -i disk.img@@$((9001 * 512)) ::SUB/X Y && cmp X Y");
    MUST(ON_DISK "--extract some C:C D:/D 'F:\\*' && " ON_DISK "--list E:SUB | grep -q SUB/X");
    assert_string_equal(shell("cat some/*").out, "C\nD\nF\n");
    MUST("z486xl mkdisk v --list A:F");
}

static void no_partition_is_skipped_in_silence(UNUSED void **state)
{
    make_partitioned_disk();
    assert_string_equal(shell(ON_DISK "--list | awk '!/free/ { print $NF }' | xargs").out,
                        "C: C D: D E: E F: F\n");
    Run run = shell(ON_DISK "--extract all && cat all/C all/drive-?/*");
    assert_string_equal(run.out, "C\nD\nE\nF\n");
    assert_contains(run.err, "leaving out 1 partition");

    /* A damaged C: does not make the next volume C:. */
    MUST("dd if=/dev/zero of=disk.img seek=3000 count=1 conv=notrunc status=none");
    assert_refused(shell(ON_DISK "--add D"), "disk.img", "no FAT");
}

static void a_listing_that_cannot_be_written_is_an_error(UNUSED void **state)
{
    MUST(MKDISK "--size 4");
    assert_refused(shell(ON_DISK "--list > /dev/full"), "standard output", "No space");
}

static void many_long_names_get_distinct_aliases(UNUSED void **state)
{
    MUST("mkdir a b && (cd a && seq -f 'long name %%g' 1100 | xargs -d '\\n' touch) &&"
         "(cd b && seq -f 'lo%%06g more' 1100 | xargs -d '\\n' touch) && " MKDISK
         "--size 8 a && " ON_DISK "--add b/. --to a");
    assert_disk_is_sound();
    assert_string_equal(shell(ON_DISK "--list a | awk '/~/ { print $4 }' | sort -u | wc -l").out,
                        "2200\n");
    MUST(ON_DISK "--list a/LONGNA~9 a/LONGN~10 a/LONG~999 a/LON~1100");
}

static uint64_t read_all(const FatVolume *volume, const Node *node)
{
    Bytes bytes = {0};
    if (!node->is_folder && fat_read(volume, node, &bytes, &(Error){0}))
        assert_null(strchr(node->name, '/'));
    free(bytes.data);
    uint64_t total = bytes.size;
    for (size_t i = 0; i < node->count; i++)
        total += read_all(volume, node->children[i]);
    return total;
}

static void a_scrambled_disk_never_yields_more_than_it_holds(UNUSED void **state)
{
    enum { ROUNDS = 1500, CHANGES = 12, SECTOR = FAT_SECTOR_BYTES };
    MUST("mkdir -p 'a folder/b' && seq 3000 > 'a folder/b/a long name' && " MKDISK "--size 3 a*");
    Bytes disk = load_disk();
    const size_t root = entry_of(disk, "CONFIG  SYS") - disk.data;
    const size_t folder = entry_of(disk, "..         ") - disk.data;
    const size_t targets[] = {SECTOR - 66, 63 * SECTOR, 64 * SECTOR, root, root + 128, folder};
    Random random = {5};
    unsigned opened = 0;
    for (unsigned round = 0; round < ROUNDS; round++) {
        size_t at[CHANGES], count = 1 + random_below(&random, CHANGES);
        uint8_t flips[CHANGES];
        for (size_t i = 0; i < count; i++) {
            at[i] = targets[random_below(&random, COUNT_OF(targets))] + random_below(&random, 128);
            disk.data[at[i]] ^= flips[i] = random_next(&random);
        }
        Image *image = image_open_memory("disk", disk.data, disk.size, &(Error){0});
        FatVolume *volume = fat_open(image, &(Error){0});
        opened += volume != NULL;
        assert_in_range(volume ? read_all(volume, fat_root(volume)) : 0, 0, disk.size);
        fat_close(volume);
        image_close(image);
        for (size_t i = 0; i < count; i++)
            disk.data[at[i]] ^= flips[i];
    }
    assert_in_range(opened, ROUNDS / 2, ROUNDS - 1);
    free(disk.data);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(files_go_on_and_off_each_kind_of_fat, start_afresh),
        cmocka_unit_test_setup(replacing_needs_force_and_frees_the_old_contents, start_afresh),
        cmocka_unit_test_setup(a_failed_addition_changes_no_byte, start_afresh),
        cmocka_unit_test_setup(a_dynamic_vhd_takes_files_too, start_afresh),
        cmocka_unit_test_setup(a_listing_has_dates_sizes_and_both_names, start_afresh),
        cmocka_unit_test_setup(copying_out_takes_patterns_and_replaces_only_by_force, start_afresh),
        cmocka_unit_test_setup(links_in_the_folder_are_not_followed, start_afresh),
        cmocka_unit_test_setup(no_name_on_a_disk_leads_out_of_the_folder, start_afresh),
        cmocka_unit_test_setup(damage_is_named_and_spares_the_other_files, start_afresh),
        cmocka_unit_test_setup(a_scrambled_disk_never_yields_more_than_it_holds, start_afresh),
        cmocka_unit_test_setup(a_drive_letter_is_honoured_or_refused, start_afresh),
        cmocka_unit_test_setup(no_partition_is_skipped_in_silence, start_afresh),
        cmocka_unit_test_setup(a_listing_that_cannot_be_written_is_an_error, start_afresh),
        cmocka_unit_test_setup(many_long_names_get_distinct_aliases, start_afresh),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
