/* The call tree for other tools: Callgrind's format, and the folded stacks of flame graphs. */
#include <inttypes.h>
#include <stdlib.h>

#include "app/profile/profile.h"

/* "ADDRESS LINE", as the `positions:` line declares them. */
static void put_position(const CodeSite *site, FILE *to)
{
    fprintf(to, "0x%" PRIx32 " %" PRIu32, site->place.linear, site->symbol.line);
}

static void put_costs(const CodeSite *site, const Clock reasons[REASON_COUNT], FILE *to)
{
    Clock clocks = 0;
    for (CpuReason reason = 0; reason < REASON_COUNT; reason++)
        clocks += reasons[reason];
    put_position(site, to);
    fprintf(to, " %" PRIu64, clocks);
    for (CpuReason reason = 0; reason < REASON_COUNT; reason++)
        fprintf(to, " %" PRIu64, reasons[reason]);
    fputc('\n', to);
}

static const char *file_of(const CodeSite *site)
{
    return site->symbol.file ? site->symbol.file : "???";
}

/* Says whose costs follow, unless the site before said the same. Inlined code has its own file. */
static void put_context(const Hotspots *hotspots, const CodeSite *site, const CodeSite **before,
                        FILE *to)
{
    const CodeSite *routine = hotspots_site(hotspots, site->routine);
    if (!*before || (*before)->routine != site->routine ||
        (*before)->symbol.file != site->symbol.file) {
        fprintf(to, "\nfl=%s\nfn=%s\n", file_of(routine), profile_site_name(routine).text);
        if (strcmp(file_of(site), file_of(routine)) != 0)
            fprintf(to, "fi=%s\n", file_of(site));
    }
    *before = site;
}

void profile_write_callgrind(const void *content, FILE *to)
{
    const ProfileResults *results = content;
    const Hotspots *hotspots = results->profiler->hotspots;
    const ProfileCounts *total = &results->profiler->total;
    fprintf(to,
            "# callgrind format\nversion: 1\ncreator: z486xl\ncmd: %s\npositions: instr line\n"
            "events: clocks",
            results->name);
    for (CpuReason reason = 0; reason < REASON_COUNT; reason++)
        fprintf(to, " %s", cpu_reason_name(reason));
    fprintf(to, "\nsummary: %" PRIu64, total->clocks);
    for (CpuReason reason = 0; reason < REASON_COUNT; reason++)
        fprintf(to, " %" PRIu64, total->cpu[reason]);
    fputc('\n', to);

    const CodeSite *before = NULL;
    for (uint32_t i = 0; i < hotspots_site_count(hotspots); i++) {
        const CodeSite *site = hotspots_site(hotspots, i);
        if (!site->clocks)
            continue;
        put_context(hotspots, site, &before, to);
        put_costs(site, site->reasons, to);
    }

    const CallTree *tree = hotspots_tree_by_site(hotspots);
    CallNode *calls = call_tree_inclusive(tree);
    for (const CallNode *call = calls + 1; call < calls + tree->count; call++) {
        if (call->parent == CALL_TREE_ROOT)
            continue;
        const CodeSite *site = hotspots_site(hotspots, call->call_site);
        const CodeSite *callee = hotspots_site(hotspots, call->routine);
        put_context(hotspots, site, &before, to);
        /* A call from before the profile counts as one: readers take no costs after calls=0. */
        fprintf(to, "cfi=%s\ncfn=%s\ncalls=%" PRIu64 " ", file_of(callee),
                profile_site_name(callee).text, MAX(call->calls, 1));
        put_position(callee, to);
        fputc('\n', to);
        put_costs(site, call->reasons, to);
    }
    free(calls);
}

/* The format has no heading, so each stack starts at "z486xl". That also marks the file as ours. */
void profile_write_folded(const void *content, FILE *to)
{
    const Hotspots *hotspots = ((const ProfileResults *)content)->profiler->hotspots;
    CallTreeRows rows = call_tree_rows(hotspots_tree(hotspots), 1);
    uint32_t path[CALL_STACK_FRAMES + 1];
    for (const CallTreeRow *row = rows.list; row < rows.list + rows.count; row++) {
        path[row->depth] = row->routine;
        if (!row->self)
            continue;
        fputs("z486xl", to);
        for (unsigned depth = 0; depth <= row->depth; depth++) {
            Phrase name = profile_site_name(hotspots_site(hotspots, path[depth]));
            for (char *at = name.text; (at = strchr(at, ';'));)
                *at = ':';
            fprintf(to, ";%s", name.text);
        }
        fprintf(to, " %" PRIu64 "\n", row->self);
    }
    free(rows.list);
}
