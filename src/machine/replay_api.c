/* z486xl/trace.h. It lies here because src/trace knows nothing of a Config. */
#include "z486xl/trace.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "machine/config.h"
#include "trace/access.h"
#include "trace/card_state.h"
#include "trace/reader.h"
#include "trace/replay.h"

struct Z486xlReplay {
    Log log;
    Replay *replay;
};

Z486xlReplay *z486xl_replay_open(const char *path, const Z486xlConfig *config, Z486xlHost host,
                                 Z486xlError *error)
{
    if (!config_check(config, error))
        return NULL;
    ReplayConfig replay_config =
        config_for_replay(config, host == Z486XL_HOST_PATIENT ? HOST_PATIENT : HOST_EAGER);
    Z486xlReplay *opened = alloc_zeroed(sizeof *opened);
    opened->log = config_log(config);
    opened->replay = replay_open(path, &replay_config, &opened->log, error);
    if (opened->replay)
        return opened;
    free(opened);
    return NULL;
}

void z486xl_replay_close(Z486xlReplay *replay)
{
    if (replay)
        replay_close(replay->replay);
    free(replay);
}

bool z486xl_replay_run(Z486xlReplay *replay, uint64_t until, Z486xlError *error)
{
    return replay_run(replay->replay, until, error);
}

bool z486xl_replay_done(const Z486xlReplay *replay)
{
    return replay_done(replay->replay);
}

Z486xlFrame z486xl_replay_frame(Z486xlReplay *replay)
{
    return sst_frame(replay_sst(replay->replay), false);
}

void z486xl_replay_counters(Z486xlReplay *replay, Z486xlCounterFn *counter, void *user)
{
    replay_counters(replay->replay, &(Counters){counter, user});
}

struct Z486xlTrace {
    Log log;
    TraceReader reader;
    char *state_path;
    HostAccess access;
    uint32_t repetitions_left;
};

Z486xlTrace *z486xl_trace_open(const char *path, Z486xlError *error)
{
    Z486xlTrace *trace = alloc_zeroed(sizeof *trace);
    if (!trace_reader_open(&trace->reader, path, &trace->log, error)) {
        z486xl_trace_close(trace);
        return NULL;
    }
    trace->state_path = card_state_beside(trace->reader.input.path);
    return trace;
}

void z486xl_trace_close(Z486xlTrace *trace)
{
    if (!trace)
        return;
    trace_reader_close(&trace->reader);
    free(trace->state_path);
    free(trace);
}

const char *z486xl_trace_state_path(const Z486xlTrace *trace)
{
    return trace->state_path;
}

Z486xlTraceStep z486xl_trace_next(Z486xlTrace *trace, Z486xlVoodooAccess *access,
                                  Z486xlError *error)
{
    TraceReader *reader = &trace->reader;
    while (!trace->repetitions_left) {
        if (reader->next == reader->end && !trace_reader_refill(reader, error))
            return Z486XL_TRACE_DAMAGED;
        if (reader->next == reader->end)
            return Z486XL_TRACE_END;
        const TraceRecord *record = reader->next++;
        if (trace_record_access(record, &trace->access))
            trace->repetitions_left = MAX(record->repetitions, 1);
    }
    trace->repetitions_left--;
    const HostAccess *next = &trace->access;
    *access = (Z486xlVoodooAccess){!next->is_read, next->lanes, next->offset, next->data};
    return trace_access_needs_idle(next) ? Z486XL_TRACE_ACCESS_WHEN_IDLE : Z486XL_TRACE_ACCESS;
}

static bool play_accesses(Z486xlTrace *trace, Z486xlVoodoo *voodoo, Error *error)
{
    Z486xlVoodooAccess access;
    Z486xlTraceStep step;
    while ((step = z486xl_trace_next(trace, &access, error)) > Z486XL_TRACE_END) {
        if (step == Z486XL_TRACE_ACCESS_WHEN_IDLE)
            z486xl_voodoo_run_until_idle(voodoo);
        z486xl_voodoo_access(voodoo, &access);
    }
    return step == Z486XL_TRACE_END;
}

bool z486xl_trace_play(const char *path, Z486xlVoodoo *voodoo, Z486xlError *error)
{
    Z486xlTrace *trace = z486xl_trace_open(path, error);
    bool ok = trace &&
              (!trace->state_path || z486xl_voodoo_load_state(voodoo, trace->state_path, error)) &&
              play_accesses(trace, voodoo, error);
    if (ok)
        z486xl_voodoo_run_until_idle(voodoo);
    z486xl_trace_close(trace);
    return ok;
}
