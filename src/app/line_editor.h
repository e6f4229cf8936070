/* Editing, history and completion at a terminal, from libedit. */
#pragma once

#include "session/session.h"

typedef struct LineEditor LineEditor;

/* Borrows both. A build without libedit says so, and returns NULL. */
LineEditor *line_editor_open(Session *session, const char *prompt);
/* Takes NULL too. */
void line_editor_close(LineEditor *editor);

/* Without its end, and valid until the next. NULL where session_read_byte() gives EOF. */
const char *line_editor_read(LineEditor *editor);
