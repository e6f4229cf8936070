#include "session/session.h"

#include <inttypes.h>

#include "base/host/system.h"
#include "session/keys.h"
#include "session/recording.h"

void session_close(Session *session)
{
    input_log_free(&session->inputs);
    file_set_free(&session->files);
    z486xl_machine_destroy(session->machine);
    replay_close(session->replay);
}

Target session_target(Session *session)
{
    return (Target){session->machine, session->replay, &session->inputs, session->symbols,
                    .stops_on_halt = session->stop_on_halt};
}

Log *session_log(const Session *session)
{
    return session->machine ? machine_log(session->machine) : replay_log(session->replay);
}

bool session_drive(Session *session, Clock clocks, SessionDriver *drive, void *user)
{
    const Target target = session_target(session);
    Clock end = session->elapsed + MIN(clocks, session->limit - session->elapsed);
    bool cut_short = end - session->elapsed < clocks, going = true;
    while (going && session_going(session) && session->elapsed < end) {
        Clock granted = session->host.grant(session->host.context);
        if (!session_going(session) || !granted)
            continue;
        Clock from = target_clock(&target);
        going = drive(user, from + MIN(granted, end - session->elapsed));
        session->elapsed += target_clock(&target) - from;
    }
    if (!going && target.stops_on_halt && target_has_halted(&target))
        session_stop(session, STOP_HALT);
    if (cut_short && going && session->elapsed == end)
        session_stop(session, STOP_TIME);
    return going && session_going(session);
}

static bool run_slice(void *user, Clock until)
{
    Session *session = user;
    return session->debugger
               ? session->hooks->run(session->debugger, until)
               : input_log_run(&session->inputs, session->machine, until, session->stop_on_halt);
}

bool session_run(Session *session, Clock clocks)
{
    return session_drive(session, clocks, run_slice, session);
}

void session_stop(Session *session, Stop reason)
{
    session->closing |= reason == STOP_QUIT || reason == STOP_BREAK;
    if (!session->stop)
        session->stop = reason;
}

void session_idle(Session *session)
{
    const SessionHost *host = &session->host;
    if (session->debugger && host->idle)
        host->idle(host->context);
    else
        host->grant(host->context);
}

int session_read_byte(Session *session)
{
    while (!session_is_over(session) && !session->interrupted) {
        if (host_input_ready(SESSION_IDLE_MS))
            return host_input_byte();
        session_idle(session);
    }
    return EOF;
}

const char *session_stop_name(const Session *session)
{
    static const char *const names[] = {
        [STOP_TIME] = "time", [STOP_HALT] = "halt", [STOP_QUIT] = "quit", [STOP_BREAK] = "break"};
    return names[session->stop];
}

static void record_wait(Session *session)
{
    if (session->elapsed > session->recorded)
        fprintf(session->recording, "wait %" PRIu64 "clk\n", session->elapsed - session->recorded);
    session->recorded = session->elapsed;
}

static void record(Session *session, const Input *input)
{
    FILE *script = session->recording;
    record_wait(session);
    switch (input->kind) {
    case INPUT_KEY:
        fprintf(script, "key-%s %s\n", input->down ? "down" : "up", key_name(input->usage));
        break;
    case INPUT_MOUSE:
        fprintf(script, "mouse %d %d %u\n", input->x, input->y, input->buttons);
        break;
    case INPUT_JOYSTICK:
        fprintf(script, "joystick %d %d %u\n", input->x, input->y, input->buttons);
        break;
    case INPUT_RELEASE_ALL: fputs("release-all\n", script); break;
    case INPUT_RESET: fputs("reset\n", script); break;
    }
}

void session_input(Session *session, Input input)
{
    if (!session->machine || (input.kind == INPUT_KEY && !key_name(input.usage)))
        return;
    if (session->recording)
        record(session, &input);
    if (session->debugger)
        session->hooks->input(session->debugger, input);
    else
        machine_input(session->machine, &input);
}

bool session_start_recording(Session *session, FILE *stream, Error *error)
{
    /* A kill then costs a recording only its last wait. */
    setvbuf(stream, NULL, _IOLBF, BUFSIZ);
    session->recording = stream;
    session->recorded = session->elapsed;
    recording_write_heading(stream, session->machine);
    return machine_mark_disks(session->machine, error);
}

