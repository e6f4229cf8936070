/* A partition table and an empty volume. */
#include "media/fat/volume.h"

enum {
    TRACK_SECTORS = 63,
    DRIVE_HEADS = 16,
    BIOS_CYLINDERS = 1024,
    SECTORS_PER_MEGABYTE = 2048,

    ACTIVE = 0x80,
    TYPE_FAT16 = 0x06,
    TYPE_FAT32_LBA = 0x0C,
    TYPE_FAT16_LBA = 0x0E,

    MEDIA_HARD_DISK = 0xF8,
    TABLE_COPIES = 2,
    MAX_CLUSTER_SECTORS = 64,
    FAT16_ROOT_ENTRIES = 512,
    FAT32_RESERVED = 32,
    FAT32_INFO_SECTOR = 1,
    FAT32_BACKUP_SECTOR = 6,
};

typedef struct Layout {
    unsigned bits;
    uint32_t heads, disk_sectors;
    uint32_t sectors; /* of the partition, which starts on the second track */
    uint32_t reserved, root_entries, cluster_sectors, table_sectors, clusters;
} Layout;

/* As the BIOS translates a drive: by doubling up to 128 heads, and beyond that with 255. */
static uint32_t heads_for(uint32_t sectors)
{
    uint32_t heads = DRIVE_HEADS;
    while (heads < 256 && sectors > BIOS_CYLINDERS * heads * TRACK_SECTORS)
        heads *= 2;
    return MIN(heads, 255);
}

static void set_cluster_size(Layout *layout, uint32_t cluster_sectors)
{
    uint32_t links_per_sector = FAT_SECTOR_BYTES * 8 / layout->bits;
    uint32_t rest =
        layout->sectors - layout->reserved - layout->root_entries * ENTRY_BYTES / FAT_SECTOR_BYTES;
    layout->cluster_sectors = cluster_sectors;
    layout->table_sectors = (rest / cluster_sectors + FIRST_CLUSTER) / links_per_sector + 1;
    layout->clusters = (rest - TABLE_COPIES * layout->table_sectors) / cluster_sectors;
}

static bool lay_out(const FatFormat *format, Layout *layout)
{
    /* Systems disagree about counts of clusters that are very near a limit. */
    enum { MARGIN = 16, FAT32_CLUSTERS_WANTED = 1 << 21 };
    uint32_t wanted = format->megabytes * SECTORS_PER_MEGABYTE, heads = heads_for(wanted);
    uint32_t disk_sectors = wanted - wanted % (heads * TRACK_SECTORS);
    bool fat32 = format->bits ? format->bits == 32 : heads > DRIVE_HEADS;
    *layout = (Layout){.bits = fat32 ? 32 : 16,
                       .heads = heads,
                       .disk_sectors = disk_sectors,
                       .sectors = disk_sectors - TRACK_SECTORS,
                       .reserved = fat32 ? FAT32_RESERVED : 1,
                       .root_entries = fat32 ? 0 : FAT16_ROOT_ENTRIES};
    uint32_t least = (fat32 ? MIN_FAT32_CLUSTERS : MIN_FAT16_CLUSTERS) + MARGIN;
    uint32_t most = fat32 ? FAT32_CLUSTERS_WANTED : MIN_FAT32_CLUSTERS - MARGIN;
    set_cluster_size(layout, fat32 ? 8 : 4);
    while (layout->clusters < least && layout->cluster_sectors > 1)
        set_cluster_size(layout, layout->cluster_sectors / 2);
    while (layout->clusters > most && layout->cluster_sectors < MAX_CLUSTER_SECTORS)
        set_cluster_size(layout, layout->cluster_sectors * 2);
    return disk_sectors && layout->clusters >= least && layout->clusters <= most;
}

uint64_t fat_format_bytes(const FatFormat *format)
{
    Layout layout;
    return lay_out(format, &layout) ? (uint64_t)layout.disk_sectors * FAT_SECTOR_BYTES : 0;
}

static void store_chs(uint8_t chs[3], const Layout *layout, uint32_t lba)
{
    uint32_t cylinder = MIN(lba / TRACK_SECTORS / layout->heads, BIOS_CYLINDERS - 1);
    chs[0] = lba / TRACK_SECTORS % layout->heads;
    chs[1] = bits(cylinder, 9, 8) << 6 | (lba % TRACK_SECTORS + 1);
    chs[2] = bits(cylinder, 7, 0);
}

static bool write_mbr(Image *image, const FatFormat *format, const Layout *layout, Error *error)
{
    uint8_t sector[FAT_SECTOR_BYTES] = {0}, *entry = sector + MBR_TABLE;
    memcpy(sector, format->mbr_code, FAT_MBR_CODE_BYTES);
    entry[PARTITION_FLAG] = ACTIVE;
    entry[PARTITION_TYPE] = layout->bits == 32            ? TYPE_FAT32_LBA
                            : layout->heads > DRIVE_HEADS ? TYPE_FAT16_LBA
                                                          : TYPE_FAT16;
    store_chs(entry + PARTITION_FIRST_CHS, layout, TRACK_SECTORS);
    store_chs(entry + PARTITION_LAST_CHS, layout, layout->disk_sectors - 1);
    store_le32(entry + PARTITION_START, TRACK_SECTORS);
    store_le32(entry + PARTITION_SECTORS, layout->sectors);
    store_le16(sector + SIGNATURE_OFFSET, SIGNATURE);
    return image_write(image, 0, sector, error);
}

