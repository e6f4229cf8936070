/* The commands of a hard disk. */
#include "chipset/ide_drive.h"

enum {
    RECALIBRATE = 0x10,
    READ_SECTORS = 0x20,
    WRITE_SECTORS = 0x30,
    VERIFY_SECTORS = 0x40,
    SEEK = 0x70,
    SET_GEOMETRY = 0x91,
    READ_MULTIPLE = 0xC4,
    WRITE_MULTIPLE = 0xC5,
    SET_MULTIPLE = 0xC6,
};

/* Old drives took a step rate or a retry flag in a command's low bits. */
static unsigned command_of(const Ide *ide)
{
    unsigned family = ide->command & 0xF0;
    if (family == RECALIBRATE || family == SEEK)
        return family;
    return family <= VERIFY_SECTORS ? ide->command & ~1 : ide->command;
}

static bool find_sector(const Ide *ide, uint32_t *lba)
{
    const AtaDisk *ata = &ide->ata;
    uint32_t cylinder = ide->cylinder_high << 8 | ide->cylinder_low;
    uint32_t head = bits(ide->drive_head, 3, 0);
    if (ide->drive_head & IDE_DRIVE_HEAD_LBA)
        *lba = head << 24 | cylinder << 8 | ide->sector;
    else if (ide->sector >= 1 && ide->sector <= ata->sectors && head < ata->heads)
        *lba = (cylinder * ata->heads + head) * ata->sectors + ide->sector - 1;
    else
        return false;
    return *lba < disk_sectors(ata->disk);
}

/* The registers follow the transfer, so that they name the last sector or the one that failed. */
static void show_progress(Ide *ide)
{
    const AtaDisk *ata = &ide->ata;
    uint32_t cylinder = ata->lba >> 8, head = ata->lba >> 24;
    ide->sector = ata->lba;
    if (!(ide->drive_head & IDE_DRIVE_HEAD_LBA)) {
        ide->sector = ata->lba % ata->sectors + 1;
        head = ata->lba / ata->sectors % ata->heads;
        cylinder = ata->lba / ata->sectors / ata->heads;
    }
    ide->cylinder_low = cylinder;
    ide->cylinder_high = cylinder >> 8;
    ide->drive_head = bits(ide->drive_head, 7, 4) << 4 | bits(head, 3, 0);
}

static unsigned block_sectors(const Ide *ide)
{
    bool multiple = ide->command == READ_MULTIPLE || ide->command == WRITE_MULTIPLE;
    return MIN(multiple ? ide->ata.multiple : 1, ide->ata.left);
}

/* Moves one block between the buffer and the disk. On failure the command is over. */
static bool move_block(Ide *ide, bool write)
{
    AtaDisk *ata = &ide->ata;
    for (unsigned i = 0, count = block_sectors(ide); i < count; i++) {
        uint8_t *data = ide->buffer + i * DISK_SECTOR_BYTES;
        show_progress(ide);
        if (ata->lba >= disk_sectors(ata->disk)) {
            ide_finish(ide, IDE_ERROR_NOT_FOUND);
            return false;
        }
        if (!(write ? disk_write(ata->disk, ata->lba, data)
                    : disk_read(ata->disk, ata->lba, data))) {
            ide_finish(ide, write ? IDE_ERROR_ABORTED : IDE_ERROR_UNCORRECTABLE);
            ide->status |= write ? IDE_DF : 0;
            return false;
        }
        ata->lba++;
        ide->count = --ata->left;
    }
    return true;
}

static void await_block(Ide *ide, bool write)
{
    if (write)
        ide_open_buffer(ide, 0, block_sectors(ide) * DISK_SECTOR_BYTES, true);
    else
        ide_work(ide, block_sectors(ide) * IDE_SECTOR_CLOCKS);
}

static void start_transfer(Ide *ide, bool write)
{
    AtaDisk *ata = &ide->ata;
    ata->left = ide->count ? ide->count : 256;
    if (block_sectors(ide) == 0)
        ide_finish(ide, IDE_ERROR_ABORTED);
    else if (!find_sector(ide, &ata->lba))
        ide_finish(ide, IDE_ERROR_NOT_FOUND);
    else
        await_block(ide, write);
}

static void start(Ide *ide)
{
    ide->ata.left = 0;
    switch (command_of(ide)) {
    case READ_SECTORS:
    case READ_MULTIPLE:
    case VERIFY_SECTORS: start_transfer(ide, false); break;
    case WRITE_SECTORS:
    case WRITE_MULTIPLE: start_transfer(ide, true); break;
    default: ide_work(ide, IDE_COMMAND_CLOCKS); break;
    }
}

static void set_dword(Ide *ide, unsigned word, uint32_t value)
{
    ide_set_word(ide, word, value);
    ide_set_word(ide, word + 1, value >> 16);
}

