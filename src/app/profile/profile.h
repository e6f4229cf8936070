/* `z486xl profile`: command.c runs it, and text.c and json.c write it up. */
#pragma once

#include <jansson.h>

#include "debug/profile/profiler.h"

typedef struct Findings {
    const Profiler *profiler;
    const Config *config;
    const char *name; /* printable */
    Clock origin;     /* the clock at which the run began, which --from counts from */
} Findings;

void print_frame(const Findings *findings, const Account *frame, FILE *to);
void print_summary(const Findings *findings, FILE *to);

json_t *findings_as_json(const Findings *findings);

/* A PageWriter: page.html, with that JSON, the heat maps and the picture in it. */
void write_findings_page(const void *content, FILE *to);
