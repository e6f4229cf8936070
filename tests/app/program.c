#include "app/program.h"

#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/alloc.h"

enum { COMMAND_BYTES = 4096, POLL_US = 50000, POLL_TRIES = 400 };

#define FORMAT_COMMAND(command, format)                                                            \
    char command[COMMAND_BYTES];                                                                   \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    vsnprintf(command, sizeof(command), format, arguments);                                        \
    va_end(arguments)

static pid_t spawn(const char *name, const char *prefix, const char *command)
{
    char *script =
        alloc_printf("cd \"$1\" && export SDL_AUDIODRIVER=dummy PATH=\"$2:$PATH\" "
                     "HOME=\"$1\" XDG_CONFIG_HOME=\"$1/config\" XDG_DATA_HOME=\"$1/data-home\"\n"
                     "unset Z486_ROM_DIR; exec </dev/null >%s.out 2>%s.err\n%s%s",
                     name, name, prefix, command);
    Path folder = scratch_path("");
    char *words[] = {"sh", "-c", script, "sh", folder.text, PROGRAM_FOLDER, NULL};
    pid_t process;
    assert_int_equal(posix_spawnp(&process, "sh", NULL, NULL, words, environ), 0);
    free(script);
    return process;
}

pid_t shell_start(const char *name, const char *format, ...)
{
    FORMAT_COMMAND(command, format);
    return spawn(name, "exec ", command);
}

int shell_wait(pid_t process)
{
    int status;
    assert_int_equal(waitpid(process, &status, 0), process);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

static void read_output(const char *name, char *text, size_t room)
{
    Bytes bytes;
    Error error;
    if (!file_read(scratch_path(name).text, room - 1, &bytes, &error))
        fail_msg("%s", error.message);
    memcpy(text, bytes.data, bytes.size + 1);
    free(bytes.data);
}

Run shell(const char *format, ...)
{
    FORMAT_COMMAND(command, format);
    Run run = {.status = shell_wait(spawn(".shell", "", command))};
    read_output(".shell.out", run.out, sizeof run.out);
    read_output(".shell.err", run.err, sizeof run.err);
    return run;
}

void shell_until(const char *format, ...)
{
    FORMAT_COMMAND(command, format);
    for (unsigned tries = 0; shell("%s", command).status != 0; tries++) {
        if (tries == POLL_TRIES)
            fail_msg("never succeeded: %s", command);
        usleep(POLL_US);
    }
}

void write_scratch(const char *name, const void *data, size_t size)
{
    Error error;
    if (!file_replace(scratch_path(name).text, data, size, &error))
        fail_msg("%s", error.message);
}

void write_text(const char *name, const char *text)
{
    write_scratch(name, text, strlen(text));
}

void assert_done(Run run)
{
    if (run.status != 0)
        fail_msg("status %d: %s%s", run.status, run.err, run.out);
}

void assert_contains(const char *text, const char *part)
{
    if (!strstr(text, part))
        fail_msg("\"%s\" is not in: %s", part, text);
}

void assert_refused(Run run, const char *file, const char *cause)
{
    assert_contains(run.err, file);
    assert_contains(run.err, cause);
    assert_int_equal(run.status, 2);
    assert_string_equal(run.out, "");
    assert_string_equal(run.err + strcspn(run.err, "\n"), "\n");
}

json_t *report_of(Run run)
{
    assert_done(run);
    json_error_t error;
    json_t *report = json_loads(run.out, 0, &error);
    if (!report)
        fail_msg("%s in: %s", error.text, run.out);
    return report;
}

json_int_t report_number(const json_t *report, const char *key)
{
    if (!json_is_integer(json_object_get(report, key)))
        fail_msg("the report has no number %s", key);
    return json_integer_value(json_object_get(report, key));
}

const char *report_text(const json_t *report, const char *key)
{
    if (!json_is_string(json_object_get(report, key)))
        fail_msg("the report has no text %s", key);
    return json_string_value(json_object_get(report, key));
}

void write_echo_rom(void)
{
    static const uint8_t code[] = {
        0xB0, 0x5A, 0xE6, 0x80, /* out 80, 5A */
        0xB0, 0x60, 0xE6, 0x64, /* write the command byte: */
        0xB0, 0x44, 0xE6, 0x60, /*   translate, no interrupts */
        0xB0, 0xD4, 0xE6, 0x64, /* to the mouse: */
        0xB0, 0xF4, 0xE6, 0x60, /*   report */
        0xE4, 0x64, 0xA8, 0x01, /* poll: in al, 64; test al, 1 */
        0x74, 0xFA,             /* jz poll */
        0xE4, 0x60, 0xE6, 0xE9, /* in al, 60; out E9, al */
        0x3C, 0x81, 0x75, 0xF2, /* cmp al, 81; jne poll */
        0xFA, 0xF4,             /* cli; hlt */
    };
    static const uint8_t reset_vector[] = {0xEA, 0x00, 0x00, 0x00, 0xF0}; /* jmp F000:0000 */
    uint8_t rom[1 << 16] = {0};
    memcpy(rom, code, sizeof code);
    memcpy(rom + 0xFFF0, reset_vector, sizeof reset_vector);
    write_scratch("echo.rom", rom, sizeof rom);
}
