#include "debug/profile/profiler.h"

#include <stdlib.h>

#include "base/alloc.h"

/* Without swaps or flips, frames are fixed periods: long ones if a real frame may still come. */
#define SHORT_PERIOD_CLK (100 * CLOCKS_PER_MS)
#define LONG_PERIOD_CLK  CLOCK_HZ

typedef enum { ENDED_BY_TIME, ENDED_BY_SWAP, ENDED_BY_FLIP } FrameEnd;

static void note_ports(Profiler *profiler)
{
    for (DdrPortName port = 0; port < DDR_PORTS; port++)
        profiler->ports[port] = *sst_ddr_port(target_sst(profiler->target), port);
}

Profiler *profiler_create(Target *target, const DdrParams *ddr, const SpanCollector *collector,
                          RoutineListener routines)
{
    Profiler *profiler = alloc_zeroed(sizeof *profiler);
    profiler->target = target;
    profiler->ddr = *ddr;
    profiler->frames_a_row = 1;
    profiler->hotspots = target->machine
                             ? hotspots_create(target, profile_collector_calls(collector), routines)
                             : NULL;
    profiler->heat = alloc_zeroed(sizeof(HeatMap));
    profiler->busiest_heat = alloc_zeroed(sizeof(HeatMap));
    profiler->frame_heat = alloc_zeroed(sizeof(HeatMap));
    profiler->frame = (ProfileFrame){.frame = 1, .is_partial = target_clock(target) > 0};
    profiler->flipped_at = target_flips(target).last;
    profiler->frame_began = target_clock(target);
    note_ports(profiler);
    return profiler;
}

void profiler_destroy(Profiler *profiler)
{
    if (!profiler)
        return;
    hotspots_destroy(profiler->hotspots);
    free(profiler->heat);
    free(profiler->busiest_heat);
    free(profiler->frame_heat);
    free(profiler->busiest_picture.pixels);
    free(profiler);
}

static void end_triangle(Profiler *profiler)
{
    CostlyTriangle *triangle = &profiler->triangle;
    triangle->frame = profiler->frame.frame;
    triangle->loss = profile_greatest_loss(profiler->triangle_causes);
    triangle->loss_clocks = profiler->triangle_causes[triangle->loss];
    profile_rank_triangle(profiler->frame.triangles, FRAME_LISTED, triangle);
    profile_rank_triangle(profiler->triangles, PROFILE_TRIANGLES, triangle);
    profiler->in_triangle = false;
}

static void follow_triangle(Profiler *profiler, const ProfileSpan *span)
{
    const VoodooSpan *voodoo = span->voodoo;
    CostlyTriangle *triangle = &profiler->triangle;
    if (profile_span_starts_triangle(span)) {
        *triangle = (CostlyTriangle){.number = voodoo->interval.triangles, .clock = span->clock};
        memset(profiler->triangle_causes, 0, sizeof profiler->triangle_causes);
        profiler->in_triangle = true;
        profiler->draws_back = voodoo->interval.draws_back;
        profiler->frame.sums.triangles++;
    }
    if (!profiler->in_triangle)
        return;
    triangle->clocks += span->clocks;
    profiler->triangle_clocks += span->clocks;
    profiler->triangle_causes[span->cause] += span->clocks;
    if (!span_has_event(span, SST_EVENT_ISSUE))
        return;
    if (!triangle->pixels++) {
        triangle->left = triangle->right = voodoo->x;
        triangle->top = triangle->bottom = voodoo->y;
    }
    triangle->left = MIN(triangle->left, voodoo->x);
    triangle->right = MAX(triangle->right, voodoo->x);
    triangle->top = MIN(triangle->top, voodoo->y);
    triangle->bottom = MAX(triangle->bottom, voodoo->y);
}

