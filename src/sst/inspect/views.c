/* The pipeline on one screen, and each of its queues and caches in detail. */
#include <inttypes.h>

#include "sst/inspect/names.h"

enum { BAR_CELLS = 8 };

static Phrase walker_holds(const Sst *sst)
{
    const Fbi *fbi = &sst->fbi;
    if (fbi->phase == FBI_IDLE)
        return phrase("%s", "");
    Phrase text = name_work(sst);
    if (fbi->phase == FBI_STREAM || fbi->phase == FBI_FILL)
        phrase_add(&text, " at (%d,%d)", fbi->walker.x, fbi->walker.y);
    return text;
}

static SstOccupancy cache_occupancy(const Sst *sst, BufferKind kind)
{
    const ReadCache *cache = &sst->fbi.caches[kind];
    SstOccupancy row = {queue_level(&cache->waits), sst->fbi.credit_limit, {""}};
    if (cache->fills.used)
        row.what = phrase("%u of %u fills", queue_level(&cache->fills.count), cache->fills.limit);
    return row;
}

static unsigned writes_queued(const Sst *sst)
{
    unsigned count = 0;
    while (count < sst->ddr->params.writes && ddr_write_gone(sst->ddr, count + 1) > sst->now)
        count++;
    return count;
}

SstOccupancy sst_occupancy(const Sst *sst, SstStage stage)
{
    const Frontend *frontend = &sst->frontend;
    const Fbi *fbi = &sst->fbi;
    const Tmu *tmu = &sst->tmu;
    SstOccupancy row;
    switch (stage) {
    case SST_STAGE_HOST:
        return (SstOccupancy){.what = phrase("%" PRIu64 " accesses", frontend->accesses)};
    case SST_STAGE_FIFO:
        row = (SstOccupancy){frontend_fifo_level(&sst->frontend), fifo_capacity(sst),
                             name_access(fifo_head(&frontend->fifo))};
        break;
    case SST_STAGE_COMMAND:
        row = (SstOccupancy){frontend->has_command, 1, name_access(&frontend->command)};
        break;
    case SST_STAGE_WALKER:
        return (SstOccupancy){queue_level(&fbi->credits), fbi->credit_limit, walker_holds(sst)};
    case SST_STAGE_ISSUE:
        row = (SstOccupancy){fbi->issuing, 1, name_pixel(pixel_numbered(sst, fbi->credits.in - 1))};
        break;
    case SST_STAGE_TEXTURE_CACHE:
        row =
            (SstOccupancy){queue_level(&tmu->rob), tmu->rob_slots,
                           phrase("%u to replay, %u of %u fills", queue_level(&tmu->cache.replays),
                                  queue_level(&tmu->cache.fills.count), tmu->cache.fills.limit)};
        break;
    case SST_STAGE_COLOR_CACHE: return cache_occupancy(sst, BUFFER_COLOR);
    case SST_STAGE_AUX_CACHE: return cache_occupancy(sst, BUFFER_AUX);
    case SST_STAGE_JOIN:
        row = (SstOccupancy){queue_level(&fbi->joins), fbi->credit_limit,
                             name_pixel(pixel_numbered(sst, fbi->shaded))};
        break;
    case SST_STAGE_RETIRE:
        row = (SstOccupancy){(uint32_t)(fbi->shaded - fbi->credits.out), fbi->credit_limit,
                             name_pixel(pixel_numbered(sst, fbi->credits.out))};
        break;
    default:
        return (SstOccupancy){
            sst->ddr->waiting_count + (sst->ddr->burst.beats != 0), sst->ddr->params.reads,
            phrase("reads; %u of %u writes", writes_queued(sst), sst->ddr->params.writes)};
    }
    if (!row.level)
        row.what.text[0] = 0;
    return row;
}

static void show_stage(const Sst *sst, SstStage stage, FILE *out)
{
    SstReason reason = sst_reason(sst, stage);
    SstOccupancy row = sst_occupancy(sst, stage);
    Phrase gauge = {""};
    if (row.room) {
        int cells = (int)MIN((row.level * BAR_CELLS + row.room - 1) / row.room, BAR_CELLS);
        gauge = phrase("%.*s%.*s %3u/%u", cells, "########", BAR_CELLS - cells, "........",
                       row.level, row.room);
    }
    fprintf(out, "%c %-13s %-18s %-*s%s\n", sst_is_stall(reason) ? '!' : ' ', sst_stage_name(stage),
            sst_cause_name(sst_stage_cause(sst, stage)), *row.what.text ? 17 : 0, gauge.text,
            row.what.text);
}

