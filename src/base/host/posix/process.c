#include "base/host/process.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/host/paths.h"
#include "base/prose.h"

#ifdef __APPLE__
#define OPENER "open"
#else
#define OPENER "xdg-open"
#endif

enum { POLL_MS = 20 };

extern char **environ; /* NOLINT(readability-redundant-declaration): only glibc declares it */

/* Returns 0 or an errno. `errors` is its standard error, or -1 for none. */
static int spawn(const char *const *words, int errors, pid_t *process)
{
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        posix_spawn_file_actions_addopen(&files, stream, "/dev/null", O_RDWR, 0);
    if (errors >= 0)
        posix_spawn_file_actions_adddup2(&files, errors, STDERR_FILENO);
    int result = posix_spawnp(process, words[0], &files, NULL, (char *const *)words, environ);
    posix_spawn_file_actions_destroy(&files);
    return result;
}

/* Reads until the program closes the pipe. False if `go_on` had enough first. */
static bool listen_to(int errors, bool (*go_on)(void *user), void *user, Phrase *said)
{
    while (go_on(user)) {
        if (poll(&(struct pollfd){.fd = errors, .events = POLLIN}, 1, POLL_MS) <= 0)
            continue;
        char part[sizeof *said];
        ssize_t count = read(errors, part, sizeof part);
        if (count <= 0)
            return true;
        phrase_add(said, "%.*s", (int)count, part);
    }
    return false;
}

static ProcessEnd await(pid_t process, bool stopped)
{
    if (stopped)
        kill(process, SIGKILL);
    int status = -1;
    while (waitpid(process, &status, 0) < 0 && errno == EINTR) {
    }
    return stopped ? PROCESS_STOPPED : status == 0 ? PROCESS_DONE : PROCESS_FAILED;
}

ProcessEnd host_run(const char *const *words, bool (*go_on)(void *user), void *user, Error *error)
{
    int ends[2];
    if (pipe(ends) != 0) {
        error_from_errno(error, words[0]);
        return PROCESS_FAILED;
    }
    pid_t process;
    int refusal = spawn(words, ends[1], &process);
    close(ends[1]);
    Phrase said = phrase("%s", refusal ? strerror(refusal) : "");
    ProcessEnd end = refusal == ENOENT ? PROCESS_MISSING
                     : refusal         ? PROCESS_FAILED
                                       : await(process, !listen_to(ends[0], go_on, user, &said));
    close(ends[0]);
    if (end != PROCESS_DONE)
        error_set(error, "%s: %.*s", words[0], (int)strcspn(said.text, "\r\n"), said.text);
    return end;
}

bool host_show_page(const char *address, Error *error)
{
    pid_t process;
    int refusal = spawn((const char *[]){OPENER, address, NULL}, -1, &process);
    return !refusal || error_set(error, OPENER ": %s", strerror(refusal));
}

bool host_show_folder(const char *path, Error *error)
{
    char *full = file_full_path(path); /* which cannot be taken for an option */
    pid_t process;
    int refusal = spawn((const char *[]){OPENER, full, NULL}, -1, &process);
    free(full);
    return !refusal || error_set(error, OPENER ": %s", strerror(refusal));
}

char *host_shell_word(const char *path)
{
    char *word = NULL, *shown = alloc_string(path);
    keep_printable(shown);
    bool plain = true;
    for (const char *c = path; *c; c++)
        plain &= isalnum((unsigned char)*c) || strchr("/._-+,:@", *c);
    alloc_append(&word, "%s%s", plain ? "" : "'", *path == '-' ? "./" : "");
    for (size_t i = 0; path[i]; i++) {
        if (shown[i] != path[i])
            alloc_append(&word, "'$'\\%03o''", (unsigned char)path[i]);
        else
            alloc_append(&word, path[i] == '\'' ? "'\\'%c" : "%c", path[i]);
    }
    free(shown);
    alloc_append(&word, "%s", plain ? "" : "'");
    return word;
}
