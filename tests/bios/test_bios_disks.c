/* INT 13h and booting, against the specifications. */
#include "bios/rig.h"

enum { OK = 0x00, BAD_REQUEST = 0x01, PROTECTED = 0x03, NOT_FOUND = 0x04, CHANGED = 0x06 };
enum { BAD_MEDIA = 0x0C, TIMEOUT = 0x80, PACKET = 0x3000 };

static Regs assert_status(Regs regs, uint8_t status)
{
    assert_int_equal(regs.ah, status);
    assert_int_equal(regs.flags & (CARRY | INTERRUPTS), (status != OK) | INTERRUPTS);
    return regs;
}
#define DISK_CALL(machine, status, ...)                                                            \
    assert_status(CALL(machine, 0x13, .es = BUFFER_SEGMENT, __VA_ARGS__), status)

static void assert_holds_sectors(Machine *machine, uint32_t address, uint32_t first, unsigned count)
{
    for (unsigned at = 0; at < count * SECTOR; at += 4)
        assert_int_equal(peek(machine, address + at, 4), first + at / SECTOR);
}

static void set_packet(Machine *machine, unsigned count, uint32_t far_buffer, uint32_t sector)
{
    poke(machine, PACKET, 8, (uint64_t)far_buffer << 32 | count << 16 | 16);
    poke(machine, PACKET + 8, 8, sector);
}

static void a_packet_says_how_far_it_got(UNUSED void **state)
{
    Machine *machine = RIG_BOOT(NULL);
    set_packet(machine, 300, BUFFER_SEGMENT << 16 | 0xFFF4, 100);
    DISK_CALL(machine, OK, .ah = 0x42, .dl = 0x80, .esi = PACKET);
    assert_holds_sectors(machine, BUFFER + 0xFFF4, 100, 300);

    set_packet(machine, 5, 0xFFFF8010, DISK_SECTORS - 2);
    DISK_CALL(machine, NOT_FOUND, .ah = 0x42, .dl = 0x80, .esi = PACKET);
    assert_int_equal(peek(machine, PACKET + 2, 2), 2);
    assert_holds_sectors(machine, 0x108000, DISK_SECTORS - 2, 2);
    DISK_CALL(machine, NOT_FOUND, .ah = 0x01, .dl = 0x80);

    poke(machine, PACKET, 2, 30);
    DISK_CALL(machine, OK, .ah = 0x48, .dl = 0x80, .esi = PACKET);
    assert_int_equal(peek(machine, PACKET + 16, 4), DISK_SECTORS);
    uint32_t extension = peek(machine, PACKET + 28, 2) * 16 + peek(machine, PACKET + 26, 2),
             sum = 0;
    for (unsigned i = 0; i < 16; i++)
        sum += peek(machine, extension + i, 1);
    assert_int_equal(sum % 256, 0);
    assert_int_equal(peek(machine, extension, 4), 0x03F601F0);
    z486xl_machine_destroy(machine);
}

static void large_disks_are_translated(UNUSED void **state)
{
    static const struct {
        uint32_t megabytes, cylinders, heads;
    } disks[] = {
        {504, 1024, 16}, {600, 609, 32}, {2000, 1015, 64}, {4000, 1015, 128}, {9000, 1024, 255}};
    for (size_t i = 0; i < COUNT_OF(disks); i++) {
        write_image("large.img", disks[i].megabytes * 2048);
        Machine *machine = rig_booted(rig_create("disk", "large.img", NULL));
        Regs regs = DISK_CALL(machine, OK, .ah = 0x08, .dl = 0x80);
        assert_int_equal((regs.ch | regs.cl >> 6 << 8) + 1, disks[i].cylinders);
        assert_int_equal(regs.dh + 1, disks[i].heads);
        DISK_CALL(machine, OK, .ax = 0x0201, .cx = 0x0102, .dx = 0x0380);
        assert_holds_sectors(machine, BUFFER, (disks[i].heads + 3) * 63 + 1, 1);
        DISK_CALL(machine, OK, .ax = 0x0201, .cx = regs.cx, .dl = 0x80, .dh = regs.dh);
        uint32_t table = peek(machine, 0x41 * 4 + 2, 2) * 16 + peek(machine, 0x41 * 4, 2);
        assert_int_equal(peek(machine, table, 3), disks[i].heads << 16 | disks[i].cylinders);
        z486xl_machine_destroy(machine);
    }
}

