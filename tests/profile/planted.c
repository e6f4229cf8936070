#include "profile/planted.h"

#include <stdlib.h>

#include "media/files.h"

void plant(const char *loop)
{
    need_program("nasm");
    assert_done(
        shell("nasm -o planted.rom '" SOURCE_DIR "/tests/profile/planted.asm' -DPLANT=%s", loop));
}

json_t *json_in(const char *name)
{
    json_error_t error;
    json_t *json = json_load_file(scratch_path(name).text, JSON_REJECT_DUPLICATES, &error);
    if (!json)
        fail_msg("%s: %s", name, error.text);
    return json;
}

json_t *json_in_page(const char *name)
{
    assert_done(
        shell("sed -n 's|^<script id=data [^>]*>\\([^<]*\\)</script>$|\\1|p' %s >page.json", name));
    return json_in("page.json");
}

json_t *reported(const char *arguments)
{
    assert_done(shell("z486xl %s --report report.json >lines.txt", arguments));
    return json_in("report.json");
}

json_t *member(json_t *json, const char *path)
{
    for (const char *key = path; json && *key; key += *key == '/') {
        size_t length = strcspn(key, "/");
        json = json_is_array(json) ? json_array_get(json, strtoul(key, NULL, 10))
                                   : json_object_getn(json, key, length);
        key += length;
    }
    if (!json)
        fail_msg("the report has no %s", path);
    return json;
}

json_int_t number_at(json_t *json, const char *path)
{
    assert_true(json_is_integer(member(json, path)));
    return json_integer_value(member(json, path));
}

const char *text_at(json_t *json, const char *path)
{
    assert_true(json_is_string(member(json, path)));
    return json_string_value(member(json, path));
}

json_int_t sum_of(json_t *numbers)
{
    json_int_t sum = 0;
    for (size_t i = 0; i < json_array_size(numbers); i++)
        sum += json_integer_value(json_array_get(numbers, i));
    for (void *at = json_object_iter(numbers); at; at = json_object_iter_next(numbers, at))
        sum += json_integer_value(json_object_iter_value(at));
    return sum;
}

long printed(const char *command)
{
    Run run = shell("%s", command);
    char *end;
    long number = strtol(run.out, &end, 10);
    if (end == run.out)
        fail_msg("%s printed no number: %s%s", command, run.out, run.err);
    return number;
}
