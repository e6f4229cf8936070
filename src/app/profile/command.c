#include <stdlib.h>

#include "app/page.h"
#include "app/profile/profile.h"
#include "app/report.h"
#include "app/subject.h"
#include "app/words.h"
#include "debug/export/export.h"

#define USUAL_DETAIL_CLK CLOCKS_PER_MS

typedef enum { EXPORT_PERFETTO, EXPORT_VCD, EXPORT_CPU, EXPORT_PIXELS, EXPORTS } ExportName;

typedef struct ProfileOptions {
    BootOptions boot;
    OptionTime from, detail;
    uint32_t frames;
    OptionPath html, callgrind, folded, exports[EXPORTS];
} ProfileOptions;

#define FIELD(type, field) OPTION_FIELD(type, ProfileOptions, field)

static const Option profile_options[] = {
    {"script", "FILE", "Run commands, one a line; - is standard input", FIELD(PATH, boot.script)},
    {"from", "TIME", "Run this long at full speed before the profile begins", FIELD(TIME, from)},
    {"frames", "N", "Stop after N swaps or page flips", FIELD(NUMBER, frames), .min = 1,
     .max = UINT32_MAX},
    {"html", "FILE", "Write a page with the timeline, the stalls and heat maps", FIELD(PATH, html)},
    SUBJECT_SYMBOLS_OPTION,
    {"callgrind", "FILE", "Write the call graph for KCachegrind, by stall reason",
     FIELD(PATH, callgrind)},
    {"folded", "FILE", "Write folded stacks, for flame graphs", FIELD(PATH, folded)},
    {"perfetto", "FILE", "Write the timeline as Chrome trace JSON",
     FIELD(PATH, exports[EXPORT_PERFETTO])},
    {"vcd", "FILE", "Write a waveform", FIELD(PATH, exports[EXPORT_VCD])},
    {"konata-cpu", "FILE", "Write each instruction's clocks for Konata",
     FIELD(PATH, exports[EXPORT_CPU])},
    {"konata-pixels", "FILE", "Write each pixel's stages for Konata",
     FIELD(PATH, exports[EXPORT_PIXELS])},
    {"detail", "TIME", "How much time the VCD and the Konata logs cover (1ms)",
     FIELD(TIME, detail)},
    {0},
};

typedef struct Profiling {
    Boot boot;
    SessionHost outer; /* that watches for Ctrl+C */
    const ProfileOptions *options;
    Target target;
    ProfileResults results;
    Profiler *profiler;
    SpanCollector *collector;
    Export *exports[EXPORTS];
    FILE *lines; /* standard output, unless a file has taken it */
    const char *cut_short;
    bool has_usual_limit;
} Profiling;

/* Only exact timing has stalls, whatever a settings file or a state asks for. */
static bool preset(const Invocation *given, Invocation *blank, Error *error)
{
    bool ok = subject_preset(given, blank, error);
    subject_choose_exact_timing(&blank->config);
    return ok;
}

static void frame_ended(void *user, const ProfileFrame *frame)
{
    Profiling *run = user;
    profile_print_frame(&run->results, frame, run->lines);
    for (ExportName name = 0; name < EXPORTS; name++)
        if (run->exports[name] && run->exports[name]->format->frame_ended)
            run->exports[name]->format->frame_ended(run->exports[name], frame);
}

static void routine_ended(void *user, const CodeSite *routine, Clock began, Clock ended)
{
    Profiling *run = user;
    for (ExportName name = 0; name < EXPORTS; name++)
        if (run->exports[name] && run->exports[name]->format->routine_ended)
            run->exports[name]->format->routine_ended(run->exports[name], routine, began, ended);
}

static void begin_profile(Profiling *run)
{
    run->collector = profile_collector_open(&run->target);
    Profiler *profiler = profiler_create(&run->target, &run->results.config->ddr_params,
                                         run->collector, (RoutineListener){run, routine_ended});
    profiler->frame_limit = run->options->frames;
    profiler->listener = (FrameListener){run, frame_ended};
    run->results.profiler = run->profiler = profiler;
    bool exports = false;
    for (ExportName name = 0; name < EXPORTS; name++)
        if (run->exports[name]) {
            profile_collector_add_listener(run->collector, export_listener(run->exports[name]));
            exports = true;
        }
    profile_collector_add_listener(run->collector, profiler_listener(profiler));

    /* Exports look at the target all the time. A script's debugger would move the symbols. */
    bool may_debug = *run->options->boot.script && run->target.symbols;
    if (!exports && !may_debug && run->results.config->threads != 1)
        profile_collector_use_thread(run->collector, profiler_needs_target, profiler);
}

