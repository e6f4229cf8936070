/* The CPU's clocks by the address of the instruction that spent them. */
#pragma once

#include "debug/profile/frame.h"

/* Site 0 takes the clocks of addresses that come when the table is full. */
enum { MOST_SITES = 1 << 17, SITE_TEXT_BYTES = 56 };

typedef struct CodeSite {
    CodePlace place;
    bool is_entry;    /* of a routine: a call or an interrupt has led here */
    uint32_t routine; /* the site of its entry, or of the first that was seen of it */
    uint64_t executions;
    Clock clocks, reasons[REASON_COUNT];
    Clock frame_clocks, most_frame_clocks;
    char text[SITE_TEXT_BYTES]; /* as it was after the frame in which it was hottest */
} CodeSite;

typedef struct Hotspots Hotspots;

Hotspots *hotspots_create(void);
void hotspots_destroy(Hotspots *hotspots);

void hotspots_add(Hotspots *hotspots, const ProfileSpan *span);

/* Lists the frame's hottest sites. */
void hotspots_end_frame(Hotspots *hotspots, const Cpu *cpu, HotAddress list[FRAME_LISTED]);

const CodeSite *hotspots_site(const Hotspots *hotspots, uint32_t site);

/* "0008:00001234". */
Phrase profile_site_address(const CodeSite *site);

/* These fill `list` with the hottest of all the ended frames, and return how many there are. */
size_t hotspots_addresses(const Hotspots *hotspots, CodeSite *list, size_t room);
/* A routine's clocks leave out those of the routines that it calls. `executions` are its calls.
 */
size_t hotspots_routines(const Hotspots *hotspots, CodeSite *list, size_t room);
