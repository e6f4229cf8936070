/* The prompt of a build without libedit. */
#include "app/line_editor.h"

LineEditor *line_editor_open(Session *session, UNUSED const char *prompt)
{
    log_line(session_log(session),
             "built without libedit, so the prompt has no history or completion");
    return NULL;
}

void line_editor_close(UNUSED LineEditor *editor)
{
}

const char *line_editor_read(UNUSED LineEditor *editor)
{
    return NULL;
}
