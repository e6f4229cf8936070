/* Where the guest's writes go: through loads, the debugger, endings, recordings and settings. */
#include <signal.h>

#include "mkdisk/disks.h"

#define TYPIST "z486xl --bios typist.rom --vga-bios none --headless --timing fast "
#define DEBUG  "z486xl debug --bios typist.rom --vga-bios none --headless --timing fast "
/* A pipe that gives a script, whose lines are the arguments. */
#define SCRIPT(lines) "printf '%%s\\n' 'wait 1ms' " lines " | "

static int start_with_typist(void **state)
{
    start_afresh(state);
    return shell("truncate -s 1M disk.img && nasm -o typist.rom '%s/tests/safety/typist.asm'",
                 SOURCE_DIR)
        .status;
}

/* The count that each of the keys a, s and d last wrote, as "1 0 2". */
static void assert_written(const char *image, const char *counts)
{
    assert_string_equal(
        shell(
            "for lba in 30 31 32; do od -An -tu1 -N1 -j $((lba * 512)) '%s'; done | xargs echo -n",
            image)
            .out,
        counts);
}

static void a_load_takes_the_disk_back_and_play_goes_on_writing_to_it(UNUSED void **state)
{
    Run run = shell(SCRIPT("'type a' 'save-state one' 'type s' 'save-state two' 'load-state one' "
                           "'type d'") TYPIST "disk.img --script -");
    assert_done(run);
    assert_contains(run.err, "disk.aside-1.img");
    assert_written("disk.img", "1 0 2");
    assert_written("disk.aside-1.img", "1 2 0");

    MUST(SCRIPT("'type a'") "z486xl --headless --load-state two --script -");
    assert_written("disk.img", "3 2 0");
    assert_written("disk.aside-2.img", "1 0 2");
}

static void a_run_that_went_back_equals_one_that_never_left(UNUSED void **state)
{
#define CRC " --script - --report - | grep crc_state"
    Run direct = shell(SCRIPT("'type a' 'save-state s' 'wait 1ms' 'type d'") TYPIST "disk.img" CRC);
    assert_done(direct);
    assert_string_equal(shell(SCRIPT("'type d'") "z486xl --headless --load-state s" CRC).out,
                        direct.out);
}

static void a_state_that_is_out_of_date_writes_to_a_copy_and_its_states_follow(UNUSED void **state)
{
    MUST(SCRIPT("'type a' 'save-state s'") TYPIST
         "disk.img --script - && echo new |"
         "dd of=disk.img bs=512 seek=99 conv=notrunc && cp disk.img before.img");
    Run run = shell(SCRIPT("'load-state s' 'type s' 'save-state s'") TYPIST "disk.img --script -");
    assert_done(run);
    assert_contains(run.err, "disk.copy-1.img");
    MUST(SCRIPT("'load-state s' 'type d'") TYPIST "disk.img --script - && cmp disk.img before.img");
    assert_written("disk.copy-1.img", "1 2 3");
}

static void a_state_that_was_copied_uses_the_disk_that_was_copied_with_it(UNUSED void **state)
{
    MUST("mkdir -p A/disks A/states && mv disk.img A/disks &&" SCRIPT("'save-state A/states/s'")
             TYPIST "A/disks/disk.img --script - && cp -r A B && mkdir C && cp A/*/* C");
    MUST(SCRIPT("'type a'") "z486xl --headless --load-state B/states/s --script -");
    MUST(SCRIPT("'type s'") "z486xl --headless --load-state C/s --script -");
    assert_written("A/disks/disk.img", "0 0 0");
    assert_written("B/disks/disk.img", "1 0 0");
    assert_written("C/disk.img", "0 1 0");
}

static void the_debugger_writes_at_once_and_takes_back_what_it_steps_over(UNUSED void **state)
{
    MUST(SCRIPT("'type as' 'save-state s' 'back 20ms' 'save-state earlier'") DEBUG
         "disk.img --script -");
    assert_written("disk.img", "1 0 0");
    MUST(SCRIPT("'type d' 'timing exact' 'load-state s' 'step' 'type d' 'back 1ms'") DEBUG
         "earlier --script -");
    assert_written("disk.img", "1 2 3");
}

static void end_by_signal(int number)
{
    write_text("script", "wait 1ms\ntype a\nscreenshot ready.png\nwait 1000min\n");
    MUST("rm -f disk.img ready.png rec r.json && truncate -s 1M disk.img");
    pid_t process = shell_start("run", "env --default-signal=HUP " DEBUG
                                       "disk.img --script script --record rec --report r.json");
    shell_until("test -e ready.png");
    kill(process, number);
    assert_int_equal(shell_wait(process), number == SIGKILL ? 128 + SIGKILL : 0);
    assert_written("disk.img", "1 0 0");
    MUST("grep -x 'key-up a' rec");
    if (number != SIGKILL)
        MUST("grep -x quit rec && grep '\"stop\": \"break\"' r.json");
}

static void no_ending_loses_the_debuggers_writes(UNUSED void **state)
{
    end_by_signal(SIGHUP);
    end_by_signal(SIGTERM);
    end_by_signal(SIGKILL);

    MUST("{ echo 'wait 1ms'; echo 'type s'; yes 'show cpu' | head -n 999; echo 'wait 1000min'; } > "
         "script &&" DEBUG "disk.img --script script --report piped.json | head -n 1 &&"
         "grep crc_state piped.json");
    assert_written("disk.img", "1 1 0");
}

