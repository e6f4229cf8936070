#include "media/image.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "base/gzip.h"

enum { SECTOR = IMAGE_SECTOR_BYTES, MAX_SECTORS = (1 << 28) - 1, SECTORS_PER_READ = 128 };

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
        {"[CloneCD]", DISC, 0, true},
        {"MEDIA DESCRIPTOR", DISC, 0, true},
        {"MComprHD", DISC, 0, false},
        /* The volume descriptor in an ISO, and in raw sectors of mode 1 and mode 2. */
        {"CD001", DISC, 16 * 2048 + 1, true},
        {"CD001", DISC, 16 * 2352 + 17, true},
        {"CD001", DISC, 16 * 2352 + 25, true},
        {"CD001", DISC, 16 * 2448 + 17, true},
        {"CD001", DISC, 16 * 2448 + 25, true},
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
    return image;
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

void image_close(Image *image)
{
    vhd_close(&image->vhd);
    host_file_close(&image->file);
    free(image->name);
    free(image);
}

void image_pad(Image *image, uint32_t sectors)
{
    image->missing += sectors - image->sectors;
    image->sectors = sectors;
}

static bool read_sectors(const Image *image, uint32_t lba, uint32_t count, uint8_t *data,
                         Error *error)
{
    uint64_t offset = (uint64_t)lba * SECTOR;
    uint32_t stored = image->sectors - image->missing;
    if (lba + count > stored && image->missing) {
        memset(data, 0, count * SECTOR);
        return lba >= stored || read_sectors(image, lba, stored - lba, data, error);
    }
    if (image->vhd.blocks)
        return vhd_read(&image->vhd, &image->file, lba, count, data, error);
    if (!image->memory)
        return host_file_read(&image->file, offset, data, count * SECTOR, error);
    memcpy(data, image->memory + offset, count * SECTOR);
    return true;
}

bool image_read(const Image *image, uint32_t lba, uint8_t *sector, Error *error)
{
    const uint8_t *other = image->filter.read ? image->filter.read(image->filter.user, lba) : NULL;
    if (other)
        memcpy(sector, other, SECTOR);
    return other || read_sectors(image, lba, 1, sector, error);
}

uint64_t image_sector_term(uint32_t lba, const uint8_t *sector)
{
    if (sector_is_zeros(sector))
        return 0;
    uint64_t hash =
        ((uint64_t)(lba + 1) << 32 | gzip_crc(0, sector, SECTOR)) * UINT64_C(0x9E3779B97F4A7C15);
    return (hash ^ hash >> 32) * UINT64_C(0x9E3779B97F4A7C15);
}

/* All at once, since an image of any other length might not open again. */
static bool grow(Image *image, Error *error)
{
    static const uint8_t zeros[SECTOR];
    uint64_t bytes = (uint64_t)image->sectors * SECTOR;
    if (!host_file_write(&image->file, bytes - SECTOR, zeros, SECTOR, error))
        return false;
    image->file.size = bytes;
    image->missing = 0;
    return true;
}

bool image_overwrite(Image *image, uint32_t lba, const uint8_t *old, const uint8_t *sector,
                     Error *error)
{
    if (image->missing && lba >= image->sectors - image->missing && !grow(image, error))
        return false;
    bool written = image->vhd.blocks ? vhd_write(&image->vhd, &image->file, lba, sector, error)
                                     : host_file_write(&image->file, (uint64_t)lba * SECTOR, sector,
                                                       SECTOR, error);
    image->has_fingerprint &= written && old;
    if (image->has_fingerprint)
        image->fingerprint += image_sector_term(lba, sector) - image_sector_term(lba, old);
    return written;
}

bool image_write(Image *image, uint32_t lba, const uint8_t *sector, Error *error)
{
    if (!image->filter.overwriting)
        return image_overwrite(image, lba, NULL, sector, error);
    uint8_t old[SECTOR];
    if (!image_read(image, lba, old, error))
        return false;
    image->filter.overwriting(image->filter.user, lba, old);
    return image_overwrite(image, lba, old, sector, error);
}

bool image_write_run(Image *image, uint32_t lba, uint32_t count, const uint8_t *sectors,
                     Error *error)
{
    if (!image->vhd.blocks && !image->filter.overwriting) {
        image->has_fingerprint = false;
        return host_file_write(&image->file, (uint64_t)lba * SECTOR, sectors, count * SECTOR,
                               error);
    }
    for (uint32_t i = 0; i < count; i++)
        if (!image_write(image, lba + i, sectors + i * SECTOR, error))
            return false;
    return true;
}

/* The first sector from here on that may be other than zeros. */
static uint64_t next_used(const Image *image, uint64_t lba)
{
    if (lba >= image->sectors - image->missing)
        return image->sectors;
    if (image->memory)
        return lba;
    if (!image->vhd.blocks)
        return host_file_next_data(&image->file, lba * SECTOR) / SECTOR;
    while (lba < image->sectors && !vhd_has_block(&image->vhd, lba))
        lba += image->vhd.block_sectors;
    return lba;
}

/* A walk over the image that skips its holes. Zeroed but for `image`, it stands before the start.
 */
typedef struct ImageWalk {
    const Image *image;
    uint64_t lba;
    uint32_t count;
    uint8_t data[SECTORS_PER_READ * SECTOR];
} ImageWalk;

static bool walk_on(ImageWalk *walk)
{
    const Image *image = walk->image;
    uint32_t step =
        MIN(SECTORS_PER_READ, image->vhd.blocks ? image->vhd.block_sectors : UINT32_MAX);
    walk->lba = next_used(image, walk->lba + walk->count);
    walk->count = walk->lba < image->sectors ? MIN(step, image->sectors - walk->lba) : 0;
    return walk->count;
}

static bool walk_read(ImageWalk *walk, Error *error)
{
    return read_sectors(walk->image, walk->lba, walk->count, walk->data, error);
}

uint64_t image_fingerprint(Image *image)
{
    if (image->has_fingerprint)
        return image->fingerprint;
    image->fingerprint = image->sectors;
    Error ignored; /* what cannot be read counts as changed */
    for (ImageWalk walk = {.image = image}; walk_on(&walk);)
        if (walk_read(&walk, &ignored))
            for (uint32_t i = 0; i < walk.count; i++)
                image->fingerprint += image_sector_term(walk.lba + i, walk.data + i * SECTOR);
    image->has_fingerprint = true;
    return image->fingerprint;
}

static bool copy_unless_zeros(const ImageWalk *walk, const HostFile *copy, Error *error)
{
    uint32_t first = 0, end = walk->count;
    while (first < end && sector_is_zeros(walk->data + first * SECTOR))
        first++;
    while (first < end && sector_is_zeros(walk->data + (end - 1) * SECTOR))
        end--;
    return host_file_write(copy, (walk->lba + first) * SECTOR, walk->data + first * SECTOR,
                           (end - first) * SECTOR, error);
}

bool image_copy(const Image *image, const char *path, Error *error)
{
    HostFile copy;
    if (!host_file_create_draft(&copy, path, &image->file, error))
        return false;
    bool ok = host_file_resize(&copy, (uint64_t)image->sectors * SECTOR, error);
    for (ImageWalk walk = {.image = image}; ok && walk_on(&walk);)
        ok = walk_read(&walk, error) && copy_unless_zeros(&walk, &copy, error);
    ok = host_file_finish_draft(&copy, path, ok, error);
    host_file_close(&copy);
    return ok;
}
