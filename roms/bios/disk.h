/* What the parts of INT 13h share. */
#pragma once

#include "bios/bios.h"

enum { SECTOR_BYTES = 512, CD_SECTOR_BYTES = 2048, SECTORS_PER_CD_SECTOR = 4 };
enum { FIRST_HARD_DISK = 0x80, CD_DRIVE = 0xE0 };

typedef enum {
    DISK_OK = 0x00,
    DISK_BAD_REQUEST = 0x01,
    DISK_NO_ADDRESS_MARK = 0x02,
    DISK_WRITE_PROTECTED = 0x03,
    DISK_SECTOR_NOT_FOUND = 0x04,
    DISK_CHANGED = 0x06,
    DISK_DMA_OVERRUN = 0x08,
    DISK_DMA_BOUNDARY = 0x09,
    DISK_BAD_MEDIA_TYPE = 0x0C,
    DISK_BAD_DATA = 0x10,
    DISK_CONTROLLER_FAILED = 0x20,
    DISK_TIMEOUT = 0x80,
    DISK_NOT_READY = 0xAA,
    DISK_NOT_REMOVABLE = 0xB2,
    DISK_WRITE_FAULT = 0xCC,
} DiskStatus;

/* The functions, in AH. */
enum {
    DISK_RESET = 0x00,
    DISK_GET_STATUS = 0x01,
    DISK_READ = 0x02,
    DISK_WRITE = 0x03,
    DISK_VERIFY = 0x04,
    DISK_FORMAT = 0x05,
    DISK_GET_PARAMETERS = 0x08,
    DISK_INITIALISE = 0x09,
    DISK_SEEK = 0x0C,
    DISK_ALTERNATE_RESET = 0x0D,
    DISK_TEST_READY = 0x10,
    DISK_RECALIBRATE = 0x11,
    DISK_DIAGNOSE = 0x14,
    DISK_GET_TYPE = 0x15,
    DISK_DETECT_CHANGE = 0x16,
    DISK_SET_TYPE = 0x17,
    DISK_SET_MEDIA = 0x18,
    DISK_PARK = 0x19,
    EDD_CHECK = 0x41,
    EDD_READ = 0x42,
    EDD_WRITE = 0x43,
    EDD_VERIFY = 0x44,
    EDD_LOCK = 0x45,
    EDD_EJECT = 0x46,
    EDD_SEEK = 0x47,
    EDD_GET_PARAMETERS = 0x48,
    EDD_DETECT_CHANGE = 0x49,
    EDD_CONFIGURE = 0x4E,
    EL_TORITO_STATUS = 0x4B,
};

/* What DISK_GET_TYPE answers. */
enum { TYPE_NONE, TYPE_FLOPPY, TYPE_FLOPPY_WITH_CHANGE_LINE, TYPE_FIXED };

/* A transfer by sector number. It counts on as it goes, so it says how far a failed one got. */
typedef struct Transfer {
    uint32_t sector;
    uint32_t address; /* linear */
    uint16_t count;
    uint8_t operation; /* DISK_READ, DISK_WRITE or DISK_VERIFY */
} Transfer;

/* With the smallest offset, so that a sector does not wrap. DOS has buffers above 1 MiB. */
INLINE FarPointer far_from_linear(uint32_t address)
{
    uint16_t segment = MIN(address >> 4, 0xFFFF);
    return far_pointer(segment, address - (segment << 4));
}

/* ide.c: the hard disk is the first channel's master, and the CD drive the second's. */
bool ide_identify_disk(uint16_t words[SECTOR_BYTES / 2]);
bool ide_has_cd_drive(void);
DiskStatus ide_transfer(Transfer *transfer);
/* In sectors of 512 bytes, from the start of the disc. */
DiskStatus ide_read_cd(Transfer *transfer);

/* hard_disk.c */
void hard_disk_init(void);
DiskStatus hard_disk_transfer(Transfer *transfer);

typedef DiskStatus TransferFn(Transfer *transfer);
/* Functions 2 to 4, for a drive that is addressed by sector number. */
DiskStatus transfer_by_chs(Registers *regs, Geometry geometry, TransferFn *move);
/* Function 8's CX and DH. */
INLINE void report_geometry(Registers *regs, uint16_t cylinders, uint8_t heads, uint8_t sectors)
{
    uint16_t last = cylinders - 1;
    regs->ch = last;
    regs->cl = (last >> 2 & 0xC0) | sectors;
    regs->dh = heads - 1;
}

/* These end a call: the status goes to AH, the carry flag and the data area. */
INLINE void finish_floppy_call(Registers *regs, DiskStatus status)
{
    bda.floppy_status = status;
    set_status(regs, status);
}

INLINE void finish_disk_call(Registers *regs, DiskStatus status)
{
    bda.disk_status = status;
    set_status(regs, status);
}

/* edd.c */
typedef enum { EDD_HARD_DISK, EDD_CD, EDD_BOOT_IMAGE } EddDrive;
void edd_service(Registers *regs, EddDrive drive);

/* floppy.c */
enum { DRIVE_NONE, DRIVE_360K, DRIVE_1200K, DRIVE_720K, DRIVE_1440K, DRIVE_2880K };
void floppy_init(void);
uint8_t floppy_drive_count(void);
/* Function 8, for a drive of one of the CMOS's types. */
void report_floppy_drive(Registers *regs, uint8_t type);

/* el_torito.c */
INLINE bool boot_image_is(uint8_t first_media, uint8_t last_media)
{
    return own.boot_image.active && own.boot_image.media >= first_media &&
           own.boot_image.media <= last_media;
}
/* Finds the CD's boot image, and starts the emulation that it asks for. */
bool el_torito_start(void);
uint8_t el_torito_drive(void);
void el_torito_stop(void);
void el_torito_status_service(Registers *regs);
void boot_image_service(Registers *regs);
DiskStatus boot_image_transfer(Transfer *transfer);
DiskStatus cd_transfer(Transfer *transfer);
