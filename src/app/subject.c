#include "app/subject.h"

#include "app/words.h"
#include "session/recording.h"
#include "trace/reader.h"

#define FIELD(type, field) OPTION_FIELD(type, BootOptions, field)

const Option subject_options[] = {
    {"host", "eager|patient",
     "For a trace: offer an access every clock (default), or wait out every race",
     FIELD(CHOICE, host)},
    {0},
};

static bool names_trace(const Invocation *invocation)
{
    return invocation->operand_count && trace_is_meant(invocation->operands[0]);
}

static bool take_operand(Invocation *invocation, Error *error)
{
    if (!invocation->operand_count)
        return true;
    const char *path = invocation->operands[0];
    const char *name = file_is_kind(path, OUTPUT_STATE)       ? "load-state"
                       : file_is_kind(path, OUTPUT_RECORDING) ? "play"
                                                              : NULL;
    if (!name)
        return true;
    const Option *option = option_find(run_options, name);
    if (((const char *)invocation->options)[option->offset])
        return error_set(error, "%s: stands for --%s, which names another", path, name);
    invocation->operand_count = 0;
    return option_set(option, invocation->options, path, error);
}

bool subject_preset(const Invocation *given, Invocation *blank, Error *error)
{
    Invocation copy = *given;
    if (!names_trace(given))
        return take_operand(&copy, error) && boot_preset(&copy, blank, error);
    notes_hold(&blank->notes);
    return true;
}

static bool check_trace_options(const Invocation *invocation, Error *error)
{
    const BootOptions *options = invocation->options;
    const Config *config = &invocation->config;
    const char *needs_pc = options->stop_on_halt     ? "stop-on-halt"
                           : options->serves_gdb     ? "gdb"
                           : **options->symbol_files ? "symbols"
                           : *options->record        ? "record"
                           : *options->play          ? "play"
                           : *options->wav           ? "wav"
                           : *options->port_log      ? "port-log"
                           : *options->save_state    ? "save-state"
                           : *options->load_state    ? "load-state"
                           : *options->capture       ? "capture"
                           : *config->disk           ? "disk"
                           : *config->floppy         ? "floppy"
                           : *config->cd             ? "cd"
                                                     : NULL;
    return !needs_pc ||
           error_set(error, "%s: a trace plays on the Voodoo alone, and --%s needs the PC",
                     invocation->operands[0], needs_pc);
}

bool subject_settle(Invocation *invocation, Error *error)
{
    if (names_trace(invocation))
        return check_trace_options(invocation, error);
    if (!take_operand(invocation, error))
        return false;
    bool names_disk = invocation->operand_count;
    invocation->operand_count = 0;
    return !names_disk ||
           z486xl_config_set(&invocation->config, "disk", invocation->operands[0], error);
}

bool subject_add_symbols(void *options, const char *text, Error *error)
{
    OptionPath *files = ((BootOptions *)options)->symbol_files;
    if (!*text || strlen(text) >= sizeof *files)
        return error_set(error, "symbols needs a file's name, of up to %zu bytes",
                         sizeof *files - 1);
    for (size_t i = 0; i < MAX_SYMBOL_FILES; i++)
        if (!*files[i])
            return memcpy(files[i], text, strlen(text) + 1);
    return error_set(error, "--symbols may be given %d times", MAX_SYMBOL_FILES);
}

bool subject_load_symbols(Invocation *settled, Error *error)
{
    BootOptions *options = settled->options;
    Log log = config_log(&settled->config);
    options->symbols = **options->symbol_files     ? symbols_create()
                       : subject_is_trace(settled) ? NULL
                                                   : symbols_built_in(&settled->config);
    for (size_t i = 0; i < MAX_SYMBOL_FILES && *options->symbol_files[i]; i++)
        if (!symbols_load(options->symbols, options->symbol_files[i], &log, error))
            return false;
    return true;
}

char *subject_name(const Invocation *settled)
{
    const BootOptions *options = settled->options;
    const Config *config = &settled->config;
    const char *names[] = {settled->operands[0], options->play,  options->load_state,
                           config->disk,         config->floppy, config->bios};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (names[i] && *names[i])
            return printable(names[i]);
    return printable("the demo disk");
}

bool subject_open(const Invocation *settled, const Config *config, Log *log, Session *session,
                  Error *error)
{
    const BootOptions *options = settled->options;
    session->limit = options->stop_after.given ? options->stop_after.clocks : CLOCK_NEVER;
    session->stop_on_halt = options->stop_on_halt;
    if (subject_is_trace(settled)) {
        ReplayConfig replay = config_for_replay(config, options->host);
        session->replay = replay_open(settled->operands[0], &replay, log, error);
        return session->replay;
    }
    Config unwritten = *config;
    unwritten.no_write = true;
    Machine *machine = session->machine = z486xl_machine_create(&unwritten, error);
    if (!machine ||
        (*options->load_state && !z486xl_machine_load(machine, options->load_state, error)))
        return false;
    Clock length = CLOCK_NEVER;
    if (*options->play && !recording_read(options->play, machine, &session->inputs, &length, error))
        return false;
    if (!options->stop_after.given)
        session->limit = length;
    return true;
}
