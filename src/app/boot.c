/* `z486xl [DISK]`: boots the machine, in a window or without. */
#include "app/boot.h"

#include <inttypes.h>
#include <stdlib.h>

#include "app/report.h"
#include "app/settings.h"
#include "app/words.h"
#include "session/recording.h"

static bool set_capture_frames(void *values, const char *text, Error *error)
{
    BootOptions *options = values;
    options->last_frame = 0;
    bool ok = strchr(text, '-')
                  ? parse_number_pair(text, '-', &options->first_frame, &options->last_frame) &&
                        options->first_frame <= options->last_frame
                  : parse_number("", text, 1, UINT32_MAX, &options->first_frame, error);
    return (ok && options->first_frame) ||
           error_set(error, "capture-frames must be FIRST or FIRST-LAST, from 1, not \"%s\"", text);
}

#define FIELD(type, field) OPTION_FIELD(type, BootOptions, field)

const Option run_options[] = {
    {"stop-after", "TIME", "Stop after this much guest time: 20s, 500ms, 1000000clk",
     FIELD(TIME, stop_after)},
    {"stop-on-halt", NULL, "Stop when the CPU halts with interrupts off",
     FIELD(FLAG, stop_on_halt)},
    {"play", "FILE", "Give a recording's input at its clocks, and stop at its end",
     FIELD(PATH, play)},
    {"load-state", "FILE", "Start from a saved machine, with its options and media",
     FIELD(PATH, load_state)},
    {"settings", "FILE", "Read this settings file and no other, or none", FIELD(PATH, settings)},
    {0},
};

const Option boot_options[] = {
    {"script", "FILE", "Run commands, one a line; - is standard input", FIELD(PATH, script)},
    {"record", "FILE", "Write all input as a script that repeats the run", FIELD(PATH, record)},
    {"wav", "FILE", "Record the sound", FIELD(PATH, wav)},
    {"port-log", "FILE", "Log each byte written to ports 80, E9, 190 and 402",
     FIELD(PATH, port_log)},
    {"save-state", "FILE", "Save the machine at the end", FIELD(PATH, save_state)},
    {"capture", "DIR", "Record the Voodoo's accesses as a trace, in a new folder",
     FIELD(PATH, capture)},
    {"capture-frames", "N[-M]", "Capture from frame N, up to frame M", .kind = OPTION_CUSTOM,
     .set = set_capture_frames},
    {0},
};

static void hear_port(void *context, Clock clock, uint16_t port, uint8_t value)
{
    Boot *boot = context;
    boot->player.starts_dos &= port != GAME_STARTS_PORT;
    if (boot->port_log)
        fprintf(boot->port_log, "%" PRIu64 "\t%02x\t%02x\n", clock, port, value);
}

/* Later sources win: the user's settings, the disk's, the saved state, the command line. */
bool boot_preset(const Invocation *given, Invocation *blank, Error *error)
{
    const BootOptions *options = given->options;
    const Config *config = &given->config;
    if (given->operand_count && *config->disk)
        return error_set(error, "%s: there is one hard disk, and --disk names another",
                         given->operands[0]);
    const char *image = given->operand_count ? given->operands[0]
                        : *config->disk      ? config->disk
                                             : config->floppy;
    if (file_is_folder(image))
        return error_set(
            error,
            "%s: is a folder; `z486xl play` plays it, and `z486xl mkdisk` makes a disk of it",
            image);
    notes_hold(&blank->notes);
    if (!settings_load(blank, options->settings, image, error))
        return false;
    settings_allow_typed(blank, given);

    /* Only the command line can undo a file's no-write. */
    bool no_write = blank->config.no_write;
    bool ok = !*options->load_state ||
              z486xl_config_from_state(&blank->config, options->load_state, error);
    blank->config.no_write |= no_write;
    return ok;
}

bool boot_open_script(Boot *boot, Error *error)
{
    const char *path = boot->options->script;
    return !*path || (boot->script = script_open(path, &all_commands, &boot->session.files, error));
}

bool boot_check_outputs(const Invocation *invocation, Session *session, Outputs outputs,
                        Error *error)
{
    const BootOptions *options = invocation->options;
    file_set_add(&session->files, options->play);
    file_set_add_all(&session->files, &invocation->settings_files);
    FileSet inputs = {0};
    session_list_files(session, &inputs);
    bool ok = outputs_check(outputs, &inputs, error);
    file_set_free(&inputs);
    return ok;
}

/* The logs end before the report begins, so all three may share standard output. */
static const char *unless_stdout(const char *path)
{
    return is_stdout(path) ? "" : path;
}

