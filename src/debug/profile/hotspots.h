/* The CPU's clocks by instruction, by routine and by the path of calls that led there. */
#pragma once

#include "debug/profile/call_tree.h"
#include "debug/profile/frame.h"

/* Site 0 takes the clocks of addresses that come when the table is full. */
enum { MOST_SITES = 1 << 17, SITE_TEXT_BYTES = 96 };

/* An instruction. A routine is represented by the site of its entry. */
typedef struct CodeSite {
    CodePlace place;
    uint32_t next;       /* the site that ran after it last time, which saves a look-up */
    uint32_t generation; /* of the symbols, when `symbol` was last confirmed */
    uint32_t routine;    /* the site of its entry, or the first that was seen of it */
    bool is_entry;       /* a symbol starts here, or a call or an interrupt has led here */
    uint64_t executions;
    Clock frame_clocks, reasons[REASON_COUNT];
    Clock clocks, most_frame_clocks;
    Clock inclusive; /* only in a list of routines: their clocks with those of their callees */
    SymbolPlace symbol;
    char text[SITE_TEXT_BYTES]; /* as it was after the frame in which it was hottest */
} CodeSite;

typedef struct Hotspots Hotspots;

/* Is told of each call of a routine when it ends. */
typedef struct RoutineListener {
    void *user;
    void (*ended)(void *user, const CodeSite *routine, Clock began, Clock ended); /* may be NULL */
} RoutineListener;

/* `calls` are those in progress. It borrows the target. */
Hotspots *hotspots_create(const Target *target, const CallStack *calls, RoutineListener listener);
void hotspots_destroy(Hotspots *hotspots);

void hotspots_add(Hotspots *hotspots, const ProfileSpan *span);

/* Lists the frame's hottest sites. */
void hotspots_end_frame(Hotspots *hotspots, HotAddress list[FRAME_LISTED]);
/* Ends the calls in progress. The functions below it are for after this. */
void hotspots_finish(Hotspots *hotspots, Clock clock);

uint32_t hotspots_site_count(const Hotspots *hotspots);
const CodeSite *hotspots_site(const Hotspots *hotspots, uint32_t site);

/* These fill `list` with the hottest, and return how many there are. */
size_t hotspots_addresses(const Hotspots *hotspots, CodeSite *list, size_t room);
/* A routine's `clocks` leave out its callees, and its `executions` are its calls. */
size_t hotspots_routines(const Hotspots *hotspots, CodeSite *list, size_t room);

/* In the first, each call site has its own nodes. The second merges a routine's calls of another.
 */
const CallTree *hotspots_tree_by_site(const Hotspots *hotspots);
const CallTree *hotspots_tree(const Hotspots *hotspots);

/* "0008:00001234". */
Phrase profile_site_address(const CodeSite *site);
/* "draw+0x1A", or the address if there is no symbol. */
Phrase profile_site_name(const CodeSite *site);
