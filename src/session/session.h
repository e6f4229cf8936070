/*
 * One run of a machine, until something stops it. Scripts and the window both act through this,
 * and only guest time passes in it, so a script does the same with a window and without.
 */
#pragma once

#include <stdio.h>

#include "base/output_kind.h"
#include "session/target.h"

typedef enum { STOP_NONE, STOP_TIME, STOP_HALT, STOP_QUIT, STOP_BREAK } Stop;

/* The program around the session. It may give input, save, load or stop the session. */
typedef struct SessionHost {
    void *context;
    /* Called between slices. Returns how many clocks may now run: 0 while paused or ahead. */
    Clock (*grant)(void *context);
    /* Called instead while the debugger waits for a command. May be NULL. */
    void (*idle)(void *context);
    /* Called during a long search. It may only stop or interrupt the session. May be NULL. */
    void (*listen)(void *context);
} SessionHost;

typedef struct Debugger Debugger;

/* An attached debugger keeps the run's history, so time and input pass through it. */
typedef struct DebuggerHooks {
    bool (*run)(Debugger *debugger, Clock until);
    void (*input)(Debugger *debugger, Input input);
    /* After a change to the machine that running again would not repeat. */
    bool (*restart_history)(Debugger *debugger, Error *error);
    /* Fails once a trace has turned out damaged. */
    bool (*check)(Debugger *debugger, Error *error);
} DebuggerHooks;

typedef struct Session {
    Machine *machine;
    Replay *replay;     /* in place of a machine; only the debugger runs one */
    Debugger *debugger; /* may be NULL */
    const DebuggerHooks *hooks;
    Symbols *symbols; /* borrowed; may be NULL */
    SessionHost host;
    Clock elapsed; /* since the session began; going back moves it, but loading a state does not */
    Clock limit;   /* for `elapsed`, or CLOCK_NEVER */
    bool stop_on_halt;
    Stop stop;
    bool closing;                        /* the user has had enough, whichever reason came first */
    bool interrupted;                    /* the user wants the debugger's prompt */
    uint32_t fast_cpu_mhz, fast_sst_mhz; /* to go back to, after a stay in exact timing */

    InputLog inputs; /* given as their clocks come */
    FileSet files;   /* those in use beside the target's: scripts, settings and open outputs */

    FILE *output;    /* for what commands print */
    FILE *recording; /* gets all input as a script; may be NULL */
    Clock recorded;  /* how far its waits reach */
} Session;

/* Frees its machine or replay, and all else that it owns. */
void session_close(Session *session);

/* False if the session stopped or was interrupted first, or its trace ended. */
bool session_run(Session *session, Clock clocks);

/* The same, but another runs each slice, and returns false to end early. */
typedef bool SessionDriver(void *user, Clock until);
bool session_drive(Session *session, Clock clocks, SessionDriver *drive, void *user);

static inline bool session_going(const Session *session)
{
    return !session->stop && !session->interrupted;
}

/* A debugger can still look around, and go back, at a halt or at the limit. */
static inline bool session_is_over(const Session *session)
{
    return session->debugger ? session->closing : session->stop != STOP_NONE;
}

Target session_target(Session *session);
Log *session_log(const Session *session);

/* The debugger is about to take this many clocks back. */
void session_goes_back(Session *session, Clock clocks);

/* Keeps the host alive during a wait for a command. Call it about every SESSION_IDLE_MS. */
enum { SESSION_IDLE_MS = 10 };
void session_idle(Session *session);
/* Waits for a byte of standard input. EOF also if the session is over or interrupted. */
int session_read_byte(Session *session);

/* The first reason stands. */
void session_stop(Session *session, Stop reason);
const char *session_stop_name(const Session *session);

void session_input(Session *session, Input input);

/* From now on, all input is written to the stream. */
bool session_start_recording(Session *session, FILE *stream, Error *error);
/* Closes the script with `quit`. The stream stays its owner's. */
void session_end_recording(Session *session);

/* Adds every file that it reads, or is writing. */
void session_list_files(Session *session, FileSet *files);
/* As output_check(), for a file that is written during the run. */
bool session_check_output(Session *session, const char *path, OutputKind kind, Error *error);

Frame session_frame(Session *session);
bool session_screenshot(Session *session, const char *path, Error *error);
bool session_save_state(Session *session, const char *path, Error *error);

/* These cannot be repeated, so they end a recording, and the debugger's history begins afresh. */
bool session_load_state(Session *session, const char *path, Error *error);
bool session_change_floppy(Session *session, const char *path, Error *error);
bool session_change_cd(Session *session, const char *path, Error *error);
bool session_change_timing(Session *session, Timing timing, Error *error);
/* For any options that machine_reconfigure() can change. */
bool session_change_config(Session *session, const Config *config, Error *error);
/* For another change of that kind. `what` names it in the log. */
typedef bool SessionChange(Session *session, const void *how, Error *error);
bool session_change(Session *session, SessionChange *change, const void *how, const char *what,
                    Error *error);