/* The counters are read when a slice is over, and the reset button clears them. */
static void count_ports(Profiler *profiler, ProfileCounts *sums)
{
    for (DdrPortName name = 0; name < DDR_PORTS; name++) {
        const DdrPort *now = sst_ddr_port(target_sst(profiler->target), name);
        DdrPort before = profiler->ports[name];
        if (now->beats < before.beats || now->contention_clk < before.contention_clk)
            before = (DdrPort){0};
        sums->ddr_requests[name] = now->reads + now->writes - before.reads - before.writes;
        sums->ddr_waits[name] = now->contention_clk - before.contention_clk;
    }
    note_ports(profiler);
    profile_estimate_contention(sums, &profiler->ddr);
}

static void keep_heat(Profiler *profiler, bool swapped)
{
    HeatMap *heat = profiler->frame_heat;
    profile_heat_add_map(profiler->heat, heat);
    profiler->drawn_frames += heat->rows > 0;
    if (profiler->triangle_clocks > profiler->busiest_clocks) {
        profiler->busiest_frame = profiler->frame.frame;
        profiler->busiest_clocks = profiler->triangle_clocks;
        profiler->frame_heat = profiler->busiest_heat;
        profiler->busiest_heat = heat;
        free(profiler->busiest_picture.pixels);
        profiler->busiest_picture =
            bitmap_of_buffer(target_sst(profiler->target),
                             profiler->draws_back == swapped ? BUFFER_DISPLAYED : BUFFER_BACK);
    }
    profile_heat_clear(profiler->frame_heat);
    profiler->triangle_clocks = 0;
}

static void keep_row(Profiler *profiler, const ProfileFrame *frame)
{
    ProfileFrame *rows = profiler->rows;
    if (profiler->row_count && rows[profiler->row_count - 1].sums.frames < profiler->frames_a_row) {
        profile_frame_add(&rows[profiler->row_count - 1], frame);
        return;
    }
    if (profiler->row_count == PROFILE_MOST_ROWS) {
        profiler->row_count /= 2;
        profiler->frames_a_row *= 2;
        for (size_t i = 0; i < profiler->row_count; i++) {
            rows[i] = rows[2 * i];
            profile_frame_add(&rows[i], &rows[2 * i + 1]);
        }
    }
    rows[profiler->row_count++] = *frame;
}

static void end_frame(Profiler *profiler, FrameEnd ending)
{
    ProfileFrame *frame = &profiler->frame;
    Clock end = frame->clock + frame->sums.clocks;
    frame->sums.frames = 1;
    frame->sums.swaps = ending == ENDED_BY_SWAP;
    frame->sums.flips = ending == ENDED_BY_FLIP;
    count_ports(profiler, &frame->sums);
    if (profiler->hotspots)
        hotspots_end_frame(profiler->hotspots, frame->addresses);
    keep_heat(profiler, ending == ENDED_BY_SWAP);
    keep_row(profiler, frame);

    if (!profiler->total.frames)
        profiler->began = frame->clock;
    if (ending != ENDED_BY_TIME) {
        profiler->first_shown =
            profile_frames_shown(&profiler->total) ? profiler->first_shown : end;
        profiler->last_shown = end;
    }
    profile_counts_add(&profiler->total, &frame->sums);
    profiler->verdicts[profile_verdict(&frame->sums, profiler->hotspots).bottleneck]++;
    if (profiler->listener.ended)
        profiler->listener.ended(profiler->listener.user, frame);
    profiler->frame_began = end;
    *frame = (ProfileFrame){.frame = frame->frame + 1, .is_partial = ending == ENDED_BY_TIME};
}

static bool frame_is_overdue(const Profiler *profiler, Clock now)
{
    const Machine *machine = profiler->target->machine;
    Clock clocks = profiler->frame.sums.clocks;
    if (clocks < SHORT_PERIOD_CLK || !machine)
        return false;
    bool flips = profiler->flipped_at && now - profiler->flipped_at < LONG_PERIOD_CLK;
    return clocks >= LONG_PERIOD_CLK || !(flips || machine_shows_voodoo(machine));
}

static bool reaches_flip(Profiler *profiler, const ProfileSpan *span)
{
    if (span->flipped_at <= profiler->flipped_at || span->flipped_at > span->clock)
        return false;
    profiler->flipped_at = span->flipped_at;
    return !machine_shows_voodoo(profiler->target->machine);
}

