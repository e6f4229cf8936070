#include "app/report.h"

#include <stdio.h>
#include <stdlib.h>

#include "app/page.h"
#include "base/alloc.h"
#include "trace/table.h"

void report_put(json_t *report, const char *name, json_t *value)
{
    char *path = alloc_string(name), *key = path;
    for (char *dot; (dot = strchr(key, '.')); key = dot + 1) {
        *dot = 0;
        if (!json_is_object(json_object_get(report, key)))
            json_object_set_new(report, key, json_object());
        report = json_object_get(report, key);
    }
    json_object_set_new(report, key, value);
    free(path);
}

void report_put_number(json_t *report, const char *name, uint64_t value)
{
    report_put(report, name, json_integer((json_int_t)value));
}

void report_put_crc(json_t *report, const char *name, uint32_t crc)
{
    report_put(report, name, json_sprintf("%08x", crc));
}

static void put_counter(void *report, const char *name, uint64_t value)
{
    report_put_number(report, name, value);
}

void report_put_column(void *report, const char *name, uint64_t value)
{
    if (table_is_crc(name))
        report_put_crc(report, name, (uint32_t)value);
    else
        report_put_number(report, name, value);
}

Counters report_counters(json_t *report)
{
    return (Counters){put_counter, report};
}

static void put_json(const void *report, FILE *to)
{
    json_dumpf(report, to, JSON_INDENT(2));
    fputc('\n', to);
}

bool report_write(const json_t *report, const char *path, Error *error)
{
    return page_write(path, put_json, report, error);
}
