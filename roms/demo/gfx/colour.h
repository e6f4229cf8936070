/* A colour, with eight bits for each of its parts. */
#pragma once

#include <stdint.h>

typedef struct Colour {
    uint8_t r, g, b;
} Colour;
