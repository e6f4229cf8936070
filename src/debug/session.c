#include "debug/session.h"

#include <inttypes.h>

#include "debug/keys.h"
#include "debug/recording.h"

bool session_run(Session *session, Clock clocks)
{
    Clock end = session->elapsed + MIN(clocks, session->limit - session->elapsed);
    bool cut_short = end - session->elapsed < clocks;
    while (!session->stop && session->elapsed < end) {
        Clock granted = session->host.grant(session->host.context);
        if (session->stop || !granted)
            continue;
        Clock from = z486xl_machine_clock(session->machine);
        Clock until = from + MIN(granted, end - session->elapsed);
        if (!input_log_run(&session->inputs, session->machine, until, session->stop_on_halt))
            session_stop(session, STOP_HALT);
        session->elapsed += z486xl_machine_clock(session->machine) - from;
    }
    if (cut_short)
        session_stop(session, STOP_TIME);
    return !session->stop;
}

void session_stop(Session *session, Stop reason)
{
    if (!session->stop)
        session->stop = reason;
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
    if (input.kind == INPUT_KEY && !key_name(input.usage))
        return;
    if (session->recording)
        record(session, &input);
    board_input(session->machine->board, &input);
}

void session_start_recording(Session *session, FILE *stream)
{
    session->recording = stream;
    session->recorded = session->elapsed;
    recording_write_heading(stream, z486xl_machine_clock(session->machine));
}

void session_end_recording(Session *session)
{
    if (!session->recording)
        return;
    record_wait(session);
    fputs("quit\n", session->recording);
    session->recording = NULL;
}

bool session_screenshot(Session *session, const char *path, Error *error)
{
    Frame frame = z486xl_machine_frame(session->machine);
    return config_check_output(&session->machine->config, path, error) &&
           picture_write_png(&frame, path, error);
}

bool session_save_state(Session *session, const char *path, Error *error)
{
    return config_check_output(&session->machine->config, path, error) &&
           z486xl_machine_save(session->machine, path, error);
}

static bool took_in(Session *session, const char *path)
{
    if (session->recording)
        log_line(&session->machine->log, "the recording ends here, before %s", path);
    session_end_recording(session);
    return true;
}

bool session_load_state(Session *session, const char *path, Error *error)
{
    if (!z486xl_machine_load(session->machine, path, error))
        return false;
    input_log_free(&session->inputs);
    return took_in(session, path);
}

bool session_change_cd(Session *session, const char *path, Error *error)
{
    return machine_change_cd(session->machine, path, error) && took_in(session, path);
}

bool session_change_floppy(Session *session, const char *path, Error *error)
{
    return machine_change_floppy(session->machine, path, error) && took_in(session, path);
}
