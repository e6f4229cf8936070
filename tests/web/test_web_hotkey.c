/* F12+D without a terminal. A script stands in for xdg-open, so no browser starts. */
#include "app/desktop.h"

/* Follows the ticket, prints where it led, and detaches. */
static const char visitor[] = "import urllib.request as web\n"
                              "client = web.build_opener(web.ProxyHandler({}))\n"
                              "page = client.open(open('opened').read().strip()).url\n"
                              "print('The debugger is at', page)\n"
                              "client.open(page + 'api/run', b'{\"line\": \"detach\"}')\n";

static void it_opens_the_page_with_a_ticket_and_detach_resumes_the_game(void **state)
{
    Desktop *desktop = *state;
    start_desktop(desktop);
    write_text("xdg-open", "#!/bin/sh\necho \"$1\" >opening && mv opening opened\n");
    write_text("visit.py", visitor);
    assert_done(shell("chmod +x xdg-open"));
    desktop->program =
        shell_start("game", "env PATH=\"$PWD:$PATH\" " ECHO_MACHINE " --timing fast");
    shell_until(TITLE " | grep speed");
    hotkey("d");
    shell_until("test -e opened");

    assert_done(shell("python3 visit.py >visited && diff visited game.out"));
    assert_int_not_equal(shell("grep -F \"$(cut -d/ -f4 visited)\" opened").status, 0);
    shell_until("grep 'fast timing from here' game.err");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WINDOW_TEST(it_opens_the_page_with_a_ticket_and_detach_resumes_the_game),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