static void disks_work_with_every_irq_masked_and_the_top_of_memory_overwritten(UNUSED void **state)
{
    write_image("floppy.img", 2880);
    Machine *machine = RIG_BOOT("floppy", "floppy.img", NULL);
    rig_out(machine, 0x21, 0xFF);
    for (uint32_t at = 0x9F000; at < 0xA0000; at += 8)
        poke(machine, at, 8, UINT64_MAX);
    DISK_CALL(machine, OK, .ax = 0x0202, .cx = 2, .dl = 0x80);
    assert_holds_sectors(machine, BUFFER, 1, 2);
    DISK_CALL(machine, OK, .ax = 0x0202, .cx = 0x0101);
    assert_holds_sectors(machine, BUFFER, 36, 2);
    z486xl_machine_destroy(machine);
}

static void a_handler_that_ruins_upper_halves_does_not_upset_a_transfer(UNUSED void **state)
{
    Machine *machine = RIG_BOOT(NULL);
    rig_hook(machine, 0x1C, 0,
             "inc word [cs:0x500]\n or esp, 0x12340000\n mov fs, sp\n mov gs, sp\n"
             "%macro ruin 1-*\n %rep %0\n xor %1, 0x56780000\n %rotate 1\n %endrep\n %endmacro\n"
             "ruin eax, ebx, ecx, edx, esi, edi, ebp\n iret\n");
    set_packet(machine, 900, BUFFER_SEGMENT << 16, 7);
    for (unsigned i = 0; i < 4; i++) {
        DISK_CALL(machine, OK, .ah = 0x42, .dl = 0x80, .esi = PACKET);
        assert_holds_sectors(machine, BUFFER, 7, 900);
    }
    assert_in_range(peek(machine, 0x500, 2), 2, 10);
    z486xl_machine_destroy(machine);
}

static void every_size_of_floppy_reads_across_its_sides(UNUSED void **state)
{
    static const struct {
        unsigned cylinders, sectors, drive_type, media;
    } floppies[] = {{40, 8, 2, 0x74},  {40, 9, 2, 0x74},  {80, 9, 4, 0x97}, {80, 15, 2, 0x15},
                    {80, 18, 4, 0x17}, {80, 21, 4, 0x17}, {80, 36, 5, 0xD7}};
    for (size_t i = 0; i < COUNT_OF(floppies); i++) {
        unsigned sectors = floppies[i].sectors, last = floppies[i].cylinders - 1;
        write_image("floppy.img", floppies[i].cylinders * 2 * sectors);
        Machine *machine = rig_booted(rig_create("floppy", "floppy.img", NULL));
        assert_int_equal(rig_boot_drive(machine), 0);
        assert_int_equal(peek(machine, BDA + 0x90, 1), floppies[i].media);
        assert_int_equal(DISK_CALL(machine, OK, .ah = 0x08).bx, floppies[i].drive_type);
        DISK_CALL(machine, OK, .ah = 0x02, .al = 2 * sectors - 2, .ch = last, .cl = 3);
        assert_holds_sectors(machine, BUFFER, last * 2 * sectors + 2, 2 * sectors - 2);
        assert_int_equal(DISK_CALL(machine, NOT_FOUND, .ax = 0x0201, .cl = sectors + 1).al, 0);
        z486xl_machine_destroy(machine);
    }
}

static void change_floppy(Machine *machine, const char *path)
{
    Error error;
    assert_true(z486xl_machine_change_floppy(machine, path, &error));
}