static ALWAYS_INLINE void count_stages(Profiler *profiler)
{
#pragma GCC unroll 16
    for (SstStage stage = 0; stage < SST_STAGES; stage++)
        profiler->stages[stage][profiler->reasons[stage]] += profiler->interval_clocks;
    profiler->interval_clocks = 0;
}

static void count(Profiler *profiler, const ProfileSpan *span)
{
    ProfileCounts *sums = &profiler->frame.sums;
    if (!sums->clocks)
        profiler->frame.clock = span->clock;
    sums->clocks += span->clocks;
    sums->shares[span->share] += span->clocks;
    sums->voodoo[span->cause] += span->clocks;
    if (span->voodoo_begins) {
        count_stages(profiler);
        memcpy(profiler->reasons, span->voodoo->interval.reasons, sizeof profiler->reasons);
        sums->pixels += span_has_event(span, SST_EVENT_ISSUE);
        sums->texture_misses += span_has_event(span, SST_EVENT_TEXTURE_MISS);
        sums->buffer_misses +=
            span_has_event(span, SST_EVENT_COLOR_MISS) + span_has_event(span, SST_EVENT_AUX_MISS);
    }
    profiler->interval_clocks += span->clocks;
    if (!span->cpu)
        return;
    sums->cpu[span->cpu->reason] += span->clocks;
    sums->polling[span->cpu->reason] += span->polling ? span->clocks : 0;
    sums->instructions += span->step_begins && span->cpu->counts;
    hotspots_add(profiler->hotspots, span);
}

static void on_span(void *user, const ProfileSpan *span)
{
    Profiler *profiler = user;
    if (profiler->in_triangle && span_has_event(span, SST_EVENT_END))
        end_triangle(profiler);
    FrameEnd ending = span_has_event(span, SST_EVENT_SHOW) ? ENDED_BY_SWAP
                      : reaches_flip(profiler, span)       ? ENDED_BY_FLIP
                                                           : ENDED_BY_TIME;
    if (profiler->frame.sums.clocks &&
        (ending != ENDED_BY_TIME || frame_is_overdue(profiler, span->clock)))
        end_frame(profiler, ending);
    if (!span->clocks || profiler_is_full(profiler))
        return;
    count(profiler, span);
    if (!span->events && !profiler->in_triangle && !cause_is_stall(span->cause))
        return;
    follow_triangle(profiler, span);
    profile_heat_add_span(profiler->frame_heat, &profiler->flight, span);
}

/* It looks at the target only where a frame may end. Only there do these two members change. */
bool profiler_needs_target(void *user, const SpanBatch *slice, uint32_t events)
{
    const Profiler *profiler = user;
    return bit(events, SST_EVENT_SHOW) || slice->flipped_at > profiler->flipped_at ||
           (slice->cpu && slice->until - profiler->frame_began >= SHORT_PERIOD_CLK);
}

SpanListener profiler_listener(Profiler *profiler)
{
    return (SpanListener){profiler, on_span, NULL};
}

void profiler_finish(Profiler *profiler)
{
    const Replay *replay = profiler->target->replay;
    const ProfileCounts *rest = &profiler->frame.sums;
    bool trace_ended = replay && replay_done(replay);
    count_stages(profiler);
    if (trace_ended && profiler->row_count && rest->shares[SHARE_CPU_ONLY] == rest->clocks) {
        /* Host accesses after a trace's last swap are added to the last frame. */
        profile_counts_add(&profiler->rows[profiler->row_count - 1].sums, rest);
        profile_counts_add(&profiler->total, rest);
    } else if (rest->clocks) {
        profiler->frame.is_partial |= !trace_ended;
        end_frame(profiler, ENDED_BY_TIME);
    }
    if (profiler->hotspots)
        hotspots_finish(profiler->hotspots, profiler->began + profiler->total.clocks);
}

double profiler_frame_rate(const Profiler *profiler)
{
    return frame_rate(profile_frames_shown(&profiler->total), profiler->first_shown,
                      profiler->last_shown);
}
