/* `z486xl debug`: a machine as boot.c starts it, or a trace on the Voodoo alone, in the debugger.
 */
#include "app/boot.h"
#include "app/report.h"
#include "trace/reader.h"

static bool set_gdb(void *values, const char *text, Error *error)
{
    BootOptions *options = values;
    options->serves_gdb = true;
    return parse_number("gdb", text, 0, UINT16_MAX, &options->gdb_port, error);
}

static const Option debug_options[] = {
    {"gdb", "PORT", "Serve GDB on 127.0.0.1, in place of the prompt; 0 is any free port",
     .kind = OPTION_CUSTOM, .set = set_gdb},
    {"host", "eager|patient",
     "For a trace: offer an access every clock (default), or wait out every race",
     OPTION_FIELD(CHOICE, BootOptions, host)},
    {0},
};

static bool names_trace(const Invocation *invocation)
{
    return invocation->operand_count && trace_is_meant(invocation->operands[0]);
}

/* A saved state as the operand is as good as --load-state. */
static bool take_state(Invocation *invocation, Error *error)
{
    BootOptions *options = invocation->options;
    if (!invocation->operand_count || !machine_is_state_file(invocation->operands[0]))
        return true;
    if (*options->load_state)
        return error_set(error, "%s: is a saved state, and --load-state names another",
                         invocation->operands[0]);
    invocation->operand_count = 0;
    return option_set(option_find(boot_options, "load-state"), options, invocation->operands[0],
                      error);
}

static bool preset(const Invocation *given, Invocation *blank, Error *error)
{
    Invocation copy = *given;
    if (!names_trace(given))
        return take_state(&copy, error) && boot_preset(&copy, blank, error);
    notes_hold(&blank->notes);
    return true;
}

static bool check_trace_options(const Invocation *invocation, Error *error)
{
    const BootOptions *options = invocation->options;
    const Config *config = &invocation->config;
    const char *needs_pc = options->stop_on_halt  ? "stop-on-halt"
                           : options->serves_gdb  ? "gdb"
                           : *options->record     ? "record"
                           : *options->play       ? "play"
                           : *options->wav        ? "wav"
                           : *options->port_log   ? "port-log"
                           : *options->save_state ? "save-state"
                           : *options->load_state ? "load-state"
                           : *options->capture    ? "capture"
                           : *config->disk        ? "disk"
                           : *config->floppy      ? "floppy"
                           : *config->cd          ? "cd"
                                                  : NULL;
    return !needs_pc ||
           error_set(error, "%s: a trace plays on the Voodoo alone, and --%s needs the PC",
                     invocation->operands[0], needs_pc);
}

static bool start_trace(Boot *boot, Log *log, Error *error)
{
    const Invocation *invocation = boot->invocation;
    const BootOptions *options = boot->options;
    ReplayConfig config = {config_for_sst(&invocation->config, SST_ON_BENCH),
                           .host = options->host};
    if (!check_trace_options(invocation, error) || !boot_check_outputs(boot, error) ||
        (*options->script && !(boot->script = script_open(options->script, error))) ||
        !(boot->session.replay = replay_open(invocation->operands[0], &config, log, error)))
        return false;
    Target target = session_target(&boot->session);
    const char *outputs[] = {invocation->output.report, invocation->output.screenshot};
    for (size_t i = 0; i < COUNT_OF(outputs); i++)
        if (*outputs[i] && strcmp(outputs[i], "-") != 0 &&
            !target_check_output(&target, outputs[i], error))
            return false;
    return run_open_window(boot, error);
}

static bool write_trace_report(Session *session, const char *path, Error *error)
{
    Target target = session_target(session);
    json_t *report = json_object();
    replay_counters(session->replay, &(Counters){report_put_column, report});
    report_put_crc(report, "crc_state", target_crc_state(&target));
    bool ok = report_write(report, path, error);
    json_decref(report);
    return ok;
}

static Status debug_trace(Invocation *invocation, Error *error)
{
    const OutputOptions *output = &invocation->output;
    Log log = config_log(&invocation->config);
    Boot boot;
    run_prepare(&boot, invocation);
    Status status = STATUS_UNUSABLE;
    if (start_trace(&boot, &log, error)) {
        notes_release(&invocation->notes);
        status = run_session(&boot, error);
        bool ok =
            !*output->screenshot || session_screenshot(&boot.session, output->screenshot, error);
        ok &= !*output->report || write_trace_report(&boot.session, output->report, error);
        status = ok ? status : STATUS_UNUSABLE;
    }
    window_close(boot.window);
    script_close(boot.script);
    replay_close(boot.session.replay);
    return status;
}

static Status run_debug(Invocation *invocation, Error *error)
{
    ((BootOptions *)invocation->options)->debugs = true;
    return names_trace(invocation)         ? debug_trace(invocation, error)
           : take_state(invocation, error) ? boot_machine(invocation, error)
                                           : STATUS_UNUSABLE;
}

const Command debug_command = {
    .name = "debug",
    .operands = "[FILE]",
    .summary = "Debug a disk, a saved state or a trace",
    .max_operands = 1,
    .takes = TAKES_COMMON | TAKES_PC | TAKES_PLAY | TAKES_OUTPUT,
    .options = boot_options,
    .more_options = debug_options,
    .options_size = sizeof(BootOptions),
    .preset = preset,
    .run = run_debug,
};
