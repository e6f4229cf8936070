/* The debugger's prompt, on standard input. Unlike a script, it goes on after a mistake. */
#pragma once

#include "session/session.h"

/* For a session with a debugger. Returns once that is detached, or the session is closing. */
void console_run(Session *session);
