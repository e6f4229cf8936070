/*
 * Plays a trace on the Voodoo alone, as the test bench played it on zSST's RTL. The host here is
 * the bench's, not a PC: it offers one access a clock and ignores the trace's times.
 * docs/traces.md gives its rules. A replay can stop at any clock, and stopping changes nothing.
 */
#pragma once

#include "sst/inspect/origin.h"
#include "sst/sst.h"
#include "trace/bitmap.h"
#include "trace/capture_settings.h"

/* The patient host waits wherever the eager one could race, so it does everything in order. */
typedef enum { HOST_EAGER, HOST_PATIENT } ReplayHost;

const char *replay_host_name(ReplayHost host);

typedef struct ReplayConfig {
    SstConfig sst; /* its surroundings are always the bench's */
    ReplayHost host;
    /* If not 0, the trace is taken to end with this swap or this command, counted from 1. */
    uint64_t last_frame, last_command;
    CardChoices chosen;
} ReplayConfig;

typedef struct Replay Replay;

/* Begins from the state.bin beside the trace, if there is one. A capture plays on its own card. */
Replay *replay_open(const char *path, const ReplayConfig *config, Log *log, Error *error);
void replay_close(Replay *replay);

/* Carries out every clock before `until`, or to the end. Fails if the trace turns out damaged. */
bool replay_run(Replay *replay, Clock until, Error *error);
/* For the patient host: runs until the next swap is complete and the Voodoo idle, or to the end. */
bool replay_run_past_swap(Replay *replay, Error *error);
/* Fails if the replay is done, and the trace ended before the configuration's frame or command. */
bool replay_check_reached(const Replay *replay, Error *error);
ReplayHost replay_host(const Replay *replay);
bool replay_done(const Replay *replay);
Clock replay_clock(const Replay *replay);

/* The host's place in the trace, and the Voodoo. Load it into a replay of the same trace. */
void replay_serialize(Replay *replay, State *state);

/* Puts in a Voodoo fresh from power-on, which is what a state must be loaded into. */
void replay_renew_sst(Replay *replay);

/* Another replay of the same trace, at its start. */
Replay *replay_open_twin(const Replay *replay, Log *log, Error *error);

/*
 * Plays the trace again on a twin, as far as this replay has come. `watch` gets the twin's Voodoo
 * at clock 0, to observe it. Fails if the trace cannot be read twice.
 */
typedef void ReplayWatcher(void *user, Sst *sst);
bool replay_again(const Replay *replay, ReplayWatcher *watch, void *user, Error *error);

/* The command that the host sent last. Its source is SOURCE_NONE if it draws nothing. */
FragmentOrigin replay_last_command(const Replay *replay);

Sst *replay_sst(Replay *replay);
Log *replay_log(const Replay *replay);

/* For an observer: the part of an answer that the read under way asked for. */
uint32_t replay_answer_wanted(const Replay *replay, uint32_t dword);

const char *replay_trace_path(const Replay *replay);

/* NULL if it began from an empty card. */
const char *replay_state_path(const Replay *replay);

/*
 * The buffer that SpinalVoodoo's own test compares: the one that was being drawn to at the last
 * swap or, with no swap, at the end.
 */
ColorBuffer replay_last_drawn_buffer(const Replay *replay);

/* Puts the columns of a golden table, by their names. Those that begin with "crc_" are CRCs. */
void replay_counters(Replay *replay, const Counters *counters);
