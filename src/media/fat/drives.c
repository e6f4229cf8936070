/* The partitions of a disk, in the order of the drive letters that DOS gives them. */
#include "media/fat/volume.h"

typedef struct PartitionEntry {
    bool active;
    uint8_t type;
    uint64_t lba;
    uint32_t sectors;
} PartitionEntry;

enum { ACTIVE = 0x80, MAX_LOGICAL_DRIVES = 128 };

bool fat_is_boot_sector(const uint8_t *sector)
{
    enum { FIRST_MEDIA_CODE = 0xF0 };
    return load_le16(sector + BPB_SECTOR_BYTES) == FAT_SECTOR_BYTES &&
           __builtin_popcount(sector[BPB_CLUSTER_SECTORS]) == 1 &&
           load_le16(sector + BPB_RESERVED) && sector[BPB_COPIES] &&
           sector[BPB_MEDIA] >= FIRST_MEDIA_CODE;
}

static bool has_fat_type(PartitionEntry partition)
{
    return partition.type && strchr("\x01\x04\x06\x0B\x0C\x0E", partition.type);
}

static bool is_extended(PartitionEntry partition)
{
    return partition.type == 0x05 || partition.type == 0x0F;
}

/* An entry that is unused, or in a sector with no signature, has type 0. */
static PartitionEntry entry_of(const uint8_t *table, unsigned index, uint64_t base)
{
    const uint8_t *entry = table + MBR_TABLE + index * MBR_ENTRY_BYTES;
    uint32_t start = load_le32(entry + PARTITION_START);
    if (load_le16(table + SIGNATURE_OFFSET) != SIGNATURE || start == 0)
        return (PartitionEntry){0};
    return (PartitionEntry){entry[PARTITION_FLAG] == ACTIVE, entry[PARTITION_TYPE], base + start,
                            load_le32(entry + PARTITION_SECTORS)};
}

static bool add_drive(const Image *image, FatDrives *drives, PartitionEntry partition, Error *error)
{
    if (drives->count == FAT_MAX_DRIVES)
        return error_set(error, "%s: more partitions than drive letters", image->name);
    uint32_t lba = (uint32_t)MIN(partition.lba, image->sectors);
    drives->list[drives->count] =
        (FatDrive){(char)('C' + drives->count), lba, MIN(partition.sectors, image->sectors - lba)};
    drives->count++;
    return true;
}

/* Each table of the chain describes one logical drive, and points to the next table. */
static bool add_logical_drives(const Image *image, FatDrives *drives, PartitionEntry extended,
                               Error *error)
{
    uint64_t lba = extended.lba;
    for (unsigned step = 0; lba; step++) {
        uint8_t table[FAT_SECTOR_BYTES];
        if (step == MAX_LOGICAL_DRIVES || lba >= image->sectors) {
            drives->unreadable++;
            return true;
        }
        if (!image_read(image, (uint32_t)lba, table, error))
            return false;
        PartitionEntry logical = entry_of(table, 0, lba), next = entry_of(table, 1, extended.lba);
        if (has_fat_type(logical) && !add_drive(image, drives, logical, error))
            return false;
        drives->unreadable += logical.type && !has_fat_type(logical);
        lba = is_extended(next) ? next.lba : 0;
    }
    return true;
}

static bool holds_fat(const Image *image, PartitionEntry partition)
{
    uint8_t sector[FAT_SECTOR_BYTES];
    Error unused;
    return partition.type && partition.lba < image->sectors &&
           image_read(image, (uint32_t)partition.lba, sector, &unused) &&
           fat_is_boot_sector(sector);
}

/* C: is the active primary partition, or else the first. The logical drives precede the others. */
static bool add_partitions(const Image *image, FatDrives *drives, const PartitionEntry *primaries,
                           Error *error)
{
    const PartitionEntry *end = primaries + MBR_ENTRIES, *first = NULL;
    for (const PartitionEntry *at = primaries; at < end; at++)
        if (has_fat_type(*at) && (!first || (at->active && !first->active)))
            first = at;
    bool ok = !first || add_drive(image, drives, *first, error);
    for (const PartitionEntry *at = primaries; ok && at < end; at++)
        ok = !is_extended(*at) || add_logical_drives(image, drives, *at, error);
    for (const PartitionEntry *at = primaries; ok && at < end; at++)
        ok = at == first || !has_fat_type(*at) || add_drive(image, drives, *at, error);

    /* DOS would not see a FAT volume under another type, so it cannot take a letter from these. */
    for (const PartitionEntry *at = primaries; ok && at < end; at++) {
        if (!at->type || has_fat_type(*at) || is_extended(*at))
            continue;
        if (holds_fat(image, *at))
            ok = add_drive(image, drives, *at, error);
        else
            drives->unreadable++;
    }
    return ok;
}

bool fat_find_drives(const Image *image, FatDrives *drives, Error *error)
{
    uint8_t first[FAT_SECTOR_BYTES];
    *drives = (FatDrives){0};
    if (!image_read(image, 0, first, error))
        return false;
    PartitionEntry primaries[MBR_ENTRIES];
    bool partitioned = !fat_is_boot_sector(first);
    for (unsigned i = 0; i < MBR_ENTRIES; i++) {
        primaries[i] = entry_of(first, i, 0);
        partitioned |= holds_fat(image, primaries[i]);
    }
    if (!partitioned)
        return add_drive(image, drives, (PartitionEntry){.sectors = image->sectors}, error);
    return add_partitions(image, drives, primaries, error) &&
           (drives->count || error_set(error, "%s: has no FAT file system", image->name));
}
