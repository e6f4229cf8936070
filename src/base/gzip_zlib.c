#include <stdlib.h>
#include <zlib.h>

#include "base/alloc.h"
#include "base/gzip.h"

enum { WITH_GZIP_HEADER = 16 };

struct Inflater {
    z_stream stream;
};

uint32_t gzip_crc(uint32_t crc, const void *data, size_t size)
{
    return (uint32_t)crc32_z(crc, data, size);
}

/* Without memory the stream stays unusable, and inflate() refuses it. */
Inflater *inflater_create(void)
{
    Inflater *inflater = alloc_zeroed(sizeof *inflater);
    inflateInit2(&inflater->stream, MAX_WBITS + WITH_GZIP_HEADER);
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
