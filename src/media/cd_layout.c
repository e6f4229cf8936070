/* What the readers of the disc formats share. */
#include "media/cd_layout.h"

#include <stdlib.h>

#include "media/find_file.h"

#define BLANKS          " \t"
#define DOS_END_OF_FILE "\x1A"

const uint8_t cd_sync_pattern[CD_SYNC_BYTES] = {0x00, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF,
                                                0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0x00};

void cd_layout_close(CdLayout *layout)
{
    for (CdFile *file = layout->files; file < layout->files + layout->file_count; file++) {
        audio_file_close(file->audio);
        chd_file_close(file->chd);
        host_file_close(&file->host);
    }
    free(layout->descriptor_path);
    memset(layout, 0, sizeof *layout);
}

static CdFile *open_and_free(CdLayout *layout, char *path, Error *error)
{
    CdFile *file = &layout->files[layout->file_count];
    bool opened = path &&
                  (layout->file_count < CD_MAX_FILES ||
                   error_set(error, "more files than the limit of %d", CD_MAX_FILES)) &&
                  host_file_open(&file->host, path, false, error);
    free(path);
    layout->file_count += opened;
    return opened ? file : NULL;
}

CdFile *cd_layout_open_file(CdLayout *layout, const char *neighbour, const char *name, Error *error)
{
    return open_and_free(layout, find_file_beside(neighbour, name, error), error);
}

CdFile *cd_layout_open_companion(CdLayout *layout, const char *neighbour, const char *extension,
                                 Error *error)
{
    return open_and_free(layout, find_file_with_extension(neighbour, extension, error), error);
}

static void add_extent(CdLayout *layout, CdExtent extent)
{
    extent.lba = layout->toc.lead_out;
    if (extent.sectors)
        layout->extents[layout->extent_count++] = extent;
    layout->toc.lead_out += extent.sectors;
}

static bool check_track(const CdToc *toc, const CdTrackPlace *place, Error *error)
{
    const CdFile *file = place->file;
    uint64_t stored = (uint64_t)place->stored_pregap + place->sectors;
    uint64_t size = file->chd ? chd_file_size(file->chd) : file->host.size;
    if (!place->number || place->number > CD_MAX_TRACKS ||
        (toc->count && place->number != toc->tracks[toc->count - 1].number + 1U))
        return error_set(error, "track %u is out of order", place->number);
    if (!place->sectors)
        return error_set(error, "track %u is empty", place->number);
    if (stored + place->missing_pregap + place->postgap + toc->lead_out > CD_MAX_SECTORS)
        return error_set(error, "more than a disc can hold");
    if (place->offset > size || stored * place->sector_bytes > size - place->offset)
        return error_set(error, "%s: truncated: it ends before track %u does", file->host.path,
                         place->number);
    return true;
}

bool cd_layout_add_track(CdLayout *layout, const CdTrackPlace *place, Error *error)
{
    CdToc *toc = &layout->toc;
    if (!check_track(toc, place, error))
        return false;
    CdTrack *track = &toc->tracks[toc->count++];
    *track = (CdTrack){.number = place->number, .mode = place->mode, .pregap = toc->lead_out};
    /* The first track's pregap lies before sector 0. */
    add_extent(layout, (CdExtent){.sectors = toc->count > 1 ? place->missing_pregap : 0});
    track->start = toc->lead_out + place->stored_pregap;
    add_extent(layout, (CdExtent){.sectors = place->stored_pregap + place->sectors,
                                  .file = place->file,
                                  .offset = place->offset,
                                  .sector_bytes = place->sector_bytes,
                                  .data_bytes = place->data_bytes});
    add_extent(layout, (CdExtent){.sectors = place->postgap});
    track->end = toc->lead_out;
    return true;
}

unsigned cd_file_sector_mode(const CdFile *file, uint64_t offset)
{
    uint8_t head[CD_SYNC_BYTES + CD_HEADER_BYTES];
    if (!host_file_read(&file->host, offset, head, sizeof head, &(Error){0}) ||
        memcmp(head, cd_sync_pattern, CD_SYNC_BYTES) != 0)
        return 0;
    return head[sizeof head - 1] == 2 ? 2 : 1;
}

char *cd_text_next_line(char **text)
{
    char *line = *text + strspn(*text, BLANKS), *end = line + strcspn(line, "\r\n");
    *text = end + (strncmp(end, "\r\n", 2) == 0 ? 2 : *end != 0);
    while (end > line && strchr(BLANKS DOS_END_OF_FILE, end[-1]))
        end--;
    *end = 0;
    return line;
}