static Clock grant(void *context)
{
    Profiling *run = context;
    Session *session = &run->boot.session;
    Clock granted = run->outer.grant(run->outer.context), from = run->options->from.clocks;
    if (session->debugger || sst_timing(target_sst(&run->target)) != TIMING_EXACT)
        run->cut_short = "the profile ends where the script debugs or changes the timing";
    else if (session->elapsed < from)
        return MIN(granted, from - session->elapsed);
    else if (!run->collector)
        begin_profile(run);
    else if (!profile_collector_deliver(run->collector))
        run->cut_short = "the profile ends where the script loads a state";

    if (!run->cut_short && !profiler_is_full(run->profiler))
        return profile_collector_slice(run->collector);
    session_stop(session, STOP_QUIT);
    return 0;
}

static bool check_options(const Invocation *invocation, Error *error)
{
    const ProfileOptions *options = invocation->options;
    const OptionTime *stop_after = &options->boot.stop_after;
    if (invocation->config.timing != TIMING_EXACT)
        return error_set(error, "profile needs --timing exact: fast timing has no stalls");
    if (stop_after->given && stop_after->clocks <= options->from.clocks)
        return error_set(error, "--stop-after counts from the start of the run, so it must be "
                                "later than --from");
    if (options->detail.given && !options->detail.clocks)
        return error_set(error, "--detail must be at least one clock");
    if (is_stdout(invocation->output.screenshot))
        return error_set(error, "-: only text can go to standard output; name a file");
    const char *needs_pc = *options->exports[EXPORT_CPU] ? "konata-cpu"
                           : *options->callgrind         ? "callgrind"
                           : *options->folded            ? "folded"
                           : *options->boot.script       ? "script"
                                                         : NULL;
    return !needs_pc || !subject_is_trace(invocation) ||
           error_set(error, "%s: a trace plays on the Voodoo alone, and --%s needs the PC",
                     invocation->operands[0], needs_pc);
}

static bool open_outputs(Profiling *run, Error *error)
{
    static const ExportFormat *const formats[EXPORTS] = {&export_perfetto, &export_vcd,
                                                         &export_konata_cpu, &export_konata_pixels};
    const ProfileOptions *options = run->options;
    const Invocation *invocation = run->boot.invocation;
    Outputs outputs = OUTPUTS(
        {invocation->output.report, OUTPUT_REPORT}, {invocation->output.screenshot, OUTPUT_PNG},
        {options->html, OUTPUT_PAGE}, {options->callgrind, OUTPUT_CALLGRIND},
        {options->folded, OUTPUT_FOLDED}, {options->exports[EXPORT_PERFETTO], OUTPUT_PERFETTO},
        {options->exports[EXPORT_VCD], OUTPUT_VCD}, {options->exports[EXPORT_CPU], OUTPUT_KONATA},
        {options->exports[EXPORT_PIXELS], OUTPUT_KONATA});
    if (!boot_check_outputs(invocation, &run->boot.session, outputs, error))
        return false;
    for (size_t i = 0; i < outputs.count; i++)
        run->lines = is_stdout(outputs.list[i].path) ? stderr : run->lines;
    run->boot.session.output = run->lines;

    Clock detail = options->detail.given ? options->detail.clocks : USUAL_DETAIL_CLK;
    for (ExportName name = 0; name < EXPORTS; name++)
        if (*options->exports[name] &&
            !(run->exports[name] =
                  export_open(formats[name], options->exports[name], &run->target,
                              name == EXPORT_PERFETTO ? CLOCK_NEVER : detail, error)))
            return false;
    return true;
}

static bool start(Profiling *run, Log *log, Error *error)
{
    const BootOptions *options = &run->options->boot;
    const Invocation *invocation = run->boot.invocation;
    Session *session = &run->boot.session;
    if (!boot_open_script(&run->boot, error) ||
        !subject_open(invocation, &invocation->config, log, session, error))
        return false;
    run->target = session_target(session);
    run->results.origin = target_clock(&run->target);
    run->outer = session->host;
    session->host = (SessionHost){.context = run, .grant = grant};

    run->has_usual_limit = session->machine && session->limit == CLOCK_NEVER && !*options->script &&
                           !options->stop_on_halt;
    if (run->has_usual_limit)
        session->limit = run->options->from.clocks + subject_usual_clocks(run->options->frames);
    return open_outputs(run, error);
}

static bool run_trace(void *target, Clock until)
{
    return target_run(target, until);
}

