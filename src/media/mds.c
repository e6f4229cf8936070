/*
 * Alcohol 120% images. NAME.mds is a binary table of contents, and NAME.mdf has the sectors. The
 * format has no specification: the fields are those that the libMirage project has documented.
 *
 *   header -> session -> a block for each entry of the lead-in -> pregap and length
 *                                                              -> footer -> file name
 */
#include "base/prose.h"
#include "media/cd_layout.h"

/* Offsets in each structure, and its size. Numbers are little-endian. */
enum { VERSION = 16, MEDIUM = 18, SESSION_COUNT = 20, SESSIONS_AT = 80, HEADER_BYTES = 88 };
enum { BLOCK_COUNT = 10, BLOCKS_AT = 20, SESSION_BYTES = 24 };
enum {
    MODE = 0,
    SUBCHANNELS = 1,
    POINT = 4,
    LENGTHS_AT = 12, /* on a DVD, the length itself */
    SECTOR_SIZE = 16,
    START_SECTOR = 36,
    START_OFFSET = 40,
    FILE_COUNT = 48,
    FOOTER_AT = 52,
    BLOCK_BYTES = 80,
};
enum { PREGAP = 0, LENGTH = 4, LENGTHS_BYTES = 8 };
enum { NAME_AT = 0, NAME_IS_UTF16 = 4, FOOTER_BYTES = 16 };

enum { FIRST_DVD_MEDIUM = 0x10, MODE_AUDIO = 1, MODE_1 = 2, MODE_2_DATA_BYTES = 2336 };

typedef struct Mds {
    CdLayout *layout;
    const char *path;
    Bytes bytes;
    Phrase file_name; /* of the newest file */
} Mds;

/* The structure whose offset is stored at `pointer`. NULL if it does not lie within the file. */
static const uint8_t *follow(const Mds *mds, const uint8_t *pointer, size_t size, Error *error)
{
    uint64_t offset = load_le32(pointer);
    if (offset && offset + size <= mds->bytes.size)
        return mds->bytes.data + offset;
    error_set(error, "truncated or damaged");
    return NULL;
}

/* Letters beyond ASCII get lost, and the name then leads to no file. */
static Phrase read_name(const Mds *mds, const uint8_t *first, bool is_utf16)
{
    Phrase name = {""};
    const uint8_t *end = mds->bytes.data + mds->bytes.size;
    for (size_t i = 0; i < sizeof name.text - 1 && first < end; i++, first += is_utf16 ? 2 : 1)
        name.text[i] = (char)*first;
    return name;
}

/* The name is usually "*.mdf", where the star stands for the descriptor's own name. */
static CdFile *open_track_file(Mds *mds, const uint8_t *block, Error *error)
{
    CdLayout *layout = mds->layout;
    const uint8_t *footer = follow(mds, block + FOOTER_AT, FOOTER_BYTES, error);
    const uint8_t *first = footer ? follow(mds, footer + NAME_AT, 1, error) : NULL;
    if (!first)
        return NULL;
    Phrase name = read_name(mds, first, load_le32(footer + NAME_IS_UTF16));
    if (layout->file_count && strcmp(name.text, mds->file_name.text) == 0)
        return &layout->files[layout->file_count - 1];
    mds->file_name = name;
    CdFile *file = *name.text == '*'
                       ? cd_layout_open_companion(layout, mds->path, name.text + 1, error)
                       : cd_layout_open_file(layout, mds->path, name.text, error);
    /* The two files may have been renamed together. */
    return file ? file : cd_layout_open_companion(layout, mds->path, ".mdf", &(Error){0});
}

