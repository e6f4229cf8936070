/* A kill at each write, a full host disk from each write on, and folders that cannot be written. */
#include <signal.h>
#include <unistd.h>

#include "mkdisk/disks.h"

#define WRITER                                                                                     \
    "z486xl --bios writer.rom --vga-bios none --headless --stop-on-halt --stop-after 1s "          \
    "--port-log log "
#define SAVER ECHO_MACHINE " --timing fast --headless --stop-after 1ms --save-state "

/* Shell commands. `prepare` comes before each try, and `check` must succeed after it. */
typedef struct Trial {
    const char *prepare, *command, *check;
    bool samples; /* only calls 1, 2, 4, 8 and so on, where there are many alike */
} Trial;

/* Returns false if the command makes fewer such calls. `check` finds its status in $status. */
static bool try_fault(const Trial *trial, const char *call, bool kill, unsigned number)
{
    /* A disk stays full, but `write` also carries the message. */
    bool lasts = !kill && strcmp(call, "write") != 0;
    MUST("%s", trial->prepare);
    Run run =
        shell("strace -qqo calls -e trace=%s -e inject=%s:%s:when=%u%s %s", call, call,
              kill ? "signal=KILL" : "error=ENOSPC", number, lasts ? "+" : "", trial->command);
    bool struck = kill ? run.status == 128 + SIGKILL : !shell("grep -q INJECTED calls").status;
    if (!struck)
        assert_done(run);
    else if (!kill && run.status && !strstr(run.err, "standard output"))
        assert_contains(run.err, "No space left on device");

    Run check = shell("status=%d; %s", run.status, trial->check);
    if (check.status || (struck && !kill && !shell("ls -AR | grep -E '\\.(tmp|new)$'").status))
        fail_msg("after %s at %s %u: %s%s%s", kill ? "a kill" : "a full disk", call, number,
                 run.err, check.out, check.err);
    MUST("find . -name '*.tmp' -delete -o -name '*.new' -delete");
    return struck;
}

static void try_every_fault(Trial trial, unsigned least_faults)
{
    static const char *const calls[] = {"write", "pwrite64", "ftruncate", "fsync", "/^rename"};
    if (shell("strace -o calls true").status != 0)
        skip_because("needs strace, and leave to use it");
    for (int kill = 0; kill < 2; kill++) {
        unsigned faults = 0;
        for (size_t i = 0; i < COUNT_OF(calls); i++)
            for (unsigned number = 1; try_fault(&trial, calls[i], kill, number);
                 number += trial.samples ? number : 1)
                faults++;
        assert_in_range(faults, least_faults, 200);
    }
}

/* Writes writer.rom, and after.N: the raw disk once N of its writes are done. */
static void make_writer(void)
{
    need_program("nasm");
    need_program("qemu-img");
    MUST(
        "nasm -o writer.rom '%s/tests/safety/writer.asm' && echo old > after.0 &&"
        "truncate -s 8M after.0 && for n in 1 2 3; do cp after.$((n - 1)) after.$n &&"
        "head -c 512 /dev/zero | tr '\\0' W | dd of=after.$n seek=$((n * 4096)) conv=notrunc; done",
        SOURCE_DIR);
}

#define DYNAMIC_VHD "qemu-img convert -f raw -O vpc -o force_size after.0 disk.vhd"
/* What the guest was told, or after a kill any number of its writes; and we can still finish. */
#define HOLDS_WRITES(disk, format)                                                                 \
    "if [ $status = 0 ]; then n=$(wc -l < log); else n='0 1 2 3'; fi;"                             \
    "for k in $n; do qemu-img compare -f " format " -F raw " disk " after.$k && whole=1; done;"    \
    "[ $whole ] && " WRITER disk " && qemu-img compare -f " format " -F raw " disk " after.3"

static void a_disk_holds_exactly_the_writes_that_were_done(UNUSED void **state)
{
    make_writer();
    try_every_fault(
        (Trial){"cp after.0 disk.img", WRITER "disk.img", HOLDS_WRITES("disk.img", "raw"), false},
        3);
    try_every_fault((Trial){DYNAMIC_VHD, WRITER "disk.vhd", HOLDS_WRITES("disk.vhd", "vpc"), false},
                    12);
}

static void a_vhd_survives_room_for_half_a_footer(UNUSED void **state)
{
    enum { BLOCK_AND_BITMAP = (2 << 20) + 512 };
    make_writer();
    need_program("prlimit");
    Run run =
        shell(DYNAMIC_VHD " && prlimit --fsize=$(($(wc -c < disk.vhd) + %d)) " WRITER "disk.vhd",
              2 * BLOCK_AND_BITMAP - 200);
    assert_done(run);
    assert_contains(run.err, "cannot write disk.vhd");
    MUST("status=0; [ $(wc -l < log) = 1 ] && " HOLDS_WRITES("disk.vhd", "vpc"));
}

