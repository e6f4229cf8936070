/* Exact timing's clock: the order in which the units take it, and the choice of a fast path. */
#include "sst/device.h"
#include "sst/fill_beats.h"

static unsigned need_met_by(unsigned tag)
{
    return tag == TAG_SERIAL_COLOR ? NEED_COLOR
           : tag == TAG_SERIAL_AUX ? NEED_AUX
           : tag == TAG_LFB_READ   ? NEED_LFB
                                   : 0;
}

/* The plain path. */
static ALWAYS_INLINE void clock_units(Sst *sst, SstTick *tick, bool streaming)
{
    Fbi *fbi = &sst->fbi;
    /* These two are decided at the start of the clock: what leaves in it makes no room. */
    bool rob_has_room = queue_level(&sst->tmu.rob) < sst->tmu.rob_slots;
    bool flushed = combiner_empty(&fbi->combiners[BUFFER_COLOR]) &&
                   combiner_empty(&fbi->combiners[BUFFER_AUX]);

    unsigned arrived = arbiter_receive(&sst->arbiter, tick);
    if (streaming)
        fbi_stream_join(fbi, tick);
    arbiter_send(&sst->arbiter, tick);
    tmu_clock(&sst->tmu, tick);
    if (streaming)
        fbi_stream_advance(fbi, tick, rob_has_room);
    else
        fbi_controller_clock(fbi, tick, flushed, need_met_by(arrived));
    arbiter_deliver(&sst->arbiter, arrived);
    tick_reached(tick, ddr_next_event(sst->ddr));
    if (tick->observers && sst->ddr->burst.beats) /* each beat is an event */
        tick_changed(tick);
}

/* Also stops when the FBI starts or stops streaming, so that the path can be chosen again. */
static ALWAYS_INLINE Clock run_clocks(Sst *sst, SstTick tick, Clock until, bool streaming)
{
    const bool every_clock = sst->config.plain;
    const bool tmu_alone = sst->fbi.phase == FBI_IDLE;
    for (;;) {
        if (!streaming && !every_clock && !tick.observers && sst->fbi.phase == FBI_FILL)
            tick.now = fill_beats(&sst->fbi, &sst->arbiter, &sst->stages, tick.now, until);
        Clock from = tick.now;
        tick.wake = every_clock ? tick.now + 1 : until;
        tick.reasons = 0;
        clock_units(sst, &tick, streaming);
        stages_count_pipeline(&sst->stages, tick.reasons, tick.wake - tick.now);
        sst->stages.pipeline = tick.reasons;
        tick.now = tick.wake;
        if (tick.now >= until || fbi_streaming(&sst->fbi) != streaming ||
            (tmu_alone ? tmu_idle(&sst->tmu) : sst->fbi.phase == FBI_IDLE))
            return tick.now;
        /* The caller reports the last interval. */
        if (tick.observers && tick.observers->intervals.interval)
            device_report_interval(sst, from, tick.now);
    }
}

/* The loop is compiled for each of these cases, which drops the tests that they decide. */
static FLATTEN NEVER_INLINE Clock run_plain(Sst *sst, Clock from, Clock until, Observers *observers)
{
    bool streaming = fbi_streaming(&sst->fbi);
    if (observers)
        return streaming ? run_clocks(sst, (SstTick){from, .observers = observers}, until, true)
                         : run_clocks(sst, (SstTick){from, .observers = observers}, until, false);
    return streaming ? run_clocks(sst, (SstTick){.now = from}, until, true)
                     : run_clocks(sst, (SstTick){.now = from}, until, false);
}

/* If the schedule gives its triangle up, the plain path takes the remaining clocks. */
static Clock run_schedule(Sst *sst, Clock until)
{
    Clock reached = schedule_run(&sst->schedule, until);
    return reached < until && fbi_streaming(&sst->fbi) ? run_plain(sst, reached, until, NULL)
                                                       : reached;
}

void pipeline_catch_up(Sst *sst, Clock until)
{
    if (!sst->schedule.in_use)
        return;
    sst->frontend.quiet.until = 0; /* it rests on the schedule, which may end here */
    run_schedule(sst, until);
    scanout_run(&sst->scanout, until);
}

/*
 * The front end sees nothing of a triangle but its end. So up to the earliest clock in which a
 * scheduled triangle can end, this returns at once, and the work is put off.
 */
Clock pipeline_run(Sst *sst, Clock from, Clock until)
{
    Schedule *schedule = &sst->schedule;
    Observers *all = &sst->observers;
    bool observed = ((all->observer.event || observers_watch_pixels(all)) && !all->front_only) ||
                    all->intervals.interval;
    if (observed || sst->config.plain) {
        pipeline_catch_up(sst, from);
        schedule_end(schedule);
    } else if (schedule->in_use ||
               (!video_swap_pending(&sst->video) && schedule_begin(schedule, from))) {
        return until <= schedule->streams_until ? until : run_schedule(sst, until);
    }
    return run_plain(sst, from, until, observed ? all : NULL);
}
