#include "media/geometry.h"

#include <ctype.h>
#include <stdlib.h>

enum {
    PARTITION_TABLE = 446,
    PARTITION_ENTRY_BYTES = 16,
    PARTITIONS = 4,
    BOOT_SIGNATURE = 510,
    TYPE_GPT = 0xEE,

    MAX_HEADS = 255,
    MAX_SECTORS = 63,
    DRIVE_HEADS = 16,
    DRIVE_CYLINDERS = 65535,
    BIOS_CYLINDERS = 1024,
    LARGE_MAX_HEADS = 128,

    FLOPPY_HEADS = 2,
    LARGEST_FLOPPY_SECTORS = 5760,
};

static const DiskShape board_shape = {DRIVE_HEADS, MAX_SECTORS};

/* A sector's address in both of the forms that a partition entry gives. */
typedef struct Address {
    uint32_t cylinder, head, sector;
    uint64_t lba;
} Address;

typedef struct Partition {
    Address first, last;
} Partition;

/* What a FAT boot sector says; zero if it is not one. */
typedef struct Volume {
    DiskShape shape;
    uint32_t sectors;
} Volume;

static bool is_possible(DiskShape shape)
{
    return shape.heads >= 1 && shape.heads <= MAX_HEADS && shape.sectors >= 1 &&
           shape.sectors <= MAX_SECTORS;
}

bool disk_parse_shape(const char *text, DiskShape *shape, Error *error)
{
    unsigned count = 0;
    char *end = NULL;
    *shape = (DiskShape){0};
    for (const char *at = text; isdigit((unsigned char)*at) && count < 3; at = end + 1) {
        unsigned long number = strtoul(at, &end, 10);
        *shape = (DiskShape){shape->sectors, MIN(number, UINT16_MAX)};
        count++;
        if (!*end || !strchr("/,xX", *end))
            break;
    }
    return (count >= 2 && !*end && is_possible(*shape)) ||
           error_set(error,
                     "geometry \"%s\": give [CYLINDERS/]HEADS/SECTORS, with at most %d heads "
                     "and %d sectors",
                     text, MAX_HEADS, MAX_SECTORS);
}

static Volume read_volume(const uint8_t *sector)
{
    enum { SECTOR_BYTES = 11, CLUSTER = 13, FATS = 16, SMALL_TOTAL = 19, MEDIA = 21 };
    enum { TRACK_SECTORS = 24, HEADS = 26, LARGE_TOTAL = 32, FIRST_MEDIA_CODE = 0xF0 };

    Volume volume = {{load_le16(sector + HEADS), load_le16(sector + TRACK_SECTORS)},
                     load_le16(sector + SMALL_TOTAL)};
    if (!volume.sectors)
        volume.sectors = load_le32(sector + LARGE_TOTAL);
    bool is_fat = load_le16(sector + SECTOR_BYTES) == DISK_SECTOR_BYTES && sector[CLUSTER] &&
                  (sector[FATS] == 1 || sector[FATS] == 2) && sector[MEDIA] >= FIRST_MEDIA_CODE;
    return is_fat ? volume : (Volume){0};
}

static Address read_address(const uint8_t *chs, uint64_t lba)
{
    return (Address){bits(chs[1], 7, 6) << 8 | chs[2], chs[0], bits(chs[1], 5, 0), lba};
}

/* Returns how many there are: none if the sector has code or text where the table would be. */
static unsigned read_partitions(const uint8_t *sector, Partition partitions[PARTITIONS])
{
    enum { FLAG = 0, FIRST_CHS = 1, TYPE = 4, LAST_CHS = 5, START = 8, LENGTH = 12, ACTIVE = 0x80 };

    if (load_le16(sector + BOOT_SIGNATURE) != 0xAA55)
        return 0;
    unsigned count = 0;
    for (unsigned i = 0; i < PARTITIONS; i++) {
        const uint8_t *entry = sector + PARTITION_TABLE + i * PARTITION_ENTRY_BYTES;
        uint64_t start = load_le32(entry + START), length = load_le32(entry + LENGTH);
        if (entry[FLAG] & ~ACTIVE)
            return 0;
        if (entry[TYPE] && entry[TYPE] != TYPE_GPT && length)
            partitions[count++] = (Partition){read_address(entry + FIRST_CHS, start),
                                              read_address(entry + LAST_CHS, start + length - 1)};
    }
    return count;
}

