/*
 * FAT12, FAT16 and FAT32 volumes with long names, by Microsoft's FAT specification 1.03. Sectors
 * have 512 bytes, and short names are in code page 437. Nothing is deleted.
 */
#pragma once

#include "media/fat/tree.h"
#include "media/image.h"

enum { FAT_SECTOR_BYTES = 512, FAT_MBR_CODE_BYTES = 440 };

typedef struct FatVolume FatVolume;

typedef struct FatFormat {
    uint32_t megabytes;
    unsigned bits;                              /* 16 or 32; 0 to choose by size */
    const uint8_t *mbr_code;                    /* FAT_MBR_CODE_BYTES of it */
    const uint8_t *fat16_sector, *fat32_sector; /* with room for the parameter block */
} FatFormat;

/* The size of the image: whole cylinders. 0 if this kind of FAT cannot have that size. */
uint64_t fat_format_bytes(const FatFormat *format);
/* Gives an image of that many zeros one active partition, with an empty volume in it. */
bool fat_format(Image *image, const FatFormat *format, Error *error);

enum { FAT_MAX_DRIVES = 'Z' - 'C' + 1 };

typedef struct FatDrive {
    char letter;
    uint32_t lba, sectors; /* `lba` is 0 on a disk with no partitions, such as a floppy */
} FatDrive;

typedef struct FatDrives {
    FatDrive list[FAT_MAX_DRIVES]; /* from C: on */
    unsigned count;
    unsigned unreadable; /* partitions of other kinds */
} FatDrives;

/* Fails unless there is at least one. */
bool fat_find_drives(const Image *image, FatDrives *drives, Error *error);

/* Borrows the image, and reads every directory. */
FatVolume *fat_open_drive(Image *image, FatDrive drive, Error *error);
/* The same for C:. */
FatVolume *fat_open(Image *image, Error *error);
/* Takes NULL too. */
void fat_close(FatVolume *volume);

/*
 * What the volume held when it was opened. Whatever is damaged has a `problem`; so has a name that
 * could be taken for a path. No two of the other nodes share a cluster.
 */
const Node *fat_root(const FatVolume *volume);
uint64_t fat_free_bytes(const FatVolume *volume);
bool fat_read(const FatVolume *volume, const Node *file, Bytes *bytes, Error *error);

/* Hears how many bytes of the files have been written. It fails to stop the writing. */
typedef struct FatProgress {
    void *user;
    bool (*report)(void *user, uint64_t done, uint64_t total, Error *error);
} FatProgress;
void fat_watch(FatVolume *volume, FatProgress progress);

/*
 * Merges the children of `folder` into the root; after this the volume is only good for closing.
 * Aliases are numbered in the children's order. Nothing is written until all is known to fit, and
 * then the contents go first, into free clusters, so that a failure leaves every file as it was.
 */
bool fat_add(FatVolume *volume, const Node *folder, bool replace, Error *error);

/*
 * The faults that a half-finished update leaves: lost clusters, chains that do not fit their files,
 * and copies of the FAT that differ. It covers every drive, and is UINT64_MAX if there is none.
 */
uint64_t fat_count_faults(Image *image);
