/* The access to the card that a record of a trace stands for. */
#pragma once

#include "trace/format.h"

/* One dword of the window. */
typedef struct HostAccess {
    uint32_t offset, data;
    uint8_t lanes;
    bool is_read;
} HostAccess;

/* False for a record that is no access, such as a marker. */
bool trace_record_access(const TraceRecord *record, HostAccess *access);

/* The init registers skip the FIFO, so a driver waits for an idle card before it writes one. */
static inline bool trace_access_needs_idle(const HostAccess *access)
{
    return !access->is_read && host_register_is_init(host_register(access->offset));
}
