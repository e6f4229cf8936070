/*
 * The colour or aux read cache of the streamed path (fbi/sst1_fb_read_cache.sv). It is direct
 * mapped, is invalidated for every triangle, and does not see that triangle's writes. It answers
 * look-ups in order, through one register, while later look-ups already start their fills. The
 * RTL's prefetch is off on the board and is not modelled.
 */
#pragma once

#include "sst/pixel/surface.h"
#include "sst/queue.h"
#include "sst/tick.h"

enum {
    MAX_READ_CACHE_KIB = 64,
    MAX_READ_LINES = MAX_READ_CACHE_KIB * 1024 / LINE_BYTES,
    NO_FILL = MAX_FILLS,
};

typedef struct ReadCache {
    uint32_t index_mask;
    SstQueue waits; /* look-ups that have no answer yet */
    bool has_answer;
    uint16_t answer;
    FillSlots fills;
    uint32_t offered; /* the fill slot that the arbiter is offered until it is sent, or NO_FILL */
    uint64_t hits, misses;

    uint32_t waiting[QUEUE_SLOTS]; /* the addresses of `waits` */
    uint32_t tags[MAX_READ_LINES];
    uint8_t data[MAX_READ_LINES * LINE_BYTES];
} ReadCache;

typedef struct ReadCacheFill {
    uint32_t line; /* NO_LINE if no fill has started */
    unsigned slot, index;
    bool evicts;
} ReadCacheFill;

void read_cache_serialize(ReadCache *cache, State *state);
void read_cache_invalidate(ReadCache *cache);
uint8_t *read_cache_byte(ReadCache *cache, uint32_t address);
bool read_cache_can_answer(const ReadCache *cache, uint32_t address);

/* Ask after the join has had its turn in the clock, since that frees the answer register. */
bool read_cache_accepts(const ReadCache *cache, uint32_t address);

/* One clock. `lookup` points to the address that the cache accepts in it, or is NULL. */
void read_cache_clock(ReadCache *cache, SstTick *tick, BufferKind kind, const uint32_t *lookup);

/*
 * The part of a clock that starts a fill. It takes the lines that the oldest waiting look-up and
 * the arriving one miss; either may be NO_LINE.
 */
ReadCacheFill read_cache_allocate(ReadCache *cache, Clock now, uint32_t oldest, uint32_t arriving);
void read_cache_filled(ReadCache *cache, uint32_t line);

static inline SstStage read_cache_stage(BufferKind kind)
{
    return kind == BUFFER_AUX ? SST_STAGE_AUX_CACHE : SST_STAGE_COLOR_CACHE;
}

static inline SstReason read_cache_miss_reason(BufferKind kind)
{
    return kind == BUFFER_AUX ? SST_AUX_MISS : SST_COLOR_MISS;
}
