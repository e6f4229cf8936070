/* Heat maps: where on the screen triangles' pixels were drawn, missed a cache and stalled. */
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
    unsigned rows; /* rows in use */
    uint64_t cells[HEAT_CELLS][HEAT_CELLS][HEAT_KINDS];
} HeatMap;

/* The screen cell of each pixel in the pipeline. It starts zeroed. */
typedef struct PixelsInFlight {
    struct {
        uint32_t number;
        uint8_t column, row;
        bool on_screen;
    } pixels[512];
} PixelsInFlight;

void profile_heat_add_span(HeatMap *map, PixelsInFlight *flight, const ProfileSpan *span);
void profile_heat_add_map(HeatMap *to, const HeatMap *more);
void profile_heat_clear(HeatMap *map);

const char *profile_heat_name(HeatKind kind);
