/* A fastfill's clocks, one by one or a beat's worth at a time. */
#pragma once

#include "sst/arbiter.h"

/* Of the next pixel. */
static ALWAYS_INLINE uint32_t fill_next_address(const Fbi *fbi, BufferKind kind, unsigned displayed)
{
    return fill_address(&fbi->fill, &fbi->draw.surface, kind, displayed, fbi->y) + 2 * fbi->x;
}

static ALWAYS_INLINE void fill_move_on(Fbi *fbi, DrawState *state, int pixels)
{
    state->counts[COUNT_OUT] += pixels;
    fbi->x += pixels;
    if (fbi->fill.columns.first + fbi->x > fbi->fill.columns.last) {
        fbi->x = 0;
        if (++fbi->y >= (int)fbi->fill.rows)
            fbi->phase = FBI_FLUSH;
    }
}

/* A pixel takes a clock for its colour, written or not, and another if its aux is written. */
static ALWAYS_INLINE void fill_clock(Fbi *fbi, const FbiSurroundings *around, Tick *tick)
{
    const Fill *area = &fbi->fill;
    BufferKind kind = fbi->serial.step ? BUFFER_AUX : BUFFER_COLOR;
    uint32_t address = fill_next_address(fbi, kind, around->displayed);
    uint16_t value = fill_pattern(area, kind, fbi->y)[fbi->x % DITHER_SIDE];
    if (area->writes[kind] && !fbi_write_pixel(fbi, tick, kind, address, value)) {
        tick_note(tick, SST_STAGE_WALKER, SST_WRITE_BACKPRESSURE);
        return;
    }
    tick_worked(tick, SST_STAGE_WALKER);

    fbi->serial.step = kind == BUFFER_COLOR && area->writes[BUFFER_AUX];
    if (!fbi->serial.step)
        fill_move_on(fbi, around->state, 1);
}

/*
 * Carries out whole beats, for as long as nothing can disturb their rhythm, and returns the first
 * clock after them. It leaves the last clock before `until`, and the fill's last, to fill_clock().
 */
Clock fill_beats(Sst *sst, Clock now, Clock until);