/* The file is the new one after success, and the old or the new one after anything. */
#define OLD_OR_NEW(file)                                                                           \
    "{ cmp " file " new/" file " || { [ $status != 0 ] && cmp " file " old/" file "; }; }"

static void a_state_is_the_old_one_or_the_new(UNUSED void **state)
{
    write_echo_rom();
    MUST("mkdir old new && " SAVER "s --cpu-mhz 50 && mv s old && " SAVER "s && mv s new");
    try_every_fault((Trial){"cp old/s s", SAVER "s", OLD_OR_NEW("s"), false}, 3);
}

static void a_baseline_is_the_old_one_or_the_new(UNUSED void **state)
{
    MUST(
        "mkdir old new && cp '%s/traces/d01_nop.bin.gz' . && printf 'trace\\tmismatches\\nx\\t1\\n'"
        "> old/b && cp old/b b && z486xl regress d01* --update --baseline b && mv b new",
        SOURCE_DIR);
    try_every_fault(
        (Trial){"cp old/b b", "z486xl regress d01* --update --baseline b", OLD_OR_NEW("b"), false},
        3);
}

static void a_replaced_disk_and_its_settings_are_the_old_ones_or_the_new(UNUSED void **state)
{
    MUST("mkdir old new && truncate -s 64K cd.iso &&"
         "printf '\\1CD001' | dd of=cd.iso bs=2048 seek=16 conv=notrunc &&" MKDISK
         "--size 3 --cd cd.iso && mv disk.* new &&" MKDISK
         "--size 4 && mv disk.img old && echo 'timing = fast' > old/disk.ini");
    try_every_fault((Trial){"cp old/* .", MKDISK "--size 3 --cd cd.iso --force",
                            OLD_OR_NEW("disk.img") " && " OLD_OR_NEW("disk.ini"), true},
                    10);
}

static void each_added_file_is_the_old_one_or_the_new(UNUSED void **state)
{
    need_program("qemu-img");
    need_program("mcopy");
    MUST("mkdir old new && seq 400 > old/A && seq 200 500 > new/A && seq 9 > 'new/A long name' "
         "&&" MKDISK "--size 8 old/A && mv disk.img after.0");
    try_every_fault(
        (Trial){DYNAMIC_VHD, "z486xl mkdisk disk.vhd --force --add new/.",
                "qemu-img convert -f vpc -O raw disk.vhd disk.img && rm -f A* &&"
                "mcopy -n -i " PARTITION
                " '::A*' ::KERNEL.SYS . && cmp KERNEL.SYS dos/KERNEL.SYS &&"
                "{ [ $status != 0 -a ! -e A\\ l* ] || cmp A\\ l* new/A\\ l*; } &&" OLD_OR_NEW("A"),
                false},
        8);
}

/* Root ignores permissions until it gives up the right to. */
static const char *as_a_user(void)
{
    const char *prefix = geteuid() ? "" : "setpriv --bounding-set=-dac_override";
    if (shell("mkdir -m 555 probe && %s sh -c '! touch probe/file'", prefix).status != 0)
        skip_because("needs a user whom permissions bind");
    return prefix;
}

static void a_read_only_folder_is_named_at_the_start_and_left_as_it_was(UNUSED void **state)
{
    const char *user = as_a_user();
    make_writer();
    write_echo_rom();
    MUST("mkdir ro && " SAVER "ro/s && cp after.0 ro/disk.img && cp after.0 ro/open.img &&"
         "echo '; mine' > ro/other.ini && chmod a-w ro ro/disk.img && cp -r ro before");
    assert_refused(shell("%s " SAVER "ro/s --stop-after 999min", user), "ro/s", "denied");
    assert_refused(shell("%s z486xl mkdisk ro/other.img --dos dos --force", user), "ro/other.img",
                   "denied");
    assert_refused(shell("%s z486xl mkdisk ro/disk.img --add log", user), "ro/disk.img",
                   "read-only");
    Run run = shell("%s " WRITER "ro/disk.img && wc -l < log", user);
    assert_contains(run.err, "will not be kept");
    assert_string_equal(run.out, "3\n");
    MUST("diff -r ro before && %s " WRITER "ro/open.img && cmp ro/open.img after.3", user);
}

static int allow_removal(UNUSED void **state)
{
    return shell("chmod -R u+w .").status;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(a_disk_holds_exactly_the_writes_that_were_done, start_afresh),
        cmocka_unit_test_setup(a_vhd_survives_room_for_half_a_footer, start_afresh),
        cmocka_unit_test_setup(a_state_is_the_old_one_or_the_new, start_afresh),
        cmocka_unit_test_setup(a_baseline_is_the_old_one_or_the_new, start_afresh),
        cmocka_unit_test_setup(a_replaced_disk_and_its_settings_are_the_old_ones_or_the_new,
                               start_afresh),
        cmocka_unit_test_setup(each_added_file_is_the_old_one_or_the_new, start_afresh),
        cmocka_unit_test_setup_teardown(a_read_only_folder_is_named_at_the_start_and_left_as_it_was,
                                        start_afresh, allow_removal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
