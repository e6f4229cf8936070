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

/* The bytes of the printable character that starts here, or 0. */
static size_t printable_bytes(const uint8_t *text)
{
    /* Past the control characters, and the codes that a shorter form can hold. */
    static const uint32_t least[] = {0, ' ', 0xA0, 0x800, 0x10000};
    if (*text < 0x80)
        return *text >= least[1] && *text != 0x7F;
    size_t length = *text < 0xC0 || *text >= 0xF8 ? 0 : 2 + (*text >= 0xE0) + (*text >= 0xF0);
    uint32_t code = *text & 0x7F >> length;
    for (size_t i = 1; i < length; i++) {
        if (bits(text[i], 7, 6) != 2)
            return 0;
        code = code << 6 | bits(text[i], 5, 0);
    }
    bool is_character =
        code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF) && code != 0xFFFE && code != 0xFFFF;
    return is_character && code >= least[length] ? length : 0;
}

void keep_printable(char *text)
{
    while (*text) {
        size_t length = printable_bytes((uint8_t *)text);
        if (!length)
            *text = '?';
        text += MAX(length, 1);
    }
}
