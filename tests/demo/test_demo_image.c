/* The demo disk is checked in, so that building the emulator needs no x86 compiler. */
#include "support/test.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"

#define DEMO_DIR SOURCE_DIR "/roms/demo"

static Bytes contents(const char *path)
{
    Bytes bytes;
    Error error;
    if (!file_read(path, 1 << 20, &bytes, &error))
        fail_msg("%s", error.message);
    return bytes;
}

static bool same_contents(const char *one_path, const char *other_path)
{
    Bytes one = contents(one_path), other = contents(other_path);
    bool same = one.size == other.size && memcmp(one.data, other.data, one.size) == 0;
    free(one.data);
    free(other.data);
    return same;
}

static bool run_build_script(char *argument, const char *output)
{
    char *arguments[] = {DEMO_DIR "/build", argument, NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, output, O_WRONLY | O_CREAT, 0600);
    pid_t child;
    assert_int_equal(posix_spawn(&child, arguments[0], &actions, NULL, arguments, environ), 0);
    posix_spawn_file_actions_destroy(&actions);
    int status;
    return waitpid(child, &status, 0) == child && status == 0;
}

static void the_image_is_what_its_sources_build(UNUSED void **state)
{
    Path tools = scratch_path("toolchain.txt"), image = scratch_path("demo.img");
    if (!run_build_script("--toolchain", tools.text))
        skip_because("needs gcc and binutils that build for a 486");
    if (!same_contents(tools.text, DEMO_DIR "/toolchain.txt"))
        skip_because("needs the versions of gcc and ld in roms/demo/toolchain.txt");

    assert_true(run_build_script(image.text, "/dev/null"));
    if (!same_contents(image.text, DEMO_DIR "/demo.img"))
        fail_msg("roms/demo/demo.img is out of date: run roms/demo/build");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_image_is_what_its_sources_build)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
