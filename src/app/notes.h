/*
 * The log, on standard error. Lines can be held back while a command starts, so that one that
 * cannot start says one thing only: why.
 */
#pragma once

enum { NOTES_RECENT = 20, NOTES_RECENT_BYTES = 1024 };

typedef struct Notes {
    char *held;                                    /* NULL while lines go straight out */
    char recent[NOTES_RECENT][NOTES_RECENT_BYTES]; /* for the menu, the newest first */
} Notes;

/* A Z486xlLogFn. */
void notes_add(void *notes, const char *line);

void notes_hold(Notes *notes);
void notes_release(Notes *notes);
void notes_drop(Notes *notes);
