/*
 * The renderer's one port to memory (sst1_device.sv, fbi/sst1_fbi.sv). The FBI and the TMU take
 * turns when both ask. Within the FBI the order is fixed, but a refused request keeps its place.
 */
#pragma once

#include "sst/device.h"

/* The RTL's tags. A fill's has its slot in the low bits. */
enum {
    TAG_PIXEL_WRITE = 0x01,
    TAG_LFB_READ = 0x10,
    TAG_SERIAL_AUX = 0x20,
    TAG_SERIAL_COLOR = 0x21,
    TAG_COLOR_FILL = 0x40,
    TAG_AUX_FILL = 0x50,
    TAG_UPLOAD = 0x80,
    TAG_TEXTURE_FILL = 0x90,
};

static inline unsigned tag_slot(unsigned tag)
{
    return tag % MAX_FILLS;
}

static inline unsigned tag_kind(unsigned tag)
{
    return tag - tag_slot(tag);
}

/* Where the FBI keeps the data of a read. The TMU keeps none. */
static inline uint8_t *arbiter_destination(Fbi *fbi, const DdrRead *read)
{
    switch (tag_kind(read->tag)) {
    case TAG_COLOR_FILL: return read_cache_byte(&fbi->caches[BUFFER_COLOR], read->address);
    case TAG_AUX_FILL: return read_cache_byte(&fbi->caches[BUFFER_AUX], read->address);
    case TAG_LFB_READ: return fbi->serial.lfb_beat;
    case TAG_SERIAL_AUX:
        return fbi->serial.kept[read->tag == TAG_SERIAL_AUX ? BUFFER_AUX : BUFFER_COLOR].bytes;
    default: return NULL;
    }
}

/*
 * A beat holds what memory held in the clock that loaded it. Copying can wait for the end of the
 * burst, unless a write to its line comes first.
 */
static inline void arbiter_copy_beats(Sst *sst, const DdrRead *read, unsigned loaded)
{
    uint8_t *to = arbiter_destination(&sst->fbi, read);
    const uint8_t *from = sst->draw.memory + read->address;
    unsigned first = sst->arbiter.beats_copied;
    if (to && loaded - first == LINE_BEATS)
        memcpy(to, from, LINE_BYTES);
    else
        for (unsigned beat = first; to && beat < loaded; beat++)
            memcpy(to + beat * DDR_BEAT_BYTES, from + beat * DDR_BEAT_BYTES, DDR_BEAT_BYTES);
    sst->arbiter.beats_copied = loaded;
}

static inline Fills *arbiter_fills(Sst *sst, unsigned tag)
{
    switch (tag_kind(tag)) {
    case TAG_TEXTURE_FILL: return &sst->tmu.cache.fills;
    case TAG_AUX_FILL: return &sst->fbi.caches[BUFFER_AUX].fills;
    case TAG_COLOR_FILL: return &sst->fbi.caches[BUFFER_COLOR].fills;
    default: return NULL;
    }
}

/* The start of a clock. Returns the tag of the read whose last beat arrives in it, or 0. */
static ALWAYS_INLINE unsigned arbiter_receive(Sst *sst, Tick *tick)
{
    const DdrRead *burst = &sst->ddr.burst;
    if (burst->beats)
        TICK_EVENT(tick, SST_EVENT_BEAT, .tag = burst->tag,
                   .address =
                       burst->address + (uint32_t)(tick->now - burst->due - 1) * DDR_BEAT_BYTES);
    if (tick->now < ddr_next_event(&sst->ddr))
        return 0;
    DdrRead finished = ddr_serve(&sst->ddr, tick->now);
    if (!finished.beats)
        return 0;

    if (tag_kind(finished.tag) != TAG_TEXTURE_FILL)
        arbiter_copy_beats(sst, &finished, finished.beats);
    sst->arbiter.beats_copied = 0;
    sst->arbiter.reads_done++;
    sst->arbiter.beats += finished.beats;
    Fills *fills = arbiter_fills(sst, finished.tag);
    if (fills)
        fills_count_leaving(fills, tick->now);
    tick_changed(tick);
    return finished.tag;
}

