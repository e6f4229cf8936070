#include "media/vhd.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "base/big_endian.h"

#define FOOTER_COOKIE "conectix"
#define HEADER_COOKIE "cxsparse"
#define NO_BLOCK      UINT32_MAX

enum {
    SECTOR = 512,
    FOOTER_HEADER_OFFSET = 16,
    FOOTER_CURRENT_SIZE = 48,
    FOOTER_TYPE = 60,
    FOOTER_CHECKSUM = 64,

    HEADER_BYTES = 1024,
    HEADER_TABLE_OFFSET = 16,
    HEADER_TABLE_ENTRIES = 28,
    HEADER_BLOCK_BYTES = 32,
    HEADER_CHECKSUM = 36,

    ENTRY_BYTES = 4,
    MAX_BLOCK_BYTES = 1 << 28,
    MAX_BLOCKS = 1 << 20,
};

enum { TYPE_FIXED = 2, TYPE_DYNAMIC, TYPE_DIFFERENCING };

/* Virtual PC before 2004 left off the footer's last byte. */
static uint64_t footer_offset(const HostFile *file)
{
    return (file->size - 1) / SECTOR * SECTOR;
}

bool vhd_recognise(const HostFile *file)
{
    return host_file_has(file, footer_offset(file), FOOTER_COOKIE) ||
           host_file_has(file, 0, FOOTER_COOKIE);
}

static bool checksum_holds(const uint8_t *data, size_t size, size_t field)
{
    uint32_t sum = 0;
    for (size_t i = 0; i < size; i++)
        if (i < field || i >= field + sizeof sum)
            sum += data[i];
    return ~sum == load_be(data + field, sizeof sum);
}

static bool damaged(const HostFile *file, const char *why, Error *error)
{
    return error_set(error, "%s: damaged VHD: %s", file->path, why);
}

static int compare_blocks(const void *a, const void *b)
{
    uint32_t first = *(const uint32_t *)a, second = *(const uint32_t *)b;
    return (first > second) - (first < second);
}

static bool overlaps(uint64_t start, uint64_t size, uint64_t other, uint64_t other_size)
{
    return start < other + other_size && other < start + size;
}

/* A write to a block that lay over another, or over the table, would destroy data. */
static bool blocks_are_apart(const Vhd *vhd, uint32_t count, uint64_t header_offset)
{
    uint32_t *sorted = memcpy(alloc_zeroed(count * ENTRY_BYTES), vhd->blocks, count * ENTRY_BYTES);
    qsort(sorted, count, ENTRY_BYTES, compare_blocks);
    uint64_t size = (uint64_t)(vhd->bitmap_sectors + vhd->block_sectors) * SECTOR;
    uint64_t free_from = VHD_FOOTER_BYTES;
    bool apart = true;
    for (uint32_t i = 0; apart && i < count && sorted[i] != NO_BLOCK; i++) {
        uint64_t start = (uint64_t)sorted[i] * SECTOR;
        apart = start >= free_from && start + size <= vhd->footer_offset &&
                !overlaps(start, size, header_offset, HEADER_BYTES) &&
                !overlaps(start, size, vhd->table_offset, (uint64_t)count * ENTRY_BYTES);
        free_from = start + size;
    }
    free(sorted);
    return apart;
}

static bool open_dynamic(Vhd *vhd, const HostFile *file, Error *error)
{
    uint8_t header[HEADER_BYTES];
    uint64_t header_offset = load_be(vhd->footer + FOOTER_HEADER_OFFSET, 8);
    if (!host_file_has(file, header_offset, HEADER_COOKIE) ||
        !host_file_read(file, header_offset, header, sizeof header, error))
        return damaged(file, "its header is missing", error);
    if (!checksum_holds(header, sizeof header, HEADER_CHECKSUM))
        return damaged(file, "its header's checksum is wrong", error);

    uint64_t block_bytes = load_be(header + HEADER_BLOCK_BYTES, 4);
    if (block_bytes < SECTOR || block_bytes > MAX_BLOCK_BYTES || block_bytes & (block_bytes - 1))
        return damaged(file, "its block size is impossible", error);
    vhd->block_sectors = block_bytes / SECTOR;
    vhd->bitmap_sectors = (vhd->block_sectors + 8 * SECTOR - 1) / (8 * SECTOR);
    vhd->table_offset = load_be(header + HEADER_TABLE_OFFSET, 8);

    uint64_t count = (vhd->sectors + vhd->block_sectors - 1) / vhd->block_sectors;
    if (count > MAX_BLOCKS)
        return error_set(error, "%s: a VHD with more blocks than the limit of %d", file->path,
                         MAX_BLOCKS);
    if (count > load_be(header + HEADER_TABLE_ENTRIES, 4) ||
        vhd->table_offset > vhd->footer_offset ||
        count * ENTRY_BYTES > vhd->footer_offset - vhd->table_offset)
        return damaged(file, "its block table does not cover the disk", error);
    vhd->blocks = alloc_zeroed(count * ENTRY_BYTES);
    if (!host_file_read(file, vhd->table_offset, vhd->blocks, count * ENTRY_BYTES, error))
        return false;
    for (uint32_t i = 0; i < count; i++)
        vhd->blocks[i] = load_be((const uint8_t *)&vhd->blocks[i], ENTRY_BYTES);
    return blocks_are_apart(vhd, count, header_offset) ||
           damaged(file, "its blocks overlap, or lie outside the file", error);
}

