#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/gzip.h"

struct Inflater {
    struct inflate_state state;
};

uint32_t gzip_crc(uint32_t crc, const void *data, size_t size)
{
    return crc32_gzip_refl(crc, data, size);
}

Inflater *inflater_create(ZipWrapper wrapper)
{
    Inflater *inflater = alloc_zeroed(sizeof *inflater);
    isal_inflate_init(&inflater->state);
    inflater->state.crc_flag = wrapper == WRAPPER_GZIP ? ISAL_GZIP : ISAL_ZLIB;
    return inflater;
}

void inflater_destroy(Inflater *inflater)
{
    free(inflater);
}

InflateResult inflater_run(Inflater *inflater, ByteRange *in, ByteRange *out)
{
    struct inflate_state *state = &inflater->state;
    state->next_in = in->next;
    state->avail_in = in->left;
    state->next_out = out->next;
    state->avail_out = out->left;
    int result = isal_inflate(state);
    *in = (ByteRange){state->next_in, state->avail_in};
    *out = (ByteRange){state->next_out, state->avail_out};
    return result < 0                                ? INFLATE_DAMAGED
           : state->block_state == ISAL_BLOCK_FINISH ? INFLATE_ENDED
                                                     : INFLATE_GOES_ON;
}

struct Deflater {
    struct isal_zstream stream;
    uint8_t tables[ISAL_DEF_LVL2_DEFAULT];
};

Deflater *deflater_create(ZipWrapper wrapper)
{
    Deflater *deflater = alloc_zeroed(sizeof *deflater);
    isal_deflate_init(&deflater->stream);
    deflater->stream.gzip_flag = wrapper == WRAPPER_GZIP ? IGZIP_GZIP : IGZIP_ZLIB;
    deflater->stream.level = 2;
    deflater->stream.level_buf = deflater->tables;
    deflater->stream.level_buf_size = sizeof deflater->tables;
    return deflater;
}

void deflater_destroy(Deflater *deflater)
{
    free(deflater);
}

bool deflater_run(Deflater *deflater, ByteRange *in, ByteRange *out, bool ends)
{
    struct isal_zstream *stream = &deflater->stream;
    stream->next_in = in->next;
    stream->avail_in = in->left;
    stream->next_out = out->next;
    stream->avail_out = out->left;
    stream->end_of_stream = ends;
    isal_deflate(stream);
    *in = (ByteRange){stream->next_in, stream->avail_in};
    *out = (ByteRange){stream->next_out, stream->avail_out};
    return ends ? stream->internal_state.state == ZSTATE_END : !in->left;
}
