#include "app/line_editor.h"

#include <histedit.h>
#include <locale.h>
#include <stdlib.h>
#include <strings.h>

#include "base/alloc.h"
#include "debug/debugger_commands.h"

enum { HISTORY_LINES = 1000, COLUMNS = 80 };

struct LineEditor {
    Session *session;
    const char *prompt;
    EditLine *edit;
    History *history;
    char *line;
};

static LineEditor *editor_of(EditLine *edit)
{
    void *editor;
    el_get(edit, EL_CLIENTDATA, &editor);
    return editor;
}

static const char *prompt_of(EditLine *edit)
{
    return editor_of(edit)->prompt;
}

/* libedit's own would block, and the window with it. */
static int read_character(EditLine *edit, wchar_t *character)
{
    mbstate_t state = {0};
    for (int next; (next = session_read_byte(editor_of(edit)->session)) != EOF;) {
        size_t used = mbrtowc(character, &(char){(char)next}, 1, &state);
        if (used <= 1)
            return 1;
        if (used == (size_t)-1)
            state = (mbstate_t){0};
    }
    return 0;
}

static bool fits(const Completion *completion, const char *word)
{
    return *word && strncasecmp(word, completion->begun, strlen(completion->begun)) == 0;
}

static void list_words(const Completion *completion)
{
    int column = COLUMNS;
    for (size_t i = 0; completion->words(i); i++) {
        const char *word = completion->words(i);
        if (!fits(completion, word))
            continue;
        bool wraps = column + (int)strlen(word) + 2 >= COLUMNS;
        column = (wraps ? 0 : column) + printf("%s%s", wraps ? "\n" : "  ", word);
    }
    putchar('\n');
}

/* Adds what all the words that fit have in common, or lists them if that is nothing. */
static unsigned char complete_word(EditLine *edit, const Completion *completion)
{
    Phrase common = {""};
    bool several = false;
    for (size_t i = 0; completion->words(i); i++) {
        const char *word = completion->words(i);
        if (!fits(completion, word))
            continue;
        if (!*common.text && !several)
            common = phrase("%s ", word);
        size_t same = 0;
        while (word[same] && word[same] == common.text[same])
            same++;
        if (word[same] || common.text[same] != ' ') {
            common.text[same] = 0;
            several = true;
        }
    }
    size_t typed = strlen(completion->begun);
    if (strlen(common.text) > typed) {
        el_insertstr(edit, common.text + typed);
        return CC_REFRESH;
    }
    if (several)
        list_words(completion);
    return several ? CC_REDISPLAY : CC_ERROR;
}

static unsigned char complete(EditLine *edit, int key)
{
    const LineInfo *info = el_line(edit);
    char *line = alloc_printf("%.*s", (int)(info->cursor - info->buffer), info->buffer);
    Completion completion = statement_completion(&all_commands, line);
    unsigned char result = completion.files   ? _el_fn_complete(edit, key)
                           : completion.words ? complete_word(edit, &completion)
                                              : CC_ERROR;
    free(line);
    return result;
}

LineEditor *line_editor_open(Session *session, const char *prompt)
{
    setlocale(LC_CTYPE, ""); /* for file names */
    LineEditor *editor = alloc_zeroed(sizeof *editor);
    EditLine *edit = el_init("z486xl", stdin, stdout, stderr);
    *editor = (LineEditor){session, prompt, edit, history_init(), NULL};
    history(editor->history, &(HistEvent){0}, H_SETSIZE, HISTORY_LINES);
    history(editor->history, &(HistEvent){0}, H_SETUNIQUE, 1);
    el_set(edit, EL_CLIENTDATA, editor);
    el_set(edit, EL_PROMPT, prompt_of);
    el_set(edit, EL_EDITOR, "emacs");
    el_set(edit, EL_HIST, history, editor->history);
    el_wset(edit, EL_GETCFN, read_character);
    el_set(edit, EL_ADDFN, "complete", "Complete a word", complete);
    el_set(edit, EL_BIND, "^I", "complete", NULL);
    el_set(edit, EL_BIND, "^R", "em-inc-search-prev", NULL);
    el_source(edit, NULL);
    return editor;
}

void line_editor_close(LineEditor *editor)
{
    if (!editor)
        return;
    el_end(editor->edit);
    history_end(editor->history);
    free(editor->line);
    free(editor);
}

const char *line_editor_read(LineEditor *editor)
{
    el_resize(editor->edit);
    const char *line = el_gets(editor->edit, &(int){0});
    if (!line)
        return NULL;
    free(editor->line);
    editor->line = alloc_printf("%.*s", (int)strcspn(line, "\r\n"), line);
    if (*editor->line)
        history(editor->history, &(HistEvent){0}, H_ENTER, editor->line);
    return editor->line;
}