void sst_show_pipeline(const Sst *sst, FILE *out)
{
    bool exact = sst->config.timing == TIMING_EXACT;
    for (SstStage stage = 0; stage < (exact ? SST_STAGES : FIRST_PIPELINE_STAGE); stage++)
        show_stage(sst, stage, out);
    if (!exact)
        fputs("  Fast timing draws each command at once, so it has no more stages.\n", out);
    fprintf(out, "  %s, %s, %s", phrase_count(sst->frontend.commands, "command").text,
            phrase_count(sst->frontend.triangles, "triangle").text,
            phrase_count(sst->video.swaps, "swap").text);
    if (video_swap_pending(&sst->video))
        fprintf(out, "; one is due at clock %" PRIu64, sst->video.swap_due);
    fputc('\n', out);
}

void sst_show_fifo(const Sst *sst, FILE *out)
{
    fprintf(out, "%u of %u entries, oldest first\n", frontend_fifo_level(&sst->frontend),
            fifo_capacity(sst));
    uint32_t level = frontend_fifo_level(&sst->frontend), shown = MIN(level, MAX_FIFO);
    for (uint32_t place = 0; place < shown; place++) {
        const SstAccess *access = fifo_entry(&sst->frontend.fifo, place);
        fprintf(out, "  access %-10" PRIu64 " %08X  %s\n", access->number, access->data,
                name_access(access).text);
    }
    if (shown < level)
        fprintf(out, "  and %u more\n", level - shown);
}

static void show_slot(const Sst *sst, unsigned index, FILE *out)
{
    const RobSlot *slot = &sst->tmu.slots[index];
    RobEntry entry = inspect_rob_entry(sst, index);
    fprintf(out, "  %-18s level %u  texel 0x%06X  %s\n", entry.pixel.text, slot->fetch.lod >> 8,
            slot->fetch.address[0], entry.state.text);
}

void sst_show_rob(const Sst *sst, FILE *out)
{
    const Tmu *tmu = &sst->tmu;
    fprintf(out, "%u of %u slots, oldest first\n", queue_level(&tmu->rob), tmu->rob_slots);
    for (uint64_t number = tmu->rob.out; number < tmu->rob.in; number++)
        show_slot(sst, number % QUEUE_SLOTS, out);
}

void sst_show_replay(const Sst *sst, FILE *out)
{
    const Tmu *tmu = &sst->tmu;
    fprintf(out, "%u of %u entries, oldest first; the first two probe the cache\n",
            queue_level(&tmu->cache.replays), tmu->cache.replay_slots);
    for (uint64_t number = tmu->cache.replays.out; number < tmu->cache.replays.in; number++)
        show_slot(sst, tmu->cache.replay[number % QUEUE_SLOTS].slot, out);
}

static void show_fills(const Sst *sst, const char *name, const FillSlots *fills, uint32_t base,
                       FILE *out)
{
    fprintf(out, "%s: %u of %u slots\n", name, queue_level(&fills->count), fills->limit);
    for (unsigned slot = 0; slot < MAX_FILLS; slot++) {
        uint32_t address = fills->line[slot] * LINE_BYTES;
        if (bit(fills->used, slot))
            fprintf(out, "  slot %-2u line 0x%06X  %s\n", slot, address,
                    name_read_state(sst, inspect_ddr_read(sst, base + address)).text);
    }
}

void sst_show_fills(const Sst *sst, FILE *out)
{
    show_fills(sst, "texture", &sst->tmu.cache.fills, SST_FBI_BYTES, out);
    for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++)
        show_fills(sst, buffer_name(kind), &sst->fbi.caches[kind].fills, 0, out);
}

