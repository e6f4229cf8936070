/*
 * CloneCD images. NAME.ccd is the table of contents in the form of an INI file, NAME.img has every
 * raw sector from 0 to the lead-out, and the optional NAME.sub has their subchannels.
 */
#include <stdlib.h>
#include <strings.h>

#include "media/cd_layout.h"

enum { LAST_TRACK_POINT = 0xA1, LEAD_OUT_POINT = 0xA2, CONTROL_DATA = 4, MISSING = -1 };

/* An [Entry] section: one entry of the disc's lead-in. */
typedef struct CcdEntry {
    long long point, control, lba, minute;
} CcdEntry;

typedef struct Ccd {
    CcdEntry entry; /* the section that is being read */
    long long track_section, last_track;

    /* By track number. The lead-out has the place of track 0. */
    CcdEntry entries[CD_MAX_TRACKS + 1];
    long long pregaps[CD_MAX_TRACKS + 1];
} Ccd;

static const CcdEntry no_entry = {.point = MISSING, .lba = MISSING};

static void end_section(Ccd *ccd)
{
    long long point = ccd->entry.point;
    if (point == LEAD_OUT_POINT || (point >= 1 && point <= CD_MAX_TRACKS))
        ccd->entries[point % LEAD_OUT_POINT] = ccd->entry;
    if (point == LAST_TRACK_POINT)
        ccd->last_track = ccd->entry.minute;
    ccd->entry = no_entry;
    ccd->track_section = 0;
}

static bool parse_value(const char *text, long long *value, Error *error)
{
    char *end;
    *value = strtoll(text, &end, strcasestr(text, "0x") ? 16 : 10);
    return (end > text && !*end) || error_set(error, "\"%.40s\" is not a number", text);
}

static bool require_at_most(const char *text, long long most, const char *refusal, Error *error)
{
    long long value;
    return parse_value(text, &value, error) && (value <= most || error_set(error, "%s", refusal));
}

static bool read_setting(Ccd *ccd, const char *key, const char *value, Error *error)
{
    if (strcasecmp(key, "Sessions") == 0)
        return require_at_most(value, 1, "a disc with several sessions is not supported", error);
    if (strcasecmp(key, "DataTracksScrambled") == 0)
        return require_at_most(value, 0, "scrambled data tracks are not supported", error);
    if (strcasecmp(key, "Point") == 0)
        return parse_value(value, &ccd->entry.point, error);
    if (strcasecmp(key, "Control") == 0)
        return parse_value(value, &ccd->entry.control, error);
    if (strcasecmp(key, "PLBA") == 0)
        return parse_value(value, &ccd->entry.lba, error);
    if (strcasecmp(key, "PMin") == 0)
        return parse_value(value, &ccd->entry.minute, error);
    if (strcasecmp(key, "INDEX0") == 0 || strcasecmp(key, "INDEX00") == 0)
        return parse_value(value, &ccd->pregaps[ccd->track_section], error);
    return true;
}

static void drop_blanks(char *text)
{
    char *end = text;
    for (; *text; text++)
        if (*text != ' ' && *text != '\t')
            *end++ = *text;
    *end = 0;
}

static bool read_line(Ccd *ccd, char *line, Error *error)
{
    static const char track_section[] = "[TRACK";
    drop_blanks(line);
    if (*line == '[') {
        end_section(ccd);
        if (strncasecmp(line, track_section, strlen(track_section)) != 0)
            return true;
        ccd->track_section = strtoll(line + strlen(track_section), NULL, 10);
        return (ccd->track_section >= 1 && ccd->track_section <= CD_MAX_TRACKS) ||
               error_set(error, "a track's number must be from 1 to 99");
    }
    if (!*line || strchr(";#", *line))
        return true;
    char *value = strchr(line, '=');
    if (!value)
        return error_set(error, "\"%.40s\" is neither a [section] nor NAME=VALUE", line);
    *value++ = 0;
    return read_setting(ccd, line, value, error);
}

