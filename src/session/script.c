#include "session/script.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/host/system.h"

enum { MAX_SCRIPT_BYTES = 256 << 20, MAX_LINE_BYTES = 8192 };

struct Script {
    char *name;
    const CommandSet *commands;
    Bytes file; /* no data for standard input */
    size_t position;
    unsigned line_number;
    bool ended, after_cr;
    bool wrote_files;
    FileSet *reads;
    ScriptLineFn *check; /* gets each line when there is no session to run it */
    void *check_user;
    char line[MAX_LINE_BYTES + 1];
};

static int read_byte(Script *script, Session *session)
{
    if (session && !script->file.data)
        return session_read_byte(session);
    return script->position < script->file.size ? script->file.data[script->position++] : EOF;
}

static bool read_line(Script *script, Session *session, Error *error)
{
    script->line_number++;
    for (size_t length = 0;;) {
        int byte = read_byte(script, session);
        bool ends_crlf = byte == '\n' && script->after_cr;
        script->after_cr = byte == '\r';
        script->ended = byte == EOF;
        if (script->ended && session && session_is_over(session) && !script->file.data)
            length = 0; /* the rest of the line had not arrived */
        script->line[length] = 0;
        if (ends_crlf)
            continue;
        if (byte == EOF || byte == '\n' || byte == '\r')
            return true;
        if (byte == 0)
            return error_set(error, "not UTF-8 text; if it is UTF-16, save it again as UTF-8");
        if (length == MAX_LINE_BYTES)
            return error_set(error, "longer than the limit of %d bytes", MAX_LINE_BYTES);
        script->line[length++] = (char)byte;
    }
}

/* A sheet's tracks are read with it. A state is left out, since a later state may replace it. */
static void note_input(FileSet *reads, const char *path)
{
    if (!file_size(path) || file_set_has(reads, path) || file_is_kind(path, OUTPUT_STATE))
        return;
    file_set_add(reads, path);
    Log quiet = {0};
    Cd *cd = cd_open(path, &quiet, &(Error){0});
    cd_list_files(cd, reads);
    cd_close(cd);
}

/* A file to read must be there from the start, unless an earlier line may have written it. */
static bool check_files(void *user, UNUSED const char *line, const Statement *statement,
                        Error *error)
{
    Script *script = user;
    for (size_t i = 0; statement->command && i < STATEMENT_MAX_ARGUMENTS; i++) {
        const ArgumentRule *rule = &statement->command->rules[i];
        const char *path = statement->arguments[i].text;
        if (rule->kind == ARGUMENT_OUTPUT) {
            script->wrote_files = true;
            if (!output_check(path, rule->output, script->reads, error))
                return false;
        } else if (rule->kind == ARGUMENT_INPUT && !option_path_is_none(path)) {
            if (!script->wrote_files && !file_check_readable(path, error))
                return false;
            note_input(script->reads, path);
        }
    }
    return true;
}

/* Without a session the line is only checked. */
static Outcome take_line(Script *script, Session *session, Error *error)
{
    if (!read_line(script, session, error))
        return OUTCOME_FAILED;
    const char *line = script->line;
    line += byte_order_mark_bytes(line);

    Statement statement;
    bool ok = statement_parse(script->commands, line, &statement, error) &&
              (session || script->check(script->check_user, line, &statement, error));
    Outcome outcome = ok ? OUTCOME_DONE : OUTCOME_FAILED;
    if (ok && statement.command && session &&
        (!session_is_over(session) || statement.command->expects)) {
        outcome = statement_run(&statement, session, error);
        fflush(session->output);
    }
    statement_free(&statement);
    return outcome;
}

Outcome script_run(Script *script, Session *session, Error *error)
{
    script->position = script->line_number = 0;
    script->ended = script->after_cr = false;
    while (!script->ended && !(session && session->stop == STOP_QUIT)) {
        Outcome outcome = take_line(script, session, error);
        if (outcome != OUTCOME_DONE) {
            error_set(error, "%s:%u: %s", script->name, script->line_number, error->message);
            return outcome;
        }
    }
    return OUTCOME_DONE;
}

static bool check_file(Script *script, ScriptLineFn *check, void *user, Error *error)
{
    script->check = check;
    script->check_user = user;
    return file_read(script->name, MAX_SCRIPT_BYTES, &script->file, error) &&
           script_run(script, NULL, error) == OUTCOME_DONE;
}

bool script_read(const char *path, const CommandSet *commands, ScriptLineFn *take, void *user,
                 Error *error)
{
    Script *script = alloc_zeroed(sizeof *script);
    script->name = alloc_string(path);
    script->commands = commands;
    bool ok = check_file(script, take, user, error);
    script_close(script);
    return ok;
}

Script *script_open(const char *path, const CommandSet *commands, FileSet *reads, Error *error)
{
    Script *script = alloc_zeroed(sizeof *script);
    bool from_input = strcmp(path, "-") == 0;
    script->name = alloc_string(from_input ? "standard input" : path);
    script->commands = commands;
    script->reads = reads;
    file_set_add(reads, from_input ? HOST_STANDARD_INPUT : path);
    if (from_input || check_file(script, check_files, script, error))
        return script;
    script_close(script);
    return NULL;
}

void script_close(Script *script)
{
    if (!script)
        return;
    free(script->name);
    free(script->file.data);
    free(script);
}
