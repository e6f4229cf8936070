/* Sectors in memory, which stand in for those of an image. */
#pragma once

#include "base/state.h"

enum { OVERLAY_MAX_SECTORS = 1 << 22 }; /* 2 GiB */

typedef struct Overlay {
    uint32_t count, room;
    uint32_t *lbas; /* in the order of their first writes */
    uint8_t *data;
    uint32_t disk_sectors;
    uint32_t **pages; /* by LBA, in two levels: 1 more than the place in `lbas`, or 0 */
} Overlay;

void overlay_init(Overlay *overlay, uint32_t disk_sectors);
void overlay_free(Overlay *overlay);
void overlay_serialize(Overlay *overlay, State *state);

/* NULL if the sector has not been written. */
const uint8_t *overlay_find(const Overlay *overlay, uint32_t lba);
/* False if it is full. */
bool overlay_put(Overlay *overlay, uint32_t lba, const uint8_t *sector);
/* Adds the sectors of another that it does not have. */
void overlay_add_missing(Overlay *overlay, const Overlay *other);
void overlay_clear(Overlay *overlay);

/* The contents of the sector `lbas[index]`. */
const uint8_t *overlay_sector(const Overlay *overlay, uint32_t index);
