#include <signal.h>

#include "app/program.h"

#define ECHO ECHO_MACHINE " --headless"

static int set_up(UNUSED void **state)
{
    write_echo_rom();
    return shell("cp '%s/roms/demo/demo.img' disk.img && : >empty", SOURCE_DIR).status;
}

static void help_lists_commands_and_options(UNUSED void **state)
{
    Run run = shell("z486xl --help");
    assert_done(run);
    assert_contains(run.out, "z486xl replay TRACE");
    assert_contains(run.out, "--timing exact|fast");
    assert_contains(shell("z486xl params").out, "cpu.bus_extra");
}

static void bad_usage_gets_one_line(UNUSED void **state)
{
    static const char *const cases[][3] = {
        {"--tming fast", "--tming", "no option"},
        {"--timing quick", "quick", "exact|fast"},
        {"--ram-mb 20", "20", "16|32|64|128"},
        {"--cpu-mhz 200", "--cpu-mhz", "--timing fast"},
        {"--upscale 2", "--upscale", "--timing fast"},
        {"--timing fast --upscale 5", "upscale", "from 1 to 4"},
        {"--timing fast --sst-mhz 0", "sst-mhz", "from 1"},
        {"--set sst.nothing=1", "sst.nothing", "no parameter"},
        {"--set cpu.bus_extra", "cpu.bus_extra", "NAME=VALUE"},
        {"--stop-after 20", "20", "not a time"},
        {"--date 2023-02-30", "2023-02-30", "date"},
        {"--geometry 16/64", "16/64", "geometry"},
        {"--report --no-write", "--report", "needs a value"},
        {"--boot a", "--boot a", "--floppy"},
        {"--screenshot -", "-", "only text"},
        {"one.img two.img", "two.img", "too many"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(shell(ECHO " --stop-after 1ms %s", cases[i][0]), cases[i][1], cases[i][2]);
    assert_refused(shell("z486xl mkdsk new.img"), "mkdsk", "no such file or command");
    assert_refused(shell("z486xl mkdisk --dos dos ."), ".: is a folder", "name the new disk first");
}

static void an_unusable_file_is_named_and_nothing_is_written(UNUSED void **state)
{
    static const char *const cases[][3] = {
        {"gone.img", "gone.img", "No such file"},
        {"empty", "empty", "empty"},
        {"cut.img", "cut.img", "truncated"},
        {".", ".: is a folder", "mkdisk"},
        {"good.state", "good.state: a saved state", "--load-state"},
        {"game.exe", "game.exe: a program", "mkdisk"},
        {"game.dat", "game.dat: a CD image", "--cd"},
        {"game.gog", "game.gog: a CD image", "--cd"},
        {"--floppy gone.img", "gone.img", "No such file"},
        {"--bios gone.rom", "gone.rom", "No such file"},
        {"--bios empty", "empty", "64 or 128 KiB"},
        {"--bios cut.img", "cut.img", "64 or 128 KiB"},
        {"--bios disk.img", "disk.img", "larger"},
        {"--vga-bios echo.rom", "echo.rom", "55 AA"},
        {"--vga-bios cut.rom", "cut.rom", "truncated"},
        {"--script gone.txt", "gone.txt", "No such file"},
        {"--load-state empty", "empty", "is empty"},
        {"--load-state echo.rom", "echo.rom", "not a saved state"},
        {"--load-state cut.state", "cut.state", "truncated"},
        {"--load-state later.state", "later.state", "later z486xl"},
        {"--load-state good.state --ram-mb 32", "good.state", "--ram-mb 16"},
        {"--screenshot gone/shot.png", "gone/shot.png", "No such file"},
        {"--save-state .", ".", "directory"},
        {"disk.img --save-state ./disk.img", "disk.img", "will not be overwritten"},
        {"--screenshot kept.log", "kept.log", "two outputs"},
    };
    assert_done(shell(ECHO
                      " --stop-after 1ms --save-state good.state && "
                      "head -c 1000 good.state >cut.state && head -c 1000 disk.img >cut.img && "
                      "printf 'z486xl state\\002\\0\\0\\0\\0\\0\\0\\0' >later.state && "
                      "printf '\\125\\252\\100' >cut.rom && "
                      "printf '1\\t80\\t00\\n' >kept.log && echo '{\"crc_state\": 0}' >kept.json"));
    assert_done(shell("printf MZ >game.exe && echo 'FILE game.gog BINARY' >game.dat && "
                      "printf CD001 | dd of=game.gog bs=1 seek=$((16 * 2352 + 17)) && "
                      "truncate -s $((32 * 2352)) game.gog"));
    Run before = shell("cksum *");
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(
            shell(ECHO " --stop-after 1ms --port-log kept.log --report kept.json %s", cases[i][0]),
            cases[i][1], cases[i][2]);
    assert_string_equal(shell("cksum *").out, before.out);
}

static void a_missing_rom_names_the_place_searched(UNUSED void **state)
{
    assert_done(shell("mkdir board"));
    const char *command = "Z486_ROM_DIR=board z486xl --headless --stop-after 1ms";
    assert_refused(shell("%s", command), "in board", "boot0.rom");
    assert_refused(shell("cp echo.rom board/boot0.rom; %s", command), "boot1.rom", "built-in");
    assert_contains(shell("%s --vga-bios none --port-log -", command).out, "\t80\t5a\n");
}

static void a_report_has_the_promised_keys(UNUSED void **state)
{
    json_t *report = report_of(shell(ECHO " --stop-after 123457clk --report -"));
    assert_int_equal(report_number(report, "clocks"), 123457);
    assert_in_range(report_number(report, "instructions"), 100, 123457);
    assert_string_equal(report_text(report, "stop"), "time");
    assert_string_equal(report_text(report, "display"), "vga");
    assert_int_equal(report_number(report, "swaps") + report_number(report, "triangles"), 0);
    assert_int_equal(strspn(report_text(report, "crc_state"), "0123456789abcdef"), 8);
    assert_int_equal(strlen(report_text(report, "crc_display")), 8);
    assert_true(json_is_array(json_object_get(report, "screen_text")));
    static const char *const groups[] = {"cpu", "l2", "ddr", "sst"};
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        assert_true(json_is_object(json_object_get(report, groups[i])));
    json_decref(report);
}

static void a_state_carries_its_options_into_a_new_process(UNUSED void **state)
{
    const char *machine = ECHO " disk.img --timing fast --cpu-mhz 150 --ram-mb 32";
    assert_done(shell("%s --stop-after 1ms --save-state half.state", machine));
    Run whole = shell("%s --stop-after 3ms --report -", machine);
    Run resumed = shell("mkdir elsewhere && cd elsewhere && "
                        "z486xl --headless --load-state ../half.state --stop-after 2ms --report -");
    assert_done(resumed);
    assert_contains(resumed.out, "\"clocks\": 300000");
    assert_string_equal(resumed.out, whole.out);

    assert_done(shell("z486xl --headless --load-state half.state --timing exact --stop-after 1ms"));
}

static void a_state_says_when_its_disk_has_moved_on(UNUSED void **state)
{
    assert_done(
        shell("cp disk.img moving.img && " ECHO " moving.img --stop-after 1ms --save-state s"));
    const char *resume = "z486xl --headless --load-state s --stop-after 1ms";
    assert_string_equal(shell("%s", resume).err, "");
    assert_done(shell("printf x | dd of=moving.img bs=1 seek=400000 conv=notrunc"));
    assert_contains(shell("%s", resume).err, "moving.img has changed");

    /* Saving again must not make the old machine pass for one that knows the new disk. */
    assert_done(shell("%s --save-state s", resume));
    assert_contains(shell("%s", resume).err, "moving.img has changed");
}

static void an_interrupted_run_still_writes_its_outputs(UNUSED void **state)
{
    write_text("started.txt", "screenshot started.png\n");
    pid_t process =
        shell_start("run", ECHO " --script started.txt --stop-after 9999s --report r.json");
    shell_until("test -e started.png");
    kill(process, SIGINT);
    assert_int_equal(shell_wait(process), 0);
    assert_contains(shell("cat r.json").out, "\"stop\": \"break\"");
}

static void with_no_arguments_the_bios_boots_the_demo_disk(UNUSED void **state)
{
    write_text("menu.txt", "wait-text \"Voodoo Graphics found at\" 10s\n");
    Run run = shell("z486xl --headless --timing fast --script menu.txt --report -");
    assert_done(run);
    assert_contains(run.out, "z486xl demo disk\",");
    assert_contains(run.out, "\"stop\": \"quit\"");
}

static void a_reset_takes_the_screen_from_the_voodoo_until_it_starts_again(UNUSED void **state)
{
    const char *command = "z486xl --headless --timing fast --report - --script";
    write_text("cave.txt", "wait 500ms\nkey 1\nwait 2s\n");
    json_t *cave = report_of(shell("%s cave.txt --save-state cave.state", command));
    json_t *reset = report_of(shell("printf 'reset\\nwait 1ms' | %s - --load-state cave.state "
                                    "--save-state reset.state",
                                    command));
    json_t *again = report_of(shell("%s cave.txt --load-state reset.state", command));
    assert_string_equal(report_text(cave, "display"), "voodoo");
    assert_string_equal(report_text(reset, "display"), "vga");
    assert_string_equal(report_text(again, "display"), "voodoo");
    assert_true(report_number(again, "triangles") > 1000);
    json_decref(cave);
    json_decref(reset);
    json_decref(again);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(help_lists_commands_and_options),
        cmocka_unit_test(bad_usage_gets_one_line),
        cmocka_unit_test(an_unusable_file_is_named_and_nothing_is_written),
        cmocka_unit_test(a_missing_rom_names_the_place_searched),
        cmocka_unit_test(a_report_has_the_promised_keys),
        cmocka_unit_test(a_state_carries_its_options_into_a_new_process),
        cmocka_unit_test(a_state_says_when_its_disk_has_moved_on),
        cmocka_unit_test(an_interrupted_run_still_writes_its_outputs),
        cmocka_unit_test(with_no_arguments_the_bios_boots_the_demo_disk),
        cmocka_unit_test(a_reset_takes_the_screen_from_the_voodoo_until_it_starts_again),
    };
    return cmocka_run_group_tests(tests, set_up, NULL);
}
