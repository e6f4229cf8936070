#include "app/notes.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/alloc.h"

void notes_add(void *notes, const char *line)
{
    char *before = ((Notes *)notes)->held;
    if (before)
        ((Notes *)notes)->held = alloc_printf("%sz486xl: %s\n", before, line);
    else
        fprintf(stderr, "z486xl: %s\n", line);
    free(before);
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
