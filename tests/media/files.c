#include "files.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/alloc.h"

Path write_scratch(const char *name, const void *data, size_t size)
{
    Path path = scratch_path(name);
    remove(path.text);
    patch_file(&path, 0, data, size);
    return path;
}

void patch_file(const Path *path, uint64_t offset, const void *data, size_t size)
{
    int file = open(path->text, O_WRONLY | O_CREAT, 0644);
    assert_int_equal(pwrite(file, data, size, (off_t)offset), size);
    close(file);
}

bool shell(const char *format, ...)
{
    char command[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(command, sizeof command, format, arguments);
    va_end(arguments);
    char *line = alloc_printf("cd '%s' && PATH=$PATH:/sbin && (%s) >/dev/null",
                              scratch_path("").text, command);
    int status = system(line);
    free(line);
    return status == 0;
}

void need_program(const char *name)
{
    if (!shell("command -v %s", name))
        skip_because("needs %s", name);
}

static void hear(void *user, const char *line)
{
    HeardLog *heard = user;
    snprintf(heard->line, sizeof heard->line, "%s", line);
}

void heard_log_init(HeardLog *heard)
{
    *heard = (HeardLog){.log = {.sink = hear, .user = heard}};
}

void assert_contains(const char *text, const char *part)
{
    if (!strstr(text, part))
        fail_msg("\"%s\" lacks \"%s\"", text, part);
}
