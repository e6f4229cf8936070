#include "trace/provenance.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "trace/format.h"

enum { PIXEL_BYTES = 2, FIRST_ROOM = 1024, NOBODY = 0 };

/* It is kept only while a pixel is its own, so that a trace of any length fits. */
typedef struct Writer {
    PixelOrigin origin;
    uint32_t pixels, next_free;
} Writer;

struct Provenance {
    Sst *sst;
    uint32_t *writer_of; /* for each pixel of the FBI's memory */
    Writer *writers;
    uint32_t count, room, first_free, newest;
    PixelOrigin latest, before_latest; /* a command and an LFB access can start in one clock */
};

static PixelSource source_of(uint32_t reg)
{
    return host_register_is_triangle(reg) ? SOURCE_TRIANGLE
           : reg == HOST_FASTFILL_CMD     ? SOURCE_FASTFILL
                                          : SOURCE_LFB;
}

static bool is_newest(const Provenance *provenance, uint64_t access)
{
    return provenance->newest != NOBODY &&
           provenance->writers[provenance->newest].origin.access == access;
}

static void note_start(void *user, const SstEvent *event)
{
    Provenance *provenance = user;
    if (event->kind != SST_EVENT_COMMAND && event->kind != SST_EVENT_LFB)
        return;
    uint32_t reg = event->kind == SST_EVENT_LFB ? HOST_NO_REGISTER : event->value;
    PixelOrigin *origin = &provenance->latest;
    provenance->before_latest = *origin;
    origin->source = source_of(reg);
    origin->clock = event->clock;
    origin->access = event->access;
    origin->command += reg != HOST_NO_REGISTER;
    origin->triangle += origin->source == SOURCE_TRIANGLE;
    origin->frame += reg == HOST_SWAPBUFFER_CMD;
    /* Fast timing stores the pixels before it tells of the start. */
    if (is_newest(provenance, event->access))
        provenance->writers[provenance->newest].origin = *origin;
}

static void add_writer(Provenance *provenance, uint64_t access)
{
    uint32_t index = provenance->first_free;
    if (index != NOBODY) {
        provenance->first_free = provenance->writers[index].next_free;
    } else if ((index = provenance->count++) == provenance->room) {
        provenance->room *= 2;
        provenance->writers = alloc_resize(provenance->writers, provenance->room * sizeof(Writer));
    }
    Writer *writer = &provenance->writers[provenance->newest = index];
    *writer = (Writer){.origin = provenance->latest.access == access ? provenance->latest
                                                                     : provenance->before_latest};
    writer->origin.access = access;
}

static void note_store(void *user, uint64_t access, uint32_t address, UNUSED uint16_t value)
{
    Provenance *provenance = user;
    if (address >= SST_FBI_BYTES)
        return;
    if (!is_newest(provenance, access))
        add_writer(provenance, access);
    uint32_t *owner = &provenance->writer_of[address / PIXEL_BYTES], old = *owner;
    provenance->writers[ *owner = provenance->newest].pixels++;
    if (old != NOBODY && --provenance->writers[old].pixels == 0) {
        provenance->writers[old].next_free = provenance->first_free;
        provenance->first_free = old;
    }
}

Provenance *provenance_create(Sst *sst)
{
    Provenance *provenance = alloc_zeroed(sizeof *provenance);
    provenance->sst = sst;
    provenance->writer_of = alloc_zeroed(SST_FBI_BYTES / PIXEL_BYTES * sizeof(uint32_t));
    provenance->room = FIRST_ROOM;
    provenance->writers = alloc_zeroed(FIRST_ROOM * sizeof(Writer));
    provenance->count = NOBODY + 1;
    provenance->latest.frame = provenance->writers[NOBODY].origin.frame = 1;
    sst_observe(sst, (SstObserver){provenance, note_start, note_store});
    return provenance;
}

void provenance_destroy(Provenance *provenance)
{
    if (!provenance)
        return;
    sst_observe(provenance->sst, (SstObserver){0});
    free(provenance->writer_of);
    free(provenance->writers);
    free(provenance);
}

PixelOrigin provenance_of(const Provenance *provenance, ColorBuffer buffer, unsigned x, unsigned y)
{
    size_t address = bitmap_pixel_address(provenance->sst, buffer, x, y);
    PixelOrigin origin = provenance->writers[provenance->writer_of[address / PIXEL_BYTES]].origin;
    origin.value = load_le16(sst_fbi_memory(provenance->sst) + address);
    return origin;
}
