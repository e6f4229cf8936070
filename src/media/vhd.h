/*
 * Fixed and dynamic VHD files, by Microsoft's Virtual Hard Disk Image Format Specification 1.0.
 * A fixed one is raw sectors and a footer. A dynamic one has a table of blocks, and grows.
 */
#pragma once

#include "base/host/file.h"

enum { VHD_FOOTER_BYTES = 512 };

typedef struct Vhd {
    uint64_t sectors;
    uint32_t *blocks; /* each block's first sector in the file; NULL in a fixed VHD */
    uint32_t block_sectors, bitmap_sectors;
    uint64_t table_offset, footer_offset;
    uint8_t footer[VHD_FOOTER_BYTES];
} Vhd;

bool vhd_recognise(const HostFile *file);
/* Call vhd_close() even if this fails. */
bool vhd_open(Vhd *vhd, const HostFile *file, Error *error);
void vhd_close(Vhd *vhd);

/* For dynamic files. A read stays within one block. */
bool vhd_has_block(const Vhd *vhd, uint32_t lba);
bool vhd_read(const Vhd *vhd, const HostFile *file, uint32_t lba, uint32_t count, uint8_t *data,
              Error *error);
bool vhd_write(Vhd *vhd, const HostFile *file, uint32_t lba, const uint8_t *sector, Error *error);
