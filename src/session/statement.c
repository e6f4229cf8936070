#include "session/statement.h"

#include <stdlib.h>

#include "base/alloc.h"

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

static bool parse_choice(const ArgumentRule *rule, Argument *argument, Error *error)
{
    size_t index = 0;
    bool ok = word_choose(argument->text, rule->words, rule->noun, &index, error);
    argument->integer = (int)index;
    return ok;
}

static bool parse_words(const char *rest, const ArgumentRule *rule, Argument *argument,
                        Error *error)
{
    rest += strspn(rest, BLANKS);
    size_t length = strcspn(rest, "#");
    while (length && strchr(BLANKS, rest[length - 1]))
        length--;
    argument->text = alloc_printf("%.*s", (int)length, rest);
    return rule->check(argument->text, error);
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
    case ARGUMENT_CHOICE: return parse_choice(rule, argument, error);
    default: return true;
    }
}

static bool parse_arguments(const char *rest, Statement *statement, Error *error)
{
    const ScriptCommand *command = statement->command;
    Usage usage = command_usage(command);
    for (size_t i = 0; i < STATEMENT_MAX_ARGUMENTS && command->rules[i].kind; i++) {
        const ArgumentRule *rule = &command->rules[i];
        Argument *argument = &statement->arguments[i];
        if (rule->kind == ARGUMENT_WORDS)
            return parse_words(rest, rule, argument, error);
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

bool statement_parse(const CommandSet *set, const char *line, Statement *statement, Error *error)
{
    *statement = (Statement){0};
    char *name;
    bool ok = take_word(&line, &name, error);
    if (ok && name) {
        statement->command = command_find(set, name, error);
        ok = statement->command && parse_arguments(line, statement, error);
        if (!ok && statement->command && statement->command->describe)
            point_to_help(statement->command->name, error);
    }
    free(name);
    return ok;
}

void statement_free(Statement *statement)
{
    for (size_t i = 0; i < STATEMENT_MAX_ARGUMENTS; i++)
        free(statement->arguments[i].text);
}

static Outcome give_inputs(const Statement *statement, Session *session, Error *error)
{
    const ScriptCommand *command = statement->command;
    Input inputs[CHORD_MAX_KEYS];
    unsigned count = command->inputs(statement->arguments, inputs);
    if (inputs->kind == INPUT_JOYSTICK && !machine_config(session->machine)->joystick) {
        error_set(error, "there is no joystick; start with --joystick");
        return OUTCOME_FAILED;
    }
    for (unsigned i = 0; i < count; i++)
        session_input(session, inputs[i]);
    return OUTCOME_DONE;
}

Outcome statement_run(const Statement *statement, Session *session, Error *error)
{
    const ScriptCommand *command = statement->command;
    Target target = session_target(session);
    if ((!command->on_trace && !target_require_cpu(&target, error)) ||
        (command->prepare && !command->prepare(session, error)))
        return OUTCOME_FAILED;
    Outcome outcome = command->run ? command->run(session, statement->arguments, error)
                                   : give_inputs(statement, session, error);
    return session->debugger && !session->hooks->check(session->debugger, error) ? OUTCOME_FAILED
                                                                                 : outcome;
}

Completion statement_completion(const CommandSet *set, const char *line)
{
    size_t length = strlen(line), start = length;
    while (start && !strchr(BLANKS, line[start - 1]))
        start--;
    Completion completion = {line + start, set->names, false};
    const char *at = line;
    Phrase name = word_take(&at);
    if (at > completion.begun || !*name.text)
        return completion;

    Error unused;
    const ScriptCommand *command = command_find(set, name.text, &unused);
    if (!command)
        return (Completion){0};
    const ArgumentRule *rule = command->rules;
    while (*word_take(&at).text && at < completion.begun && rule->kind != ARGUMENT_WORDS)
        if (++rule == command->rules + STATEMENT_MAX_ARGUMENTS)
            return (Completion){0};
    completion.words = rule->words;
    completion.files = rule->kind == ARGUMENT_INPUT || rule->kind == ARGUMENT_OUTPUT;
    return completion;
}
