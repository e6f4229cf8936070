/* The saved state. What a guest can see comes first, and the timing of the pipeline after it. */
#include "sst/device.h"
#include "sst/fast/render.h"

/* More than the slowest work takes. Only a damaged state gets there. */
#define MAX_DRAIN_CLK (UINT64_C(1) << 33)

enum { MAX_DRAINED_CANDIDATES = 1 << 19 }; /* more than the largest screen */

static bool read_fits(Sst *sst, const DdrRead *read)
{
    unsigned beats = arbiter_fills(&sst->arbiter, read->tag) ? LINE_BEATS : 1;
    return read->beats == beats && read->address < FBI_ADDRESSES &&
           read->address % (beats * DDR_BEAT_BYTES) == 0;
}

/* No parameters put an event FAR_CLK ahead, but a drain may have run the DDR to `busy_until`. */
static bool is_soon(const Sst *sst, Clock clock)
{
    enum { FAR_CLK = 1 << 20 };
    return clock < MAX(sst->now, sst->busy_until) + FAR_CLK;
}

static void check_ddr(Sst *sst, State *state)
{
    const Ddr *ddr = sst->ddr;
    for (unsigned i = 0; i < ddr->waiting_count; i++)
        state_require(state, read_fits(sst, &ddr->waiting[i]) && is_soon(sst, ddr->waiting[i].due),
                      "ddr.waiting");
    for (unsigned i = 0; i < DDR_MAX_WRITES; i++)
        state_require(state, is_soon(sst, ddr->write_gone[i]), "ddr.write_gone");
    state_require(state,
                  !ddr->burst.beats || (read_fits(sst, &ddr->burst) && ddr->burst.due < sst->now),
                  "ddr.burst");
}

static void serialize_timing(Sst *sst, State *state)
{
    state_enter(state, "timing");
    STATE_VALUE(state, "kind", sst->config.timing);
    state_require(state, sst->config.timing <= TIMING_FAST, "kind");
    params_serialize(sst_params, &sst->config.params, state);
    params_serialize(ddr_params, &sst->ddr->params, state);
    if (state_loading(state))
        device_configure(sst);

    STATE_FIELD(state, sst, busy_until);
    STATE_FIELD(state, sst, spare_cycles);
    STATE_FIELD(state, sst, fbi_working);
    stages_serialize(&sst->stages, state);
    arbiter_serialize(&sst->arbiter, state);
    scanout_serialize(&sst->scanout, state);
    ddr_serialize(sst->ddr, state);
    tmu_serialize(&sst->tmu, state);
    fbi_serialize(&sst->fbi, state);
    check_ddr(sst, state);
    state_require(state, sst->scanout.next >= sst->now, "scanout.next");
    state_leave(state);
}

/*
 * A triangle far larger than the screen would take the host seconds, clock for clock, and nothing
 * can interrupt a drain. This ends such a triangle with the current row, so that fast timing's
 * code can draw the rest, and returns whether it did.
 */
static bool cut_huge_triangle(Fbi *fbi)
{
    Triangle *triangle = &fbi->draw.triangle;
    if (fbi->phase == FBI_IDLE || fbi->phase == FBI_FLUSH || !access_is_triangle(&fbi->access))
        return false;
    int y =
        fbi->phase == FBI_SETUP ? triangle->rows.first : MAX(fbi->walker.y, triangle->rows.first);
    if ((triangle->rows.last - y) * span_length(triangle->columns) <= MAX_DRAINED_CANDIDATES)
        return false;
    triangle->rows.last = y;
    return true;
}

/*
 * The units finish their work ahead of time, as they were configured when it began, and then stay
 * busy until the clock at which they did so. The front end keeps what it holds.
 */
static void drain(Sst *sst, State *state)
{
    StageCounters stages = sst->stages;
    SstObserver observer = sst->observers.observer;
    sst->observers.observer = (SstObserver){0};
    scanout_stop(&sst->scanout);

    bool was_cut = cut_huge_triangle(&sst->fbi);
    Clock clock = sst->now, limit = sst->now + MAX_DRAIN_CLK;
    while (!pipeline_idle(sst) && clock < limit)
        clock = pipeline_run(sst, clock, limit);
    schedule_end(&sst->schedule);
    state_require(state, pipeline_idle(sst), "timing, which never comes to rest");
    if (was_cut) {
        const Fbi *fbi = &sst->fbi;
        RenderJob job = {JOB_COMMAND, &fbi->access, &fbi->registers, &sst->draw,
                         sst->video.displayed};
        clock += fast_triangle(sst->raster, &job, fbi->draw.triangle.rows.last + 1);
        device_sync(sst);
    }
    sst->busy_until = MAX(sst->busy_until, clock);

    sst->stages = stages;
    sst->observers.observer = observer;
}

void sst_serialize(Sst *sst, State *state)
{
    const SstConfig wanted = sst->config;
    const DdrParams wanted_ddr = sst->ddr->params;
    device_sync(sst);
    if (state_loading(state)) {
        schedule_end(&sst->schedule);
        rasterizer_forget_memory(sst->raster);
    }
    STATE_FIELD(state, sst, now);
    frontend_serialize(&sst->frontend, state);
    video_serialize(&sst->video, &sst->frontend.registers, state);
    draw_state_serialize(&sst->draw, state);
    serialize_timing(sst, state);
    frontend_set_straps(&sst->frontend, sst_straps_of(&wanted.card, wanted.rules));

    Error error;
    bool same = sst->config.timing == wanted.timing &&
                memcmp(&sst->config.params, &wanted.params, sizeof wanted.params) == 0 &&
                memcmp(&sst->ddr->params, &wanted_ddr, sizeof wanted_ddr) == 0;
    if (!state_ok(state, &error) || same)
        return;
    drain(sst, state);
    sst->config = wanted;
    sst->ddr->params = wanted_ddr;
    device_configure(sst);
    log_line(sst->log, "voodoo: the state was saved with other timing or parameters, so the "
                       "pipeline has drained and its caches start cold");
}
