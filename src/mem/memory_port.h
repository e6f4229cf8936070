/* The PC's port on the DDR, as the L2 sees it. */
#pragma once

#include "base/clock.h"

typedef struct MemoryPort {
    void *context;
    /*
     * Requests a burst of 16-byte beats at a clock no earlier than the last request's. Returns the
     * clocks until a read's first beat, or until a write's response.
     */
    uint32_t (*request)(void *context, Clock at, bool write, unsigned beats);
    /* No request takes longer. The CPU uses this to tell how near a deadline it may run freely. */
    uint32_t worst_clk;
} MemoryPort;
