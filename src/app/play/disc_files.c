/* libarchive reads the ISO 9660 volume in a disc's first track, with the names that DOS sees. */
#include <stdlib.h>

#include "app/libarchive.h"
#include "app/play/source.h"
#include "base/path.h"

typedef struct Track {
    Cd *cd;
    uint32_t lba;
    uint8_t raw[CD_RAW_BYTES];
} Track;

static const CdTrack *first_track(const Track *track)
{
    return &cd_toc(track->cd)->tracks[0];
}

static la_ssize_t read_sector(UNUSED struct archive *volume, void *user, const void **data)
{
    Track *track = user;
    if (track->lba >= first_track(track)->end)
        return 0;
    *data = track->raw + cd_data_offset(first_track(track));
    return cd_read_sector(track->cd, track->lba++, track->raw) ? CD_DATA_BYTES : ARCHIVE_FATAL;
}

static la_int64_t skip_sectors(UNUSED struct archive *volume, void *user, la_int64_t bytes)
{
    Track *track = user;
    la_int64_t sectors =
        MIN(bytes / CD_DATA_BYTES, (la_int64_t)first_track(track)->end - track->lba);
    track->lba += sectors;
    return sectors * CD_DATA_BYTES;
}

static bool visit_entries(struct archive *volume, DiscVisitor visitor)
{
    struct archive_entry *entry;
    int status;
    while ((status = libarchive.read_next_header(volume, &entry)) == ARCHIVE_OK ||
           status == ARCHIVE_WARN) {
        const char *path = libarchive.entry_pathname(entry);
        if (!path || libarchive.entry_filetype(entry) != AE_IFREG ||
            !visitor.wanted(path_name(path)))
            continue;
        size_t room = (size_t)MIN(MAX(libarchive.entry_size(entry), 0), MAX_PROGRAM_BYTES);
        uint8_t *data = alloc_zeroed(room + 1);
        la_ssize_t size = libarchive.read_data(volume, data, room);
        visitor.visit(visitor.user, path, (Bytes){data, MAX(size, 0)});
        free(data);
    }
    return status == ARCHIVE_EOF;
}

bool disc_visit_files(const char *path, DiscVisitor visitor, Error *error)
{
    Log quiet = {0};
    Track track = {.cd = libarchive_load(error) ? cd_open(path, &quiet, error) : NULL};
    if (!track.cd)
        return false;
    track.lba = first_track(&track)->start;
    struct archive *volume = libarchive.read_new();
    libarchive.read_support_format_iso9660(volume);
    libarchive.read_set_options(volume, "!joliet,!rockridge");
    bool ok = libarchive.read_open2(volume, &track, NULL, read_sector, skip_sectors, NULL) ==
                  ARCHIVE_OK &&
              visit_entries(volume, visitor);
    if (!ok)
        error_set(error, "%s: its files cannot be listed (%s)", path,
                  libarchive.error_string(volume) ? libarchive.error_string(volume) : "truncated");
    libarchive.read_free(volume);
    cd_close(track.cd);
    return ok;
}
