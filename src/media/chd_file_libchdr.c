#include "media/chd_file.h"

#include <libchdr/chd.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "media/cd_layout.h"

enum { MAX_HUNK_BYTES = 1 << 20 }; /* chdman's limit */

/* A hunk is the unit of compression: usually eight sectors. The last one used is kept. */
struct ChdFile {
    const HostFile *host;
    chd_file *chd;
    uint8_t *hunk;
    uint64_t hunk_number;
};

ChdFile *chd_file_open(const HostFile *host, Error *error)
{
    chd_file *chd = NULL;
    chd_error result = chd_open(host->path, CHD_OPEN_READ, NULL, &chd);
    if (result != CHDERR_NONE) {
        error_set(error, "%s: libchdr cannot open this CHD file: %s", host->path,
                  chd_error_string(result));
        return NULL;
    }
    uint32_t hunk_bytes = chd_get_header(chd)->hunkbytes;
    if (!hunk_bytes || hunk_bytes > MAX_HUNK_BYTES || hunk_bytes % CD_SUBCHANNEL_SECTOR_BYTES) {
        chd_close(chd);
        error_set(error, "%s: a CHD file of something other than a CD", host->path);
        return NULL;
    }
    ChdFile *file = alloc_zeroed(sizeof *file);
    *file = (ChdFile){host, chd, alloc_zeroed(hunk_bytes), UINT64_MAX};
    return file;
}

void chd_file_close(ChdFile *file)
{
    if (!file)
        return;
    chd_close(file->chd);
    free(file->hunk);
    free(file);
}

bool chd_file_track(ChdFile *file, unsigned index, Phrase *metadata)
{
    static const uint32_t tags[] = {CDROM_TRACK_METADATA2_TAG, CDROM_TRACK_METADATA_TAG};
    *metadata = (Phrase){""};
    for (size_t i = 0; i < COUNT_OF(tags); i++)
        if (chd_get_metadata(file->chd, tags[i], index, metadata->text, sizeof metadata->text - 1,
                             NULL, NULL, NULL) == CHDERR_NONE)
            return true;
    return false;
}

uint64_t chd_file_size(const ChdFile *file)
{
    return chd_get_header(file->chd)->logicalbytes;
}

bool chd_file_read(ChdFile *file, uint64_t offset, void *data, size_t size, Error *error)
{
    uint32_t hunk_bytes = chd_get_header(file->chd)->hunkbytes;
    uint64_t number = offset / hunk_bytes;
    if (number != file->hunk_number) {
        chd_error result = chd_read(file->chd, number, file->hunk);
        file->hunk_number = result == CHDERR_NONE ? number : UINT64_MAX;
        if (result != CHDERR_NONE)
            return error_set(error, "%s: %s", file->host->path, chd_error_string(result));
    }
    memcpy(data, file->hunk + offset % hunk_bytes, size);
    return true;
}
