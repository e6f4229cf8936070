/* The roots that lie in memory: a line's fill, and writes that cannot leave. */
#include <inttypes.h>

#include "sst/inspect/explain.h"

/* When a read entered the DDR, and who was in its way. */
typedef struct Request {
    uint32_t address;
    bool in_ddr, seen;
    DdrPort port; /* the renderer's, at the last look */
    Clock sent;
    uint64_t held_clk;
    bool behind_scanout;
} Request;

static bool look_for_request(void *user, const Sst *sst, bool first)
{
    Request *request = user;
    const DdrPort *port = &sst->ddr->ports[DDR_RENDERER];
    bool in_ddr = inspect_ddr_read(sst, request->address);
    request->seen &= !first;
    if (!first && in_ddr && !request->in_ddr) {
        bool alone = port->reads + port->writes == request->port.reads + request->port.writes + 1;
        Clock entered = port->occupies_until - sst->ddr->params.burst_clk;
        request->seen = true;
        request->held_clk = alone ? port->contention_clk - request->port.contention_clk : 0;
        request->sent = entered - request->held_clk;
        request->behind_scanout = sst->ddr->ports[DDR_SCANOUT].occupies_until == entered;
    }
    request->in_ddr = in_ddr;
    request->port = *port;
    return request->seen;
}

static SstStage memory_if_stalled(const Sst *sst)
{
    return sst_is_stall(sst_reason(sst, SST_STAGE_MEMORY)) ? SST_STAGE_MEMORY : SST_STAGES;
}

static SstStage explain_read(const Explanation *why, uint32_t address)
{
    const Sst *sst = why->sst;
    const DdrParams *params = &sst->ddr->params;
    const DdrRead *read = inspect_ddr_read(sst, address);
    if (!read) {
        prose(why->out, "",
              "Its read has not been sent yet: the memory port takes one request a clock.");
        return memory_if_stalled(sst);
    }
    Request request = {.address = address};
    why->past->search(why->past->user, look_for_request, &request);
    Phrase text = request.seen ? phrase("is %s into the DDR",
                                        phrase_count(sst->now - request.sent, "clock").text)
                               : phrase("is in the DDR");
    if (request.held_clk)
        phrase_add(&text, ", %" PRIu64 " of them behind a %s burst", request.held_clk,
                   request.behind_scanout ? "scan-out" : "PC");
    if (read == &sst->ddr->burst)
        phrase_add(&text, ", and is arriving");
    else if (read->due < sst->now)
        phrase_add(&text, ", and is due, but other reads have the data bus");
    else
        phrase_add(&text, ", and is due in %" PRIu64 " more", read->due - sst->now + 1);
    bool slow =
        request.seen && read != &sst->ddr->burst &&
        read->due - request.sent - request.held_clk > params->latency_clk + params->jitter_clk;
    prose(why->out, "ddr", "Its read %s. A read takes at least %s (ddr.latency)%s.", text.text,
          phrase_count(params->latency_clk, "clock").text,
          slow ? ", and this is one of the slow ones (ddr.slow_delay)" : "");
    return SST_STAGES;
}

static bool is_being_filled(const FillSlots *fills, uint32_t line)
{
    for (unsigned slot = 0; slot < MAX_FILLS; slot++)
        if (bit(fills->used, slot) && fills->line[slot] == line)
            return true;
    return false;
}

typedef struct Awaited {
    size_t slot;
    uint32_t line; /* the last that it lacked, or NO_LINE */
} Awaited;

static bool look_for_awaited(void *user, const Sst *sst, bool first)
{
    Awaited *awaited = user;
    const RobSlot *slot = &sst->tmu.slots[awaited->slot];
    uint32_t line = slot->done == CLOCK_NEVER ? inspect_missing_line(sst, slot) : NO_LINE;
    if (first || line != NO_LINE)
        awaited->line = line;
    return true;
}

