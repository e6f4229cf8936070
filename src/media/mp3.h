/*
 * The length of an MP3 file, from its frame headers (ISO 11172-3 and 13818-3) and LAME's tag.
 * Decoders estimate it, each in its own way, and a disc's tracks must not move between hosts.
 */
#pragma once

#include "base/file.h"

typedef struct AudioLength {
    uint64_t frames; /* 0 if the file is not MP3 */
    uint32_t hz;
} AudioLength;

AudioLength mp3_measure(Bytes file);
