#include "debug/profile/heat.h"

static void note_issue(PixelsInFlight *flight, uint32_t number, const VoodooSpan *voodoo)
{
    unsigned column = (unsigned)voodoo->x / HEAT_CELL_SIDE;
    unsigned row = (unsigned)voodoo->y / HEAT_CELL_SIDE;
    size_t place = number % COUNT_OF(flight->pixels);
    flight->pixels[place].number = number;
    flight->pixels[place].column = (uint8_t)column;
    flight->pixels[place].row = (uint8_t)row;
    flight->pixels[place].on_screen = MAX(column, row) < HEAT_CELLS;
}

static void add(HeatMap *map, const PixelsInFlight *flight, uint32_t number, HeatKind kind,
                uint64_t amount)
{
    size_t place = number % COUNT_OF(flight->pixels);
    if (flight->pixels[place].number != number || !flight->pixels[place].on_screen)
        return;
    unsigned row = flight->pixels[place].row;
    map->cells[row][flight->pixels[place].column][kind] += amount;
    map->rows = MAX(map->rows, row + 1);
}

static uint32_t awaited_pixel(const ProfileSpan *span)
{
    const uint32_t *pixels = span->voodoo->interval.pixels;
    SstReason cause = (SstReason)span->cause;
    if (cause == SST_TEXTURE_MISS || cause == SST_COLOR_MISS || cause == SST_AUX_MISS)
        return pixels[SST_JOINED];
    return pixels[SST_RETIRED] - (pixels[SST_RETIRED] == pixels[SST_ISSUED]);
}

void profile_heat_add_span(HeatMap *map, PixelsInFlight *flight, const ProfileSpan *span)
{
    const SstInterval *interval = &span->voodoo->interval;
    if (interval->work != SST_WORK_STREAM)
        return;
    if (span_has_event(span, SST_EVENT_ISSUE)) {
        note_issue(flight, interval->pixels[SST_ISSUED] - 1, span->voodoo);
        add(map, flight, interval->pixels[SST_ISSUED] - 1, HEAT_PIXELS, 1);
    }
    if (span_has_event(span, SST_EVENT_TEXTURE_MISS))
        add(map, flight, interval->pixels[SST_LOOKED_UP] - 1, HEAT_TEXTURE_MISSES, 1);
    unsigned misses =
        span_has_event(span, SST_EVENT_COLOR_MISS) + span_has_event(span, SST_EVENT_AUX_MISS);
    if (misses)
        add(map, flight, interval->pixels[SST_DISPATCHED] - 1, HEAT_BUFFER_MISSES, misses);
    if (span_has_event(span, SST_EVENT_READ) || span_has_event(span, SST_EVENT_WRITE))
        add(map, flight, interval->pixels[SST_ISSUED] - 1, HEAT_REQUESTS, 1);
    if (cause_is_stall(span->cause))
        add(map, flight, awaited_pixel(span), HEAT_STALLS, span->clocks);
}

void profile_heat_add_map(HeatMap *to, const HeatMap *more)
{
    to->rows = MAX(to->rows, more->rows);
    for (unsigned row = 0; row < more->rows; row++)
        for (unsigned column = 0; column < HEAT_CELLS; column++)
            for (HeatKind kind = 0; kind < HEAT_KINDS; kind++)
                to->cells[row][column][kind] += more->cells[row][column][kind];
}

void profile_heat_clear(HeatMap *map)
{
    memset(map->cells, 0, map->rows * sizeof *map->cells);
    map->rows = 0;
}

const char *profile_heat_name(HeatKind kind)
{
    static const char *const names[HEAT_KINDS] = {"stalls", "texture_misses", "buffer_misses",
                                                  "requests", "pixels"};
    return names[kind];
}
