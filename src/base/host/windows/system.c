#include "base/host/system.h"

#include <fcntl.h>
#include <io.h>

#include "base/host/windows/errors.h"

#include <bcrypt.h> /* needs windows.h */

unsigned host_core_count(void)
{
    DWORD_PTR allowed = 0, all;
    GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all);
    return allowed ? (unsigned)__builtin_popcountll(allowed) : 1;
}

bool host_thread_start(pthread_t *thread, void *(*run)(void *), void *argument)
{
    return pthread_create(thread, NULL, run, argument) == 0;
}

uint64_t host_time_ns(void)
{
    LARGE_INTEGER now, hertz;
    QueryPerformanceCounter(&now);
    QueryPerformanceFrequency(&hertz);
    return (uint64_t)((__int128)now.QuadPart * 1000000000 / hertz.QuadPart);
}

uint64_t host_thread_time_ns(void)
{
    FILETIME created, ended, kernel, user;
    GetThreadTimes(GetCurrentThread(), &created, &ended, &kernel, &user);
    return (load_le64(&kernel) + load_le64(&user)) * 100;
}

bool host_random_bytes(void *to, size_t size, Error *error)
{
    return BCryptGenRandom(NULL, to, (ULONG)size, BCRYPT_USE_SYSTEM_PREFERRED_RNG) == 0 ||
           error_set(error, "Windows gives no random numbers");
}

static UINT users_code_page;

static void restore_console(void)
{
    fflush(stdout);
    SetConsoleOutputCP(users_code_page);
}

void host_start_program(void)
{
    _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    setvbuf(stderr, NULL, _IONBF, 0);
    /* Without a console, what is printed must go somewhere, or it would count as lost. */
    if (GetFileType(GetStdHandle(STD_OUTPUT_HANDLE)) == FILE_TYPE_UNKNOWN)
        freopen("NUL", "wb", stdout);

    users_code_page = GetConsoleOutputCP();
    if (users_code_page && SetConsoleOutputCP(GetACP()))
        atexit(restore_console);
    HANDLE streams[] = {GetStdHandle(STD_OUTPUT_HANDLE), GetStdHandle(STD_ERROR_HANDLE)};
    for (size_t i = 0; i < COUNT_OF(streams); i++) {
        DWORD mode;
        if (GetConsoleMode(streams[i], &mode))
            SetConsoleMode(streams[i], mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    }
}

const char *host_program_name(void)
{
    return __argv[0];
}

/* z486xl.exe and z486xl.com differ only in this field. */
bool host_is_desktop_program(void)
{
    const IMAGE_DOS_HEADER *start = (void *)GetModuleHandleA(NULL);
    const IMAGE_NT_HEADERS *headers = (void *)((char *)start + start->e_lfanew);
    return headers->OptionalHeader.Subsystem == IMAGE_SUBSYSTEM_WINDOWS_GUI;
}

void host_report_failure(const char *message)
{
    if (host_is_desktop_program() &&
        GetFileType(GetStdHandle(STD_ERROR_HANDLE)) == FILE_TYPE_UNKNOWN)
        MessageBoxA(NULL, message, "z486xl", MB_OK | MB_ICONERROR);
    else
        fprintf(stderr, "z486xl: %s\n", message);
}

int host_duplicate_output(void)
{
    return _dup(_fileno(stdout));
}

/* _isatty() would take NUL for a terminal. */
bool host_is_terminal(FILE *stream)
{
    return _fileno(stream) >= 0 &&
           GetConsoleMode((HANDLE)_get_osfhandle(_fileno(stream)), &(DWORD){0});
}

const char *host_video_drivers(void)
{
    return NULL;
}
