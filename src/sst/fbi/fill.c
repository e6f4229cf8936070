/*
 * A fill's steady state. A beat takes 8 clocks, or 16 with aux, and completes a line in its last
 * one, which leaves in the first of the next beat. With both buffers, the colour line is complete a
 * clock sooner, and leaves in the last.
 */
#include "sst/fbi/fill.h"

static bool is_between_beats(const Sst *sst)
{
    const Fbi *fbi = &sst->fbi;
    const Combiner *color = &fbi->combiners[BUFFER_COLOR], *aux = &fbi->combiners[BUFFER_AUX];
    const Combiner *earlier = fbi->fill.writes[BUFFER_AUX] ? color : aux;
    return !color->open.present && !aux->open.present && !earlier->slot.present &&
           !fbi->serial.step && sst->arbiter.held == CLIENT_NONE && tmu_idle(&sst->tmu) &&
           !sst->tmu.stirred && ddr_next_event(&sst->ddr) == CLOCK_NEVER;
}

/* Returns the clocks for which memory works. */
static ALWAYS_INLINE unsigned send(Sst *sst, Clock now, Combiner *combiner)
{
    if (!combiner->slot.present)
        return 0;
    device_run_scanout(sst, now + 1);
    arbiter_send_line(sst, &(Tick){.now = now}, combiner);
    sst->arbiter.tmu_went_last = false;
    return 1;
}

static ALWAYS_INLINE void complete(Fbi *fbi, BufferKind kind, PixelLine *line)
{
    if (!fbi->fill.writes[kind])
        return;
    fbi->combiners[kind].slot = *line;
    fbi->combiners[kind].updates += BEAT_PIXELS;
    KeptLine *kept = &fbi->serial.kept[kind];
    if (kept_has(kept, line->address))
        memcpy(kept->bytes, line->pixels, sizeof kept->bytes);
    line->address += DDR_BEAT_BYTES;
}

static PixelLine next_line(const Sst *sst, BufferKind kind)
{
    const Fbi *fbi = &sst->fbi;
    PixelLine line = {fill_next_address(fbi, kind, sst->video.displayed), ALL_BEAT_PIXELS, {0}};
    for (unsigned pixel = 0; pixel < BEAT_PIXELS; pixel++)
        line.pixels[pixel] = fill_pattern(&fbi->fill, kind, fbi->y)[(fbi->x + pixel) % DITHER_SIDE];
    return line;
}

static Clock beats_in_row(Sst *sst, Clock now, Clock until)
{
    Fbi *fbi = &sst->fbi;
    const Fill *area = &fbi->fill;
    const bool with_aux = area->writes[BUFFER_AUX];
    const unsigned beat_clk = BEAT_PIXELS << with_aux;
    if ((area->columns.first + fbi->x) % BEAT_PIXELS || now + beat_clk >= until ||
        !is_between_beats(sst))
        return now;

    int pixels = 0, left = span_length(area->columns) - fbi->x - (fbi->y + 1 >= (int)area->rows);
    PixelLine color = next_line(sst, BUFFER_COLOR), aux = next_line(sst, BUFFER_AUX);
    Clock from = now, sends = 0;
    for (; pixels + BEAT_PIXELS <= left && now + beat_clk < until; pixels += BEAT_PIXELS) {
        if (!ddr_has_room_for_two(&sst->ddr, now))
            break;
        sends += send(sst, now, &fbi->combiners[with_aux ? BUFFER_AUX : BUFFER_COLOR]);
        now += beat_clk;
        complete(fbi, BUFFER_COLOR, &color);
        complete(fbi, BUFFER_AUX, &aux);
        if (with_aux)
            sends += send(sst, now - 1, &fbi->combiners[BUFFER_COLOR]);
    }
    fill_move_on(fbi, &sst->draw, pixels);
    ReasonSet walks = reason_set(SST_STAGE_WALKER, SST_WORKING);
    stages_count_pipeline(&sst->stages, walks, now - from - sends);
    stages_count_pipeline(&sst->stages, walks | reason_set(SST_STAGE_MEMORY, SST_WORKING), sends);
    return now;
}

Clock fill_beats(Sst *sst, Clock now, Clock until)
{
    for (;;) {
        Clock after = beats_in_row(sst, now, until);
        if (after == now)
            return now;
        now = after;
    }
}
