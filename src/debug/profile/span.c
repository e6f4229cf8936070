#include "debug/profile/span.h"

#include "trace/format.h"

/* Two reads further apart than this have real work between them. */
enum { LONGEST_POLL_CLK = 500, NOT_A_POLL = -1, VGA_STATUS_MONO = 0x3BA, VGA_STATUS = 0x3DA };

bool profile_span_starts_triangle(const ProfileSpan *span)
{
    return span_has_event(span, SST_EVENT_COMMAND) &&
           host_register_is_triangle(span->voodoo->command);
}

/* The walker is idle. */
static unsigned cause_between_commands(const SstInterval *interval, uint32_t events)
{
    const uint8_t *reasons = interval->reasons;
    SstReason fifo = reasons[SST_STAGE_FIFO], command = reasons[SST_STAGE_COMMAND];
    if (reasons[SST_STAGE_MEMORY] == SST_WRITE_BACKPRESSURE)
        return SST_WRITE_BACKPRESSURE;
    if (bit(events, SST_EVENT_WRITE))
        return CAUSE_UPLOAD;
    if (fifo == SST_WRITE_DRAIN || command == SST_WRITE_DRAIN)
        return SST_WRITE_DRAIN;
    if (fifo == SST_PIPELINE_BUSY || command == SST_PIPELINE_BUSY ||
        (reasons[SST_STAGE_HOST] == SST_PIPELINE_BUSY && !interval->swap_pending))
        return SST_PIPELINE_BUSY;
    if (interval->swap_pending)
        return SST_SWAP_PENDING;
    return fifo != SST_IDLE || command != SST_IDLE ? CAUSE_HOST_WRITES : SST_IDLE;
}

/* The walker waits for pixels in flight. The last stage that is stalled holds up the others. */
static SstReason cause_downstream(const uint8_t *reasons)
{
    static const SstStage stages[] = {SST_STAGE_RETIRE, SST_STAGE_JOIN, SST_STAGE_ISSUE};
    for (size_t i = 0; i < COUNT_OF(stages); i++)
        if (sst_is_stall(reasons[stages[i]]))
            return reasons[stages[i]];
    return reasons[SST_STAGE_WALKER];
}

VoodooCause profile_cause_of(const SstInterval *interval, uint32_t events)
{
    const uint8_t *reasons = interval->reasons;
    switch (reasons[SST_STAGE_WALKER]) {
    case SST_IDLE: return cause_between_commands(interval, events);
    case SST_WORKING:
    case SST_LATENCY: return sst_cause_of_work(interval->work, bit(events, SST_EVENT_ISSUE));
    case SST_NO_CREDIT:
    case SST_ISSUE_FULL:
    case SST_PIXEL_DRAIN: return (VoodooCause)cause_downstream(reasons);
    default: return reasons[SST_STAGE_WALKER];
    }
}

const char *profile_share_name(ProfileShare share)
{
    static const char *const names[SHARES] = {"cpu_only", "both_busy", "voodoo_only",
                                              "retrace_wait", "idle"};
    return names[share];
}

/* After the same read twice, the loop is taken to go on until the next one is overdue. */
static void note_access(PollDetector *poll, Clock clock, uint32_t what)
{
    Clock gap = clock - poll->read_at;
    bool repeats = what != (uint32_t)NOT_A_POLL && what == poll->what && gap <= LONGEST_POLL_CLK;
    *poll = (PollDetector){what, clock, repeats ? clock + 2 * gap : 0};
}

static void note_polls(const ProfileSpan *span, PollDetectors *polls)
{
    const VoodooSpan *voodoo = span->voodoo;
    int port = span->cpu->port;
    if (span_has_event(span, SST_EVENT_HOST))
        note_access(&polls->voodoo, span->clock,
                    voodoo->host_reads && voodoo->offset < WINDOW_LFB ? voodoo->offset
                                                                      : (uint32_t)NOT_A_POLL);
    if (span->step_begins && port != CPU_NO_PORT)
        note_access(&polls->vga, span->clock,
                    (uint32_t)(port == VGA_STATUS || port == VGA_STATUS_MONO ? port : NOT_A_POLL));
}

static ProfileShare share_of(const ProfileSpan *span)
{
    bool busy = cause_is_busy(span->cause), swaps = span->voodoo->interval.swap_pending;
    if (!span->cpu)
        return busy ? SHARE_VOODOO_ONLY : swaps ? SHARE_RETRACE_WAIT : SHARE_CPU_ONLY;
    CpuReason reason = span->cpu->reason;
    if (!reason_is_wait(reason) && !span->polling)
        return busy ? SHARE_BOTH_BUSY : SHARE_CPU_ONLY;
    if (busy || span->cause == CAUSE_HOST_WRITES)
        return SHARE_VOODOO_ONLY;
    /* A program polls an idle card only to wait for the retrace. */
    if (swaps || span->polling)
        return SHARE_RETRACE_WAIT;
    return reason == REASON_HALTED ? SHARE_IDLE : SHARE_CPU_ONLY;
}

void profile_span_classify(ProfileSpan *span, PollDetectors *polls)
{
    if (span->cpu) {
        note_polls(span, polls);
        span->polling = span->clock < MAX(polls->voodoo.until, polls->vga.until);
    }
    span->share = share_of(span);
}
