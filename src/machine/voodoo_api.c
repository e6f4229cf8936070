/* z486xl/voodoo.h. It lies here because src/sst knows nothing of a Config. */
#include "z486xl/voodoo.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "machine/config.h"
#include "trace/card_state.h"
#include "trace/event_log.h"

enum { DWORD_OFFSET_MASK = 0xFFFFFC };

struct Z486xlVoodoo {
    SstConfig config;
    Log log;
    Ddr *ddr;
    Sst *sst;
    Clock now;
    uint32_t read_offset; /* of the read that is open */
    Z486xlEventFn *event;
    void *event_user;
};

static void power_on(Z486xlVoodoo *voodoo)
{
    voodoo->ddr = alloc_zeroed(sizeof *voodoo->ddr);
    ddr_init(voodoo->ddr, &voodoo->config.ddr);
    voodoo->sst = sst_create(&voodoo->config, voodoo->ddr, &voodoo->log);
    voodoo->now = 0;
    sst_set_init_enable(voodoo->sst, 0, 1);
    z486xl_voodoo_observe(voodoo, voodoo->event, voodoo->event_user);
}

static void power_off(const Z486xlVoodoo *voodoo)
{
    sst_destroy(voodoo->sst);
    free(voodoo->ddr);
}

Z486xlVoodoo *z486xl_voodoo_create(const Z486xlConfig *config, Z486xlError *error)
{
    if (!config_check(config, error))
        return NULL;
    Z486xlVoodoo *voodoo = alloc_zeroed(sizeof *voodoo);
    voodoo->config = config_for_sst(config, SST_ON_BENCH);
    voodoo->log = config_log(config);
    power_on(voodoo);
    return voodoo;
}

void z486xl_voodoo_destroy(Z486xlVoodoo *voodoo)
{
    if (voodoo)
        power_off(voodoo);
    free(voodoo);
}

void z486xl_voodoo_reset(Z486xlVoodoo *voodoo)
{
    power_off(voodoo);
    power_on(voodoo);
}

bool z486xl_voodoo_load_state(Z486xlVoodoo *voodoo, const char *path, Z486xlError *error)
{
    Z486xlVoodoo before = *voodoo;
    power_on(voodoo);
    bool ok = card_state_load(path, voodoo->sst, &(uint32_t){0}, error);
    power_off(ok ? &before : voodoo);
    if (!ok)
        *voodoo = before;
    return ok;
}

static void forward_event(void *user, const SstEvent *event)
{
    const Z486xlVoodoo *voodoo = user;
    LoggedEvent logged = {.kind = event->kind};
    sst_event_values(event, logged.values);
    LogLine line = logged_event_text(&logged, '\t');
    const char *values = strchr(line.text, '\t');
    voodoo->event(voodoo->event_user, event->clock, sst_event_name(event->kind),
                  values ? values + 1 : "");
}

void z486xl_voodoo_observe(Z486xlVoodoo *voodoo, Z486xlEventFn *event, void *user)
{
    voodoo->event = event;
    voodoo->event_user = user;
    sst_observe(voodoo->sst, (SstObserver){.user = voodoo, .event = event ? forward_event : NULL});
}

uint64_t z486xl_voodoo_clock(const Z486xlVoodoo *voodoo)
{
    return voodoo->now;
}

bool z486xl_voodoo_busy(const Z486xlVoodoo *voodoo)
{
    return sst_busy(voodoo->sst);
}

Z486xlVoodooReply z486xl_voodoo_tick(Z486xlVoodoo *voodoo, const Z486xlVoodooAccess *access)
{
    Sst *sst = voodoo->sst;
    Clock now = voodoo->now++, next = voodoo->now;
    Z486xlVoodooReply reply = {0};
    if (sst_read_is_open(sst)) {
        reply.answered = sst_read(sst, now, next, voodoo->read_offset, &reply.data) != CLOCK_NEVER;
    } else if (!access) {
        sst_run(sst, next);
    } else if (access->write) {
        reply.accepted = sst_write(sst, now, next, access->offset & DWORD_OFFSET_MASK, access->data,
                                   access->lanes) != CLOCK_NEVER;
    } else {
        /* No read is answered in the clock that accepts it. */
        voodoo->read_offset = access->offset & DWORD_OFFSET_MASK;
        sst_read(sst, now, next, voodoo->read_offset, &reply.data);
        reply.accepted = sst_read_is_open(sst);
    }
    return reply;
}

