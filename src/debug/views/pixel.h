/* `show pixel`: a pixel's history, found by running the past again on the twin. */
#pragma once

#include "debug/debugger.h"
#include "sst/inspect/history.h"

enum { PIXEL_BUFFERS = BUFFER_BACK + 1 };

/*
 * Fills in a history for each ColorBuffer, from the start of the displayed frame to the present,
 * and returns the clock from which it looked. They may be all zero. The caller frees them.
 */
Clock debugger_pixel_history(Debugger *debugger, unsigned x, unsigned y,
                             PixelHistory histories[PIXEL_BUFFERS]);

/* `text` is "X,Y". With no debugger it is only checked. */
bool view_pixel(Debugger *debugger, const char *text, Error *error);
