/* How a block hands named values to a view, which may be text or JSON. */
#pragma once

#include "base/prose.h"

typedef enum {
    PROPERTY_FLAG,
    PROPERTY_NUMBER,
    PROPERTY_HEX,   /* an address or a pattern of bits */
    PROPERTY_COLOR, /* 32 bits of alpha, red, green and blue */
    PROPERTY_WORDS,
} PropertyKind;

/* Its strings last only for the call. */
typedef struct Property {
    const char *group, *name;
    PropertyKind kind;
    double number;
    const char *words;
} Property;

typedef struct Properties {
    void (*sink)(void *user, const Property *property);
    void *user;
    Phrase group; /* of those that follow */
} Properties;

void properties_begin(Properties *to, const char *group, ...) PRINTF_LIKE(2, 3);
void put_property(const Properties *to, const char *name, PropertyKind kind, double number);
void put_words(const Properties *to, const char *name, const char *words);

/* "name=value". A flag is its bare name, or empty unless it is set. */
Phrase property_text(const Property *property);

/* Prints a paragraph of those for each group. */
typedef struct PropertyPrinter {
    Properties properties;
    FILE *out;
    Phrase label;
    char *paragraph;
} PropertyPrinter;

Properties *property_printer_open(PropertyPrinter *printer, FILE *out);
void property_printer_close(PropertyPrinter *printer);
