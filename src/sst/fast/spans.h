/* Takes a triangle's spans from memory, through pixel/batch.h, and back. */
#pragma once

#include "sst/pixel/vector_passes.h"

typedef struct SpanJob {
    BatchPlan plan;
    uint8_t *memory;
    uint32_t bases[BUFFER_KINDS];
    /*
     * Every pixel lies in its own row of its own buffer. If not, a call can take only one row, and
     * no pixel may land on a texture.
     */
    bool is_on_screen;
} SpanJob;

/* What drawing changes beside the memory. COUNT_IN is left to the caller. */
typedef struct SpanCounters {
    uint32_t counts[PIXEL_COUNTS];
    uint32_t stipple; /* which rotates only if it is in use */
} SpanCounters;

/* spans[0] is that of rows.first. No byte outside those rows is touched if they are on screen. */
VECTOR_FUNCTION(void, spans_draw, const SpanJob *job, SstSpan rows, const SstSpan *spans,
                SpanCounters *counters);

static inline void spans_draw(const SpanJob *job, SstSpan rows, const SstSpan *spans,
                              SpanCounters *counters)
{
    PASS_FOR(job->plan.vectors, spans_draw)(job, rows, spans, counters);
}
