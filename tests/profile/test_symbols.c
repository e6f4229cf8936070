/* Symbols and the call tree: on a ROM with a planted hot routine, and on programs in DOS. */
#include "base/prose.h"
#include "profile/planted.h"

#define HOT_C                                                                                      \
    "volatile unsigned counter;\n"                                                                 \
    "unsigned hot(unsigned rounds)\n{\n"                                                           \
    "    while (rounds--)\n"                                                                       \
    "        counter += 30000 / (rounds + 1);\n"                                                   \
    "    return counter;\n}\n"                                                                     \
    "unsigned cold(unsigned rounds) { return counter += rounds; }\n"                               \
    "unsigned middle(void) { return hot(1000) + cold(1); }\n"                                      \
    "int main(void) { for (;;) counter += middle() + cold(2); }\n"

#define GCC                                                                                        \
    "gcc -march=i486 -g -O1 -fno-inline -fno-pic -fno-stack-protector -fcf-protection=none "       \
    "-fno-asynchronous-unwind-tables -nostdlib -static -Wl,--build-id=none "

static void need(const char *command)
{
    if (shell("command -v %s", command).status != 0)
        skip_because("needs %s", command);
}

/* hot.rom runs HOT_C in protected mode. Its code lies 0xF0000 above the addresses in hot.elf. */
static void write_hot_rom(void)
{
    if (shell("gcc -m32 -fsyntax-only -x c /dev/null").status != 0)
        skip_because("needs a gcc that builds for a 486");
    write_text("hot.c", HOT_C);
    write_text("start.s", ".code16\n lgdtl %cs:gdt\n mov $1, %eax\n mov %eax, %cr0\n"
                          " ljmpl $8, $start\n"
                          ".code32\nstart: mov $16, %ax\n mov %ax, %ds\n mov %ax, %ss\n"
                          " mov $0x80000, %esp\n call main\n"
                          "gdt: .word 23\n .long gdt + 0xF0000\n .word 0\n"
                          " .quad 0x00CF9B0F0000FFFF, 0x00CF930F0000FFFF\n");
    write_text("rom.ld", "SECTIONS { .text 0 : { *(.text*) } .bss 0x20000 : { *(.bss) } }\n");
    assert_done(shell(GCC
                      "-m32 -Wl,-T,rom.ld,-z,noexecstack -o hot.elf start.s hot.c && "
                      "objcopy -O binary -j .text hot.elf hot.rom && truncate -s 65520 hot.rom &&"
                      "printf '\\352\\0\\0\\0\\360' >>hot.rom && truncate -s 65536 hot.rom"));
}

#define HOT_ROM " --bios hot.rom --vga-bios none "

static json_t *callee(json_t *callees, const char *name)
{
    for (size_t i = 0; i < json_array_size(callees); i++) {
        json_t *node = json_array_get(callees, i), *found = node;
        if (strcmp(text_at(node, "name"), name) == 0 ||
            (found = callee(member(node, "callees"), name)))
            return found;
    }
    return NULL;
}

static void assert_hot_is_under_its_callers(const char *arguments)
{
    json_t *report = reported(phrase("profile %s", arguments).text);
    assert_string_equal(text_at(report, "total/routines/0/name"), "hot");
    json_t *main_node = callee(member(report, "total/call_tree"), "main");
    assert_non_null(main_node);
    assert_string_equal(text_at(main_node, "callees/0/name"), "middle");
    assert_string_equal(text_at(main_node, "callees/0/callees/0/name"), "hot");
    assert_string_equal(text_at(main_node, "callees/0/callees/1/name"), "cold");
    assert_string_equal(text_at(main_node, "callees/1/name"), "cold");
    json_int_t hot = number_at(main_node, "callees/0/callees/0/clocks");
    assert_int_equal(hot, number_at(report, "total/routines/0/clocks"));
    assert_in_range(number_at(main_node, "inclusive"), hot + 1, hot + hot / 20);
    json_decref(report);
}

static Run debugged(const char *arguments, const char *commands)
{
    write_text("commands.txt", phrase("%squit\n", commands).text);
    return shell("z486xl debug --headless --stop-after 10s %s --script commands.txt", arguments);
}

