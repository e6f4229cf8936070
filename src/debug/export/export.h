/* Files for external viewers. Each is streamed from a collector's spans. */
#pragma once

#include "debug/profile/collector.h"
#include "debug/profile/hotspots.h"
#include "trace/output.h"

typedef struct Export Export;

typedef struct ExportFormat {
    size_t bytes; /* the size of the format's struct, whose first member is the Export */
    void (*begin)(Export *export, const ProfileSpan *first);
    void (*on_span)(Export *export, const ProfileSpan *span);
    void (*end)(Export *export);
    void (*frame_ended)(Export *export, const ProfileFrame *frame); /* may be NULL */
    void (*routine_ended)(Export *export, const CodeSite *routine, Clock began,
                          Clock ended);                          /* too */
    void (*on_cpu_clock)(Export *export, const CpuClock *clock); /* too; ahead of the spans */
    uint32_t start_events; /* its length counts from the first of these events; 0 for none */
} ExportFormat;

struct Export {
    const ExportFormat *format;
    OutputFile *file;
    const Target *target;
    Clock length; /* the most clocks that the file may cover */
    Clock began, now;
    bool has_begun, has_content;
    bool was_cut; /* it leaves out the end of the run, or some of the detail there */
};

extern const ExportFormat export_konata_cpu, export_konata_pixels, export_perfetto, export_vcd;

Export *export_open(const ExportFormat *format, const char *path, const Target *target,
                    Clock length, Error *error);
SpanListener export_listener(Export *export);

/* Unless `keep`, a file of that name stays as it was. Takes NULL too. */
bool export_close(Export *export, bool keep, Error *error);

#define PUT(export, ...) trace_output_printf((export)->file, __VA_ARGS__)
