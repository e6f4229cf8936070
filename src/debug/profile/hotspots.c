#include "debug/profile/hotspots.h"

#include <stdlib.h>

#include "base/alloc.h"

enum { SLOT_BITS = 18, LONGEST_CALL_BYTES = 9 };

/* One level of the call stack. */
typedef struct ActiveCall {
    uint32_t node;
    Clock began;
} ActiveCall;

struct Hotspots {
    const Target *target;
    RoutineListener listener;
    CallTree by_site, merged;
    ActiveCall calls[CALL_STACK_FRAMES + 1];
    unsigned call_count;

    uint32_t count, touched_count;
    uint32_t current;                    /* the latest span's site */
    uint32_t charged_site, charged_node; /* lag behind it while a span waits for an earlier load */
    uint32_t x87_site, x87_node;         /* whose work the x87 is doing */
    bool has_x87_site;
    uint32_t slots[1 << SLOT_BITS]; /* sites, hashed by linear address */
    uint32_t touched[MOST_SITES];   /* in this frame */
    CodeSite sites[MOST_SITES];
};

/* The slot that holds the address's site, or else an empty one. */
static uint32_t *find_slot(Hotspots *hotspots, uint32_t linear)
{
    uint32_t slot = linear * 0x9E3779B1u >> (32 - SLOT_BITS);
    while (hotspots->slots[slot] && hotspots->sites[hotspots->slots[slot]].place.linear != linear)
        slot = (slot + 1) % COUNT_OF(hotspots->slots);
    return &hotspots->slots[slot];
}

/* An address gets a new site when a program with other symbols is loaded there. */
static uint32_t find_site(Hotspots *hotspots, CodePlace place)
{
    const Symbols *symbols = hotspots->target->symbols;
    uint32_t *slot = find_slot(hotspots, place.linear), generation = symbols_generation(symbols);
    CodeSite *site = &hotspots->sites[*slot];
    if (*slot && site->generation == generation)
        return *slot;
    SymbolPlace symbol = symbols_at(symbols, place.linear);
    if (*slot && site->symbol.name == symbol.name && site->symbol.start == symbol.start) {
        site->generation = generation;
        return *slot;
    }
    if (hotspots->count == MOST_SITES)
        return 0;
    *slot = hotspots->count++;
    hotspots->sites[*slot] = (CodeSite){.place = place,
                                        .generation = generation,
                                        .routine = *slot,
                                        .is_entry = symbol.name && symbol.start == place.linear,
                                        .symbol = symbol};
    return *slot;
}

static CodePlace moved_to(CodePlace place, uint32_t linear)
{
    place.eip += linear - place.linear;
    place.linear = linear;
    return place;
}

/* 0 if the call was made before the profile began. */
static uint32_t call_before(Hotspots *hotspots, uint32_t linear)
{
    uint32_t site = 0;
    for (uint32_t length = 1; !site && length <= LONGEST_CALL_BYTES; length++)
        site = *find_slot(hotspots, linear - length);
    return site;
}

/*
 * A routine is whatever runs on from an entry, so a site takes its routine from the site before it.
 * A routine never spans two symbols.
 */
static void assign_routine(Hotspots *hotspots, uint32_t index, ControlTransfer transfer)
{
    CodeSite *sites = hotspots->sites, *site = &sites[index];
    site->is_entry |= transfer == TRANSFER_CALL || transfer == TRANSFER_INTERRUPT;
    if (site->is_entry) {
        site->routine = index;
        return;
    }
    bool is_known = sites[site->routine].is_entry;
    if (transfer == TRANSFER_RETURN && is_known)
        return;
    uint32_t from =
        transfer == TRANSFER_RETURN ? call_before(hotspots, site->place.linear) : hotspots->current;
    if (from && sites[from].symbol.name == site->symbol.name &&
        (!is_known || sites[sites[from].routine].is_entry))
        site->routine = sites[from].routine;
    if (site->routine == index && site->symbol.name)
        site->routine = find_site(hotspots, moved_to(site->place, site->symbol.start));
}

/* Ends the calls beyond the first `count`. */
static void end_calls(Hotspots *hotspots, unsigned count, Clock clock)
{
    const RoutineListener *listener = &hotspots->listener;
    for (; hotspots->call_count > count; hotspots->call_count--) {
        const ActiveCall *call = &hotspots->calls[hotspots->call_count - 1];
        if (listener->ended)
            listener->ended(listener->user,
                            &hotspots->sites[hotspots->by_site.nodes[call->node].routine],
                            call->began, clock);
    }
}

static CallNode *begin_call(Hotspots *hotspots, uint32_t parent, uint32_t call_site,
                            uint32_t routine, Clock clock)
{
    uint32_t node = call_tree_child(&hotspots->by_site, parent, call_site, routine);
    hotspots->calls[hotspots->call_count++] = (ActiveCall){node, clock};
    return &hotspots->by_site.nodes[node];
}

static uint32_t innermost_node(const Hotspots *hotspots)
{
    return hotspots->call_count ? hotspots->calls[hotspots->call_count - 1].node : CALL_TREE_ROOT;
}

