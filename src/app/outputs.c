#include "app/outputs.h"

#include "base/file.h"

/* A device, such as /dev/null, can take any number. */
static bool collide(const char *one, const char *other)
{
    return file_same(one, other) || (strcmp(one, other) == 0 && !file_is_special(one));
}

bool outputs_check(Paths outputs, Error *error)
{
    for (size_t i = 0; i < outputs.count; i++) {
        const char *path = outputs.list[i];
        for (size_t j = 0; j < i && *path; j++)
            if (collide(path, outputs.list[j]))
                return error_set(error, "%s: is named for two outputs", path);
        if (names_a_file(path) && !file_check_writable(path, error))
            return false;
    }
    return true;
}

bool outputs_spare(Paths outputs, Paths inputs, Error *error)
{
    for (size_t i = 0; i < outputs.count; i++)
        for (size_t j = 0; j < inputs.count; j++)
            if (inputs.list[j] && file_same(outputs.list[i], inputs.list[j]))
                return error_set(error, "%s: is an input of this run, and will not be overwritten",
                                 outputs.list[i]);
    return true;
}

bool outputs_are_files(Paths outputs, Error *error)
{
    for (size_t i = 0; i < outputs.count; i++)
        if (is_stdout(outputs.list[i]))
            return error_set(error, "-: only text can go to standard output; name a file");
    return true;
}
