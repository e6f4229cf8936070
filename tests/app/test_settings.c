#include "app/program.h"

#define BRIEFLY " --headless --stop-after 1ms --report -"

static int set_up(UNUSED void **state)
{
    write_echo_rom();
    return shell("mkdir -p game config/z486xl && cp echo.rom 'game/my bios.rom' && "
                 "cp '%s/roms/demo/demo.img' game/dos.img",
                 SOURCE_DIR)
        .status;
}

static void need_settings(void)
{
    if (strstr(shell("z486xl --settings /dev/null --bios gone").err, "built without"))
        skip_because("needs a build with inih");
}

static void assert_same_run(const char *command, const char *options)
{
    Run run = shell("%s" BRIEFLY, command);
    assert_done(run);
    assert_string_equal(
        run.out, shell(ECHO_MACHINE " game/dos.img --settings none %s" BRIEFLY, options).out);
}

static void the_file_beside_the_disk_sets_the_machine_up(UNUSED void **state)
{
    static const char *const files[] = {
        "bios = my bios.rom\nvga-bios = none\ntiming = fast\ncpu-mhz = 150\n",
        "\xEF\xBB\xBF; A comment\r\n[z486xl]\r\nVersion=1\r\n\r\nBIOS=\"my bios.rom\"\r\n"
        "  --vga-bios = None\r\n\tTiming = FAST ; why\r\ncpu-mhz=150",
        "version = \"1\"\nbios = \"a # b.rom\" # why\nvga-bios = none\ntiming = fast\t# why\n"
        "cpu-mhz = 150 #\n",
        "bios = a #1.rom\nvga-bios = none\ntiming = fast\ncpu-mhz = 150\n",
    };
    need_settings();
    assert_done(shell("cp echo.rom 'game/a # b.rom' && cp echo.rom 'game/a #1.rom'"));
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        write_text("game/dos.ini", files[i]);
        assert_same_run("z486xl game/dos.img", "--timing fast --cpu-mhz 150");
    }
    assert_contains(shell("z486xl game/dos.img" BRIEFLY).err, "settings from game/dos.ini");
}

static void the_disk_outranks_the_user_and_the_command_line_both(UNUSED void **state)
{
    need_settings();
    write_text("config/z486xl/settings.ini", "ram-mb = 32\ntiming = fast\ncpu-mhz = 50\n");
    write_text("game/dos.ini", "cpu-mhz = 150\n");
    assert_same_run(ECHO_MACHINE " game/dos.img", "--ram-mb 32 --timing fast --cpu-mhz 150");
    assert_same_run(ECHO_MACHINE " game/dos.img --cpu-mhz 70",
                    "--ram-mb 32 --timing fast --cpu-mhz 70");
    assert_same_run(ECHO_MACHINE " game/dos.img --timing exact", "--ram-mb 32");
}

static void a_mistake_names_its_line(UNUSED void **state)
{
    static const char *const cases[][2] = {
        {"timing = fast\nscaling = blurry\n", "sharp|smooth"},
        {"\r\ntiming\r\n", "NAME = VALUE"},
        {"\nreport = ../anywhere\n", "not an option"},
        {"\npad = z=ctrl\n", "BUTTON=KEYS"},
        {"\nversion = 2\n", "version"},
    };
    need_settings();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_text("game/dos.ini", cases[i][0]);
        assert_refused(shell(ECHO_MACHINE " game/dos.img" BRIEFLY),
                       "game/dos.ini:2: ", cases[i][1]);
    }
}

static void a_machine_that_cannot_start_names_its_settings(UNUSED void **state)
{
    need_settings();
    assert_done(shell("rm -f config/z486xl/settings.ini"));
    write_text("game/dos.ini", "timing = exact\ncpu-mhz = 250\n");
    assert_refused(shell(ECHO_MACHINE " game/dos.img" BRIEFLY), "in game/dos.ini", "--timing fast");
    write_text("game/dos.ini", "cd = moved/GAME.DAT\n");
    assert_refused(shell(ECHO_MACHINE " game/dos.img" BRIEFLY), "in game/dos.ini",
                   "moved/GAME.DAT: No such file");
}

static void no_output_overwrites_them(UNUSED void **state)
{
    need_settings();
    write_text("kept.ini", "timing = fast\n");
    assert_refused(shell(ECHO_MACHINE " --settings kept.ini --record kept.ini" BRIEFLY), "kept.ini",
                   "will not be overwritten");
    assert_string_equal(shell("cat kept.ini").out, "timing = fast\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_file_beside_the_disk_sets_the_machine_up),
        cmocka_unit_test(the_disk_outranks_the_user_and_the_command_line_both),
        cmocka_unit_test(a_mistake_names_its_line),
        cmocka_unit_test(a_machine_that_cannot_start_names_its_settings),
        cmocka_unit_test(no_output_overwrites_them),
    };
    return cmocka_run_group_tests(tests, set_up, NULL);
}
