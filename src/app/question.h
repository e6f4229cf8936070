/* Something to ask the user, in the window or on the terminal. */
#pragma once

#include "base/prose.h"

typedef struct Answer {
    Phrase label, remark;
} Answer;

typedef struct Question {
    const char *title, *text;
    const Answer *answers; /* the likeliest first */
    size_t count;
    /* The window gives up after so long without any input. 0 waits for ever. */
    unsigned patience_s;
} Question;

enum { NO_ANSWER = -1 };
