/* Disk images: VHDs, whose checksums are mended here, partition tables and floppies. */
#include <unistd.h>

#include "base/big_endian.h"
#include "fuzz.h"
#include "media/disk.h"

enum { VHD, HARD_DISK, FLOPPY, KINDS };
enum { SECTOR = DISK_SECTOR_BYTES, HEADER_BYTES = 1024, FOOTER_SUM = 64, HEADER_SUM = 36 };

static void put_vhd(Seeds *seeds, unsigned type)
{
    /* A copy of the footer, the header, the table, one block of two sectors, and the footer. */
    uint8_t file[8][SECTOR] = {"conectix", "cxsparse"};
    store_be(file[0] + 16, 8, SECTOR);
    store_be(file[0] + 48, 8, 6 * SECTOR);
    store_be(file[0] + 60, 4, type);
    store_be(file[1] + 16, 8, 3 * SECTOR);
    store_be(file[1] + 28, 4, 3);
    store_be(file[1] + 32, 4, 2 * SECTOR);
    memset(file[3], 0xFF, SECTOR);
    store_be(file[3], 4, 4);
    memcpy(file[7], file[0], SECTOR);
    seed_add(seeds, VHD, file, sizeof file);
}

static void prepare(Seeds *seeds)
{
    static const uint8_t partition[] = {0x80, 0, 2, 0, 6, 1, 18, 9, 1, 0, 0, 0, 0x67, 1, 0, 0};
    static const uint8_t parameters[] = {0, 2, 1, 1, 0, 2, 16, 0, 0x67, 1, 0xF0, 2, 0, 18, 0, 2};
    uint8_t start[2][SECTOR] = {0};
    memcpy(start[0] + 446, partition, sizeof partition);
    store_le16(start[0] + 510, 0xAA55);
    memcpy(start[1] + 11, parameters, sizeof parameters);
    seed_add(seeds, HARD_DISK, &(uint32_t){360}, sizeof(uint32_t));
    seed_put(seeds, start, sizeof start);
    seed_add(seeds, FLOPPY, &(uint32_t){360}, sizeof(uint32_t));
    seed_put(seeds, start[1], SECTOR);
    put_vhd(seeds, 2);
    put_vhd(seeds, 3);
}

static void mend_sum(uint8_t *data, size_t size, size_t field)
{
    uint32_t sum = 0;
    store_be(data + field, sizeof sum, 0);
    for (size_t i = 0; i < size; i++)
        sum += data[i];
    store_be(data + field, sizeof sum, ~sum);
}

static Path write_vhd(Bytes file)
{
    if (file.size >= SECTOR + HEADER_BYTES) {
        file.size -= file.size % SECTOR;
        uint8_t *footer = file.data + file.size - SECTOR;
        uint64_t header = load_be(footer + 16, 8);
        if (header <= file.size - HEADER_BYTES)
            mend_sum(file.data + header, HEADER_BYTES, HEADER_SUM);
        mend_sum(footer, SECTOR, FOOTER_SUM);
    }
    return file_of("disk", file);
}

/* The input gives the image's length, and its first sectors. The rest is a hole. */
static Path write_raw(Bytes input)
{
    uint64_t sectors = bits(take_number(&input, 4), 28, 0);
    Path path = file_of("disk", input);
    Error error;
    must(truncate(path.text, (off_t)sectors * SECTOR) == 0 || error_from_errno(&error, path.text),
         &error);
    return path;
}

static void serialize(void *disk, State *state)
{
    disk_serialize(disk, state);
}

/* What is written must read back. */
static void write_at(Disk *disk, uint32_t lba)
{
    uint8_t sector[SECTOR], again[SECTOR];
    Error error;
    if (!disk_read(disk, lba, sector))
        return;
    sector[SECTOR / 2]++;
    if (disk_write(disk, lba, sector) &&
        !(disk_read(disk, lba, again) && memcmp(sector, again, SECTOR) == 0))
        must(error_set(&error, "sector %u does not read back", lba), &error);
}

static bool run(Bytes input)
{
    unsigned choice = take_number(&input, 1), kind = choice % KINDS;
    Path path = kind == VHD ? write_vhd(input) : write_raw(input);
    DiskOptions options = {kind == FLOPPY ? DISK_FLOPPY : DISK_HARD, .no_write = bit(choice, 7)};
    Log log = {0};
    Error error;
    Disk *disk = disk_open(path.text, &options, &log, &error);
    if (!disk)
        return false;
    crc_of_state(serialize, disk);
    write_at(disk, 1);
    write_at(disk, disk_sectors(disk) / 2);
    write_at(disk, disk_sectors(disk) - 1);
    disk_close(disk);

    /* Our own writes must not spoil a VHD for ourselves. */
    if (kind == VHD) {
        disk = disk_open(path.text, &options, &log, &error);
        must(disk || !strstr(error.message, "VHD"), &error);
        disk_close(disk);
    }
    return true;
}

const FuzzTarget fuzz_disk = {prepare, run, .max_bytes = 8192, .quick_runs = 1000};
