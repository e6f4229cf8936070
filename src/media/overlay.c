#include "media/overlay.h"

#include <stdlib.h>

#include "base/alloc.h"

enum { SECTOR = 512, PAGE_SECTORS = 4096, FIRST_ROOM = 64 };

static uint32_t page_count(const Overlay *overlay)
{
    return overlay->disk_sectors / PAGE_SECTORS + 1;
}

static void allocate(Overlay *overlay, uint32_t disk_sectors, uint32_t room)
{
    *overlay = (Overlay){.room = room, .disk_sectors = disk_sectors};
    overlay->lbas = alloc_zeroed(room * sizeof *overlay->lbas);
    overlay->data = alloc_zeroed((size_t)room * SECTOR);
    overlay->pages = alloc_zeroed(page_count(overlay) * sizeof *overlay->pages);
}

void overlay_init(Overlay *overlay, uint32_t disk_sectors)
{
    allocate(overlay, disk_sectors, FIRST_ROOM);
}

void overlay_free(Overlay *overlay)
{
    for (uint32_t i = 0; i < page_count(overlay); i++)
        free(overlay->pages[i]);
    free(overlay->pages);
    free(overlay->lbas);
    free(overlay->data);
}

static uint32_t *entry_for(Overlay *overlay, uint32_t lba)
{
    uint32_t **page = &overlay->pages[lba / PAGE_SECTORS];
    if (!*page)
        *page = alloc_zeroed(PAGE_SECTORS * sizeof **page);
    return *page + lba % PAGE_SECTORS;
}

const uint8_t *overlay_find(const Overlay *overlay, uint32_t lba)
{
    const uint32_t *page = overlay->pages[lba / PAGE_SECTORS];
    uint32_t entry = page ? page[lba % PAGE_SECTORS] : 0;
    return entry ? overlay_sector(overlay, entry - 1) : NULL;
}

bool overlay_put(Overlay *overlay, uint32_t lba, const uint8_t *sector)
{
    uint32_t *entry = entry_for(overlay, lba);
    if (!*entry) {
        if (overlay->count == OVERLAY_MAX_SECTORS)
            return false;
        if (overlay->count == overlay->room) {
            overlay->room = MIN(2 * overlay->room, OVERLAY_MAX_SECTORS);
            overlay->lbas = alloc_resize(overlay->lbas, overlay->room * sizeof *overlay->lbas);
            overlay->data = alloc_resize(overlay->data, (size_t)overlay->room * SECTOR);
        }
        overlay->lbas[overlay->count] = lba;
        *entry = ++overlay->count;
    }
    memcpy(overlay->data + (size_t)(*entry - 1) * SECTOR, sector, SECTOR);
    return true;
}

void overlay_add_missing(Overlay *overlay, const Overlay *other)
{
    for (uint32_t i = 0; i < other->count; i++)
        if (!*entry_for(overlay, other->lbas[i]))
            overlay_put(overlay, other->lbas[i], overlay_sector(other, i));
}

void overlay_clear(Overlay *overlay)
{
    if (!overlay->count)
        return;
    overlay_free(overlay);
    overlay_init(overlay, overlay->disk_sectors);
}

const uint8_t *overlay_sector(const Overlay *overlay, uint32_t index)
{
    return overlay->data + (size_t)index * SECTOR;
}

void overlay_serialize(Overlay *overlay, State *state)
{
    uint32_t count = overlay->count, disk_sectors = overlay->disk_sectors;
    STATE_VALUE(state, "count", count);
    if (!state_require(state, count <= MIN(disk_sectors, OVERLAY_MAX_SECTORS), "count") ||
        !state_require_room(state, (uint64_t)count * SECTOR, "count"))
        return;
    if (state_loading(state)) {
        overlay_free(overlay);
        allocate(overlay, disk_sectors, MAX(count, FIRST_ROOM));
    }
    STATE_BUFFER(state, "lbas", overlay->lbas, count);
    STATE_BUFFER(state, "data", overlay->data, (size_t)count * SECTOR);
    while (overlay->count < count &&
           state_require(state, overlay->lbas[overlay->count] < disk_sectors, "lbas")) {
        uint32_t *entry = entry_for(overlay, overlay->lbas[overlay->count]);
        *entry = ++overlay->count;
    }
}
