/* z486xl/trace.h. It lies here because src/trace knows nothing of a Config. */
#include "z486xl/trace.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "machine/config.h"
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
