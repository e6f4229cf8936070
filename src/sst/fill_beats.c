/*
 * The fast path for fastfills: a whole beat of eight pixels at a time, in place of the controller's
 * one pixel a clock.
 *
 * A beat takes 8 clocks, or 16 with the aux buffer. Its line closes in the last of them, and is
 * sent in the first clock of the next beat. With both buffers, the colour line closes a clock
 * before the aux line, so it is sent in the beat's last clock.
 */
#include "sst/fill_beats.h"

/* Whether the combiners are as that pattern leaves them between beats, and nothing else is busy. */
static bool is_between_beats(const Fbi *fbi, const Arbiter *arbiter)
{
    const WriteCombiner *color = &fbi->combiners[BUFFER_COLOR], *aux = &fbi->combiners[BUFFER_AUX];
    const WriteCombiner *sent_already = fbi->fill.writes[BUFFER_AUX] ? color : aux;
    return (fbi->fill.columns.first + fbi->walker.x) % BEAT_PIXELS == 0 && !color->open.present &&
           !aux->open.present && !sent_already->slot.present && !fbi->serial.step &&
           arbiter->held == CLIENT_NONE && tmu_idle(fbi->ports.tmu) &&
           !fbi->ports.tmu->cache.retry && ddr_next_event(arbiter->ports.ddr) == CLOCK_NEVER;
}

/* Returns the number of lines sent. */
static ALWAYS_INLINE unsigned send_slot(Arbiter *arbiter, Clock now, WriteCombiner *combiner)
{
    if (!combiner->slot.present)
        return 0;
    arbiter_send_uncontested(arbiter, now, combiner);
    return 1;
}

static ALWAYS_INLINE void close_line(Fbi *fbi, BufferKind kind, PixelLine line, int pixels_on)
{
    if (!fbi->fill.writes[kind])
        return;
    line.address += 2 * pixels_on;
    if (line_buffer_has(&fbi->serial.lines[kind], line.address))
        memcpy(fbi->serial.lines[kind].bytes, line.pixels, sizeof line.pixels);
    combiner_close(&fbi->combiners[kind], &line);
    fbi->combiners[kind].updates += BEAT_PIXELS;
}

static PixelLine next_line(const Fbi *fbi, BufferKind kind)
{
    const uint16_t *pattern = fill_pattern(&fbi->fill, kind, fbi->walker.y);
    PixelLine line = {fbi_fill_address(fbi, kind), ALL_BEAT_PIXELS, {0}};
    for (unsigned pixel = 0; pixel < BEAT_PIXELS; pixel++)
        line.pixels[pixel] = pattern[(fbi->walker.x + pixel) % DITHER_SIDE];
    return line;
}

FLATTEN NEVER_INLINE Clock fill_beats(Fbi *fbi, Arbiter *arbiter, StageCounters *stages, Clock now,
                                      Clock until)
{
    const Fill *fill = &fbi->fill;
    const bool with_aux = fill->writes[BUFFER_AUX];
    const unsigned beat_clk = BEAT_PIXELS << with_aux;
    Clock from = now, sends = 0;
    for (int pixels = 1; pixels && is_between_beats(fbi, arbiter);) {
        bool is_last_row = fbi->walker.y + 1 >= (int)fill->rows;
        int left = span_length(fill->columns) - fbi->walker.x - is_last_row;
        PixelLine color = next_line(fbi, BUFFER_COLOR), aux = next_line(fbi, BUFFER_AUX);
        for (pixels = 0; pixels + BEAT_PIXELS <= left; pixels += BEAT_PIXELS) {
            if (now + beat_clk >= until || !ddr_can_write(arbiter->ports.ddr, now, BUFFER_KINDS))
                break;
            sends += send_slot(arbiter, now, &fbi->combiners[with_aux ? BUFFER_AUX : BUFFER_COLOR]);
            now += beat_clk;
            close_line(fbi, BUFFER_COLOR, color, pixels);
            close_line(fbi, BUFFER_AUX, aux, pixels);
            if (with_aux)
                sends += send_slot(arbiter, now - 1, &fbi->combiners[BUFFER_COLOR]);
        }
        fbi_fill_advance(fbi, pixels);
    }
    stages_count_pipeline(stages, reason_set(SST_STAGE_WALKER, SST_WORKING), now - from);
    stages_charge(stages->clocks, SST_STAGE_MEMORY, SST_WORKING, sends);
    return now;
}
