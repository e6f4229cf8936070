/*
 * The renderer's one port to the DDR (sst1_device.sv, fbi/sst1_fbi.sv), which takes one request a
 * clock. The FBI and the TMU take turns when both ask. Within the FBI the priority is fixed, but a
 * request that memory refuses stays selected.
 */
#pragma once

#include "sst/fbi/fbi.h"
#include "sst/scanout.h"

/* The RTL's request tags. A fill's has its slot in the low bits. */
enum {
    TAG_PIXEL_WRITE = 0x01,
    TAG_LFB_READ = 0x10,
    TAG_SERIAL_AUX = 0x20,
    TAG_SERIAL_COLOR = 0x21,
    TAG_COLOR_FILL = 0x40,
    TAG_AUX_FILL = 0x50,
    TAG_UPLOAD = 0x80,
    TAG_TEXTURE_FILL = 0x90,
    TAG_SLOT_MASK = MAX_FILLS - 1,
};

/* The FBI's requesters. Saved states hold these numbers. */
typedef enum {
    CLIENT_NONE,
    CLIENT_COLOR_WRITE,
    CLIENT_AUX_WRITE,
    CLIENT_AUX_FILL,
    CLIENT_COLOR_FILL,
    CLIENT_SERIAL_READ,
    FBI_CLIENTS
} FbiClient;

typedef struct ArbiterPorts {
    WriteCombiner *combiners; /* this and the next are indexed by BufferKind */
    ReadCache *caches;
    SerialPath *serial;
    Tmu *tmu;
    Ddr *ddr;
    Scanout *scanout; /* its requests in a clock reach the DDR first */
    uint8_t *memory;  /* the DDR model has the timing, and this has the data */
} ArbiterPorts;

typedef struct Arbiter {
    ArbiterPorts ports;
    FbiClient held; /* selected, but not yet accepted by memory */
    bool tmu_went_last;
    uint32_t beats_copied; /* of the burst under way */
    uint64_t serial_reads[BUFFER_KINDS], reads_done, beats, bytes_written;
    uint64_t tmu_wait_clk, fbi_wait_clk;
} Arbiter;

void arbiter_serialize(Arbiter *arbiter, State *state);

/*
 * The arbiter's three steps in a clock. The first returns the tag of the read whose last beat
 * arrives, or 0. The second sends at most one of the requests that were waiting when the clock
 * began. The third hands the line to its cache, which can use it from the next clock on.
 */
unsigned arbiter_receive(Arbiter *arbiter, SstTick *tick);
void arbiter_send(Arbiter *arbiter, SstTick *tick);
void arbiter_deliver(Arbiter *arbiter, unsigned tag);

/* The part of arbiter_receive() that follows the DDR's. */
void arbiter_end_burst(Arbiter *arbiter, Clock now, const DdrRead *read);

/* arbiter_send() for a fast path that knows that only this unit asks, and the DDR has room. */
void arbiter_send_uncontested(Arbiter *arbiter, Clock now, WriteCombiner *combiner);
void arbiter_send_texture_uncontested(Arbiter *arbiter, Clock now, FillSlots *fills);

bool arbiter_has_requests(const Arbiter *arbiter);

/* The cache's slots that a tag belongs to, or NULL if it is not a fill's. */
FillSlots *arbiter_fills(const Arbiter *arbiter, unsigned tag);

static inline unsigned tag_kind(unsigned tag)
{
    return tag & ~TAG_SLOT_MASK;
}

/* For the tag of a read cache's fill. */
static inline BufferKind tag_buffer(unsigned tag)
{
    return tag_kind(tag) == TAG_AUX_FILL ? BUFFER_AUX : BUFFER_COLOR;
}
