#include "base/prose.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/alloc.h"

enum { COLUMNS = 80, LABEL_COLUMNS = 14, TEXT_COLUMNS = COLUMNS - LABEL_COLUMNS - 1 };

static void print_paragraph(void *out, const char *label, const char *paragraph)
{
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

Paragraphs paragraphs_printer(FILE *out)
{
    return (Paragraphs){print_paragraph, out};
}

PRINTF_LIKE(3, 0)
static void add_paragraph(Paragraphs to, const char *label, const char *format, va_list arguments)
{
    char paragraph[2048];
    vsnprintf(paragraph, sizeof paragraph, format, arguments);
    if (*paragraph)
        to.add(to.user, label, paragraph);
}

void prose_add(const Paragraphs *to, const char *label, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_paragraph(*to, label, format, arguments);
    va_end(arguments);
}

void prose_print(FILE *out, const char *label, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_paragraph(paragraphs_printer(out), label, format, arguments);
    va_end(arguments);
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

/* Up to and with the next ": ", which ends a file's name or a cause. */
static size_t part_length(const char *text)
{
    const char *colon = strstr(text, ": ");
    return colon ? (size_t)(colon - text) + 2 : strlen(text);
}

static size_t length_with_parts_up_to(const char *text, size_t longest)
{
    size_t total = 0;
    for (size_t length; (length = part_length(text)); text += length)
        total += MIN(length, longest);
    return total;
}

void format_message(char *message, size_t room, const char *format, va_list arguments)
{
    enum { SHORTEST_PART = 40 };
    static const char gap[] = "...";
    char *whole = NULL, *fitted = alloc_string("");
    alloc_append_list(&whole, format, arguments);
    size_t longest = room - 1;
    while (longest > SHORTEST_PART && length_with_parts_up_to(whole, longest) >= room)
        longest -= longest / 16;

    const char *part = whole;
    for (size_t length; strlen(fitted) < room && (length = part_length(part)); part += length) {
        int half = (int)(longest - strlen(gap)) / 2;
        if (length <= longest)
            alloc_append(&fitted, "%.*s", (int)length, part);
        else
            alloc_append(&fitted, "%.*s%s%.*s", half, part, gap, half, part + length - half);
    }
    snprintf(message, room, "%s", fitted);
    keep_printable(message);
    free(fitted);
    free(whole);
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
