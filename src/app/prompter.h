/* Questions and progress bars: in the window if there may be one, and else on the terminal. */
#pragma once

#include "app/question.h"
#include "app/window/window.h"

typedef struct Prompter {
    Window **window; /* NULL if there may be none; it is opened when first needed */
    const PlayOptions *options;
    bool cancelled; /* the user closed a question, or stopped the work */

    uint64_t shown_ns;
    bool shows_bar; /* on the terminal */
} Prompter;

/* Whether anyone is there to answer. */
bool prompter_can_ask(Prompter *prompter);

/* Returns the answer's index, or NO_ANSWER and an error. */
int prompter_ask(Prompter *prompter, const Question *question, Error *error);

/* A question whose answer does not matter. It shows only in a window. */
void prompter_tell(Prompter *prompter, const Question *news);

/* Call it often during long work. `total` may be 0 if unknown. It fails if the user cancels. */
bool prompter_progress(Prompter *prompter, const char *work, uint64_t done, uint64_t total,
                       Error *error);
/* Takes the terminal's bar away. */
void prompter_end_progress(Prompter *prompter);
