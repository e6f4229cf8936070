/* The sectors of a disk, wherever they are kept: a raw file, a VHD or memory. */
#pragma once

#include "media/vhd.h"

typedef struct Image {
    char *name;
    uint32_t sectors;
    const uint8_t *memory; /* or else they are in the file */
    HostFile file;
    Vhd vhd;
    uint64_t fingerprint;
    bool has_fingerprint;
    unsigned users;
} Image;

/* Tells the format by the file's contents, and locks it. */
Image *image_open(const char *path, bool write, Error *error);
Image *image_open_memory(const char *name, const uint8_t *data, size_t size, Error *error);
Image *image_share(Image *image);
/* Its last user closes it. */
void image_close(Image *image);

bool image_read(const Image *image, uint32_t lba, uint8_t *sector, Error *error);
bool image_write(Image *image, uint32_t lba, const uint8_t *sector, Error *error);

/* A hash of the sectors, whatever the format. The first call reads them all. */
uint64_t image_fingerprint(Image *image);
