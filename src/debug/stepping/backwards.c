/*
 * Reverse steps. The twin machine scans an interval that ends at the present, then longer ones
 * until it has enough hits. Units that the Voodoo counts, such as triangles, need no earlier
 * context, so their search goes from snapshot to snapshot. The machine knows when its last frame
 * ended, so that search goes straight there. The live target moves once the clock is known.
 */
#include <stdlib.h>

#include "base/alloc.h"
#include "debug/debugger.h"

enum { FIRST_SPAN_CLK = 4096, GROWTH = 4, COUNTED_SPAN_CLK = 20 * CLOCKS_PER_MS };

/* The clocks at which reverse steps would stop, the latest last. */
typedef struct HitList {
    ScanHit *hits;
    size_t count, room;
    uint64_t wanted;
    ScanHit breakpoint; /* the last */
    Clock before;       /* hits from this clock on are ignored */
    bool retraces;      /* it undoes a sequence of steps over calls, one for one */
    /* As the latest scan found them at its start. */
    uint64_t units_at_start;
    Clock last_frame_end;
} HitList;

static Clock last_frame_end(const Target *target, StepUnit unit)
{
    FrameEnds last = target_frame_ends(target);
    return unit == UNIT_FRAME ? MAX(last.swap, last.flip) : last.swap;
}

/* What lies inside a call that has since returned is stepped over. */
static void leave_calls(HitList *list, StepUnit unit, int depth)
{
    while (list->count && list->hits[list->count - 1].depth > depth - (unit == UNIT_RETURN))
        list->count--;
}

static void add(HitList *list, const ScanHit *hit)
{
    /* Only the last `wanted` hits at one call depth can be reached, so older ones are dropped. */
    if (list->wanted < list->count / 2 &&
        list->hits[list->count - 2 * list->wanted].depth == hit->depth) {
        list->count -= list->wanted;
        ScanHit *kept = list->hits + list->count;
        memcpy(kept - list->wanted, kept, list->wanted * sizeof *kept);
    }
    if (list->count == list->room) {
        list->room = 2 * list->room + 64;
        list->hits = alloc_resize(list->hits, list->room * sizeof *list->hits);
    }
    list->hits[list->count++] = *hit;
}

/* False if the user cut it short. */
static bool scan(Debugger *debugger, Clock start, Clock end, HitList *list)
{
    Timeline *timeline = &debugger->timeline;
    Target *twin = timeline_twin_at(timeline, start);
    Scanner scanner;
    debug_scanner_begin(&scanner, twin, &debugger->motion, &debugger->breakpoints);
    list->units_at_start = units_in(&scanner.progress, debugger->motion.unit);
    list->last_frame_end = last_frame_end(twin, debugger->motion.unit);
    Clock slice_end = start;
    for (bool going = true; going && target_clock(twin) < end;) {
        if (target_clock(twin) == slice_end) {
            slice_end = MIN(end, slice_end + TIMELINE_SLICE_CLK);
            timeline_keep(timeline, twin);
            if (!debugger_poll_host(debugger))
                return false;
        }
        ScanHit hit;
        going = debug_scanner_run(&scanner, slice_end, &hit);
        if (list->retraces) {
            hit.counts = debug_scanner_completes_unit(&scanner, &hit);
            hit.depth = 0;
        } else if (hit.counts || hit.clock == end) {
            leave_calls(list, debugger->motion.unit, hit.depth);
        }
        if (hit.counts && hit.clock < list->before)
            add(list, &hit);
        if (hit.breakpoint && hit.clock < list->before)
            list->breakpoint = hit;
    }
    return true;
}

static const StepOrigin *origin_before(const Debugger *debugger, Clock clock)
{
    for (unsigned i = debugger->origin_count; i--;) {
        const StepOrigin *origin = &debugger->origins[i];
        if (origin->clock < clock && debug_motions_alike(&origin->motion, &debugger->motion))
            return origin;
    }
    return NULL;
}

/* Skips back over snapshots whose count equals `units`, but not past the origin of a step. */
static Clock skip_same_count(Debugger *debugger, Clock end, Clock floor, uint64_t units)
{
    const StepOrigin *origin = origin_before(debugger, end);
    Clock reset = input_log_last_reset(debugger_target(debugger)->inputs, end);
    while (end > floor) {
        const Snapshot *earlier = timeline_snapshot_at(&debugger->timeline, end - 1);
        if (units_in(&earlier->progress, debugger->motion.unit) != units ||
            (reset && reset >= earlier->clock) || (origin && earlier->clock <= origin->clock))
            break;
        end = earlier->clock;
    }
    return end;
}

