/*
 * CUE sheets, by the CDRWIN manual and as the shops really write them. A sheet is read in one
 * pass: each index lays out the sectors of its file up to that point.
 */
#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

#include "base/prose.h"
#include "media/cd_layout.h"

#define BLANKS " \t"

enum { MAX_SECTORS = 100 * 60 * CD_SECTORS_PER_SECOND - CD_LEAD_IN_SECTORS - 1 };

typedef struct CueSheet {
    CdLayout *layout;
    const char *path;
    Log *log;
    unsigned line, track_line;

    CdFile *file;
    uint32_t file_sector; /* how much of the file is laid out */
    uint64_t file_offset;
    bool file_has_index;

    CdTrack *track;
    uint32_t track_sector_bytes;
    uint32_t sector_bytes;    /* of what comes next in the file: the last indexed track's */
    uint32_t postgap, pregap; /* to come before the next track's first index */
    int last_index;           /* of this track, or -1 */
} CueSheet;

static char *next_word(char **text)
{
    *text += strspn(*text, BLANKS);
    char *word = *text;
    *text += strcspn(word, BLANKS);
    if (**text)
        *(*text)++ = 0;
    return word;
}

/* Reads a number up to `limit` that is followed by `end`. */
static bool take_number(const char **text, unsigned limit, char end, unsigned *number)
{
    char *rest;
    unsigned long value = strtoul(*text, &rest, 10);
    bool valid = isdigit((unsigned char)**text) && value <= limit && *rest == end;
    *number = value;
    *text = rest + 1;
    return valid;
}

static bool parse_number(const char *word, unsigned *number, Error *error)
{
    const char *at = word;
    return take_number(&at, CD_MAX_TRACKS, 0, number) ||
           error_set(error, "\"%s\" is not a number up to 99", word);
}

static bool parse_time(const char *word, uint32_t *sectors, Error *error)
{
    const char *at = word;
    unsigned minutes, seconds, rest;
    if (!take_number(&at, 99, ':', &minutes) || !take_number(&at, 59, ':', &seconds) ||
        !take_number(&at, CD_SECTORS_PER_SECOND - 1, 0, &rest))
        return error_set(error, "\"%s\" is not a time from 00:00:00 to 99:59:74", word);
    *sectors = (minutes * 60 + seconds) * CD_SECTORS_PER_SECOND + rest;
    return true;
}

static bool add_extent(CueSheet *sheet, CdFile *file, uint64_t sectors, Error *error)
{
    CdLayout *layout = sheet->layout;
    if (sectors == 0)
        return true;
    if (layout->toc.lead_out + sectors > MAX_SECTORS || layout->extent_count == CD_MAX_EXTENTS)
        return error_set(error, "more than a disc can hold");
    layout->extents[layout->extent_count++] = (CdExtent){layout->toc.lead_out,
                                                         sectors,
                                                         file,
                                                         sheet->file_offset,
                                                         sheet->sector_bytes,
                                                         MIN(sheet->sector_bytes, CD_RAW_BYTES)};
    layout->toc.lead_out += sectors;
    if (file) {
        sheet->file_sector += sectors;
        sheet->file_offset += sectors * sheet->sector_bytes;
    }
    return true;
}

static uint64_t bytes_left(const CueSheet *sheet)
{
    const CdFile *file = sheet->file;
    uint64_t size =
        file->audio ? audio_file_frames(file->audio) * sizeof(CdFrame) : file->host.size;
    return size - sheet->file_offset;
}

/* The last track that has an index, which the rest of a file belongs to. */
static const CdTrack *indexed_track(const CueSheet *sheet)
{
    return sheet->last_index < 0 ? sheet->track - 1 : sheet->track;
}

/* Lays out the rest of the present file. Audio is padded to a whole sector. */
static bool finish_file(CueSheet *sheet, Error *error)
{
    if (!sheet->file)
        return true;
    if (!sheet->file_has_index)
        return error_set(error, "%s has no track with an INDEX", sheet->file->host.path);
    uint64_t left = bytes_left(sheet);
    if (left % sheet->sector_bytes && indexed_track(sheet)->mode)
        return error_set(error, "%s: truncated, or its sectors are not of %u bytes",
                         sheet->file->host.path, sheet->sector_bytes);
    return add_extent(sheet, sheet->file, (left + sheet->sector_bytes - 1) / sheet->sector_bytes,
                      error);
}

