/* Chrome's trace event JSON, which Perfetto opens. Its times are in microseconds. */
#include <inttypes.h>

#include "debug/export/export.h"
#include "trace/format.h"

/* Past MOST_EVENTS, about 100 MB, only frames are written. */
enum {
    MOST_EVENTS = 1000000,
    SHORTEST_WAIT_CLK = 100,
    SHORTEST_CALL_CLK = 1000,
    SAMPLE_CLK = CLOCKS_PER_MS
};

typedef enum {
    TRACK_FRAMES = 1,
    TRACK_CPU,
    TRACK_VOODOO,
    TRACK_SWAP,
    TRACK_ROUTINES,
    TRACKS
} PerfettoTrack;

typedef struct PerfettoSlice {
    const char *name; /* NULL while there is none */
    Clock began;
} PerfettoSlice;

typedef struct Perfetto {
    Export export;
    uint64_t events;
    PerfettoSlice slices[TRACKS];

    /* Of the Voodoo's slice. */
    uint64_t triangle, pixels;
    Clock causes[CAUSES];

    Clock sample_began, shares[SHARES];
} Perfetto;

static Phrase microseconds(Clock clocks)
{
    return phrase("%" PRIu64 ".%02" PRIu64, clocks / CLOCKS_PER_US, clocks % CLOCKS_PER_US);
}

/* Leaves the event open inside its "args". */
static void start_event(Perfetto *trace, char phase, PerfettoTrack track, const char *name,
                        Clock began, Clock ended)
{
    PUT(&trace->export, ",\n{\"ph\":\"%c\",\"pid\":1,\"tid\":%d,\"name\":\"%s\",\"ts\":%s", phase,
        track, name, microseconds(began).text);
    if (phase == 'X')
        PUT(&trace->export, ",\"dur\":%s", microseconds(ended - began).text);
    PUT(&trace->export, ",\"args\":{");
    trace->events++;
}

static void begin(Export *export, const ProfileSpan *first)
{
    static const char *const names[TRACKS] = {"",       "Frames", "CPU waits",
                                              "Voodoo", "Swap",   "Routines"};
    Perfetto *trace = (Perfetto *)export;
    trace->sample_began = first->clock;
    PUT(export,
        "{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n"
        "{\"ph\":\"M\",\"pid\":1,\"name\":\"process_name\",\"args\":{\"name\":\"z486xl\"}}");
    for (PerfettoTrack track = TRACK_FRAMES; track < TRACKS; track++) {
        if ((track == TRACK_CPU || track == TRACK_ROUTINES) && !first->cpu)
            continue;
        start_event(trace, 'M', track, "thread_name", 0, 0);
        PUT(export, "\"name\":\"%s\"}}", names[track]);
    }
}

static void end_slice(Perfetto *trace, PerfettoTrack track, Clock clock)
{
    PerfettoSlice slice = trace->slices[track];
    trace->slices[track].name = NULL;
    if (!slice.name || (track == TRACK_CPU && clock - slice.began < SHORTEST_WAIT_CLK))
        return;
    start_event(trace, 'X', track, slice.name, slice.began, clock);
    PUT(&trace->export, "\"clocks\":%" PRIu64, clock - slice.began);
    if (track == TRACK_VOODOO && trace->triangle)
        PUT(&trace->export, ",\"number\":%" PRIu64 ",\"pixels\":%" PRIu64, trace->triangle,
            trace->pixels);
    for (VoodooCause cause = 0; track == TRACK_VOODOO && cause < CAUSES; cause++)
        if (cause_is_busy(cause) && trace->causes[cause])
            PUT(&trace->export, ",\"%s\":%" PRIu64, sst_cause_name(cause), trace->causes[cause]);
    PUT(&trace->export, "}}");
}

static void hold_slice(Perfetto *trace, PerfettoTrack track, Clock clock, const char *name)
{
    if (name == trace->slices[track].name)
        return;
    end_slice(trace, track, clock);
    trace->slices[track] = (PerfettoSlice){name, clock};
}