/* An address that CHS cannot reach is written as the last cylinder, or left blank. */
static bool agrees(const Address *address, DiskShape shape)
{
    if (address->sector == 0 || address->cylinder >= BIOS_CYLINDERS - 1)
        return true;
    return address->head < shape.heads && address->sector <= shape.sectors &&
           (address->cylinder * shape.heads + address->head) * shape.sectors + address->sector -
                   1 ==
               address->lba;
}

static bool table_agrees(const Partition *partitions, unsigned count, DiskShape shape)
{
    bool all = is_possible(shape);
    for (unsigned i = 0; all && i < count; i++)
        all = agrees(&partitions[i].first, shape) && agrees(&partitions[i].last, shape);
    return all;
}

/* A table may fit several shapes, so the likely ones are tried first. */
static DiskShape shape_of_table(const Partition *partitions, unsigned count, DiskShape formatted)
{
    const Address *last = &partitions[0].last;
    DiskShape whole_cylinders = {last->head + 1, last->sector};
    if (table_agrees(partitions, count, formatted))
        return formatted;
    if ((last->lba + 1) % MAX(whole_cylinders.heads * whole_cylinders.sectors, 1) == 0 &&
        table_agrees(partitions, count, whole_cylinders))
        return whole_cylinders;
    if (table_agrees(partitions, count, board_shape))
        return board_shape;
    for (DiskShape shape = {.sectors = MAX_SECTORS}; shape.sectors; shape.sectors--)
        for (shape.heads = MAX_HEADS; shape.heads; shape.heads--)
            if (table_agrees(partitions, count, shape))
                return shape;
    return formatted;
}

static uint32_t clamp(uint32_t value, uint32_t low, uint32_t high)
{
    return MAX(low, MIN(value, high));
}

/* The board's: the BIOS doubles the heads until there are 1024 cylinders or 128 heads. */
static DiskGeometry board_geometry(uint32_t capacity)
{
    uint32_t cylinders = clamp(capacity / (DRIVE_HEADS * MAX_SECTORS), 1, DRIVE_CYLINDERS);
    bool fits = cylinders <= BIOS_CYLINDERS * LARGE_MAX_HEADS / DRIVE_HEADS;
    return (DiskGeometry){cylinders, DRIVE_HEADS, MAX_SECTORS, capacity,
                          fits ? DISK_TRANSLATE_LARGE : DISK_TRANSLATE_LBA};
}

/* A drive that the BIOS will show in this shape, or false if there is none. */
static bool drive_for_shape(DiskShape shape, uint32_t capacity, uint32_t used, DiskGeometry *drive)
{
    uint32_t heads = shape.heads, doublings = 0;
    for (; heads > DRIVE_HEADS && heads % 2 == 0; heads /= 2)
        doublings++;
    if (heads > DRIVE_HEADS) {
        /* LBA translation gives 255 heads to a drive that 128 cannot cover. */
        *drive =
            board_geometry(MAX(capacity, (LARGE_MAX_HEADS + 1) * BIOS_CYLINDERS * MAX_SECTORS));
        drive->translation = DISK_TRANSLATE_LBA;
        return shape.heads == MAX_HEADS && shape.sectors == MAX_SECTORS;
    }

    /* A last cylinder that is not whole counts only if a file system reaches into it. */
    uint32_t cylinder_sectors = shape.heads * shape.sectors;
    uint32_t cylinders = MAX(capacity / (heads * shape.sectors),
                             (used + cylinder_sectors - 1) / cylinder_sectors << doublings);
    if (doublings) {
        uint32_t enough = (BIOS_CYLINDERS + 1) << (doublings - 1);
        cylinders = clamp(cylinders, enough,
                          shape.heads < LARGE_MAX_HEADS ? 2 * enough - 1 : DRIVE_CYLINDERS);
    }
    *drive = (DiskGeometry){clamp(cylinders, 1, DRIVE_CYLINDERS), heads, shape.sectors, capacity,
                            doublings || cylinders <= BIOS_CYLINDERS ? DISK_TRANSLATE_LARGE
                                                                     : DISK_UNTRANSLATED};
    return true;
}

