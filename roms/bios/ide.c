/*
 * The IDE channels, in PIO mode. The status is polled, so a transfer also works while its
 * interrupt is masked or another is in service. Other interrupts come in between sectors.
 */
#include "bios/disk.h"

enum { DISK_PORTS = 0x1F0, CD_PORTS = 0x170 };
enum { DATA, ERROR, COUNT, LBA_LOW, LBA_MIDDLE, LBA_HIGH, DEVICE, STATUS, CONTROL = 0x206 };
enum { FEATURES = ERROR, COMMAND = STATUS };

enum {
    STATUS_ERROR = 0x01,
    STATUS_DATA_REQUEST = 0x08,
    STATUS_FAULT = 0x20,
    STATUS_BUSY = 0x80,
    NO_DRIVE = 0xFF,
    ERROR_NOT_FOUND = 0x10,
    ERROR_UNCORRECTABLE = 0x40,
    CONTROL_USUAL = 0x08,
    CONTROL_NO_INTERRUPT = 0x02,
    CONTROL_RESET = 0x04,
    MASTER_BY_LBA = 0xE0,

    READ_SECTORS = 0x20,
    WRITE_SECTORS = 0x30,
    VERIFY_SECTORS = 0x40,
    PACKET = 0xA0,
    IDENTIFY = 0xEC,

    MAX_SECTORS_AT_ONCE = 255,
    TIMEOUT_TICKS = 90,
};

/* Returns the status, which is still busy after a timeout. */
static NOINLINE uint8_t await_drive(uint16_t ports)
{
    Timeout timeout = timeout_after(TIMEOUT_TICKS);
    uint8_t status;
    do {
        take_pending_interrupts();
        status = in8(ports + STATUS);
    } while (status & STATUS_BUSY && !timed_out(&timeout));
    return status;
}

INLINE bool offers_data(uint8_t status)
{
    return (status & (STATUS_BUSY | STATUS_ERROR | STATUS_DATA_REQUEST)) == STATUS_DATA_REQUEST;
}

static NOINLINE void read_sector(uint16_t ports, uint32_t address)
{
    FarPointer to = far_from_linear(address);
    uint16_t dwords = SECTOR_BYTES / 4;
    __asm__ volatile("movw %w3, %%es; rep insl; pushw $0; popw %%es"
                     : "+D"(to.offset), "+c"(dwords)
                     : "d"(ports), "r"(to.segment)
                     : "memory");
}

static NOINLINE void write_sector(uint16_t ports, uint32_t address)
{
    FarPointer from = far_from_linear(address);
    uint16_t dwords = SECTOR_BYTES / 4;
    __asm__ volatile("movw %w3, %%ds; rep outsl; pushw %%ss; popw %%ds"
                     : "+S"(from.offset), "+c"(dwords)
                     : "d"(ports), "r"(from.segment)
                     : "memory");
}

INLINE void skip_sector(uint16_t ports)
{
    for (unsigned i = 0; i < SECTOR_BYTES / 4; i++)
        in32(ports + DATA);
}

INLINE void advance(Transfer *transfer, uint16_t sectors)
{
    transfer->sector += sectors;
    transfer->address += sectors * SECTOR_BYTES;
    transfer->count -= sectors;
}

static bool reset_channel(uint16_t ports)
{
    out8(ports + CONTROL, CONTROL_USUAL | CONTROL_RESET);
    out8(ports + CONTROL, CONTROL_USUAL);
    return in8(ports + STATUS) != NO_DRIVE && !(await_drive(ports) & STATUS_BUSY);
}

bool ide_identify_disk(uint16_t words[SECTOR_BYTES / 2])
{
    if (!reset_channel(DISK_PORTS))
        return false;
    out8(DISK_PORTS + CONTROL, CONTROL_USUAL | CONTROL_NO_INTERRUPT);
    out8(DISK_PORTS + COMMAND, IDENTIFY);
    bool answers = offers_data(await_drive(DISK_PORTS));
    if (answers)
        read_sector(DISK_PORTS, far_to_linear(far_from_stack(words)));
    out8(DISK_PORTS + CONTROL, CONTROL_USUAL);
    return answers;
}

bool ide_has_cd_drive(void)
{
    enum { SIGNATURE_MIDDLE = 0x14, SIGNATURE_HIGH = 0xEB };
    return reset_channel(CD_PORTS) && in8(CD_PORTS + LBA_MIDDLE) == SIGNATURE_MIDDLE &&
           in8(CD_PORTS + LBA_HIGH) == SIGNATURE_HIGH;
}

static NOINLINE DiskStatus diagnose(uint8_t status)
{
    uint8_t error = in8(DISK_PORTS + ERROR);
    bda.disk_controller_error = error;
    return status & STATUS_BUSY          ? DISK_TIMEOUT
           : status & STATUS_FAULT       ? DISK_WRITE_FAULT
           : error & ERROR_NOT_FOUND     ? DISK_SECTOR_NOT_FOUND
           : error & ERROR_UNCORRECTABLE ? DISK_BAD_DATA
                                         : DISK_CONTROLLER_FAILED;
}

