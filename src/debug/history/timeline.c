#include "debug/history/timeline.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "base/host/system.h"

/*
 * In the host's processor time. A step back re-runs up to the first; a re-run longer than the
 * second is worth a snapshot at its end, since the next step back will start near there.
 */
enum { KEEP_NS = 40000000, KEEP_AFTER_RERUN_NS = 5000000, BUDGET_BYTES = 384 << 20 };

/* The last that is not after the clock. */
static size_t snapshot_before(const Timeline *timeline, Clock clock)
{
    size_t index = timeline->count - 1;
    while (index && timeline->snapshots[index].clock > clock)
        index--;
    return index;
}

const Snapshot *timeline_snapshot_at(const Timeline *timeline, Clock clock)
{
    return &timeline->snapshots[snapshot_before(timeline, clock)];
}

static void drop(Timeline *timeline, size_t index)
{
    Snapshot *snapshot = &timeline->snapshots[index];
    if (timeline->unpacked_clock == snapshot->clock)
        timeline->unpacked_clock = CLOCK_NEVER;
    history_snapshot_free(snapshot, &timeline->stored_bytes);
    memmove(snapshot, snapshot + 1, (--timeline->count - index) * sizeof *snapshot);
}

/*
 * The one that leaves the smallest gap for its distance. Beyond a small part of the history, all
 * distances count alike, which bounds the time of a far `goto`. The first and the last always stay.
 */
static size_t least_needed(const Timeline *timeline, Clock present)
{
    enum { NEAR_PARTS = 32 };
    Clock far =
        (timeline->snapshots[timeline->count - 1].clock - timeline_start(timeline)) / NEAR_PARTS;
    size_t best = 1;
    double least = 0;
    for (size_t i = 1; i + 1 < timeline->count; i++) {
        const Snapshot *at = &timeline->snapshots[i];
        Clock distance = MAX(at->clock, present) - MIN(at->clock, present);
        double need = (double)(at[1].clock - at[-1].clock) / (double)(MIN(distance, far) + 1);
        if (i == 1 || need < least) {
            best = i;
            least = need;
        }
    }
    return best;
}

static void mark(Timeline *timeline, Clock clock)
{
    timeline->kept_clock = clock;
    timeline->kept_ns = host_thread_time_ns();
}

static void keep_after(Timeline *timeline, Target *target, uint64_t ns)
{
    Clock now = target_clock(target);
    size_t index = snapshot_before(timeline, now);
    Snapshot *before = &timeline->snapshots[index];
    if (before->clock != timeline->kept_clock)
        mark(timeline, before->clock);
    if (before->clock == now || target->failed || host_thread_time_ns() - timeline->kept_ns < ns)
        return;

    memmove(before + 2, before + 1, (timeline->count++ - index - 1) * sizeof *before);
    before[1] = history_snapshot_take(target, before, &timeline->stored_bytes);
    while (timeline->count > TIMELINE_MAX_SNAPSHOTS ||
           (timeline->count > 2 && timeline->stored_bytes > timeline->budget_bytes))
        drop(timeline, least_needed(timeline, now));
    mark(timeline, now);
}

void timeline_keep(Timeline *timeline, Target *target)
{
    keep_after(timeline, target, KEEP_NS);
}

bool timeline_run(Timeline *timeline, Target *target, Clock until)
{
    for (;;) {
        Clock next = MIN(until, target_clock(target) + TIMELINE_SLICE_CLK);
        if (!target_run(target, next))
            return false;
        timeline_keep(timeline, target);
        if (next == until)
            return true;
    }
}

/* The queries about one stop mostly start from the same snapshot. */
static Bytes unpack(Timeline *timeline, const Snapshot *snapshot)
{
    Bytes *unpacked = &timeline->unpacked;
    if (unpacked->size < snapshot->bytes)
        *unpacked = (Bytes){alloc_resize(unpacked->data, snapshot->bytes), snapshot->bytes};
    if (timeline->unpacked_clock != snapshot->clock)
        history_snapshot_unpack(snapshot, unpacked->data);
    timeline->unpacked_clock = snapshot->clock;
    return (Bytes){unpacked->data, snapshot->bytes};
}

static void restore(Timeline *timeline, Target *target, Clock clock)
{
    const Snapshot *snapshot = timeline_snapshot_at(timeline, clock);
    target_restore(target, unpack(timeline, snapshot));
    target->inputs->given = snapshot->inputs_given;
    target->restored_ends = snapshot->frame_ends;

    mark(timeline, snapshot->clock);
    timeline_run(timeline, target, clock);
    keep_after(timeline, target, KEEP_AFTER_RERUN_NS);
}

void timeline_revisit(Timeline *timeline, Clock clock)
{
    Target *live = &timeline->live;
    timeline->frontier = MAX(timeline->frontier, target_clock(live));
    /* The sound and the log of this interval have been output once already. */
    if (live->machine)
        machine_mute(live->machine, true);
    Clock now = target_clock(live);
    if (now < clock && timeline_snapshot_at(timeline, clock)->clock <= now)
        timeline_run(timeline, live, clock);
    else
        restore(timeline, live, clock);
    if (live->machine) {
        machine_mute(live->machine, false);
        machine_go_live(live->machine);
    }
}

Target *timeline_twin_at(Timeline *timeline, Clock clock)
{
    timeline->twin_inputs = *timeline->live.inputs;
    restore(timeline, &timeline->twin, clock);
    return &timeline->twin;
}

void timeline_input(Timeline *timeline, Input input)
{
    Target *live = &timeline->live;
    InputLog *log = live->inputs;
    Clock now = target_clock(live);
    if (now < timeline->frontier)
        log->count = log->given;
    timeline->frontier = now;
    while (timeline->snapshots[timeline->count - 1].clock > now)
        drop(timeline, timeline->count - 1);

    /* A recording that is being played may have more to come. */
    input_log_append(log, now, input);
    TimedInput *place = log->entries + log->given;
    memmove(place + 1, place, (log->count - 1 - log->given) * sizeof *place);
    *place = (TimedInput){now, input};
    target_run(live, now);
}

bool timeline_open(Timeline *timeline, Target live, Error *error)
{
    *timeline =
        (Timeline){.live = live, .budget_bytes = BUDGET_BYTES, .unpacked_clock = CLOCK_NEVER};
    Target *twin = &timeline->twin;
    twin->symbols = live.symbols;
    twin->inputs = &timeline->twin_inputs;
    if (live.machine) {
        machine_begin_history(live.machine);
        twin->machine = machine_create_twin(live.machine);
    } else if (!(twin->replay = replay_open_twin(live.replay, &timeline->twin_log, error))) {
        return false;
    }
    target_run(&timeline->live, target_clock(&live));
    timeline->snapshots[timeline->count++] =
        history_snapshot_take(&timeline->live, NULL, &timeline->stored_bytes);
    mark(timeline, timeline_start(timeline));
    return true;
}

void timeline_close(Timeline *timeline)
{
    while (timeline->count)
        drop(timeline, timeline->count - 1);
    free(timeline->unpacked.data);
    z486xl_machine_destroy(timeline->twin.machine);
    replay_close(timeline->twin.replay);
    if (timeline->live.machine)
        machine_end_history(timeline->live.machine);
}
