#include "media/cd.h"

#include <stdlib.h>
#include <zlib.h>

#include "base/alloc.h"
#include "media/cd_layout.h"

enum {
    BOOT_RECORD_SECTOR = 17,
    VOLUME_SECTORS_OFFSET = 80,
    RUN_OUT_SECTORS = 2,
};

struct Cd {
    CdLayout layout;
    Log *log;
    unsigned users;
};

void cd_store_msf(uint8_t msf[3], uint32_t sectors)
{
    msf[0] = MIN(sectors / CD_SECTORS_PER_SECOND / 60, UINT8_MAX);
    msf[1] = sectors / CD_SECTORS_PER_SECOND % 60;
    msf[2] = sectors % CD_SECTORS_PER_SECOND;
}

void cd_list_files(const Cd *cd, FileSet *files)
{
    if (!cd)
        return;
    file_set_add(files, cd->layout.descriptor_path);
    for (unsigned i = 0; i < cd->layout.file_count; i++)
        file_set_add(files, cd->layout.files[i].host.path);
}

const CdToc *cd_toc(const Cd *cd)
{
    return &cd->layout.toc;
}

const CdTrack *cd_track_at(const Cd *cd, uint32_t lba)
{
    const CdToc *toc = cd_toc(cd);
    unsigned i = 0;
    while (i + 1 < toc->count && lba >= toc->tracks[i].end)
        i++;
    return &toc->tracks[i];
}

unsigned cd_data_offset(const CdTrack *track)
{
    return CD_SYNC_BYTES + CD_HEADER_BYTES + (track->mode == 2 ? CD_SUBHEADER_BYTES : 0);
}

static const CdExtent *extent_at(const Cd *cd, uint32_t lba)
{
    const CdExtent *extent = cd->layout.extents;
    while (lba >= extent->lba + extent->sectors)
        extent++;
    return extent;
}

static uint64_t offset_of(const CdExtent *extent, uint32_t lba)
{
    return extent->offset + (uint64_t)(lba - extent->lba) * extent->sector_bytes;
}

static void make_header(uint8_t *raw, uint32_t lba, uint8_t mode)
{
    uint8_t *header = raw + CD_SYNC_BYTES;
    memcpy(raw, cd_sync_pattern, CD_SYNC_BYTES);
    cd_store_msf(header, lba + CD_LEAD_IN_SECTORS);
    for (int i = 0; i < 3; i++)
        header[i] = header[i] / 10 << 4 | header[i] % 10;
    header[3] = mode;
}

/* The last sector of a file of audio may be short. */
static bool read_file(const CdFile *file, uint64_t offset, void *data, size_t size, Error *error)
{
    return file->chd ? chd_file_read(file->chd, offset, data, size, error)
                     : host_file_read(&file->host, offset, data,
                                      MIN(size, file->host.size - offset), error);
}

bool cd_read_sector(Cd *cd, uint32_t lba, uint8_t raw[CD_RAW_BYTES])
{
    const CdTrack *track = cd_track_at(cd, lba);
    const CdExtent *extent = extent_at(cd, lba);
    const CdFile *file = extent->file;
    memset(raw, 0, CD_RAW_BYTES);
    if (track->mode)
        make_header(raw, lba, track->mode);
    if (!file || file->audio)
        return true;

    uint64_t offset = offset_of(extent, lba);
    size_t size = extent->data_bytes;
    uint8_t *place = raw + (size == CD_DATA_BYTES ? cd_data_offset(track) : CD_RAW_BYTES - size);
    Error error;
    if (!read_file(file, offset, place, size, &error)) {
        log_once(cd->log, "cannot read the CD: %s", error.message);
        return false;
    }
    for (size_t i = 0; file->big_endian && !track->mode && i < CD_RAW_BYTES; i += 2)
        store_le16(raw + i, raw[i] << 8 | raw[i + 1]);
    return true;
}

/* The frames must lie within one sector. */
static void read_frames(Cd *cd, uint32_t lba, unsigned first, CdFrame *frames, size_t count)
{
    uint8_t raw[CD_RAW_BYTES];
    memset(frames, 0, count * sizeof *frames);
    if (lba >= cd_toc(cd)->lead_out || cd_track_at(cd, lba)->mode)
        return;
    const CdExtent *extent = extent_at(cd, lba);
    if (extent->file && extent->file->audio)
        audio_file_read(extent->file->audio, offset_of(extent, lba) / sizeof *frames + first,
                        frames, count);
    else if (cd_read_sector(cd, lba, raw))
        memcpy(frames, raw + first * sizeof *frames, count * sizeof *frames);
}