/* The end of a clock: a filled line can be used from the next one. */
static ALWAYS_INLINE void arbiter_deliver(Sst *sst, Tick *tick, unsigned tag)
{
    tick_reached(tick, ddr_next_event(&sst->ddr));
    if (!tag)
        return;
    if (tag_kind(tag) == TAG_TEXTURE_FILL)
        tmu_filled(&sst->tmu, tag_slot(tag));
    else if (tag_kind(tag) == TAG_AUX_FILL)
        read_cache_filled(&sst->fbi.caches[BUFFER_AUX], tag_slot(tag));
    else if (tag_kind(tag) == TAG_COLOR_FILL)
        read_cache_filled(&sst->fbi.caches[BUFFER_COLOR], tag_slot(tag));
}

/* These return false if memory refuses the request. */
static ALWAYS_INLINE bool arbiter_read(Sst *sst, Tick *tick, unsigned tag, uint32_t address,
                                       unsigned beats)
{
    if (!ddr_can_read(&sst->ddr)) {
        tick_note(tick, SST_STAGE_MEMORY, SST_READS_FULL);
        return false;
    }
    ddr_read(&sst->ddr, tick->now, address, tag, beats);
    TICK_EVENT(tick, SST_EVENT_READ, .tag = tag, .address = address, .value = beats);
    return true;
}

static ALWAYS_INLINE bool arbiter_write(Sst *sst, Tick *tick, unsigned tag, uint32_t address,
                                        uint32_t strobes)
{
    if (!ddr_can_write(&sst->ddr, tick->now)) {
        tick_note(tick, SST_STAGE_MEMORY, SST_WRITE_BACKPRESSURE);
        return false;
    }
    const DdrRead *burst = &sst->ddr.burst;
    if (UNLIKELY(burst->address / LINE_BYTES == address / LINE_BYTES && burst->beats))
        arbiter_copy_beats(sst, burst, (unsigned)(tick->now - burst->due) + 1);
    ddr_write(&sst->ddr, tick->now);
    TICK_EVENT(tick, SST_EVENT_WRITE, .tag = tag, .address = address, .value = strobes);
    return true;
}

static ALWAYS_INLINE bool arbiter_send_for_tmu(Sst *sst, Tick *tick)
{
    Tmu *tmu = &sst->tmu;
    TextureUpload *upload = &tmu->upload;
    if (UNLIKELY(upload->lanes)) {
        if (!arbiter_write(sst, tick, TAG_UPLOAD, SST_FBI_BYTES + beat_address(upload->address),
                           upload->lanes << upload->address % DDR_BEAT_BYTES))
            return false;
        draw_store_upload(&sst->draw, *upload);
        texture_cache_invalidate(&tmu->cache, upload->address);
        sst->arbiter.bytes_written += (unsigned)__builtin_popcount(upload->lanes);
        tmu->uploads++;
        tmu->stirred = true;
        upload->lanes = 0;
        return true;
    }
    Fills *fills = &tmu->cache.fills;
    unsigned slot = (unsigned)__builtin_ctz(fills->unsent);
    if (!arbiter_read(sst, tick, TAG_TEXTURE_FILL + slot,
                      SST_FBI_BYTES + fills->line[slot] * LINE_BYTES, LINE_BEATS))
        return false;
    fills_sent(fills, slot);
    return true;
}

/* Each bit of a line's eight, twice. */
static inline uint32_t line_strobes(const PixelLine *line)
{
    uint32_t strobes = 0;
    for (unsigned pixel = 0; pixel < BEAT_PIXELS; pixel++)
        strobes |= bit(line->present, pixel) * 3u << 2 * pixel;
    return strobes;
}

static ALWAYS_INLINE void arbiter_store_line(Sst *sst, Combiner *combiner, const PixelLine *line)
{
    line_store(line, sst->draw.memory);
    sst->arbiter.bytes_written += 2 * line_pixels(line);
    combiner->drains++;
}

static ALWAYS_INLINE bool arbiter_send_line(Sst *sst, Tick *tick, Combiner *combiner)
{
    PixelLine *line = &combiner->slot;
    if (!arbiter_write(sst, tick, TAG_PIXEL_WRITE, line->address,
                       tick->watch ? line_strobes(line) : 0))
        return false;
    arbiter_store_line(sst, combiner, line);
    line->present = 0;
    return true;
}

static ALWAYS_INLINE bool arbiter_send_fill(Sst *sst, Tick *tick, ReadCache *cache, unsigned tag)
{
    unsigned slot = tag_slot(cache->offered);
    if (!arbiter_read(sst, tick, tag + slot, cache->fills.line[slot] * LINE_BYTES, LINE_BEATS))
        return false;
    fills_sent(&cache->fills, slot);
    cache->offered = NO_FILL;
    return true;
}

