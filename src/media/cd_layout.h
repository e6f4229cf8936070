/* Where a disc's sectors are in its files, and the readers that find that out from each format. */
#pragma once

#include "base/file.h"
#include "media/audio_file.h"
#include "media/chd_file.h"

enum { CD_MAX_EXTENTS = 6 * CD_MAX_TRACKS, CD_MAX_FILES = 2 * CD_MAX_TRACKS };
enum { CD_MAX_SECTORS = 1 << 23 }; /* a DVD fits, though its times mean nothing */
enum { CD_VOLUME_DESCRIPTOR_SECTOR = 16 };

/* Some images have a sector's subchannels after it. The drive does not give them to the guest. */
enum { CD_SUBCHANNEL_BYTES = 96, CD_SUBCHANNEL_SECTOR_BYTES = CD_RAW_BYTES + CD_SUBCHANNEL_BYTES };

extern const uint8_t cd_sync_pattern[CD_SYNC_BYTES];

/* A file of plain sectors, unless it has one of the two decoders. */
typedef struct CdFile {
    HostFile host;
    AudioFile *audio;
    ChdFile *chd;
    bool big_endian; /* its audio sectors */
} CdFile;

/* A run of sectors of one track, side by side in one file. */
typedef struct CdExtent {
    uint32_t lba, sectors;
    CdFile *file;          /* NULL for a gap, which reads as zeros */
    uint64_t offset;       /* in bytes, after decoding */
    uint32_t sector_bytes; /* from one sector to the next */
    uint32_t data_bytes;   /* those that belong to the sector proper: 2048, 2336 or 2352 */
} CdExtent;

typedef struct CdLayout {
    CdToc toc;
    char *descriptor_path; /* the CUE, CCD or MDS file, or NULL */
    CdFile files[CD_MAX_FILES];
    CdExtent extents[CD_MAX_EXTENTS];
    unsigned file_count, extent_count;
} CdLayout;

/* Fills a zeroed layout from an image of any format. Close it afterwards, even on failure. */
bool cd_layout_read(CdLayout *layout, const char *path, Log *log, Error *error);
/* Leaves it zeroed. */
void cd_layout_close(CdLayout *layout);

/* Opens the file `name` beside `neighbour`, as find_file_beside() finds it. */
CdFile *cd_layout_open_file(CdLayout *layout, const char *neighbour, const char *name,
                            Error *error);
/* The same for the file that differs from `neighbour` only in its extension, such as ".img". */
CdFile *cd_layout_open_companion(CdLayout *layout, const char *neighbour, const char *extension,
                                 Error *error);

/*
 * A track as the descriptors give it. Lengths are in sectors.
 *
 *   | missing_pregap | stored_pregap | sectors | postgap |
 *                    ^ offset        ^ index 1
 */
typedef struct CdTrackPlace {
    uint32_t number, mode;
    CdFile *file;
    uint64_t offset;
    uint32_t sector_bytes, data_bytes;
    uint32_t missing_pregap, stored_pregap, sectors, postgap;
} CdTrackPlace;

/* Appends a track, if it is the next one and its file holds all of it. */
bool cd_layout_add_track(CdLayout *layout, const CdTrackPlace *place, Error *error);

/* The mode in the header of the raw sector at this offset, or 0 if no data sector is there. */
unsigned cd_file_sector_mode(const CdFile *file, uint64_t offset);

/* Cuts the next line off a text, whatever ends it, and drops the blanks around it. */
char *cd_text_next_line(char **text);

/* The formats. Each reader of a text cuts it up. */
bool cue_read(CdLayout *layout, const char *path, char *text, Log *log, Error *error);
bool ccd_read(CdLayout *layout, const char *path, char *text, Error *error);
bool mds_read(CdLayout *layout, const char *path, Bytes descriptor, Error *error);
/* The CHD is the layout's first file. chd_add_track() takes one track's metadata. */
bool chd_read_tracks(CdLayout *layout, Error *error);
bool chd_add_track(CdLayout *layout, const char *metadata, uint64_t *offset, Error *error);
