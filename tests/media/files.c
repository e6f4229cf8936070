#include "files.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

Path make_file(const char *name, const void *data, size_t size)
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

void need_program(const char *name)
{
    if (shell("PATH=$PATH:/sbin command -v %s", name).status != 0)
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