static void every_format_names_the_hot_routine(UNUSED void **state)
{
    write_hot_rom();
    assert_done(shell("nm hot.elf >plain.txt && nm -nSl hot.elf | sed 's/$/\\r\\n/' >dos.txt && "
                      "(printf '\\377\\376'; iconv -t UTF-16LE dos.txt) >a@b.txt"));
    static const char *const files[] = {"hot.elf", "hot.elf@0xF0000", "plain.txt@F000:0",
                                        "dos.txt@983040", "a@b.txt@0xf0000"};
    for (size_t i = 0; i < COUNT_OF(files); i++)
        assert_hot_is_under_its_callers(
            phrase(HOT_ROM "--stop-after 3ms --symbols %s", files[i]).text);
    /* Here the first callers come from the stack. */
    assert_hot_is_under_its_callers(HOT_ROM "--from 1ms --stop-after 4ms --symbols hot.elf");
}

static void other_tools_read_the_call_tree(UNUSED void **state)
{
    write_hot_rom();
    json_t *report = NULL;
    for (int again = 0; again < 2; again++) {
        json_decref(report);
        report = reported("profile" HOT_ROM "--stop-after 3ms --symbols hot.elf --callgrind c.out "
                          "--folded f.txt --perfetto p.json");
    }
    assert_int_equal(printed("awk '{ n += $NF } END { print n }' f.txt"), 300000);
    assert_int_equal(printed("awk '/;main;middle;hot / { print $NF }' f.txt"),
                     number_at(report, "total/routines/0/clocks"));
    json_decref(json_in("p.json"));
    assert_int_equal(printed("grep -c '\"name\":\"hot\"' p.json"),
                     number_at(report, "total/routines/0/executions"));

    need("callgrind_annotate");
    Run run = shell("callgrind_annotate --auto=no --show=clocks,decode c.out");
    assert_done(run);
    assert_string_equal(run.err, "");
    assert_int_equal(printed("callgrind_annotate --auto=no c.out | tr -d , | grep ':hot$'"),
                     number_at(report, "total/routines/0/clocks"));
    assert_int_equal(
        printed("callgrind_annotate --auto=no --inclusive=yes c.out | tr -d , | grep ':middle$'"),
        number_at(callee(member(report, "total/call_tree"), "middle"), "inclusive"));
    json_decref(report);
}

static void the_debugger_knows_names(UNUSED void **state)
{
    write_hot_rom();
    Run run = debugged(HOT_ROM "--symbols hot.elf",
                       "break cold if [counter] > 0\ncontinue\nbacktrace\nprint pc == COLD\n"
                       "disassemble middle\ndelete\nbreak write counter\ncontinue\nwhy\n"
                       "");
    assert_done(run);
    static const char *const parts[] = {"breakpoint 1 (code cold if",
                                        "  in    cold",
                                        "#1   0008:",
                                        "  middle+0x",
                                        "\n1 (0x1)\n",
                                        " <hot>\n",
                                        " <counter> in cold+0x",
                                        "#3   0008:"};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        assert_contains(run.out, parts[i]);
    /* A state has no history, so all its callers come from the stack. */
    assert_done(shell("z486xl --headless" HOT_ROM "--stop-after 30000clk --save-state rom.state"));
    Run trace = debugged("rom.state --symbols hot.elf", "backtrace\n");
    assert_contains(trace.out, "#2 ? 0008:");
    assert_contains(strstr(trace.out, "#2"), "  main+0x");

    assert_contains(debugged(HOT_ROM "--symbols hot.elf", "break hto\n").err, "hto");
    assert_contains(debugged(HOT_ROM "--symbols hot.elf", "break hot if conter\n").err, "conter");

    if (strstr(run.err, "no libdw"))
        skip_because("needs libdw for source lines");
    run = debugged(HOT_ROM "--symbols hot.elf", "break hot.c:6\ncontinue\n");
    assert_contains(run.out, " (hot.c:6)\n");
}

static void the_demo_has_its_symbols_unasked(UNUSED void **state)
{
    Run run = debugged("--timing fast",
                       "break main\ncontinue\ndelete\nbreak pci_find\ncontinue\nbacktrace\n");
    assert_done(run);
    assert_contains(run.out, "once its program is loaded");
    assert_contains(run.out, "  in    main\n");
    assert_contains(run.out, "  main+0x");
}