/* Makes the site's routine the innermost call. After a jump it replaces the routine that jumped. */
static void continue_in(Hotspots *hotspots, unsigned depth, uint32_t site, Clock clock)
{
    uint32_t routine = hotspots->sites[site].routine;
    end_calls(hotspots, depth + 1, clock);
    const CallNode *node = &hotspots->by_site.nodes[innermost_node(hotspots)];
    if (node->routine == routine && hotspots->call_count)
        return;
    end_calls(hotspots, hotspots->call_count - (hotspots->call_count > 0), clock);
    begin_call(hotspots, node->parent, node->call_site, routine, clock)->calls +=
        site == routine && hotspots->sites[site].is_entry;
}

/* An interrupt's handler is a child of the root, so that its time is not the interrupted code's. */
static void follow_step(Hotspots *hotspots, const ProfileSpan *span)
{
    const CpuSpan *cpu = span->cpu;
    CodeSite *sites = hotspots->sites;
    uint32_t before = hotspots->current, index = sites[before].next;
    if (!index || sites[index].place.linear != cpu->place.linear ||
        sites[index].generation != symbols_generation(hotspots->target->symbols))
        index = sites[before].next = find_site(hotspots, cpu->place);
    ControlTransfer transfer = span->step_begins ? cpu->transfer : TRANSFER_NONE;
    /* Most steps stay in their routine, and so change nothing below. */
    if (!transfer && index && sites[index].routine == sites[before].routine &&
        hotspots->call_count <= cpu->depth + 1u) {
        sites[index].place = cpu->place;
        hotspots->current = index;
        return;
    }
    if (index && (index != before || transfer)) {
        sites[index].place = cpu->place;
        assign_routine(hotspots, index, transfer);
    }
    hotspots->current = index;
    if (transfer != TRANSFER_CALL && transfer != TRANSFER_INTERRUPT) {
        continue_in(hotspots, cpu->depth, index, span->clock);
        return;
    }
    end_calls(hotspots, cpu->depth, span->clock);
    begin_call(hotspots, transfer == TRANSFER_CALL ? innermost_node(hotspots) : CALL_TREE_ROOT,
               before, sites[index].routine, span->clock)
        ->calls++;
}

void hotspots_add(Hotspots *hotspots, const ProfileSpan *span)
{
    const CpuSpan *cpu = span->cpu;
    if (span->step_begins || cpu->place.linear != hotspots->sites[hotspots->current].place.linear) {
        follow_step(hotspots, span);
        hotspots->sites[hotspots->current].executions += span->step_begins && cpu->counts;
    }
    if (cpu->x87_wait && hotspots->has_x87_site) {
        hotspots->charged_site = hotspots->x87_site;
        hotspots->charged_node = hotspots->x87_node;
    } else if (!cpu->load_wait) {
        hotspots->charged_site = hotspots->current;
        hotspots->charged_node = innermost_node(hotspots);
    }
    if (cpu->leads_x87 && !cpu->x87_wait && !cpu->load_wait) {
        hotspots->x87_site = hotspots->charged_site;
        hotspots->x87_node = hotspots->charged_node;
        hotspots->has_x87_site = true;
    }
    CodeSite *site = &hotspots->sites[hotspots->charged_site];
    if (!site->frame_clocks)
        hotspots->touched[hotspots->touched_count++] = hotspots->charged_site;
    site->frame_clocks += span->clocks;
    site->reasons[cpu->reason] += span->clocks;
    hotspots->by_site.nodes[hotspots->charged_node].reasons[cpu->reason] += span->clocks;
}

/* Adds a call that was in progress when the profile began. `entry` is 0 if it is unknown. */
static void add_earlier_call(Hotspots *hotspots, CodePlace place, uint32_t entry)
{
    uint32_t call_site = hotspots->current, index = find_site(hotspots, place);
    hotspots->current = 0;
    if (entry) {
        hotspots->current = find_site(hotspots, moved_to(place, entry));
        assign_routine(hotspots, hotspots->current, TRANSFER_CALL);
    }
    assign_routine(hotspots, index, TRANSFER_NONE);
    hotspots->current = hotspots->charged_site = index;
    begin_call(hotspots, innermost_node(hotspots), call_site, hotspots->sites[index].routine,
               target_clock(hotspots->target));
    hotspots->charged_node = innermost_node(hotspots);
}

Hotspots *hotspots_create(const Target *target, const CallStack *calls, RoutineListener listener)
{
    Hotspots *hotspots = alloc_zeroed(sizeof *hotspots);
    hotspots->target = target;
    hotspots->listener = listener;
    hotspots->by_site = call_tree_create();
    hotspots->merged = call_tree_create();
    hotspots->count = 1;
    strcpy(hotspots->sites[0].text, "(addresses past the table's room)");
    for (unsigned i = 0; i <= calls->depth; i++)
        add_earlier_call(hotspots,
                         i < calls->depth ? calls->frames[i].site
                                          : debug_next_place(target_cpu(target)),
                         i ? calls->frames[i - 1].target : 0);
    return hotspots;
}

