/*
 * Compact discs, from ISO and raw images, CUE sheets, and CloneCD, Alcohol and CHD images. The
 * contents of a file tell its format.
 *
 * A disc has one session. Its table of contents is the same on every host, whichever audio
 * decoders are installed, and their output never reaches the guest.
 */
#pragma once

#include "base/file_set.h"
#include "base/log.h"

enum {
    CD_DATA_BYTES = 2048,
    CD_RAW_BYTES = 2352,
    CD_SECTORS_PER_SECOND = 75,
    CD_FRAME_HZ = 44100,
    CD_SECTOR_FRAMES = CD_FRAME_HZ / CD_SECTORS_PER_SECOND,
    CD_LEAD_IN_SECTORS = 150, /* sector 0 is at 00:02:00 */
    CD_MAX_TRACKS = 99,

    /* A raw data sector is a sync pattern, a header, in mode 2 a subheader, and the data. */
    CD_SYNC_BYTES = 12,
    CD_HEADER_BYTES = 4,
    CD_SUBHEADER_BYTES = 8,
};

typedef struct CdFrame {
    int16_t left, right;
} CdFrame;

typedef struct CdTrack {
    uint8_t number;
    uint8_t mode;                /* 1 or 2 for data, 0 for audio */
    uint32_t pregap, start, end; /* its first sector, its index 1, and the first after it */
} CdTrack;

typedef struct CdToc {
    CdTrack tracks[CD_MAX_TRACKS];
    unsigned count;
    uint32_t lead_out;
} CdToc;

typedef struct Cd Cd;

/* The log must outlive the disc. */
Cd *cd_open(const char *path, Log *log, Error *error);
/* For a second user. The last cd_close() closes it. Both take NULL too. */
Cd *cd_share(Cd *cd);
void cd_close(Cd *cd);

/* Adds every file that the disc is read from. Takes a NULL disc too. */
void cd_list_files(const Cd *cd, FileSet *files);

const CdToc *cd_toc(const Cd *cd);
/* The last track, for a sector at or past the lead-out. */
const CdTrack *cd_track_at(const Cd *cd, uint32_t lba);
/* A hash of the table of contents and the volume descriptor. It is never 0. */
uint32_t cd_fingerprint(Cd *cd);

/*
 * A sector before the lead-out. What its image leaves out is made up: the sync pattern and the
 * header, and zeros for error correction, for gaps and for audio that needs a decoder. False when
 * the host fails, which is logged.
 */
bool cd_read_sector(Cd *cd, uint32_t lba, uint8_t raw[CD_RAW_BYTES]);
/* Where a data track's sectors have their 2048 bytes. */
unsigned cd_data_offset(const CdTrack *track);

/* Sound for the host, counted in frames from sector 0. Data tracks and gaps are silent. */
void cd_read_audio(Cd *cd, uint64_t first, CdFrame *frames, size_t count);

/* Minute, second and sector. */
void cd_store_msf(uint8_t msf[3], uint32_t sectors);

/* Whether it has an El Torito boot image for a PC's BIOS. */
bool cd_is_bootable(Cd *cd);
