#include "base/output_kind.h"

#include <zlib.h>

#include "base/file.h"

enum { START_BYTES = 4096 };

static const char *const kind_names[] = {
    [OUTPUT_PNG] = "a PNG picture",
    [OUTPUT_WAV] = "a WAV file",
    [OUTPUT_STATE] = "a saved state",
    [OUTPUT_RECORDING] = "a recording",
    [OUTPUT_PORT_LOG] = "a port log",
    [OUTPUT_REPORT] = "a report of z486xl",
    [OUTPUT_PAGE] = "a page of z486xl",
    [OUTPUT_JUNIT] = "a JUnit report",
    [OUTPUT_EVENT_LOG] = "an event log",
    [OUTPUT_PERFETTO] = "a Perfetto trace",
    [OUTPUT_VCD] = "a VCD waveform",
    [OUTPUT_KONATA] = "a Konata log",
    [OUTPUT_SWEEP_TABLE] = "a sweep's table",
    [OUTPUT_PLOT] = "an SVG plot",
    [OUTPUT_CALLGRIND] = "a Callgrind file of z486xl",
    [OUTPUT_FOLDED] = "a file of folded stacks",
};

/* A file is of a kind if it begins with one text and has the other near its start. */
static const struct {
    OutputKind kind;
    const char *begins, *has;
} signatures[] = {
    {OUTPUT_PNG, "\x89PNG\r\n\x1A\n", ""},
    {OUTPUT_WAV, "RIFF", "WAVEfmt "},
    {OUTPUT_STATE, "z486xl state", ""},
    {OUTPUT_RECORDING, "# z486xl recording ", ""},
    {OUTPUT_REPORT, "{", "\"crc_state\":"}, /* of a machine */
    {OUTPUT_REPORT, "{", "\"crc_trace\":"}, /* of a replay */
    {OUTPUT_REPORT, "{", "\"fail\":"},      /* of a regression run */
    {OUTPUT_REPORT, "{", "\"absent\":"},    /* of a profile */
    {OUTPUT_REPORT, "{", "\"baseline\":"},  /* of a sweep */
    {OUTPUT_PAGE, "<!DOCTYPE html>", "<title>z486xl"},
    {OUTPUT_JUNIT, "<?xml", "<testsuite"},
    {OUTPUT_EVENT_LOG, "clock\tevent", ""},
    {OUTPUT_PERFETTO, "{", "\"traceEvents\":"},
    {OUTPUT_VCD, "$version z486xl", ""},
    {OUTPUT_KONATA, "Kanata\t", ""},
    {OUTPUT_CALLGRIND, "# callgrind format", "creator: z486xl"},
    {OUTPUT_FOLDED, "z486xl;", ""},
    {OUTPUT_SWEEP_TABLE, "source,", ",speed_up,"},
    {OUTPUT_PLOT, "<svg xmlns=\"http://www.w3.org/2000/svg\" width=", "font-size=\"13\">"},
};

/* A port log has no heading. Its lines are a clock, a port and a value. */
static bool begins_as_port_log(const char *text)
{
    for (const char *separator = "\t\t\n"; *separator; separator++) {
        size_t digits = strspn(text, "0123456789abcdef");
        if (!digits || text[digits] != *separator)
            return false;
        text += digits + 1;
    }
    return true;
}

bool file_is_kind(const char *path, OutputKind kind)
{
    char start[START_BYTES + 1] = "";
    gzFile file = file_size(path) ? gzopen(path, "rb") : NULL;
    if (!file)
        return false;
    int size = gzread(file, start, START_BYTES);
    gzclose(file);
    const char *text = start + byte_order_mark_bytes(start);
    text += strspn(text, " \t\r\n");
    for (size_t i = 0; size > 0 && i < COUNT_OF(signatures); i++) {
        const char *begins = signatures[i].begins, *has = signatures[i].has;
        if (signatures[i].kind == kind && strncmp(text, begins, strlen(begins)) == 0 &&
            memmem(start, (size_t)size, has, strlen(has)))
            return true;
    }
    return kind == OUTPUT_PORT_LOG && begins_as_port_log(text);
}

bool output_check(const char *path, OutputKind kind, const FileSet *in_use, Error *error)
{
    return file_set_spares(in_use, path, error) && file_check_writable(path, error) &&
           (!file_size(path) || file_is_kind(path, kind) ||
            error_set(error, "%s: is not %s, and will not be overwritten", path, kind_names[kind]));
}