void session_end_recording(Session *session)
{
    if (!session->recording)
        return;
    record_wait(session);
    fputs("quit\n", session->recording);
    session->recording = NULL;
}

void session_list_files(Session *session, FileSet *files)
{
    Target target = session_target(session);
    file_set_add_all(files, &session->files);
    target_list_files(&target, files);
}

bool session_check_output(Session *session, const char *path, OutputKind kind, Error *error)
{
    FileSet in_use = {0};
    session_list_files(session, &in_use);
    bool ok = output_check(path, kind, &in_use, error);
    file_set_free(&in_use);
    return ok;
}

Frame session_frame(Session *session)
{
    return session->machine ? z486xl_machine_frame(session->machine)
                            : sst_frame(replay_sst(session->replay), false);
}

bool session_screenshot(Session *session, const char *path, Error *error)
{
    Frame frame = session_frame(session);
    return session_check_output(session, path, OUTPUT_PNG, error) &&
           picture_write_png(&frame, path, error);
}

bool session_save_state(Session *session, const char *path, Error *error)
{
    return session_check_output(session, path, OUTPUT_STATE, error) &&
           z486xl_machine_save(session->machine, path, error);
}

static void end_recording_before(Session *session, const char *what)
{
    if (session->recording)
        log_alert(session_log(session), "the recording ends here, before %s", what);
    session_end_recording(session);
}

void session_goes_back(Session *session, Clock clocks)
{
    end_recording_before(session, "a step back");
    if (session->machine && machine_taps(session->machine).capture)
        log_line(session_log(session), "the capture ends here, before a step back");
    session->elapsed -= clocks;
    if (!session->closing)
        session->stop = STOP_NONE;
}

bool session_change(Session *session, SessionChange *change, const void *how, const char *what,
                    Error *error)
{
    const Capture *capture = machine_taps(session->machine).capture;
    if (!change(session, how, error))
        return false;
    if (capture && !machine_taps(session->machine).capture)
        log_alert(session_log(session), "the capture ends here, before %s", what);
    end_recording_before(session, what);
    return !session->debugger || session->hooks->restart_history(session->debugger, error);
}

static bool load_state(Session *session, const void *path, Error *error)
{
    if (!z486xl_machine_load(session->machine, path, error))
        return false;
    input_log_free(&session->inputs);
    return true;
}

bool session_load_state(Session *session, const char *path, Error *error)
{
    return session_change(session, load_state, path, path, error);
}

static bool change_cd(Session *session, const void *path, Error *error)
{
    return z486xl_machine_change_cd(session->machine, path, error);
}

bool session_change_cd(Session *session, const char *path, Error *error)
{
    return session_change(session, change_cd, path, path, error);
}

static bool change_floppy(Session *session, const void *path, Error *error)
{
    return z486xl_machine_change_floppy(session->machine, path, error);
}

bool session_change_floppy(Session *session, const char *path, Error *error)
{
    return session_change(session, change_floppy, path, path, error);
}

/* The blocks would speak of a saved state, of which the user knows nothing. */
static bool reconfigure(Session *session, const void *how, Error *error)
{
    const Config *config = how;
    Log *log = machine_log(session->machine);
    Z486xlLogFn *sink = log->sink;
    bool changes_timing = config->timing != machine_config(session->machine)->timing;
    log->sink = NULL;
    bool ok = machine_reconfigure(session->machine, config, error);
    log->sink = sink;
    if (ok && changes_timing)
        log_line(log, config->timing == TIMING_EXACT ? "exact timing from here, with cold caches"
                                                     : "fast timing from here");
    return ok;
}

bool session_change_timing(Session *session, Timing timing, Error *error)
{
    Config config = *machine_config(session->machine);
    if (config.timing == timing)
        return true;
    if (timing == TIMING_EXACT) {
        session->fast_cpu_mhz = config.cpu_mhz;
        session->fast_sst_mhz = config.sst_mhz;
    }
    bool has_rates = timing == TIMING_FAST && session->fast_cpu_mhz;
    config.timing = timing;
    config.cpu_mhz = has_rates ? session->fast_cpu_mhz : BOARD_MHZ;
    config.sst_mhz = has_rates ? session->fast_sst_mhz : BOARD_MHZ;
    return session_change(session, reconfigure, &config, "a change of timing", error);
}

bool session_change_config(Session *session, const Config *config, Error *error)
{
    return session_change(session, reconfigure, config, "a change of settings", error);
}
