/* Who has the say in a session: a script, GDB, the debugger's prompt or page, or the player. */
#include <stdlib.h>

#include "app/boot.h"
#include "app/console.h"
#include "app/settings.h"
#include "base/alloc.h"
#include "base/host/signals.h"
#include "base/host/system.h"
#include "base/path.h"
#include "debug/debugger.h"
#include "debug/gdb/server.h"
#include "debug/web/server.h"

/* Short enough for Ctrl+C to feel immediate. */
#define HEADLESS_SLICE_CLK (40 * CLOCKS_PER_MS)

/* The run then ends as any other does, outputs and all. */
static void listen_for_signals(Boot *boot)
{
    HostSignal caught = host_caught_signal();
    if (caught == HOST_SIGNAL_INTERRUPT && boot->prompting) {
        host_catch_signals();
        boot->session.interrupted = true;
    } else if (caught) {
        session_stop(&boot->session, STOP_BREAK);
    }
}

static Clock grant(void *context)
{
    Boot *boot = context;
    listen_for_signals(boot);
    return boot->window ? window_grant(boot->window) : HEADLESS_SLICE_CLK;
}

static void idle(void *context)
{
    Boot *boot = context;
    listen_for_signals(boot);
    if (boot->window)
        window_idle(boot->window);
}

static void listen_to_user(void *context)
{
    Boot *boot = context;
    listen_for_signals(boot);
    if (boot->window)
        window_listen(boot->window);
}

void run_prepare(Boot *boot, Invocation *invocation)
{
    BootOptions *options = invocation->options;
    *boot = (Boot){.invocation = invocation, .options = options};
    boot->session = (Session){
        .host = {boot, grant, idle, listen_to_user},
        .limit = options->stop_after.given ? options->stop_after.clocks : CLOCK_NEVER,
        .symbols = options->symbols,
        .stop_on_halt = options->stop_on_halt,
        .output = stdout,
    };
    boot->player = (Player){&boot->session, &invocation->play, &invocation->config,
                            .notes = &invocation->notes};
    host_catch_signals();
}

/* The names follow the disk that the user gave, even if play moves to a copy of that. */
static void name_players_files(Boot *boot)
{
    const Config *config = &boot->invocation->config;
    const char *image = *config->disk ? config->disk : config->floppy;
    const char *quick_state = boot->invocation->play.quick_state;
    boot->player.quick_state = *quick_state ? alloc_string(quick_state)
                                            : alloc_printf("%s.state", *image ? image : "z486xl");
    if (!*boot->options->settings && !config->no_write)
        boot->player.settings = settings_path_to_keep(boot->invocation, image);
}

void run_leave_window(Boot *boot)
{
    if (boot->window)
        window_detach(boot->window);
    free(boot->player.quick_state);
    free(boot->player.settings);
}

bool run_open_window(Boot *boot, Error *error)
{
    Invocation *invocation = boot->invocation;
    Error cause;
    if (invocation->output.headless)
        return true;
    if (!*invocation->window)
        *invocation->window = window_open(&invocation->play, &cause);
    if ((boot->window = *invocation->window)) {
        name_players_files(boot);
        window_attach(boot->window, &boot->player);
        return true;
    }
    if (!boot->options->debugs)
        return error_set(error, "%s", cause.message);
    log_line(session_log(&boot->session), "%s; going on without", cause.message);
    return true;
}

static void prompt(Boot *boot)
{
    boot->prompting = true;
    console_run(&boot->session);
    boot->prompting = false;
}

static bool serve_page(Boot *boot, Error *error)
{
    const Invocation *invocation = boot->invocation;
    const Session *session = &boot->session;
    const char *path =
        session->replay ? replay_trace_path(session->replay) : invocation->config.disk;
    WebOptions web = {(uint16_t)boot->options->web_port, *path ? path_name(path) : "debugger",
                      .opens_browser = !invocation->output.headless};
    return web_serve(&web, &boot->session, error);
}

/* Only exact timing has stalls to look at. The player gets the other back afterwards. */
static bool break_in(Boot *boot, Error *error)
{
    Session *session = &boot->session;
    Timing timing = machine_config(session->machine)->timing;
    if (!session_change_timing(session, TIMING_EXACT, error) || !debugger_attach(session, error))
        return false;
    debugger_arrive(session->debugger, ARRIVAL_INTERRUPTED);
    /* A page that cannot be served must not cost the player the game. */
    Error cause;
    if (!boot->options->serves_web && host_is_terminal(stdin))
        prompt(boot);
    else if (!serve_page(boot, &cause))
        log_alert(session_log(session), "%s", cause.message);
    session->interrupted = false;
    return session->stop || session_change_timing(session, timing, error);
}

static bool play(Boot *boot, Error *error)
{
    Session *session = &boot->session;
    if (session->replay) {
        session_run(session, CLOCK_NEVER);
        return session->closing || debugger_is_sound(session->debugger, error);
    }
    do {
        debugger_detach(session);
        session_run(session, CLOCK_NEVER);
    } while (session->interrupted && !session->stop && break_in(boot, error));
    return session->stop;
}

Status run_session(Boot *boot, Error *error)
{
    Session *session = &boot->session;
    const BootOptions *options = boot->options;
    Outcome outcome = outcome_of(!options->debugs || debugger_attach(session, error));
    if (boot->script && outcome == OUTCOME_DONE)
        outcome = script_run(boot->script, session, error);
    if (options->serves_gdb && outcome == OUTCOME_DONE && !session->closing)
        outcome = outcome_of(debugger_attach(session, error) &&
                             gdb_serve((uint16_t)options->gdb_port, session, error));

    /* After a script or GDB, only a user or a stop option is a reason to go on. */
    bool driven = (boot->script && !options->serves_web) || options->serves_gdb;
    bool has_end = session->limit != CLOCK_NEVER || session->stop_on_halt;
    if (outcome != OUTCOME_DONE || (driven && !has_end && !boot->window))
        session_stop(session, STOP_QUIT);
    if (boot->window)
        window_allow_break(boot->window, host_is_terminal(stdin) || web_is_built_in());
    if (options->debugs && session->debugger && !session->closing && !options->serves_gdb &&
        !(driven && has_end)) {
        if (options->serves_web)
            outcome = outcome_of(serve_page(boot, error));
        else
            prompt(boot);
    }

    bool ok = outcome != OUTCOME_DONE || play(boot, error);
    debugger_detach(session);
    session_stop(session, STOP_QUIT);
    session_end_recording(session);
    return !ok || outcome == OUTCOME_FAILED ? STATUS_UNUSABLE
           : outcome == OUTCOME_UNMET       ? STATUS_MISMATCH
                                            : STATUS_DONE;
}
