#include "sst/arbiter.h"

/* Where the data of a read goes. The texture cache stores none. */
static uint8_t *destination(const ArbiterPorts *ports, const DdrRead *read)
{
    switch (tag_kind(read->tag)) {
    case TAG_COLOR_FILL:
    case TAG_AUX_FILL: return read_cache_byte(&ports->caches[tag_buffer(read->tag)], read->address);
    case TAG_LFB_READ: return ports->serial->lfb_beat;
    case TAG_SERIAL_AUX:
        return ports->serial->lines[read->tag == TAG_SERIAL_AUX ? BUFFER_AUX : BUFFER_COLOR].bytes;
    default: return NULL;
    }
}

/*
 * A beat carries what memory held in the clock that loaded it. The copy can wait for the end of the
 * burst, unless a write to the same line comes first.
 */
static void copy_beats(Arbiter *arbiter, const DdrRead *read, unsigned loaded)
{
    uint8_t *to = destination(&arbiter->ports, read);
    const uint8_t *from = arbiter->ports.memory + read->address;
    for (unsigned beat = arbiter->beats_copied; to && beat < loaded; beat++)
        memcpy(to + beat * DDR_BEAT_BYTES, from + beat * DDR_BEAT_BYTES, DDR_BEAT_BYTES);
    arbiter->beats_copied = loaded;
}

FillSlots *arbiter_fills(const Arbiter *arbiter, unsigned tag)
{
    switch (tag_kind(tag)) {
    case TAG_TEXTURE_FILL: return &arbiter->ports.tmu->cache.fills;
    case TAG_COLOR_FILL:
    case TAG_AUX_FILL: return &arbiter->ports.caches[tag_buffer(tag)].fills;
    default: return NULL;
    }
}

void arbiter_end_burst(Arbiter *arbiter, Clock now, const DdrRead *read)
{
    if (tag_kind(read->tag) != TAG_TEXTURE_FILL)
        copy_beats(arbiter, read, read->beats);
    arbiter->beats_copied = 0;
    arbiter->reads_done++;
    arbiter->beats += read->beats;
    FillSlots *fills = arbiter_fills(arbiter, read->tag);
    if (fills) /* the counter drops now, but the slot is not free until the next clock */
        queue_pop(&fills->count, now);
}

unsigned arbiter_receive(Arbiter *arbiter, SstTick *tick)
{
    Ddr *ddr = arbiter->ports.ddr;
    if (ddr->burst.beats)
        TICK_EVENT(tick, SST_EVENT_BEAT, .tag = ddr->burst.tag,
                   .address =
                       ddr->burst.address + (tick->now - ddr->burst.due - 1) * DDR_BEAT_BYTES);
    if (tick->now < ddr_next_event(ddr))
        return 0;
    DdrRead finished = ddr_serve(ddr, tick->now);
    if (!finished.beats)
        return 0;
    arbiter_end_burst(arbiter, tick->now, &finished);
    tick_changed(tick);
    return finished.tag;
}

void arbiter_deliver(Arbiter *arbiter, unsigned tag)
{
    FillSlots *fills = arbiter_fills(arbiter, tag);
    if (!fills)
        return;
    unsigned slot = tag & TAG_SLOT_MASK;
    fills->used &= ~(1u << slot);
    if (tag_kind(tag) == TAG_TEXTURE_FILL)
        texture_cache_filled(&arbiter->ports.tmu->cache, fills->line[slot]);
    else
        read_cache_filled(&arbiter->ports.caches[tag_buffer(tag)], fills->line[slot]);
}

/* Each send_ function returns false if memory refuses the request. */
static bool send_read(Arbiter *arbiter, SstTick *tick, unsigned tag, uint32_t address,
                      unsigned beats)
{
    if (!ddr_can_read(arbiter->ports.ddr)) {
        tick_note(tick, SST_STAGE_MEMORY, SST_READS_FULL);
        return false;
    }
    ddr_read(arbiter->ports.ddr, tick->now, address, tag, beats);
    TICK_EVENT(tick, SST_EVENT_READ, .tag = tag, .address = address, .value = beats);
    return true;
}

