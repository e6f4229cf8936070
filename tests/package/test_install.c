/* `cmake --install` into a folder with a space in its name, and what users then do with it. */
#include "app/program.h"

#define PREFIX  "\"$PWD/my prefix\""
#define EXAMPLE PREFIX "/share/doc/z486xl/examples/voodoo_reference"
#define LIBRARY PREFIX "/" LIBDIR "/libz486xl.so"

#define WITH_PKG_CONFIG                                                                            \
    "export PKG_CONFIG_PATH=" PREFIX "/" LIBDIR "/pkgconfig LD_LIBRARY_PATH=" PREFIX "/" LIBDIR    \
    "; eval \"set -- $(pkg-config --cflags --libs z486xl)\"; "
#define STRICTLY " -Wall -Wextra -Wpedantic -Werror "

static int install(UNUSED void **state)
{
    return shell("'" CMAKE "' --install '" BUILD_DIR "' --prefix 'my prefix'").status;
}

static void need_plain_library(void)
{
    if (*SANITIZERS)
        skip_because("needs a build without sanitizers");
}

static void the_program_runs_the_demo(UNUSED void **state)
{
    Run run = shell(PREFIX "/bin/z486xl --headless --timing fast --stop-after 2s --report -");
    assert_done(run);
    assert_contains(run.out, "Enter");
}

static void the_library_exports_what_the_headers_declare_and_no_more(UNUSED void **state)
{
    need_plain_library();
    Run exported = shell("nm -D --defined-only " LIBRARY " | awk '{ print $3 }' | sort");
    Run declared = shell("cat " PREFIX "/include/z486xl/*.h | " COMPILER " -E -I " PREFIX
                         "/include - | grep -oE 'z486xl_[a-z0-9_]+[(]' | tr -d '(' | sort -u");
    assert_contains(declared.out, "z486xl_voodoo_tick\n");
    assert_string_equal(exported.out, declared.out);
}

static void a_users_own_names_do_not_clash_with_ours(UNUSED void **state)
{
    need_plain_library();
    write_text("clash.c", "#include <stdio.h>\n"
                          "#include <stdlib.h>\n"
                          "#include <z486xl/machine.h>\n"
                          "void log_line(void) { abort(); }\n"
                          "void error_set(void) { abort(); }\n"
                          "void alloc_zeroed(void) { abort(); }\n"
                          "int main(void) {\n"
                          "    Z486xlError error;\n"
                          "    z486xl_config_set(z486xl_config_create(), \"x\", \"y\", &error);\n"
                          "    printf(\"%s: %s\", z486xl_version(), error.message);\n"
                          "}\n");
    Run run = shell(WITH_PKG_CONFIG COMPILER " -rdynamic clash.c \"$@\" -o clash && ./clash");
    assert_done(run);
    assert_string_equal(run.out, VERSION ": there is no option \"x\"");
}

static void each_header_stands_alone_in_c_and_in_cpp(UNUSED void **state)
{
    assert_done(shell("set -e; for header in " PREFIX "/include/z486xl/*.h; do "
                      "for language in 'c -std=c99' 'c++ -std=c++11'; do " COMPILER STRICTLY
                      "-fsyntax-only -I " PREFIX "/include -x $language \"$header\"; done; done"));
}

static void the_manuals_program_works(UNUSED void **state)
{
    need_plain_library();
    Run run = shell(WITH_PKG_CONFIG "sed -n '/^```c$/,/^```$/{/```/!p}' " PREFIX
                                    "/share/doc/z486xl/docs/api.md > first.c && " COMPILER STRICTLY
                                    "first.c \"$@\" -o first && ./first");
    assert_done(run);
    assert_contains(run.out, "Enter");
}

static void the_example_builds_through_find_package(UNUSED void **state)
{
    need_plain_library();
    assert_done(shell("'" CMAKE "' -S " EXAMPLE " -B found -DCMAKE_C_COMPILER=" COMPILER
                      " -DCMAKE_PREFIX_PATH=" PREFIX " && '" CMAKE "' --build found"));
    Run run = shell("found/bench");
    assert_done(run);
    assert_contains(run.out, "agrees");
}

