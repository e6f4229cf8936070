/* The man page and each shell's completion, against what --help says. */
#include "app/program.h"

#define PACKAGING       SOURCE_DIR "/packaging"
#define BASH_COMPLETION "/usr/share/bash-completion/bash_completion"

/* As --help lists them. */
#define COMMANDS         "z486xl --help | awk '$1 == \"z486xl\" && $2 ~ /^[a-z]/ { print $2 }'"
#define OPTIONS          "z486xl $c --help | awk '/^  --/ { print $1 }'"
#define FOR_EACH_COMMAND "for c in '' $(" COMMANDS "); do "

/* Each prints what its shell offers for a line, which has a space at its end or not. */
static int set_up(UNUSED void **state)
{
    write_text("bash", "source " BASH_COMPLETION "; source '" PACKAGING "/z486xl.bash'\n"
                       "COMP_LINE=$1 COMP_POINT=${#1}\n"
                       "read -ra COMP_WORDS <<<\"${1//=/ = }\"\n"
                       "[[ $1 == *' ' ]] && COMP_WORDS+=('')\n"
                       "COMP_CWORD=$((${#COMP_WORDS[@]} - 1))\n"
                       "_z486xl z486xl; printf '%s\\n' \"${COMPREPLY[@]}\"\n");
    write_text("fish", "source '" PACKAGING "/z486xl.fish'\n"
                       "complete -C $argv[1] | cut -f 1 | sed 's/^--[a-z]*=//; s,/$,,'\n");
    return shell("mkdir -p here/folder && touch here/disk.img").status;
}

static void assert_offers(const char *name, const char *line, const char *expected)
{
    Run run =
        shell("cd here && HOME=$PWD/.. %s ../%s '%s' | LC_ALL=C sort | xargs", name, name, line);
    run.out[strcspn(run.out, "\n")] = 0;
    assert_string_equal(run.out, expected);
}

static void check_completion(const char *name)
{
    assert_offers(name, "z486xl repl", "replay");
    assert_offers(name, "z486xl replay --hos", "--host");
    assert_offers(name, "z486xl replay --host ", "eager patient");
    assert_offers(name, "z486xl --timing=f", "fast");
    assert_offers(name, "z486xl disk.img --timing=e", "exact");
    assert_offers(name, "z486xl --set sst.ro", "sst.rob=");
    assert_offers(name, "z486xl --floppy ", "disk.img folder");
    assert_offers(name, "z486xl --capture ", "folder");
    assert_offers(name, "z486xl --no-write ", "disk.img folder");
    assert_offers(name, "z486xl --threads ", "");
    assert_offers(name, "z486xl params ", "");
}

static void bash_completes(UNUSED void **state)
{
    if (shell("test -e " BASH_COMPLETION).status != 0)
        skip_because("needs bash-completion");
    check_completion("bash");
}

static void fish_completes(UNUSED void **state)
{
    if (shell("command -v fish").status != 0)
        skip_because("needs fish");
    check_completion("fish");
}

static void completion_has_every_command_and_its_options(UNUSED void **state)
{
    assert_contains(shell(COMMANDS).out, "replay\n");
    assert_string_equal(shell("z486xl --complete '' '' '' | cut -s -f 1").out, shell(COMMANDS).out);
    Run offered = shell(FOR_EACH_COMMAND "z486xl --complete \"$c\" \"$c\" - | cut -f 1; done");
    Run listed = shell(FOR_EACH_COMMAND OPTIONS "; echo --help; echo --version; done");
    assert_string_equal(offered.out, listed.out);
}

static void the_man_page_has_every_command_and_option_in_good_roff(UNUSED void **state)
{
    if (shell("command -v groff").status != 0)
        skip_because("needs groff");
    Run run = shell("groff -man -ww -Tascii -P-cbou -rLL=1000n '" BUILD_DIR
                    "/packaging/z486xl.1' > page");
    assert_done(run);
    assert_string_equal(run.err, "");
    assert_contains(shell("cat page").out, "the folder on the disk (C:\\).");

    /* Prints each option that its command's own section lacks. */
    run = shell(FOR_EACH_COMMAND
                "awk -v c=\"$c\" '/^   z486xl/ { on = c ? $2 == c : $2 ~ /^[[]/ } on' page > part; "
                "test -s part || echo \"$c\"; for o in $(" OPTIONS "); do "
                "grep -qE -e \"$o([ ,.]|$)\" part || echo \"$c $o\"; done; done");
    assert_string_equal(run.out, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bash_completes),
        cmocka_unit_test(fish_completes),
        cmocka_unit_test(completion_has_every_command_and_its_options),
        cmocka_unit_test(the_man_page_has_every_command_and_option_in_good_roff),
    };
    return cmocka_run_group_tests(tests, set_up, NULL);
}
