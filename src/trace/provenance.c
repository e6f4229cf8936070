#include "trace/provenance.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "trace/format.h"

enum { PIXEL_BYTES = 2, FIRST_ROOM = 1024 };

typedef struct Start {
    Clock clock;
    uint64_t access;
    uint32_t command; /* its register, or HOST_NO_REGISTER for an LFB access */
} Start;

struct Provenance {
    Sst *sst;
    uint64_t *writers; /* for each pixel of the FBI's memory, 1 + the access that last stored it */
    Start *starts;
    size_t count, room;
};

static void note_start(void *user, const SstEvent *event)
{
    Provenance *provenance = user;
    if (event->kind != SST_EVENT_COMMAND && event->kind != SST_EVENT_LFB)
        return;
    if (provenance->count == provenance->room) {
        provenance->room = MAX(2 * provenance->room, FIRST_ROOM);
        provenance->starts = alloc_resize(provenance->starts, provenance->room * sizeof(Start));
    }
    provenance->starts[provenance->count++] =
        (Start){event->clock, event->access,
                event->kind == SST_EVENT_LFB ? HOST_NO_REGISTER : event->value};
}

static void note_store(void *user, uint64_t access, uint32_t address, UNUSED uint16_t value)
{
    if (address < SST_FBI_BYTES)
        ((Provenance *)user)->writers[address / PIXEL_BYTES] = access + 1;
}

Provenance *provenance_create(Sst *sst)
{
    Provenance *provenance = alloc_zeroed(sizeof *provenance);
    provenance->sst = sst;
    provenance->writers = alloc_zeroed(SST_FBI_BYTES / PIXEL_BYTES * sizeof(uint64_t));
    sst_observe(sst, (SstObserver){provenance, note_start, note_store});
    return provenance;
}

void provenance_destroy(Provenance *provenance)
{
    if (!provenance)
        return;
    sst_observe(provenance->sst, (SstObserver){0});
    free(provenance->writers);
    free(provenance->starts);
    free(provenance);
}

PixelOrigin provenance_of(const Provenance *provenance, ColorBuffer buffer, unsigned x, unsigned y)
{
    size_t address = bitmap_pixel_address(provenance->sst, buffer, x, y);
    uint64_t writer = provenance->writers[address / PIXEL_BYTES];
    PixelOrigin origin = {.value = load_le16(sst_fbi_memory(provenance->sst) + address),
                          .frame = 1};
    for (size_t i = 0; writer && i < provenance->count && origin.source == SOURCE_NONE; i++) {
        const Start *start = &provenance->starts[i];
        bool is_triangle = host_register_is_triangle(start->command);
        origin.command += start->command != HOST_NO_REGISTER;
        origin.triangle += is_triangle;
        origin.frame += start->command == HOST_SWAPBUFFER_CMD;
        origin.clock = start->clock;
        origin.access = start->access;
        if (start->access == writer - 1)
            origin.source = is_triangle                           ? SOURCE_TRIANGLE
                            : start->command == HOST_FASTFILL_CMD ? SOURCE_FASTFILL
                                                                  : SOURCE_LFB;
    }
    return origin;
}