static void identify(Ide *ide)
{
    enum { CYLINDERS = 1, HEADS = 3, SECTOR_BYTES = 5, SECTORS = 6, MAX_MULTIPLE = 47 };
    enum { DWORD_IO = 48, VALID_FIELDS = 53, CURRENT_CYLINDERS, CURRENT_HEADS, CURRENT_SECTORS };
    enum { CURRENT_CAPACITY = 57, CURRENT_MULTIPLE = 59, CAPACITY = 60, FIXED_DRIVE = 0x40 };

    const AtaDisk *ata = &ide->ata;
    DiskGeometry geometry = disk_geometry(ata->disk);
    uint32_t addressable = geometry.cylinders * geometry.heads * geometry.sectors;
    uint32_t cylinders = MIN(addressable / (ata->heads * ata->sectors), UINT16_MAX);

    ide_identify(ide, FIXED_DRIVE, "z486xl hard disk");
    ide_set_word(ide, CYLINDERS, geometry.cylinders);
    ide_set_word(ide, HEADS, geometry.heads);
    ide_set_word(ide, SECTOR_BYTES, DISK_SECTOR_BYTES);
    ide_set_word(ide, SECTORS, geometry.sectors);
    ide_set_word(ide, MAX_MULTIPLE, 0x8000 | IDE_MAX_MULTIPLE);
    ide_set_word(ide, DWORD_IO, true);
    ide_set_word(ide, VALID_FIELDS, true);
    ide_set_word(ide, CURRENT_CYLINDERS, cylinders);
    ide_set_word(ide, CURRENT_HEADS, ata->heads);
    ide_set_word(ide, CURRENT_SECTORS, ata->sectors);
    set_dword(ide, CURRENT_CAPACITY, cylinders * ata->heads * ata->sectors);
    ide_set_word(ide, CURRENT_MULTIPLE, ata->multiple ? 0x100 | ata->multiple : 0);
    set_dword(ide, CAPACITY, geometry.capacity);
}

static void read_block(Ide *ide)
{
    unsigned bytes = block_sectors(ide) * DISK_SECTOR_BYTES;
    if (bytes && move_block(ide, false)) {
        ide_open_buffer(ide, 0, bytes, false);
        ide_interrupt(ide);
    }
}

static void verify_sector(Ide *ide)
{
    if (!move_block(ide, false))
        return;
    if (ide->ata.left)
        await_block(ide, false);
    else
        ide_finish(ide, 0);
}

static void set_geometry(Ide *ide)
{
    if (ide->count) {
        ide->ata.heads = bits(ide->drive_head, 3, 0) + 1;
        ide->ata.sectors = ide->count;
    }
    ide_finish(ide, ide->count ? 0 : IDE_ERROR_ABORTED);
}

static void set_multiple(Ide *ide)
{
    bool valid = ide->count <= IDE_MAX_MULTIPLE && (ide->count & (ide->count - 1)) == 0;
    ide->ata.multiple = valid ? ide->count : 0;
    ide_finish(ide, valid ? 0 : IDE_ERROR_ABORTED);
}

static void resume(Ide *ide)
{
    uint32_t lba;
    switch (command_of(ide)) {
    case READ_SECTORS:
    case READ_MULTIPLE: read_block(ide); break;
    case VERIFY_SECTORS: verify_sector(ide); break;
    case RECALIBRATE: ide_finish(ide, 0); break;
    case SEEK: ide_finish(ide, find_sector(ide, &lba) ? 0 : IDE_ERROR_NOT_FOUND); break;
    case SET_GEOMETRY: set_geometry(ide); break;
    case SET_MULTIPLE: set_multiple(ide); break;
    case IDE_IDENTIFY: identify(ide); break;
    /* Every CD driver asks this of every drive, so it is not worth a line in the log. */
    case IDE_IDENTIFY_PACKET: ide_finish(ide, IDE_ERROR_ABORTED); break;
    default: ide_common_command(ide); break;
    }
}

static void moved(Ide *ide)
{
    bool write = ide->to_drive;
    if (write && !move_block(ide, true))
        return;
    if (block_sectors(ide))
        await_block(ide, write);
    if (write)
        ide_interrupt(ide);
}

static void power_on(Ide *ide)
{
    Disk *disk = ide->ata.disk;
    DiskGeometry geometry = disk_geometry(disk);
    ide->ata = (AtaDisk){.disk = disk, .heads = geometry.heads, .sectors = geometry.sectors};
}

static void reset(Ide *ide)
{
    ide->status = IDE_READY;
}

static void serialize(Ide *ide, State *state)
{
    AtaDisk *ata = &ide->ata;
    STATE_FIELD(state, ata, heads);
    STATE_FIELD(state, ata, sectors);
    STATE_FIELD(state, ata, multiple);
    STATE_FIELD(state, ata, lba);
    STATE_FIELD(state, ata, left);
    state_require(state, ata->heads && ata->sectors, "geometry");
    state_require(state, ata->multiple <= IDE_MAX_MULTIPLE, "multiple");
}

void ide_attach_disk(Ide *ide, Disk *disk)
{
    static const IdeDrive hard_disk = {power_on, reset, start, resume, moved, serialize};
    ide->ata.disk = disk;
    ide_attach(ide, &hard_disk);
}
