/*
 * gzip's checksum, compression and decompression. ISA-L does each several times as fast as zlib,
 * but not every host has it.
 */
#pragma once

#include "base/bits.h"

/* Continues a CRC-32, which begins as 0. */
uint32_t gzip_crc(uint32_t crc, const void *data, size_t size);

/* The header and the checksum around the zipped data. */
typedef enum { WRAPPER_GZIP, WRAPPER_ZLIB } ZipWrapper;

/* Unzips one member of a gzip file, and checks its CRC. */
typedef struct Inflater Inflater;

Inflater *inflater_create(ZipWrapper wrapper);
void inflater_destroy(Inflater *inflater);

/* The bytes that are still to be read, or the room that is still to be filled. */
typedef struct ByteRange {
    uint8_t *next;
    uint32_t left;
} ByteRange;

typedef enum { INFLATE_GOES_ON, INFLATE_ENDED, INFLATE_DAMAGED } InflateResult;

/* Goes on until one of the two is used up, or the member has ended. */
InflateResult inflater_run(Inflater *inflater, ByteRange *in, ByteRange *out);

/* Zips one member, quickly rather than tightly. */
typedef struct Deflater Deflater;

Deflater *deflater_create(ZipWrapper wrapper);
void deflater_destroy(Deflater *deflater);

/* `ends` if no more follows `in`. False if it must be called again, with more room. */
bool deflater_run(Deflater *deflater, ByteRange *in, ByteRange *out, bool ends);