static Status measure(Profiling *run, Error *error)
{
    Session *session = &run->boot.session;
    Status status = STATUS_DONE;
    if (session->machine)
        status = run_session(&run->boot, error);
    else
        session_drive(session, CLOCK_NEVER, run_trace, &run->target);
    profile_collector_close(run->collector);
    if (run->target.failed) {
        *error = run->target.failure;
        return STATUS_UNUSABLE;
    }
    if (run->profiler)
        profiler_finish(run->profiler);
    if (run->profiler && run->profiler->total.clocks) {
        if (run->cut_short)
            log_line(session_log(session), "%s", run->cut_short);
        return status;
    }
    if (status == STATUS_DONE || run->cut_short)
        error_set(error, "%s: %s", run->results.name,
                  run->cut_short ? run->cut_short : "the run ended before the profile began");
    return STATUS_UNUSABLE;
}

static void report_unused_symbols(const Session *session)
{
    SymbolFileStatus file;
    for (size_t i = 0; symbols_file_status(session->symbols, i, &file); i++)
        if (!file.was_placed && !file.is_built_in)
            log_line(session_log(session),
                     "%s: its program was not found in the guest's memory; if it did run, give its "
                     "address as FILE@BASE",
                     file.path);
}

/* If one output fails, the others are still written. */
static bool write_outputs(Profiling *run, Error *error)
{
    const OutputOptions *output = &run->boot.invocation->output;
    profile_print_summary(&run->results, run->lines);
    fflush(run->lines);
    if (run->has_usual_limit && !profile_frames_shown(&run->profiler->total))
        log_line(session_log(&run->boot.session),
                 "no frame was shown in that time; choose "
                 "another with --from and --stop-after, or start from a saved state");
    report_unused_symbols(&run->boot.session);
    bool ok = page_write(run->options->html, profile_write_page, &run->results, error);
    ok &= page_write(run->options->callgrind, profile_write_callgrind, &run->results, error);
    ok &= page_write(run->options->folded, profile_write_folded, &run->results, error);
    ok &= !*output->screenshot || session_screenshot(&run->boot.session, output->screenshot, error);
    if (*output->report) {
        json_t *report = profile_as_json(&run->results);
        report_put_crc(report, "crc_state", target_crc_state(&run->target));
        ok &= report_write(report, output->report, error);
        json_decref(report);
    }
    return ok;
}

static bool close_exports(Profiling *run, bool keep, Error *error)
{
    bool ok = true;
    for (ExportName name = 0; name < EXPORTS; name++) {
        const Export *export = run->exports[name];
        if (keep && export && export->was_cut &&
            (name == EXPORT_PERFETTO || !run->options->detail.given))
            log_line(session_log(&run->boot.session),
                     name == EXPORT_PERFETTO
                         ? "%s: holds only frames after its first million events"
                         : "%s: covers only one millisecond; see --from and --detail",
                     run->options->exports[name]);
        ok &= export_close(run->exports[name], keep, error);
    }
    return ok;
}

static Status profile_subject(Invocation *invocation, Error *error)
{
    char *name = subject_name(invocation);
    Log log = config_log(&invocation->config);
    Profiling run = {.options = invocation->options,
                     .results = {.config = &invocation->config, .name = name},
                     .lines = stdout};
    run_prepare(&run.boot, invocation);

    Status status = STATUS_UNUSABLE;
    if (start(&run, &log, error)) {
        notes_release(&invocation->notes);
        status = measure(&run, error);
    }
    bool has_results = run.profiler && run.profiler->total.clocks && !run.target.failed;
    bool ok = close_exports(&run, has_results, error);
    ok &= !has_results || write_outputs(&run, error);
    profiler_destroy(run.profiler);
    script_close(run.boot.script);
    session_close(&run.boot.session);
    free(name);
    return ok ? status : STATUS_UNUSABLE;
}

static Status run_profile(Invocation *invocation, Error *error)
{
    bool ok = subject_settle(invocation, error) && check_options(invocation, error) &&
              subject_load_symbols(invocation, error);
    Status status = ok ? profile_subject(invocation, error) : STATUS_UNUSABLE;
    symbols_destroy(((BootOptions *)invocation->options)->symbols);
    return status;
}

const Command profile_command = {
    .name = "profile",
    .operands = "[FILE]",
    .summary = "Say where the clocks of a disk, a saved state or a trace go",
    .max_operands = 1,
    .takes = TAKES_COMMON | TAKES_PC | TAKES_OUTPUT,
    .options = subject_options,
    .more_options = profile_options,
    .options_size = sizeof(ProfileOptions),
    .preset = preset,
    .run = run_profile,
};
