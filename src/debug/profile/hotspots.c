#include "debug/profile/hotspots.h"

#include <stdlib.h>

#include "base/alloc.h"

enum { SLOT_BITS = 18, LONGEST_CALL_BYTES = 9 };

struct Hotspots {
    uint32_t count, touched_count;
    uint32_t current;               /* the latest span's site */
    uint32_t charged;               /* the same, unless that span was inherited */
    uint32_t slots[1 << SLOT_BITS]; /* sites, hashed by linear address */
    uint32_t touched[MOST_SITES];   /* in this frame */
    CodeSite sites[MOST_SITES];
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
        hotspots->sites[*slot] = (CodeSite){.place = *place, .routine = *slot};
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
static void arrive(Hotspots *hotspots, uint32_t index, ControlTransfer transfer)
{
    CodeSite *sites = hotspots->sites, *site = &sites[index];
    site->is_entry |= transfer == TRANSFER_CALL;
    if (site->is_entry) {
        site->routine = index;
        return;
    }
    bool is_known = sites[site->routine].is_entry;
    if (transfer == TRANSFER_RETURN && is_known)
        return;
    uint32_t from =
        transfer == TRANSFER_RETURN ? call_before(hotspots, site->place.linear) : hotspots->current;
    if (from && (!is_known || sites[sites[from].routine].is_entry))
        site->routine = sites[from].routine;
}

void hotspots_add(Hotspots *hotspots, const ProfileSpan *span)
{
    const CpuSpan *cpu = span->cpu;
    uint32_t index = find_site(hotspots, &cpu->place);
    CodeSite *site = &hotspots->sites[index];
    if (index && index != hotspots->current) {
        site->place = cpu->place;
        arrive(hotspots, index, cpu->transfer);
    }
    hotspots->current = index;
    site->executions += span->step_begins && cpu->counts;

    if (!cpu->load_wait)
        hotspots->charged = index;
    CodeSite *charged = &hotspots->sites[hotspots->charged];
    if (!charged->frame_clocks)
        hotspots->touched[hotspots->touched_count++] = hotspots->charged;
    charged->frame_clocks += span->clocks;
    charged->reasons[cpu->reason] += span->clocks;
}

void hotspots_end_frame(Hotspots *hotspots, const Cpu *cpu, HotAddress list[FRAME_LISTED])
{
    for (uint32_t i = 0; i < hotspots->touched_count; i++) {
        uint32_t index = hotspots->touched[i];
        CodeSite *site = &hotspots->sites[index];
        profile_rank_address(list, FRAME_LISTED, (HotAddress){index, site->frame_clocks});
        /* DOS loads one program after another at the same addresses. */
        if (index && site->frame_clocks > site->most_frame_clocks) {
            site->most_frame_clocks = site->frame_clocks;
            snprintf(site->text, sizeof site->text, "%.*s", SITE_TEXT_BYTES - 1,
                     debug_disassemble(cpu, site->place).text.text);
        }
        site->clocks += site->frame_clocks;
        site->frame_clocks = 0;
    }
    hotspots->touched_count = 0;
}

const CodeSite *hotspots_site(const Hotspots *hotspots, uint32_t site)
{
    return &hotspots->sites[site];
}

Phrase profile_site_address(const CodeSite *site)
{
    return phrase("%04X:%0*X", site->place.cs, site->place.code32 ? 8 : 4, site->place.eip);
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

size_t hotspots_routines(const Hotspots *hotspots, CodeSite *list, size_t room)
{
    CodeSite *routines = copy_sites(hotspots);
    for (CodeSite *routine = routines; routine < routines + hotspots->count; routine++) {
        routine->clocks = 0;
        routine->executions = routine->is_entry ? routine->executions : 0;
        memset(routine->reasons, 0, sizeof routine->reasons);
    }
    for (const CodeSite *site = hotspots->sites; site < hotspots->sites + hotspots->count; site++) {
        routines[site->routine].clocks += site->clocks;
        for (CpuReason reason = 0; reason < REASON_COUNT; reason++)
            routines[site->routine].reasons[reason] += site->reasons[reason];
    }
    return take_hottest(routines, hotspots->count, list, room);
}
