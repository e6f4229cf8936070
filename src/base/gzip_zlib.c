#include <stdlib.h>
#include <zlib.h>

#include "base/alloc.h"
#include "base/gzip.h"

struct Inflater {
    z_stream stream;
};

uint32_t gzip_crc(uint32_t crc, const void *data, size_t size)
{
    return (uint32_t)crc32_z(crc, data, size);
}

static int window_bits(ZipWrapper wrapper)
{
    enum { WITH_GZIP_HEADER = 16 };
    return MAX_WBITS + (wrapper == WRAPPER_GZIP ? WITH_GZIP_HEADER : 0);
}

/* Without memory the stream stays unusable, and inflate() refuses it. */
Inflater *inflater_create(ZipWrapper wrapper)
{
    Inflater *inflater = alloc_zeroed(sizeof *inflater);
    inflateInit2(&inflater->stream, window_bits(wrapper));
    return inflater;
}

void inflater_destroy(Inflater *inflater)
{
    if (inflater)
        inflateEnd(&inflater->stream);
    free(inflater);
}

InflateResult inflater_run(Inflater *inflater, ByteRange *in, ByteRange *out)
{
    z_stream *stream = &inflater->stream;
    stream->next_in = in->next;
    stream->avail_in = in->left;
    stream->next_out = out->next;
    stream->avail_out = out->left;
    int result = inflate(stream, Z_NO_FLUSH);
    *in = (ByteRange){stream->next_in, stream->avail_in};
    *out = (ByteRange){stream->next_out, stream->avail_out};
    return result == Z_STREAM_END                    ? INFLATE_ENDED
           : result == Z_OK || result == Z_BUF_ERROR ? INFLATE_GOES_ON
                                                     : INFLATE_DAMAGED;
}

struct Deflater {
    z_stream stream;
};

static void *allocate(UNUSED void *user, unsigned count, unsigned size)
{
    return alloc_zeroed((size_t)count * size);
}

static void release(UNUSED void *user, void *block)
{
    free(block);
}

Deflater *deflater_create(ZipWrapper wrapper)
{
    enum { USUAL_MEMORY_LEVEL = 8 };
    Deflater *deflater = alloc_zeroed(sizeof *deflater);
    deflater->stream = (z_stream){.zalloc = allocate, .zfree = release};
    deflateInit2(&deflater->stream, Z_BEST_SPEED, Z_DEFLATED, window_bits(wrapper),
                 USUAL_MEMORY_LEVEL, Z_DEFAULT_STRATEGY);
    return deflater;
}

void deflater_destroy(Deflater *deflater)
{
    if (deflater)
        deflateEnd(&deflater->stream);
    free(deflater);
}

bool deflater_run(Deflater *deflater, ByteRange *in, ByteRange *out, bool ends)
{
    z_stream *stream = &deflater->stream;
    stream->next_in = in->next;
    stream->avail_in = in->left;
    stream->next_out = out->next;
    stream->avail_out = out->left;
    int result = deflate(stream, ends ? Z_FINISH : Z_NO_FLUSH);
    *in = (ByteRange){stream->next_in, stream->avail_in};
    *out = (ByteRange){stream->next_out, stream->avail_out};
    return ends ? result == Z_STREAM_END : !in->left;
}
