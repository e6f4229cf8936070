#include "base/properties.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/alloc.h"

void properties_begin(Properties *to, const char *group, ...)
{
    va_list arguments;
    va_start(arguments, group);
    vsnprintf(to->group.text, sizeof to->group.text, group, arguments);
    va_end(arguments);
}

void put_property(const Properties *to, const char *name, PropertyKind kind, double number)
{
    to->sink(to->user, &(Property){to->group.text, name, kind, number, NULL});
}

void put_words(const Properties *to, const char *name, const char *words)
{
    to->sink(to->user, &(Property){to->group.text, name, PROPERTY_WORDS, 0, words});
}

static Phrase color_text(uint32_t argb)
{
    return phrase("(%u,%u,%u,%u)", (uint8_t)(argb >> 16), (uint8_t)(argb >> 8), (uint8_t)argb,
                  (uint8_t)(argb >> 24));
}

Phrase property_text(const Property *property)
{
    const char *name = property->name;
    double number = property->number;
    switch (property->kind) {
    case PROPERTY_FLAG: return phrase("%s", number != 0 ? name : "");
    case PROPERTY_NUMBER:
        return phrase(number == (double)(int64_t)number ? "%s=%.0f" : "%s=%.8g", name, number);
    case PROPERTY_HEX: return phrase("%s=0x%" PRIX64, name, (uint64_t)number);
    case PROPERTY_COLOR: return phrase("%s=%s", name, color_text((uint32_t)number).text);
    default: return phrase("%s=%s", name, property->words);
    }
}

void property_printer_close(PropertyPrinter *printer)
{
    if (printer->paragraph)
        prose(printer->out, printer->label.text, "%s",
              *printer->paragraph ? printer->paragraph + 1 : "-");
    free(printer->paragraph);
    printer->paragraph = NULL;
}

static void print_property(void *user, const Property *property)
{
    PropertyPrinter *printer = user;
    if (strcmp(printer->label.text, property->group) != 0)
        property_printer_close(printer);
    printer->label = phrase("%s", property->group);
    Phrase text = property_text(property);
    alloc_append(&printer->paragraph, "%s%s", *text.text ? " " : "", text.text);
}

Properties *property_printer_open(PropertyPrinter *printer, FILE *out)
{
    *printer = (PropertyPrinter){{.sink = print_property, .user = printer}, .out = out};
    return &printer->properties;
}