static void follow_commands(Perfetto *trace, const ProfileSpan *span)
{
    if (span_has_event(span, SST_EVENT_END))
        end_slice(trace, TRACK_VOODOO, span->clock);
    bool is_triangle = profile_span_starts_triangle(span);
    if (is_triangle ||
        (span_has_event(span, SST_EVENT_COMMAND) && span->voodoo->command == HOST_FASTFILL_CMD)) {
        hold_slice(trace, TRACK_VOODOO, span->clock, is_triangle ? "triangle" : "fastfill");
        trace->triangle = is_triangle ? span->voodoo->interval.triangles : 0;
        trace->pixels = 0;
        memset(trace->causes, 0, sizeof trace->causes);
    }
    trace->pixels += span_has_event(span, SST_EVENT_ISSUE);
    trace->causes[span->cause] += span->clocks;
}

static void end_sample(Perfetto *trace, Clock clock)
{
    start_event(trace, 'C', TRACK_FRAMES, "% of time", trace->sample_began, clock);
    for (ProfileShare share = 0; share < SHARES; share++)
        PUT(&trace->export, "%s\"%s\":%.1f", share ? "," : "", profile_share_name(share),
            percent_of(trace->shares[share], clock - trace->sample_began));
    PUT(&trace->export, "}}");
    memset(trace->shares, 0, sizeof trace->shares);
    trace->sample_began = clock;
}

static void on_span(Export *export, const ProfileSpan *span)
{
    Perfetto *trace = (Perfetto *)export;
    export->was_cut = trace->events >= MOST_EVENTS;
    if (export->was_cut)
        return;
    if (span->clock - trace->sample_began >= SAMPLE_CLK)
        end_sample(trace, span->clock);
    trace->shares[span->share] += span->clocks;
    follow_commands(trace, span);
    hold_slice(trace, TRACK_SWAP, span->clock,
               span->voodoo->interval.swap_pending ? "swap_pending" : NULL);
    if (span->cpu)
        hold_slice(trace, TRACK_CPU, span->clock,
                   span->polling                       ? "polling"
                   : reason_is_wait(span->cpu->reason) ? cpu_reason_name(span->cpu->reason)
                                                       : NULL);
}

static void frame_ended(Export *export, const ProfileFrame *frame)
{
    const ProfileCounts *sums = &frame->sums;
    ProfileVerdict verdict = profile_verdict(sums, export->target->machine);
    start_event((Perfetto *)export, 'X', TRACK_FRAMES, profile_bottleneck_name(verdict.bottleneck),
                frame->clock, frame->clock + sums->clocks);
    PUT(export, "\"frame\":%" PRIu64 ",\"triangles\":%" PRIu64 ",\"verdict\":\"%s\"}}",
        frame->frame, sums->triangles, verdict.sentence.text);
}

static void routine_ended(Export *export, const CodeSite *routine, Clock began, Clock ended)
{
    if (export->was_cut || ended < began + SHORTEST_CALL_CLK)
        return;
    /* A name is printable already, so only these two need escapes. */
    Phrase name = profile_site_name(routine);
    char escaped[2 * sizeof name.text], *to = escaped;
    for (const char *from = name.text; *from; *to++ = *from++)
        if (*from == '"' || *from == '\\')
            *to++ = '\\';
    *to = 0;
    start_event((Perfetto *)export, 'X', TRACK_ROUTINES, escaped, began, ended);
    PUT(export, "\"address\":\"%s\"}}", profile_site_address(routine).text);
}

static void end(Export *export)
{
    Perfetto *trace = (Perfetto *)export;
    for (PerfettoTrack track = TRACK_FRAMES; track < TRACKS && !export->was_cut; track++)
        end_slice(trace, track, export->now);
    if (!export->was_cut && export->now > trace->sample_began)
        end_sample(trace, export->now);
    PUT(export, "\n]}\n");
}

const ExportFormat export_perfetto = {.bytes = sizeof(Perfetto),
                                      .begin = begin,
                                      .on_span = on_span,
                                      .end = end,
                                      .frame_ended = frame_ended,
                                      .routine_ended = routine_ended};
