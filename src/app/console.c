#include "app/console.h"

#include <stdlib.h>

#include "app/line_editor.h"
#include "base/alloc.h"
#include "base/host/system.h"
#include "debug/debugger.h"
#include "debug/debugger_commands.h"

#define PROMPT "(z486xl) "

enum { MAX_LINE_BYTES = 8192 };

typedef struct Console {
    Session *session;
    bool at_terminal;
    LineEditor *editor; /* may be NULL */
    char *repeated;     /* what an empty line stands for, or NULL */
    char line[MAX_LINE_BYTES + 1];
} Console;

/* NULL at the end of the input, or if interrupted. A line that is too long is dropped. */
static const char *read_plain_line(Console *console)
{
    if (console->at_terminal) {
        fputs(PROMPT, stdout);
        fflush(stdout);
    }
    size_t length = 0;
    int byte;
    while ((byte = session_read_byte(console->session)) != EOF && byte != '\n')
        if (byte != '\r' && length++ < MAX_LINE_BYTES)
            console->line[length - 1] = (char)byte;
    if (length > MAX_LINE_BYTES)
        fprintf(stderr, "z486xl: the line is longer than the limit of %d bytes\n", MAX_LINE_BYTES);
    console->line[length > MAX_LINE_BYTES ? 0 : length] = 0;
    return byte == EOF && !length ? NULL : console->line;
}

static void handle_packet(Console *console, const char *typed)
{
    bool empty = !typed[strspn(typed, BLANKS)];
    char *line = alloc_string(empty && console->repeated ? console->repeated : typed);
    Statement statement;
    Error error;
    bool ok =
        statement_parse(&all_commands, line, &statement, &error) &&
        (!statement.command || statement_run(&statement, console->session, &error) == OUTCOME_DONE);
    fflush(console->session->output);
    if (!ok)
        fprintf(stderr, "z486xl: %s\n", error.message);

    free(console->repeated);
    bool repeats = ok && console->at_terminal && statement.command && statement.command->repeats;
    console->repeated = repeats ? alloc_string(line) : NULL;
    statement_free(&statement);
    free(line);
}

void console_run(Session *session)
{
    Console console = {session, .at_terminal = host_is_terminal(stdin)};
    if (console.at_terminal) {
        console.editor = host_is_terminal(stdout) ? line_editor_open(session, PROMPT) : NULL;
        puts("`help` lists the commands. Ctrl+C interrupts one.");
    }
    debugger_print_stop(session->debugger);
    while (session->debugger && !session->closing) {
        session->interrupted = false;
        fflush(session->output);
        const char *line =
            console.editor ? line_editor_read(console.editor) : read_plain_line(&console);
        if (line && !session->interrupted && !session->closing) {
            handle_packet(&console, line);
            continue;
        }
        if (console.at_terminal)
            putchar('\n');
        if (!session->interrupted)
            session_stop(session, STOP_QUIT);
    }
    session->interrupted = false;
    line_editor_close(console.editor);
    free(console.repeated);
}