void hotspots_destroy(Hotspots *hotspots)
{
    if (!hotspots)
        return;
    call_tree_destroy(&hotspots->by_site);
    call_tree_destroy(&hotspots->merged);
    free(hotspots);
}

void hotspots_end_frame(Hotspots *hotspots, HotAddress list[FRAME_LISTED])
{
    for (uint32_t i = 0; i < hotspots->touched_count; i++) {
        uint32_t index = hotspots->touched[i];
        CodeSite *site = &hotspots->sites[index];
        profile_rank_address(list, FRAME_LISTED, (HotAddress){index, site->frame_clocks});
        /* DOS loads one program after another at the same addresses. */
        if (index && site->frame_clocks > site->most_frame_clocks) {
            site->most_frame_clocks = site->frame_clocks;
            snprintf(site->text, sizeof site->text, "%.*s", SITE_TEXT_BYTES - 1,
                     debug_disassemble(hotspots->target, site->place).text.text);
        }
        site->clocks += site->frame_clocks;
        site->frame_clocks = 0;
    }
    hotspots->touched_count = 0;
}

void hotspots_finish(Hotspots *hotspots, Clock clock)
{
    end_calls(hotspots, 0, clock);
    uint32_t *merged_index = alloc_zeroed(hotspots->by_site.count * sizeof *merged_index);
    for (uint32_t i = 1; i < hotspots->by_site.count; i++) {
        CallNode *node = &hotspots->by_site.nodes[i];
        /* A routine that was first seen in its middle may have shown its entry since. */
        node->routine = hotspots->sites[node->routine].routine;
        merged_index[i] =
            call_tree_child(&hotspots->merged, merged_index[node->parent], 0, node->routine);
        CallNode *merged = &hotspots->merged.nodes[merged_index[i]];
        merged->calls += node->calls;
        for (CpuReason reason = 0; reason < REASON_COUNT; reason++)
            merged->reasons[reason] += node->reasons[reason];
    }
    free(merged_index);
}

uint32_t hotspots_site_count(const Hotspots *hotspots)
{
    return hotspots->count;
}

const CodeSite *hotspots_site(const Hotspots *hotspots, uint32_t site)
{
    return &hotspots->sites[site];
}

const CallTree *hotspots_tree_by_site(const Hotspots *hotspots)
{
    return &hotspots->by_site;
}

const CallTree *hotspots_tree(const Hotspots *hotspots)
{
    return &hotspots->merged;
}

Phrase profile_site_address(const CodeSite *site)
{
    return debug_place_address(site->place);
}

Phrase profile_site_name(const CodeSite *site)
{
    return site->symbol.name ? symbols_name(site->symbol, site->place.linear)
                             : profile_site_address(site);
}

static int by_clocks(const void *one, const void *other)
{
    const CodeSite *a = one, *b = other;
    if (a->clocks == b->clocks)
        return (a->place.linear > b->place.linear) - (a->place.linear < b->place.linear);
    return a->clocks < b->clocks ? 1 : -1;
}

static CodeSite *copy_sites(const Hotspots *hotspots)
{
    size_t bytes = hotspots->count * sizeof(CodeSite);
    return memcpy(alloc_zeroed(bytes), hotspots->sites, bytes);
}

/* Frees `sites`. */
static size_t take_hottest(CodeSite *sites, size_t count, CodeSite *list, size_t room)
{
    qsort(sites, count, sizeof *sites, by_clocks);
    size_t taken = 0;
    for (; taken < MIN(count, room) && sites[taken].clocks; taken++)
        list[taken] = sites[taken];
    free(sites);
    return taken;
}

size_t hotspots_addresses(const Hotspots *hotspots, CodeSite *list, size_t room)
{
    return take_hottest(copy_sites(hotspots), hotspots->count, list, room);
}

static bool is_recursive(const CallNode *nodes, const CallNode *node)
{
    for (uint32_t outer = node->parent; outer != CALL_TREE_ROOT; outer = nodes[outer].parent)
        if (nodes[outer].routine == node->routine)
            return true;
    return false;
}

size_t hotspots_routines(const Hotspots *hotspots, CodeSite *list, size_t room)
{
    CodeSite *routines = copy_sites(hotspots);
    for (CodeSite *routine = routines; routine < routines + hotspots->count; routine++) {
        routine->clocks = routine->executions = 0;
        memset(routine->reasons, 0, sizeof routine->reasons);
    }
    const CallNode *nodes = hotspots->merged.nodes;
    CallNode *inclusive = call_tree_inclusive(&hotspots->merged);
    for (uint32_t i = 1; i < hotspots->merged.count; i++) {
        CodeSite *routine = &routines[nodes[i].routine];
        routine->executions += nodes[i].calls;
        routine->clocks += call_node_clocks(&nodes[i]);
        routine->inclusive += is_recursive(nodes, &nodes[i]) ? 0 : call_node_clocks(&inclusive[i]);
        for (CpuReason reason = 0; reason < REASON_COUNT; reason++)
            routine->reasons[reason] += nodes[i].reasons[reason];
    }
    free(inclusive);
    return take_hottest(routines, hotspots->count, list, room);
}
