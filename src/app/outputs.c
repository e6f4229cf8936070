#include "app/outputs.h"

#include <stdlib.h>

#include "base/file.h"

/* A device, such as /dev/null, can take any number. */
static bool collide(const char *one, const char *other)
{
    if (!names_a_file(one) || !names_a_file(other))
        return is_stdout(one) && is_stdout(other);
    char *first = file_full_path(one), *second = file_full_path(other);
    bool same = file_same(one, other) || (strcmp(first, second) == 0 && !file_is_special(one));
    free(first);
    free(second);
    return same;
}

static bool is_text(OutputKind kind)
{
    return kind != OUTPUT_PNG && kind != OUTPUT_WAV && kind != OUTPUT_STATE;
}

bool outputs_check(Outputs outputs, const FileSet *inputs, Error *error)
{
    for (const Output *output = outputs.list; output < outputs.list + outputs.count; output++) {
        if (is_stdout(output->path) && !is_text(output->kind))
            return error_set(error, "-: only text can go to standard output; name a file");
        for (const Output *other = outputs.list; other < output; other++)
            if (collide(output->path, other->path))
                return error_set(error, "%s: is named for two outputs", output->path);
    }
    for (const Output *output = outputs.list; output < outputs.list + outputs.count; output++) {
        if (names_a_file(output->path) && output->kind != OUTPUT_CHECKED &&
            !output_check(output->path, output->kind, inputs, error))
            return false;
    }
    return true;
}