/* The type is the last word, since a name without quotes may still have blanks in it. */
static char *split_name_and_type(char *text, char **type)
{
    char *name = text + strspn(text, BLANKS), *end = name + strlen(name);
    if (*name == '"' && strchr(name + 1, '"'))
        end = strchr(++name, '"');
    else
        while (end > name && !strchr(BLANKS, *end ? *end : '-'))
            end--;
    char *rest = end + (*end != 0);
    *type = next_word(&rest);
    while (end > name && *end != '"' && strchr(BLANKS, end[-1]))
        end--;
    *end = 0;
    return name;
}

static bool is_utf8(const char *name)
{
    Phrase shown = phrase("%s", name);
    keep_printable(shown.text);
    /* The phrase may have cut its last character in two. */
    for (size_t i = 0; name[i] && i < sizeof shown.text - sizeof(uint32_t); i++)
        if ((uint8_t)name[i] >= 0x80 && shown.text[i] != name[i])
            return false;
    return true;
}

/* The contents decide, not the type: shops call Ogg files MP3, and some tools call everything
 * BINARY. */
static bool read_file(CueSheet *sheet, char *text, Error *error)
{
    char *type, *name = split_name_and_type(text, &type);
    if (!*name || !*type)
        return error_set(error, "FILE needs a name and a type, such as \"GAME.BIN\" BINARY");
    if (!finish_file(sheet, error))
        return false;
    CdFile *file = sheet->file = cd_layout_open_file(sheet->layout, sheet->path, name, error);
    if (!file && !is_utf8(name))
        return error_set(error, "this file's name is not UTF-8 text; save the sheet as UTF-8");
    if (!file)
        return false;

    sheet->file_sector = 0;
    sheet->file_offset = 0;
    sheet->file_has_index = false;
    file->big_endian = strcasecmp(type, "MOTOROLA") == 0;
    if ((file->big_endian || strcasecmp(type, "BINARY") == 0) && !audio_file_recognise(&file->host))
        return true;
    file->audio = audio_file_open(&file->host, sheet->log, error);
    return file->audio;
}

static bool check_track_has_index(CueSheet *sheet, Error *error)
{
    if (!sheet->track || sheet->last_index >= 0)
        return true;
    sheet->line = sheet->track_line;
    return error_set(error, "track %u has no INDEX", sheet->track->number);
}

static bool read_track(CueSheet *sheet, char *text, Error *error)
{
    static const struct {
        const char *name;
        uint8_t mode;
        uint16_t sector_bytes;
    } types[] = {
        {"AUDIO", 0, 2352},      {"MODE1/2048", 1, 2048}, {"MODE1/2352", 1, 2352},
        {"MODE2/2048", 2, 2048}, {"MODE2/2336", 2, 2336}, {"MODE2/2352", 2, 2352},
        {"CDG", 0, 2448},        {"MODE1/2448", 1, 2448}, {"MODE2/2448", 2, 2448},
    };
    unsigned number;
    if (!sheet->file)
        return error_set(error, "TRACK comes before any FILE");
    if (!check_track_has_index(sheet, error) || !parse_number(next_word(&text), &number, error))
        return false;
    if (sheet->track ? number != sheet->track->number + 1U : number == 0)
        return error_set(error, "track %u is out of order", number);

    const char *type = next_word(&text);
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if (strcasecmp(type, types[i].name) == 0) {
            sheet->track = &sheet->layout->toc.tracks[sheet->layout->toc.count++];
            *sheet->track = (CdTrack){.number = number, .mode = types[i].mode};
            sheet->track_sector_bytes = types[i].sector_bytes;
            sheet->track_line = sheet->line;
            sheet->last_index = -1;
            return true;
        }
    }
    return error_set(error, "the track type \"%s\" is not AUDIO, MODE1/2048, MODE1/2352 or MODE2",
                     type);
}

static bool lay_out_up_to(CueSheet *sheet, uint32_t sector, Error *error)
{
    if (sector < sheet->file_sector)
        return error_set(error, "this index lies before the one above it");
    if ((uint64_t)(sector - sheet->file_sector) * sheet->sector_bytes >= bytes_left(sheet))
        return error_set(error, "%s: truncated: it ends before this index", sheet->file->host.path);
    return add_extent(sheet, sheet->file, sector - sheet->file_sector, error);
}

