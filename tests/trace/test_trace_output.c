/* Long texts, which a second thread zips and writes. */
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <zlib.h>

#include "base/digits.h"
#include "files.h"
#include "trace/output.h"

enum { LINES = 200000 }; /* each buffer is then used several times */

static bool write_lines(const char *path, Error *error)
{
    Random random = {1};
    OutputFile *output = trace_output_open(path, error);
    assert_non_null(output);
    for (unsigned i = 0; i < LINES; i++)
        trace_output_printf(output, "%" PRIu64 "\n", random_next(&random));
    return trace_output_close(output, true, error);
}

static void zlib_reads_back_every_line(UNUSED void **state)
{
    static const char *const names[] = {"plain.txt", "zipped.gz"};
    for (size_t zipped = 0; zipped < COUNT_OF(names); zipped++) {
        Error error;
        Path path = scratch_path(names[zipped]);
        assert_ok(write_lines(path.text, &error), error);

        Random random = {1};
        char line[32];
        gzFile file = gzopen(path.text, "rb");
        assert_int_equal(gzdirect(file), !zipped);
        for (unsigned i = 0; i < LINES; i++) {
            assert_non_null(gzgets(file, line, sizeof line));
            assert_int_equal(strtoull(line, NULL, 10), random_next(&random));
        }
        assert_null(gzgets(file, line, sizeof line));
        assert_int_equal(gzclose(file), Z_OK);
    }
}

static void a_write_that_fails_is_reported_and_leaves_the_old_file(UNUSED void **state)
{
    Error error;
    Path path = put_text("old.gz", "old");
    struct rlimit before;
    getrlimit(RLIMIT_FSIZE, &before);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){1 << 20, before.rlim_max});
    bool ok = write_lines(path.text, &error);
    setrlimit(RLIMIT_FSIZE, &before);
    assert_false(ok);
    assert_contains(error.message, "old.gz: File too large");
    Bytes old = unzipped(path.text);
    assert_string_equal((char *)old.data, "old");
    free(old.data);
}

static void digits_are_those_of_printf(UNUSED void **state)
{
    Random random = {2};
    for (unsigned i = 0; i < 1000; i++) {
        char ours[64], theirs[64];
        uint64_t value = random_next(&random) >> i % 64;
        put_hex(put_signed(put_decimal(ours, value), (int)value), (uint32_t)value, 6);
        snprintf(theirs, sizeof theirs, "%" PRIu64 "%d%06x", value, (int)value, (uint32_t)value);
        assert_string_equal(ours, theirs);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(zlib_reads_back_every_line),
        cmocka_unit_test(a_write_that_fails_is_reported_and_leaves_the_old_file),
        cmocka_unit_test(digits_are_those_of_printf),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
