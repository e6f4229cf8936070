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

static void log_port(void *file, Clock clock, uint16_t port, uint8_t value)
{
    fprintf(file, "%" PRIu64 "\t%02x\t%02x\n", clock, port, value);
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
        return error_set(error, "%s: is a folder; `z486xl mkdisk` makes a disk of it", image);
    notes_hold(&blank->notes);
    return settings_load(blank, options->settings, image, error) &&
           (!*options->load_state ||
            z486xl_config_from_state(&blank->config, options->load_state, error));
}

/* The logs end before the report begins, so all three may share standard output. */
static const char *unless_stdout(const char *path)
{
    return is_stdout(path) ? "" : path;
}

bool boot_check_outputs(const Boot *boot, Error *error)
{
    const OutputOptions *output = &boot->invocation->output;
    const BootOptions *options = boot->options;
    Paths all =
        PATHS(output->report, output->screenshot, options->wav, unless_stdout(options->port_log),
              unless_stdout(options->record), options->save_state);
    Paths all_but_the_state = {all.list, all.count - 1};
    bool ok = outputs_are_files(PATHS(options->save_state, options->wav), error) &&
              outputs_spare(all, PATHS(options->script, options->play, options->settings), error) &&
              outputs_spare(all_but_the_state, PATHS(options->load_state), error) &&
              outputs_check(all, error);
    for (size_t i = 0; ok && i < all.count; i++)
        ok = !names_a_file(all.list[i]) ||
             config_check_output(&boot->invocation->config, all.list[i], error);
    return ok;
}

static bool open_stream(const char *path, FILE **stream, Error *error)
{
    if (!*path)
        return true;
    *stream = is_stdout(path) ? stdout : fopen(path, "w");
    return *stream || error_from_errno(error, path);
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
    if (*options->record)
        return error_set(error, "--record cannot be given with --play");
    if (!recording_read(options->play, z486xl_machine_clock(session->machine), &session->inputs,
                        &length, error))
        return false;
    if (!options->stop_after.given)
        session->limit = length;
    return true;
}

/* Whatever can fail on bad input comes before the first file is written. */
static bool start(Boot *boot, Error *error)
{
    Invocation *invocation = boot->invocation;
    const BootOptions *options = boot->options;
    Config *config = &invocation->config;
    Session *session = &boot->session;

    if (invocation->operand_count &&
        !z486xl_config_set(config, "disk", invocation->operands[0], error))
        return false;
    if (!boot_check_outputs(boot, error) ||
        (*options->script && !(boot->script = script_open(options->script, &all_commands, error))))
        return false;
    session->machine = z486xl_machine_create(config, error);
    if (!session->machine)
        return settings_blame(invocation, error);
    if (*options->load_state && !z486xl_machine_load(session->machine, options->load_state, error))
        return false;
    if (*options->play && !start_playing(boot, error))
        return false;
    if (!run_open_window(boot, error))
        return false;
    if (boot->window && config->no_write)
        log_line(session_log(session), "--no-write: what the guest writes will not be kept");
    if (!start_capture(boot, error) || !open_stream(options->port_log, &boot->port_log, error) ||
        !open_stream(options->record, &boot->recording, error))
        return false;
    boot->audio =
        audio_open(session->machine, boot->window && !invocation->play.mute, options->wav, error);
    if (!boot->audio)
        return false;

    machine_set_taps(
        session->machine,
        (MachineTaps){{boot->port_log, boot->port_log ? log_port : NULL}, boot->capture});
    if (boot->recording)
        session_start_recording(session, boot->recording);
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
    bool ok = report_write(report, path, error);
    json_decref(report);
    return ok;
}

/* One that fails does not cost the user the others. */
static bool write_outputs(Boot *boot, Error *error)
{
    const OutputOptions *output = &boot->invocation->output;
    const BootOptions *options = boot->options;
    Session *session = &boot->session;
    bool ok = flush_stream(options->port_log, boot->port_log, error);
    ok &= flush_stream(options->record, boot->recording, error);
    ok &= audio_close(boot->audio, error);
    ok &= !*options->save_state || session_save_state(session, options->save_state, error);
    ok &= !*output->screenshot || session_screenshot(session, output->screenshot, error);
    ok &= !*output->report || write_report(session, output->report, error);
    return ok;
}

Status boot_machine(Invocation *invocation, Error *error)
{
    Boot boot;
    run_prepare(&boot, invocation);

    Status status = STATUS_UNUSABLE;
    if (start(&boot, error)) {
        notes_release(&invocation->notes);
        status = run_session(&boot, error);
        if (!write_outputs(&boot, error))
            status = STATUS_UNUSABLE;
    }
    window_close(boot.window);
    close_stream(boot.port_log);
    close_stream(boot.recording);
    script_close(boot.script);
    input_log_free(&boot.session.inputs);
    z486xl_machine_destroy(boot.session.machine);
    /* The first failure is the one to tell. */
    Error unsaid;
    if (boot.capture && !capture_close(boot.capture, status == STATUS_UNUSABLE ? &unsaid : error))
        status = STATUS_UNUSABLE;
    return status;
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
