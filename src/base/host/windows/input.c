/* Windows cannot wait for a console's line or a pipe's bytes with a time limit, so a thread reads.
 */
#include "base/host/system.h"
#include "base/host/text.h"
#include "base/host/windows/errors.h"

enum { LINE_UNITS = 1024, END_OF_TEXT = 0x1A /* Ctrl+Z */ };

/* While `reader` runs, the rest is its own. */
static struct {
    HANDLE reader;
    char bytes[3 * LINE_UNITS];
    DWORD next, count;
} input;

static DWORD read_console(HANDLE console)
{
    WCHAR line[LINE_UNITS];
    DWORD count = 0;
    bool ok;
    do
        ok = ReadConsoleW(console, line, LINE_UNITS, &count, NULL);
    while (!count && (ok || GetLastError() == ERROR_OPERATION_ABORTED)); /* Ctrl+C */
    if (!ok || line[0] == END_OF_TEXT)
        return 0;
    if (count >= 2 && line[count - 2] == '\r')
        line[--count - 1] = '\n';
    ptrdiff_t length = host_from_utf16(line, count, input.bytes, sizeof input.bytes);
    return (DWORD)MAX(length, 0);
}

static DWORD WINAPI read_some(UNUSED void *argument)
{
    HANDLE source = GetStdHandle(STD_INPUT_HANDLE);
    input.next = 0;
    if (host_is_terminal(stdin))
        input.count = read_console(source);
    else if (!ReadFile(source, input.bytes, sizeof input.bytes, &input.count, NULL))
        input.count = 0;
    return 0;
}

bool host_input_ready(unsigned wait_ms)
{
    if (!input.reader && input.next == input.count)
        input.reader = CreateThread(NULL, 0, read_some, NULL, 0, NULL);
    if (!input.reader)
        return true;
    return WaitForSingleObject(input.reader, wait_ms) != WAIT_TIMEOUT;
}

int host_input_byte(void)
{
    host_input_ready(INFINITE);
    if (input.reader)
        CloseHandle(input.reader);
    input.reader = NULL;
    return input.next < input.count ? (uint8_t)input.bytes[input.next++] : EOF;
}
