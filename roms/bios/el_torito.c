/* Booting a CD, by El Torito 1.0. Its boot image may stand in for drive A or C. */
#include "bios/disk.h"

enum { BOOT_RECORD_SECTOR = 17, DEFAULT_LOAD_SEGMENT = BOOT_ADDRESS >> 4 };

typedef struct PACKED BootRecord {
    char identity[30];
    uint8_t unused[41];
    uint32_t catalog_sector;
} BootRecord;

typedef struct PACKED CatalogEntry {
    uint8_t indicator, media;
    uint16_t load_segment;
    uint8_t system_type, unused;
    uint16_t load_sectors;
    uint32_t start;
    uint8_t criteria[20];
} CatalogEntry;

typedef union Sector {
    uint8_t bytes[SECTOR_BYTES];
    BootRecord record;
    struct {
        uint16_t validation[16];
        CatalogEntry initial;
    } catalog;
} Sector;

/* What function 4Bh fills in. */
typedef struct PACKED Specification {
    uint8_t bytes, media, drive, controller;
    uint32_t start;
    uint16_t device, cache_segment, load_segment, load_sectors;
    uint8_t cylinders, sectors, heads; /* as function 8 gives them */
} Specification;

/* In the CD's own sectors. */
DiskStatus cd_transfer(Transfer *transfer)
{
    if (transfer->count > UINT16_MAX / SECTORS_PER_CD_SECTOR ||
        transfer->sector > UINT32_MAX / SECTORS_PER_CD_SECTOR)
        return DISK_BAD_REQUEST;
    transfer->sector *= SECTORS_PER_CD_SECTOR;
    transfer->count *= SECTORS_PER_CD_SECTOR;
    DiskStatus status = ide_read_cd(transfer);
    transfer->count /= SECTORS_PER_CD_SECTOR;
    return status;
}

DiskStatus boot_image_transfer(Transfer *transfer)
{
    transfer->sector += own.boot_image.start * SECTORS_PER_CD_SECTOR;
    return ide_read_cd(transfer);
}

static bool read_start_of(uint32_t cd_sector, Sector *sector)
{
    Transfer transfer = {cd_sector * SECTORS_PER_CD_SECTOR, far_to_linear(far_from_stack(sector)),
                         1, DISK_READ};
    return ide_read_cd(&transfer) == DISK_OK;
}

static bool read_catalog(Sector *sector)
{
    enum { HEADER_FOR_X86 = 0x0001, KEY = 0xAA55, BOOTABLE = 0x88 };
    ROM char *identity = ROM_TEXT("\0CD001\1EL TORITO SPECIFICATION");
    if (!read_start_of(BOOT_RECORD_SECTOR, sector))
        return false;
    for (size_t i = 0; i < sizeof sector->record.identity; i++)
        if (sector->record.identity[i] != identity[i])
            return false;
    return read_start_of(sector->record.catalog_sector, sector) &&
           sector->catalog.validation[0] == HEADER_FOR_X86 &&
           sector->catalog.validation[15] == KEY && sector->catalog.initial.indicator == BOOTABLE;
}

/* The image of a hard disk has one partition, which ends on the last head and sector. */
static Geometry geometry_of(uint8_t media, const Sector *first)
{
    static ROM_DATA uint8_t track_sectors[] = {
        [MEDIA_1200K] = 15, [MEDIA_1440K] = 18, [MEDIA_2880K] = 36};
    enum { FIRST_PARTITIONS_END = 446 + 5 };
    const uint8_t *end = first->bytes + FIRST_PARTITIONS_END;
    if (media == MEDIA_HARD_DISK)
        return (Geometry){(end[2] | (end[1] & 0xC0) << 2) + 1, end[0] + 1, end[1] & 0x3F};
    return media == MEDIA_NO_EMULATION ? (Geometry){0} : (Geometry){80, 2, track_sectors[media]};
}

static void count_drives(void)
{
    uint8_t floppies = floppy_drive_count();
    bda.equipment = (bda.equipment & ~(HAS_FLOPPY | SECOND_FLOPPY)) | (floppies ? HAS_FLOPPY : 0) |
                    (floppies > 1 ? SECOND_FLOPPY : 0);
    bda.disk_count = (own.disk_sectors != 0) + boot_image_is(MEDIA_HARD_DISK, MEDIA_HARD_DISK);
}

