/* What `z486xl [DISK]` in boot.c shares with `z486xl debug`, and both with run.c. */
#pragma once

#include "app/audio.h"
#include "app/command.h"
#include "app/window/window.h"
#include "debug/debugger_commands.h"
#include "session/script.h"

enum { MAX_SYMBOL_FILES = 8 };

typedef struct BootOptions {
    OptionTime stop_after;
    bool stop_on_halt;
    OptionPath script, record, play, wav, port_log, save_state, load_state, settings, capture;
    uint32_t first_frame, last_frame;

    /* Of `z486xl debug`. */
    bool debugs, serves_gdb, serves_web;
    uint32_t gdb_port, web_port;
    ReplayHost host;
    OptionPath symbol_files[MAX_SYMBOL_FILES];
    Symbols *symbols; /* what subject_load_symbols() made of them */
} BootOptions;

typedef struct Boot {
    Invocation *invocation;
    BootOptions *options;
    Session session;
    Script *script;
    Window *window; /* borrowed from the invocation, or NULL */
    Player player;
    Audio *audio;
    FILE *port_log, *recording;
    Capture *capture;
    bool prompting; /* Ctrl+C then only interrupts */
} Boot;

/* Both fill in BootOptions. Every command that runs the PC takes the first. */
extern const Option run_options[], boot_options[];
bool boot_preset(const Invocation *given, Invocation *blank, Error *error);
Status boot_machine(Invocation *invocation, Error *error);
/* The same, for `z486xl play`. The game may be NULL. */
Status boot_game(Invocation *invocation, PlayedGame *game, Error *error);

/* Does nothing without --script. */
bool boot_open_script(Boot *boot, Error *error);

/* As outputs_check(), against all that the session and its options read. */
bool boot_check_outputs(const Invocation *invocation, Session *session, Outputs outputs,
                        Error *error);

/* Readies a session that has nothing to run yet, and catches Ctrl+C. */
void run_prepare(Boot *boot, Invocation *invocation);
/* The debugger goes on without a window if there can be none. */
bool run_open_window(Boot *boot, Error *error);
/* Before the session is closed. The window itself stays open. */
void run_leave_window(Boot *boot);
/* The script, the debugger's prompt and free play, until the session stops. */
Status run_session(Boot *boot, Error *error);
