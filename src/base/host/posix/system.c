#include "base/host/system.h"

#include <errno.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/random.h>
#include <time.h>
#include <unistd.h>

unsigned host_core_count(void)
{
#ifdef __linux__
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (unsigned)CPU_COUNT(&allowed) : 1;
#else
    return (unsigned)MAX(sysconf(_SC_NPROCESSORS_ONLN), 1);
#endif
}

bool host_thread_start(pthread_t *thread, void *(*run)(void *), void *argument)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    bool started = pthread_create(thread, NULL, run, argument) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return started;
}

static uint64_t read_clock(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

uint64_t host_time_ns(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

uint64_t host_thread_time_ns(void)
{
    return read_clock(CLOCK_THREAD_CPUTIME_ID);
}

bool host_random_bytes(void *to, size_t size, Error *error)
{
    return getentropy(to, size) == 0 || error_from_errno(error, "getentropy");
}

void host_start_program(void)
{
}

const char *host_program_name(void)
{
#ifdef __APPLE__
    return getprogname();
#else
    return program_invocation_name;
#endif
}

bool host_is_desktop_program(void)
{
    return false;
}

void host_report_failure(const char *message)
{
    fprintf(stderr, "z486xl: %s\n", message);
}

int host_duplicate_output(void)
{
    return dup(STDOUT_FILENO);
}

bool host_is_terminal(FILE *stream)
{
    return isatty(fileno(stream));
}

bool host_input_ready(unsigned wait_ms)
{
    return poll(&(struct pollfd){.fd = STDIN_FILENO, .events = POLLIN}, 1, (int)wait_ms) > 0;
}

int host_input_byte(void)
{
    uint8_t byte;
    ssize_t count;
    do
        count = read(STDIN_FILENO, &byte, 1);
    while (count < 0 && errno == EINTR);
    return count == 1 ? byte : EOF;
}

const char *host_video_drivers(void)
{
#ifdef __linux__
    /* Wayland cannot work without this folder, and its library complains aloud if it is tried. */
    if (!getenv("XDG_RUNTIME_DIR") && !getenv("WAYLAND_DISPLAY"))
        return "x11,kmsdrm";
#endif
    return NULL;
}
