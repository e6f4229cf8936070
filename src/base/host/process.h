/* Other programs. They are looked for on the user's PATH, and no shell sees their arguments. */
#pragma once

#include "base/error.h"

typedef enum { PROCESS_DONE, PROCESS_MISSING, PROCESS_FAILED, PROCESS_STOPPED } ProcessEnd;

/*
 * Runs a program to its end. `words` ends with NULL. `go_on` is called many times a second, and
 * returns false to stop the program. `error` gets the start of what it wrote to standard error.
 */
ProcessEnd host_run(const char *const *words, bool (*go_on)(void *user), void *user, Error *error);

/* A path as one word for the user's shell, that no program takes for an option. free() it. */
char *host_shell_word(const char *path);

/* Opens the user's file manager there, and does not wait for it. */
bool host_show_folder(const char *path, Error *error);
/* The same for the browser. Other users may see the address, which begins with "http:". */
bool host_show_page(const char *address, Error *error);
