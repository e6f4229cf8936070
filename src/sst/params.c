#include "sst/device.h"

#define AT(field) offsetof(SstParams, field)

/*
 * The defaults are the RTL's. With a smaller texture cache or a longer prefetch than these ranges
 * allow, the four texels of one pixel could keep evicting each other.
 */
const Param sst_params[] = {
    {"sst.fifo", AT(fifo), 64, 1, MAX_FIFO, false, "Entries in the host FIFO"},
    {"sst.credits", AT(credits), 64, 1, QUEUE_SLOTS, false,
     "Pixels in flight: the depth of the join, read and retire queues"},
    {"sst.rob", AT(rob), 64, 1, QUEUE_SLOTS, false, "Slots in the TMU's reorder buffer"},
    {"sst.replay_queue", AT(replay_queue), 64, 1, QUEUE_SLOTS, false,
     "Texture look-ups that can wait for a fill"},
    {"sst.texture_cache_kib", AT(texture_cache_kib), 8, 2, MAX_TEXTURE_CACHE_KIB, true,
     "Size of the two-way texture cache"},
    {"sst.texture_fills", AT(texture_fills), 8, 1, MAX_FILLS, false, "Texture fills in flight"},
    {"sst.prefetch", AT(prefetch_lines), 2, 0, 3, false,
     "Lines from a texture miss to the one prefetched; 0 is off"},
    {"sst.read_cache_kib", AT(read_cache_kib), 4, 1, MAX_READ_CACHE_KIB, true,
     "Size of the colour cache, and of the depth cache"},
    {"sst.read_fills", AT(read_fills), 8, 1, MAX_FILLS, false,
     "Fills in flight for each of those two"},
    {0},
};
