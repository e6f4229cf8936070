/* The TMU's clocks from a miss until it is calm again, on rows instead of tokens. */
#pragma once

#include "sst/timetable/due.h"

static ALWAYS_INLINE void plan_tmu(Sst *sst, Time now)
{
    Timetable *table = &sst->timetable;
    table->tmu_due = sst->tmu.stirred ? now + 1 : forecast_next_look_up(table);
}

/* Unless a fill waits for the join, nothing comes of it until it retires, and more may gather. */
static ALWAYS_INLINE void read_texels(Timetable *table, ptrdiff_t row, Time now)
{
    Time joins = table->at[STOP_TEXEL][row] = now + TMU_BACK_CLK;
    if (row == table->joined)
        table->forecast_due =
            MIN(table->forecast_due, joins + (any_unfetched(table) ? 0 : PIXEL_PIPELINE_CLK - 1));
}

/* tmu_replay() */
static ALWAYS_INLINE TmuClaims replay(Sst *sst, Time now)
{
    Timetable *table = &sst->timetable;
    Tmu *tmu = &sst->tmu;
    ptrdiff_t row = table->replay[queue_head(&tmu->replays)];
    TexelLines lines = forecast_lines(table, row);
    bool missing = !texture_cache_hits(&tmu->cache, lines);
    bool unserved = table->at[STOP_TEXEL][row] == NOT_YET;
    TmuClaims claims = {false, missing ? texture_cache_wanted(&tmu->cache, lines) : TAG_EMPTY};
    if (!unserved || !missing) {
        claims.read = unserved;
        queue_pop(&tmu->replays, clock_of(table, now));
        tmu->stirred = true;
    } else if (queue_level(&tmu->replays) >= 2) {
        row = table->replay[(tmu->replays.out + 1) % MAX_TOKENS];
        claims.read = (table->at[STOP_TEXEL][row] == NOT_YET) &
                      texture_cache_hits(&tmu->cache, forecast_lines(table, row));
    }
    if (claims.read) {
        read_texels(table, row, now);
        tmu->replayed++;
    }
    return claims;
}

/* tmu_look_up(). Returns whether it took the sample. */
static ALWAYS_INLINE bool look_up(Sst *sst, Time now, TmuClaims *claims)
{
    Timetable *table = &sst->timetable;
    Tmu *tmu = &sst->tmu;
    TexelLines lines = forecast_lines(table, table->looked);
    if (texture_cache_hits(&tmu->cache, lines)) {
        if (claims->read)
            return false;
        read_texels(table, table->looked, now);
    } else {
        if (claims->fill == TAG_EMPTY)
            claims->fill = texture_cache_wanted(&tmu->cache, lines);
        table->replay[queue_push(&tmu->replays, clock_of(table, now))] = (int16_t)table->looked;
        tmu->stirred |= queue_level(&tmu->replays) <= 2;
    }
    table->at[STOP_LOOK_UP][table->looked++] = now;
    return true;
}

/* tmu_clock(). An untextured triangle can inherit a prefetch. */
static ALWAYS_INLINE void clock_tmu(Sst *sst, Time now)
{
    Timetable *table = &sst->timetable;
    Tmu *tmu = &sst->tmu;
    bool retry = tmu->stirred, waiting = !queue_empty(&tmu->replays);
    tmu->stirred = false;
    TmuClaims claims = {false, TAG_EMPTY};
    if (retry && waiting)
        claims = replay(sst, now);
    bool looks = forecast_next_look_up(table) <= now && look_up(sst, now, &claims);

    if (claims.fill != TAG_EMPTY)
        texture_cache_demand(&tmu->cache, clock_of(table, now), claims.fill);
    if (claims.fill != TAG_EMPTY ||
        (retry && texture_cache_prefetch(&tmu->cache, clock_of(table, now)))) {
        tmu->stirred = true;
        table->asking |= tmu->cache.fills.unsent != 0;
    }

    /* The rows tell the look-ups. While any wait, every one of them comes through here. */
    Doings *doings = &table->texture;
    bool works = looks || claims.read;
    doings->clocks[SST_WORKING] += works && !looks;
    if (waiting)
        doings->clocks[SST_TEXTURE_MISS] += now - MAX(doings->latest + 1, table->counted) + !works;
    note(doings, now, works ? SST_WORKING : waiting ? SST_TEXTURE_MISS : SST_IDLE);

    if (forecast_tmu_is_calm(tmu))
        table->forecast_due = now;
    plan_tmu(sst, now);
}
