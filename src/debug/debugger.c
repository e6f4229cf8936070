#include "debug/debugger.h"

#include <stdlib.h>

#include "base/alloc.h"

static bool open_timeline(Debugger *debugger, Error *error)
{
    Session *session = debugger->session;
    debugger->history_number++;
    debugger->origin_count = 0;
    debugger->in_sequence = false;
    debugger->motion = (Motion){0};
    Target target = session_target(session);
    if (target.machine && !target.symbols && !debugger->built_in_symbols)
        debugger->built_in_symbols = symbols_built_in(machine_config(target.machine));
    target.symbols = target.symbols ? target.symbols : debugger->built_in_symbols;
    bool ok = timeline_open(&debugger->timeline, target, error);
    debugger_arrive(debugger, ARRIVAL_START);
    return ok;
}

static bool run_with_history(Debugger *debugger, Clock until)
{
    return timeline_run(&debugger->timeline, debugger_target(debugger), until);
}

static void give_input(Debugger *debugger, Input input)
{
    debugger->history_number++;
    timeline_input(&debugger->timeline, input);
}

/* Breakpoints stay. */
static bool restart_history(Debugger *debugger, Error *error)
{
    timeline_close(&debugger->timeline);
    return open_timeline(debugger, error);
}

bool debugger_attach(Session *session, Error *error)
{
    static const DebuggerHooks hooks = {run_with_history, give_input, restart_history,
                                        debugger_is_sound};
    if (session->debugger)
        return true;
    Debugger *debugger = alloc_zeroed(sizeof *debugger);
    debugger->session = session;
    if (!open_timeline(debugger, error)) {
        free(debugger);
        return false;
    }
    session->debugger = debugger;
    session->hooks = &hooks;
    return true;
}

void debugger_detach(Session *session)
{
    if (!session->debugger)
        return;
    timeline_close(&session->debugger->timeline);
    symbols_destroy(session->debugger->built_in_symbols);
    free(session->debugger);
    session->debugger = NULL;
}

bool debugger_is_sound(Debugger *debugger, Error *error)
{
    const Target *target = debugger_target(debugger);
    return !target->failed || error_set(error, "%s", target->failure.message);
}

bool debugger_add_breakpoint(Debugger *debugger, Breakpoint *breakpoint, Error *error)
{
    debugger->in_sequence = false;
    return debug_breakpoints_add(&debugger->breakpoints, breakpoint, debugger_target(debugger),
                                 error);
}

bool debugger_delete_breakpoint(Debugger *debugger, unsigned number, Error *error)
{
    debugger->in_sequence = false;
    return debug_breakpoints_delete(&debugger->breakpoints, number, error);
}

bool debug_motions_alike(const Motion *a, const Motion *b)
{
    return a->unit == b->unit && memcmp(&a->stalls, &b->stalls, sizeof a->stalls) == 0;
}

bool debugger_poll_host(Debugger *debugger)
{
    Session *session = debugger->session;
    if (session->host.listen)
        session->host.listen(session->host.context);
    return !session->closing && !session->interrupted;
}

void debugger_arrive(Debugger *debugger, Arrival arrival)
{
    debugger->arrival = arrival;
    const Target *target = debugger_target(debugger);
    debugger->hit.clock = target_clock(target);
    if (target->machine)
        symbols_update(target->symbols, target_cpu(target), cpu_status(target_cpu(target)).linear);
}

/* Why a motion that was not finished has stopped. */
static Arrival cut_short(Debugger *debugger)
{
    const Session *session = debugger->session;
    return session->stop          ? ARRIVAL_SESSION_OVER
           : session->interrupted ? ARRIVAL_INTERRUPTED
           : session->machine     ? ARRIVAL_HALTED
                                  : ARRIVAL_END;
}

static bool is_halted_for_good(const Target *target)
{
    return target_has_halted(target) && sst_progress(target_sst(target)).at_rest &&
           input_log_next(target->inputs) == CLOCK_NEVER;
}

typedef struct ForwardScan {
    Debugger *debugger;
    uint64_t left; /* units */
    bool endless;
} ForwardScan;

static bool scan_slice(ForwardScan *progress, Clock until)
{
    Target *target = debugger_target(progress->debugger);
    Scanner *scanner = &progress->debugger->scanner;
    ScanHit *hit = &progress->debugger->hit;
    if (!scanner_is_needed(scanner))
        return target_run(target, until);
    while (target_clock(target) < until) {
        bool going = debug_scanner_run(scanner, until, hit);
        progress->left -= debug_scanner_completes_unit(scanner, hit);
        if (!going || !progress->left || hit->breakpoint)
            return false;
    }
    return true;
}

