#include "base/prose.h"

#include <inttypes.h>
#include <stdarg.h>

enum { COLUMNS = 80, LABEL_COLUMNS = 14, TEXT_COLUMNS = COLUMNS - LABEL_COLUMNS - 1 };

void prose(FILE *out, const char *label, const char *format, ...)
{
    char paragraph[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(paragraph, sizeof paragraph, format, arguments);
    va_end(arguments);

    for (const char *rest = paragraph; *rest; label = "") {
        size_t length = strlen(rest);
        if (length > TEXT_COLUMNS) {
            const char *blank = memrchr(rest, ' ', TEXT_COLUMNS + 1);
            length = blank ? (size_t)(blank - rest) : strcspn(rest, " ");
        }
        fprintf(out, "%-*s %.*s\n", LABEL_COLUMNS, label, (int)length, rest);
        rest += length + strspn(rest + length, " ");
    }
}

Phrase phrase(const char *format, ...)
{
    Phrase result;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

void phrase_add(Phrase *phrase, const char *format, ...)
{
    size_t length = strlen(phrase->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(phrase->text + length, sizeof phrase->text - length, format, arguments);
    va_end(arguments);
}

Phrase phrase_count(uint64_t count, const char *noun)
{
    return phrase("%" PRIu64 " %s%s", count, noun, count == 1 ? "" : "s");
}