static void a_change_of_floppy_is_reported_once_and_stops_a_write(UNUSED void **state)
{
    write_image("one.img", 2880);
    write_image("two.img", 1440);
    Machine *machine = RIG_BOOT("floppy", "one.img", NULL);
    assert_int_equal(CALL(machine, 0x13, .ah = 0x15).ah, 2);
    DISK_CALL(machine, OK, .ah = 0x16);

    change_floppy(machine, scratch_path("two.img").text);
    DISK_CALL(machine, CHANGED, .ax = 0x0301, .cx = 2);
    DISK_CALL(machine, OK, .ax = 0x0201, .cx = 2);
    assert_holds_sectors(machine, BUFFER, 1, 1);

    change_floppy(machine, "none");
    DISK_CALL(machine, CHANGED, .ah = 0x16);
    DISK_CALL(machine, TIMEOUT, .ax = 0x0201, .cx = 1);
    change_floppy(machine, scratch_path("one.img").text);
    DISK_CALL(machine, CHANGED, .ah = 0x16);
    DISK_CALL(machine, OK, .ah = 0x16);

    assert_true(rig_in(machine, 0x3F2) & 0x10);
    rig_wait(machine, 2200000);
    assert_false(rig_in(machine, 0x3F2) & 0x10);
    z486xl_machine_destroy(machine);
}

static void a_track_is_formatted(UNUSED void **state)
{
    write_image("floppy.img", 2880);
    Machine *machine = RIG_BOOT("floppy", "floppy.img", NULL);
    DISK_CALL(machine, BAD_MEDIA, .ah = 0x18, .ch = 79, .cl = 15);
    DISK_CALL(machine, BAD_REQUEST, .ax = 0x1703);
    Regs regs = DISK_CALL(machine, OK, .ah = 0x18, .ch = 79, .cl = 18);
    assert_int_equal(peek(machine, regs.es * 16 + regs.edi + 4, 1), 18);
    for (unsigned i = 0; i < 18; i++)
        poke(machine, BUFFER + 4 * i, 4, 0x02000105 | (i + 1) << 16);
    DISK_CALL(machine, OK, .ax = 0x0512, .ch = 5, .dh = 1);
    DISK_CALL(machine, OK, .ax = 0x0224, .cx = 0x0501);
    assert_holds_sectors(machine, BUFFER, 5 * 36, 18);
    for (unsigned at = 18 * SECTOR; at < 36 * SECTOR; at++)
        assert_int_equal(peek(machine, BUFFER + at, 1), 0xF6);
    z486xl_machine_destroy(machine);
}

/* Makes boot.iso around boot.img. */
static void make_disc(const char *options)
{
    need_command("xorriso", "xorriso");
    assert_done(shell("rm -rf disc boot.iso; mkdir disc && cp boot.img disc && "
                      "xorriso -as mkisofs -quiet -o boot.iso %s disc 2>/dev/null",
                      options));
}

/* Returns the image's first sector on the disc. */
static uint32_t assert_emulation(Machine *machine, uint8_t media, uint8_t drive)
{
    assert_int_equal(rig_boot_drive(machine), drive);
    DISK_CALL(machine, OK, .ax = 0x4B01, .dl = drive, .esi = PACKET);
    assert_int_equal(peek(machine, PACKET, 3), drive << 16 | media << 8 | 0x13);
    return peek(machine, PACKET + 4, 4);
}

static void a_cd_boots_without_emulation(UNUSED void **state)
{
    write_image("boot.img", 64);
    make_disc("-b boot.img -no-emul-boot -boot-load-size 6");
    Machine *machine = rig_booted(rig_create("cd", "boot.iso", NULL));
    assert_holds_sectors(machine, 0x7E00, 1, 5);
    assert_int_equal(peek(machine, 0x7C00 + 6 * SECTOR, 4), 0);
    set_packet(machine, 3, BUFFER_SEGMENT << 16, assert_emulation(machine, 0, 0xE0) + 1);
    DISK_CALL(machine, OK, .ah = 0x42, .dl = 0xE0, .esi = PACKET);
    assert_holds_sectors(machine, BUFFER, 4, 12);
    DISK_CALL(machine, PROTECTED, .ah = 0x43, .dl = 0xE0, .esi = PACKET);
    poke(machine, PACKET, 2, 26);
    DISK_CALL(machine, OK, .ah = 0x48, .dl = 0xE0, .esi = PACKET);
    assert_int_equal(peek(machine, PACKET + 24, 2), 2048);
    assert_int_equal(peek(machine, BDA + 0x75, 1), 0);
    z486xl_machine_destroy(machine);
}

