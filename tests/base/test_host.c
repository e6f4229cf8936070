/* What every host must do alike. */
#include <errno.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/host/file.h"
#include "base/host/folders.h"
#include "base/host/text.h"
#include "base/path.h"
#include "support/test.h"

#define ACCENTED "\xC3\xA9\xE6\x97\xA5" /* no code page but UTF-8 has both */

static Error error;

static void assert_holds(const char *path, const char *text)
{
    Bytes bytes;
    assert_true(file_read(path, 100, &bytes, &error));
    assert_string_equal((char *)bytes.data, text);
    free(bytes.data);
}

static size_t count_names(const char *folder)
{
    char **names = folder_list(folder);
    size_t count = 0;
    while (names && names[count])
        count++;
    name_list_free(names);
    return count;
}

static void names_are_unicode_and_bytes_stay_as_they_are(UNUSED void **state)
{
    Path folder = scratch_path(ACCENTED "/inner"), file = scratch_path(ACCENTED "/inner/" ACCENTED);
    assert_true(folder_make(folder.text, &error));
    assert_true(file_replace(file.text, "a\n\x1A\r\n", 5, &error));
    assert_holds(file.text, "a\n\x1A\r\n");
    char **names = folder_list(folder.text), *full = file_full_path(file.text);
    assert_string_equal(names[0], ACCENTED);
    assert_null(names[1]);
    assert_string_equal(path_name(full), ACCENTED);
    assert_true(host_root_length(full) && file_same(full, file.text));
    name_list_free(names);
    free(full);
    folder_remove(scratch_path(ACCENTED).text);
    assert_false(file_exists(scratch_path(ACCENTED).text));
}

static void a_name_that_the_host_allows_makes_a_file(UNUSED void **state)
{
    static const char *const names[] = {"aux", "NUL", "lpt1", "a:b", "why?", "Icon\r", "auxiliary"};
    assert_true(host_allows_path("a b/" ACCENTED ".txt"));
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        Path folder = scratch_path("names");
        char *path = path_join(folder.text, names[i]);
        assert_true(folder_make(folder.text, &error));
        if (host_allows_path(names[i])) {
            assert_true(file_replace(path, "data", 4, &error));
            char **listed = folder_list(folder.text);
            assert_string_equal(listed[0], names[i]);
            name_list_free(listed);
        }
        folder_remove(folder.text);
        free(path);
    }
}

static void a_writer_locks_out_all_others_and_readers_share(UNUSED void **state)
{
    Path path = scratch_path("locked");
    assert_true(file_replace(path.text, "data", 4, &error));
    for (int writers = 0; writers < 4; writers++) {
        HostFile first, second;
        assert_true(host_file_open(&first, path.text, bit(writers, 0), &error) &&
                    host_file_lock(&first, &error));
        assert_true(host_file_open(&second, path.text, bit(writers, 1), &error));
        assert_int_equal(host_file_lock(&second, &error), !writers);
        assert_holds(path.text, "data");
        host_file_close(&first);
        host_file_close(&second);
    }
}

static void a_draft_replaces_a_file_that_is_open(UNUSED void **state)
{
    Path folder = scratch_path("drafts"), path = scratch_path("drafts/file");
    assert_true(folder_make(folder.text, &error) && file_replace(path.text, "old", 3, &error));
    HostFile old, draft;
    assert_true(host_file_open(&old, path.text, true, &error));
    assert_true(host_file_create_draft(&draft, path.text, &old, &error));
    assert_true(host_file_write(&draft, 0, "new", 3, &error));
    assert_holds(path.text, "old");
    assert_true(host_file_finish_draft(&draft, path.text, true, &error));
    assert_true(host_file_has(&old, 0, "old"));
    host_file_close(&old);
    host_file_close(&draft);
    assert_holds(path.text, "new");
    assert_int_equal(count_names(folder.text), 1);
}

static void a_file_reaches_past_4_gib(UNUSED void **state)
{
    const uint64_t far = (UINT64_C(1) << 32) + 5;
    Path path = scratch_path("large");
    HostFile file;
    assert_true(host_file_create(&file, path.text));
    assert_true(host_file_resize(&file, far + 100, &error) &&
                host_file_write(&file, far, "far", 3, &error));
    file.size = file_size(path.text);
    assert_int_equal(file.size, far + 100);
    assert_true(host_file_has(&file, far, "far") && !host_file_has(&file, 5, "far"));
    assert_in_range(host_file_next_data(&file, 0), 0, far);
    host_file_close(&file);
    assert_false(host_file_create(&file, path.text));
    assert_int_equal(errno, EEXIST);
    assert_int_equal(remove(path.text), 0);
}

static void an_output_is_checked_before_it_is_written(UNUSED void **state)
{
    assert_true(file_check_writable(scratch_path("new").text, &error));
    assert_false(file_check_writable(scratch_path("missing/new").text, &error));
    assert_false(file_check_writable(scratch_path("").text, &error));
}

static void a_text_stream_collects_what_is_printed(UNUSED void **state)
{
    TextStream stream;
    assert_true(text_stream_open(&stream));
    fprintf(stream.file, "%zu\n%s", (size_t)1 << 40, ACCENTED);
    assert_true(text_stream_close(&stream));
    assert_string_equal(stream.text, "1099511627776\n" ACCENTED);
    assert_int_equal(stream.size, strlen(stream.text));
    free(stream.text);
}

static void wildcards_are_those_of_a_shell(UNUSED void **state)
{
    assert_true(host_name_matches("pic.master.IRR", "pic.*.i[rsm]r"));
    assert_false(host_name_matches("pic.master.ixr", "pic.*.i[rsm]r"));
    assert_true(host_name_matches("a.b.exe", "*.E?E*"));
    assert_false(host_name_matches("a.exe.b", "*.exe"));
    assert_true(host_name_matches("d[", "[!a-c]["));
    assert_false(host_name_matches("b", "[!a-c]"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_are_unicode_and_bytes_stay_as_they_are),
        cmocka_unit_test(a_name_that_the_host_allows_makes_a_file),
        cmocka_unit_test(a_writer_locks_out_all_others_and_readers_share),
        cmocka_unit_test(a_draft_replaces_a_file_that_is_open),
        cmocka_unit_test(a_file_reaches_past_4_gib),
        cmocka_unit_test(an_output_is_checked_before_it_is_written),
        cmocka_unit_test(a_text_stream_collects_what_is_printed),
        cmocka_unit_test(wildcards_are_those_of_a_shell),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
