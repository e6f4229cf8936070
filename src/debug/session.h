/*
 * One run of a machine, until something stops it. Scripts and the window both act through this,
 * and only guest time passes in it, so a script does the same with a window and without.
 */
#pragma once

#include <stdio.h>

#include "debug/input_log.h"

typedef enum { STOP_NONE, STOP_TIME, STOP_HALT, STOP_QUIT, STOP_BREAK } Stop;

/* The program around the session. It may give input, save, load or stop the session. */
typedef struct SessionHost {
    void *context;
    /* Called between slices. Returns how many clocks may now run: 0 while paused or ahead. */
    Clock (*grant)(void *context);
} SessionHost;

typedef struct Session {
    Machine *machine;
    SessionHost host;
    Clock elapsed; /* since the session began; loading a state does not move it */
    Clock limit;   /* for `elapsed`, or CLOCK_NEVER */
    bool stop_on_halt;
    Stop stop;

    InputLog inputs; /* given as their clocks come; its owner frees it */

    FILE *output;    /* for what commands print */
    FILE *recording; /* gets all input as a script; may be NULL */
    Clock recorded;  /* how far its waits reach */
} Session;

/* False if the session stopped first. */
bool session_run(Session *session, Clock clocks);

/* The first reason stands. */
void session_stop(Session *session, Stop reason);
const char *session_stop_name(const Session *session);

void session_input(Session *session, Input input);

/* From now on, all input is written to the stream. */
void session_start_recording(Session *session, FILE *stream);
/* Closes the script with `quit`. The stream stays its owner's. */
void session_end_recording(Session *session);

bool session_screenshot(Session *session, const char *path, Error *error);
bool session_save_state(Session *session, const char *path, Error *error);

/* These end a recording, since the file may be another by the time that it is replayed. */
bool session_load_state(Session *session, const char *path, Error *error);
bool session_change_floppy(Session *session, const char *path, Error *error);
bool session_change_cd(Session *session, const char *path, Error *error);
