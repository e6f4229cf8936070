/* `z486xl replay`: one trace on the Voodoo alone. */

#include "trace/replay.h"
#include "app/command.h"
#include "app/report.h"

typedef struct ReplayOptions {
    ReplayHost host;
    OptionTime stop_after;
    uint32_t last_frame, last_command;
} ReplayOptions;

#define FIELD(type, field) OPTION_FIELD(type, ReplayOptions, field)

static const Option replay_options[] = {
    {"host", "eager|patient", "Offer an access every clock (default), or wait out every race",
     FIELD(CHOICE, host)},
    {"stop-after", "TIME", "Stop at a clock: 500ms, 1000000clk", FIELD(TIME, stop_after)},
    {"last-frame", "N", "End the trace with its Nth swap", FIELD(NUMBER, last_frame), .min = 1,
     .max = UINT32_MAX},
    {"last-command", "N", "End the trace with its Nth command", FIELD(NUMBER, last_command),
     .min = 1, .max = UINT32_MAX},
    {0},
};

static void put_column(void *report, const char *name, uint64_t value)
{
    if (strncmp(name, "crc_", strlen("crc_")) == 0)
        report_put_crc(report, name, (uint32_t)value);
    else
        report_put_number(report, name, value);
}

static bool write_outputs(Replay *replay, const OutputOptions *output, Error *error)
{
    if (*output->screenshot) {
        Frame frame = sst_frame(replay_sst(replay), false);
        if (!picture_write_png(&frame, output->screenshot, error))
            return false;
    }
    if (!*output->report)
        return true;
    json_t *report = json_object();
    replay_counters(replay, &(Counters){put_column, report});
    bool ok = report_write(report, output->report, error);
    json_decref(report);
    return ok;
}

static Status run_replay(Invocation *invocation, Error *error)
{
    const ReplayOptions *options = invocation->options;
    ReplayConfig config = {.sst = config_for_sst(&invocation->config, SST_ON_BENCH),
                           .host = options->host,
                           .last_frame = options->last_frame,
                           .last_command = options->last_command};
    Log log = config_log(&invocation->config);
    Replay *replay = replay_open(invocation->operands[0], &config, &log, error);
    Clock until = options->stop_after.given ? options->stop_after.clocks : CLOCK_NEVER;
    bool ok = replay && replay_run(replay, until, error) &&
              write_outputs(replay, &invocation->output, error);
    replay_close(replay);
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
