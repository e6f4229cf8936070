/*
 * The tracks of a CD in MAME's CHD format. Each has a line of metadata. Once decompressed, every
 * sector takes 2448 bytes, each track is padded to four sectors, and audio is big-endian.
 */
#include <stdlib.h>

#include "media/cd_layout.h"

enum { TRACK_ALIGNMENT = 4 };

/* In "TRACK:1 TYPE:AUDIO ...", what follows the key. Empty if the key is missing. */
static Phrase value_of(const char *metadata, const char *key)
{
    const char *found = strstr(metadata, key), *value = found ? found + strlen(key) : "";
    return phrase("%.*s", (int)strcspn(value, " "), value);
}

static uint32_t number_of(const char *metadata, const char *key)
{
    return MIN(strtoull(value_of(metadata, key).text, NULL, 10), UINT32_MAX);
}

static bool set_type(CdTrackPlace *place, const char *type, Error *error)
{
    static const struct {
        const char *name;
        uint8_t mode;
        uint16_t data_bytes;
    } types[] = {
        {"AUDIO", 0, 2352},     {"MODE1", 1, 2048},       {"MODE1_RAW", 1, 2352},
        {"MODE2", 2, 2336},     {"MODE2_FORM1", 2, 2048}, {"MODE2_FORM_MIX", 2, 2336},
        {"MODE2_RAW", 2, 2352},
    };
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if (strcmp(type, types[i].name) == 0) {
            place->mode = types[i].mode;
            place->data_bytes = types[i].data_bytes;
            return true;
        }
    }
    return error_set(error, "track %u has the type \"%.20s\", which is not supported",
                     place->number, type);
}

bool chd_add_track(CdLayout *layout, const char *metadata, uint64_t *offset, Error *error)
{
    uint32_t stored = number_of(metadata, " FRAMES:"), pregap = number_of(metadata, " PREGAP:");
    /* A V before the pregap's type says that the pregap is among the stored sectors. */
    uint32_t stored_pregap = *value_of(metadata, " PGTYPE:").text == 'V' ? pregap : 0;
    CdTrackPlace place = {.number = number_of(metadata, "TRACK:"),
                          .file = layout->files,
                          .offset = *offset,
                          .sector_bytes = CD_SUBCHANNEL_SECTOR_BYTES,
                          .missing_pregap = pregap - stored_pregap,
                          .stored_pregap = stored_pregap,
                          .sectors = stored - MIN(stored, stored_pregap),
                          .postgap = number_of(metadata, " POSTGAP:")};
    *offset += ((uint64_t)stored + -stored % TRACK_ALIGNMENT) * CD_SUBCHANNEL_SECTOR_BYTES;
    return set_type(&place, value_of(metadata, " TYPE:").text, error) &&
           cd_layout_add_track(layout, &place, error);
}

bool chd_read_tracks(CdLayout *layout, Error *error)
{
    CdFile *file = layout->files;
    file->big_endian = true;
    if (!(file->chd = chd_file_open(&file->host, error)))
        return false;
    uint64_t offset = 0;
    for (Phrase metadata; chd_file_track(file->chd, layout->toc.count, &metadata);)
        if (!chd_add_track(layout, metadata.text, &offset, error))
            return error_set(error, "%s: %s", file->host.path, error->message);
    return layout->toc.count ||
           error_set(error, "%s: truncated, or a CHD file of something other than a CD",
                     file->host.path);
}
