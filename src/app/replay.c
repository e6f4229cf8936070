/* `z486xl replay`: one trace on the Voodoo alone. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "app/command.h"
#include "app/pixel_report.h"
#include "app/report.h"
#include "app/words.h"
#include "trace/event_log.h"
#include "trace/pixel_history.h"
#include "trace/provenance.h"

typedef struct ReplayOptions {
    ReplayHost host;
    OptionTime stop_after;
    uint32_t last_frame, last_command;
    ColorBuffer buffer;
    OptionPath events;
    LogKinds events_only;
    bool pixel_given, history;
    uint32_t x, y;
} ReplayOptions;

static bool set_events_only(void *options, const char *text, Error *error)
{
    return log_kinds_parse(text, &((ReplayOptions *)options)->events_only, error);
}

static bool set_pixel(void *values, const char *text, Error *error)
{
    ReplayOptions *options = values;
    options->pixel_given = true;
    return (parse_number_pair(text, ',', &options->x, &options->y) &&
            MAX(options->x, options->y) < BITMAP_MAX_SIDE) ||
           error_set(error, "pixel must be X,Y within the picture, not \"%s\"", text);
}

#define FIELD(type, field) OPTION_FIELD(type, ReplayOptions, field)

static const Option replay_options[] = {
    {"host", "eager|patient", "Offer an access every clock (default), or wait out every race",
     FIELD(CHOICE, host)},
    {"stop-after", "TIME", "Stop at a clock: 500ms, 1000000clk", FIELD(TIME, stop_after)},
    {"last-frame", "N", "End the trace with its Nth swap", FIELD(NUMBER, last_frame), .min = 1,
     .max = UINT32_MAX},
    {"last-command", "N", "End the trace with its Nth command", FIELD(NUMBER, last_command),
     .min = 1, .max = UINT32_MAX},
    {"buffer", "displayed|back", "The buffer that --screenshot and --pixel look at (displayed)",
     FIELD(CHOICE, buffer)},
    {"pixel", "X,Y", "Say which triangle last wrote this pixel", .kind = OPTION_CUSTOM,
     .set = set_pixel},
    {"history", NULL, "With --pixel: every fragment that reached it, stage by stage",
     FIELD(FLAG, history)},
    {"events", "FILE", "Write the event log; .gz zips it, - is standard output",
     FIELD(PATH, events)},
    {"events-only", "EVENT,...", "Log only these; brief is cmd,end,show,done",
     .kind = OPTION_CUSTOM, .set = set_events_only},
    {0},
};

typedef struct ReplayRun {
    const ReplayOptions *options;
    const OutputOptions *output;
    Replay *replay;
    Provenance *provenance;
    PixelHistory history;
    json_t *report;
    FILE *lines; /* standard output, unless a file has taken it */
} ReplayRun;

static bool check_options(const Invocation *invocation, Error *error)
{
    const ReplayOptions *options = invocation->options;
    if (options->events_only && !*options->events)
        return error_set(error, "--events-only needs --events");
    if (options->history && !options->pixel_given)
        return error_set(error, "--history needs --pixel X,Y");
    if (*options->events && invocation->config.timing != TIMING_EXACT)
        return error_set(error, "--events needs --timing exact");
    if (*options->events && options->pixel_given)
        return error_set(error, "--events and --pixel need a run each");
    return true;
}

static bool check_outputs(const ReplayRun *playback, Error *error)
{
    const Replay *replay = playback->replay;
    FileSet inputs = {0};
    file_set_add(&inputs, replay_trace_path(replay));
    file_set_add(&inputs, replay_state_path(replay));
    bool ok = outputs_check(OUTPUTS({playback->output->report, OUTPUT_REPORT},
                                    {playback->output->screenshot, OUTPUT_PNG},
                                    {playback->options->events, OUTPUT_EVENT_LOG}),
                            &inputs, error);
    file_set_free(&inputs);
    return ok;
}

static bool play(ReplayRun *playback, Error *error)
{
    const ReplayOptions *options = playback->options;
    Clock until = options->stop_after.given ? options->stop_after.clocks : CLOCK_NEVER;
    if (options->pixel_given)
        playback->provenance = provenance_create(replay_sst(playback->replay));
    if (!*options->events)
        return replay_run(playback->replay, until, error);
    LogKinds kinds = options->events_only ? options->events_only : LOG_ALL;
    EventSource *source = event_source_from_replay(playback->replay, kinds, until);
    bool ok = event_log_write(source, options->events, error);
    source->close(source);
    return ok;
}

static json_int_t reported(const ReplayRun *playback, const char *name)
{
    return json_integer_value(json_object_get(playback->report, name));
}

