#include "app/notes.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"

void notes_add(void *notes, const char *line)
{
    char(*recent)[NOTES_RECENT_BYTES] = ((Notes *)notes)->recent;
    memmove(recent + 1, recent, (NOTES_RECENT - 1) * sizeof *recent);
    snprintf(*recent, sizeof *recent, "%s", line);

    char **held = &((Notes *)notes)->held;
    if (*held)
        alloc_append(held, "z486xl: %s\n", line);
    else
        fprintf(stderr, "z486xl: %s\n", line);
}

void notes_hold(Notes *notes)
{
    notes->held = alloc_string("");
}

void notes_release(Notes *notes)
{
    if (notes->held)
        fputs(notes->held, stderr);
    notes_drop(notes);
}

void notes_drop(Notes *notes)
{
    free(notes->held);
    notes->held = NULL;
}
