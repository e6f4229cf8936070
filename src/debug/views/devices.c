#include "debug/views/devices.h"

#include <inttypes.h>

enum { MOST_VALUES = 128, COLUMNS = 80, INDENT = 2 };

typedef struct FieldPrinter {
    const char *wanted;
    FILE *out;
    Phrase section;
    int column;
} FieldPrinter;

/* A word that would not fit begins a new line. */
static void put(FieldPrinter *printer, const char *word)
{
    if (printer->column + 1 + (int)strlen(word) > COLUMNS)
        printer->column = fprintf(printer->out, "\n%*s", INDENT - 1, "") - 1;
    printer->column += fprintf(printer->out, " %s", word);
}

static void print_field(void *user, const StateField *field)
{
    FieldPrinter *printer = user;
    const char *dot = strrchr(field->name, '.');
    if (!dot || strncmp(field->name, printer->wanted, strlen(printer->wanted)) != 0)
        return;
    Phrase section = phrase("%.*s", (int)(dot - field->name), field->name);
    if (strcmp(section.text, printer->section.text) != 0) {
        fprintf(printer->out, "%s%s", *printer->section.text ? "\n" : "", section.text);
        printer->section = section;
        printer->column = COLUMNS;
    }
    if (field->count > MOST_VALUES) {
        put(printer, phrase("%s=(%zu values)", dot + 1, field->count).text);
        return;
    }
    bool many = field->count > 1;
    for (size_t i = 0; i < field->count; i++) {
        uint64_t value = 0;
        memcpy(&value, field->first + i * field->stride, field->width);
        Phrase word = i ? (Phrase){""} : phrase("%s=%s", dot + 1, many ? "[" : "");
        if (value == CLOCK_NEVER)
            phrase_add(&word, "never");
        else
            phrase_add(&word, "%0*" PRIX64, many && field->width == 1 ? 2 : 1, value);
        phrase_add(&word, "%s", many && i + 1 == field->count ? "]" : "");
        put(printer, word.text);
    }
}

void view_device(Target *target, const char *section, FILE *out)
{
    FieldPrinter printer = {section, out, {""}, 0};
    State *visitor = state_create_visitor(print_field, &printer);
    target_serialize(target, visitor);
    state_destroy(visitor);
    fputs(*printer.section.text ? "\n" : "It is not attached.\n", out);
}
