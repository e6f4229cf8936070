/* A replay as a source of events. It runs a slice at a time, so a log never has to fit in memory.
 */
#include <stdlib.h>

#include "base/alloc.h"
#include "trace/event_log.h"

enum { SLICE_CLK = 4096 };

typedef struct ReplaySource {
    EventSource source;
    Replay *replay;
    Clock until;
    SstEvent *queue;
    size_t room, count, taken;
    bool said_done;
} ReplaySource;

static void keep_event(void *user, const SstEvent *event)
{
    ReplaySource *live = user;
    /* Commands and LFB accesses tell what each `end` belongs to. */
    if (!bit(live->source.kinds | 1 << SST_EVENT_COMMAND | 1 << SST_EVENT_LFB, event->kind))
        return;
    if (live->count == live->room) {
        live->room = MAX(2 * live->room, SLICE_CLK);
        live->queue = alloc_resize(live->queue, live->room * sizeof *event);
    }
    SstEvent *kept = &live->queue[live->count++];
    *kept = *event;
    if (event->kind == SST_EVENT_ANSWER)
        kept->value = replay_answer_wanted(live->replay, event->value);
}

static bool next_from_replay(EventSource *source, LoggedEvent *event, Error *error)
{
    ReplaySource *live = (ReplaySource *)source;
    Replay *replay = live->replay;
    while (live->taken == live->count && !replay_done(replay) &&
           replay_clock(replay) < live->until) {
        live->taken = live->count = 0;
        if (!replay_run(replay, MIN(replay_clock(replay) + SLICE_CLK, live->until), error))
            return false;
    }
    if (live->taken < live->count) {
        const SstEvent *next = &live->queue[live->taken++];
        event->clock = next->clock;
        event->kind = next->kind;
        sst_event_values(next, event->values);
        return true;
    }
    bool say_done = replay_done(replay) && bit(source->kinds, LOG_DONE) && !live->said_done;
    *event =
        (LoggedEvent){.clock = say_done ? replay_clock(replay) : CLOCK_NEVER, .kind = LOG_DONE};
    live->said_done = true;
    return true;
}

static void close_replay_source(EventSource *source)
{
    ReplaySource *live = (ReplaySource *)source;
    sst_observe(replay_sst(live->replay), (SstObserver){0});
    free(live->queue);
    free(live);
}

EventSource *event_source_from_replay(Replay *replay, LogKinds kinds, Clock until)
{
    ReplaySource *live = alloc_zeroed(sizeof *live);
    *live = (ReplaySource){
        .source = {next_from_replay, close_replay_source, kinds}, .replay = replay, .until = until};
    sst_observe(replay_sst(replay), (SstObserver){.user = live, .event = keep_event});
    return &live->source;
}
