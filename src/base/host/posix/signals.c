#include "base/host/signals.h"

#include <signal.h>
#include <stddef.h>

/* A signal handler has nowhere else to leave word. */
static volatile sig_atomic_t interrupted, ended;

static void note_signal(int number)
{
    if (number == SIGINT)
        interrupted = 1;
    else
        ended = 1;
}

static void catch_signal(int number, int flags)
{
    sigaction(number, &(struct sigaction){.sa_handler = note_signal, .sa_flags = flags}, NULL);
}

void host_survive_write_errors(void)
{
    signal(SIGXFSZ, SIG_IGN);
    catch_signal(SIGPIPE, SA_RESTART);
}

void host_catch_signals(void)
{
    interrupted = 0;
    catch_signal(SIGINT, (int)(SA_RESTART | SA_RESETHAND));
    catch_signal(SIGTERM, SA_RESTART);
    /* Under nohup the run is meant to outlive its terminal. */
    struct sigaction hangup;
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN)
        catch_signal(SIGHUP, SA_RESTART);
}

HostSignal host_caught_signal(void)
{
    return ended ? HOST_SIGNAL_END : interrupted ? HOST_SIGNAL_INTERRUPT : HOST_SIGNAL_NONE;
}

void host_hold_signals(bool hold)
{
    static sigset_t before;
    if (!hold) {
        sigprocmask(SIG_SETMASK, &before, NULL);
        return;
    }
    sigset_t stops;
    sigemptyset(&stops);
    sigaddset(&stops, SIGINT);
    sigaddset(&stops, SIGTERM);
    sigaddset(&stops, SIGHUP);
    sigprocmask(SIG_BLOCK, &stops, &before);
}
