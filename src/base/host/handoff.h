/*
 * Hands buffers to a second thread, which works on them in order while the owner fills the next.
 * The buffers are the owner's, and are known here by their numbers. With one buffer or one core, or
 * if no thread can start, the owner does the work at once.
 */
#pragma once

typedef struct Handoff Handoff;
typedef void HandoffWork(void *user, unsigned buffer);

/* The owner begins with buffer 0. */
Handoff *handoff_create(unsigned buffers, HandoffWork *work, void *user);

/* Hands the owner's buffer over. Returns its next one, once that is free. */
unsigned handoff_submit(Handoff *handoff);

/* Waits for all that was handed over. The owner may then touch whatever the work does. */
void handoff_wait(Handoff *handoff);

/* It waits too. */
void handoff_destroy(Handoff *handoff);
