/*
 * The log, on standard error. Lines can be held back while a command starts, so that one that
 * cannot start says one thing only: why.
 */
#pragma once

typedef struct Notes {
    char *held; /* NULL while lines go straight out */
} Notes;

/* A Z486xlLogFn. */
void notes_add(void *notes, const char *line);

void notes_hold(Notes *notes);
void notes_release(Notes *notes);
void notes_drop(Notes *notes);
