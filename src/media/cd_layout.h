/* Where a disc's sectors are in its files. */
#pragma once

#include "media/audio_file.h"

enum { CD_MAX_EXTENTS = 6 * CD_MAX_TRACKS, CD_MAX_FILES = 2 * CD_MAX_TRACKS };

/* A raw sector with its 96 bytes of subchannels after it, which are ignored. */
enum { CD_SUBCHANNEL_SECTOR_BYTES = CD_RAW_BYTES + 96 };

typedef struct CdFile {
    HostFile host;
    AudioFile *audio; /* NULL if it holds plain sectors */
    bool big_endian;
} CdFile;

/* A run of sectors of one track, side by side in one file. */
typedef struct CdExtent {
    uint32_t lba, sectors;
    CdFile *file;    /* NULL for a gap */
    uint64_t offset; /* in bytes; in an audio file, of the sound as a disc would hold it */
    uint32_t sector_bytes;
} CdExtent;

typedef struct CdLayout {
    CdToc toc;
    CdFile files[CD_MAX_FILES];
    CdExtent extents[CD_MAX_EXTENTS];
    unsigned file_count, extent_count;
} CdLayout;

/* Fills a zeroed layout from the text of a CUE sheet, which it cuts up. Files stay open if it
 * fails. */
bool cue_read(CdLayout *layout, const char *path, char *text, Log *log, Error *error);
