/* The commands that ask about the disc, read it and play it. */
#include "chipset/cdrom_commands.h"

enum {
    FIELD_ERROR_CORRECTION = 0x08,
    FIELD_DATA = 0x10,
    FIELD_HEADER = 0x20,
    FIELD_SUBHEADER = 0x40,
    FIELD_SYNC = 0x80,
    ALL_FIELDS = 0xF8,
    /* Not a field of READ CD: an audio sector is an error. */
    DATA_TRACKS_ONLY = 0x01,

    Q_POSITION = 0x10,
    Q_DATA_TRACK = 0x04,
    LEAD_OUT_TRACK = 0xAA,
    MSF_HERE = 0xFFFFFF,
};

#define LBA_HERE UINT32_MAX

static uint8_t q_flags(const CdTrack *track)
{
    return Q_POSITION | (track->mode ? Q_DATA_TRACK : 0);
}

static bool wants_msf(const CdromRequest *request)
{
    return bit(request->packet[1], 1);
}

static void store_address(const CdromRequest *request, uint8_t *to, uint32_t lba)
{
    if (wants_msf(request))
        cd_store_msf(to + 1, lba + CD_LEAD_IN_SECTORS);
    else
        store_be(to, 4, lba);
}

/* A time in the lead-in counts as sector 0. */
static uint32_t load_msf(const uint8_t *msf)
{
    uint32_t sectors = (msf[0] * 60 + msf[1]) * CD_SECTORS_PER_SECOND + msf[2];
    return MAX(sectors, CD_LEAD_IN_SECTORS) - CD_LEAD_IN_SECTORS;
}

static uint32_t lead_out(const CdromRequest *request)
{
    return cd_toc(request->disc)->lead_out;
}

static uint32_t packet_lba(const CdromRequest *request)
{
    return load_be(request->packet + 2, 4);
}

Sense cdrom_read_capacity(CdromRequest *request)
{
    store_be(request->data, 4, lead_out(request) - 1);
    store_be(request->data + 4, 4, CD_DATA_BYTES);
    request->size = 8;
    return SENSE_NONE;
}

static void add_toc_entry(CdromRequest *request, const CdTrack *track, uint8_t number, uint32_t lba)
{
    uint8_t *entry = request->data + request->size;
    entry[1] = q_flags(track);
    entry[2] = number;
    store_address(request, entry + 4, lba);
    request->size += 8;
}

/* Returns where the entry's three bytes of value go. */
static uint8_t *add_lead_in_entry(CdromRequest *request, const CdTrack *track, uint8_t point)
{
    uint8_t *entry = request->data + request->size;
    entry[0] = 1;
    entry[1] = q_flags(track);
    entry[3] = point;
    request->size += 11;
    return entry + 8;
}

Sense cdrom_read_toc(CdromRequest *request)
{
    enum { TRACKS, SESSIONS, LEAD_IN };
    enum { POINT_FIRST = 0xA0, POINT_LAST, POINT_LEAD_OUT };
    const uint8_t *packet = request->packet;
    const CdToc *toc = cd_toc(request->disc);
    const CdTrack *first = toc->tracks, *last = first + toc->count - 1;
    request->data[2] = request->data[3] = 1;
    request->size = 4;

    /* SFF-8020i has the format in byte 9, and later standards in byte 2. */
    switch (bits(packet[2], 3, 0) ? bits(packet[2], 3, 0) : bits(packet[9], 7, 6)) {
    case TRACKS:
        if (packet[6] > last->number && packet[6] != LEAD_OUT_TRACK)
            return SENSE_BAD_FIELD;
        request->data[2] = first->number;
        request->data[3] = last->number;
        for (const CdTrack *track = first; track <= last; track++)
            if (track->number >= packet[6])
                add_toc_entry(request, track, track->number, track->start);
        add_toc_entry(request, last, LEAD_OUT_TRACK, toc->lead_out);
        break;
    case SESSIONS: add_toc_entry(request, first, first->number, first->start); break;
    case LEAD_IN:
        *add_lead_in_entry(request, first, POINT_FIRST) = first->number;
        *add_lead_in_entry(request, last, POINT_LAST) = last->number;
        cd_store_msf(add_lead_in_entry(request, last, POINT_LEAD_OUT),
                     toc->lead_out + CD_LEAD_IN_SECTORS);
        for (const CdTrack *track = first; track <= last; track++)
            cd_store_msf(add_lead_in_entry(request, track, track->number),
                         track->start + CD_LEAD_IN_SECTORS);
        break;
    default: return SENSE_BAD_FIELD;
    }
    store_be(request->data, 2, request->size - 2);
    return SENSE_NONE;
}

