#include "debug/statement.h"

#include <stdlib.h>
#include <strings.h>

#include "base/alloc.h"

#define BLANKS " \t"

/* A backslash before anything else stands for itself, so that "C:\>" means what it says. */
static char unescape(const char **at)
{
    static const char letters[] = "\\\"nrteb", meanings[] = "\\\"\n\n\t\033\b";
    const char *text = (*at)++;
    const char *letter = text[0] == '\\' && text[1] ? strchr(letters, text[1]) : NULL;
    if (!letter)
        return text[0];
    ++*at;
    /* \r\n is one press of Enter. */
    if (*letter == 'r' && strncmp(*at, "\\n", 2) == 0)
        *at += 2;
    return meanings[letter - letters];
}

/* The word is NULL at the end of the line or at a comment. */
static bool take_word(const char **at, char **word, Error *error)
{
    *word = NULL;
    *at += strspn(*at, BLANKS);
    if (!**at || **at == '#')
        return true;
    if (**at != '"') {
        size_t length = strcspn(*at, BLANKS);
        *word = alloc_printf("%.*s", (int)length, *at);
        *at += length;
        return true;
    }
    char *end = *word = alloc_zeroed(strlen(*at));
    for (++*at; **at != '"'; *end++ = unescape(at))
        if (!**at)
            return error_set(error, "a quotation mark is not closed; a last \\ is written \\\\");
    ++*at;
    return true;
}

static bool parse_integer(const ArgumentRule *rule, Argument *argument, Error *error)
{
    char *end;
    long value = strtol(argument->text, &end, 10);
    if (*end || value < rule->min || value > rule->max)
        return error_set(error, "%s must be a whole number from %d to %d, not \"%s\"", rule->name,
                         rule->min, rule->max, argument->text);
    argument->integer = (int)value;
    return true;
}

static bool check_typing(const char *text, Error *error)
{
    Chord chord;
    const char *rest = text;
    while (chord_for_character(*rest, &chord))
        rest++;
    return !*rest || error_set(error, "a US keyboard cannot type the start of \"%s\"", rest);
}

static bool parse_argument(const ArgumentRule *rule, Argument *argument, Error *error)
{
    if (!*argument->text)
        return error_set(error, "%s is empty", rule->name);
    switch (rule->kind) {
    case ARGUMENT_TYPING: return check_typing(argument->text, error);
    case ARGUMENT_TIME: return parse_time(argument->text, &argument->time, error);
    case ARGUMENT_KEYS: return chord_parse(argument->text, &argument->chord, error);
    case ARGUMENT_INTEGER: return parse_integer(rule, argument, error);
    default: return true;
    }
}

static bool parse_arguments(const char *rest, Statement *statement, Error *error)
{
    const DebugCommand *command = statement->command;
    Usage usage = debug_command_usage(command);
    for (size_t i = 0; i < STATEMENT_MAX_ARGUMENTS && command->rules[i].kind; i++) {
        const ArgumentRule *rule = &command->rules[i];
        Argument *argument = &statement->arguments[i];
        if (!take_word(&rest, &argument->text, error))
            return false;
        if (!argument->text && !rule->preset)
            return error_set(error, "%s is missing from: %s", rule->name, usage.text);
        if (!argument->text)
            argument->text = alloc_string(rule->preset);
        if (!parse_argument(rule, argument, error))
            return false;
    }
    rest += strspn(rest, BLANKS);
    return !*rest || *rest == '#' ||
           error_set(error, "\"%s\" is too much for: %s; text with blanks needs quotation marks",
                     rest, usage.text);
}

static const DebugCommand *find_command(const char *name)
{
    for (const DebugCommand *command = debug_commands; command->name; command++)
        if (strcasecmp(command->name, name) == 0)
            return command;
    return NULL;
}

bool statement_parse(const char *line, Statement *statement, Error *error)
{
    *statement = (Statement){0};
    char *name;
    bool ok = take_word(&line, &name, error);
    if (ok && name) {
        statement->command = find_command(name);
        ok = statement->command
                 ? parse_arguments(line, statement, error)
                 : error_set(error, "there is no command \"%s\"; `help` lists them", name);
    }
    free(name);
    return ok;
}

void statement_free(Statement *statement)
{
    for (size_t i = 0; i < STATEMENT_MAX_ARGUMENTS; i++)
        free(statement->arguments[i].text);
}

Outcome statement_run(const Statement *statement, Session *session, Error *error)
{
    const DebugCommand *command = statement->command;
    if (command->run)
        return command->run(session, statement->arguments, error);
    Input inputs[CHORD_MAX_KEYS];
    unsigned count = command->inputs(statement->arguments, inputs);
    if (inputs->kind == INPUT_JOYSTICK && !session->machine->config.joystick) {
        error_set(error, "there is no joystick; start with --joystick");
        return OUTCOME_FAILED;
    }
    for (unsigned i = 0; i < count; i++)
        session_input(session, inputs[i]);
    return OUTCOME_DONE;
}