static void show_tags(const uint32_t *tags, uint32_t count, unsigned ways, FILE *out)
{
    enum { PER_ROW = 8 };
    for (uint32_t i = 0; i < count; i++) {
        if (i % PER_ROW == 0)
            fprintf(out, "  %4u ", i / ways);
        if (tags[i] == NO_LINE)
            fputs(" ------ ", out);
        else
            fprintf(out, " %06X%c", (tags[i] & ~LINE_FILLING) * LINE_BYTES,
                    tags[i] & LINE_FILLING ? '*' : ' ');
        if (i % PER_ROW == PER_ROW - 1)
            fputc('\n', out);
    }
}

void sst_show_caches(const Sst *sst, FILE *out)
{
    const Tmu *tmu = &sst->tmu;
    fputs("Lines by set; * is being filled\n", out);
    fprintf(out, "texture: %u KiB, two ways; %" PRIu64 " hits, %" PRIu64 " misses\n",
            sst->config.params.texture_cache_kib, tmu->lookups - tmu->cache.replays.in,
            tmu->cache.replays.in);
    show_tags((const uint32_t *)&tmu->cache.tags, (tmu->cache.set_mask + 1) * TEXTURE_WAYS,
              TEXTURE_WAYS, out);
    for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++) {
        const ReadCache *cache = &sst->fbi.caches[kind];
        fprintf(out, "%s: %u KiB, direct mapped; %" PRIu64 " hits, %" PRIu64 " misses\n",
                buffer_name(kind), sst->config.params.read_cache_kib, cache->hits, cache->misses);
        show_tags(cache->tags, cache->index_mask + 1, 1, out);
    }
}

static void show_line(const char *name, const PixelLine *line, FILE *out)
{
    fprintf(out, "  %-8s%s", name, line->present ? phrase("0x%06X ", line->address).text : "empty");
    for (unsigned pixel = 0; line->present && pixel < BEAT_PIXELS; pixel++)
        fputs(bit(line->present, pixel) ? phrase(" %04X", line->pixels[pixel]).text : " ----", out);
    fputc('\n', out);
}

void sst_show_combiners(const Sst *sst, FILE *out)
{
    for (BufferKind kind = 0; kind < BUFFER_KINDS; kind++) {
        const WriteCombiner *combiner = &sst->fbi.combiners[kind];
        fprintf(out, "%s: %" PRIu64 " pixels taken, %" PRIu64 " lines written\n", buffer_name(kind),
                combiner->updates, combiner->drains);
        show_line("open", &combiner->open, out);
        show_line("waiting", &combiner->slot, out);
    }
}

static void show_read(const Sst *sst, const DdrRead *read, FILE *out)
{
    unsigned kind = tag_kind(read->tag);
    fprintf(out, "  read  0x%06X  %-8s %s\n", read->address,
            kind == TAG_TEXTURE_FILL ? "texture"
            : kind == TAG_AUX_FILL   ? "aux"
            : kind == TAG_COLOR_FILL ? "color"
                                     : "one beat",
            name_read_state(sst, read).text);
}

const char *sst_ddr_port_name(DdrPortName port)
{
    static const char *const names[DDR_PORTS] = {"scanout", "pc", "renderer"};
    return names[port];
}

void sst_show_ddr(const Sst *sst, FILE *out)
{
    const Ddr *ddr = sst->ddr;
    fprintf(out, "%-9s %12s %12s %12s\n", "port", "reads", "writes", "held up");
    for (DdrPortName name = 0; name < DDR_PORTS; name++) {
        const DdrPort *port = &ddr->ports[name];
        fprintf(out, "%-9s %12" PRIu64 " %12" PRIu64 " %12" PRIu64 "%s\n", sst_ddr_port_name(name),
                port->reads, port->writes, port->contention_clk,
                port->occupies_until > sst->now ? "  in the controller" : "");
    }
    fprintf(out, "The renderer has %u of %u reads and %u of %u writes in flight\n",
            sst_occupancy(sst, SST_STAGE_MEMORY).level, ddr->params.reads, writes_queued(sst),
            ddr->params.writes);
    if (ddr->burst.beats)
        show_read(sst, &ddr->burst, out);
    for (unsigned i = 0; i < ddr->waiting_count; i++)
        show_read(sst, &ddr->waiting[i], out);
    for (unsigned ago = writes_queued(sst); ago; ago--)
        fprintf(out, "  write gone at clock %" PRIu64 "\n", ddr_write_gone(ddr, ago));
}
