#include "debug/export/export.h"

#include <stdlib.h>

#include "base/alloc.h"

Export *export_open(const ExportFormat *format, const char *path, const Target *target,
                    Clock length, Error *error)
{
    Export *export = alloc_zeroed(format->bytes);
    *export = (Export){.format = format, .target = target, .length = length};
    if ((export->file = trace_output_open(path, error)))
        return export;
    free(export);
    return NULL;
}

static void on_span(void *user, const ProfileSpan *span)
{
    Export *export = user;
    if (!export->has_begun) {
        export->has_begun = true;
        export->format->begin(export, span);
    }
    if (!export->has_content) {
        export->began = export->now = span->clock;
        export->has_content =
            !export->format->start_events || span->events & export->format->start_events;
        if (!export->has_content)
            return;
    }
    Clock left = export->length - (export->now - export->began);
    export->was_cut |= span->clocks > left;
    if (!left)
        return;
    ProfileSpan cut = *span;
    cut.clocks = (uint32_t)MIN(span->clocks, left);
    export->format->on_span(export, &cut);
    export->now += cut.clocks;
}

static bool on_cpu_clock(void *user, const CpuClock *clock)
{
    Export *export = user;
    export->format->on_cpu_clock(export, clock);
    return !export->was_cut;
}

SpanListener export_listener(Export *export)
{
    return (SpanListener){export, on_span, export->format->on_cpu_clock ? on_cpu_clock : NULL};
}

bool export_close(Export *export, bool keep, Error *error)
{
    if (!export)
        return true;
    if (export->has_begun)
        export->format->end(export);
    bool ok = trace_output_close(export->file, keep, error);
    free(export);
    return ok;
}
