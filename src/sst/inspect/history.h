/*
 * A pixel's history: each fragment that reached one address of the frame buffer, with what every
 * stage made of it. The values come from the code that draws, in pixel/draw.c.
 */
#pragma once

#include "sst/fragment.h"
#include "sst/inspect.h"
#include "sst/inspect/origin.h"

/* For an observer, of the fragment that it is being given. Steps need a fragment with a mode. */
FragmentOrigin fragment_origin(const Sst *sst, const SstFragment *fragment);
PixelSteps fragment_steps(const Sst *sst, const SstFragment *fragment);

typedef struct FragmentRecord {
    FragmentOrigin origin;
    Registers registers; /* as its command had them */
    int x, y;
    bool is_shaded; /* it went through the pixel pipeline, and so has steps */
    PixelSteps steps;
    LfbPixel lfb;
    uint16_t stored[BUFFER_KINDS];
    Shaded shaded;
    bool writes[BUFFER_KINDS];
    uint16_t before, after; /* the pixel's colour */
} FragmentRecord;

enum { HISTORY_MAX_FRAGMENTS = 4096 };

typedef struct PixelHistory {
    const Sst *sst; /* while it observes */
    uint32_t address;
    uint16_t first, last;    /* the colour before the oldest record, and after the newest */
    uint64_t omitted;        /* older fragments that there was no room for */
    FragmentRecord *records; /* oldest first */
    size_t count, room;
} PixelHistory;

/* Empties a history, which may be all zero, and makes it the Voodoo's observer of fragments. */
void pixel_history_begin(PixelHistory *history, Sst *sst, uint32_t address);
void pixel_history_free(PixelHistory *history);
void pixel_history_keep_latest(PixelHistory *history, size_t count);

/* For an observer of its own. A fragment that does not reach the pixel is ignored. */
void pixel_history_add(PixelHistory *history, const SstFragment *fragment);

/* Where a pixel of a picture lies. `buffer` is one of sst_layout()'s. */
uint32_t sst_pixel_address(const Sst *sst, unsigned buffer, unsigned x, unsigned y);
/* Where a triangle's pixel would go with the present registers. */
uint32_t sst_drawn_address(const Sst *sst, int x, int y);

/* "written", "depth" and so on. */
const char *fragment_result_name(const FragmentRecord *record);

/* Groups for the registers that a fragment depends on, and then for its stages in their order. */
void fragment_describe(const FragmentRecord *record, Properties *to);

/* One line; the same with all of its properties; and that for each record. */
void fragment_print_summary(const FragmentRecord *record, FILE *out);
void fragment_print(const FragmentRecord *record, FILE *out);
void pixel_history_print(const PixelHistory *history, FILE *out);