/* A final halt is tested at fixed clocks, so that the stop does not depend on the host's slices. */
static bool scan_forwards(void *user, Clock until)
{
    ForwardScan *progress = user;
    Target *target = debugger_target(progress->debugger);
    for (Clock now; (now = target_clock(target)) < until;) {
        Clock into_slice = now % TIMELINE_SLICE_CLK;
        if ((progress->endless && !into_slice && is_halted_for_good(target)) ||
            !scan_slice(progress, MIN(until, now - into_slice + TIMELINE_SLICE_CLK)))
            return false;
        timeline_keep(&progress->debugger->timeline, target);
    }
    return true;
}

/* A repeated step keeps the scanner's state: the call depth and the stalls in progress. */
static void begin_or_continue_sequence(Debugger *debugger, const Motion *motion)
{
    Target *target = debugger_target(debugger);
    Clock now = target_clock(target);
    if (debugger->in_sequence && debugger->hit.clock == now &&
        debug_motions_alike(&debugger->motion, motion))
        return;
    debug_scanner_begin(&debugger->scanner, target, motion, &debugger->breakpoints);
    if (motion->unit == UNIT_CLOCK)
        return;
    if (debugger->origin_count == MAX_ORIGINS)
        memmove(debugger->origins, debugger->origins + 1,
                --debugger->origin_count * sizeof(StepOrigin));
    debugger->origins[debugger->origin_count++] = (StepOrigin){now, now, *motion};
}

void debugger_step(Debugger *debugger, const Motion *motion)
{
    Target *target = debugger_target(debugger);
    bool by_clock = motion->unit == UNIT_CLOCK;
    Clock from = target_clock(target), clocks = by_clock ? motion->count : CLOCK_NEVER;
    ForwardScan progress = {debugger, motion->count, clocks == CLOCK_NEVER};
    if (motion->count) {
        begin_or_continue_sequence(debugger, motion);
        debugger->motion = *motion;
        debugger->hit = (ScanHit){0};
        debugger->stepping = motion->count != CLOCK_NEVER;
        session_drive(debugger->session, clocks, scan_forwards, &progress);
        debugger->stepping = false;
        if (!by_clock)
            debugger->origins[debugger->origin_count - 1].reached = target_clock(target);
    } else {
        debugger->motion = (Motion){0};
        debugger->hit = (ScanHit){0};
    }
    debugger->in_sequence = motion->count;
    bool done = by_clock ? target_clock(target) - from == clocks : !progress.left;
    debugger_arrive(debugger, debugger->hit.breakpoint ? ARRIVAL_BREAKPOINT
                              : done                   ? ARRIVAL_DONE
                                                       : cut_short(debugger));
}

void debugger_return_to(Debugger *debugger, Clock clock)
{
    Clock now = target_clock(debugger_target(debugger));
    debugger->in_sequence = false;
    while (debugger->origin_count && debugger->origins[debugger->origin_count - 1].clock >= clock)
        debugger->origin_count--;
    if (clock == now)
        return;
    session_goes_back(debugger->session, now - clock);
    timeline_revisit(&debugger->timeline, clock);
}

/* As far as the target has been before, there are snapshots to skip to. */
static void go_forwards(Debugger *debugger, Clock clock)
{
    Clock now = target_clock(debugger_target(debugger));
    Clock known = MAX(MIN(clock, debugger->timeline.frontier), now);
    if (known > now && session_going(debugger->session)) {
        debugger->session->elapsed += known - now;
        timeline_revisit(&debugger->timeline, known);
    }
    session_run(debugger->session, clock - known);
}

void debugger_go_to(Debugger *debugger, Clock clock)
{
    Target *target = debugger_target(debugger);
    Clock now = target_clock(target), start = timeline_start(&debugger->timeline);
    debugger->motion = (Motion){0};
    debugger->hit = (ScanHit){0};
    debugger->in_sequence = false;
    if (clock < now)
        debugger_return_to(debugger, MAX(clock, start));
    else
        go_forwards(debugger, clock);
    debugger_arrive(debugger, target_clock(target) == clock ? ARRIVAL_DONE
                              : clock < start               ? ARRIVAL_START
                                                            : cut_short(debugger));
}

unsigned debugger_stall_place(Debugger *debugger)
{
    bool at_stall = debugger->motion.unit == UNIT_STALL && debugger->hit.counts &&
                    debugger->hit.clock == target_clock(debugger_target(debugger));
    return at_stall ? debugger->hit.place : PLACE_ANY;
}