static void explain_replay(const Explanation *why, const RobSlot *slot)
{
    Awaited awaited = {(size_t)(slot - why->sst->tmu.slots), NO_LINE};
    why->past->search(why->past->user, look_for_awaited, &awaited);
    if (awaited.line == NO_LINE) {
        prose(why->out, "", "Its texels have just arrived, and its look-up is being replayed.");
        return;
    }
    prose(why->out, "", "Texture line 0x%X has just arrived, and its look-up is being replayed.",
          awaited.line * LINE_BYTES);
    explain_texture_miss(why, awaited.line);
}

SstStage explain_texel(const Explanation *why, const RobSlot *slot)
{
    const TextureCache *cache = &why->sst->tmu.cache;
    uint32_t line = inspect_missing_line(why->sst, slot);
    if (line == NO_LINE || slot->done != CLOCK_NEVER) {
        explain_replay(why, slot);
        return SST_STAGES;
    }
    SstStage next = SST_STAGES;
    Phrase needs = phrase("It needs texture line 0x%X", line * LINE_BYTES);
    if (is_being_filled(&cache->fills, line)) {
        prose(why->out, "", "%s, which is being filled.", needs.text);
        next = explain_read(why, SST_FBI_BYTES + line * LINE_BYTES);
    } else if (!fills_have_room(&cache->fills)) {
        prose(why->out, "", "%s, but every fill slot is taken: there are %u (sst.texture_fills).",
              needs.text, cache->fills.limit);
    } else if (cache->filling[line & cache->set_mask]) {
        prose(why->out, "",
              "%s, but its set is being filled with another, and takes one at a time.", needs.text);
    } else {
        prose(why->out, "", "%s, whose fill has yet to start: one starts in a clock.", needs.text);
    }
    explain_texture_miss(why, line);
    return next;
}

SstStage explain_read_cache(const Explanation *why, BufferKind kind)
{
    const ReadCache *cache = &why->sst->fbi.caches[kind];
    uint32_t address = cache->waiting[queue_head(&cache->waits)], line = address / LINE_BYTES;
    if (queue_empty(&cache->waits) || read_cache_can_answer(cache, address)) {
        prose(why->out, "", "Its line has just arrived.");
        return SST_STAGES;
    }
    SstStage next = SST_STAGES;
    Phrase needs =
        phrase("It needs line 0x%X of the %s buffer", line * LINE_BYTES, buffer_name(kind));
    if (is_being_filled(&cache->fills, line)) {
        prose(why->out, "", "%s, which is being filled.", needs.text);
        next = explain_read(why, line * LINE_BYTES);
    } else if (!fills_have_room(&cache->fills)) {
        prose(why->out, "", "%s, but every fill slot is taken: there are %u (sst.read_fills).",
              needs.text, cache->fills.limit);
    } else {
        prose(why->out, "", "%s, whose fill has yet to start.", needs.text);
    }
    explain_read_miss(why, kind, line);
    return next;
}

SstStage explain_serial_read(const Explanation *why, BufferKind kind)
{
    return explain_read(why, beat_address(why->sst->fbi.serial.pixel.address[kind]));
}

SstStage explain_combiners(const Explanation *why)
{
    bool waiting = false;
    for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++) {
        const PixelLine *line = &why->sst->fbi.combiners[kind].slot;
        waiting |= line->present != 0;
        if (line->present)
            prose(why->out, "",
                  "The %s combiner's one slot holds line 0x%X, which waits for memory.",
                  buffer_name(kind), line->address);
    }
    SstStage next = memory_if_stalled(why->sst);
    if (waiting && next == SST_STAGES)
        prose(why->out, "cause",
              "The memory port takes one request a clock, from the two combiners, the two read "
              "caches and the TMU.");
    return next;
}

SstStage explain_write_queue(const Explanation *why)
{
    const Ddr *ddr = why->sst->ddr;
    prose(why->out, "cause",
          "The DDR queues up to %s (ddr.writes) and lets one go every %s (ddr.write_interval). "
          "The last will be gone at clock %" PRIu64 ".",
          phrase_count(ddr->params.writes, "write").text,
          phrase_count(ddr->params.write_clk, "clock").text, ddr_writes_idle(ddr));
    return SST_STAGES;
}
