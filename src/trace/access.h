/* The access to the card that a record of a trace stands for. */
#pragma once

#include "trace/format.h"

/* One dword of the window. */
typedef struct HostAccess {
    uint32_t offset, data;
    uint8_t lanes;
    bool is_read;
} HostAccess;

typedef struct RecordForm {
    uint32_t region, region_bytes; /* no bytes if the record is not an access */
    bool is_read, is_half;
} RecordForm;

/* False for a record that is no access, such as a marker. */
static ALWAYS_INLINE bool trace_record_access(const TraceRecord *record, HostAccess *access)
{
    static const RecordForm record_forms[] = {
        [RECORD_REGISTER_WRITE_32] = {WINDOW_REGISTERS, 4 << 20, false, false},
        [RECORD_REGISTER_WRITE_16] = {WINDOW_REGISTERS, 4 << 20, false, true},
        [RECORD_LFB_WRITE_32] = {WINDOW_LFB, 4 << 20, false, false},
        [RECORD_LFB_WRITE_16] = {WINDOW_LFB, 4 << 20, false, true},
        [RECORD_TEXTURE_WRITE] = {WINDOW_TEXTURE, 8 << 20, false, false},
        [RECORD_REGISTER_READ_32] = {WINDOW_REGISTERS, 4 << 20, true, false},
        [RECORD_REGISTER_READ_16] = {WINDOW_REGISTERS, 4 << 20, true, true},
        [RECORD_LFB_READ_32] = {WINDOW_LFB, 4 << 20, true, false},
        [RECORD_LFB_READ_16] = {WINDOW_LFB, 4 << 20, true, true},
    };

    if (record->type >= COUNT_OF(record_forms) || !record_forms[record->type].region_bytes)
        return false;
    const RecordForm *form = &record_forms[record->type];
    *access = (HostAccess){.offset = form->region + (record->address & (form->region_bytes - 4)),
                           .data = record->data,
                           .lanes = LANES_ALL,
                           .is_read = form->is_read};
    if (form->is_half) {
        bool high = bit(record->address, 1);
        access->data = bits(record->data, 15, 0) << (high ? 16 : 0);
        access->lanes = high ? LANES_HIGH : LANES_LOW;
    }
    return true;
}

/* The init registers skip the FIFO, so a driver waits for an idle card before it writes one. */
static inline bool trace_access_needs_idle(const HostAccess *access)
{
    return !access->is_read && host_register_is_init(host_register(access->offset));
}