INLINE void start_command(const Transfer *transfer, uint8_t count)
{
    uint32_t lba = transfer->sector;
    out8(DISK_PORTS + DEVICE, MASTER_BY_LBA | lba >> 24);
    out8(DISK_PORTS + COUNT, count);
    out8(DISK_PORTS + LBA_LOW, lba);
    out8(DISK_PORTS + LBA_MIDDLE, lba >> 8);
    out8(DISK_PORTS + LBA_HIGH, lba >> 16);
    out8(DISK_PORTS + COMMAND, transfer->operation == DISK_READ    ? READ_SECTORS
                               : transfer->operation == DISK_WRITE ? WRITE_SECTORS
                                                                   : VERIFY_SECTORS);
}

INLINE DiskStatus run_command(Transfer *transfer)
{
    uint8_t left =
        transfer->operation == DISK_VERIFY ? 1 : MIN(transfer->count, MAX_SECTORS_AT_ONCE);
    start_command(transfer, left);
    uint8_t status = await_drive(DISK_PORTS);
    for (; left; left--) {
        if (transfer->operation != DISK_VERIFY && !offers_data(status))
            return diagnose(status);
        if (transfer->operation == DISK_READ)
            read_sector(DISK_PORTS, transfer->address);
        else if (transfer->operation == DISK_WRITE)
            write_sector(DISK_PORTS, transfer->address);
        status = await_drive(DISK_PORTS);
        /* After a read, the status is already that of the next sector. */
        if (transfer->operation != DISK_READ && status & (STATUS_BUSY | STATUS_ERROR))
            return diagnose(status);
        advance(transfer, 1);
    }
    return DISK_OK;
}

NOINLINE DiskStatus ide_transfer(Transfer *transfer)
{
    DiskStatus status = DISK_OK;
    out8(DISK_PORTS + CONTROL, CONTROL_USUAL | CONTROL_NO_INTERRUPT);
    while (transfer->count && status == DISK_OK)
        status = run_command(transfer);
    out8(DISK_PORTS + CONTROL, CONTROL_USUAL);
    return status;
}

INLINE void send_read_packet(uint32_t first, uint16_t count)
{
    enum { READ_10 = 0x28 };
    uint32_t lba = __builtin_bswap32(first);
    out32(CD_PORTS + DATA, READ_10 | lba << 16);
    out32(CD_PORTS + DATA, lba >> 16 | (uint32_t)(count >> 8) << 24);
    out32(CD_PORTS + DATA, (uint8_t)count);
}

/* The drive offers one of its sectors at a time. The quarters that are not wanted are dropped. */
INLINE DiskStatus try_reading_cd(Transfer *transfer)
{
    enum { NOT_READY = 2, MEDIUM_ERROR = 3, UNIT_ATTENTION = 6 };
    out8(CD_PORTS + DEVICE, MASTER_BY_LBA);
    out8(CD_PORTS + FEATURES, 0);
    out8(CD_PORTS + LBA_MIDDLE, CD_SECTOR_BYTES & 0xFF);
    out8(CD_PORTS + LBA_HIGH, CD_SECTOR_BYTES >> 8);
    out8(CD_PORTS + COMMAND, PACKET);
    if (!offers_data(await_drive(CD_PORTS)))
        return DISK_TIMEOUT;
    send_read_packet(
        transfer->sector / SECTORS_PER_CD_SECTOR,
        (transfer->sector % SECTORS_PER_CD_SECTOR + transfer->count + SECTORS_PER_CD_SECTOR - 1) /
            SECTORS_PER_CD_SECTOR);

    while (offers_data(await_drive(CD_PORTS))) {
        for (unsigned quarter = 0; quarter < SECTORS_PER_CD_SECTOR; quarter++) {
            bool wanted = transfer->count && transfer->sector % SECTORS_PER_CD_SECTOR == quarter;
            if (wanted && transfer->operation == DISK_READ)
                read_sector(CD_PORTS, transfer->address);
            else
                skip_sector(CD_PORTS);
            advance(transfer, wanted);
        }
    }
    uint8_t sense_key = in8(CD_PORTS + ERROR) >> 4;
    return !transfer->count              ? DISK_OK
           : sense_key == UNIT_ATTENTION ? DISK_CHANGED
           : sense_key == NOT_READY      ? DISK_NOT_READY
           : sense_key == MEDIUM_ERROR   ? DISK_BAD_DATA
                                         : DISK_SECTOR_NOT_FOUND;
}

/* The first command after a change of disc fails, only to say so. */
NOINLINE DiskStatus ide_read_cd(Transfer *transfer)
{
    if (transfer->operation == DISK_WRITE)
        return DISK_WRITE_PROTECTED;
    DiskStatus status = transfer->count ? DISK_CHANGED : DISK_OK;
    out8(CD_PORTS + CONTROL, CONTROL_USUAL | CONTROL_NO_INTERRUPT);
    for (uint8_t tries = 2; tries && status == DISK_CHANGED; tries--)
        status = try_reading_cd(transfer);
    out8(CD_PORTS + CONTROL, CONTROL_USUAL);
    return status;
}
