/* A fastfill's clocks. */
#pragma once

#include "sst/fbi/fbi.h"

/* A pixel takes a clock for its colour, written or not, and another if its aux is written. */
static ALWAYS_INLINE void fill_clock(Fbi *fbi, const FbiSurroundings *around, Tick *tick)
{
    const Fill *area = &fbi->fill;
    BufferKind kind = fbi->serial.step ? BUFFER_AUX : BUFFER_COLOR;
    uint32_t address =
        fill_address(area, &fbi->draw.surface, kind, around->displayed, fbi->y) + 2 * fbi->x;
    uint16_t value = fill_pattern(area, kind, fbi->y)[fbi->x % DITHER_SIDE];
    if (area->writes[kind] && !fbi_write_pixel(fbi, tick, kind, address, value)) {
        tick_note(tick, SST_STAGE_WALKER, SST_WRITE_BACKPRESSURE);
        return;
    }
    tick_worked(tick, SST_STAGE_WALKER);

    fbi->serial.step = kind == BUFFER_COLOR && area->writes[BUFFER_AUX];
    if (fbi->serial.step)
        return;
    around->state->counts[COUNT_OUT]++;
    if (area->columns.first + ++fbi->x > area->columns.last) {
        fbi->x = 0;
        if (++fbi->y >= (int)area->rows)
            fbi->phase = FBI_FLUSH;
    }
}
