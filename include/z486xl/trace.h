/*
 * SpinalVoodoo's traces: replays on the Voodoo alone, and their accesses one by one for a bench.
 * Handles share nothing, so each may run on a thread of its own.
 */
#ifndef Z486XL_TRACE_H
#define Z486XL_TRACE_H

#include "z486xl/voodoo.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct Z486xlReplay Z486xlReplay;

/* The eager host offers an access in every clock. The patient one waits out every race. */
typedef enum { Z486XL_HOST_EAGER, Z486XL_HOST_PATIENT } Z486xlHost;

/* `path` is a trace, gzipped or not, or a folder with a trace.bin. The configuration is copied. */
Z486xlReplay *z486xl_replay_open(const char *path, const Z486xlConfig *config, Z486xlHost host,
                                 Z486xlError *error);
void z486xl_replay_close(Z486xlReplay *replay);

/*
 * Runs until the clock reads `until` (UINT64_MAX for no limit) or the replay is done. Fails if the
 * trace turns out damaged. How a run is cut into calls never changes it.
 */
bool z486xl_replay_run(Z486xlReplay *replay, uint64_t until, Z486xlError *error);
bool z486xl_replay_done(const Z486xlReplay *replay);

/* The displayed buffer, with no gamma. */
Z486xlFrame z486xl_replay_frame(Z486xlReplay *replay);

/* The numbers of the report, by the report's names. */
void z486xl_replay_counters(Z486xlReplay *replay, Z486xlCounterFn *counter, void *user);

typedef struct Z486xlTrace Z486xlTrace;

/* `path` is as for a replay. */
Z486xlTrace *z486xl_trace_open(const char *path, Z486xlError *error);
void z486xl_trace_close(Z486xlTrace *trace);

/* The state.bin that the trace begins from, for z486xl_voodoo_load_state(), or NULL. */
const char *z486xl_trace_state_path(const Z486xlTrace *trace);

typedef enum {
    Z486XL_TRACE_DAMAGED = -1, /* the error says how */
    Z486XL_TRACE_END,
    Z486XL_TRACE_ACCESS,
    Z486XL_TRACE_ACCESS_WHEN_IDLE, /* a replay offers this one only once the card is not busy */
} Z486xlTraceStep;

/* Gives the next access. A record that repeats is given as often, and markers are left out. */
Z486xlTraceStep z486xl_trace_next(Z486xlTrace *trace, Z486xlVoodooAccess *access,
                                  Z486xlError *error);

/*
 * Plays a whole trace on a Voodoo, from its state.bin if it has one, until the card is idle. If the
 * trace turns out damaged, the accesses before that place have been made.
 */
bool z486xl_trace_play(const char *path, Z486xlVoodoo *voodoo, Z486xlError *error);

#ifdef __cplusplus
}
#endif

#endif
