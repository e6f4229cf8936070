#include "media/fat/volume.h"

#include <stdlib.h>

#include "base/alloc.h"

enum { MAX_CLUSTERS = 1 << 25 };

static uint32_t link_mask(const FatVolume *volume)
{
    return bits(UINT32_MAX, MIN(volume->bits, 28) - 1, 0);
}

/* The table in memory has a few spare bytes, so that any link can be moved as 32 bits. */
uint32_t volume_link(const FatVolume *volume, uint32_t cluster)
{
    uint64_t first_bit = (uint64_t)cluster * volume->bits;
    return load_le32(volume->table + first_bit / 8) >> first_bit % 8 & link_mask(volume);
}

void volume_set_link(FatVolume *volume, uint32_t cluster, uint32_t next)
{
    uint64_t first_bit = (uint64_t)cluster * volume->bits;
    uint8_t *place = volume->table + first_bit / 8;
    uint32_t mask = link_mask(volume) << first_bit % 8;
    store_le32(place, (load_le32(place) & ~mask) | (next << first_bit % 8 & mask));
}

uint32_t volume_free_clusters(const FatVolume *volume)
{
    uint32_t count = 0;
    for (uint32_t cluster = FIRST_CLUSTER; cluster < volume->cluster_end; cluster++)
        count += volume_link(volume, cluster) == 0;
    return count;
}

uint32_t volume_next_lba(const FatVolume *volume, Cursor *cursor)
{
    uint32_t cluster_sectors = volume->cluster_bytes / FAT_SECTOR_BYTES;
    if (!cursor->cluster)
        return volume->root_lba + cursor->sector++;
    if (cursor->sector == cluster_sectors)
        *cursor = (Cursor){volume_link(volume, cursor->cluster), 0};
    return volume->data_lba + (cursor->cluster - FIRST_CLUSTER) * cluster_sectors +
           cursor->sector++;
}

static bool read_chain(const FatVolume *volume, uint32_t cluster, size_t size, Bytes *bytes,
                       Error *error)
{
    *bytes = (Bytes){alloc_zeroed(size + FAT_SECTOR_BYTES), size};
    Cursor cursor = {cluster, 0};
    for (size_t done = 0; done < size; done += FAT_SECTOR_BYTES) {
        uint32_t lba = volume_next_lba(volume, &cursor);
        if (!image_read(volume->image, lba, bytes->data + done, error)) {
            free(bytes->data);
            *bytes = (Bytes){0};
            return false;
        }
    }
    return true;
}

bool fat_read(const FatVolume *volume, const Node *file, Bytes *bytes, Error *error)
{
    *bytes = (Bytes){0};
    return node_check(file, error) && read_chain(volume, file->cluster, file->size, bytes, error);
}

bool volume_read_directory(const FatVolume *volume, const Node *folder, Bytes *entries,
                           Error *error)
{
    size_t size = folder->cluster ? 0 : volume->root_sectors * FAT_SECTOR_BYTES;
    for (uint32_t at = folder->cluster; volume_has_cluster(volume, at);
         at = volume_link(volume, at))
        size += volume->cluster_bytes;
    return read_chain(volume, folder->cluster, size, entries, error);
}

static uint32_t short_or_long(const uint8_t *sector, unsigned short_field, unsigned long_field)
{
    uint32_t value = load_le16(sector + short_field);
    return value ? value : load_le32(sector + long_field);
}

static bool read_fat32_fields(FatVolume *volume, const uint8_t *boot, uint32_t lba)
{
    uint32_t info = load_le16(boot + BPB_INFO_SECTOR);
    if (info && info < load_le16(boot + BPB_RESERVED))
        volume->info_lba = lba + info;
    volume->root->cluster = load_le32(boot + BPB_ROOT_CLUSTER);

    bool one_copy_is_live = bit(boot[BPB_MIRRORING], 7);
    uint32_t live_copy = bits(boot[BPB_MIRRORING], 3, 0);
    if (one_copy_is_live) {
        if (live_copy >= volume->copies)
            return false;
        volume->table_lba += live_copy * volume->table_sectors;
        volume->copies = 1;
    }
    return volume_has_cluster(volume, volume->root->cluster);
}