bool vhd_open(Vhd *vhd, const HostFile *file, Error *error)
{
    *vhd = (Vhd){.footer_offset = footer_offset(file)};
    size_t footer_bytes = file->size - vhd->footer_offset;
    if (footer_bytes < VHD_FOOTER_BYTES - 1 ||
        !host_file_has(file, vhd->footer_offset, FOOTER_COOKIE))
        return error_set(error, "%s: truncated VHD: its footer is missing", file->path);
    if (!host_file_read(file, vhd->footer_offset, vhd->footer, footer_bytes, error))
        return false;
    if (!checksum_holds(vhd->footer, VHD_FOOTER_BYTES, FOOTER_CHECKSUM))
        return damaged(file, "its footer's checksum is wrong", error);
    vhd->sectors = load_be(vhd->footer + FOOTER_CURRENT_SIZE, 8) / SECTOR;
    if (vhd->sectors == 0)
        return damaged(file, "its size is zero", error);

    switch (load_be(vhd->footer + FOOTER_TYPE, 4)) {
    case TYPE_FIXED:
        return vhd->sectors <= vhd->footer_offset / SECTOR ||
               error_set(error, "%s: truncated VHD: it is smaller than its footer says",
                         file->path);
    case TYPE_DYNAMIC: return open_dynamic(vhd, file, error);
    case TYPE_DIFFERENCING:
        return error_set(error, "%s: a differencing VHD; merge it with its parent first",
                         file->path);
    default: return damaged(file, "its type is unknown", error);
    }
}

void vhd_close(Vhd *vhd)
{
    free(vhd->blocks);
}

bool vhd_has_block(const Vhd *vhd, uint32_t lba)
{
    return vhd->blocks[lba / vhd->block_sectors] != NO_BLOCK;
}

static uint64_t bitmap_offset(const Vhd *vhd, uint32_t lba)
{
    return (uint64_t)vhd->blocks[lba / vhd->block_sectors] * SECTOR;
}

static uint64_t data_offset(const Vhd *vhd, uint32_t lba)
{
    return bitmap_offset(vhd, lba) +
           (uint64_t)(vhd->bitmap_sectors + lba % vhd->block_sectors) * SECTOR;
}

/* The format has zeros in every sector that a block's bitmap calls unused. */
bool vhd_read(const Vhd *vhd, const HostFile *file, uint32_t lba, uint32_t count, uint8_t *data,
              Error *error)
{
    if (vhd_has_block(vhd, lba))
        return host_file_read(file, data_offset(vhd, lba), data, count * SECTOR, error);
    memset(data, 0, count * SECTOR);
    return true;
}

/* The footer moves first and the table changes last, so the file is valid after every step. */
static bool add_block(Vhd *vhd, const HostFile *file, uint32_t index, Error *error)
{
    uint64_t start = vhd->footer_offset;
    uint64_t end = start + (uint64_t)(vhd->bitmap_sectors + vhd->block_sectors) * SECTOR;
    if (start / SECTOR >= NO_BLOCK)
        return error_set(error, "%s: the VHD cannot grow any more", file->path);
    if (!host_file_write(file, end, vhd->footer, VHD_FOOTER_BYTES, error)) {
        /* Part of a footer would hide the whole one. */
        host_file_resize(file, start + VHD_FOOTER_BYTES, error);
        return false;
    }
    vhd->footer_offset = end;

    uint8_t all_used[SECTOR], entry[ENTRY_BYTES];
    memset(all_used, 0xFF, sizeof all_used);
    for (uint32_t i = 0; i < vhd->bitmap_sectors; i++)
        if (!host_file_write(file, start + i * SECTOR, all_used, SECTOR, error))
            return false;
    store_be(entry, ENTRY_BYTES, start / SECTOR);
    if (!host_file_write(file, vhd->table_offset + index * ENTRY_BYTES, entry, ENTRY_BYTES, error))
        return false;
    vhd->blocks[index] = start / SECTOR;
    return true;
}

/* Other programs mark only the sectors that they wrote. */
static bool mark_used(const Vhd *vhd, const HostFile *file, uint32_t lba, Error *error)
{
    uint32_t sector = lba % vhd->block_sectors;
    uint64_t offset = bitmap_offset(vhd, lba) + sector / 8;
    uint8_t used, own_bit = 0x80 >> sector % 8;
    if (!host_file_read(file, offset, &used, 1, error))
        return false;
    uint8_t marked = used | own_bit;
    return marked == used || host_file_write(file, offset, &marked, 1, error);
}

bool vhd_write(Vhd *vhd, const HostFile *file, uint32_t lba, const uint8_t *sector, Error *error)
{
    return (vhd_has_block(vhd, lba) || add_block(vhd, file, lba / vhd->block_sectors, error)) &&
           mark_used(vhd, file, lba, error) &&
           host_file_write(file, data_offset(vhd, lba), sector, SECTOR, error);
}
