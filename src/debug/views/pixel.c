#include "debug/views/pixel.h"

#include <inttypes.h>

#include "debug/history/past.h"
#include "debug/stepping/expression.h"

enum { FIRST_SPAN_CLK = CLOCKS_PER_MS, LONGEST_SPAN_CLK = CLOCK_HZ, SLICE_CLK = 50000 };

static void note_fragment(void *user, const SstFragment *fragment)
{
    PixelHistory *histories = user;
    for (unsigned buffer = 0; buffer < PIXEL_BUFFERS; buffer++)
        pixel_history_add(&histories[buffer], fragment);
}

/* The twin, at a clock before the displayed frame was begun if the history reaches so far. */
static Target *twin_before_frame(Debugger *debugger)
{
    const Target *live = debugger_target(debugger);
    Clock now = target_clock(live);
    Clock most = MIN(now - timeline_start(&debugger->timeline), LONGEST_SPAN_CLK);
    uint64_t swaps = sst_progress(target_sst(live)).swaps;
    for (Clock span = MIN(FIRST_SPAN_CLK, most);; span = MIN(2 * span, most)) {
        Target *twin = timeline_twin_at(&debugger->timeline, now - span);
        if (span == most || sst_progress(target_sst(twin)).swaps + 2 <= swaps)
            return twin;
    }
}

Clock debugger_pixel_history(Debugger *debugger, unsigned x, unsigned y,
                             PixelHistory histories[PIXEL_BUFFERS])
{
    const Target *live = debugger_target(debugger);
    Target *twin = twin_before_frame(debugger);
    Sst *sst = target_sst(twin);
    Clock start = target_clock(twin);
    for (unsigned buffer = 0; buffer < PIXEL_BUFFERS; buffer++)
        pixel_history_begin(&histories[buffer], sst,
                            (uint32_t)bitmap_pixel_address(target_sst(live), buffer, x, y));
    sst_observe_fragments(sst, (SstFragmentObserver){histories, note_fragment});
    while (target_clock(twin) < target_clock(live) &&
           target_run(twin, MIN(target_clock(twin) + SLICE_CLK, target_clock(live))) &&
           !history_answer_is_dropped(debugger)) {
    }
    sst_observe_fragments(sst, (SstFragmentObserver){0});

    /* The search may have begun within an earlier frame, of which it saw only a part. */
    for (PixelHistory *history = histories; history < histories + PIXEL_BUFFERS; history++) {
        size_t older = 0;
        while (older < history->count &&
               history->records[older].origin.frame < sst_progress(sst).swaps)
            older++;
        pixel_history_keep_latest(history, history->count - older);
        history->omitted -= older;
    }
    return start;
}

static void print_buffer(const PixelHistory *history, const char *name, Sst *sst, FILE *out)
{
    uint16_t held = draw_load(sst_fbi_memory(sst), history->address);
    fprintf(out, "The %s buffer holds %04x, after %s", name, held,
            phrase_count(history->count, "fragment").text);
    if (held != history->last)
        fprintf(out, "; %04x is on its way", history->last);
    fputs(".\n", out);
    pixel_history_print(history, out);
}

bool view_pixel(Debugger *debugger, const char *text, Error *error)
{
    Target *target = debugger ? debugger_target(debugger) : NULL;
    SstLayout layout = target ? sst_layout(target_sst(target)) : (SstLayout){0};
    uint32_t last_x = (layout.height ? layout.width : BITMAP_MAX_SIDE) - 1, x;
    uint32_t last_y = (layout.height ? layout.height : BITMAP_MAX_SIDE) - 1, y;
    if (!text[strspn(text, " \t")])
        return error_set(error, "X,Y is missing from: show pixel X,Y");
    if (!debug_expression_take_up_to(&text, target, "X", last_x, &x, error))
        return false;
    text += strspn(text, " \t,");
    if (!debug_expression_take_up_to(&text, target, "Y", last_y, &y, error))
        return false;
    if (text[strspn(text, " \t")])
        return error_set(error, "\"%s\" is too much for: show pixel X,Y",
                         text + strspn(text, " \t"));
    if (!debugger)
        return true;

    FILE *out = debugger->session->output;
    PixelHistory histories[PIXEL_BUFFERS] = {0};
    Clock start = debugger_pixel_history(debugger, x, y, histories);
    fprintf(out,
            "Pixel %" PRIu32 ",%" PRIu32 " in this frame and the displayed one, from clock %" PRIu64
            " on\n",
            x, y, start);
    for (unsigned buffer = 0; buffer < PIXEL_BUFFERS; buffer++) {
        print_buffer(&histories[buffer], buffer == BUFFER_BACK ? "back" : "displayed",
                     target_sst(target), out);
        pixel_history_free(&histories[buffer]);
    }
    return true;
}
