/*
 * A fragment is one pixel of a triangle, a fastfill or an LFB write, whether or not it passes its
 * tests. Both timings hand each one to an observer as its values are decided.
 */
#pragma once

#include "sst/frontend/access.h"
#include "sst/observer.h"

/* The pointers last only for the call. */
struct SstFragment {
    const SstAccess *access; /* that started the job */
    const Registers *registers;
    const Draw *triangle; /* at most one of these two is set */
    const LfbPixel *lfb;
    const ShadeMode *mode; /* NULL if it bypasses the pixel pipeline */
    int x, y;              /* as the rasterizer has them, so before any flip */
    uint32_t address[BUFFER_KINDS];
    uint16_t stored[BUFFER_KINDS]; /* what it read, where the mode reads */
    Shaded shaded;
    const bool *write_mask;
    Clock clock; /* 0 under fast timing, which draws a whole job in the card's present clock */
};

/* The observer changes nothing in a run. It may use history.h on the card, and nothing else. */
void sst_observe_fragments(Sst *sst, SstFragmentObserver observer);

static inline bool fragment_writes(const SstFragment *fragment, BufferKind kind)
{
    return fragment->shaded.verdict == SST_PIXEL_PASSED && fragment->write_mask[kind];
}

static inline bool wants_fragments(const Observers *observers)
{
    return UNLIKELY(observers && observers->fragments.fragment);
}

/*
 * Each of these completes a fragment, and hands it to an observer that wants it. The caller gives
 * the access, the registers and the clock, and for the last what the pipeline read and made.
 */
void report_fill_pixel(const Observers *observers, SstFragment fragment, const Fill *fill,
                       unsigned displayed, int column, unsigned row);
void report_raw_lfb_pixel(const Observers *observers, SstFragment fragment, const LfbPixel *pixel);
void report_shaded_pixel(const Observers *observers, SstFragment fragment,
                         const uint32_t address[BUFFER_KINDS], const uint16_t stored[BUFFER_KINDS]);
