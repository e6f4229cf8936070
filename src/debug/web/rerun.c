#include "debug/web/rerun.h"

Clock rerun_horizon(Debugger *debugger)
{
    const Target *target = debugger_target(debugger);
    return target->machine ? target_clock(target) : LONGEST_TIME;
}

Rerun rerun_begin(Debugger *debugger, Clock from, Clock until, Clock lead)
{
    Clock start = timeline_start(&debugger->timeline), horizon = rerun_horizon(debugger);
    from = MIN(MAX(from, start), horizon);
    Target *twin = timeline_twin_at(&debugger->timeline, from - MIN(lead, from - start));
    return (Rerun){debugger, twin, from, .until = MIN(MAX(until, from), horizon)};
}

bool rerun_slice(Rerun *rerun, Clock clocks)
{
    Clock now = target_clock(rerun->twin);
    if (now >= rerun->until || rerun->ended || !debugger_poll_host(rerun->debugger))
        return false;
    rerun->ended = !target_run(rerun->twin, MIN(now + clocks, rerun->until));
    timeline_keep(&rerun->debugger->timeline, rerun->twin);
    return true;
}

void rerun_spans(Rerun *rerun, SpanListener listener, bool (*go_on)(void *user))
{
    SpanCollector *collector = profile_collector_open(rerun->twin);
    profile_collector_add_listener(collector, listener);
    while ((!go_on || go_on(listener.user)) &&
           rerun_slice(rerun, profile_collector_slice(collector)))
        profile_collector_deliver(collector);
    profile_collector_close(collector);
}