Sense cdrom_read_header(CdromRequest *request)
{
    uint32_t lba = packet_lba(request);
    if (lba >= lead_out(request))
        return SENSE_BAD_ADDRESS;
    request->data[0] = cd_track_at(request->disc, lba)->mode;
    store_address(request, request->data + 4, lba);
    request->size = 8;
    return request->data[0] ? SENSE_NONE : SENSE_WRONG_TRACK_TYPE;
}

/* In a pregap the time within the track counts down to index 1. */
static void store_position(const CdromRequest *request, uint32_t lba)
{
    const CdTrack *track = cd_track_at(request->disc, lba);
    uint8_t *data = request->data;
    data[5] = q_flags(track);
    data[6] = track->number;
    data[7] = lba >= track->start;
    store_address(request, data + 8, lba);
    if (wants_msf(request))
        cd_store_msf(data + 13, lba >= track->start ? lba - track->start : track->start - lba);
    else
        store_be(data + 12, 4, lba - track->start);
}

Sense cdrom_read_sub_channel(CdromRequest *request)
{
    enum { EVERYTHING, POSITION, CATALOGUE_NUMBER, RECORDING_CODE };
    static const uint8_t sizes[] = {48, 16, 24, 24};
    CdPlayer *player = &request->cdrom->player;
    uint32_t lba = cd_player_lba(player);
    uint8_t format = request->packet[3];

    request->size = 4;
    if (bit(request->packet[2], 6)) {
        if (format > RECORDING_CODE)
            return SENSE_BAD_FIELD;
        request->size = sizes[format];
        request->data[4] = format;
        if (format <= POSITION)
            store_position(request, lba);
    }
    request->data[1] = cd_player_status(player);
    store_be(request->data + 2, 2, request->size - 4);
    /* Completion is reported once. */
    if (cd_player_status(player) == CD_COMPLETED)
        cd_player_stop_at(player, lba);
    return SENSE_NONE;
}

Sense cdrom_seek(CdromRequest *request)
{
    if (packet_lba(request) >= lead_out(request))
        return SENSE_BAD_ADDRESS;
    cd_player_stop_at(&request->cdrom->player, packet_lba(request));
    return SENSE_NONE;
}

static Sense start_read(const CdromRequest *request, uint32_t lba, uint32_t count, uint8_t fields)
{
    Cdrom *cdrom = request->cdrom;
    if ((uint64_t)lba + count > lead_out(request))
        return SENSE_BAD_ADDRESS;
    cdrom->read_lba = lba;
    cdrom->read_left = fields ? count : 0;
    cdrom->read_fields = fields;
    return SENSE_NONE;
}

Sense cdrom_read_10(CdromRequest *request)
{
    return start_read(request, packet_lba(request), load_be(request->packet + 7, 2),
                      FIELD_DATA | DATA_TRACKS_ONLY);
}

Sense cdrom_read_12(CdromRequest *request)
{
    return start_read(request, packet_lba(request), load_be(request->packet + 6, 4),
                      FIELD_DATA | DATA_TRACKS_ONLY);
}

static Sense start_raw_read(const CdromRequest *request, uint32_t lba, uint32_t count)
{
    enum { ANY_TYPE, AUDIO };
    const uint8_t *packet = request->packet;
    unsigned type = bits(packet[1], 4, 2);
    if (packet[9] & ~ALL_FIELDS || packet[10])
        return SENSE_BAD_FIELD;
    if (type != ANY_TYPE && (type == AUDIO) != !cd_track_at(request->disc, lba)->mode)
        return SENSE_WRONG_TRACK_TYPE;
    return start_read(request, lba, count, packet[9]);
}

Sense cdrom_read_cd(CdromRequest *request)
{
    return start_raw_read(request, packet_lba(request), load_be(request->packet + 6, 3));
}

Sense cdrom_read_cd_msf(CdromRequest *request)
{
    uint32_t lba = load_msf(request->packet + 3), end = load_msf(request->packet + 6);
    return end < lba ? SENSE_BAD_FIELD : start_raw_read(request, lba, end - lba);
}

