/* The sectors of a disk, wherever they are kept: a raw file, a VHD or memory. */
#pragma once

#include "media/vhd.h"

enum { IMAGE_SECTOR_BYTES = 512 };

/* Either function may be NULL. */
typedef struct ImageFilter {
    void *user;
    /* Sees each image_read() first, and returns the sector to give in its place, or NULL. */
    const uint8_t *(*read)(void *user, uint32_t lba);
    /* Sees what a sector holds before image_write() replaces it. */
    void (*overwriting)(void *user, uint32_t lba, const uint8_t *old);
} ImageFilter;

typedef struct Image {
    char *name;
    uint32_t sectors;
    uint32_t missing;      /* how many of the last sectors the file lacks: see image_pad() */
    const uint8_t *memory; /* or else they are in the file */
    HostFile file;
    Vhd vhd;
    uint64_t fingerprint;
    bool has_fingerprint;
    ImageFilter filter; /* may be zero */
} Image;

/* Tells the format by the file's contents, and locks it. */
Image *image_open(const char *path, bool write, Error *error);
Image *image_open_memory(const char *name, const uint8_t *data, size_t size, Error *error);
void image_close(Image *image);

/* Lengthens a raw image with zeros. The file grows to that length when one of them is written. */
void image_pad(Image *image, uint32_t sectors);

bool image_read(const Image *image, uint32_t lba, uint8_t *sector, Error *error);
bool image_write(Image *image, uint32_t lba, const uint8_t *sector, Error *error);
/* The same, for sectors in a row. */
bool image_write_run(Image *image, uint32_t lba, uint32_t count, const uint8_t *sectors,
                     Error *error);
/* As image_write(), for a caller that has read what the sector holds now. */
bool image_overwrite(Image *image, uint32_t lba, const uint8_t *old, const uint8_t *sector,
                     Error *error);

/* Writes a raw, sparse image of the same sectors. A failure leaves no file. */
bool image_copy(const Image *image, const char *path, Error *error);

/* A hash of the sectors, whatever the format. The first call reads them all. */
uint64_t image_fingerprint(Image *image);
/* The fingerprint is a sum of these, so a write can amend it. A sector of zeros adds nothing. */
uint64_t image_sector_term(uint32_t lba, const uint8_t *sector);

static inline bool sector_is_zeros(const uint8_t *sector)
{
    return sector[0] == 0 && memcmp(sector, sector + 1, IMAGE_SECTOR_BYTES - 1) == 0;
}