static void a_kill_in_the_middle_of_a_load_is_undone_at_the_next_start(UNUSED void **state)
{
    if (shell("strace -o calls true").status != 0)
        skip_because("needs strace, and leave to use it");
    MUST(SCRIPT("'save-state s' 'type asd'") TYPIST "disk.img --script - && mkdir saved &&"
                                                    "cp disk.img* saved");
    unsigned halves = 0;
    for (unsigned call = 1;; call++) {
        Run run = shell("cp saved/* . && strace -qqo calls -e trace=pwrite64 -e "
                        "inject=pwrite64:signal=KILL:when=%u z486xl --headless --load-state s "
                        "--stop-after 1clk",
                        call);
        if (!run.status)
            break;
#define IS_WHOLE "{ cmp disk.img saved/disk.img || cmp -n 1048576 disk.img /dev/zero; }"
        halves += shell(IS_WHOLE).status != 0;
        MUST(TYPIST "disk.img --stop-after 1clk && " IS_WHOLE);
    }
    assert_in_range(halves, 2, 99);
}

static void a_recording_leaves_the_disk_alone_and_repeats_on_what_it_held(UNUSED void **state)
{
    MUST(SCRIPT("'type as'") TYPIST "disk.img --record rec --script -");
    MUST(SCRIPT("'type dda'") TYPIST "disk.img --script - && cp disk.img newer.img");
    Run played = shell(TYPIST "disk.img --play rec --report - | grep crc_state");
    assert_done(played);
    assert_contains(played.err, "has changed since the recording began");
    MUST("cmp disk.img newer.img");

    MUST("truncate -s 1M blank.img");
    assert_string_equal(shell(TYPIST "blank.img --play rec --report - | grep crc_state").out,
                        played.out);

    played = shell("cp typist.rom other.rom && printf x | dd of=other.rom bs=1 seek=999 "
                   "conv=notrunc status=none &&" TYPIST
                   "newer.img --play rec --bios other.rom --timing exact --set ddr.latency=40");
    assert_contains(played.err, "the disk is not the recording's");
    assert_contains(played.err, "the bios ROM is not the recording's");
    assert_contains(played.err, "timing is the default, but was fast");
    assert_contains(played.err, "ddr.latency is 40, but was the default");
}

static void writes_that_will_not_be_kept_are_announced(UNUSED void **state)
{
    assert_string_equal(shell(SCRIPT("'save-state s'") TYPIST "disk.img --no-write --script -").err,
                        "");
    assert_contains(shell(SCRIPT("'type a'") TYPIST "disk.img --no-write --script -").err,
                    "will not be kept");
    assert_contains(shell("z486xl --headless --load-state s --stop-after 1clk").err,
                    "will not be kept");
    assert_written("disk.img", "0 0 0");
}

static void need_settings(void)
{
    if (shell("touch empty.ini && " TYPIST "--settings empty.ini --stop-after 1clk").status)
        skip_because("needs inih");
}

static void only_the_command_line_undoes_the_users_no_write(UNUSED void **state)
{
    need_settings();
    MUST(SCRIPT("'save-state s'") TYPIST
         "disk.img --script - && mkdir -p mine/z486xl &&"
         "echo 'no-write = yes' > mine/z486xl/settings.ini && echo 'no-write = no' > disk.ini");
#define MINE "XDG_CONFIG_HOME=$PWD/mine "
    MUST(SCRIPT("'type a'") MINE TYPIST "disk.img --script -");
    MUST(SCRIPT("'type s'") MINE TYPIST "--load-state s --script -");
    MUST(SCRIPT("'type d'") MINE TYPIST "disk.img --no-write=no --script -");
    assert_written("disk.img", "0 0 1");
}

static void a_disks_settings_attach_nothing_outside_its_folder_for_writing(UNUSED void **state)
{
    need_settings();
    MUST("mkdir game game2 && mv disk.img game && truncate -s 1440K game2/mine.img game/own.img &&"
         "ln -s ../game2/mine.img game/link.img");
#define RUN_WITH(line) "echo " line " > game/disk.ini && " TYPIST "game/disk.img --stop-after 1clk "
    assert_refused(shell(RUN_WITH("floppy = ../game2/mine.img")), "disk.ini", "outside its folder");
    assert_refused(shell(RUN_WITH("floppy = $PWD/game2/mine.img")), "disk.ini", "outside");
    assert_refused(shell(RUN_WITH("floppy = link.img")), "disk.ini", "outside its folder");
    MUST(RUN_WITH("floppy = own.img"));
    MUST(RUN_WITH("floppy = link.img") "--no-write");
    MUST(RUN_WITH("floppy = link.img") "--floppy game/link.img");
    MUST(RUN_WITH("floppy = link.img") "--settings game/disk.ini");
}

int main(void)
{
#define TEST(name) cmocka_unit_test_setup(name, start_with_typist)
    const struct CMUnitTest tests[] = {
        TEST(a_load_takes_the_disk_back_and_play_goes_on_writing_to_it),
        TEST(a_run_that_went_back_equals_one_that_never_left),
        TEST(a_state_that_is_out_of_date_writes_to_a_copy_and_its_states_follow),
        TEST(a_state_that_was_copied_uses_the_disk_that_was_copied_with_it),
        TEST(the_debugger_writes_at_once_and_takes_back_what_it_steps_over),
        TEST(no_ending_loses_the_debuggers_writes),
        TEST(a_kill_in_the_middle_of_a_load_is_undone_at_the_next_start),
        TEST(a_recording_leaves_the_disk_alone_and_repeats_on_what_it_held),
        TEST(writes_that_will_not_be_kept_are_announced),
        TEST(only_the_command_line_undoes_the_users_no_write),
        TEST(a_disks_settings_attach_nothing_outside_its_folder_for_writing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