static bool check_length(const Image *image, const char *what, uint64_t sectors, Error *error)
{
    return sectors <= image->sectors ||
           error_set(error, "%s: truncated: its %s needs %llu sectors, and it has %u", image->name,
                     what, (unsigned long long)sectors, image->sectors);
}

static bool find_hard_disk(const Image *image, uint8_t *sector, DiskShape given,
                           DiskGeometry *geometry, Log *log, Error *error)
{
    Partition partitions[PARTITIONS];
    unsigned count = read_partitions(sector, partitions);
    Volume volume = read_volume(sector);
    uint64_t used = count ? 0 : volume.sectors;
    for (unsigned i = 0; i < count; i++)
        used = MAX(used, partitions[i].last.lba + 1);
    if (!check_length(image, count ? "partition table" : "file system", used, error))
        return false;

    DiskShape shape = volume.shape;
    if (count) {
        if (!image_read(image, partitions[0].first.lba, sector, error))
            return false;
        shape = shape_of_table(partitions, count, read_volume(sector).shape);
    }
    if (given.heads)
        shape = given;

    if (!is_possible(shape)) {
        *geometry = board_geometry(image->sectors);
    } else if (!drive_for_shape(shape, image->sectors, used, geometry)) {
        *geometry = board_geometry(image->sectors);
        log_line(log,
                 "%s: the BIOS cannot show a disk with %u heads and %u sectors a track, so "
                 "only programs that use LBA will find its files",
                 image->name, shape.heads, shape.sectors);
    } else if (!given.heads && !count && shape.heads <= FLOPPY_HEADS &&
               image->sectors <= LARGEST_FLOPPY_SECTORS) {
        log_line(log, "%s: looks like a floppy; to boot from it, give it with --floppy",
                 image->name);
    } else if (!given.heads &&
               (shape.heads != board_shape.heads || shape.sectors != board_shape.sectors)) {
        log_line(log, "%s: %u heads and %u sectors a track, by its %s", image->name, shape.heads,
                 shape.sectors, count ? "partition table" : "boot sector");
    }
    return true;
}

/* Whether a FAT12 volume has its tables and every cluster that is in use within the image. */
static bool lacks_only_free_space(const Image *image, const uint8_t *boot, uint32_t volume_sectors)
{
    enum { CLUSTER = 13, RESERVED = 14, FATS = 16, ROOT_ENTRIES = 17, FAT_SECTORS = 22 };
    enum { ENTRIES_PER_SECTOR = 16, MAX_FAT_SECTORS = 12, FIRST_CLUSTER = 2, BAD_CLUSTER = 0xFF7 };
    uint32_t first_fat = load_le16(boot + RESERVED), fat_sectors = load_le16(boot + FAT_SECTORS);
    uint32_t data = first_fat + boot[FATS] * fat_sectors +
                    scale_up(load_le16(boot + ROOT_ENTRIES), 1, ENTRIES_PER_SECTOR);
    uint8_t fat[MAX_FAT_SECTORS * DISK_SECTOR_BYTES];
    if (fat_sectors > MAX_FAT_SECTORS || data > image->sectors)
        return false;
    for (uint32_t i = 0; i < fat_sectors; i++)
        if (!image_read(image, first_fat + i, fat + i * DISK_SECTOR_BYTES, &(Error){0}))
            return false;
    uint32_t end = FIRST_CLUSTER + (volume_sectors - data) / boot[CLUSTER];
    for (uint32_t i = FIRST_CLUSTER + (image->sectors - data) / boot[CLUSTER]; i < end; i++) {
        if (i * 3 / 2 + 2 > fat_sectors * DISK_SECTOR_BYTES)
            return false;
        uint32_t entry = bits(load_le16(fat + i * 3 / 2) >> i % 2 * 4, 11, 0);
        if (entry && entry != BAD_CLUSTER)
            return false;
    }
    return true;
}

