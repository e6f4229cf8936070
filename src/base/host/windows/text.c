#include "base/host/text.h"

#include <ctype.h>
#include <fcntl.h>
#include <io.h>
#include <locale.h>

#include "base/alloc.h"
#include "base/host/windows/errors.h"

ptrdiff_t host_to_utf16(const char *text, uint16_t *units, size_t room)
{
    int count = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, (int)strlen(text), units,
                                    (int)room);
    return count || !*text ? count : -1;
}

ptrdiff_t host_from_utf16(const uint16_t *units, size_t count, char *text, size_t room)
{
    int length = WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, units, (int)count, text,
                                     (int)room, NULL, NULL);
    return length || !count ? length : -1;
}

/* Only UCRT has this locale. For msvcrt, tools/windows-libraries adapts libarchive. */
void host_use_utf8(bool on)
{
    setlocale(LC_CTYPE, on ? ".UTF8" : "C");
}

/* If the pattern's first item takes this byte, returns the rest of the pattern. */
static const char *take_item(const char *pattern, int c)
{
    bool negated = *pattern == '[' && pattern[1] == '!';
    const char *set = pattern + 1 + negated;
    const char *end = *pattern == '[' && *set ? strchr(set + 1, ']') : NULL;
    if (!end)
        return *pattern == '?' || tolower((uint8_t)*pattern) == c ? pattern + 1 : NULL;
    bool found = false;
    for (; set < end; set++) {
        int low = tolower((uint8_t)*set);
        set += set[1] == '-' && set + 2 < end ? 2 : 0;
        found |= low <= c && c <= tolower((uint8_t)*set);
    }
    return found != negated ? end + 1 : NULL;
}

/* Windows's own PathMatchSpec() knows no sets. */
bool host_name_matches(const char *name, const char *pattern)
{
    const char *after_star = NULL, *star_end = name;
    while (*name) {
        const char *rest = take_item(pattern, tolower((uint8_t)*name));
        if (*pattern == '*') {
            after_star = ++pattern;
            star_end = name;
        } else if (rest) {
            pattern = rest;
            name++;
        } else if (after_star) {
            pattern = after_star;
            name = ++star_end;
        } else {
            return false;
        }
    }
    return !pattern[strspn(pattern, "*")];
}

/* There are no streams in memory, but a temporary file stays in the cache, and goes when closed. */
bool text_stream_open(TextStream *stream)
{
    *stream = (TextStream){0};
    char folder[3 * MAX_PATH], path[3 * MAX_PATH];
    if (!windows_check(GetTempPathA(sizeof folder, folder) &&
                       GetTempFileNameA(folder, "z48", 0, path)))
        return false;
    int descriptor =
        _open(path, _O_RDWR | _O_BINARY | _O_NOINHERIT | _O_TEMPORARY | _O_SHORT_LIVED);
    stream->file = descriptor >= 0 ? _fdopen(descriptor, "wb+") : NULL;
    return stream->file;
}

bool text_stream_close(TextStream *stream)
{
    bool ok = fflush(stream->file) == 0 && !ferror(stream->file);
    stream->size = ok ? (size_t)_filelengthi64(_fileno(stream->file)) : 0;
    stream->text = alloc_zeroed(stream->size + 1);
    rewind(stream->file);
    ok = ok && fread(stream->text, 1, stream->size, stream->file) == stream->size;
    fclose(stream->file);
    return ok;
}