/* The next scan's length, once all from `*end` on has been seen. It may move `*end` back. */
static Clock next_counted_span(Debugger *debugger, Clock *end, Clock floor, uint64_t units)
{
    *end = skip_same_count(debugger, *end, floor, units);
    if (*end == floor)
        return 0;
    const StepOrigin *origin = origin_before(debugger, *end);
    Clock start = MAX(timeline_snapshot_at(&debugger->timeline, *end - 1)->clock,
                      origin ? origin->clock : floor);
    return MIN(*end - start, COUNTED_SPAN_CLK);
}

/* The same for swaps and flips. A flip's step stops at the end of its instruction, a little later.
 */
static Clock next_frame_span(Debugger *debugger, Clock *end, Clock floor, Clock frame_end)
{
    const StepOrigin *origin = origin_before(debugger, *end);
    Clock latest = MAX(frame_end, origin ? origin->clock : floor);
    /* The reset button makes the Voodoo forget its swaps. */
    latest = MAX(latest, input_log_last_reset(debugger_target(debugger)->inputs, *end));
    *end = MIN(*end, latest + TIMELINE_SLICE_CLK);
    return *end - MIN(latest, *end) + FIRST_SPAN_CLK;
}

/* Leaves the hit in the debugger. It looks no further back than `floor`. */
static Arrival search(Debugger *debugger, Clock floor, HitList *list)
{
    StepUnit unit = debugger->motion.unit;
    bool by_frame = (unit == UNIT_SWAP || unit == UNIT_FRAME) && !debugger->breakpoints.count;
    bool by_count = unit_is_counted(unit) && !debugger->breakpoints.count && !by_frame;
    Clock end = list->before = target_clock(debugger_target(debugger));
    list->last_frame_end = last_frame_end(debugger_target(debugger), unit);
    for (Clock span = FIRST_SPAN_CLK; end > floor;) {
        if (by_frame)
            span = next_frame_span(debugger, &end, floor, list->last_frame_end);
        const StepOrigin *origin = origin_before(debugger, end);
        list->retraces = unit_follows_calls(unit) && origin && end <= origin->reached;
        Clock start = list->retraces ? origin->clock
                                     : end - MIN(span, end - (origin ? origin->clock : floor));
        bool from_origin = origin && start == origin->clock;
        list->count = 0;
        if (from_origin)
            add(list, &(ScanHit){.clock = start});
        if (!scan(debugger, start, end, list))
            return debugger->session->closing ? ARRIVAL_SESSION_OVER : ARRIVAL_INTERRUPTED;

        const ScanHit *found =
            list->count >= list->wanted ? &list->hits[list->count - list->wanted] : NULL;
        if (list->breakpoint.breakpoint && (!found || list->breakpoint.clock >= found->clock))
            found = &list->breakpoint;
        if (found) {
            debugger->hit = *found;
            return found->breakpoint ? ARRIVAL_BREAKPOINT : ARRIVAL_DONE;
        }
        span *= GROWTH;
        if (from_origin || start == floor || by_count || by_frame) {
            list->wanted -= list->count;
            list->before = start + !from_origin;
            end = start;
            span = FIRST_SPAN_CLK;
        }
        if (by_count)
            span = next_counted_span(debugger, &end, floor, list->units_at_start);
    }
    return ARRIVAL_START;
}

void debugger_back(Debugger *debugger, const Motion *motion)
{
    Clock now = target_clock(debugger_target(debugger));
    Clock history = now - timeline_start(&debugger->timeline);
    bool by_clock = motion->unit == UNIT_CLOCK || !motion->count;
    Clock floor = now - (by_clock ? MIN(motion->count, history) : history);
    debugger->motion = *motion;
    debugger->hit = (ScanHit){.clock = floor};

    Arrival arrival = ARRIVAL_START;
    if (!by_clock || debugger->breakpoints.count) {
        HitList list = {.wanted = motion->count};
        arrival = search(debugger, floor, &list);
        free(list.hits);
    }
    if (arrival == ARRIVAL_START && by_clock && motion->count <= history)
        arrival = ARRIVAL_DONE;
    debugger_return_to(debugger, arrival < ARRIVAL_INTERRUPTED ? debugger->hit.clock : now);
    debugger_arrive(debugger, arrival);
}

const Breakpoint *debugger_breakpoint_here(Debugger *debugger)
{
    Timeline *timeline = &debugger->timeline;
    Clock now = target_clock(&timeline->live);
    if (!debugger->breakpoints.count)
        return NULL;
    Target *twin =
        timeline_twin_at(timeline, now - MIN(FIRST_SPAN_CLK, now - timeline_start(timeline)));
    Scanner scanner;
    ScanHit hit = {0};
    debug_scanner_begin(&scanner, twin, &MOTION_ENDLESS, &debugger->breakpoints);
    while (target_clock(twin) < now && debug_scanner_run(&scanner, now, &hit))
        continue;
    return hit.breakpoint;
}
