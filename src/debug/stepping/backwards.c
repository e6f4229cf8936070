/*
 * Going back. The twin scans a stretch that ends at the present, and a longer one if that held too
 * few hits. What the Voodoo counts needs no such run-up, and is sought from snapshot to snapshot.
 * The live target moves only once the clock is known.
 */
#include <stdlib.h>

#include "base/alloc.h"
#include "debug/debugger.h"

enum { FIRST_SPAN_CLK = 4096, GROWTH = 4, COUNTED_SPAN_CLK = 20 * CLOCKS_PER_MS };

/* The places at which steps back from the scan's present would stop, the nearest last. */
typedef struct Trail {
    Hit *hits;
    size_t count, room;
    uint64_t wanted;
    Hit breakpoint; /* the last */
    Clock before;   /* what happens from here on is no step back */
    bool retraces;  /* a row of steps over calls, which is undone as it was taken */
    uint64_t units_at_start;
} Trail;

/* What lies inside a call that has since returned is stepped over. */
static void leave_calls(Trail *trail, Unit unit, int depth)
{
    while (trail->count && trail->hits[trail->count - 1].depth > depth - (unit == UNIT_RETURN))
        trail->count--;
}

static void add(Trail *trail, const Hit *hit)
{
    /* Of many in a row at one depth, only the last can be reached. */
    if (trail->wanted < trail->count / 2 &&
        trail->hits[trail->count - 2 * trail->wanted].depth == hit->depth) {
        trail->count -= trail->wanted;
        Hit *kept = trail->hits + trail->count;
        memcpy(kept - trail->wanted, kept, trail->wanted * sizeof *kept);
    }
    if (trail->count == trail->room) {
        trail->room = 2 * trail->room + 64;
        trail->hits = alloc_resize(trail->hits, trail->room * sizeof *trail->hits);
    }
    trail->hits[trail->count++] = *hit;
}

/* False if the user cut it short. */
static bool scan(Debugger *debugger, Clock start, Clock end, Trail *trail)
{
    Timeline *timeline = &debugger->timeline;
    Target *twin = timeline_twin_at(timeline, start);
    Scanner scanner;
    scanner_begin(&scanner, twin, &debugger->motion, &debugger->breakpoints);
    trail->units_at_start = units_in(&scanner.progress, debugger->motion.unit);
    Clock slice_end = start;
    for (bool going = true; going && target_clock(twin) < end;) {
        if (target_clock(twin) == slice_end) {
            slice_end = MIN(end, slice_end + TIMELINE_SLICE_CLK);
            timeline_keep(timeline, twin);
            if (!debugger_may_go_on(debugger))
                return false;
        }
        Hit hit;
        going = scanner_run(&scanner, slice_end, &hit);
        if (trail->retraces) {
            hit.counts = scanner_completes_unit(&scanner, &hit);
            hit.depth = 0;
        } else if (hit.counts || hit.clock == end) {
            leave_calls(trail, debugger->motion.unit, hit.depth);
        }
        if (hit.counts && hit.clock < trail->before)
            add(trail, &hit);
        if (hit.breakpoint && hit.clock < trail->before)
            trail->breakpoint = hit;
    }
    return true;
}

static const Origin *origin_before(const Debugger *debugger, Clock clock)
{
    for (unsigned i = debugger->origin_count; i--;) {
        const Origin *origin = &debugger->origins[i];
        if (origin->clock < clock && motions_alike(&origin->motion, &debugger->motion))
            return origin;
    }
    return NULL;
}

/* Goes back over the snapshots at which the count was the same already, but not over an origin. */
static Clock skip_same_count(Debugger *debugger, Clock end, Clock floor, uint64_t units)
{
    const Origin *origin = origin_before(debugger, end);
    while (end > floor) {
        const Snapshot *earlier = timeline_snapshot_at(&debugger->timeline, end - 1);
        if (units_in(&earlier->progress, debugger->motion.unit) != units ||
            input_log_resets(debugger_target(debugger)->inputs, earlier->inputs_given, end) ||
            (origin && earlier->clock <= origin->clock))
            break;
        end = earlier->clock;
    }
    return end;
}

