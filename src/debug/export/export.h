/* Files for other people's viewers. Each is written from a tap's spans, as they come. */
#pragma once

#include "debug/profile/account.h"
#include "debug/profile/tap.h"
#include "trace/output.h"

typedef struct Export Export;

typedef struct ExportFormat {
    size_t bytes; /* of a struct that begins with the Export, and begins zeroed */
    void (*begin)(Export *export, const Span *first);
    void (*hear)(Export *export, const Span *span);
    void (*end)(Export *export);
    void (*frame_ended)(Export *export, const Account *frame); /* may be NULL */
    uint32_t awaits; /* its length counts from the first of these Span.events; 0 for none */
} ExportFormat;

struct Export {
    const ExportFormat *format;
    OutputFile file;
    const Target *target;
    Clock length; /* that it may cover */
    Clock began, now;
    bool has_begun, has_content;
    bool was_cut; /* it leaves out the end of the run, or some of the detail there */
};

extern const ExportFormat konata_cpu_format, konata_pixels_format, perfetto_format, vcd_format;

Export *export_open(const ExportFormat *format, const char *path, const Target *target,
                    Clock length, Error *error);
SpanListener export_listener(Export *export);

/* Unless `keep`, a file of that name stays as it was. Takes NULL too. */
bool export_close(Export *export, bool keep, Error *error);

#define PUT(export, ...) trace_output_printf(&(export)->file, __VA_ARGS__)