/* The floppy's length in sectors, which may be more than the image has. */
static uint32_t whole_floppy(const Image *image, const uint8_t *boot, Volume volume)
{
    enum { SMALLEST_FLOPPY_SECTORS = 320, USUAL_FLOPPY_SECTORS = 2880 };
    bool is_bootable = load_le16(boot + BOOT_SIGNATURE) == 0xAA55;
    if (image->vhd.sectors)
        return image->sectors;
    if (volume.sectors > image->sectors)
        return image->sectors == 1 || lacks_only_free_space(image, boot, volume.sectors)
                   ? volume.sectors
                   : image->sectors;
    /* A boot sector, alone or with the rest of its program. */
    bool is_program = !volume.sectors && (is_bootable || image->sectors == 1);
    return is_program && image->sectors < SMALLEST_FLOPPY_SECTORS ? USUAL_FLOPPY_SECTORS
                                                                  : image->sectors;
}

static bool find_floppy(const Image *image, const uint8_t *sector, DiskGeometry *geometry,
                        Error *error)
{
    enum { MAX_CYLINDERS = 86 };
    static const struct {
        uint8_t cylinders, heads, sectors;
    } formats[] = {
        {40, 1, 8},  {40, 1, 9},  {40, 2, 8},  {40, 2, 9},  {80, 2, 8},  {80, 2, 9},
        {80, 2, 10}, {80, 2, 15}, {80, 2, 18}, {80, 2, 21}, {82, 2, 21}, {80, 2, 36},
    };

    Volume volume = read_volume(sector);
    DiskShape shape = volume.shape;
    uint32_t sectors = whole_floppy(image, sector, volume);
    if (sectors < volume.sectors)
        return check_length(image, "file system", volume.sectors, error);
    if (!is_possible(shape) || shape.heads > FLOPPY_HEADS)
        shape = (DiskShape){0};
    for (size_t i = 0; i < COUNT_OF(formats) && !shape.heads; i++)
        if (formats[i].cylinders * formats[i].heads * formats[i].sectors == (int)sectors)
            shape = (DiskShape){formats[i].heads, formats[i].sectors};

    uint32_t cylinder_sectors = shape.heads * shape.sectors;
    if (!cylinder_sectors || sectors > MAX_CYLINDERS * cylinder_sectors)
        return error_set(error, "%s: truncated, or not a floppy image: no floppy has %llu bytes",
                         image->name, (unsigned long long)image->sectors * DISK_SECTOR_BYTES);
    *geometry = (DiskGeometry){(sectors + cylinder_sectors - 1) / cylinder_sectors, shape.heads,
                               shape.sectors, sectors, DISK_UNTRANSLATED};
    return true;
}

bool geometry_find(const Image *image, const DiskOptions *options, DiskGeometry *geometry, Log *log,
                   Error *error)
{
    uint8_t sector[DISK_SECTOR_BYTES];
    if (!image_read(image, 0, sector, error))
        return false;
    if (options->kind == DISK_FLOPPY)
        return find_floppy(image, sector, geometry, error);
    return find_hard_disk(image, sector, options->shape, geometry, log, error);
}
