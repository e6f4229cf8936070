#include "mem/miss.h"

#include <search.h>
#include <stdlib.h>

#include "base/alloc.h"

static int compare_lines(const void *one, const void *other)
{
    uint32_t a = *(const uint32_t *)one, b = *(const uint32_t *)other;
    return (a > b) - (a < b);
}

static void forget_others(MissClassifier *classifier)
{
    while (classifier->other_count)
        tdelete(&classifier->others[--classifier->other_count], &classifier->tree, compare_lines);
}

static void count_other(MissClassifier *classifier, uint32_t line)
{
    if (!classifier->was_held || classifier->other_count == classifier->cache.capacity)
        return;
    uint32_t *next = &classifier->others[classifier->other_count];
    *next = line;
    uint32_t **found = tsearch(next, &classifier->tree, compare_lines);
    classifier->other_count += found && *found == next;
}

static int way_of(const MissClassifier *classifier, MissSet set)
{
    for (unsigned way = 0; way < classifier->cache.ways; way++)
        if (set.lines[way] == classifier->line)
            return (int)way;
    return -1;
}

void miss_free(MissClassifier *classifier)
{
    forget_others(classifier);
    free(classifier->others);
}

void miss_begin(MissClassifier *classifier, MissCache cache, uint32_t line, MissSet set, bool cold)
{
    miss_free(classifier);
    bool empty = true;
    for (unsigned way = 0; way < cache.ways; way++)
        empty &= set.lines[way] == MISS_NO_LINE;
    *classifier = (MissClassifier){.cache = cache,
                                   .line = line,
                                   .set = set,
                                   .cold = cold || (empty && cache.invalidates_sets),
                                   .miss.capacity = cache.capacity,
                                   .others = alloc_zeroed(cache.capacity * sizeof(uint32_t))};
    classifier->held = classifier->was_held = way_of(classifier, set) >= 0;
}

/* A line that was held when the replay began was last used before it, so the count is too low. */
static Miss classify(const MissClassifier *classifier)
{
    Miss miss = classifier->miss;
    miss.other_lines = classifier->other_count;
    miss.kind = classifier->cold                    ? MISS_COLD
                : miss.other_lines == miss.capacity ? MISS_CAPACITY
                : classifier->used                  ? MISS_CONFLICT
                                                    : MISS_UNKNOWN;
    return miss;
}

Miss miss_result(const MissClassifier *classifier)
{
    return classifier->held || classifier->awaited ? classifier->miss : classify(classifier);
}

void miss_use(MissClassifier *classifier, uint32_t line)
{
    if (line != classifier->line) {
        count_other(classifier, line);
        return;
    }
    classifier->miss = miss_result(classifier);
    classifier->held |= !classifier->cache.fills_later;
    classifier->awaited = !classifier->held;
    classifier->was_held = classifier->used = true;
    classifier->cold = false;
    forget_others(classifier);
}

void miss_invalidate(MissClassifier *classifier)
{
    classifier->cold = classifier->miss.departed = true;
    classifier->miss.successor = MISS_NO_LINE;
}

bool miss_watch(MissClassifier *classifier, MissSet set)
{
    MissSet before = classifier->set;
    classifier->set = set;
    if (way_of(classifier, set) >= 0) {
        /* A prefetch or DMA brings a line in with no access that was told. */
        if (!classifier->held)
            miss_use(classifier, classifier->line);
        classifier->held = true;
        classifier->awaited = false;
        return false;
    }

    bool was_held = classifier->held, emptied = false;
    uint32_t successor = set.lines[MAX(way_of(classifier, before), 0)];
    for (unsigned way = 0; way < classifier->cache.ways; way++)
        emptied |= before.lines[way] != MISS_NO_LINE && set.lines[way] == MISS_NO_LINE;
    bool invalidated = (was_held && successor == MISS_NO_LINE) ||
                       (classifier->cache.invalidates_sets && emptied && classifier->was_held);
    classifier->held = false;
    classifier->cold |= classifier->cache.invalidates_sets && emptied;
    if (invalidated) {
        miss_invalidate(classifier);
    } else if (was_held) {
        classifier->miss.departed = true;
        classifier->miss.successor = successor;
    }
    return invalidated || was_held;
}

Phrase miss_describe(Miss miss, Clock searched_clk)
{
    switch (miss.kind) {
    case MISS_COLD:
        return phrase("This is a cold miss: the line's first use since %s.",
                      miss.departed ? "it was invalidated" : "the cache was last emptied");
    case MISS_CAPACITY:
        return phrase("A capacity miss: at least %u other lines were used since its last use, so a "
                      "fully associative cache of this size would miss too.",
                      miss.capacity);
    case MISS_CONFLICT:
        return phrase("A conflict miss: with %s used since its last use, a fully associative cache "
                      "of this size, %u lines, would hit.",
                      phrase_count(miss.other_lines, "other line").text, miss.capacity);
    default:
        return phrase("The kind of miss is unknown: the line's last use, if it had one, lies "
                      "before the %s that could be searched.",
                      phrase_count(searched_clk, "clock").text);
    }
}
