/* Names from files and folders stay text, and paths may hold spaces and accents. */
#include <stdlib.h>

#include "base/alloc.h"
#include "base/prose.h"
#include "media/discs.h"
#include "mkdisk/disks.h"

/* Markup, an escape sequence in both its forms, a new line, and a byte that is not UTF-8. */
#define ODD         "\"$(printf 'é<i>&\"\\033[2J\\302\\2332J\\nx\\377')\""
#define ODD_AS_TEXT "é<i>&\"?[2J??2J?x?"
#define BRIEFLY     " --headless --stop-after 1ms"

static void only_printable_characters_are_kept(UNUSED void **state)
{
    static const char *const cases[][2] = {
        {"aé日\xF0\x9F\x8E\xAE\xC2\xA0", "aé日\xF0\x9F\x8E\xAE\xC2\xA0"},
        {"\t\r\n\033\177\xC2\x9B", "???????"},
        {"\xC0\xAF \xE0\x80\xAF \xED\xA0\x80 \xF4\x90\x80\x80 \xEF\xBF\xBF", "?? ??? ??? ???? ???"},
        {"caf\xE9 é\x80 \xE6\x97", "caf? é? ??"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *text = alloc_string(cases[i][0]);
        keep_printable(text);
        assert_string_equal(text, cases[i][1]);
        free(text);
    }
}

static void assert_is_text(const char *text)
{
    char *lines = alloc_string(text), *kept = alloc_string(text);
    keep_printable(kept);
    for (char *c = lines; (c = strchr(c, '\n'));)
        *c = '?';
    assert_string_equal(lines, kept);
    free(lines);
    free(kept);
}

static void assert_shows_odd_name(Run run)
{
    assert_is_text(run.out);
    assert_is_text(run.err);
    assert_contains(strstr(run.out, "é") ? run.out : run.err, ODD_AS_TEXT);
}

static void the_terminal_gets_names_as_text(UNUSED void **state)
{
    write_echo_rom();
    assert_shows_odd_name(shell(ECHO_MACHINE " " ODD BRIEFLY));
    assert_shows_odd_name(shell("truncate -s 1M " ODD " && " ECHO_MACHINE " " ODD BRIEFLY
                                " --save-state s && echo x | dd conv=notrunc of=" ODD
                                "&& z486xl --load-state s" BRIEFLY));
    assert_shows_odd_name(shell(ON_DISK "--dos dos " ODD));
    assert_shows_odd_name(shell("printf '1\\thost\\t\\033c\\n' > " ODD
                                " && printf '1\\thost' > other &&"
                                "z486xl diff-events other " ODD));
    assert_shows_odd_name(shell("z486xl mkdisk " ODD " --dos dos --force"));
    Run run = shell("printf 'FILE \"\\033[2J\" BINARY' > odd.cue; " ECHO_MACHINE " --cd odd.cue");
    assert_refused(run, "odd.cue:1", "?[2J");
}

static void a_shops_folder_of_any_name_gives_a_command_that_runs(UNUSED void **state)
{
    make_shop_folder();
    append_data("shop/GAME.GOG", NULL, 20);
    Run run = shell("mv shop " ODD " && " MKDISK ODD " | tee said");
    assert_is_text(run.out);
    assert_is_text(run.err);
    assert_contains(shell("bash -c \"$(grep -m 1 '^  ' said)" BRIEFLY " --report -\"").out,
                    "\"cd_tracks\"");
}

static void reports_get_names_as_text(UNUSED void **state)
{
    Run run = shell("mkdir " ODD " && cp '%s/traces/d01_nop.bin.gz' " ODD "/" ODD ".bin.gz &&"
                    "z486xl regress " ODD " --update --reason " ODD " --junit xml --html html "
                    "--report json",
                    SOURCE_DIR);
    assert_done(run);
    assert_shows_odd_name(run);
    assert_contains(shell("z486xl regress " ODD).out, "1 unchanged");
    json_t *report = report_of(shell("cat json"));
    char *flat = json_dumps(report, 0);
    assert_contains(flat, "é<i>&\\\"?[2J??2J?x?");
    free(flat);
    json_decref(report);
    static const char *const pages[] = {"xml", "html"};
    for (size_t i = 0; i < COUNT_OF(pages); i++) {
        Run lines = shell("grep -a 2J %s", pages[i]);
        assert_is_text(lines.out);
        assert_contains(lines.out, "é&#60;i&#62;&#38;&#34;?[2J");
        assert_null(strstr(lines.out, "<i>&"));
    }
}

static void spaces_and_accents_work_in_every_path(UNUSED void **state)
{
    write_echo_rom();
    MUST("mkdir 'Mes jeux à moi' && mv dos 'Mes jeux à moi/DOS libéré'  &&"
         "mv echo.rom 'Mes jeux à moi/é o'");
    append_data("Mes jeux à moi/piste n°1.bin", NULL, 20);
    write_text("Mes jeux à moi/le cédé",
               "FILE \"piste n°1.bin\" BINARY\nTRACK 01 MODE1/2352\nINDEX 01 00:00:00\n");
    write_text("Mes jeux à moi/à faire",
               "cd \"Mes jeux à moi/le cédé\"\nsave-state \"Mes jeux à moi/l'état\"\n"
               "screenshot \"Mes jeux à moi/l'écran\"\n");
    MUST("D='Mes jeux à moi'; z486xl mkdisk \"$D/dé dé.img\" --dos \"$D\"/DOS* \"$D/à faire\" &&"
         "z486xl \"$D/dé dé.img\" --bios \"$D/é o\" --vga-bios none --cd none --headless "
         "--script \"$D/à faire\" --port-log \"$D/è é\" && test -s \"$D/l'écran\" &&"
         "z486xl mkdisk \"$D/dé dé.img\" --extract \"$D/où ça\" 'à faire' &&"
         "cmp \"$D/où ça/à faire\" \"$D/à faire\"");
    Run run = shell("cd Mes*/DOS* && z486xl --load-state ../l\\'état" BRIEFLY " --report -");
    assert_contains(run.out, "\"sectors\": 20");
    assert_string_equal(run.err, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_printable_characters_are_kept),
        cmocka_unit_test_setup(the_terminal_gets_names_as_text, start_afresh),
        cmocka_unit_test_setup(a_shops_folder_of_any_name_gives_a_command_that_runs, start_afresh),
        cmocka_unit_test_setup(reports_get_names_as_text, start_afresh),
        cmocka_unit_test_setup(spaces_and_accents_work_in_every_path, start_afresh),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