/* What lies before a file's first index is pregap. The first track's is the disc's lead-in. */
static bool begin_track(CueSheet *sheet, uint32_t sector, Error *error)
{
    CdToc *toc = &sheet->layout->toc;
    if ((sheet->file_has_index && !lay_out_up_to(sheet, sector, error)) ||
        !add_extent(sheet, NULL, sheet->postgap, error))
        return false;
    if (toc->count > 1 && sheet->track[-1].start == toc->lead_out)
        return error_set(error, "track %u is empty", sheet->track[-1].number);
    sheet->track->pregap = toc->lead_out;
    sheet->sector_bytes = sheet->track_sector_bytes;
    uint32_t gap = toc->count > 1 ? sheet->pregap : 0;
    sheet->postgap = sheet->pregap = 0;
    return add_extent(sheet, NULL, gap, error);
}

/* A track with no index 1 starts at its first index: GOG numbers each index as its track. */
static bool read_index(CueSheet *sheet, char *text, Error *error)
{
    unsigned index;
    uint32_t sector = 0;
    if (!sheet->track)
        return error_set(error, "INDEX comes before any TRACK");
    if (!parse_number(next_word(&text), &index, error) ||
        !parse_time(next_word(&text), &sector, error))
        return false;
    if ((int)index <= sheet->last_index)
        return error_set(error, "index %u is out of order", index);
    if (sheet->track->mode && sheet->file->audio)
        return error_set(error, "%s is a sound file, but this is a data track",
                         sheet->file->host.path);

    bool first = sheet->last_index < 0;
    if ((first && !begin_track(sheet, sector, error)) || !lay_out_up_to(sheet, sector, error))
        return false;
    if (first || index == 1)
        sheet->track->start = sheet->layout->toc.lead_out;
    sheet->last_index = (int)index;
    sheet->file_has_index = true;
    return true;
}

static bool read_gap(CueSheet *sheet, char *text, bool before, Error *error)
{
    if (!sheet->track || before != (sheet->last_index < 0))
        return error_set(error, before ? "PREGAP belongs between a TRACK and its first INDEX"
                                       : "POSTGAP belongs after a track's last INDEX");
    return parse_time(next_word(&text), before ? &sheet->pregap : &sheet->postgap, error);
}

static bool read_line(CueSheet *sheet, char *text, Error *error)
{
    static const char *const remarks[] = {"",           "REM",      "CATALOG",  "CDTEXTFILE",
                                          "FLAGS",      "ISRC",     "TITLE",    "PERFORMER",
                                          "SONGWRITER", "ARRANGER", "COMPOSER", "MESSAGE"};
    const char *keyword = next_word(&text);
    if (strcasecmp(keyword, "FILE") == 0)
        return read_file(sheet, text, error);
    if (strcasecmp(keyword, "TRACK") == 0)
        return read_track(sheet, text, error);
    if (strcasecmp(keyword, "INDEX") == 0)
        return read_index(sheet, text, error);
    if (strcasecmp(keyword, "PREGAP") == 0 || strcasecmp(keyword, "POSTGAP") == 0)
        return read_gap(sheet, text, strcasecmp(keyword, "PREGAP") == 0, error);
    for (size_t i = 0; i < COUNT_OF(remarks); i++)
        if (strcasecmp(keyword, remarks[i]) == 0)
            return true;
    return *keyword == ';' ||
           error_set(error, "\"%.40s\" is not a command of a CUE sheet", keyword);
}

static bool read_sheet(CueSheet *sheet, char *text, Error *error)
{
    CdToc *toc = &sheet->layout->toc;
    while (*text) {
        sheet->line++;
        if (!read_line(sheet, cd_text_next_line(&text), error))
            return false;
    }
    if (!sheet->track)
        return error_set(error, "the sheet ends without a TRACK");
    if (!check_track_has_index(sheet, error) || !finish_file(sheet, error) ||
        !add_extent(sheet, NULL, sheet->postgap, error))
        return false;
    for (unsigned i = 0; i < toc->count; i++)
        toc->tracks[i].end = i + 1 < toc->count ? toc->tracks[i + 1].pregap : toc->lead_out;
    return true;
}

bool cue_read(CdLayout *layout, const char *path, char *text, Log *log, Error *error)
{
    CueSheet sheet = {.layout = layout, .path = path, .log = log};
    return read_sheet(&sheet, text, error) ||
           error_set(error, "%s:%u: %s", path, MAX(sheet.line, 1), error->message);
}