/* Closes up a raw data sector to the fields that are wanted. Mode 2 is taken to be form 1. */
static size_t keep_fields(uint8_t *sector, const CdTrack *track, uint8_t wanted)
{
    static const uint8_t fields[] = {FIELD_SYNC, FIELD_HEADER, FIELD_SUBHEADER, FIELD_DATA,
                                     FIELD_ERROR_CORRECTION};
    size_t data = cd_data_offset(track), size = 0;
    const size_t starts[] = {0,    CD_SYNC_BYTES,        CD_SYNC_BYTES + CD_HEADER_BYTES,
                             data, data + CD_DATA_BYTES, CD_RAW_BYTES};
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        size_t length = wanted & fields[i] ? starts[i + 1] - starts[i] : 0;
        memmove(sector + size, sector + starts[i], length);
        size += length;
    }
    return size;
}

static Sense read_sector(Cdrom *cdrom, uint8_t *buffer, size_t *size)
{
    Cd *disc = cdrom->player.disc;
    uint32_t lba = cdrom->read_lba++;
    if (!disc)
        return SENSE_NO_DISC;
    if (cdrom->changed) {
        cdrom->changed = false;
        return SENSE_DISC_CHANGED;
    }
    if (lba >= cd_toc(disc)->lead_out)
        return SENSE_BAD_ADDRESS;
    const CdTrack *track = cd_track_at(disc, lba);
    if (!track->mode && cdrom->read_fields & DATA_TRACKS_ONLY)
        return SENSE_WRONG_TRACK_TYPE;
    cd_player_stop_at(&cdrom->player, lba);
    if (!cd_read_sector(disc, lba, buffer))
        return SENSE_READ_ERROR;
    *size = track->mode ? keep_fields(buffer, track, cdrom->read_fields) : CD_RAW_BYTES;
    return SENSE_NONE;
}

size_t cdrom_next_sector(Cdrom *cdrom, uint8_t buffer[CDROM_BUFFER_BYTES])
{
    size_t size = 0;
    cdrom->sense = read_sector(cdrom, buffer, &size);
    cdrom->read_left = cdrom->sense ? 0 : cdrom->read_left - 1;
    return size;
}

/*
 * Programs often ask for a little more than there is, so play ends at the lead-out. It may start
 * in the last two seconds of a data track: sheets without pregaps put the audio's there.
 */
static Sense play(const CdromRequest *request, uint32_t lba, uint64_t end)
{
    if (end == lba)
        return SENSE_NONE;
    if (lba >= lead_out(request))
        return SENSE_BAD_ADDRESS;
    if (end < lba)
        return SENSE_BAD_FIELD;
    if (cd_track_at(request->disc, lba)->mode &&
        cd_track_at(request->disc, lba + CD_LEAD_IN_SECTORS)->mode)
        return SENSE_WRONG_TRACK_TYPE;
    cd_player_play(&request->cdrom->player, lba, MIN(end, lead_out(request)));
    return SENSE_NONE;
}

static Sense play_length(const CdromRequest *request, uint64_t length)
{
    uint32_t lba = packet_lba(request);
    if (lba == LBA_HERE)
        lba = cd_player_lba(&request->cdrom->player);
    return play(request, lba, lba + length);
}

Sense cdrom_play_10(CdromRequest *request)
{
    return play_length(request, load_be(request->packet + 7, 2));
}

Sense cdrom_play_12(CdromRequest *request)
{
    return play_length(request, load_be(request->packet + 6, 4));
}

Sense cdrom_play_msf(CdromRequest *request)
{
    const uint8_t *start = request->packet + 3;
    uint32_t lba =
        load_be(start, 3) == MSF_HERE ? cd_player_lba(&request->cdrom->player) : load_msf(start);
    return play(request, lba, load_msf(request->packet + 6));
}

Sense cdrom_play_tracks(CdromRequest *request)
{
    const CdToc *toc = cd_toc(request->disc);
    unsigned first = request->packet[4] - toc->tracks[0].number;
    unsigned last = request->packet[7] - toc->tracks[0].number;
    if (first >= toc->count || request->packet[7] < request->packet[4])
        return SENSE_BAD_FIELD;
    return play(request, toc->tracks[first].start, toc->tracks[MIN(last, toc->count - 1)].end);
}

Sense cdrom_pause_or_resume(CdromRequest *request)
{
    bool resume = bit(request->packet[8], 0);
    return cd_player_pause(&request->cdrom->player, !resume) ? SENSE_NONE : SENSE_BAD_SEQUENCE;
}

Sense cdrom_stop(CdromRequest *request)
{
    CdPlayer *player = &request->cdrom->player;
    cd_player_stop_at(player, cd_player_lba(player));
    return SENSE_NONE;
}