static void a_cd_stands_in_for_each_size_of_floppy(UNUSED void **state)
{
    static const unsigned track_sectors[] = {[1] = 15, [2] = 18, [3] = 36};
    write_image("floppy.img", 1440);
    for (unsigned media = 1; media < COUNT_OF(track_sectors); media++) {
        unsigned sectors = track_sectors[media];
        write_image("boot.img", 160 * sectors);
        make_disc("-b boot.img");
        Machine *machine =
            rig_booted(rig_create("cd", "boot.iso", "floppy", "floppy.img", "boot", "d", NULL));
        assert_emulation(machine, media, 0);
        Regs regs = DISK_CALL(machine, OK, .ah = 0x08);
        assert_int_equal(regs.cx, 79 << 8 | sectors);
        assert_int_equal(regs.dx, 0x0102);
        DISK_CALL(machine, OK, .ax = 0x0209, .cx = 0x0302, .dh = 1);
        assert_holds_sectors(machine, BUFFER, 7 * sectors + 1, 9);
        DISK_CALL(machine, PROTECTED, .ax = 0x0301, .cx = 1);
        DISK_CALL(machine, OK, .ax = 0x0201, .cx = 0x0101, .dl = 1);
        assert_holds_sectors(machine, BUFFER, 18, 1);

        DISK_CALL(machine, OK, .ax = 0x4B00, .dl = 0x7F, .esi = PACKET);
        DISK_CALL(machine, OK, .ax = 0x0201, .cx = 0x0201);
        assert_holds_sectors(machine, BUFFER, 36, 1);
        assert_int_equal(CALL(machine, 0x11, .ax = 0).al & 0xC1, 0x01);
        z486xl_machine_destroy(machine);
    }
}

static void a_cd_stands_in_for_a_hard_disk(UNUSED void **state)
{
    write_image("boot.img", 10 * 4 * 17);
    assert_done(shell("printf '\\200\\1\\1\\0\\1\\3\\21\\11\\21\\0\\0\\0\\227\\2\\0\\0' | "
                      "dd of=boot.img bs=1 seek=446 conv=notrunc status=none"));
    make_disc("-b boot.img -hard-disk-boot");
    Machine *machine = RIG_BOOT("cd", "boot.iso", "boot", "d", NULL);
    assert_emulation(machine, 4, 0x80);
    Regs regs = DISK_CALL(machine, OK, .ah = 0x08, .dl = 0x80);
    assert_int_equal(regs.cx, 9 << 8 | 17);
    assert_int_equal(regs.dx, 0x0302);
    DISK_CALL(machine, OK, .ax = 0x0203, .cx = 0x0102, .dx = 0x0280);
    assert_holds_sectors(machine, BUFFER, 6 * 17 + 1, 3);
    set_packet(machine, 2, BUFFER_SEGMENT << 16, 35);
    DISK_CALL(machine, OK, .ah = 0x42, .dl = 0x80, .esi = PACKET);
    assert_holds_sectors(machine, BUFFER, 35, 2);
    DISK_CALL(machine, OK, .ax = 0x0201, .cx = 0x0101, .dl = 0x81);
    assert_holds_sectors(machine, BUFFER, 16 * 63, 1);
    z486xl_machine_destroy(machine);
}

