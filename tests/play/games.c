#include "games.h"

#include <signal.h>
#include <stdlib.h>

Run game_file(const char *game, const char *path)
{
    need_program("mtype");
    return shell(MTOOLS "mtype -i '" GAME_DISK("%s") "@@32256' '::%s'", game, path);
}

void assert_game_has(const char *game, const char *path, const char *contents)
{
    Run run = game_file(game, path);
    assert_done(run);
    assert_string_equal(run.out, contents);
}

void assert_starts(const char *game, const char *lines)
{
    assert_contains(game_file(game, "DOS/AGAIN.BAT").out, lines);
}

void use_real_dos(void)
{
    MUST("cd '%s' && cp KERNEL.SYS COMMAND.COM HIMEMX.EXE JEMM386.EXE UDVD2.SYS SHSUCDX.COM "
         "CTMOUSE.EXE \"$OLDPWD/dos\"",
         software_path("freedos").text);
}

static pid_t server;

void start_repository(void)
{
    need_zips();
    need_program("openssl");
    if (strstr(shell("z486xl mkdisk probe.img --download-dos").err, "without libcurl"))
        skip_because("needs a build with libcurl");
    MUST("openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 "
         "-subj /CN=test -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out ca.pem");
    MUST("mkdir -p site/base site/drivers; test -e dos/JEMM386.EXE || echo jemm > dos/JEMM386.EXE;"
         "pack() { { printf 'HTTP/1.0 200 OK\\r\\n\\r\\n'; zip -qj pack.zip dos/$2 && cat pack.zip;"
         "} > site/$1.zip; rm pack.zip; }; pack base/kernel KERNEL.SYS;"
         "pack base/freecom COMMAND.COM; pack base/himemx HIMEMX.EXE; pack base/jemm JEMM386.EXE;"
         "pack drivers/udvd2 UDVD2.SYS; pack base/shsucdx SHSUCDX.COM;"
         "pack base/ctmouse CTMOUSE.EXE");
    server = shell_start("site", "sh -c 'cd site && exec openssl s_server -accept 127.0.0.1:0 "
                                 "-HTTP -http_server_binmode -cert ../ca.pem -key ../key.pem'");
    shell_until("grep -q '127.0.0.1:[0-9]' site.out");
    setenv("Z486XL_DOS_URL", shell("printf https://%%s $(grep -o '127.0.0.1:.*' site.out)").out,
           true);
    setenv("Z486XL_DOS_CA", scratch_path("ca.pem").text, true);
}

int stop_repository(UNUSED void **state)
{
    if (server > 0 && kill(server, SIGTERM) == 0)
        shell_wait(server);
    server = 0;
    setenv("Z486XL_DOS_URL", "https://127.0.0.1:0", true);
    return 0;
}
