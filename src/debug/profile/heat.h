/* Where on the screen the streamed pixels lay, missed and stalled. */
#pragma once

#include "debug/profile/span.h"

enum { HEAT_CELL_SIDE = 4, HEAT_CELLS = 1024 / HEAT_CELL_SIDE };

typedef enum {
    HEAT_STALLS, /* each clock goes to the pixel that is waited for */
    HEAT_TEXTURE_MISSES,
    HEAT_BUFFER_MISSES,
    HEAT_REQUESTS, /* to the DDR; each goes to the pixel that was issued last */
    HEAT_PIXELS,
    HEAT_KINDS
} HeatKind;

typedef struct HeatMap {
    unsigned rows; /* those after them are empty */
    uint64_t cells[HEAT_CELLS][HEAT_CELLS][HEAT_KINDS];
} HeatMap;

/* The places of the pixels in flight. Zeroed, it knows none. */
typedef struct Flight {
    struct {
        uint32_t number;
        uint8_t column, row;
        bool on_screen;
    } pixels[512];
} Flight;

void heat_add_span(HeatMap *map, Flight *flight, const Span *span);
void heat_add_map(HeatMap *to, const HeatMap *more);
void heat_clear(HeatMap *map);

const char *heat_name(HeatKind kind);
