/* INT 13h functions 41h and up, which address sectors by number: Enhanced Disk Drive 1.1. */
#include "bios/disk.h"

typedef struct PACKED AddressPacket {
    uint8_t bytes, reserved;
    uint16_t count;
    uint16_t offset, segment;
    uint32_t sector, sector_high;
} AddressPacket;

typedef struct PACKED DriveParameters {
    uint16_t bytes, flags;
    uint32_t cylinders, heads, track_sectors;
    uint32_t sectors, sectors_high;
    uint16_t sector_bytes;
    uint16_t extension_offset, extension_segment;
} DriveParameters;

/* The device parameter table extension, which tells a driver where the drive is. */
#define LOW(word)  ((word)&0xFF)
#define HIGH(word) ((word) >> 8)
#define EXTENSION(ports, irq, options)                                                             \
    {                                                                                              \
        LOW(ports), HIGH(ports), LOW((ports) + 0x206), HIGH((ports) + 0x206), 0xE0, 0, irq, 1, 0,  \
            0, options, 0, 0, 0, 0x11,                                                             \
            LOW(-(LOW(ports) + HIGH(ports) + LOW((ports) + 0x206) + HIGH((ports) + 0x206) + 0xE0 + \
                  (irq) + 1 + (options) + 0x11))                                                   \
    }
enum { BY_LBA = 0x10, REMOVABLE_MEDIA = 0x20, ATAPI = 0x40, DWORD_TRANSFERS = 0x80 };
static ROM_DATA uint8_t extensions[][16] = {
    [EDD_HARD_DISK] = EXTENSION(0x1F0, 14, BY_LBA | DWORD_TRANSFERS),
    [EDD_CD] = EXTENSION(0x170, 15, BY_LBA | DWORD_TRANSFERS | REMOVABLE_MEDIA | ATAPI),
};

INLINE FarPointer argument(const Registers *regs)
{
    return far_pointer(regs->ds, regs->si);
}

/* The packet's count becomes the number of sectors that were moved. */
static NOINLINE void transfer_by_packet(Registers *regs, EddDrive drive)
{
    Transfer transfer = {FAR_GET(argument(regs), AddressPacket, sector),
                         far_to_linear(far_pointer(FAR_GET(argument(regs), AddressPacket, segment),
                                                   FAR_GET(argument(regs), AddressPacket, offset))),
                         FAR_GET(argument(regs), AddressPacket, count),
                         regs->ah - EDD_READ + DISK_READ};
    if (regs->ah == EDD_SEEK)
        transfer = (Transfer){.sector = transfer.sector, .operation = DISK_VERIFY};

    DiskStatus status = FAR_GET(argument(regs), AddressPacket, sector_high) ? DISK_BAD_REQUEST
                        : drive == EDD_HARD_DISK ? hard_disk_transfer(&transfer)
                        : drive == EDD_CD        ? cd_transfer(&transfer)
                                                 : boot_image_transfer(&transfer);
    if (transfer.count)
        FAR_SET(argument(regs), AddressPacket, count,
                FAR_GET(argument(regs), AddressPacket, count) - transfer.count);
    finish_disk_call(regs, status);
}

INLINE Geometry physical_geometry(EddDrive drive)
{
    if (drive == EDD_BOOT_IMAGE)
        return own.boot_image.geometry;
    if (own.disk.signature)
        return (Geometry){own.disk.physical_cylinders, own.disk.physical_heads,
                          own.disk.physical_sectors};
    return (Geometry){own.disk.cylinders, own.disk.heads, own.disk.sectors};
}

static NOINLINE void report_parameters(Registers *regs, EddDrive drive)
{
    enum { ANY_BUFFER = 0x01, GEOMETRY_VALID = 0x02, REMOVABLE = 0x04, MAXIMUM_GEOMETRY = 0x40 };
    enum { MAX_VALID_CYLINDERS = 16383 };
    FarPointer out = argument(regs);
    uint16_t room = FAR_GET(out, DriveParameters, bytes);
    uint16_t bytes = room < sizeof(DriveParameters) ? offsetof(DriveParameters, extension_offset)
                                                    : sizeof(DriveParameters);
    if (room < bytes) {
        finish_disk_call(regs, DISK_BAD_REQUEST);
        return;
    }

    far_fill8(out, 0xFF, bytes);
    FAR_SET(out, DriveParameters, bytes, bytes);
    if (drive == EDD_CD) {
        FAR_SET(out, DriveParameters, flags, ANY_BUFFER | REMOVABLE | MAXIMUM_GEOMETRY);
        FAR_SET(out, DriveParameters, sector_bytes, CD_SECTOR_BYTES);
    } else {
        Geometry geometry = physical_geometry(drive);
        FAR_SET(out, DriveParameters, flags,
                ANY_BUFFER | (geometry.cylinders <= MAX_VALID_CYLINDERS ? GEOMETRY_VALID : 0));
        FAR_SET(out, DriveParameters, cylinders, MIN(geometry.cylinders, MAX_VALID_CYLINDERS));
        FAR_SET(out, DriveParameters, heads, geometry.heads);
        FAR_SET(out, DriveParameters, track_sectors, geometry.sectors);
        FAR_SET(out, DriveParameters, sectors,
                drive == EDD_HARD_DISK
                    ? own.disk_sectors
                    : (uint32_t)geometry.cylinders * geometry.heads * geometry.sectors);
        FAR_SET(out, DriveParameters, sectors_high, 0);
        FAR_SET(out, DriveParameters, sector_bytes, SECTOR_BYTES);
    }
    if (bytes == sizeof(DriveParameters) && drive != EDD_BOOT_IMAGE) {
        FAR_SET(out, DriveParameters, extension_offset, far_from_rom(extensions[drive]).offset);
        FAR_SET(out, DriveParameters, extension_segment, BIOS_SEGMENT);
    }
    finish_disk_call(regs, DISK_OK);
}

NOINLINE void edd_service(Registers *regs, EddDrive drive)
{
    enum { VERSION_1_1 = 0x21, BY_PACKET = 0x01, HAS_EXTENSION = 0x04 };
    switch (regs->ah) {
    case EDD_CHECK:
        finish_disk_call(regs, regs->bx == 0x55AA ? DISK_OK : DISK_BAD_REQUEST);
        if (regs->bx == 0x55AA) {
            regs->ah = VERSION_1_1;
            regs->bx = 0xAA55;
            regs->cx = drive == EDD_BOOT_IMAGE ? BY_PACKET : BY_PACKET | HAS_EXTENSION;
        }
        break;
    case EDD_READ:
    case EDD_WRITE:
    case EDD_VERIFY:
    case EDD_SEEK: transfer_by_packet(regs, drive); break;
    case EDD_GET_PARAMETERS: report_parameters(regs, drive); break;
    case EDD_EJECT: finish_disk_call(regs, DISK_NOT_REMOVABLE); break;
    /* No drive is locked, and no setting affects another drive. */
    case EDD_LOCK:
    case EDD_CONFIGURE:
        regs->al = 0;
        finish_disk_call(regs, DISK_OK);
        break;
    case EDD_DETECT_CHANGE:
    case DISK_RESET: finish_disk_call(regs, DISK_OK); break;
    case DISK_GET_STATUS: finish_disk_call(regs, bda.disk_status); break;
    default: finish_disk_call(regs, DISK_BAD_REQUEST); break;
    }
}
