#include "base/host/signals.h"

#include <stdatomic.h>

#include "base/host/windows/errors.h"

/* Windows calls the handler on a thread of its own. */
static atomic_bool caught, held, interrupted, ended;

static BOOL WINAPI note_event(DWORD event)
{
    enum { POLL_MS = 10 };
    while (held)
        Sleep(POLL_MS);
    if (!caught)
        return FALSE;
    if (event == CTRL_C_EVENT)
        return !atomic_exchange(&interrupted, true);
    ended = true;
    /* Once the console has closed, the process ends when this returns, or in five seconds. */
    if (event != CTRL_BREAK_EVENT)
        Sleep(INFINITE);
    return TRUE;
}

static void install_handler(void)
{
    static bool installed;
    if (!installed)
        installed = SetConsoleCtrlHandler(note_event, TRUE);
}

/* They are only errors here. */
void host_survive_write_errors(void)
{
}

void host_catch_signals(void)
{
    interrupted = false;
    caught = true;
    install_handler();
}

HostSignal host_caught_signal(void)
{
    return ended ? HOST_SIGNAL_END : interrupted ? HOST_SIGNAL_INTERRUPT : HOST_SIGNAL_NONE;
}

void host_hold_signals(bool hold)
{
    held = hold;
    install_handler();
}
