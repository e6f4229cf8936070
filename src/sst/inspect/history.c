#include "sst/inspect/history.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "sst/device.h"

FragmentOrigin fragment_origin(const Sst *sst, const SstFragment *fragment)
{
    return (FragmentOrigin){
        .source = fragment->triangle ? SOURCE_TRIANGLE
                  : fragment->lfb    ? SOURCE_LFB
                                     : SOURCE_FASTFILL,
        .command = sst->frontend.commands,
        .triangle = sst->frontend.triangles,
        .frame = sst->video.swaps + video_swap_pending(&sst->video) + 1,
        .access = fragment->access->number,
        .clock = MAX(fragment->clock, sst->now),
    };
}

PixelSteps fragment_steps(const Sst *sst, const SstFragment *fragment)
{
    if (fragment->triangle)
        return draw_pixel_steps(fragment->triangle, fragment->x, fragment->y, fragment->stored);
    return draw_lfb_pixel_steps(fragment->mode, fragment->lfb, &sst->draw.leftovers,
                                fragment->stored);
}

void pixel_history_keep_latest(PixelHistory *history, size_t count)
{
    if (count >= history->count)
        return;
    size_t dropped = history->count - count;
    history->first = history->records[dropped - 1].after;
    memmove(history->records, history->records + dropped, count * sizeof *history->records);
    history->count = count;
    history->room = count + 1;
    history->records = alloc_resize(history->records, history->room * sizeof *history->records);
    history->omitted += dropped;
}

/* A full history drops its older half, so that the cost for each fragment stays constant. */
static FragmentRecord *add_record(PixelHistory *history)
{
    if (history->count == HISTORY_MAX_FRAGMENTS)
        pixel_history_keep_latest(history, HISTORY_MAX_FRAGMENTS / 2);
    if (history->count == history->room) {
        history->room = 2 * history->room + 1;
        history->records = alloc_resize(history->records, history->room * sizeof *history->records);
    }
    return &history->records[history->count++];
}

void pixel_history_add(PixelHistory *history, const SstFragment *fragment)
{
    /* Depth lands on a colour buffer if the buffers overlap, or a pixel lies far off the screen. */
    if (fragment->address[BUFFER_COLOR] != history->address &&
        !(fragment->address[BUFFER_AUX] == history->address &&
          fragment_writes(fragment, BUFFER_AUX)))
        return;
    FragmentRecord *record = add_record(history);
    *record = (FragmentRecord){
        .origin = fragment_origin(history->sst, fragment),
        .registers = *fragment->registers,
        .x = fragment->x,
        .y = fragment->y,
        .is_shaded = fragment->mode,
        .shaded = fragment->shaded,
        .before = history->last,
    };
    if (fragment->mode)
        record->steps = fragment_steps(history->sst, fragment);
    if (fragment->lfb)
        record->lfb = *fragment->lfb;
    for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++) {
        record->stored[kind] = fragment->stored[kind];
        record->writes[kind] = fragment_writes(fragment, kind);
        if (record->writes[kind] && fragment->address[kind] == history->address)
            history->last = fragment->shaded.value[kind];
    }
    record->after = history->last;
}

static void note_fragment(void *history, const SstFragment *fragment)
{
    pixel_history_add(history, fragment);
}

void pixel_history_begin(PixelHistory *history, Sst *sst, uint32_t address)
{
    uint16_t color = draw_load(sst_fbi_memory(sst), address);
    pixel_history_free(history);
    *history = (PixelHistory){.sst = sst, .address = address, .first = color, .last = color};
    sst_observe_fragments(sst, (SstFragmentObserver){history, note_fragment});
}

void pixel_history_free(PixelHistory *history)
{
    free(history->records);
    *history = (PixelHistory){0};
}

uint32_t sst_pixel_address(const Sst *sst, unsigned buffer, unsigned x, unsigned y)
{
    SstLayout layout = sst_layout(sst);
    return buffer * layout.buffer_bytes + y * layout.row_bytes + x * 2;
}

uint32_t sst_drawn_address(const Sst *sst, int x, int y)
{
    Surface surface = surface_decode(&sst->frontend.registers);
    return surface_address(&surface, BUFFER_COLOR, sst->video.displayed, x, y);
}
