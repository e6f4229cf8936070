/* The on-disk layout, and what the parts of the FAT code share. */
#pragma once

#include "media/fat/fat.h"

enum {
    MBR_TABLE = 446,
    MBR_ENTRY_BYTES = 16,
    MBR_ENTRIES = 4,
    PARTITION_FLAG = 0,
    PARTITION_FIRST_CHS = 1,
    PARTITION_TYPE = 4,
    PARTITION_LAST_CHS = 5,
    PARTITION_START = 8,
    PARTITION_SECTORS = 12,
    SIGNATURE_OFFSET = 510,
    SIGNATURE = 0xAA55,
};

/* The parameter block in the boot sector. */
enum {
    BPB_MAKER = 3,
    BPB_SECTOR_BYTES = 11,
    BPB_CLUSTER_SECTORS = 13,
    BPB_RESERVED = 14,
    BPB_COPIES = 16,
    BPB_ROOT_ENTRIES = 17,
    BPB_SECTORS_16 = 19,
    BPB_MEDIA = 21,
    BPB_TABLE_SECTORS_16 = 22,
    BPB_TRACK_SECTORS = 24,
    BPB_HEADS = 26,
    BPB_HIDDEN = 28,
    BPB_SECTORS_32 = 32,
    BPB_TABLE_SECTORS_32 = 36,
    BPB_MIRRORING = 40,
    BPB_ROOT_CLUSTER = 44,
    BPB_INFO_SECTOR = 48,
    BPB_BACKUP_SECTOR = 50,
};

/* FAT32's FSInfo sector, which caches the free space. */
enum { INFO_FREE_COUNT = 488, INFO_NEXT_FREE = 492 };
#define INFO_SIGNATURE "RRaA"

enum {
    ENTRY_BYTES = 32,
    ENTRY_ATTRIBUTES = 11,
    ENTRY_CASE = 12,
    ENTRY_CREATED = 14,
    ENTRY_ACCESS_DATE = 18,
    ENTRY_CLUSTER_HIGH = 20,
    ENTRY_MODIFIED = 22,
    ENTRY_CLUSTER_LOW = 26,
    ENTRY_SIZE = 28,
    MAX_ENTRIES = 65536,

    /* As an entry's first byte. */
    ENTRY_END = 0x00,
    ENTRY_DELETED = 0xE5,

    ATTRIBUTE_LABEL = 0x08,
    ATTRIBUTE_FOLDER = 0x10,
    ATTRIBUTE_ARCHIVE = 0x20,
    ATTRIBUTE_LONG_NAME = 0x0F,
};

enum { FIRST_CLUSTER = 2, MIN_FAT16_CLUSTERS = 4085, MIN_FAT32_CLUSTERS = 65525 };

/* Sector numbers count from the start of the image. */
struct FatVolume {
    Image *image;
    FatProgress progress;
    unsigned bits, copies;
    uint32_t cluster_bytes, cluster_end; /* one past the last cluster */
    uint32_t table_lba, table_sectors;
    uint32_t root_lba, root_sectors; /* before FAT32, the root is not in clusters */
    uint32_t data_lba;
    uint32_t info_lba; /* or 0 */
    uint8_t *table;
    Node *root;
};

bool fat_is_boot_sector(const uint8_t *sector);

/* A bad cluster and the end of a chain both read as a value of `cluster_end` or more. */
uint32_t volume_link(const FatVolume *volume, uint32_t cluster);
/* UINT32_MAX ends a chain. */
void volume_set_link(FatVolume *volume, uint32_t cluster, uint32_t next);
uint32_t volume_free_clusters(const FatVolume *volume);

static inline bool volume_has_cluster(const FatVolume *volume, uint32_t cluster)
{
    return cluster >= FIRST_CLUSTER && cluster < volume->cluster_end;
}

static inline uint64_t volume_clusters_for(const FatVolume *volume, uint64_t bytes)
{
    return (bytes + volume->cluster_bytes - 1) / volume->cluster_bytes;
}

/* Steps through the sectors of a chain that is known to be sound, or of the root at cluster 0. */
typedef struct Cursor {
    uint32_t cluster, sector;
} Cursor;

uint32_t volume_next_lba(const FatVolume *volume, Cursor *cursor);

/* All of a directory's entries, used or not. */
bool volume_read_directory(const FatVolume *volume, const Node *folder, Bytes *entries,
                           Error *error);

/* Fills in `root` and all under it. */
bool volume_read_tree(FatVolume *volume, Error *error);