/* Follows the Q subchannel back from index 1, for as long as it shows this track's index 0. */
static uint32_t find_pregap(const CdFile *subchannels, unsigned track, uint32_t start,
                            uint32_t lowest)
{
    enum { Q_OFFSET = 12, ADR_POSITION = 1 };
    uint32_t pregap = start;
    uint8_t q[3]; /* control and ADR, track in BCD, index */
    for (uint32_t lba = start; lba-- > lowest;) {
        uint64_t offset = (uint64_t)lba * CD_SUBCHANNEL_BYTES + Q_OFFSET;
        if (!host_file_read(&subchannels->host, offset, q, sizeof q, &(Error){0}) || !q[0])
            break;
        if (bits(q[0], 3, 0) != ADR_POSITION) /* the catalogue number or the ISRC */
            continue;
        if (q[1] != (track / 10 << 4 | track % 10))
            break;
        pregap = lba;
    }
    return pregap;
}

/* Leaves each track's first sector in `pregaps`. */
static bool place_pregaps(Ccd *ccd, const CdFile *subchannels, Error *error)
{
    long long lead_out = ccd->entries[0].lba, lowest = 0;
    if (lead_out <= 0 || lead_out > CD_MAX_SECTORS)
        return error_set(error, "truncated: no [Entry] gives the lead-out");
    for (unsigned number = 1; number <= CD_MAX_TRACKS; number++) {
        long long start = ccd->entries[number].lba, *pregap = &ccd->pregaps[number];
        if (ccd->entries[number].point == MISSING)
            continue;
        if (start < lowest || start >= lead_out)
            return error_set(error, "track %u's PLBA is missing or out of order", number);
        if (!lowest)
            *pregap = 0;
        else if (*pregap <= 0)
            *pregap = subchannels ? find_pregap(subchannels, number, start, lowest) : start;
        if (*pregap < lowest || *pregap > start)
            return error_set(error, "track %u's INDEX 0 is out of order", number);
        lowest = start + 1;
    }
    return lowest || error_set(error, "truncated: no [Entry] gives a track");
}

static bool add_tracks(const Ccd *ccd, CdLayout *layout, CdFile *image, Error *error)
{
    for (unsigned number = 1; number <= CD_MAX_TRACKS; number++) {
        const CcdEntry *entry = &ccd->entries[number];
        if (entry->point == MISSING)
            continue;
        bool is_last = number == CD_MAX_TRACKS || entry[1].point == MISSING;
        long long end = is_last ? ccd->entries[0].lba : ccd->pregaps[number + 1];
        /* Old versions have no [TRACK] sections, so the mode comes from the first sector. */
        unsigned mode = MAX(cd_file_sector_mode(image, entry->lba * CD_RAW_BYTES), 1);
        CdTrackPlace place = {.number = number,
                              .mode = entry->control & CONTROL_DATA ? mode : 0,
                              .file = image,
                              .offset = ccd->pregaps[number] * CD_RAW_BYTES,
                              .sector_bytes = CD_RAW_BYTES,
                              .data_bytes = CD_RAW_BYTES,
                              .stored_pregap = entry->lba - ccd->pregaps[number],
                              .sectors = end - entry->lba};
        if (!cd_layout_add_track(layout, &place, error))
            return false;
    }
    return true;
}

/* A file that was cut between two entries would otherwise lose its last tracks unnoticed. */
static bool check_last_track(const Ccd *ccd, const CdToc *toc, Error *error)
{
    unsigned last = toc->tracks[toc->count - 1].number;
    return ccd->last_track <= last ||
           error_set(error, "truncated: no [Entry] gives track %u", last + 1);
}

bool ccd_read(CdLayout *layout, const char *path, char *text, Error *error)
{
    Ccd ccd = {.entry = no_entry};
    for (unsigned i = 0; i <= CD_MAX_TRACKS; i++)
        ccd.entries[i] = no_entry;
    for (unsigned line = 1; *text; line++)
        if (!read_line(&ccd, cd_text_next_line(&text), error))
            return error_set(error, "%s:%u: %s", path, line, error->message);
    end_section(&ccd);

    CdFile *image = cd_layout_open_companion(layout, path, ".img", error);
    CdFile *subchannels = cd_layout_open_companion(layout, path, ".sub", &(Error){0});
    return (image && place_pregaps(&ccd, subchannels, error) &&
            add_tracks(&ccd, layout, image, error) &&
            check_last_track(&ccd, &layout->toc, error)) ||
           error_set(error, "%s: %s", path, error->message);
}