void cd_read_audio(Cd *cd, uint64_t first, CdFrame *frames, size_t count)
{
    for (size_t done = 0, part; done < count; done += part) {
        uint64_t frame = first + done;
        part = MIN(count - done, CD_SECTOR_FRAMES - frame % CD_SECTOR_FRAMES);
        read_frames(cd, frame / CD_SECTOR_FRAMES, frame % CD_SECTOR_FRAMES, frames + done, part);
    }
}

/* Zeros if the disc does not start with a data track that is long enough to have one. */
static void read_descriptor(Cd *cd, uint32_t sector, uint8_t descriptor[CD_DATA_BYTES])
{
    const CdTrack *track = &cd_toc(cd)->tracks[0];
    uint32_t lba = track->start + sector;
    uint8_t raw[CD_RAW_BYTES];
    if (track->mode && lba >= track->start && lba < track->end && cd_read_sector(cd, lba, raw))
        memcpy(descriptor, raw + cd_data_offset(track), CD_DATA_BYTES);
    else
        memset(descriptor, 0, CD_DATA_BYTES);
}

bool cd_is_bootable(Cd *cd)
{
    enum { CATALOG_SECTOR_OFFSET = 71, HEADER = 1, X86 = 0, FIRST_ENTRY = 32, BOOTABLE = 0x88 };
    static const char identity[] = "\0CD001\1EL TORITO SPECIFICATION";
    uint8_t data[CD_DATA_BYTES];
    read_descriptor(cd, BOOT_RECORD_SECTOR, data);
    if (memcmp(data, identity, sizeof identity) != 0)
        return false;
    read_descriptor(cd, load_le32(data + CATALOG_SECTOR_OFFSET), data);
    return data[0] == HEADER && data[1] == X86 && data[FIRST_ENTRY] == BOOTABLE;
}

uint32_t cd_fingerprint(Cd *cd)
{
    uint8_t descriptor[CD_DATA_BYTES];
    read_descriptor(cd, CD_VOLUME_DESCRIPTOR_SECTOR, descriptor);
    uLong crc = crc32(0, descriptor, sizeof descriptor);
    for (unsigned i = 0; i < cd_toc(cd)->count; i++) {
        const CdTrack *track = &cd_toc(cd)->tracks[i];
        const uint32_t fields[] = {track->mode, track->start, track->end};
        crc = crc32(crc, (const uint8_t *)fields, sizeof fields);
    }
    return MAX(crc, 1);
}

/*
 * Finds a truncated image by the size in its ISO 9660 volume descriptor. That size may include two
 * run-out sectors and the next track's pregap, which a copy lacks. On a disc with music it may even
 * include the audio tracks, so only a plain ISO image is refused.
 */
static bool check_volume_size(Cd *cd, const char *path, Error *error)
{
    uint8_t descriptor[CD_DATA_BYTES];
    read_descriptor(cd, CD_VOLUME_DESCRIPTOR_SECTOR, descriptor);
    uint32_t needed = load_le32(descriptor + VOLUME_SECTORS_OFFSET), has = cd_toc(cd)->lead_out;
    if (memcmp(descriptor, "\1CD001", 6) != 0 || needed <= has + RUN_OUT_SECTORS ||
        needed - has - CD_LEAD_IN_SECTORS <= RUN_OUT_SECTORS)
        return true;
    if (cd->layout.extents[0].data_bytes == CD_DATA_BYTES && cd_toc(cd)->count == 1)
        return error_set(error, "%s: truncated: its volume needs %u sectors, and it has %u", path,
                         needed, has);
    log_line(cd->log, "%s: may be truncated: its volume counts %u sectors, and it has %u", path,
             needed, has);
    return true;
}

Cd *cd_open(const char *path, Log *log, Error *error)
{
    Cd *cd = cd_share(alloc_zeroed(sizeof *cd));
    cd->log = log;
    if (cd_layout_read(&cd->layout, path, log, error) && check_volume_size(cd, path, error))
        return cd;
    cd_close(cd);
    return NULL;
}

Cd *cd_share(Cd *cd)
{
    if (cd)
        cd->users++;
    return cd;
}

void cd_close(Cd *cd)
{
    if (!cd || --cd->users)
        return;
    cd_layout_close(&cd->layout);
    free(cd);
}
