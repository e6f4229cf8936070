/* FreeDOS and its drivers. */
#include <stdlib.h>

#include "base/alloc.h"
#include "dos/dos.h"

#define UPPER_MEMORY  " I=D000-EFFF FRAME=E000\nDOS=HIGH,UMB\n"
#define AT_THE_PROMPT "wait-text \"C:\\\\>\"\nprint-text\n"

static void assert_file_system_sound(const char *image)
{
    assert_done(shell(WITH_SBIN "fsck.fat -n %s", image));
}

static void it_boots_from_a_floppy_and_writes_to_it(UNUSED void **state)
{
    Path floppy = software_path("freedos/floppy.img");
    need_command("mcopy", "mtools");
    need_command("fsck.fat", "dosfstools");
    assert_done(shell("cat '%s' >floppy.img", floppy.text));
    run_script("--floppy floppy.img", "wait-text \"A:\\\\>\"\n"
                                      "type \"copy kernel.sys twin.sys\\n\"\n"
                                      "type \"ver\\n\"\n"
                                      "wait-text FreeCom\n");
    assert_file_system_sound("floppy.img");
    assert_done(
        shell("mcopy -o -i floppy.img ::KERNEL.SYS ::TWIN.SYS . && cmp KERNEL.SYS TWIN.SYS"));
}

static void check_hard_disk_writes(const char *roms)
{
    need_command("fsck.fat", "dosfstools");
    make_dos_disk(WITH_XMS,
                  "MD OLD\nCOPY *.EXE OLD\nMD NEW\nCOPY /B COMMAND.COM+KERNEL.SYS NEW\\BOTH\n"
                  "DEL OLD\\JEMMEX.EXE\n");
    char *options = alloc_printf("%s disk.img", roms);
    run_script(options, AT_THE_PROMPT);
    free(options);
    assert_done(
        shell("tail -c +32257 disk.img >partition.img && mcopy -o -i partition.img "
              "::COMMAND.COM ::KERNEL.SYS ::NEW/BOTH . && cat COMMAND.COM KERNEL.SYS | cmp BOTH"));
    assert_file_system_sound("partition.img");
}

static void files_written_to_the_hard_disk_are_whole(UNUSED void **state)
{
    check_hard_disk_writes("");
}

static void the_boards_roms_boot_it_and_write_too(UNUSED void **state)
{
    check_hard_disk_writes(board_roms().text);
}

static void himemx_puts_dos_in_high_memory(UNUSED void **state)
{
    make_dos_disk("DEVICE=HIMEMX.EXE /METHOD:KBC\nDOS=HIGH\n", "MEM\n");
    Run run = run_script("disk.img", AT_THE_PROMPT);
    assert_contains(run.out, "Extended (XMS)     15,");
    assert_contains(run.out, "FreeDOS is resident in the high memory area");
}

static void check_memory_manager(const char *config)
{
    make_dos_disk(config, "MEM\n");
    Run run = run_script("disk.img", AT_THE_PROMPT);
    assert_contains(run.out, "Largest free upper memory block        69K");
    assert_contains(run.out, "Total Expanded (EMS)                   15M");
}

static void jemm386_gives_upper_and_expanded_memory(UNUSED void **state)
{
    check_memory_manager("DEVICE=HIMEMX.EXE\nDEVICE=JEMM386.EXE" UPPER_MEMORY);
}

static void jemmex_gives_upper_and_expanded_memory(UNUSED void **state)
{
    check_memory_manager("DEVICE=JEMMEX.EXE" UPPER_MEMORY);
}

/* The motion is small because the driver accelerates anything larger. */
static void ctmouse_hears_the_mouse(UNUSED void **state)
{
    need_command("nasm", "nasm");
    make_dos_disk("DEVICE=JEMMEX.EXE" UPPER_MEMORY, "CTMOUSE\nMOUSE\n");
    assert_done(shell("nasm -o MOUSE.COM '" SOURCE_DIR "/tests/dos/mouse.asm' && "
                      "mcopy -i " DOS_PARTITION " MOUSE.COM ::"));
    Run run = run_script("disk.img", "wait-text \"Move the mouse\"\nmouse 2 1\nwait 100ms\n"
                                     "mouse 0 0 1\n" AT_THE_PROMPT);
    assert_contains(run.out, "Installed at PS/2 port");
    assert_contains(run.out, "Moved 2 right and 1 down");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_boots_from_a_floppy_and_writes_to_it),
        cmocka_unit_test(files_written_to_the_hard_disk_are_whole),
        cmocka_unit_test(the_boards_roms_boot_it_and_write_too),
        cmocka_unit_test(himemx_puts_dos_in_high_memory),
        cmocka_unit_test(jemm386_gives_upper_and_expanded_memory),
        cmocka_unit_test(jemmex_gives_upper_and_expanded_memory),
        cmocka_unit_test(ctmouse_hears_the_mouse),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
