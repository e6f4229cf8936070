/* Why a line was missing from one of the CPU's caches. */
#include <stdlib.h>

#include "base/alloc.h"
#include "debug/history/past.h"

enum { L1_COUNT = CPU_L1_DATA + 1 };

typedef struct LineUse {
    uint64_t stamp;
    uint32_t line;
} LineUse;

typedef struct CpuMissSearch {
    CpuCacheName name;
    uint32_t line;
    Clock missed;
    MissClassifier classifier;
    CpuStep departure;

    CpuCache caches[CPU_CACHES];
    uint64_t stamp;             /* the latest, as the step before left it */
    uint32_t *copies[L1_COUNT]; /* of the L1s' tags, likewise */
    LineUse *uses;              /* room for one step's */
} CpuMissSearch;

static MissSet set_of(const CpuMissSearch *search)
{
    const CpuCache *cache = &search->caches[search->name];
    const uint32_t *tags =
        &cache->tags[search->line / cache->line_bytes * cache->ways % cache->slots];
    MissSet set = {0};
    for (unsigned way = 0; way < cache->ways; way++)
        set.lines[way] = cpu_cache_line(cache, tags[way]);
    return set;
}

static void begin_search(void *user, Target *twin, UNUSED bool first)
{
    CpuMissSearch *search = user;
    for (CpuCacheName name = 0; name < CPU_CACHES; name++)
        search->caches[name] = cpu_cache(target_cpu(twin), name);
    for (CpuCacheName name = 0; name < (CpuCacheName)L1_COUNT; name++) {
        size_t bytes = search->caches[name].slots * sizeof(uint32_t);
        search->copies[name] =
            memcpy(alloc_resize(search->copies[name], bytes), search->caches[name].tags, bytes);
    }
    const CpuCache *cache = &search->caches[search->name];
    search->uses = alloc_resize(search->uses, cache->slots * sizeof(LineUse));
    search->stamp = *cache->latest_stamp;

    bool empty = true;
    for (uint32_t slot = 0; slot < cache->slots; slot++)
        empty &= cpu_cache_line(cache, cache->tags[slot]) == CPU_NO_LINE;
    MissCache shape = {cache->slots, cache->ways, .invalidates_sets = search->name != CPU_L1_CODE};
    miss_begin(&search->classifier, shape, search->line, set_of(search), empty);
}

static int compare_uses(const void *one, const void *other)
{
    uint64_t a = ((const LineUse *)one)->stamp, b = ((const LineUse *)other)->stamp;
    return (a > b) - (a < b);
}

/* The L1s and the TLB stamp each slot that is used, for their replacement policy. */
static void note_stamped_uses(CpuMissSearch *search)
{
    const CpuCache *cache = &search->caches[search->name];
    size_t count = 0;
    if (*cache->latest_stamp == search->stamp)
        return;
    for (uint32_t slot = 0; slot < cache->slots; slot++)
        if (UNLIKELY(cache->stamps[slot] > search->stamp))
            search->uses[count++] =
                (LineUse){cache->stamps[slot], cpu_cache_line(cache, cache->tags[slot])};
    qsort(search->uses, count, sizeof(LineUse), compare_uses);
    for (size_t i = 0; i < count; i++)
        if (search->uses[i].line != CPU_NO_LINE)
            miss_use(&search->classifier, search->uses[i].line);
}

/* A hit in the load pipe leaves no stamp, since it does not count for the replacement policy. */
static void note_load_hits(CpuMissSearch *search, const CpuStep *step)
{
    const CpuCache *cache = &search->caches[CPU_L1_DATA];
    for (unsigned i = 0; i < step->load_count; i++) {
        uint32_t line = step->loads[i].physical & -cache->line_bytes;
        uint32_t first = line / cache->line_bytes * cache->ways % cache->slots;
        for (uint32_t slot = first; slot < first + cache->ways; slot++)
            if (cpu_cache_line(cache, cache->tags[slot]) == line)
                miss_use(&search->classifier, line);
    }
}

static void note_l2_use(CpuMissSearch *search, uint32_t address)
{
    if (address != CPU_NO_LINE && !cpu_bypasses_l2(address))
        miss_use(&search->classifier, address & -search->caches[CPU_L2].line_bytes);
}

/* The L2 serves the L1s' fills, and every store, since the data L1 writes through. */
static void note_l2_uses(CpuMissSearch *search, const CpuStep *step)
{
    for (CpuCacheName name = 0; name < (CpuCacheName)L1_COUNT; name++) {
        const CpuCache *l1 = &search->caches[name];
        uint32_t *copy = search->copies[name];
        if (memcmp(copy, l1->tags, l1->slots * sizeof *copy) == 0)
            continue;
        for (uint32_t slot = 0; slot < l1->slots; slot++)
            if (copy[slot] != l1->tags[slot])
                note_l2_use(search, cpu_cache_line(l1, copy[slot] = l1->tags[slot]));
    }
    for (unsigned i = 0; i < step->store_count; i++)
        if (step->stores[i].region == REGION_RAM)
            note_l2_use(search, step->stores[i].physical);
}

static bool stores_to_line(const CpuMissSearch *search, const CpuStep *step)
{
    for (unsigned i = 0; i < step->store_count; i++)
        if (step->stores[i].physical - search->line < search->caches[search->name].line_bytes)
            return true;
    return false;
}

static void follow_step(void *user, const CpuStep *step)
{
    CpuMissSearch *search = user;
    MissClassifier *classifier = &search->classifier;
    if (step->clock > search->missed)
        return;
    if (search->name == CPU_L2)
        note_l2_uses(search, step);
    else if (classifier->was_held)
        note_stamped_uses(search);
    if (search->name == CPU_L1_DATA && classifier->was_held)
        note_load_hits(search, step);
    search->stamp = *search->caches[search->name].latest_stamp;

    bool departed = miss_watch(classifier, set_of(search));
    if (search->name == CPU_L1_CODE && !classifier->held && stores_to_line(search, step)) {
        miss_invalidate(classifier);
        departed = true;
    }
    if (departed)
        search->departure = *step;
}

static bool found_kind(void *user)
{
    return miss_result(&((CpuMissSearch *)user)->classifier).kind != MISS_UNKNOWN;
}

PastMiss history_miss(Debugger *debugger, CpuCacheName cache, uint32_t line, Clock missed)
{
    CpuMissSearch search = {.name = cache, .line = line, .missed = missed};
    Clock searched = history_query(
        debugger, &(HistoryQuery){&search, begin_search, .step = follow_step, .found = found_kind});
    PastMiss result = {miss_result(&search.classifier), searched, search.departure};
    miss_free(&search.classifier);
    for (unsigned name = 0; name < L1_COUNT; name++)
        free(search.copies[name]);
    free(search.uses);
    return result;
}
