#include "app/prompter.h"

#include <stdlib.h>
#include <strings.h>

#include "app/words.h"
#include "base/host/signals.h"
#include "base/host/system.h"

enum { POLL_MS = 50, BAR_COLUMNS = 30, WORK_COLUMNS = 40 };

#define REDRAW_NS UINT64_C(100000000)

static Window *window_of(Prompter *prompter)
{
    if (prompter->window && !*prompter->window &&
        !(*prompter->window = window_open(prompter->options, &(Error){0})))
        prompter->window = NULL;
    return prompter->window ? *prompter->window : NULL;
}

bool prompter_can_ask(Prompter *prompter)
{
    return window_of(prompter) || (host_is_terminal(stdin) && host_is_terminal(stderr));
}

static bool cancel(Prompter *prompter, Error *error)
{
    prompter->cancelled = true;
    return error_set(error, "cancelled");
}

/* False at the end of the input, or after Ctrl+C. */
static bool read_line(Phrase *line)
{
    *line = (Phrase){""};
    while (!host_caught_signal()) {
        if (!host_input_ready(POLL_MS))
            continue;
        int byte = host_input_byte();
        if (byte == EOF || byte == '\n')
            return byte != EOF;
        if (byte > ' ')
            phrase_add(line, "%c", byte);
    }
    return false;
}

/* By its number, or by the start of its label. An empty line is no answer. */
static int find_answer(const Question *question, const char *typed)
{
    uint32_t number;
    if (parse_number("", typed, 1, question->count, &number, &(Error){0}))
        return (int)number - 1;
    for (size_t i = 0; *typed && i < question->count; i++)
        if (strncasecmp(question->answers[i].label.text, typed, strlen(typed)) == 0)
            return (int)i;
    return NO_ANSWER;
}

static int ask_on_terminal(const Question *question)
{
    char *title = printable(question->title);
    fprintf(stderr, "%s\n\n%s\n\n", title, question->text);
    free(title);
    for (size_t i = 0; i < question->count; i++) {
        const Answer *answer = &question->answers[i];
        Phrase line = phrase("%3zu  %-24s %s", i + 1, answer->label.text, answer->remark.text);
        keep_printable(line.text);
        fprintf(stderr, "%s\n", line.text);
    }
    int answer = NO_ANSWER;
    Phrase typed;
    do
        fprintf(stderr, "Type a number from 1 to %zu: ", question->count);
    while (read_line(&typed) && (answer = find_answer(question, typed.text)) == NO_ANSWER);
    fputc('\n', stderr);
    return answer;
}

int prompter_ask(Prompter *prompter, const Question *question, Error *error)
{
    prompter_end_progress(prompter);
    Window *window = window_of(prompter);
    int answer = window ? window_ask(window, question) : ask_on_terminal(question);
    if (answer == NO_ANSWER)
        cancel(prompter, error);
    return answer;
}

void prompter_tell(Prompter *prompter, const Question *news)
{
    Window *window = window_of(prompter);
    if (window)
        window_ask(window, news);
}

static void draw_bar(const char *work, unsigned pct)
{
    Phrase bar = {""};
    for (unsigned i = 0; i < BAR_COLUMNS; i++)
        phrase_add(&bar, "%c", i * 100 < pct * BAR_COLUMNS ? '#' : '.');
    fprintf(stderr, "\r%-*.*s [%s] %3u%%", WORK_COLUMNS, WORK_COLUMNS, work, bar.text, pct);
}

/* Nothing shows for work that is over before the first redraw. */
bool prompter_progress(Prompter *prompter, const char *work, uint64_t done, uint64_t total,
                       Error *error)
{
    if (host_caught_signal())
        return cancel(prompter, error);
    uint64_t now = host_time_ns();
    if (!prompter->shown_ns)
        prompter->shown_ns = now;
    if (now - prompter->shown_ns < REDRAW_NS)
        return true;
    prompter->shown_ns = now;
    unsigned pct = total ? (unsigned)(MIN(done, total) * 100 / total) : 0;
    Window *window = window_of(prompter);
    if (window)
        return window_progress(window, work, total ? (int)pct : MENU_NO_PROGRESS) ||
               cancel(prompter, error);
    prompter->shows_bar = host_is_terminal(stderr);
    if (prompter->shows_bar)
        draw_bar(work, pct);
    return true;
}

void prompter_end_progress(Prompter *prompter)
{
    if (prompter->shows_bar)
        fprintf(stderr, "\r%*s\r", WORK_COLUMNS + BAR_COLUMNS + (int)strlen(" [] 100%"), "");
    prompter->shows_bar = false;
}
