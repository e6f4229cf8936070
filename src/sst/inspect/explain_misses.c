/* Why a line is missing from the texture cache or from a read cache. */
#include <inttypes.h>

#include "mem/miss.h"
#include "sst/inspect/explain.h"

typedef struct MissSearch {
    uint32_t line;
    BufferKind kind; /* of a read cache */
    MissClassifier classifier;
    uint64_t lookups, prefetches; /* as counted at the last look */
    Clock departed;
    uint64_t triangle; /* in which it departed */
} MissSearch;

static uint32_t line_in(uint32_t tag)
{
    return tag == NO_LINE ? MISS_NO_LINE : tag & ~LINE_FILLING;
}

static void note_departure(MissSearch *search, const Sst *sst)
{
    search->departed = sst->now - 1;
    search->triangle = sst->frontend.triangles;
}

static bool look_at_texture_cache(void *user, const Sst *sst, bool first)
{
    MissSearch *search = user;
    MissClassifier *classifier = &search->classifier;
    const Tmu *tmu = &sst->tmu;
    const TextureCache *cache = &tmu->cache;
    const uint32_t *ways = cache->tags[search->line & cache->set_mask];
    MissSet set = {{line_in(ways[0]), line_in(ways[1])}};
    if (first) {
        MissCache shape = {(cache->set_mask + 1) * TEXTURE_WAYS, TEXTURE_WAYS,
                           .invalidates_sets = true, .fills_later = true};
        miss_begin(classifier, shape, search->line, set, false);
        search->lookups = tmu->lookups;
        search->prefetches = cache->prefetches;
    }
    for (; search->lookups < tmu->lookups; search->lookups++) {
        TexelLines lines = tmu_texel_lines(&tmu->slots[search->lookups % QUEUE_SLOTS].fetch);
        for (unsigned texel = 0; texel < COUNT_OF(lines.line); texel++)
            miss_use(classifier, lines.line[texel]);
    }
    /* A prefetched line takes room as a line that was looked up does. */
    for (unsigned slot = 0; slot < MAX_FILLS && search->prefetches != cache->prefetches; slot++)
        if (bit(cache->fills.used, slot) && cache->fills.line[slot] != search->line)
            miss_use(classifier, cache->fills.line[slot]);
    if (miss_watch(classifier, set))
        note_departure(search, sst);
    search->prefetches = cache->prefetches;
    return miss_result(classifier).kind != MISS_UNKNOWN;
}

static bool look_at_read_cache(void *user, const Sst *sst, bool first)
{
    MissSearch *search = user;
    MissClassifier *classifier = &search->classifier;
    const Fbi *fbi = &sst->fbi;
    const ReadCache *cache = &fbi->caches[search->kind];
    MissSet set = {{line_in(cache->tags[search->line & cache->index_mask])}};
    uint64_t lookups = cache->hits + cache->misses;
    if (first) {
        MissCache shape = {cache->index_mask + 1, 1, .invalidates_sets = true, .fills_later = true};
        miss_begin(classifier, shape, search->line, set, false);
    } else if (lookups != search->lookups) {
        /* The walker may have issued the next pixel in the same clock. */
        const FbiPixel *sent = &fbi->pixels[(fbi->credits.in - 1 - fbi->issuing) % QUEUE_SLOTS];
        miss_use(classifier, sent->address[search->kind] / LINE_BYTES);
    }
    search->lookups = lookups;
    if (miss_watch(classifier, set))
        note_departure(search, sst);
    return miss_result(classifier).kind != MISS_UNKNOWN;
}

/* Gives the kind of miss in a sentence, and the line's eviction in another if it was seen. */
static Miss search_for_miss(const Explanation *why, SstLook *look, MissSearch *search, Phrase *kind,
                            Phrase *eviction)
{
    Clock searched = why->past->search(why->past->user, look, search);
    Miss miss = miss_result(&search->classifier);
    miss_free(&search->classifier);
    *kind = miss_describe(miss, searched);
    *eviction = (Phrase){""};
    if (miss.departed && miss.successor != MISS_NO_LINE && miss.kind != MISS_COLD)
        *eviction = phrase(" Line 0x%X was evicted %s ago, in triangle %" PRIu64 ", by line 0x%X.",
                           search->line * LINE_BYTES,
                           phrase_count(why->sst->now - search->departed, "clock").text,
                           search->triangle, miss.successor * LINE_BYTES);
    return miss;
}

void explain_texture_miss(const Explanation *why, uint32_t line)
{
    const Sst *sst = why->sst;
    MissSearch search = {.line = line};
    Phrase kind, detail;
    Miss miss = search_for_miss(why, look_at_texture_cache, &search, &kind, &detail);
    if (*detail.text)
        phrase_add(&detail,
                   " Both belong in set %u, which has two ways, of the %u KiB texture cache "
                   "(sst.texture_cache_kib).",
                   line & sst->tmu.cache.set_mask, sst->config.params.texture_cache_kib);
    else if (miss.departed && miss.successor == MISS_NO_LINE)
        detail = phrase(" A texture upload emptied its set %s ago.",
                        phrase_count(sst->now - search.departed, "clock").text);
    prose(why->out, "cause", "%s%s", kind.text, detail.text);
}

void explain_read_miss(const Explanation *why, BufferKind buffer, uint32_t line)
{
    MissSearch search = {.line = line, .kind = buffer};
    Phrase kind, detail;
    Miss miss = search_for_miss(why, look_at_read_cache, &search, &kind, &detail);
    if (*detail.text)
        phrase_add(&detail, " The %s cache is direct mapped, with %u KiB (sst.read_cache_kib).",
                   buffer_name(buffer), why->sst->config.params.read_cache_kib);
    else if (miss.kind == MISS_COLD)
        detail = phrase(" The %s cache is emptied for every triangle.", buffer_name(buffer));
    prose(why->out, "cause", "%s%s", kind.text, detail.text);
}
