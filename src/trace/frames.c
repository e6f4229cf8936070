#include "trace/frames.h"

#include "trace/event_log.h"

static bool each_patient_frame(Replay *replay, FrameVisitor *visit, void *user, Error *error)
{
    for (uint64_t frame = 1;; frame++) {
        if (!replay_run_past_swap(replay, error))
            return false;
        if (replay_done(replay))
            return true;
        if (!visit(user, replay, frame))
            return false;
    }
}

/* The eager host does not wait for a swap, so a twin runs ahead to find the clock of each. */
static bool each_eager_frame(Replay *replay, FrameVisitor *visit, void *user, Error *error)
{
    Replay *twin = replay_open_twin(replay, replay_log(replay), error);
    if (!twin)
        return false;
    EventSource *source = event_source_from_replay(twin, 1u << SST_EVENT_SHOW, CLOCK_NEVER);
    LoggedEvent event;
    uint64_t frame = 0;
    bool ok = true;
    while (ok && (ok = source->next(source, &event, error)) && event.clock != CLOCK_NEVER)
        if (event.kind == SST_EVENT_SHOW)
            ok = replay_run(replay, event.clock + 1, error) && visit(user, replay, ++frame);
    source->close(source);
    replay_close(twin);
    return ok && replay_run(replay, CLOCK_NEVER, error);
}

bool replay_each_frame(Replay *replay, FrameVisitor *visit, void *user, Error *error)
{
    return replay_host(replay) == HOST_PATIENT ? each_patient_frame(replay, visit, user, error)
                                               : each_eager_frame(replay, visit, user, error);
}
