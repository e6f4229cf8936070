/* INT 13h for drives 80h and up: the hard disk by cylinder, head and sector. */
#include "bios/disk.h"

enum { MAX_CYLINDERS = 1024, MAX_SECTORS_PER_CALL = 128, DISK_TABLE_VECTOR = 0x41 };

typedef struct Shape {
    uint32_t cylinders, heads, sectors;
} Shape;

/* A drive has at most 16 heads, and INT 13h at most 1024 cylinders. The CMOS picks the method. */
static Shape translate(Shape drive, uint32_t capacity)
{
    enum { CMOS_TRANSLATION = 0x39, NONE = 0, LBA_ASSISTED = 1, BIT_SHIFT = 2 };
    Shape shown = drive;
    uint8_t method = cmos_read(CMOS_TRANSLATION) & 3;
    if (method == LBA_ASSISTED) {
        shown.sectors = 63;
        for (shown.heads = 16; shown.heads < MIN(capacity / 63 / MAX_CYLINDERS, 255);)
            shown.heads = MIN(2 * shown.heads, 255);
        shown.cylinders = capacity / 63 / shown.heads;
    }
    for (; method == BIT_SHIFT && shown.cylinders > MAX_CYLINDERS && shown.heads < 128;
         shown.heads *= 2)
        shown.cylinders /= 2;
    shown.cylinders = MIN(shown.cylinders, MAX_CYLINDERS);
    return shown;
}

void hard_disk_init(void)
{
    enum { CYLINDERS = 1, HEADS = 3, SECTORS = 6, CAPACITY = 60 };
    enum { TRANSLATED = 0xA0, NO_RETRIES = 0xC0, OVER_8_HEADS = 0x08 };
    uint16_t words[SECTOR_BYTES / 2] = {0};
    bda.disk_control = NO_RETRIES;
    if (!ide_identify_disk(words))
        return;

    Shape drive = {words[CYLINDERS], words[HEADS], words[SECTORS]};
    own.disk_sectors = words[CAPACITY] | (uint32_t)words[CAPACITY + 1] << 16;
    Shape shown = translate(drive, own.disk_sectors);
    FixedDiskTable table = {
        .cylinders = shown.cylinders,
        .heads = shown.heads,
        .sectors = shown.sectors,
        .precompensation = 0xFFFF,
        .control = NO_RETRIES | (drive.heads > 8 ? OVER_8_HEADS : 0),
        .landing_zone = drive.cylinders,
    };
    if (shown.cylinders != drive.cylinders || shown.heads != drive.heads) {
        table.signature = TRANSLATED;
        table.physical_cylinders = drive.cylinders;
        table.physical_heads = drive.heads;
        table.physical_sectors = drive.sectors;
        for (size_t i = 0; i < offsetof(FixedDiskTable, checksum); i++)
            // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): the table has no padding
            table.checksum -= ((const uint8_t *)&table)[i];
    }
    own.disk = table;
    vectors[DISK_TABLE_VECTOR] =
        far_pointer(BDA_SEGMENT, OWN_DATA_OFFSET + offsetof(OwnData, disk));
    bda.disk_count = 1;
}

DiskStatus hard_disk_transfer(Transfer *transfer)
{
    return transfer->sector < own.disk_sectors ? ide_transfer(transfer) : DISK_SECTOR_NOT_FOUND;
}

INLINE uint16_t cylinder_in(const Registers *regs)
{
    return regs->ch | (regs->cl & 0xC0) << 2;
}

NOINLINE DiskStatus transfer_by_chs(Registers *regs, Geometry geometry, TransferFn *move)
{
    uint8_t sector = regs->cl & 0x3F, count = regs->al;
    regs->al = 0;
    if (count == 0 || count > MAX_SECTORS_PER_CALL)
        return count ? DISK_DMA_BOUNDARY : DISK_BAD_REQUEST;
    if (sector == 0 || sector > geometry.sectors || regs->dh >= geometry.heads ||
        cylinder_in(regs) >= geometry.cylinders)
        return DISK_BAD_REQUEST;
    Transfer transfer = {(cylinder_in(regs) * geometry.heads + regs->dh) * geometry.sectors +
                             sector - 1,
                         far_to_linear(far_pointer(regs->es, regs->bx)), count, regs->ah};
    regs->al = count;
    DiskStatus status = move(&transfer);
    regs->al -= transfer.count;
    return status;
}

static NOINLINE void hard_disk_service(Registers *regs)
{
    DiskStatus status = DISK_OK;
    switch (regs->ah) {
    case DISK_GET_STATUS: status = regs->al = bda.disk_status; break;
    case DISK_READ:
    case DISK_WRITE:
    case DISK_VERIFY:
        status =
            transfer_by_chs(regs, (Geometry){own.disk.cylinders, own.disk.heads, own.disk.sectors},
                            hard_disk_transfer);
        break;
    case DISK_GET_PARAMETERS:
        report_geometry(regs, own.disk.cylinders, own.disk.heads, own.disk.sectors);
        regs->al = 0;
        regs->dl = bda.disk_count;
        break;
    case DISK_GET_TYPE: {
        /* As on an AT, the last cylinder does not count. */
        uint32_t sectors = MAX(own.disk.cylinders - 1, 1) * own.disk.heads * own.disk.sectors;
        finish_disk_call(regs, DISK_OK);
        regs->ah = TYPE_FIXED;
        regs->cx = sectors >> 16;
        regs->dx = sectors;
        return;
    }
    /* An IDE drive needs none of these. */
    case DISK_RESET:
    case DISK_FORMAT:
    case DISK_INITIALISE:
    case DISK_SEEK:
    case DISK_ALTERNATE_RESET:
    case DISK_TEST_READY:
    case DISK_RECALIBRATE:
    case DISK_DIAGNOSE:
    case DISK_PARK: break;
    default: status = DISK_BAD_REQUEST; break;
    }
    finish_disk_call(regs, status);
}

/* A CD's image of a hard disk is drive 80h, and moves the real one to 81h. */
ENTRY void disk_service(Registers *regs)
{
    regs->flags |= FLAG_INTERRUPT;
    bool has_image = boot_image_is(MEDIA_HARD_DISK, MEDIA_HARD_DISK);
    bool is_edd = regs->ah >= EDD_CHECK;
    if (regs->ah == EL_TORITO_STATUS)
        el_torito_status_service(regs);
    else if (has_image && regs->dl == FIRST_HARD_DISK)
        is_edd ? edd_service(regs, EDD_BOOT_IMAGE) : boot_image_service(regs);
    else if (own.disk_sectors && regs->dl == FIRST_HARD_DISK + has_image)
        is_edd ? edd_service(regs, EDD_HARD_DISK) : hard_disk_service(regs);
    else if (own.has_cd_drive && regs->dl == CD_DRIVE)
        edd_service(regs, EDD_CD);
    else if (regs->ah == DISK_GET_TYPE)
        finish_disk_call(regs, DISK_OK); /* AH says TYPE_NONE */
    else
        finish_disk_call(regs, DISK_BAD_REQUEST);
}
