/* Exact timing's clock: the order in which the FBI, the TMU and the memory port take it. */
#include "sst/arbiter.h"
#include "sst/fbi/fill.h"
#include "sst/fbi/stream.h"

static ALWAYS_INLINE void begin(Tick *tick, Clock until)
{
    /* An observer gets the plain path, on which no clock is skipped. */
    tick->wake = tick->watch ? tick->now + 1 : until;
    tick->reasons = 0;
}

static ALWAYS_INLINE void end(Sst *sst, Tick *tick)
{
    stages_count_pipeline(&sst->stages, tick->reasons, tick->wake - tick->now);
    tick->now = tick->wake;
}

static ALWAYS_INLINE Clock leave(Sst *sst, const Tick *tick)
{
    sst->stages.pipeline = tick->reasons;
    return tick->now;
}

static FbiSurroundings surroundings_of(Sst *sst)
{
    return (FbiSurroundings){&sst->tmu, &sst->draw, &sst->frontend.read, sst->log,
                             sst->video.displayed};
}

static ALWAYS_INLINE Clock run_stream(Sst *sst, Clock from, Clock until, StreamRoute route,
                                      Watch *watch)
{
    Fbi *fbi = &sst->fbi;
    const FbiSurroundings around = surroundings_of(sst);
    Tick tick = {.now = from, .watch = watch};
    do {
        begin(&tick, until);
        bool rob_has_room = tmu_has_room(&sst->tmu);
        unsigned arrived = arbiter_receive(sst, &tick);
        stream_join(fbi, &sst->tmu, &tick, route);
        arbiter_send(sst, &tick);
        tmu_clock(&sst->tmu, &tick);
        stream_advance(fbi, &around, &tick, route, rob_has_room);
        arbiter_deliver(sst, &tick, arrived);
        end(sst, &tick);
    } while (tick.now < until && fbi_streaming(fbi));
    return leave(sst, &tick);
}

/* The loop is compiled once for each route, which leaves out the units that it does not use. */
static NEVER_INLINE Clock run_plain_stream(Sst *sst, Clock from, Clock until)
{
    switch (stream_route(&sst->fbi.draw.shade)) {
    case 0: return run_stream(sst, from, until, 0, NULL);
    case 1: return run_stream(sst, from, until, 1, NULL);
    case 2: return run_stream(sst, from, until, 2, NULL);
    case 3: return run_stream(sst, from, until, 3, NULL);
    case 4: return run_stream(sst, from, until, 4, NULL);
    case 5: return run_stream(sst, from, until, 5, NULL);
    case 6: return run_stream(sst, from, until, 6, NULL);
    default: return run_stream(sst, from, until, 7, NULL);
    }
}

static NEVER_INLINE Clock run_watched_stream(Sst *sst, Clock from, Clock until)
{
    return run_stream(sst, from, until, stream_route(&sst->fbi.draw.shade), &sst->watch);
}

static NEVER_INLINE Clock run_fill(Sst *sst, Clock from, Clock until, Watch *watch)
{
    const FbiSurroundings around = surroundings_of(sst);
    Tick tick = {.now = from, .watch = watch};
    do {
        if (!watch)
            tick.now = fill_beats(sst, tick.now, until);
        begin(&tick, until);
        unsigned arrived = arbiter_receive(sst, &tick);
        arbiter_send(sst, &tick);
        tmu_clock(&sst->tmu, &tick); /* it may have a prefetch or an upload to finish */
        fill_clock(&sst->fbi, &around, &tick);
        arbiter_deliver(sst, &tick, arrived);
        end(sst, &tick);
    } while (tick.now < until && sst->fbi.phase == FBI_FILL);
    return leave(sst, &tick);
}

static unsigned need_met_by(unsigned tag)
{
    return tag == TAG_SERIAL_COLOR ? NEED_COLOR
           : tag == TAG_SERIAL_AUX ? NEED_AUX
           : tag == TAG_LFB_READ   ? NEED_LFB_BEAT
                                   : 0;
}

/* Stops when the FBI starts streaming or falls idle. If it was idle, when the TMU is too. */
static Clock run_serial(Sst *sst, Clock from, Clock until, Watch *watch)
{
    Fbi *fbi = &sst->fbi;
    const FbiSurroundings around = surroundings_of(sst);
    bool tmu_alone = fbi->phase == FBI_IDLE;
    Tick tick = {.now = from, .watch = watch};
    do {
        begin(&tick, until);
        ClockStart start = {.combiners_empty = combiner_empty(&fbi->combiners[BUFFER_COLOR]) &&
                                               combiner_empty(&fbi->combiners[BUFFER_AUX])};
        unsigned arrived = arbiter_receive(sst, &tick);
        start.arrived = need_met_by(arrived);
        arbiter_send(sst, &tick);
        tmu_clock(&sst->tmu, &tick);
        fbi_serial_clock(fbi, &around, &tick, start);
        arbiter_deliver(sst, &tick, arrived);
        end(sst, &tick);
    } while (tick.now < until && !fbi_streaming(fbi) &&
             (tmu_alone ? !tmu_idle(&sst->tmu) : fbi->phase != FBI_IDLE));
    return leave(sst, &tick);
}

/* If the table gives its triangle up, the plain path takes the remaining clocks. */
static Clock run_timetable(Sst *sst, Clock until)
{
    Clock reached = timetable_run(sst, until);
    return reached < until && fbi_streaming(&sst->fbi) ? run_plain_stream(sst, reached, until)
                                                       : reached;
}

static void catch_up_to(Sst *sst, Clock clock)
{
    if (sst->timetable.in_use) {
        run_timetable(sst, clock);
        device_run_scanout(sst, clock);
    }
}

void device_catch_up(Sst *sst)
{
    sst->calm.until = 0;
    catch_up_to(sst, sst->now);
}

void device_settle(Sst *sst)
{
    device_catch_up(sst);
    timetable_publish(sst);
}

Clock device_run_units(Sst *sst, Clock from, Clock until)
{
    Watch *watch = &sst->watch;
    bool watched = (watch->observer.event || watch->observer.store) && !watch->front_only;
    if (sst->fbi.phase == FBI_FILL)
        return run_fill(sst, from, until, watched ? watch : NULL);
    if (!fbi_streaming(&sst->fbi))
        return run_serial(sst, from, until, watched ? watch : NULL);

    if (watched || watch->moments.moment) {
        catch_up_to(sst, from);
        timetable_end(sst);
    } else if (sst->timetable.in_use || timetable_begin(sst, from)) {
        return until <= sst->timetable.sure_until ? until : run_timetable(sst, until);
    }
    return watched ? run_watched_stream(sst, from, until) : run_plain_stream(sst, from, until);
}
