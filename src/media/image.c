#include "media/image.h"

#include <stdlib.h>
#include <zlib.h>

#include "base/alloc.h"

enum { SECTOR = 512, MAX_SECTORS = (1 << 28) - 1, SECTORS_PER_READ = 128 };

#define OTHER_IMAGE(name) "a " name " image; convert it with `qemu-img convert -O raw`"
#define ARCHIVE           "an archive; unpack the image first"
#define DISC              "a CD image; give it with --cd"

/* Read as raw sectors these would not boot, and writing would ruin them. */
static bool refuse_other_formats(const HostFile *file, Error *error)
{
    enum { BOOT_SIGNATURE = 510 };
    static const struct {
        const char *magic, *what;
        unsigned offset;
        bool unless_bootable; /* a disk's own sectors could begin so */
    } formats[] = {
        {"QFI\xFB", OTHER_IMAGE("qcow2"), 0, false},
        {"KDMV", OTHER_IMAGE("VMDK"), 0, false},
        {"vhdxfile", OTHER_IMAGE("VHDX"), 0, false},
        {"\x7F\x10\xDA\xBE", OTHER_IMAGE("VDI"), 64, false},
        {"PK\x03\x04", ARCHIVE, 0, false},
        {"\x1F\x8B\x08", ARCHIVE, 0, false},
        {"7z\xBC\xAF", ARCHIVE, 0, false},
        {"Rar!", ARCHIVE, 0, false},
        {"\3757zXZ", ARCHIVE, 0, false},
        {"z486xl state", "a saved state; give it with --load-state", 0, false},
        {"MZ", "a program; `z486xl mkdisk` puts its folder on a disk", 0, true},
        {"FILE ", DISC, 0, true},
        {"MComprHD", DISC, 0, false},
        /* The volume descriptor in an ISO, and in raw sectors of mode 1 and mode 2. */
        {"CD001", DISC, 16 * 2048 + 1, true},
        {"CD001", DISC, 16 * 2352 + 17, true},
        {"CD001", DISC, 16 * 2352 + 25, true},
    };
    bool bootable = host_file_has(file, BOOT_SIGNATURE, "\x55\xAA");
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (!(bootable && formats[i].unless_bootable) &&
            host_file_has(file, formats[i].offset, formats[i].magic))
            return error_set(error, "%s: %s", file->path, formats[i].what);
    return true;
}

static bool set_size(Image *image, uint64_t bytes, Error *error)
{
    if (bytes == 0 || bytes % SECTOR)
        return error_set(error,
                         "%s: truncated, or not a disk image: %llu bytes are not a whole "
                         "number of sectors",
                         image->name, (unsigned long long)bytes);
    if (bytes / SECTOR > MAX_SECTORS)
        return error_set(error, "%s: larger than the 128 GiB that the disk controller can address",
                         image->name);
    image->sectors = bytes / SECTOR;
    return true;
}

static bool open_file(Image *image, bool write, Error *error)
{
    HostFile *file = &image->file;
    if (!host_file_open(file, image->name, write, error) || !host_file_lock(file, error))
        return false;
    if (vhd_recognise(file))
        return vhd_open(&image->vhd, file, error) &&
               set_size(image, image->vhd.sectors * SECTOR, error);
    return refuse_other_formats(file, error) && set_size(image, file->size, error);
}

static Image *create(const char *name)
{
    Image *image = alloc_zeroed(sizeof *image);
    image->name = alloc_string(name);
    return image_share(image);
}

static Image *keep_if(bool opened, Image *image)
{
    if (opened)
        return image;
    image_close(image);
    return NULL;
}

Image *image_open(const char *path, bool write, Error *error)
{
    Image *image = create(path);
    return keep_if(open_file(image, write, error), image);
}

Image *image_open_memory(const char *name, const uint8_t *data, size_t size, Error *error)
{
    Image *image = create(name);
    image->memory = data;
    return keep_if(set_size(image, size, error), image);
}

Image *image_share(Image *image)
{
    image->users++;
    return image;
}

void image_close(Image *image)
{
    if (--image->users)
        return;
    vhd_close(&image->vhd);
    host_file_close(&image->file);
    free(image->name);
    free(image);
}

static bool read_sectors(const Image *image, uint32_t lba, uint32_t count, uint8_t *data,
                         Error *error)
{
    uint64_t offset = (uint64_t)lba * SECTOR;
    if (image->vhd.blocks)
        return vhd_read(&image->vhd, &image->file, lba, count, data, error);
    if (!image->memory)
        return host_file_read(&image->file, offset, data, count * SECTOR, error);
    memcpy(data, image->memory + offset, count * SECTOR);
    return true;
}

bool image_read(const Image *image, uint32_t lba, uint8_t *sector, Error *error)
{
    return read_sectors(image, lba, 1, sector, error);
}

/* The fingerprint is the sum of these, so a write can amend it, and holes need not be read. */
static uint64_t sector_hash(uint32_t lba, const uint8_t *sector)
{
    if (sector[0] == 0 && memcmp(sector, sector + 1, SECTOR - 1) == 0)
        return 0;
    uint64_t hash =
        ((uint64_t)(lba + 1) << 32 | crc32(0, sector, SECTOR)) * UINT64_C(0x9E3779B97F4A7C15);
    return (hash ^ hash >> 32) * UINT64_C(0x9E3779B97F4A7C15);
}

bool image_write(Image *image, uint32_t lba, const uint8_t *sector, Error *error)
{
    uint8_t old[SECTOR];
    bool amend = image->has_fingerprint && image_read(image, lba, old, error);
    bool written = image->vhd.blocks ? vhd_write(&image->vhd, &image->file, lba, sector, error)
                                     : host_file_write(&image->file, (uint64_t)lba * SECTOR, sector,
                                                       SECTOR, error);
    image->has_fingerprint = amend && written;
    if (image->has_fingerprint)
        image->fingerprint += sector_hash(lba, sector) - sector_hash(lba, old);
    return written;
}

/* The first sector from here on that may be other than zeros. */
static uint64_t next_used(const Image *image, uint64_t lba)
{
    if (image->memory)
        return lba;
    if (!image->vhd.blocks)
        return host_file_next_data(&image->file, lba * SECTOR) / SECTOR;
    while (lba < image->sectors && !vhd_has_block(&image->vhd, lba))
        lba += image->vhd.block_sectors;
    return lba;
}

uint64_t image_fingerprint(Image *image)
{
    if (image->has_fingerprint)
        return image->fingerprint;
    uint32_t step =
        MIN(SECTORS_PER_READ, image->vhd.blocks ? image->vhd.block_sectors : UINT32_MAX);
    uint8_t *data = alloc_zeroed(step * SECTOR);
    image->fingerprint = image->sectors;
    for (uint64_t lba = next_used(image, 0); lba < image->sectors;
         lba = next_used(image, lba + step)) {
        uint32_t count = MIN(step, image->sectors - lba);
        Error ignored; /* what cannot be read counts as changed */
        if (read_sectors(image, lba, count, data, &ignored))
            for (uint32_t i = 0; i < count; i++)
                image->fingerprint += sector_hash(lba + i, data + i * SECTOR);
    }
    free(data);
    image->has_fingerprint = true;
    return image->fingerprint;
}