static bool check_outputs(Boot *boot, Error *error)
{
    const OutputOptions *output = &boot->invocation->output;
    const BootOptions *options = boot->options;
    return boot_check_outputs(boot->invocation, &boot->session,
                              OUTPUTS({output->report, OUTPUT_REPORT},
                                      {output->screenshot, OUTPUT_PNG}, {options->wav, OUTPUT_WAV},
                                      {unless_stdout(options->port_log), OUTPUT_PORT_LOG},
                                      {unless_stdout(options->record), OUTPUT_RECORDING},
                                      {options->save_state, OUTPUT_STATE}),
                              error);
}

static bool open_stream(Session *session, const char *path, FILE **stream, Error *error)
{
    if (!*path)
        return true;
    *stream = is_stdout(path) ? stdout : fopen(path, "w");
    if (!*stream)
        return error_from_errno(error, path);
    file_set_add(&session->files, path);
    return true;
}

static bool flush_stream(const char *path, FILE *stream, Error *error)
{
    return !stream || (fflush(stream) == 0 && !ferror(stream)) || error_from_errno(error, path);
}

static void close_stream(FILE *stream)
{
    if (stream && stream != stdout)
        fclose(stream);
}

static bool start_capture(Boot *boot, Error *error)
{
    const BootOptions *options = boot->options;
    if (!*options->capture)
        return !options->first_frame || error_set(error, "--capture-frames needs --capture");
    Machine *machine = boot->session.machine;
    CaptureConfig config = {.sst = config_for_sst(machine_config(machine), SST_ON_BOARD),
                            .first_frame = MAX(options->first_frame, 1),
                            .last_frame = options->last_frame,
                            .max_bytes = CAPTURE_MAX_BYTES};
    boot->capture = capture_open(options->capture, &config, machine_sst(machine),
                                 z486xl_machine_clock(machine), machine_log(machine), error);
    return boot->capture;
}

static bool start_playing(Boot *boot, Error *error)
{
    const BootOptions *options = boot->options;
    Session *session = &boot->session;
    Clock length;
    if (!recording_read(options->play, session->machine, &session->inputs, &length, error))
        return false;
    if (!options->stop_after.given)
        session->limit = length;
    return true;
}

static bool create_machine(Boot *boot, Error *error)
{
    Invocation *invocation = boot->invocation;
    const BootOptions *options = boot->options;
    Config *config = &invocation->config;
    if (*options->play && *options->record)
        return error_set(error, "--record cannot be given with --play");
    config->no_write |= *options->play != 0;
    if ((invocation->operand_count &&
         !z486xl_config_set(config, "disk", invocation->operands[0], error)) ||
        !settings_check_writes(invocation, error))
        return false;
    boot->session.machine = z486xl_machine_create(config, error);
    return boot->session.machine || settings_blame(invocation, error);
}

/* The disk also says so at the guest's first write, which is enough for one who typed the option.
 */
static void announce_no_write(Boot *boot)
{
    const Invocation *invocation = boot->invocation;
    bool typed = invocation->no_write_typed || *boot->options->play;
    if (invocation->config.no_write && (boot->window || !typed))
        log_alert(session_log(&boot->session), "%s: what the guest writes will not be kept",
                  *boot->options->play ? "--play"
                  : typed              ? "--no-write"
                                       : "no-write is set by the settings or the state");
}

static bool open_outputs(Boot *boot, Error *error)
{
    const BootOptions *options = boot->options;
    Session *session = &boot->session;
    if (!start_capture(boot, error) ||
        !open_stream(session, options->port_log, &boot->port_log, error) ||
        !open_stream(session, options->record, &boot->recording, error) ||
        (boot->recording && !session_start_recording(session, boot->recording, error)))
        return false;
    machine_set_taps(session->machine,
                     (MachineTaps){{boot, boot->port_log || boot->player.game ? hear_port : NULL},
                                   boot->capture});
    boot->audio = audio_open(session->machine, boot->window && !boot->invocation->play.mute,
                             options->wav, error);
    if (boot->audio)
        audio_set_loudness(boot->audio, boot->invocation->play.loudness);
    return boot->audio;
}

/* Whatever can fail on bad input comes before the first file is written. A load writes the disk. */
static bool start(Boot *boot, Error *error)
{
    const BootOptions *options = boot->options;
    Session *session = &boot->session;
    if (!boot_open_script(boot, error) || !create_machine(boot, error) ||
        !check_outputs(boot, error) || !run_open_window(boot, error) ||
        (*options->load_state &&
         !z486xl_machine_load(session->machine, options->load_state, error)))
        return false;
    if (*options->load_state && !boot->invocation->config.no_write)
        notes_release(&boot->invocation->notes);
    if ((*options->play && !start_playing(boot, error)) || !open_outputs(boot, error))
        return false;
    announce_no_write(boot);

    /* Keys that were down in the saved state have no finger on them now, unless a script's. */
    if (boot->window && *options->load_state && !boot->script && !*options->play)
        session_input(session, (Input){.kind = INPUT_RELEASE_ALL});
    return true;
}