bool el_torito_start(void)
{
    Sector sector = {0};
    if (!own.has_cd_drive || !read_catalog(&sector))
        return false;
    const CatalogEntry *entry = &sector.catalog.initial;
    BootImage image = {
        .active = true,
        .media = entry->media & 0x0F,
        .start = entry->start,
        .load_segment = entry->load_segment ? entry->load_segment : DEFAULT_LOAD_SEGMENT,
        .load_sectors = MAX(entry->load_sectors, 1),
    };
    if (image.media > MEDIA_HARD_DISK || !read_start_of(image.start, &sector))
        return false;
    image.geometry = geometry_of(image.media, &sector);
    own.boot_image = image;
    count_drives();
    return true;
}

void el_torito_stop(void)
{
    if (own.boot_image.active) {
        own.boot_image.active = false;
        count_drives();
    }
}

uint8_t el_torito_drive(void)
{
    uint8_t media = own.boot_image.media;
    return media == MEDIA_NO_EMULATION ? CD_DRIVE : media == MEDIA_HARD_DISK ? FIRST_HARD_DISK : 0;
}

/* Function 4Bh describes the emulation at DS:SI. With AL = 0 it also ends it. */
NOINLINE void el_torito_status_service(Registers *regs)
{
    enum { TERMINATE, DESCRIBE, ALL_DRIVES = 0x7F, SECOND_CHANNEL = 1 };
    if (!own.boot_image.active || regs->al > DESCRIBE ||
        (regs->dl != el_torito_drive() && regs->dl != ALL_DRIVES)) {
        set_status(regs, DISK_BAD_REQUEST);
        return;
    }
    FarPointer out = far_pointer(regs->ds, regs->si);
    far_fill8(out, 0, sizeof(Specification));
    FAR_SET(out, Specification, bytes, sizeof(Specification));
    FAR_SET(out, Specification, media, own.boot_image.media);
    FAR_SET(out, Specification, drive, el_torito_drive());
    FAR_SET(out, Specification, controller, SECOND_CHANNEL);
    FAR_SET(out, Specification, start, own.boot_image.start);
    FAR_SET(out, Specification, load_segment, own.boot_image.load_segment);
    FAR_SET(out, Specification, load_sectors, own.boot_image.load_sectors);
    if (own.boot_image.media != MEDIA_NO_EMULATION) {
        uint16_t last = own.boot_image.geometry.cylinders - 1;
        FAR_SET(out, Specification, cylinders, last);
        FAR_SET(out, Specification, sectors, (last >> 2 & 0xC0) | own.boot_image.geometry.sectors);
        FAR_SET(out, Specification, heads, own.boot_image.geometry.heads - 1);
    }
    if (regs->al == TERMINATE)
        el_torito_stop();
    set_status(regs, DISK_OK);
}

INLINE void report_parameters(Registers *regs, Geometry geometry)
{
    static ROM_DATA uint8_t drive_types[] = {
        [MEDIA_1200K] = DRIVE_1200K, [MEDIA_1440K] = DRIVE_1440K, [MEDIA_2880K] = DRIVE_2880K};
    if (regs->dl < FIRST_HARD_DISK) {
        report_floppy_drive(regs, drive_types[own.boot_image.media]);
    } else {
        report_geometry(regs, geometry.cylinders, geometry.heads, geometry.sectors);
        regs->al = 0;
        regs->dl = bda.disk_count;
    }
}

/* INT 13h for the emulated drive. */
NOINLINE void boot_image_service(Registers *regs)
{
    Geometry geometry = own.boot_image.geometry;
    bool is_floppy = regs->dl < FIRST_HARD_DISK;
    uint8_t function = regs->ah;
    DiskStatus status = DISK_OK;
    switch (function) {
    case DISK_GET_STATUS: status = is_floppy ? bda.floppy_status : bda.disk_status; break;
    case DISK_READ:
    case DISK_WRITE:
    case DISK_VERIFY: status = transfer_by_chs(regs, geometry, boot_image_transfer); break;
    case DISK_FORMAT: status = DISK_WRITE_PROTECTED; break;
    case DISK_GET_PARAMETERS: report_parameters(regs, geometry); break;
    case DISK_GET_TYPE:
        if (!is_floppy) {
            uint32_t sectors = geometry.cylinders * geometry.heads * geometry.sectors;
            regs->cx = sectors >> 16;
            regs->dx = sectors;
        }
        break;
    case DISK_RESET:
    case DISK_INITIALISE:
    case DISK_SEEK:
    case DISK_ALTERNATE_RESET:
    case DISK_TEST_READY:
    case DISK_RECALIBRATE:
    case DISK_DIAGNOSE:
    case DISK_DETECT_CHANGE: break;
    default: status = DISK_BAD_REQUEST; break;
    }
    is_floppy ? finish_floppy_call(regs, status) : finish_disk_call(regs, status);
    if (function == DISK_GET_TYPE)
        regs->ah = is_floppy ? TYPE_FLOPPY_WITH_CHANGE_LINE : TYPE_FIXED;
}