static bool send_write(Arbiter *arbiter, SstTick *tick, unsigned tag, uint32_t address,
                       uint32_t strobes)
{
    Ddr *ddr = arbiter->ports.ddr;
    if (!ddr_can_write(ddr, tick->now, 1)) {
        tick_note(tick, SST_STAGE_MEMORY, SST_WRITE_BACKPRESSURE);
        return false;
    }
    if (UNLIKELY(ddr->burst.address / LINE_BYTES == address / LINE_BYTES && ddr->burst.beats))
        copy_beats(arbiter, &ddr->burst, (unsigned)(tick->now - ddr->burst.due) + 1);
    ddr_write(ddr, tick->now);
    TICK_EVENT(tick, SST_EVENT_WRITE, .tag = tag, .address = address, .value = strobes);
    return true;
}

static bool send_fill(Arbiter *arbiter, SstTick *tick, FillSlots *fills, unsigned tag,
                      uint32_t base)
{
    unsigned slot = tag & TAG_SLOT_MASK;
    if (!send_read(arbiter, tick, tag, base + fills->line[slot] * LINE_BYTES, LINE_BEATS))
        return false;
    fills->unsent &= ~(1u << slot);
    fills->requests++;
    return true;
}

static bool send_texture_fill(Arbiter *arbiter, SstTick *tick, FillSlots *fills)
{
    return send_fill(arbiter, tick, fills, TAG_TEXTURE_FILL + __builtin_ctz(fills->unsent),
                     SST_FBI_BYTES);
}

static bool send_for_tmu(Arbiter *arbiter, SstTick *tick, Tmu *tmu)
{
    TextureUpload *upload = &tmu->upload;
    if (LIKELY(!upload->lanes))
        return send_texture_fill(arbiter, tick, &tmu->cache.fills);
    if (!send_write(arbiter, tick, TAG_UPLOAD, SST_FBI_BYTES + beat_address(upload->address),
                    upload->lanes << upload->address % DDR_BEAT_BYTES))
        return false;
    texture_store(arbiter->ports.memory + SST_FBI_BYTES, *upload);
    texture_cache_invalidate(&tmu->cache, upload->address);
    arbiter->bytes_written += (unsigned)__builtin_popcount(upload->lanes);
    tmu->uploads++;
    upload->lanes = 0;
    return true;
}

static bool send_line(Arbiter *arbiter, SstTick *tick, WriteCombiner *combiner)
{
    uint32_t strobes = 0; /* two for each pixel; only an observer needs them */
    for (unsigned pixel = 0; tick->observers && pixel < BEAT_PIXELS; pixel++)
        strobes |= bit(combiner->slot.present, pixel) * 3u << 2 * pixel;
    if (!send_write(arbiter, tick, TAG_PIXEL_WRITE, combiner->slot.address, strobes))
        return false;
    arbiter->bytes_written += combiner_drain(combiner, arbiter->ports.memory);
    return true;
}

static bool send_for_cache(Arbiter *arbiter, SstTick *tick, unsigned tag)
{
    ReadCache *cache = &arbiter->ports.caches[tag_buffer(tag)];
    if (!send_fill(arbiter, tick, &cache->fills, tag + (cache->offered & TAG_SLOT_MASK), 0))
        return false;
    cache->offered = NO_FILL;
    return true;
}

static bool send_serial_read(Arbiter *arbiter, SstTick *tick, SerialPath *serial)
{
    BufferKind kind = serial->unasked & NEED_AUX ? BUFFER_AUX : BUFFER_COLOR;
    unsigned tag = kind == BUFFER_AUX           ? TAG_SERIAL_AUX
                   : serial->unasked & NEED_LFB ? TAG_LFB_READ
                                                : TAG_SERIAL_COLOR;
    if (!send_read(arbiter, tick, tag, beat_address(serial->pixel.address[kind]), 1))
        return false;
    serial->unasked &= ~(1u << kind | NEED_LFB);
    arbiter->serial_reads[kind]++;
    return true;
}

static bool send_for_fbi(Arbiter *arbiter, SstTick *tick, const ArbiterPorts *ports)
{
    switch (arbiter->held) {
    case CLIENT_COLOR_WRITE: return send_line(arbiter, tick, &ports->combiners[BUFFER_COLOR]);
    case CLIENT_AUX_WRITE: return send_line(arbiter, tick, &ports->combiners[BUFFER_AUX]);
    case CLIENT_AUX_FILL: return send_for_cache(arbiter, tick, TAG_AUX_FILL);
    case CLIENT_COLOR_FILL: return send_for_cache(arbiter, tick, TAG_COLOR_FILL);
    default: return send_serial_read(arbiter, tick, ports->serial);
    }
}