static bool read_layout(FatVolume *volume, const uint8_t *boot, uint32_t lba, uint32_t sectors)
{
    uint32_t cluster_sectors = boot[BPB_CLUSTER_SECTORS], reserved = load_le16(boot + BPB_RESERVED);
    volume->cluster_bytes = cluster_sectors * FAT_SECTOR_BYTES;
    volume->copies = boot[BPB_COPIES];
    volume->table_sectors = short_or_long(boot, BPB_TABLE_SECTORS_16, BPB_TABLE_SECTORS_32);
    volume->root_sectors =
        (load_le16(boot + BPB_ROOT_ENTRIES) * ENTRY_BYTES + FAT_SECTOR_BYTES - 1) /
        FAT_SECTOR_BYTES;
    uint64_t overhead =
        reserved + (uint64_t)volume->copies * volume->table_sectors + volume->root_sectors;
    if (overhead >= sectors)
        return false;
    volume->table_lba = lba + reserved;
    volume->data_lba = lba + overhead;
    volume->root_lba = volume->data_lba - volume->root_sectors;

    /* mkfs.fat makes FAT32 volumes with fewer clusters than the specification allows. */
    uint32_t clusters = (sectors - overhead) / cluster_sectors;
    bool is_fat32 = load_le16(boot + BPB_TABLE_SECTORS_16) == 0;
    volume->bits = is_fat32 ? 32 : clusters < MIN_FAT16_CLUSTERS ? 12 : 16;
    volume->cluster_end = FIRST_CLUSTER + clusters;
    uint64_t links = (uint64_t)volume->table_sectors * FAT_SECTOR_BYTES * 8 / volume->bits;
    if (volume->cluster_end > links || links > 2 * MAX_CLUSTERS)
        return false;
    return is_fat32 ? read_fat32_fields(volume, boot, lba)
                    : volume->root_sectors && clusters < MIN_FAT32_CLUSTERS;
}

static bool read_volume(FatVolume *volume, FatDrive drive, const char *name, Error *error)
{
    const Image *image = volume->image;
    uint8_t boot[FAT_SECTOR_BYTES];
    if (drive.sectors == 0)
        return error_set(error, "%s: truncated: the disk ends before this partition", name);
    if (!image_read(image, drive.lba, boot, error))
        return false;
    if (!fat_is_boot_sector(boot))
        return error_set(error, "%s: has no FAT file system; it may not be formatted", name);
    uint32_t sectors = short_or_long(boot, BPB_SECTORS_16, BPB_SECTORS_32);
    if (sectors > drive.sectors)
        return error_set(error, "%s: truncated: its file system needs %u sectors, and it has %u",
                         name, sectors, drive.sectors);
    if (!read_layout(volume, boot, drive.lba, sectors))
        return error_set(error, "%s: damaged: its boot sector describes no possible file system",
                         name);

    volume->table = alloc_zeroed(volume->table_sectors * FAT_SECTOR_BYTES + sizeof(uint32_t));
    for (uint32_t i = 0; i < volume->table_sectors; i++)
        if (!image_read(image, volume->table_lba + i, volume->table + i * FAT_SECTOR_BYTES, error))
            return false;
    return volume_read_tree(volume, error);
}

FatVolume *fat_open_drive(Image *image, FatDrive drive, Error *error)
{
    FatVolume *volume = alloc_zeroed(sizeof *volume);
    char *name = drive.letter == 'C' ? alloc_string(image->name)
                                     : alloc_printf("%s, drive %c", image->name, drive.letter);
    char *origin = alloc_printf("%s:", name);
    volume->image = image;
    volume->root = node_create("", origin, true);
    bool ok = read_volume(volume, drive, name, error);
    free(origin);
    free(name);
    if (ok)
        return volume;
    fat_close(volume);
    return NULL;
}

FatVolume *fat_open(Image *image, Error *error)
{
    FatDrives drives;
    return fat_find_drives(image, &drives, error) ? fat_open_drive(image, drives.list[0], error)
                                                  : NULL;
}

void fat_close(FatVolume *volume)
{
    if (!volume)
        return;
    node_free(volume->root);
    free(volume->table);
    free(volume);
}

const Node *fat_root(const FatVolume *volume)
{
    return volume->root;
}

uint64_t fat_free_bytes(const FatVolume *volume)
{
    return (uint64_t)volume_free_clusters(volume) * volume->cluster_bytes;
}
