/*
 * Listens to the CPU and the Voodoo, which do not run in step, and lays what they did side by
 * side. It keeps one slice of a run, and hands that on in order of time once the slice is over.
 */
#pragma once

#include "debug/profile/span.h"
#include "session/target.h"

enum { TAP_SLICE_CLK = 5000, TAP_MAX_LISTENERS = 8 };

typedef struct SpanListener {
    void *user;
    void (*hear)(void *user, const Span *span); /* between runs, so it may look at the target */
} SpanListener;

typedef struct Tap Tap;

/* Borrows the target, which must have exact timing. It changes nothing in a run. */
Tap *tap_open(Target *target);
void tap_add_listener(Tap *tap, SpanListener listener);

/* How far the next slice may go. */
Clock tap_slice(const Tap *tap);

/*
 * Call it after each slice. False, from then on, if the target has left the course that it was
 * on, as when a state is loaded.
 */
bool tap_deliver(Tap *tap);

/* Delivers what is left, and lets the target go. Takes NULL too. */
void tap_close(Tap *tap);
