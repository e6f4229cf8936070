/* Where the clocks went: those of the last triangles, or all. */
#include <inttypes.h>

#include "sst/inspect/names.h"

typedef struct CounterSnapshot {
    Clock clock;
    uint64_t pixels, candidates;
    uint64_t clocks[SST_STAGES][SST_REASONS];
} CounterSnapshot;

typedef struct TriangleRecord {
    uint64_t number, access; /* the number is 0 if none was seen to begin */
    bool ended;
    Phrase shape;
    CounterSnapshot begin, end;
} TriangleRecord;

typedef struct TriangleSearch {
    uint64_t wanted; /* the older one's number */
    uint64_t triangles;
    TriangleRecord drawn[2];
} TriangleSearch;

static CounterSnapshot snapshot_of(const Sst *sst)
{
    StageCounters stages = sst->stages;
    stages_add_up(&stages);
    CounterSnapshot mark = {sst->now, sst->fbi.credits.out, sst->fbi.candidates, {{0}}};
    memcpy(mark.clocks, stages.clocks, sizeof mark.clocks);
    return mark;
}

static bool look(void *user, const Sst *sst, bool first)
{
    TriangleSearch *findings = user;
    uint64_t triangles = sst->frontend.triangles;
    bool begins = !first && triangles != findings->triangles;
    findings->triangles = triangles;
    for (size_t i = 0; i < COUNT_OF(findings->drawn); i++) {
        TriangleRecord *drawn = &findings->drawn[i];
        if (first)
            drawn->number = 0;
        if (drawn->number && !drawn->ended &&
            (sst->fbi.phase == FBI_IDLE || sst->fbi.access.number != drawn->access)) {
            drawn->ended = true;
            drawn->end = snapshot_of(sst);
        }
        if (begins && triangles == findings->wanted + i && inspect_has_triangle(sst))
            *drawn = (TriangleRecord){triangles, sst->fbi.access.number,
                                      .shape = name_triangle(sst), .begin = snapshot_of(sst)};
    }
    return findings->drawn[!findings->wanted].number;
}

static void show_spent(const CounterSnapshot *begin, const CounterSnapshot *end, SstStage first,
                       FILE *out)
{
    /* The stages' counters have these clocks within the walker's `working`. */
    uint64_t candidates = end->candidates - begin->candidates;
    uint64_t empty_walk = candidates - MIN(end->pixels - begin->pixels, candidates);
    for (SstStage stage = first; stage < SST_STAGES; stage++) {
        Phrase spent = {""};
        for (SstReason reason = SST_WORKING; reason < SST_REASONS; reason++) {
            uint64_t clocks = end->clocks[stage][reason] - begin->clocks[stage][reason];
            if (stage == SST_STAGE_WALKER && reason == SST_WORKING)
                clocks -= MIN(empty_walk, clocks);
            if (clocks)
                phrase_add(&spent, "%s%s %" PRIu64, *spent.text ? ", " : "",
                           sst_reason_name(reason), clocks);
        }
        if (stage == SST_STAGE_WALKER && empty_walk)
            phrase_add(&spent, "%s%s %" PRIu64, *spent.text ? ", " : "",
                       sst_cause_name(CAUSE_EMPTY_WALK), empty_walk);
        prose(out, sst_stage_name(stage), "%s", spent.text);
    }
}

void sst_show_stalls(const Sst *sst, FILE *out)
{
    CounterSnapshot now = snapshot_of(sst);
    fprintf(out, "Of %s, less those spent idle:\n", phrase_count(sst->now, "clock").text);
    show_spent(&(CounterSnapshot){0}, &now, SST_STAGE_HOST, out);
}

static void show_drawn(const TriangleRecord *drawn, const CounterSnapshot *end, const SstPast *past,
                       FILE *out)
{
    const CounterSnapshot *begin = &drawn->begin;
    prose(out, phrase("triangle %" PRIu64, drawn->number).text,
          "%s; sent %s. From clock %" PRIu64 " it %s %s for %s, of %" PRIu64
          " that the walker tried.",
          drawn->shape.text, past->sender(past->user, drawn->access).text, begin->clock,
          drawn->ended ? "took" : "has so far taken",
          phrase_count(end->clock - begin->clock, "clock").text,
          phrase_count(end->pixels - begin->pixels, "pixel").text,
          end->candidates - begin->candidates);
    show_spent(begin, end, FIRST_PIPELINE_STAGE, out);
}

void sst_show_triangles(const Sst *sst, const SstPast *past, FILE *out)
{
    if (sst->config.timing != TIMING_EXACT || !sst->frontend.triangles) {
        fputs("No triangle has been drawn with exact timing.\n", out);
        return;
    }
    TriangleSearch findings = {.wanted = sst->frontend.triangles - 1};
    Clock searched = past->search(past->user, look, &findings);
    CounterSnapshot now = snapshot_of(sst);
    for (const TriangleRecord *drawn = findings.drawn; drawn < findings.drawn + 2; drawn++)
        if (drawn->number)
            show_drawn(drawn, drawn->ended ? &drawn->end : &now, past, out);
    if (!findings.drawn[1].number)
        fprintf(out, "Triangle %" PRIu64 " began more than %s ago.\n", sst->frontend.triangles,
                phrase_count(searched, "clock").text);
}