static void syslinux_reaches_its_menu_from_a_floppy_and_a_cd(UNUSED void **state)
{
    need_command("syslinux", "syslinux");
    need_command("xorriso", "xorriso");
    if (shell("cp /usr/lib/ISOLINUX/isolinux.bin .").status != 0)
        skip_because("needs the package isolinux");
    if (shell("test -e /usr/lib/syslinux/modules/bios/menu.c32").status != 0)
        skip_because("needs the package syslinux-common");
    write_text("syslinux.cfg", "UI menu.c32\nLABEL one\nMENU LABEL First entry\nLOCALBOOT -1\n");
    assert_done(
        shell("set -e; mkdir files; cp syslinux.cfg files; for name in menu libutil ldlinux;"
              "do cp /usr/lib/syslinux/modules/bios/$name.c32 files; done\n"
              "mformat -C -f 1440 -i menu.img; mcopy -i menu.img files/* ::; syslinux menu.img\n"
              "cp isolinux.bin files; xorriso -as mkisofs -quiet -o menu.iso -b isolinux.bin "
              "-no-emul-boot -boot-load-size 4 -boot-info-table files 2>/dev/null"));
    run_script("--floppy menu.img", "wait-text \"│ First entry\" 5s\n");
    run_script("--cd menu.iso", "wait-text \"│ First entry\" 5s\n");
}

static void booting_moves_on_to_the_next_drive(UNUSED void **state)
{
    write_image("boot.img", 4);
    make_disc("-b boot.img -no-emul-boot");
    write_image("disk.img", DISK_SECTORS);
    Machine *machine =
        rig_booted(rig_create("floppy", "none", "disk", "disk.img", "cd", "boot.iso", NULL));
    assert_int_equal(rig_boot_drive(machine), 0x80);
    rig_start(machine, 0x18, (Regs){0});
    rig_await_boot(machine);
    assert_int_equal(rig_boot_drive(machine), 0xE0);
    z486xl_machine_destroy(machine);
}

static void with_nothing_to_boot_it_asks_for_a_medium(UNUSED void **state)
{
    write_image("floppy.img", 2880);
    Run run = run_script("--floppy none", "wait-text \"No bootable device\" 1s\nfloppy floppy.img\n"
                                          "key space\nwait 100ms\nsave-state booted\nquit\n");
    assert_string_equal(run.err, "");
    Machine *machine = rig_create("floppy", "floppy.img", NULL);
    Error error;
    assert_true(z486xl_machine_load(machine, scratch_path("booted").text, &error));
    assert_false(rig_is_busy(machine));
    z486xl_machine_destroy(machine);

    make_disc("");
    assert_contains(run_script("--cd boot.iso --boot d", "quit\n").err,
                    "boot.iso: is not bootable");
    assert_refused(shell("z486xl --headless --boot d"), "--boot d", "--cd");
}

static void a_state_keeps_its_drives_whatever_the_lone_cd_now_is(UNUSED void **state)
{
    write_image("boot.img", 4);
    make_disc("");
    assert_done(shell("mv boot.iso data.iso"));
    make_disc("-b boot.img -no-emul-boot");
    run_script("--cd boot.iso", "cd data.iso\nsave-state without-demo\nquit\n");
    run_script("--cd data.iso", "cd boot.iso\nsave-state with-demo\nquit\n");
    run_script("--load-state without-demo", "quit\n");
    run_script("--load-state with-demo", "quit\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_packet_says_how_far_it_got),
        cmocka_unit_test(large_disks_are_translated),
        cmocka_unit_test(disks_work_with_every_irq_masked_and_the_top_of_memory_overwritten),
        cmocka_unit_test(a_handler_that_ruins_upper_halves_does_not_upset_a_transfer),
        cmocka_unit_test(every_size_of_floppy_reads_across_its_sides),
        cmocka_unit_test(a_change_of_floppy_is_reported_once_and_stops_a_write),
        cmocka_unit_test(a_track_is_formatted),
        cmocka_unit_test(a_cd_boots_without_emulation),
        cmocka_unit_test(a_cd_stands_in_for_each_size_of_floppy),
        cmocka_unit_test(a_cd_stands_in_for_a_hard_disk),
        cmocka_unit_test(syslinux_reaches_its_menu_from_a_floppy_and_a_cd),
        cmocka_unit_test(booting_moves_on_to_the_next_drive),
        cmocka_unit_test(with_nothing_to_boot_it_asks_for_a_medium),
        cmocka_unit_test(a_state_keeps_its_drives_whatever_the_lone_cd_now_is),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
