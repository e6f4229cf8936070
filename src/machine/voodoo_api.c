/* z486xl/voodoo.h. It lies here because src/sst knows nothing of a Config. */
#include "z486xl/voodoo.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "machine/config.h"

enum { DWORD_OFFSET_MASK = 0xFFFFFC };

struct Z486xlVoodoo {
    Log log;
    Ddr ddr;
    Sst *sst;
    Clock now;
    uint32_t read_offset; /* of the read that is open */
};

Z486xlVoodoo *z486xl_voodoo_create(const Z486xlConfig *config, Z486xlError *error)
{
    if (!config_check(config, error))
        return NULL;
    SstConfig sst_config = config_for_sst(config, SST_ON_BENCH);
    Z486xlVoodoo *voodoo = alloc_zeroed(sizeof *voodoo);
    voodoo->log = config_log(config);
    ddr_init(&voodoo->ddr, &sst_config.ddr);
    voodoo->sst = sst_create(&sst_config, &voodoo->ddr, &voodoo->log);
    sst_set_init_enable(voodoo->sst, 0, 1);
    return voodoo;
}

void z486xl_voodoo_destroy(Z486xlVoodoo *voodoo)
{
    if (voodoo)
        sst_destroy(voodoo->sst);
    free(voodoo);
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
