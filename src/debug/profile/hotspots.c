#include "debug/profile/hotspots.h"

#include <stdlib.h>

#include "base/alloc.h"

/* Code that lies further than this from the code before it is another routine's. */
enum { SLOT_BITS = 18, ROUTINE_GAP_BYTES = 4096 };

struct Hotspots {
    uint32_t count, touched_count;
    uint32_t latest;                /* the site of the latest clocks that were not inherited */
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

static uint32_t find_site(Hotspots *hotspots, const CodePlace *place)
{
    uint32_t slot = place->linear * 0x9E3779B1u >> (32 - SLOT_BITS);
    for (; hotspots->slots[slot]; slot = (slot + 1) % COUNT_OF(hotspots->slots))
        if (hotspots->sites[hotspots->slots[slot]].place.linear == place->linear)
            return hotspots->slots[slot];
    if (hotspots->count == MOST_SITES)
        return 0;
    hotspots->sites[hotspots->count].place = *place;
    return hotspots->slots[slot] = hotspots->count++;
}

void hotspots_add(Hotspots *hotspots, const Span *span)
{
    const CpuSpan *cpu = span->cpu;
    uint32_t index = find_site(hotspots, &cpu->place);
    Site *site = &hotspots->sites[index];
    if (index && !site->frame_clocks)
        site->place = cpu->place;
    site->executions += span->step_begins && cpu->counts;
    site->is_entry |= cpu->was_called;

    if (!cpu->inherited)
        hotspots->latest = index;
    Site *payer = &hotspots->sites[hotspots->latest];
    if (!payer->frame_clocks)
        hotspots->touched[hotspots->touched_count++] = hotspots->latest;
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

static int by_address(const void *one, const void *other)
{
    uint32_t a = ((const Site *)one)->place.linear, b = ((const Site *)other)->place.linear;
    return (a > b) - (a < b);
}

static int by_clocks(const void *one, const void *other)
{
    Clock a = ((const Site *)one)->clocks, b = ((const Site *)other)->clocks;
    return a == b ? by_address(one, other) : (a < b) - (a > b);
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
    Site *sites = copy_sites(hotspots);
    qsort(sites + 1, hotspots->count - 1, sizeof *sites, by_address);
    size_t routines = 1;
    uint32_t before = 0;
    for (size_t i = 1; i < hotspots->count; i++) {
        const Site site = sites[i];
        if (i == 1 || site.is_entry || site.place.linear - before > ROUTINE_GAP_BYTES) {
            sites[routines++] = site;
        } else {
            Site *routine = &sites[routines - 1];
            routine->clocks += site.clocks;
            for (Reason reason = 0; reason < REASON_COUNT; reason++)
                routine->reasons[reason] += site.reasons[reason];
        }
        before = site.place.linear;
    }
    return take_hottest(sites, routines, list, room);
}
