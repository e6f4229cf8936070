#include "base/host/text.h"

#include <fnmatch.h>
#include <iconv.h>
#include <locale.h>

#ifdef __APPLE__
#include <xlocale.h>
#define UTF8_LOCALE "UTF-8"
#else
#define UTF8_LOCALE "C.UTF-8"
#endif

static ptrdiff_t convert(const char *to, const char *from, const void *text, size_t size,
                         void *result, size_t room)
{
    iconv_t converter = iconv_open(to, from);
    if ((intptr_t)converter == -1)
        return -1;
    char *in = (char *)text, *out = result;
    bool whole = iconv(converter, &in, &size, &out, &room) != (size_t)-1;
    iconv_close(converter);
    return whole ? out - (char *)result : -1;
}

ptrdiff_t host_to_utf16(const char *text, uint16_t *units, size_t room)
{
    ptrdiff_t size = convert("UTF-16LE", "UTF-8", text, strlen(text), units, 2 * room);
    return size < 0 ? -1 : size / 2;
}

ptrdiff_t host_from_utf16(const uint16_t *units, size_t count, char *text, size_t room)
{
    return convert("UTF-8", "UTF-16LE", units, 2 * count, text, room);
}

void host_use_utf8(bool on)
{
    locale_t utf8 = on ? newlocale(LC_CTYPE_MASK, UTF8_LOCALE, (locale_t)0) : (locale_t)0;
    locale_t before = uselocale(utf8 ? utf8 : LC_GLOBAL_LOCALE);
    if (before != LC_GLOBAL_LOCALE)
        freelocale(before);
}

bool host_name_matches(const char *name, const char *pattern)
{
    return fnmatch(pattern, name, FNM_CASEFOLD | FNM_NOESCAPE) == 0;
}

bool text_stream_open(TextStream *stream)
{
    *stream = (TextStream){0};
    stream->file = open_memstream(&stream->text, &stream->size);
    return stream->file;
}

bool text_stream_close(TextStream *stream)
{
    return fclose(stream->file) == 0;
}