/* Swaps are rare. A run that looks seldom finds where the short stretch with the last one ends. */
static Clock bound_last_swap(Timeline *timeline, Clock start, Clock end)
{
    Target *twin = timeline_twin_at(timeline, start);
    Clock bound = start;
    for (Clock clock = start; clock < end;) {
        uint64_t swaps = sst_progress(target_sst(twin)).swaps;
        size_t given = twin->inputs->given;
        clock = MIN(clock + FIRST_SPAN_CLK, end);
        timeline_run(timeline, twin, clock);
        if (sst_progress(target_sst(twin)).swaps != swaps ||
            input_log_resets(twin->inputs, given, clock))
            bound = clock;
    }
    return bound;
}

/* The next scan's length, once all from `*end` on has been seen. It may move `*end` back. */
static Clock next_counted_span(Debugger *debugger, Clock *end, Clock floor, uint64_t units)
{
    *end = skip_same_count(debugger, *end, floor, units);
    if (*end == floor)
        return 0;
    const Origin *origin = origin_before(debugger, *end);
    Clock start = MAX(timeline_snapshot_at(&debugger->timeline, *end - 1)->clock,
                      origin ? origin->clock : floor);
    if (debugger->motion.unit != UNIT_SWAP)
        return MIN(*end - start, COUNTED_SPAN_CLK);
    *end = MAX(bound_last_swap(&debugger->timeline, start, *end), start + 1);
    return MIN(*end - start, FIRST_SPAN_CLK);
}

/* Leaves the hit in the debugger. It looks no further back than `floor`. */
static Arrival search(Debugger *debugger, Clock floor, Trail *trail)
{
    bool by_count = unit_is_counted(debugger->motion.unit) && !debugger->breakpoints.count;
    Clock end = trail->before = target_clock(debugger_target(debugger));
    for (Clock span = FIRST_SPAN_CLK; end > floor;) {
        const Origin *origin = origin_before(debugger, end);
        trail->retraces =
            unit_follows_calls(debugger->motion.unit) && origin && end <= origin->reached;
        Clock start = trail->retraces ? origin->clock
                                      : end - MIN(span, end - (origin ? origin->clock : floor));
        bool from_origin = origin && start == origin->clock;
        trail->count = 0;
        if (from_origin)
            add(trail, &(Hit){.clock = start});
        if (!scan(debugger, start, end, trail))
            return debugger->session->closing ? ARRIVAL_SESSION_OVER : ARRIVAL_INTERRUPTED;

        const Hit *found =
            trail->count >= trail->wanted ? &trail->hits[trail->count - trail->wanted] : NULL;
        if (trail->breakpoint.breakpoint && (!found || trail->breakpoint.clock >= found->clock))
            found = &trail->breakpoint;
        if (found) {
            debugger->hit = *found;
            return found->breakpoint ? ARRIVAL_BREAKPOINT : ARRIVAL_DONE;
        }
        span *= GROWTH;
        if (from_origin || start == floor || by_count) {
            trail->wanted -= trail->count;
            trail->before = start + !from_origin;
            end = start;
            span = FIRST_SPAN_CLK;
        }
        if (by_count)
            span = next_counted_span(debugger, &end, floor, trail->units_at_start);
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
    debugger->hit = (Hit){.clock = floor};

    Arrival arrival = ARRIVAL_START;
    if (!by_clock || debugger->breakpoints.count) {
        Trail trail = {.wanted = motion->count};
        arrival = search(debugger, floor, &trail);
        free(trail.hits);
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
    Hit hit = {0};
    scanner_begin(&scanner, twin, &MOTION_ENDLESS, &debugger->breakpoints);
    while (target_clock(twin) < now && scanner_run(&scanner, now, &hit))
        continue;
    return hit.breakpoint;
}