static json_t *screen_rows(Machine *machine)
{
    json_t *rows = json_array();
    const char *row = z486xl_machine_text(machine);
    for (const char *end; (end = strchr(row, '\n')); row = end + 1)
        json_array_append_new(rows, json_stringn(row, (size_t)(end - row)));
    return rows;
}

static json_t *cd_tracks(const CdToc *toc)
{
    json_t *tracks = json_array();
    for (const CdTrack *track = toc->tracks; track < toc->tracks + toc->count; track++)
        json_array_append_new(
            tracks, json_pack("{s:s, s:i, s:i}", "type", track->mode ? "data" : "audio", "start",
                              track->start, "sectors", track->end - track->start));
    return tracks;
}

static bool write_report(Session *session, const char *path, Error *error)
{
    Machine *machine = session->machine;
    json_t *report = json_object();
    report_put(report, "stop", json_string(session_stop_name(session)));
    report_put(report, "display", json_string(machine_shows_voodoo(machine) ? "voodoo" : "vga"));
    report_put_crc(report, "crc_state", z486xl_machine_crc_state(machine));
    report_put_crc(report, "crc_display", sst_crc_display(machine_sst(machine)));
    report_put(report, "l2", json_object()); /* fast timing has none to count */
    Counters counters = report_counters(report);
    z486xl_machine_counters(machine, counters.sink, counters.user);
    report_put(report, "screen_text", screen_rows(machine));
    if (machine_cd(machine))
        report_put(report, "cd_tracks", cd_tracks(cd_toc(machine_cd(machine))));
    bool ok = (is_stdout(path) || session_check_output(session, path, OUTPUT_REPORT, error)) &&
              report_write(report, path, error);
    json_decref(report);
    return ok;
}

/* One that fails does not cost the user the others. */
static bool write_outputs(Boot *boot, Error *error)
{
    const OutputOptions *output = &boot->invocation->output;
    const BootOptions *options = boot->options;
    Session *session = &boot->session;
    bool ok = machine_flush_disks(session->machine, error);
    ok &= flush_stream(options->port_log, boot->port_log, error);
    ok &= flush_stream(options->record, boot->recording, error);
    ok &= audio_close(boot->audio, error);
    ok &= !*options->save_state || session_save_state(session, options->save_state, error);
    ok &= !*output->screenshot || session_screenshot(session, output->screenshot, error);
    ok &= !*output->report || write_report(session, output->report, error);
    return ok;
}

static Status boot_once(Invocation *invocation, PlayedGame *game, bool *restarts, Error *error)
{
    Boot boot;
    run_prepare(&boot, invocation);
    boot.player.game = game;
    boot.player.starts_dos = game && !*boot.options->load_state;

    Status status = STATUS_UNUSABLE;
    if (start(&boot, error)) {
        notes_release(&invocation->notes);
        status = run_session(&boot, error);
        if (!write_outputs(&boot, error))
            status = STATUS_UNUSABLE;
    }
    *restarts = boot.player.restarts;
    run_leave_window(&boot);
    close_stream(boot.port_log);
    close_stream(boot.recording);
    script_close(boot.script);
    session_close(&boot.session);
    /* The first failure is the one to tell. */
    Error unsaid;
    if (boot.capture && !capture_close(boot.capture, status == STATUS_UNUSABLE ? &unsaid : error))
        status = STATUS_UNUSABLE;
    return status;
}

/* The script, the state and the outputs belong to the run that has ended. */
static void forget_first_run(Invocation *invocation)
{
    BootOptions *options = invocation->options;
    char *paths[] = {options->script,     options->record,           options->play,
                     options->wav,        options->port_log,         options->save_state,
                     options->load_state, invocation->output.report, invocation->output.screenshot,
                     options->capture};
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        *paths[i] = 0;
    options->first_frame = 0;
}

Status boot_game(Invocation *invocation, PlayedGame *game, Error *error)
{
    for (;;) {
        bool restarts;
        Status status = boot_once(invocation, game, &restarts, error);
        if (!restarts || status == STATUS_UNUSABLE)
            return status;
        forget_first_run(invocation);
        if (game && !game->prepare_restart(game->context, error))
            return STATUS_UNUSABLE;
    }
}

Status boot_machine(Invocation *invocation, Error *error)
{
    return boot_game(invocation, NULL, error);
}

const Command boot_command = {
    .operands = "[DISK]",
    .summary = "Boot a hard disk image; with no media, the built-in demo",
    .max_operands = 1,
    .takes = TAKES_COMMON | TAKES_PC | TAKES_PLAY | TAKES_OUTPUT,
    .options = boot_options,
    .options_size = sizeof(BootOptions),
    .preset = boot_preset,
    .run = boot_machine,
};
