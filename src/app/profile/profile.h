/* `z486xl profile`: command.c runs it, and the other files format the results. */
#pragma once

#include <jansson.h>

#include "debug/profile/profiler.h"

typedef struct ProfileResults {
    const Profiler *profiler;
    const Config *config;
    const char *name; /* printable */
    Clock origin;     /* the clock at which the run began, which --from counts from */
} ProfileResults;

void profile_print_frame(const ProfileResults *results, const ProfileFrame *frame, FILE *to);
void profile_print_summary(const ProfileResults *results, FILE *to);

json_t *profile_as_json(const ProfileResults *results);

/* Two PageWriters, for a profile that has a CPU. */
void profile_write_callgrind(const void *content, FILE *to);
void profile_write_folded(const void *content, FILE *to);

/* A PageWriter: page.html, with that JSON, the heat maps and the picture in it. */
void profile_write_page(const void *content, FILE *to);
