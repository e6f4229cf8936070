/* Counts what a half-finished update leaves behind in a volume. */
#include <stdlib.h>

#include "media/fat/volume.h"

/* More than any volume that can be read has. */
#define UNREADABLE_FAULTS (UINT64_C(1) << 32)

typedef struct FatCheck {
    const FatVolume *volume;
    uint64_t faults, owned_clusters;
} FatCheck;

static bool read_sector(const FatVolume *volume, uint32_t lba, uint8_t *sector)
{
    return image_read(volume->image, lba, sector, &(Error){0});
}

static bool begins_with_dot_entry(const FatVolume *volume, const Node *folder)
{
    uint8_t sector[FAT_SECTOR_BYTES];
    return read_sector(volume, volume_next_lba(volume, &(Cursor){folder->cluster, 0}), sector) &&
           sector[0] == '.';
}

static void check_node(FatCheck *check, const Node *node)
{
    const FatVolume *volume = check->volume;
    if (node->problem) {
        check->faults++;
        return;
    }
    uint64_t clusters = 0;
    for (uint32_t at = node->cluster; volume_has_cluster(volume, at); at = volume_link(volume, at))
        clusters++;
    check->owned_clusters += clusters;
    if (!node->is_folder)
        check->faults += clusters != volume_clusters_for(volume, node->size);
    else if (node != volume->root)
        check->faults += !begins_with_dot_entry(volume, node);
    for (size_t i = 0; i < node->count; i++)
        check_node(check, node->children[i]);
}

static void check_copies(FatCheck *check)
{
    const FatVolume *volume = check->volume;
    uint8_t sector[FAT_SECTOR_BYTES];
    for (uint32_t i = volume->table_sectors; i < volume->copies * volume->table_sectors; i++)
        check->faults += !read_sector(volume, volume->table_lba + i, sector) ||
                         memcmp(sector, volume->table + i % volume->table_sectors * sizeof sector,
                                sizeof sector) != 0;
}

static void check_free_space(FatCheck *check)
{
    const FatVolume *volume = check->volume;
    uint32_t free_clusters = volume_free_clusters(volume);
    check->faults += volume->cluster_end - FIRST_CLUSTER - free_clusters - check->owned_clusters;

    uint8_t info[FAT_SECTOR_BYTES];
    if (volume->info_lba && read_sector(volume, volume->info_lba, info)) {
        uint32_t noted = load_le32(info + INFO_FREE_COUNT);
        check->faults += noted != UINT32_MAX && noted != free_clusters;
    }
}

static uint64_t count_drives_faults(Image *image, FatDrive drive)
{
    FatVolume *volume = fat_open_drive(image, drive, &(Error){0});
    if (!volume)
        return UNREADABLE_FAULTS;
    FatCheck check = {.volume = volume};
    check_node(&check, volume->root);
    check_copies(&check);
    check_free_space(&check);
    fat_close(volume);
    return check.faults;
}

uint64_t fat_count_faults(Image *image)
{
    FatDrives drives;
    if (!fat_find_drives(image, &drives, &(Error){0}))
        return UINT64_MAX;
    uint64_t faults = 0;
    for (unsigned i = 0; i < drives.count; i++)
        faults += count_drives_faults(image, drives.list[i]);
    return faults;
}
