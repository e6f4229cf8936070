/* A wire from one block to another. The machine connects it, so neither knows the other. */
#pragma once

#include <stdbool.h>

typedef struct Line {
    void (*set)(void *context, unsigned pin, bool level); /* NULL when not connected */
    void *context;
    unsigned pin;
} Line;

static inline void line_set(const Line *line, bool level)
{
    if (line->set)
        line->set(line->context, line->pin, level);
}