/* Leaves `offset` at index 1, and the whole pregap in `missing_pregap`. */
static bool read_block(Mds *mds, const uint8_t *block, CdTrackPlace *place, Error *error)
{
    unsigned mode = bits(block[MODE], 2, 0), sector_bytes = load_le16(block + SECTOR_SIZE);
    unsigned data_bytes = sector_bytes - (block[SUBCHANNELS] ? CD_SUBCHANNEL_BYTES : 0);
    *place = (CdTrackPlace){.number = block[POINT],
                            .mode = mode == MODE_AUDIO ? 0
                                    : mode == MODE_1   ? 1
                                                       : 2,
                            .offset = load_le64(block + START_OFFSET),
                            .sector_bytes = sector_bytes,
                            .data_bytes = data_bytes,
                            .sectors = load_le32(block + LENGTHS_AT)};
    if (data_bytes != CD_RAW_BYTES && !(place->mode && data_bytes == CD_DATA_BYTES) &&
        !(place->mode == 2 && data_bytes == MODE_2_DATA_BYTES))
        return error_set(error, "track %u has sectors of %u bytes, which are not supported",
                         place->number, sector_bytes);
    if (load_le32(block + FILE_COUNT) > 1)
        return error_set(error, "an image that is split into several files is not supported");
    if (load_le16(mds->bytes.data + MEDIUM) < FIRST_DVD_MEDIUM) {
        const uint8_t *lengths = follow(mds, block + LENGTHS_AT, LENGTHS_BYTES, error);
        if (!lengths)
            return false;
        place->missing_pregap = load_le32(lengths + PREGAP);
        place->sectors = load_le32(lengths + LENGTH);
    }
    return (place->file = open_track_file(mds, block, error));
}

/*
 * Ends a track where the next one's pregap begins, `distance` sectors after its own index 1. That
 * pregap is in the file only if there is room for it between the two.
 */
static void join_tracks(CdTrackPlace *track, CdTrackPlace *next, uint32_t distance)
{
    uint32_t length = distance - next->missing_pregap;
    track->sectors = MIN(track->sectors, length);
    track->postgap = length - track->sectors;

    uint64_t stored = (uint64_t)track->stored_pregap + track->sectors;
    uint64_t end = track->file == next->file ? track->offset + stored * track->sector_bytes : 0;
    uint64_t pregap_bytes = (uint64_t)next->missing_pregap * next->sector_bytes;
    if (next->offset >= end && next->offset - end >= pregap_bytes) {
        next->offset -= pregap_bytes;
        next->stored_pregap = next->missing_pregap;
        next->missing_pregap = 0;
    }
}

static bool read_tracks(Mds *mds, const uint8_t *blocks, size_t count, Error *error)
{
    CdTrackPlace track = {0}, next;
    uint32_t start = 0;
    for (const uint8_t *block = blocks; block < blocks + count * BLOCK_BYTES;
         block += BLOCK_BYTES) {
        if (!block[POINT] || block[POINT] > CD_MAX_TRACKS)
            continue;
        if (!read_block(mds, block, &next, error))
            return false;
        uint32_t next_start = load_le32(block + START_SECTOR);
        if (track.number) {
            if (next_start <= (uint64_t)start + next.missing_pregap)
                return error_set(error, "track %u is out of order", next.number);
            join_tracks(&track, &next, next_start - start);
            if (!cd_layout_add_track(mds->layout, &track, error))
                return false;
        } else if (next_start) {
            /* Sectors from 0 up to the first track's index 1 belong to its pregap. */
            next.stored_pregap = next_start;
            if (next.offset < (uint64_t)next_start * next.sector_bytes)
                return error_set(error, "the image lacks the sectors before its first track");
            next.offset -= (uint64_t)next_start * next.sector_bytes;
        }
        track = next;
        start = next_start;
    }
    return track.number ? cd_layout_add_track(mds->layout, &track, error)
                        : error_set(error, "the disc has no track");
}

static bool read_disc(Mds *mds, Error *error)
{
    const uint8_t *header = mds->bytes.data;
    if (mds->bytes.size < HEADER_BYTES)
        return error_set(error, "truncated or damaged");
    if (header[VERSION] > 1)
        return error_set(error,
                         "DAEMON Tools' version %u of the format is not supported; convert "
                         "the image to CUE and BIN",
                         header[VERSION]);
    if (load_le16(header + SESSION_COUNT) > 1)
        return error_set(error, "a disc with several sessions is not supported");
    const uint8_t *session = follow(mds, header + SESSIONS_AT, SESSION_BYTES, error);
    size_t count = session ? session[BLOCK_COUNT] : 0;
    const uint8_t *blocks =
        session ? follow(mds, session + BLOCKS_AT, count * BLOCK_BYTES, error) : NULL;
    return blocks && read_tracks(mds, blocks, count, error);
}

bool mds_read(CdLayout *layout, const char *path, Bytes descriptor, Error *error)
{
    Mds mds = {.layout = layout, .path = path, .bytes = descriptor};
    return read_disc(&mds, error) || error_set(error, "%s: %s", path, error->message);
}
