#include "debug/profile/hotspots.h"

#include <stdlib.h>

#include "base/alloc.h"

enum { SLOT_BITS = 18, LONGEST_CALL_BYTES = 9 };

struct Hotspots {
    uint32_t count, touched_count;
    uint32_t current;               /* the latest span's site */
    uint32_t payer;                 /* the same, unless that span was inherited */
    uint32_t slots[1 << SLOT_BITS]; /* sites, hashed by linear address */
    uint32_t touched[MOST_SITES];   /* in this frame */
    Site sites[MOST_SITES];
};

Hotspots *hotspots_create(void)
{
    Hotspots *hotspots = alloc_zeroed(sizeof *hotspots);
    hotspots->count = 1;
    strcpy(hotspots->sites[0].text, "(addresses past the table's room)");
    return hotspots;
}

void hotspots_destroy(Hotspots *hotspots)
{
    free(hotspots);
}

/* The slot that holds the address's site, or else an empty one. */
static uint32_t *find_slot(Hotspots *hotspots, uint32_t linear)
{
    uint32_t slot = linear * 0x9E3779B1u >> (32 - SLOT_BITS);
    while (hotspots->slots[slot] && hotspots->sites[hotspots->slots[slot]].place.linear != linear)
        slot = (slot + 1) % COUNT_OF(hotspots->slots);
    return &hotspots->slots[slot];
}

static uint32_t find_site(Hotspots *hotspots, const CodePlace *place)
{
    uint32_t *slot = find_slot(hotspots, place->linear);
    if (!*slot && hotspots->count < MOST_SITES) {
        *slot = hotspots->count++;
        hotspots->sites[*slot] = (Site){.place = *place, .routine = *slot};
    }
    return *slot;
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
 * A routine is whatever runs on from the target of a call. Each site takes its routine from the
 * one before it, so there is no stack for a DOS extender or a longjmp to put out of step.
 */
static void arrive(Hotspots *hotspots, uint32_t index, Arrival arrival)
{
    Site *sites = hotspots->sites, *site = &sites[index];
    site->is_entry |= arrival == ARRIVAL_CALL;
    if (site->is_entry) {
        site->routine = index;
        return;
    }
    bool is_known = sites[site->routine].is_entry;
    if (arrival == ARRIVAL_RETURN && is_known)
        return;
    uint32_t from =
        arrival == ARRIVAL_RETURN ? call_before(hotspots, site->place.linear) : hotspots->current;
    if (from && (!is_known || sites[sites[from].routine].is_entry))
        site->routine = sites[from].routine;
}

void hotspots_add(Hotspots *hotspots, const Span *span)
{
    const CpuSpan *cpu = span->cpu;
    uint32_t index = find_site(hotspots, &cpu->place);
    Site *site = &hotspots->sites[index];
    if (index && index != hotspots->current) {
        site->place = cpu->place;
        arrive(hotspots, index, cpu->arrival);
    }
    hotspots->current = index;
    site->executions += span->step_begins && cpu->counts;

    if (!cpu->inherited)
        hotspots->payer = index;
    Site *payer = &hotspots->sites[hotspots->payer];
    if (!payer->frame_clocks)
        hotspots->touched[hotspots->touched_count++] = hotspots->payer;
    payer->frame_clocks += span->clocks;
    payer->reasons[cpu->reason] += span->clocks;
}

void hotspots_end_frame(Hotspots *hotspots, const Cpu *cpu, HotAddress list[ACCOUNT_LISTED])
{
    for (uint32_t i = 0; i < hotspots->touched_count; i++) {
        uint32_t index = hotspots->touched[i];
        Site *site = &hotspots->sites[index];
        rank_address(list, ACCOUNT_LISTED, (HotAddress){index, site->frame_clocks});
        /* DOS loads one program after another at the same addresses. */
        if (index && site->frame_clocks > site->most_frame_clocks) {
            site->most_frame_clocks = site->frame_clocks;
            snprintf(site->text, sizeof site->text, "%.*s", SITE_TEXT_BYTES - 1,
                     disassemble(cpu, site->place).text.text);
        }
        site->clocks += site->frame_clocks;
        site->frame_clocks = 0;
    }
    hotspots->touched_count = 0;
}

const Site *hotspots_site(const Hotspots *hotspots, uint32_t site)
{
    return &hotspots->sites[site];
}

Phrase site_address(const Site *site)
{
    return phrase("%04X:%0*X", site->place.cs, site->place.code32 ? 8 : 4, site->place.eip);
}

static int by_clocks(const void *one, const void *other)
{
    const Site *a = one, *b = other;
    if (a->clocks == b->clocks)
        return (a->place.linear > b->place.linear) - (a->place.linear < b->place.linear);
    return a->clocks < b->clocks ? 1 : -1;
}

static Site *copy_sites(const Hotspots *hotspots)
{
    size_t bytes = hotspots->count * sizeof(Site);
    return memcpy(alloc_zeroed(bytes), hotspots->sites, bytes);
}

/* Frees `sites`. */
static size_t take_hottest(Site *sites, size_t count, Site *list, size_t room)
{
    qsort(sites, count, sizeof *sites, by_clocks);
    size_t taken = 0;
    for (; taken < MIN(count, room) && sites[taken].clocks; taken++)
        list[taken] = sites[taken];
    free(sites);
    return taken;
}

size_t hotspots_addresses(const Hotspots *hotspots, Site *list, size_t room)
{
    return take_hottest(copy_sites(hotspots), hotspots->count, list, room);
}

size_t hotspots_routines(const Hotspots *hotspots, Site *list, size_t room)
{
    Site *routines = copy_sites(hotspots);
    for (Site *routine = routines; routine < routines + hotspots->count; routine++) {
        routine->clocks = 0;
        routine->executions = routine->is_entry ? routine->executions : 0;
        memset(routine->reasons, 0, sizeof routine->reasons);
    }
    for (const Site *site = hotspots->sites; site < hotspots->sites + hotspots->count; site++) {
        routines[site->routine].clocks += site->clocks;
        for (CpuReason reason = 0; reason < REASON_COUNT; reason++)
            routines[site->routine].reasons[reason] += site->reasons[reason];
    }
    return take_hottest(routines, hotspots->count, list, room);
}
