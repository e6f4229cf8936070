/* A command's JSON report. */
#pragma once

#include <jansson.h>

#include "base/counters.h"
#include "base/error.h"

/* A report is a JSON object. Dots in a name make nested objects: "cpu.clocks.fetch". */
void report_put(json_t *report, const char *name, json_t *value); /* takes the value over */
void report_put_number(json_t *report, const char *name, uint64_t value);
void report_put_crc(json_t *report, const char *name, uint32_t crc);

/* Either of those, for a column of replay_counters(). */
void report_put_column(void *report, const char *name, uint64_t value);

/* Hands a block's counters to report_put_number(). */
Counters report_counters(json_t *report);

/* As page_write(). */
bool report_write(const json_t *report, const char *path, Error *error);