/* Carries out the clocks up to the one in which the port takes a write or answers a read. */
static uint32_t complete(Z486xlVoodoo *voodoo, const Z486xlVoodooAccess *access)
{
    uint32_t offset = access->offset & DWORD_OFFSET_MASK, answer = 0;
    Clock now = voodoo->now;
    voodoo->now = 1 + (access->write ? sst_write(voodoo->sst, now, CLOCK_NEVER, offset,
                                                 access->data, access->lanes)
                                     : sst_read(voodoo->sst, now, CLOCK_NEVER, offset, &answer));
    return answer;
}

static void drop_open_read(Z486xlVoodoo *voodoo, Clock limit)
{
    while (sst_read_is_open(voodoo->sst) && voodoo->now < limit)
        z486xl_voodoo_tick(voodoo, NULL);
}

uint32_t z486xl_voodoo_access(Z486xlVoodoo *voodoo, const Z486xlVoodooAccess *access)
{
    drop_open_read(voodoo, CLOCK_NEVER);
    return complete(voodoo, access);
}

void z486xl_voodoo_run(Z486xlVoodoo *voodoo, uint64_t clocks)
{
    Clock until = voodoo->now + MIN(clocks, LONGEST_TIME - voodoo->now);
    drop_open_read(voodoo, until);
    sst_run(voodoo->sst, voodoo->now = until);
}

void z486xl_voodoo_run_until_idle(Z486xlVoodoo *voodoo)
{
    drop_open_read(voodoo, CLOCK_NEVER);
    voodoo->now = sst_run_until_idle(voodoo->sst, voodoo->now, CLOCK_NEVER);
}

static bool check_range(Z486xlMemory memory, uint32_t offset, size_t size, Error *error)
{
    size_t bytes = memory == Z486XL_MEMORY_TEXTURE ? SST_TMU_BYTES : SST_FBI_BYTES;
    return (offset <= bytes && size <= bytes - offset) ||
           error_set(error, "%zu bytes at 0x%X reach past the memory's 8 MiB", size, offset);
}

bool z486xl_voodoo_read_memory(Z486xlVoodoo *voodoo, Z486xlMemory memory, uint32_t offset,
                               void *data, size_t size, Z486xlError *error)
{
    if (!check_range(memory, offset, size, error))
        return false;
    const uint8_t *bytes =
        memory == Z486XL_MEMORY_TEXTURE ? sst_tmu_memory(voodoo->sst) : sst_fbi_memory(voodoo->sst);
    if (size)
        memcpy(data, bytes + offset, size);
    return true;
}

/* The card is busy for some clocks after a reset, but has nothing to draw then. */
bool z486xl_voodoo_write_memory(Z486xlVoodoo *voodoo, Z486xlMemory memory, uint32_t offset,
                                const void *data, size_t size, Z486xlError *error)
{
    if (voodoo->now && sst_busy(voodoo->sst))
        return error_set(error, "the Voodoo is busy; run it until it is idle first");
    if (!check_range(memory, offset, size, error))
        return false;
    sst_write_memory(voodoo->sst, offset + (memory == Z486XL_MEMORY_TEXTURE ? SST_FBI_BYTES : 0),
                     data, size);
    return true;
}

Z486xlPixels z486xl_voodoo_buffer(Z486xlVoodoo *voodoo, Z486xlBuffer buffer)
{
    SstLayout layout = sst_layout(voodoo->sst);
    size_t index = buffer == Z486XL_BUFFER_AUX    ? layout.aux
                   : buffer == Z486XL_BUFFER_BACK ? layout.back
                                                  : layout.displayed;
    const void *pixels = sst_fbi_memory(voodoo->sst) + index * layout.buffer_bytes;
    return (Z486xlPixels){layout.width, layout.height, layout.row_bytes / sizeof(uint16_t), pixels};
}

void z486xl_voodoo_counters(Z486xlVoodoo *voodoo, Z486xlCounterFn *counter, void *user)
{
    sst_counters(voodoo->sst, &(Counters){counter, user});
}
