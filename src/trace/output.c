#include "trace/output.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/host/paths.h"
#include "base/host/system.h"
#include "base/path.h"

bool trace_output_open(OutputFile *output, const char *path, Error *error)
{
    const char *mode = path_stem_length(path, strlen(path), ".gz") < strlen(path) ? "wb3" : "wbT";
    FileStatus status;
    if (strcmp(path, "-") == 0) {
        *output = (OutputFile){.file = gzdopen(host_duplicate_output(), mode),
                               .path = alloc_string("standard output")};
    } else {
        bool is_plain = !file_link_status(path, &status) || status.kind == HOST_ORDINARY;
        char *draft = is_plain ? file_draft_path(path) : NULL;
        *output = (OutputFile){.path = alloc_string(path), .draft = draft};
        output->file = gzopen(draft ? draft : path, mode);
    }
    if (output->file)
        return true;
    error_from_errno(error, output->path);
    free(output->path);
    free(output->draft);
    return false;
}

static void note_failure(OutputFile *output)
{
    if (!output->failure)
        output->failure = errno ? errno : EIO;
}

bool trace_output_printf(OutputFile *output, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!output->failure && gzvprintf(output->file, format, arguments) <= 0)
        note_failure(output);
    va_end(arguments);
    return !output->failure;
}

bool trace_output_close(OutputFile *output, bool keep, Error *error)
{
    if (gzclose(output->file) != Z_OK)
        note_failure(output);
    if (output->draft && keep && !output->failure && rename(output->draft, output->path) != 0)
        note_failure(output);
    if (output->draft && (!keep || output->failure))
        remove(output->draft);
    errno = output->failure;
    bool ok = !keep || !output->failure || error_from_errno(error, output->path);
    free(output->path);
    free(output->draft);
    return ok;
}
