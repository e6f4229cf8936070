#include "support/test.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/host/folders.h"
#include "base/host/system.h"

uint64_t random_next(Random *random)
{
    uint64_t z = random->state += UINT64_C(0x9E3779B97F4A7C15);
    z = (z ^ z >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    z = (z ^ z >> 27) * UINT64_C(0x94D049BB133111EB);
    return z ^ z >> 31;
}

uint32_t random_below(Random *random, uint32_t limit)
{
    return (uint32_t)(random_next(random) % limit);
}

static Path join(const char *folder, const char *name)
{
    Path path;
    int length = snprintf(path.text, sizeof path.text, "%s/%s", folder, name);
    assert_in_range(length, 1, sizeof path.text - 1);
    return path;
}

/* No test may reach FreeDOS's real address, or the games of the user who runs it. */
__attribute__((constructor)) static void keep_tests_local(void)
{
    putenv("Z486XL_DOS_URL=https://127.0.0.1:0");
    putenv("no_proxy=127.0.0.1");
    putenv("XDG_DATA_HOME=/dev/null");
    putenv("LOCALAPPDATA=");
}

static Path scratch_folder;

static void remove_scratch_folder(void)
{
    folder_remove(scratch_folder.text);
}

Path scratch_path(const char *name)
{
    if (!scratch_folder.text[0]) {
        const char *parent = getenv("TMPDIR") ? getenv("TMPDIR") : getenv("TEMP");
        char own[32];
        snprintf(own, sizeof own, "z486xl-%" PRIx64, host_time_ns());
        scratch_folder = join(parent ? parent : "/tmp", own);
        assert_true(folder_make_new(scratch_folder.text));
        atexit(remove_scratch_folder);
    }
    return join(scratch_folder.text, name);
}

void skip_because(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_message("skipped: ");
    vprint_message(format, arguments);
    print_message("\n");
    va_end(arguments);
    skip();
}

static Path outside_path(const char *variable, const char *fallback, const char *name)
{
    const char *folder = getenv(variable);
    if (!folder)
        folder = fallback;
    Path path = join(folder ? folder : "", name);
    if (!folder || !file_is_readable(path.text))
        skip_because("needs %s under $%s", name, variable);
    return path;
}

Path software_path(const char *name)
{
    return outside_path("Z486XL_SOFTWARE", NULL, name);
}

Path goldens_path(const char *name)
{
    return outside_path("Z486XL_GOLDENS", SOURCE_DIR "/../shared", name);
}

void copy_through_state(SerializeFn *serialize, void *from, void *to)
{
    State *saver = state_create_saver();
    serialize(from, saver);
    Bytes saved = state_bytes(saver);
    State *loader = state_create_loader(saved.data, saved.size);
    serialize(to, loader);

    Error error;
    bool ok = state_ok(saver, &error) && state_ok(loader, &error);
    state_destroy(loader);
    state_destroy(saver);
    if (!ok)
        fail_msg("%s", error.message);
}

uint32_t crc_of_state(SerializeFn *serialize, void *block)
{
    State *hasher = state_create_hasher();
    serialize(block, hasher);
    uint32_t crc = state_crc(hasher);
    state_destroy(hasher);
    return crc;
}
