#include "pc/text.h"

#include <stdarg.h>

#define SCREEN ((volatile uint16_t *)0xB8000)

static int append(Line *line, int length, char character)
{
    if (length < TEXT_COLUMNS)
        line->text[length++] = character;
    return length;
}

static int append_number(Line *line, int length, unsigned number, unsigned base, int width)
{
    if (number >= base)
        length = append_number(line, length, number / base, base, width - 1);
    else
        while (--width > 0)
            length = append(line, length, ' ');
    return append(line, length, "0123456789ABCDEF"[number % base]);
}

Line format(const char *pattern, ...)
{
    Line line;
    int length = 0;
    va_list arguments;
    va_start(arguments, pattern);
    for (const char *at = pattern; *at; at++) {
        if (*at != '%') {
            length = append(&line, length, *at);
        } else if (*++at == 's') {
            for (const char *text = va_arg(arguments, const char *); *text; text++)
                length = append(&line, length, *text);
        } else {
            int width = *at <= '9' ? *at++ - '0' : 0, base = *at == 'X' ? 16 : 10;
            length = append_number(&line, length, va_arg(arguments, unsigned), base, width);
        }
    }
    va_end(arguments);
    line.text[length] = '\0';
    return line;
}

void text_fill(int column, int row, int count, Ink ink, char character)
{
    for (int i = 0; i < count; i++)
        SCREEN[row * TEXT_COLUMNS + column + i] = ink << 8 | (uint8_t)character;
}

void text_print(int column, int row, Ink ink, const char *text)
{
    while (*text)
        text_fill(column++, row, 1, ink, *text++);
}
