#include "debug/rig.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "debug/debugger_commands.h"
#include "debug/stepping/expression.h"

/* A motion that finds nothing fails its test here, and does not hang it. */
#define LIMIT_CLK (200 * CLOCKS_PER_MS)

void write_guest_rom(const char *plant)
{
    if (shell("command -v nasm").status)
        skip_because("needs nasm");
    assert_done(
        shell("nasm -DPLANT=%s -o guest.rom '%s/tests/debug/guest.asm'", plant, SOURCE_DIR));
}

uint32_t guest_symbol(const char *name)
{
    Run run = shell("awk '$NF == \"%s\" { print $1 }' guest.map | grep .", name);
    assert_done(run);
    return (uint32_t)strtoul(run.out, NULL, 16);
}

static void must(bool ok, const Error *error)
{
    if (!ok)
        fail_msg("%s", error->message);
}

static Config config_of(const char *options)
{
    Config config;
    Error error;
    config_init(&config);
    for (Phrase word; *(word = word_take(&options)).text;) {
        char *value = word.text;
        const char *name = strsep(&value, "=");
        must(z486xl_config_set(&config, name, value, &error), &error);
    }
    return config;
}

static Clock grant(UNUSED void *context)
{
    return LIMIT_CLK;
}

static Rig *attach(Rig *rig, Error *error)
{
    Session *session = &rig->session;
    session->host.grant = grant;
    session->limit = LIMIT_CLK;
    must((session->machine || session->replay) && debugger_attach(session, error), error);
    return rig;
}

Rig *rig_on_guest(const char *plant, const char *options)
{
    write_guest_rom(plant);
    Config config = config_of(options);
    Error error;
    must(z486xl_config_set(&config, "bios", scratch_path("guest.rom").text, &error) &&
             z486xl_config_set(&config, "vga-bios", "none", &error),
         &error);
    Rig *rig = alloc_zeroed(sizeof *rig);
    rig->session.machine = z486xl_machine_create(&config, &error);
    return attach(rig, &error);
}

Rig *rig_on_trace(const char *name, const char *options)
{
    Config config = config_of(options);
    ReplayConfig playing = {.sst = config_for_sst(&config, SST_ON_BENCH)};
    char *path =
        *name == '/' ? alloc_string(name) : alloc_printf("%s/traces/%s.bin.gz", SOURCE_DIR, name);
    Rig *rig = alloc_zeroed(sizeof *rig);
    Error error;
    rig->session.replay = replay_open(path, &playing, &rig->log, &error);
    free(path);
    return attach(rig, &error);
}

void rig_close(Rig *rig)
{
    debugger_detach(&rig->session);
    session_close(&rig->session);
    free(rig->said);
    free(rig);
}

void assert_miss_kind(const char *why, const char *kind)
{
    static const char *const kinds[] = {"cold", "capacity", "conflict", "unknown"};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (!strstr(why, kinds[i]) != (strcmp(kinds[i], kind) != 0))
            fail_msg("expected only \"%s\" in: %s", kind, why);
}

char *unwrap(char *text)
{
    char *to = text;
    for (const char *from = text; *from; from++)
        if (!strchr(" \n", *from))
            *to++ = *from;
        else if (to > text && to[-1] != ' ')
            *to++ = ' ';
    *to = 0;
    return text;
}

static void begin_listening(Rig *rig, size_t *size)
{
    free(rig->said);
    rig->session.output = open_memstream(&rig->said, size);
}

const char *say(Rig *rig, const char *format, ...)
{
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);

    size_t size;
    begin_listening(rig, &size);
    for (char *rest = text; rest;) {
        const char *line = strsep(&rest, "\n");
        Error error;
        if (debugger_run_line(line, &rig->session, &error) != OUTCOME_DONE)
            fail_msg("%s: %s", line, error.message);
    }
    fclose(rig->session.output);
    return unwrap(rig->said);
}

const char *refusal_of(Rig *rig, const char *line)
{
    size_t size;
    Error error;
    begin_listening(rig, &size);
    if (debugger_run_line(line, &rig->session, &error) != OUTCOME_FAILED)
        fail_msg("%s: was not refused", line);
    assert_int_equal(ftell(rig->session.output), 0);
    fputs(error.message, rig->session.output);
    fclose(rig->session.output);
    return rig->said;
}

uint64_t value_of(Rig *rig, const char *expression)
{
    Target target = session_target(&rig->session);
    uint64_t value;
    Error error;
    must(debug_expression_evaluate(expression, &target, &value, &error), &error);
    return value;
}

Clock clock_of(Rig *rig)
{
    return value_of(rig, "clock");
}

uint32_t crc_of(Rig *rig)
{
    Target target = session_target(&rig->session);
    return target_crc_state(&target);
}