static void unusable_files_are_refused(UNUSED void **state)
{
    write_hot_rom();
    assert_done(shell("strip -o bare.elf hot.elf && head -c 200 hot.elf >cut.elf && "
                      "gcc -m32 -c hot.c && printf 'MZ..........' >game.exe"));
    static const char *const cases[][2] = {
        {"bare.elf", "stripped"},   {"cut.elf", "cut short"},      {"hot.o", "object file"},
        {"game.exe", "option map"}, {"hot.c", "not a Watcom map"}, {"none.map", "No such file"},
        {"hot.elf@start", "BASE"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(shell("z486xl profile" HOT_ROM "--symbols %s", cases[i][0]), cases[i][0],
                       cases[i][1]);
    assert_refused(shell("z486xl profile" HOT_ROM "--folded hot.c"), "hot.c", "not be overwritten");

    plant("divide");
    Run run = shell("z486xl profile" PLANTED "--stop-after 1ms --symbols hot.elf");
    assert_contains(run.err, "hot.elf: its program was not found");
    assert_null(strstr(run.out, "middle"));
}

/* Boots game/HOT, and checks the debugger from power-on and the profiler from a state. */
static void assert_named_in_dos(const char *program, const char *symbols, bool has_counter)
{
    assert_done(shell("rm -f dos.img && z486xl mkdisk dos.img game/* --dos '%s' --run %s",
                      software_path("freedos").text, program));
    Run run = debugged(phrase("dos.img --no-write --timing fast --symbols %s", symbols).text,
                       phrase("break middle\ncontinue\nbacktrace\nprint byte[%s] + 4200\ndelete\n"
                              "step 1ms\nsave-state hot.state\n",
                              has_counter ? "counter" : "0")
                           .text);
    assert_done(run);
    assert_contains(run.out, "  in    middle");
    assert_contains(run.out, "  main+0x");
    if (has_counter)
        assert_contains(run.out, "\n4200 ");
    assert_hot_is_under_its_callers(
        phrase("hot.state --stop-after 10ms --symbols %s", symbols).text);
}

static void a_watcom_program_gets_its_names_in_dos(UNUSED void **state)
{
    Path watcom = software_path("watcom");
    Phrase tools = phrase("export WATCOM='%s'; PATH=$WATCOM/binl:$WATCOM/binw:$PATH; "
                          "rm -rf game; mkdir game; ",
                          watcom.text);
    write_text("hot.c", HOT_C);
    assert_done(shell("%s cp $WATCOM/binw/dos4gw.exe game && wcc386 -q -bt=dos -s hot.c && "
                      "wlink system dos4g file hot.o name game/hot.exe option map=hot.map",
                      tools.text));
    assert_named_in_dos("HOT.EXE", "hot.map", true);
    assert_contains(
        debugged("hot.state --timing exact --symbols hot.map", "break write counter\nstep 1ms\n")
            .out,
        "after a write to");

    assert_done(shell("%s wcc -q -bt=dos -ml -s hot.c && "
                      "wlink system dos file hot.o name game/hot.exe option map=hot.map",
                      tools.text));
    assert_named_in_dos("HOT.EXE", "hot.map", true);
}

static void a_djgpp_program_gets_its_names_and_lines_in_dos(UNUSED void **state)
{
    need("i386-pc-msdosdjgpp-ld");
    Path host = software_path("quake/CWSDPMI.EXE");
    write_hot_rom();
    /* gcc's code for ELF, with DJGPP's names and its assembler's DWARF. */
    write_text("crt.s", ".globl start\nstart: push %ds\n pop %ss\n mov $stack + 4096, %esp\n"
                        " call _main\n.lcomm stack, 4096\n");
    assert_done(
        shell("rm -rf game; mkdir game; cp '%s' game && " GCC
              "-m32 -g0 -fleading-underscore -fcommon -S -o - hot.c | "
              "sed -E '/[.](type|size|section|ident|file)/d; s/([.]comm.*),4$/\\1/' >hot.s && "
              "i386-pc-msdosdjgpp-as -o crt.o crt.s && "
              "i386-pc-msdosdjgpp-as --gdwarf-2 -o hot.o hot.s && "
              "i386-pc-msdosdjgpp-ld --oformat coff-go32-exe -o game/hot.exe crt.o hot.o",
              host.text));
    assert_named_in_dos("HOT.EXE", "game/hot.exe", true);
    Run run = debugged("hot.state --symbols game/hot.exe", "step insn\n");
    if (strstr(run.err, "no libdw"))
        skip_because("needs libdw for source lines");
    assert_contains(run.out, " (hot.s:");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_format_names_the_hot_routine),
        cmocka_unit_test(other_tools_read_the_call_tree),
        cmocka_unit_test(the_debugger_knows_names),
        cmocka_unit_test(the_demo_has_its_symbols_unasked),
        cmocka_unit_test(unusable_files_are_refused),
        cmocka_unit_test(a_watcom_program_gets_its_names_in_dos),
        cmocka_unit_test(a_djgpp_program_gets_its_names_and_lines_in_dos),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