/* The serial number is not the time, so that the same files always make the same disk. */
static void store_identity(uint8_t *block, const Layout *layout)
{
    enum { DRIVE = 0, MARK = 2, SERIAL = 3, LABEL_AND_KIND = 7, TEXT_BYTES = 19 };
    enum { FIRST_HARD_DISK = 0x80, HAS_IDENTITY = 0x29 };
    block[DRIVE] = FIRST_HARD_DISK;
    block[MARK] = HAS_IDENTITY;
    store_le32(block + SERIAL, 0x48600000 ^ layout->sectors);
    memcpy(block + LABEL_AND_KIND,
           layout->bits == 32 ? "NO NAME    FAT32   " : "NO NAME    FAT16   ", TEXT_BYTES);
}

static void make_boot_sector(uint8_t *sector, const FatFormat *format, const Layout *layout)
{
    enum { MAKER_BYTES = 8, FAT16_IDENTITY = 36, FAT32_IDENTITY = 64 };
    bool fat32 = layout->bits == 32;
    memcpy(sector, fat32 ? format->fat32_sector : format->fat16_sector, FAT_SECTOR_BYTES);
    memcpy(sector + BPB_MAKER, "MSWIN4.1", MAKER_BYTES); /* what the specification recommends */
    store_le16(sector + BPB_SECTOR_BYTES, FAT_SECTOR_BYTES);
    sector[BPB_CLUSTER_SECTORS] = layout->cluster_sectors;
    store_le16(sector + BPB_RESERVED, layout->reserved);
    sector[BPB_COPIES] = TABLE_COPIES;
    store_le16(sector + BPB_ROOT_ENTRIES, layout->root_entries);
    sector[BPB_MEDIA] = MEDIA_HARD_DISK;
    store_le16(sector + BPB_TRACK_SECTORS, TRACK_SECTORS);
    store_le16(sector + BPB_HEADS, layout->heads);
    store_le32(sector + BPB_HIDDEN, TRACK_SECTORS);
    if (layout->sectors <= UINT16_MAX)
        store_le16(sector + BPB_SECTORS_16, layout->sectors);
    else
        store_le32(sector + BPB_SECTORS_32, layout->sectors);
    if (fat32) {
        store_le32(sector + BPB_TABLE_SECTORS_32, layout->table_sectors);
        store_le32(sector + BPB_ROOT_CLUSTER, FIRST_CLUSTER);
        store_le16(sector + BPB_INFO_SECTOR, FAT32_INFO_SECTOR);
        store_le16(sector + BPB_BACKUP_SECTOR, FAT32_BACKUP_SECTOR);
    } else {
        store_le16(sector + BPB_TABLE_SECTORS_16, layout->table_sectors);
    }
    store_identity(sector + (fat32 ? FAT32_IDENTITY : FAT16_IDENTITY), layout);
}

static bool write_boot_sectors(Image *image, const FatFormat *format, const Layout *layout,
                               Error *error)
{
    enum { SECOND_SIGNATURE = 484, SIGNATURE_BYTES = 4 };
    uint8_t boot[FAT_SECTOR_BYTES], info[FAT_SECTOR_BYTES] = INFO_SIGNATURE;
    make_boot_sector(boot, format, layout);
    if (layout->bits != 32)
        return image_write(image, TRACK_SECTORS, boot, error);

    memcpy(info + SECOND_SIGNATURE, "rrAa", SIGNATURE_BYTES);
    store_le32(info + INFO_FREE_COUNT, layout->clusters - 1);
    store_le32(info + INFO_NEXT_FREE, FIRST_CLUSTER);
    store_le16(info + SIGNATURE_OFFSET, SIGNATURE);
    for (uint32_t copy = 0; copy < 2; copy++) {
        uint32_t lba = TRACK_SECTORS + copy * FAT32_BACKUP_SECTOR;
        if (!image_write(image, lba, boot, error) ||
            !image_write(image, lba + FAT32_INFO_SECTOR, info, error))
            return false;
    }
    return true;
}

static bool write_tables(Image *image, const Layout *layout, Error *error)
{
    uint8_t sector[FAT_SECTOR_BYTES] = {0};
    FatVolume table = {.bits = layout->bits, .table = sector};
    for (uint32_t cluster = 0; cluster < FIRST_CLUSTER + (layout->bits == 32); cluster++)
        volume_set_link(&table, cluster, UINT32_MAX);
    sector[0] = MEDIA_HARD_DISK;
    uint32_t lba = TRACK_SECTORS + layout->reserved;
    for (unsigned copy = 0; copy < TABLE_COPIES; copy++)
        if (!image_write(image, lba + copy * layout->table_sectors, sector, error))
            return false;
    return true;
}

bool fat_format(Image *image, const FatFormat *format, Error *error)
{
    Layout layout;
    lay_out(format, &layout);
    return write_mbr(image, format, &layout, error) &&
           write_boot_sectors(image, format, &layout, error) && write_tables(image, &layout, error);
}
