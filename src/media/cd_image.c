/* Tells the formats of disc images apart, and reads those that are a single track. */
#include <stdlib.h>
#include <strings.h>

#include "base/alloc.h"
#include "base/path.h"
#include "media/cd_layout.h"
#include "media/find_file.h"

#define CCD_MAGIC "[CloneCD]"
#define MDS_MAGIC "MEDIA DESCRIPTOR"

enum { MAX_DESCRIPTOR_BYTES = 1 << 20 };

static bool read_single_track(CdLayout *layout, unsigned mode, uint32_t sector_bytes, Error *error)
{
    const HostFile *host = &layout->files[0].host;
    uint64_t sectors = host->size / sector_bytes;
    if (host->size % sector_bytes)
        return error_set(error, "%s: truncated: it ends in the middle of a sector", host->path);
    if (sectors > CD_MAX_SECTORS)
        return error_set(error, "%s: larger than any disc: the limit is 16 GiB", host->path);
    CdTrackPlace place = {.number = 1,
                          .mode = mode,
                          .file = layout->files,
                          .sector_bytes = sector_bytes,
                          .data_bytes = MIN(sector_bytes, CD_RAW_BYTES),
                          .sectors = sectors};
    return cd_layout_add_track(layout, &place, error);
}

static bool read_raw_track(CdLayout *layout, Log *log, Error *error)
{
    const CdFile *file = layout->files;
    bool has_subchannels = !cd_file_sector_mode(file, CD_RAW_BYTES) &&
                           cd_file_sector_mode(file, CD_SUBCHANNEL_SECTOR_BYTES);
    log_line(log, "%s: taken as one data track; for music, give its CUE sheet instead",
             file->host.path);
    return read_single_track(layout, cd_file_sector_mode(file, 0),
                             has_subchannels ? CD_SUBCHANNEL_SECTOR_BYTES : CD_RAW_BYTES, error);
}

static bool read_text(CdLayout *layout, const char *path, Bytes bytes, Log *log, Error *error)
{
    /* Some tools leave zeros after the text. */
    while (bytes.size && bytes.data[bytes.size - 1] == 0)
        bytes.size--;
    if (!bytes.size || memchr(bytes.data, 0, bytes.size))
        return error_set(error,
                         "%s: truncated, or not an ISO image or a CUE sheet, nor a CloneCD, "
                         "Alcohol or CHD image",
                         path);
    char *text = (char *)bytes.data + byte_order_mark_bytes((char *)bytes.data);
    bool is_ccd = strncasecmp(text + strspn(text, " \t\r\n"), CCD_MAGIC, strlen(CCD_MAGIC)) == 0;
    return is_ccd ? ccd_read(layout, path, text, error) : cue_read(layout, path, text, log, error);
}

/* A descriptor holds no sectors, so it does not stay open. */
static bool read_descriptor(CdLayout *layout, const char *path, Log *log, Error *error)
{
    HostFile *file = &layout->files[--layout->file_count].host;
    bool is_small = file->size <= MAX_DESCRIPTOR_BYTES, is_mds = host_file_has(file, 0, MDS_MAGIC);
    host_file_close(file);
    layout->descriptor_path = alloc_string(path);
    Bytes bytes = {0};
    if ((is_small || is_mds) && !file_read(path, MAX_DESCRIPTOR_BYTES, &bytes, error))
        return false;
    bool ok =
        is_mds ? mds_read(layout, path, bytes, error) : read_text(layout, path, bytes, log, error);
    free(bytes.data);
    return ok;
}

static bool read_by_content(CdLayout *layout, const char *path, Log *log, Error *error)
{
    enum { VOLUME = CD_VOLUME_DESCRIPTOR_SECTOR * CD_DATA_BYTES };
    HostFile *file = &layout->files[layout->file_count++].host;
    if (!host_file_open(file, path, false, error))
        return false;
    if (host_file_has(file, 0, "MComprHD"))
        return chd_read_tracks(layout, error);
    if (host_file_has(file, VOLUME + 1, "CD001") || host_file_has(file, VOLUME + 9, "CDROM"))
        return read_single_track(layout, 1, CD_DATA_BYTES, error);
    if (cd_file_sector_mode(layout->files, 0))
        return read_raw_track(layout, log, error);
    if (host_file_has(file, 0, "\xFF\xFE") || host_file_has(file, 0, "\xFE\xFF"))
        return error_set(error, "%s: UTF-16 text; save it as UTF-8", path);
    return read_descriptor(layout, path, log, error);
}

/* CloneCD's and Alcohol's files belong together by their names alone. free() the path. */
static char *find_descriptor(const char *path)
{
    static const struct {
        const char *part, *descriptor;
    } extensions[] = {{".img", ".ccd"}, {".sub", ".ccd"}, {".mdf", ".mds"}};
    size_t length = strlen(path);
    for (size_t i = 0; i < COUNT_OF(extensions); i++)
        if (path_stem_length(path, length, extensions[i].part) < length)
            return find_file_with_extension(path, extensions[i].descriptor, &(Error){0});
    return NULL;
}

static bool uses_file(const CdLayout *layout, const char *path)
{
    for (unsigned i = 0; i < layout->file_count; i++)
        if (file_same(layout->files[i].host.path, path))
            return true;
    return false;
}

bool cd_layout_read(CdLayout *layout, const char *path, Log *log, Error *error)
{
    char *descriptor = find_descriptor(path);
    Error cause;
    bool is_broken = descriptor && !read_by_content(layout, descriptor, log, &cause);
    bool ok = !is_broken && uses_file(layout, path);
    if (!ok) {
        cd_layout_close(layout);
        ok = read_by_content(layout, path, log, error);
    }
    /* A descriptor that was of no use is still the user's, so no output may replace it. */
    if (layout->descriptor_path)
        free(descriptor);
    else
        layout->descriptor_path = descriptor;
    if (is_broken && ok)
        log_alert(log, "%s, so the disc has only its data track", cause.message);
    else if (is_broken)
        *error = cause;
    return ok;
}