static void the_example_builds_through_pkg_config_and_catches_each_bug(UNUSED void **state)
{
    static const char *const bugs[][2] = {
        {"short-fifo", "accepted is 0 in the RTL"},
        {"late-answer", "answered is 0 in the RTL"},
        {"wrong-status", "the answer is"},
        {"slow-fill", "accepted is 0 in the RTL"},
        {"wrong-green", ": pixel "},
        {"wrong-count", "pixelsOut is 0 in the RTL"},
    };
    need_plain_library();
    Run run = shell(WITH_PKG_CONFIG COMPILER STRICTLY EXAMPLE "/*.c \"$@\" -o bench && ./bench");
    assert_done(run);
    assert_contains(run.out, "agrees");
    for (size_t i = 0; i < COUNT_OF(bugs); i++) {
        run = shell(WITH_PKG_CONFIG "./bench %s", bugs[i][0]);
        assert_int_equal(run.status, 1);
        assert_contains(run.out, bugs[i][1]);
    }
}

#define WITH_PYTHON                                                                                \
    "export PYTHONDONTWRITEBYTECODE=1 PYTHONPATH=" PREFIX "/lib/python3/dist-packages "            \
    "Z486XL_LIBRARY=" LIBRARY "; "
#define TRACES "'" SOURCE_DIR "/traces'"

static void need_command(const char *name)
{
    need_plain_library();
    if (shell("command -v %s", name).status != 0)
        skip_because("needs %s", name);
}

/* The RTL's clocks and pixels for a trace, as the examples print them. */
static Run golden_line(const char *trace)
{
    return shell("awk -F '\\t' 'NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i } $1 == \"%s\" "
                 "{ print $at[\"clocks\"] \" clocks, \" $at[\"pixelsOut\"] \" pixels\" }' " TRACES
                 "/golden.tsv | grep .",
                 trace);
}

static void the_python_module_passes_its_tests(UNUSED void **state)
{
    need_command("python3");
    assert_done(
        shell(WITH_PYTHON "python3 '%s/tests/package/test_python_module.py' " TRACES, SOURCE_DIR));
}

static void the_python_example_plays_a_trace_from_its_state(UNUSED void **state)
{
    need_command("python3");
    Run run = shell(WITH_PYTHON "python3 " PREFIX
                                "/share/doc/z486xl/examples/python_bench/bench.py " TRACES
                                "/stream_state");
    assert_done(run);
    assert_contains(run.out, golden_line("stream_state").out);
}

static void the_dpi_example_runs_in_verilator(UNUSED void **state)
{
    need_command("verilator");
    /* Verilator's makefiles cannot take a space in a path. */
    assert_done(shell("ln -s 'my prefix' p && LIBRARY_PATH=$PWD/p/" LIBDIR " "
                      "sh p/share/doc/z486xl/examples/verilator_bench/build.sh $PWD/p"));
    Run run = shell("LD_LIBRARY_PATH=p/" LIBDIR " obj_dir/Vbench +trace=" TRACES "/stream_state");
    assert_done(run);
    assert_contains(run.out, golden_line("stream_state").out);
    assert_int_not_equal(shell("LD_LIBRARY_PATH=p/" LIBDIR " obj_dir/Vbench +trace=gone").status,
                         0);
}

static void the_desktop_entry_is_valid_and_has_its_icon(UNUSED void **state)
{
    if (shell("command -v desktop-file-validate").status != 0)
        skip_because("needs desktop-file-validate");
    assert_done(shell("cd " PREFIX "/share && desktop-file-validate applications/z486xl.desktop && "
                      "ls icons/hicolor/*/apps/$(sed -n 's/^Icon=//p' applications/*).svg"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_program_runs_the_demo),
        cmocka_unit_test(the_library_exports_what_the_headers_declare_and_no_more),
        cmocka_unit_test(a_users_own_names_do_not_clash_with_ours),
        cmocka_unit_test(each_header_stands_alone_in_c_and_in_cpp),
        cmocka_unit_test(the_manuals_program_works),
        cmocka_unit_test(the_example_builds_through_find_package),
        cmocka_unit_test(the_example_builds_through_pkg_config_and_catches_each_bug),
        cmocka_unit_test(the_python_module_passes_its_tests),
        cmocka_unit_test(the_python_example_plays_a_trace_from_its_state),
        cmocka_unit_test(the_dpi_example_runs_in_verilator),
        cmocka_unit_test(the_desktop_entry_is_valid_and_has_its_icon),
    };
    return cmocka_run_group_tests(tests, install, NULL);
}
