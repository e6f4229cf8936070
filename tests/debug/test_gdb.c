/* The real GDB, against a stub of the test's own on a free port. */
#include <signal.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "debug/rig.h"

#define CONNECT "gdb -nx -batch -ex \"target remote $(grep -o '127.0.0.1:[0-9]*' stub.err)\" "

static int set_up(void **state)
{
    *state = alloc_zeroed(sizeof(pid_t));
    return 0;
}

static int tear_down(void **state)
{
    pid_t *stub = *state;
    if (*stub && kill(*stub, SIGKILL) == 0)
        shell_wait(*stub);
    free(stub);
    return 0;
}

static void start_stub(pid_t *stub)
{
    if (shell("gdb -nx -batch -ex 'set architecture i386'").status)
        skip_because("needs a gdb that knows the i386");
    write_guest_rom("mixed");
    assert_done(shell("rm -f stub.err"));
    *stub = shell_start("stub", "z486xl debug " GUEST_MACHINE " --headless --gdb 0 --report -");
    shell_until("grep 'target remote 127.0.0.1:' stub.err");
}

static void assert_stub_ends(pid_t *stub)
{
    assert_int_equal(shell_wait(*stub), 0);
    *stub = 0;
    assert_done(shell("grep '\"stop\": \"quit\"' stub.out"));
}

/* Returns the lines that the commands printed with "> " before them, less that. */
static Run serve_connection(pid_t *stub, const char *commands)
{
    write_text("commands", commands);
    assert_done(shell(CONNECT "-x commands >heard 2>&1 || cat heard"));
    assert_stub_ends(stub);
    return shell("sed -n 's/^> //p' heard | xargs");
}

static void it_sets_a_breakpoint_steps_and_reverse_steps(void **state)
{
    start_stub(*state);
    uint32_t place = guest_symbol("carried");
    char *commands = alloc_printf("define tell\nprintf \"> %%d,%%d\\n\", $pc - %u, $eax\nend\n"
                                  "tbreak *%u\ncontinue\ntell\nstepi\ntell\nstepi\ntell\n"
                                  "reverse-stepi\ntell\nreverse-stepi 2\ntell\n"
                                  "break *%u\ncontinue\ncontinue\nreverse-continue\ntell\n"
                                  "reverse-continue\nprintf \"> %%d\\n\", $pc != %u\nkill\n",
                                  place, place, place, place);
    assert_string_equal(serve_connection(*state, commands).out, "0,0 3,2 6,2 3,2 -3,-1 0,0 1\n");
    free(commands);
}

static void the_stack_pointer_is_linear_in_real_mode(void **state)
{
    if (shell("gdb -nx -batch -ex 'set architecture i386'").status)
        skip_because("needs a gdb that knows the i386");
    /* At the reset vector: mov ax, 0x1234; mov ss, ax; mov sp, 0x10; push ax; hlt */
    static const uint8_t rom[0x10000] = {
        [0xFFF0] = 0xB8, 0x34, 0x12, 0x8E, 0xD0, 0xBC, 0x10, 0x00, 0x50, 0xF4};
    write_scratch("stack.rom", rom, sizeof rom);
    assert_done(shell("rm -f stub.err"));
    *(pid_t *)*state = shell_start(
        "stub", "z486xl debug --bios stack.rom --vga-bios none --headless --gdb 0 --report -");
    shell_until("grep 'target remote 127.0.0.1:' stub.err");
    Run run = serve_connection(*state, "stepi 4\nprintf \"> %x %x\\n\", $sp, *(short *)$sp\n"
                                       "set $sp = $sp + 2\nmonitor print sp\nkill\n");
    assert_string_equal(run.out, "1234e 1234\n");
    assert_done(shell("grep '^16 (0x10)' heard"));
}

static void it_watches_memory_both_ways_and_changes_it(void **state)
{
    start_stub(*state);
    Run run = serve_connection(*state, "define tell\nprintf \"> %d\\n\", *(int *)0x2000\nend\n"
                                       "watch *(int *)0x2000\ncontinue\ncontinue\ntell\n"
                                       "reverse-continue\ntell\n"
                                       "set *(int *)0x2000 = 40\nset $ebp = 9\ncontinue\ntell\n"
                                       "printf \"> %d\\n\", $ebp\ndetach\n");
    assert_string_equal(run.out, "2 1 41 9\n");
}

static void monitor_has_our_commands(void **state)
{
    start_stub(*state);
    serve_connection(*state, "monitor step 2 triangles\nmonitor why\nmonitor show pipline\n"
                             "monitor break port 0x80\ncontinue\nkill\n");
    Run heard = shell("cat heard");
    assert_contains(unwrap(heard.out), "This is triangle 2: (4,2) (20,2) (4,18)");
    assert_contains(heard.out, "did you mean pipeline?");
    assert_contains(heard.out, "breakpoint 1 (port 0x80), after a write to 0x80");
}

static void ctrl_c_interrupts_it(void **state)
{
    start_stub(*state);
    pid_t gdb = shell_start("gdb", CONNECT "-ex 'set debug remote 1' -ex continue "
                                           "-ex 'set debug remote 0' -ex kill");
    shell_until("grep -F '$c#63' gdb.err");
    kill(gdb, SIGINT);
    assert_int_equal(shell_wait(gdb), 0);
    assert_done(shell("grep -w SIGINT gdb.out"));
    assert_stub_ends(*state);
}

static void it_listens_on_the_loopback_address_only(void **state)
{
    start_stub(*state);
    assert_done(
        shell("grep -o '[0-9]*$' stub.err >port && "
              "grep \" 0100007F:$(printf %%04X $(cat port)) 00000000:0000 0A\" /proc/net/tcp"));
    assert_refused(shell("z486xl debug " GUEST_MACHINE " --headless --gdb $(cat port)"), "port ",
                   "in use");
}

static void it_serves_only_its_own_user(void **state)
{
    if (shell("setpriv --reuid=65534 true").status)
        skip_because("needs leave to be another user");
    start_stub(*state);
    Run other = shell("setpriv --reuid=65534 " CONNECT "-ex 'monitor print 6 * 7' 2>&1");
    assert_null(strstr(other.out, "0x2A"));
    shell_until("grep \"not this user's\" stub.err");
    assert_contains(shell(CONNECT "-ex 'monitor print 6 * 7' -ex kill 2>&1").out, "0x2A");
    assert_stub_ends(*state);
}

#define STUB_TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        STUB_TEST(it_sets_a_breakpoint_steps_and_reverse_steps),
        STUB_TEST(the_stack_pointer_is_linear_in_real_mode),
        STUB_TEST(it_watches_memory_both_ways_and_changes_it),
        STUB_TEST(monitor_has_our_commands),
        STUB_TEST(ctrl_c_interrupts_it),
        STUB_TEST(it_listens_on_the_loopback_address_only),
        STUB_TEST(it_serves_only_its_own_user),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