/* Each read cache offers its lowest unsent fill, and keeps to that one until it is sent. */
static FbiClient select_client(const ArbiterPorts *ports, FbiClient held)
{
#pragma GCC unroll 2
    for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++) {
        ReadCache *cache = &ports->caches[kind];
        unsigned lowest = (unsigned)__builtin_ctz(cache->fills.unsent | 1u << NO_FILL);
        cache->offered = cache->offered == NO_FILL ? lowest : cache->offered;
    }
    return held != CLIENT_NONE                           ? held
           : ports->combiners[BUFFER_COLOR].slot.present ? CLIENT_COLOR_WRITE
           : ports->combiners[BUFFER_AUX].slot.present   ? CLIENT_AUX_WRITE
           : ports->caches[BUFFER_AUX].fills.unsent      ? CLIENT_AUX_FILL
           : ports->caches[BUFFER_COLOR].fills.unsent    ? CLIENT_COLOR_FILL
                                                         : CLIENT_SERIAL_READ;
}

static uint32_t tmu_requests(const ArbiterPorts *ports)
{
    return ports->tmu->upload.lanes | ports->tmu->cache.fills.unsent;
}

static uint32_t fbi_requests(const ArbiterPorts *ports)
{
    return ports->combiners[BUFFER_COLOR].slot.present | ports->combiners[BUFFER_AUX].slot.present |
           ports->caches[BUFFER_COLOR].fills.unsent | ports->caches[BUFFER_AUX].fills.unsent |
           (ports->serial->unasked & ~NEED_TEXEL);
}

bool arbiter_has_requests(const Arbiter *arbiter)
{
    return tmu_requests(&arbiter->ports) | fbi_requests(&arbiter->ports);
}

void arbiter_send(Arbiter *arbiter, SstTick *tick)
{
    const ArbiterPorts *ports = &arbiter->ports;
    uint32_t tmu_asks = tmu_requests(ports), fbi_asks = fbi_requests(ports);
    if (!(tmu_asks | fbi_asks))
        return;
    tick_worked(tick, SST_STAGE_MEMORY);
    scanout_run(ports->scanout, tick->now + 1);

    if (fbi_asks)
        arbiter->held = select_client(ports, arbiter->held);
    bool tmu_sent = false, fbi_sent = false;
    if (tmu_asks && !(fbi_asks && arbiter->tmu_went_last))
        tmu_sent = send_for_tmu(arbiter, tick, ports->tmu);
    else
        fbi_sent = send_for_fbi(arbiter, tick, ports);

    if (fbi_sent)
        arbiter->held = CLIENT_NONE;
    if (tmu_sent | fbi_sent)
        arbiter->tmu_went_last = tmu_sent;
    arbiter->tmu_wait_clk += tmu_asks && !tmu_sent;
    arbiter->fbi_wait_clk += fbi_asks && !fbi_sent;
}

void arbiter_send_uncontested(Arbiter *arbiter, Clock now, WriteCombiner *combiner)
{
    scanout_run(arbiter->ports.scanout, now + 1);
    send_line(arbiter, &(SstTick){.now = now}, combiner);
    arbiter->tmu_went_last = false;
}

void arbiter_send_texture_uncontested(Arbiter *arbiter, Clock now, FillSlots *fills)
{
    scanout_run(arbiter->ports.scanout, now + 1);
    send_texture_fill(arbiter, &(SstTick){.now = now}, fills);
    arbiter->tmu_went_last = true;
}

void arbiter_serialize(Arbiter *arbiter, State *state)
{
    state_enter(state, "arbiter");
    STATE_FIELD(state, arbiter, held);
    STATE_FIELD(state, arbiter, tmu_went_last);
    STATE_FIELD(state, arbiter, beats_copied);
    STATE_ARRAY(state, arbiter, serial_reads);
    STATE_FIELD(state, arbiter, reads_done);
    STATE_FIELD(state, arbiter, beats);
    STATE_FIELD(state, arbiter, bytes_written);
    STATE_FIELD(state, arbiter, tmu_wait_clk);
    STATE_FIELD(state, arbiter, fbi_wait_clk);
    state_require(state, arbiter->held < FBI_CLIENTS, "held");
    state_leave(state);
}
