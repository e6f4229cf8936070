#include "base/host/process.h"

#include <errno.h>

#include "base/alloc.h"
#include "base/host/paths.h"
#include "base/host/windows/errors.h"
#include "base/path.h"
#include "base/prose.h"

#include <shellapi.h> /* needs windows.h */

enum { POLL_MS = 20, PATH_BYTES = 4096 };

/* Beside this program or on the PATH, but never in the current folder, which may be a game's. */
static bool find_program(const char *name, char found[PATH_BYTES])
{
    GetModuleFileNameA(NULL, found, PATH_BYTES);
    char *folders = path_folder(found);
    if (getenv("PATH"))
        alloc_append(&folders, ";%s", getenv("PATH"));
    DWORD length = SearchPathA(folders, name, ".exe", PATH_BYTES, found, NULL);
    free(folders);
    return length && length < PATH_BYTES;
}

/* The program's C library undoes this. Backslashes are special only before a quote. */
static char *command_line(const char *const *words)
{
    char *line = NULL;
    for (; *words; words++) {
        alloc_append(&line, "\"");
        for (const char *c = *words; *c; c++) {
            const char *after = c + strspn(c, "\\");
            bool is_escaped = *c == '"' || (*c == '\\' && (*after == '"' || !*after));
            alloc_append(&line, "%s%c", is_escaped ? "\\" : "", *c);
        }
        alloc_append(&line, "\" ");
    }
    return line;
}

static bool spawn(const char *program, const char *const *words, HANDLE errors,
                  PROCESS_INFORMATION *process)
{
    STARTUPINFOA start = {.cb = sizeof start, .dwFlags = STARTF_USESTDHANDLES, .hStdError = errors};
    char *line = command_line(words);
    bool ok = SetHandleInformation(errors, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT) &&
              CreateProcessA(program, line, NULL, NULL, TRUE, CREATE_NO_WINDOW, NULL, NULL, &start,
                             process);
    free(line);
    return windows_check(ok);
}

static void listen_to(HANDLE errors, Phrase *said)
{
    char part[sizeof *said];
    for (DWORD count; PeekNamedPipe(errors, NULL, 0, NULL, &count, NULL) && count &&
                      ReadFile(errors, part, sizeof part, &count, NULL);)
        phrase_add(said, "%.*s", (int)count, part);
}

static ProcessEnd await(HANDLE process, HANDLE errors, bool (*go_on)(void *user), void *user,
                        Phrase *said)
{
    while (go_on(user)) {
        bool ended = WaitForSingleObject(process, POLL_MS) != WAIT_TIMEOUT;
        listen_to(errors, said);
        DWORD status;
        if (ended)
            return GetExitCodeProcess(process, &status) && !status ? PROCESS_DONE : PROCESS_FAILED;
    }
    TerminateProcess(process, 1);
    WaitForSingleObject(process, INFINITE);
    return PROCESS_STOPPED;
}

ProcessEnd host_run(const char *const *words, bool (*go_on)(void *user), void *user, Error *error)
{
    char program[PATH_BYTES];
    if (!find_program(words[0], program)) {
        error_set(error, "%s: no such program", words[0]);
        return PROCESS_MISSING;
    }
    HANDLE errors, other_end;
    if (!windows_check(CreatePipe(&errors, &other_end, NULL, 0))) {
        error_from_errno(error, words[0]);
        return PROCESS_FAILED;
    }
    PROCESS_INFORMATION process;
    bool started = spawn(program, words, other_end, &process);
    CloseHandle(other_end);
    Phrase said = phrase("%s", started ? "" : strerror(errno));
    ProcessEnd end = PROCESS_FAILED;
    if (started) {
        end = await(process.hProcess, errors, go_on, user, &said);
        CloseHandle(process.hThread);
        CloseHandle(process.hProcess);
    }
    CloseHandle(errors);
    if (end != PROCESS_DONE)
        error_set(error, "%s: %.*s", words[0], (int)strcspn(said.text, "\r\n"), said.text);
    return end;
}

char *host_shell_word(const char *path)
{
    const char *quote = strpbrk(path, " &()[]{}^=;!'+,`$") ? "\"" : "";
    return alloc_printf("%s%s%s%s", quote, *path == '-' ? "./" : "", path, quote);
}

static bool shell_does(const char *verb, const char *what, Error *error)
{
    enum { LAST_FAILURE = 32 };
    return (INT_PTR)ShellExecuteA(NULL, verb, what, NULL, NULL, SW_SHOWNORMAL) > LAST_FAILURE ||
           error_set(error, "%s: Windows cannot open it", what);
}

bool host_show_folder(const char *path, Error *error)
{
    char full[PATH_BYTES] = "";
    GetFullPathNameA(path, sizeof full, full, NULL);
    return shell_does("explore", full, error);
}

bool host_show_page(const char *address, Error *error)
{
    return shell_does("open", address, error);
}