static ALWAYS_INLINE bool arbiter_send_serial_read(Sst *sst, Tick *tick)
{
    Serial *serial = &sst->fbi.serial;
    BufferKind kind = serial->unasked & NEED_AUX ? BUFFER_AUX : BUFFER_COLOR;
    unsigned tag = kind == BUFFER_AUX                ? TAG_SERIAL_AUX
                   : serial->unasked & NEED_LFB_BEAT ? TAG_LFB_READ
                                                     : TAG_SERIAL_COLOR;
    if (!arbiter_read(sst, tick, tag, beat_address(serial->pixel.address[kind]), 1))
        return false;
    serial->unasked &= ~(1u << kind | NEED_LFB_BEAT);
    sst->arbiter.serial_reads[kind]++;
    return true;
}

static ALWAYS_INLINE bool arbiter_send_for_fbi(Sst *sst, Tick *tick, FbiClient client)
{
    Fbi *fbi = &sst->fbi;
    switch (client) {
    case CLIENT_COLOR_WRITE:
    case CLIENT_AUX_WRITE:
        return arbiter_send_line(sst, tick, &fbi->combiners[client - CLIENT_COLOR_WRITE]);
    case CLIENT_AUX_FILL:
        return arbiter_send_fill(sst, tick, &fbi->caches[BUFFER_AUX], TAG_AUX_FILL);
    case CLIENT_COLOR_FILL:
        return arbiter_send_fill(sst, tick, &fbi->caches[BUFFER_COLOR], TAG_COLOR_FILL);
    default: return arbiter_send_serial_read(sst, tick);
    }
}

static ALWAYS_INLINE FbiClient arbiter_choose(Fbi *fbi, FbiClient held)
{
#pragma GCC unroll 2
    for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++) {
        ReadCache *cache = &fbi->caches[kind];
        unsigned lowest = (unsigned)__builtin_ctz(cache->fills.unsent | 1u << NO_FILL);
        cache->offered = cache->offered == NO_FILL ? lowest : cache->offered;
    }
    return held != CLIENT_NONE                         ? held
           : fbi->combiners[BUFFER_COLOR].slot.present ? CLIENT_COLOR_WRITE
           : fbi->combiners[BUFFER_AUX].slot.present   ? CLIENT_AUX_WRITE
           : fbi->caches[BUFFER_AUX].fills.unsent      ? CLIENT_AUX_FILL
           : fbi->caches[BUFFER_COLOR].fills.unsent    ? CLIENT_COLOR_FILL
                                                       : CLIENT_SERIAL_READ;
}

static ALWAYS_INLINE uint32_t arbiter_tmu_asks(const Sst *sst)
{
    return sst->tmu.upload.lanes | sst->tmu.cache.fills.unsent;
}

static ALWAYS_INLINE uint32_t arbiter_fbi_asks(const Sst *sst)
{
    const Fbi *fbi = &sst->fbi;
    return fbi->combiners[BUFFER_COLOR].slot.present | fbi->combiners[BUFFER_AUX].slot.present |
           fbi->caches[BUFFER_COLOR].fills.unsent | fbi->caches[BUFFER_AUX].fills.unsent |
           (fbi->serial.unasked & ~NEED_TEXEL);
}

/* Offers memory at most one of the requests that were waiting at the start of the clock. */
static ALWAYS_INLINE void arbiter_send(Sst *sst, Tick *tick)
{
    Fbi *fbi = &sst->fbi;
    Arbiter *arbiter = &sst->arbiter;
    uint32_t tmu_asks = arbiter_tmu_asks(sst), fbi_asks = arbiter_fbi_asks(sst);
    if (!(tmu_asks | fbi_asks))
        return;
    tick_worked(tick, SST_STAGE_MEMORY);
    device_run_scanout(sst, tick->now + 1);

    if (fbi_asks)
        arbiter->held = arbiter_choose(fbi, arbiter->held);
    bool tmu_sent = false, fbi_sent = false;
    if (tmu_asks && !(fbi_asks && arbiter->tmu_went_last))
        tmu_sent = arbiter_send_for_tmu(sst, tick);
    else
        fbi_sent = arbiter_send_for_fbi(sst, tick, arbiter->held);

    if (fbi_sent)
        arbiter->held = CLIENT_NONE;
    if (tmu_sent | fbi_sent)
        arbiter->tmu_went_last = tmu_sent;
    arbiter->tmu_wait_clk += tmu_asks && !tmu_sent;
    arbiter->fbi_wait_clk += fbi_asks && !fbi_sent;
}
