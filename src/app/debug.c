/* `z486xl debug`: a machine as boot.c starts it, or a trace on the Voodoo alone, in the debugger.
 */
#include "app/report.h"
#include "app/subject.h"

static bool set_gdb(void *values, const char *text, Error *error)
{
    BootOptions *options = values;
    options->serves_gdb = true;
    return parse_number("gdb", text, 0, UINT16_MAX, &options->gdb_port, error);
}

static bool set_web(void *values, const char *text, Error *error)
{
    BootOptions *options = values;
    options->serves_web = true;
    return parse_number("web", text, 0, UINT16_MAX, &options->web_port, error);
}

static const Option debug_options[] = {
    {"web", "PORT", "Show the debugger in a browser, in place of the prompt; 0 is any free port",
     .kind = OPTION_CUSTOM, .set = set_web},
    {"gdb", "PORT", "Serve GDB on 127.0.0.1, in place of the prompt; 0 is any free port",
     .kind = OPTION_CUSTOM, .set = set_gdb},
    SUBJECT_SYMBOLS_OPTION,
    {"host", "eager|patient",
     "For a trace: offer an access every clock (default), or wait out every race",
     OPTION_FIELD(CHOICE, BootOptions, host)},
    {0},
};

static bool start_trace(Boot *boot, Log *log, Error *error)
{
    const Invocation *invocation = boot->invocation;
    const BootOptions *options = boot->options;
    ReplayConfig config = config_for_replay(&invocation->config, options->host);
    Outputs outputs = OUTPUTS({invocation->output.report, OUTPUT_REPORT},
                              {invocation->output.screenshot, OUTPUT_PNG});
    return boot_open_script(boot, error) &&
           (boot->session.replay = replay_open(invocation->operands[0], &config, log, error)) &&
           boot_check_outputs(invocation, &boot->session, outputs, error) &&
           run_open_window(boot, error);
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
    run_leave_window(&boot);
    script_close(boot.script);
    session_close(&boot.session);
    return status;
}

static Status run_debug(Invocation *invocation, Error *error)
{
    BootOptions *options = invocation->options;
    options->debugs = true;
    if (options->serves_web && options->serves_gdb) {
        error_set(error, "--web and --gdb each take the place of the prompt; choose one");
        return STATUS_UNUSABLE;
    }
    bool ok = subject_settle(invocation, error) && subject_load_symbols(invocation, error);
    Status status = !ok                            ? STATUS_UNUSABLE
                    : subject_is_trace(invocation) ? debug_trace(invocation, error)
                                                   : boot_machine(invocation, error);
    symbols_destroy(options->symbols);
    return status;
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
    .preset = subject_preset,
    .run = run_debug,
};