static void tell_results(ReplayRun *playback)
{
    const char *state = replay_state_path(playback->replay);
    char *state_name = state ? printable(state) : NULL;
    replay_counters(playback->replay, &(Counters){report_put_column, playback->report});
    if (state_name)
        report_put(playback->report, "state", json_string(state_name));
    if (!is_stdout(playback->output->report)) {
        FILE *to = playback->lines;
        fprintf(to, "frames %lld, commands %lld, triangles %lld", reported(playback, "swaps"),
                reported(playback, "commands"), reported(playback, "triangles"));
        if (json_object_get(playback->report, "clocks"))
            fprintf(to, ", clocks %lld", reported(playback, "clocks"));
        fprintf(to, "%s%s\n", state_name ? ", from " : "", state_name ? state_name : "");
    }
    free(state_name);
}

static void tell_pixel(ReplayRun *playback)
{
    const ReplayOptions *options = playback->options;
    PixelOrigin origin =
        provenance_of(playback->provenance, options->buffer, options->x, options->y);
    json_t *report = playback->report;
    FILE *to = playback->lines;
    report_put_number(report, "pixel.value", origin.value);
    report_put(report, "pixel.source", json_string(pixel_source_name(origin.source)));
    fprintf(to, "pixel %" PRIu32 ",%" PRIu32 " is %04x, ", options->x, options->y, origin.value);
    switch (origin.source) {
    case SOURCE_NONE: fputs("and nothing in the trace wrote it\n", to); return;
    case SOURCE_TRIANGLE:
        report_put_number(report, "pixel.triangle", origin.triangle);
        fprintf(to, "from triangle %" PRIu64 ":", origin.triangle);
        break;
    case SOURCE_FASTFILL: fputs("from a fastfill:", to); break;
    case SOURCE_LFB: fputs("from an LFB write: after", to); break;
    }
    report_put_number(report, "pixel.command", origin.command);
    report_put_number(report, "pixel.frame", origin.frame);
    report_put_number(report, "pixel.access", origin.access);
    fprintf(to, " command %" PRIu64 ", frame %" PRIu64 ", access %" PRIu64, origin.command,
            origin.frame, origin.access);
    if (json_object_get(report, "clocks")) {
        report_put_number(report, "pixel.clock", origin.clock);
        fprintf(to, ", begun at clock %" PRIu64, origin.clock);
    }
    fputc('\n', to);
}

static bool find_history(ReplayRun *playback, Error *error)
{
    const ReplayOptions *options = playback->options;
    size_t address =
        bitmap_pixel_address(replay_sst(playback->replay), options->buffer, options->x, options->y);
    return replay_pixel_history(playback->replay, (uint32_t)address, &playback->history, error);
}

static bool finish(ReplayRun *playback, Error *error)
{
    const ReplayOptions *options = playback->options;
    const OutputOptions *output = playback->output;
    Bitmap size = bitmap_size(replay_sst(playback->replay));
    Bitmap image = bitmap_of_buffer_upscaled(replay_sst(playback->replay), options->buffer);
    bool ok = (options->x < size.width && options->y < size.height) ||
              error_set(error, "pixel %" PRIu32 ",%" PRIu32 " is outside the %ux%u picture",
                        options->x, options->y, size.width, size.height);
    ok = ok && (!*output->screenshot || bitmap_write_png(&image, output->screenshot, error));
    free(image.pixels);
    if (!ok || (options->history && !find_history(playback, error)))
        return false;
    tell_results(playback);
    if (options->history) {
        report_put(playback->report, "pixel", pixel_history_json(&playback->history));
        if (!is_stdout(output->report))
            pixel_history_print(&playback->history, playback->lines);
    }
    if (playback->provenance)
        tell_pixel(playback);
    return !*output->report || report_write(playback->report, output->report, error);
}

static Status run_replay(Invocation *invocation, Error *error)
{
    const ReplayOptions *options = invocation->options;
    if (!check_options(invocation, error))
        return STATUS_UNUSABLE;
    ReplayConfig config = config_for_replay(&invocation->config, options->host);
    config.last_frame = options->last_frame;
    config.last_command = options->last_command;
    notes_hold(&invocation->notes);
    Log log = config_log(&invocation->config);
    bool stdout_taken = is_stdout(options->events) || is_stdout(invocation->output.report);
    ReplayRun playback = {.options = options,
                          .output = &invocation->output,
                          .replay = replay_open(invocation->operands[0], &config, &log, error),
                          .report = json_object(),
                          .lines = stdout_taken ? stderr : stdout};
    bool ok = playback.replay && check_outputs(&playback, error) && play(&playback, error) &&
              replay_check_reached(playback.replay, error) && finish(&playback, error);
    if (ok)
        notes_release(&invocation->notes);
    json_decref(playback.report);
    pixel_history_free(&playback.history);
    provenance_destroy(playback.provenance);
    replay_close(playback.replay);
    return ok ? STATUS_DONE : STATUS_UNUSABLE;
}

const Command replay_command = {
    .name = "replay",
    .operands = "TRACE",
    .summary = "Play a SpinalVoodoo trace on the Voodoo alone",
    .min_operands = 1,
    .max_operands = 1,
    .takes = TAKES_COMMON | TAKES_OUTPUT,
    .options = replay_options,
    .options_size = sizeof(ReplayOptions),
    .run = run_replay,
};
