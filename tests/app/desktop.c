#include "app/desktop.h"

#include <signal.h>
#include <stdlib.h>

#include "base/alloc.h"

static void end_process(pid_t *process)
{
    if (*process > 0 && kill(*process, SIGTERM) == 0)
        shell_wait(*process);
    *process = 0;
}

int desktop_set_up(void **state)
{
    *state = alloc_zeroed(sizeof(Desktop));
    write_echo_rom();
    return 0;
}

int desktop_tear_down(void **state)
{
    Desktop *desktop = *state;
    end_process(&desktop->program);
    end_process(&desktop->manager);
    end_process(&desktop->server);
    free(desktop);
    return 0;
}

void need_window(void)
{
    if (strstr(shell("SDL_VIDEODRIVER=none " ECHO_MACHINE).err, "built without"))
        skip_because("needs a build with SDL2");
}

void start_desktop(Desktop *desktop)
{
    need_window();
    if (shell("command -v Xvfb && command -v xdotool && command -v openbox").status != 0)
        skip_because("needs Xvfb, xdotool and openbox");
    assert_done(shell("rm -f server.out ready log"));
    desktop->server = shell_start(
        "server", "Xvfb -displayfd 1 -nolisten tcp -noreset -fbdir . -screen 0 %dx%dx24",
        SCREEN_WIDTH, SCREEN_HEIGHT);
    shell_until("test $(wc -l <server.out) = 1");
    setenv("DISPLAY", shell("printf :%%s $(cat server.out)").out, true);
    setenv("SDL_VIDEODRIVER", "x11", true);
    desktop->manager =
        shell_start("manager", "env HOME=\"$PWD\" openbox --sm-disable --startup 'touch ready'");
    shell_until("test -e ready");
}

void hotkey(const char *key)
{
    assert_done(shell("xdotool keydown F12 key %s keyup F12", key));
}

/* Xvfb keeps an XWD file, which ends with the screen's pixels. */
uint32_t *screen_pixels(void)
{
    const size_t bytes = sizeof(uint32_t) * SCREEN_WIDTH * SCREEN_HEIGHT;
    Bytes file;
    Error error;
    assert_true(file_read(scratch_path("Xvfb_screen0").text, 1 << 24, &file, &error));
    return memmove(file.data, file.data + file.size - bytes, bytes);
}
