#include "chipset/cdrom_commands.h"

enum {
    TEST_UNIT_READY = 0x00,
    REZERO = 0x01,
    REQUEST_SENSE = 0x03,
    INQUIRY = 0x12,
    MODE_SELECT_6 = 0x15,
    MODE_SENSE_6 = 0x1A,
    START_STOP_UNIT = 0x1B,
    LOCK_TRAY = 0x1E,
    READ_CAPACITY = 0x25,
    READ_10 = 0x28,
    SEEK = 0x2B,
    READ_SUB_CHANNEL = 0x42,
    READ_TOC = 0x43,
    READ_HEADER = 0x44,
    PLAY_10 = 0x45,
    PLAY_MSF = 0x47,
    PLAY_TRACKS = 0x48,
    GET_EVENT_STATUS = 0x4A,
    PAUSE_OR_RESUME = 0x4B,
    STOP = 0x4E,
    MODE_SELECT_10 = 0x55,
    MODE_SENSE_10 = 0x5A,
    PLAY_12 = 0xA5,
    READ_12 = 0xA8,
    READ_CD_MSF = 0xB9,
    SET_SPEED = 0xBB,
    MECHANISM_STATUS = 0xBD,
    READ_CD = 0xBE,
};

static Sense do_nothing(UNUSED CdromRequest *request)
{
    return SENSE_NONE;
}

static Sense request_sense(CdromRequest *request)
{
    enum { BYTES = 18, CURRENT_ERROR = 0x70, REMOVAL_PREVENTED = 2 };
    Cdrom *cdrom = request->cdrom;
    if (!cdrom->sense && cdrom->changed) {
        cdrom->sense = SENSE_DISC_CHANGED;
        cdrom->changed = false;
    }
    request->data[0] = CURRENT_ERROR;
    request->data[2] = cdrom->sense >> 8;
    request->data[7] = BYTES - 8;
    request->data[12] = cdrom->sense;
    if (cdrom->sense == SENSE_LOCKED)
        request->data[13] = REMOVAL_PREVENTED;
    else if (!cdrom->sense && cd_player_status(&cdrom->player) != CD_STOPPED)
        request->data[13] = cd_player_status(&cdrom->player);
    request->size = BYTES;
    return SENSE_NONE;
}

static Sense inquiry(CdromRequest *request)
{
    enum { CD_ROM = 0x05, REMOVABLE = 0x80, ATAPI_2 = 0x21 };
    static const char names[] = "z486xl  CD-ROM          1.0 ";
    enum { NAME_BYTES = sizeof names - 1 };
    const uint8_t head[8] = {CD_ROM, REMOVABLE, 0, ATAPI_2, 3 + NAME_BYTES};
    memcpy(request->data, head, sizeof head);
    memcpy(request->data + sizeof head, names, NAME_BYTES);
    request->size = sizeof head + NAME_BYTES;
    return SENSE_NONE;
}

static void note_change(Cdrom *cdrom)
{
    cdrom->changed = cdrom->player.disc && !cdrom->tray_open;
    cdrom->change_event = true;
}

/* The disc stays on the open tray, so the guest can close it again. */
static Sense start_stop_unit(CdromRequest *request)
{
    Cdrom *cdrom = request->cdrom;
    bool start = bit(request->packet[4], 0), move_tray = bit(request->packet[4], 1);
    if (move_tray && !start && cdrom->locked)
        return SENSE_LOCKED;
    if (!start)
        cdrom_stop(request);
    if (move_tray && cdrom->tray_open == start) {
        cdrom->tray_open = !start;
        note_change(cdrom);
    }
    return SENSE_NONE;
}

static Sense lock_tray(CdromRequest *request)
{
    request->cdrom->locked = bit(request->packet[4], 0);
    return SENSE_NONE;
}

/* Of MMC's classes of event, only that of the media. */
static Sense get_event_status(CdromRequest *request)
{
    enum { MEDIA_CLASS = 4, NO_CLASS = 0x80, NEW_MEDIA = 2, MEDIA_REMOVED = 3 };
    Cdrom *cdrom = request->cdrom;
    uint8_t *data = request->data;
    if (!bit(request->packet[1], 0))
        return SENSE_BAD_FIELD;
    bool wanted = bit(request->packet[4], MEDIA_CLASS);
    request->size = wanted ? 8 : 4;
    store_be(data, 2, request->size - 2);
    data[2] = wanted ? MEDIA_CLASS : NO_CLASS;
    data[3] = 1 << MEDIA_CLASS;
    if (wanted && cdrom->change_event) {
        data[4] = request->disc ? NEW_MEDIA : MEDIA_REMOVED;
        cdrom->change_event = false;
    }
    data[5] = (request->disc != NULL) << 1 | cdrom->tray_open;
    return SENSE_NONE;
}

static Sense mechanism_status(CdromRequest *request)
{
    const Cdrom *cdrom = request->cdrom;
    request->data[1] = (cd_player_status(&cdrom->player) == CD_PLAYING) << 5 | cdrom->tray_open
                                                                                   << 4;
    store_be(request->data + 2, 3, cd_player_lba(&cdrom->player));
    request->size = 8;
    return SENSE_NONE;
}

typedef enum { ALWAYS, UNLESS_CHANGED, WITH_DISC } Allowed;

/* `length` is where the packet limits the data that goes with it, and in how many bytes. */
static const struct {
    CdromCommandFn *run;
    Allowed allowed;
    uint8_t length_at, length_bytes;
} commands[UINT8_MAX + 1] = {
    [TEST_UNIT_READY] = {do_nothing, WITH_DISC, 0, 0},
    [REZERO] = {cdrom_seek, WITH_DISC, 0, 0},
    [REQUEST_SENSE] = {request_sense, ALWAYS, 4, 1},
    [INQUIRY] = {inquiry, ALWAYS, 4, 1},
    [MODE_SELECT_6] = {cdrom_mode_select, UNLESS_CHANGED, 4, 1},
    [MODE_SENSE_6] = {cdrom_mode_sense, UNLESS_CHANGED, 4, 1},
    [START_STOP_UNIT] = {start_stop_unit, UNLESS_CHANGED, 0, 0},
    [LOCK_TRAY] = {lock_tray, UNLESS_CHANGED, 0, 0},
    [READ_CAPACITY] = {cdrom_read_capacity, WITH_DISC, 0, 0},
    [READ_10] = {cdrom_read_10, WITH_DISC, 0, 0},
    [SEEK] = {cdrom_seek, WITH_DISC, 0, 0},
    [READ_SUB_CHANNEL] = {cdrom_read_sub_channel, WITH_DISC, 7, 2},
    [READ_TOC] = {cdrom_read_toc, WITH_DISC, 7, 2},
    [READ_HEADER] = {cdrom_read_header, WITH_DISC, 7, 2},
    [PLAY_10] = {cdrom_play_10, WITH_DISC, 0, 0},
    [PLAY_MSF] = {cdrom_play_msf, WITH_DISC, 0, 0},
    [PLAY_TRACKS] = {cdrom_play_tracks, WITH_DISC, 0, 0},
    [GET_EVENT_STATUS] = {get_event_status, ALWAYS, 7, 2},
    [PAUSE_OR_RESUME] = {cdrom_pause_or_resume, WITH_DISC, 0, 0},
    [STOP] = {cdrom_stop, WITH_DISC, 0, 0},
    [MODE_SELECT_10] = {cdrom_mode_select, UNLESS_CHANGED, 7, 2},
    [MODE_SENSE_10] = {cdrom_mode_sense, UNLESS_CHANGED, 7, 2},
    [PLAY_12] = {cdrom_play_12, WITH_DISC, 0, 0},
    [READ_12] = {cdrom_read_12, WITH_DISC, 0, 0},
    [READ_CD_MSF] = {cdrom_read_cd_msf, WITH_DISC, 0, 0},
    [SET_SPEED] = {do_nothing, UNLESS_CHANGED, 0, 0},
    [MECHANISM_STATUS] = {mechanism_status, UNLESS_CHANGED, 8, 2},
    [READ_CD] = {cdrom_read_cd, WITH_DISC, 0, 0},
};

static size_t length_limit(const uint8_t *packet)
{
    unsigned bytes = commands[packet[0]].length_bytes;
    size_t limit = bytes ? load_be(packet + commands[packet[0]].length_at, bytes) : SIZE_MAX;
    return MIN(limit, CDROM_BUFFER_BYTES);
}

size_t cdrom_parameter_bytes(const uint8_t packet[CDROM_PACKET_BYTES])
{
    return commands[packet[0]].run == cdrom_mode_select ? length_limit(packet) : 0;
}

static Sense dispatch(CdromRequest *request)
{
    Cdrom *cdrom = request->cdrom;
    uint8_t opcode = request->packet[0];
    if (!commands[opcode].run) {
        log_once(cdrom->log, "CD-ROM: unknown packet %02X", opcode);
        return SENSE_BAD_COMMAND;
    }
    if (cdrom->changed && commands[opcode].allowed != ALWAYS) {
        cdrom->changed = false;
        return SENSE_DISC_CHANGED;
    }
    if (!request->disc && commands[opcode].allowed == WITH_DISC)
        return SENSE_NO_DISC;
    return commands[opcode].run(request);
}

size_t cdrom_command(Cdrom *cdrom, const uint8_t packet[CDROM_PACKET_BYTES],
                     uint8_t buffer[CDROM_BUFFER_BYTES])
{
    size_t parameters = cdrom_parameter_bytes(packet);
    CdromRequest request = {cdrom, cdrom->tray_open ? NULL : cdrom->player.disc, packet, buffer,
                            parameters};
    memset(buffer + parameters, 0, CDROM_BUFFER_BYTES - parameters);
    cdrom->read_left = 0;
    cdrom->sense = dispatch(&request);
    return cdrom->sense || parameters ? 0 : MIN(request.size, length_limit(packet));
}

void cdrom_insert(Cdrom *cdrom, Cd *disc)
{
    cd_player_change_disc(&cdrom->player, disc);
    cdrom->tray_open = false;
    note_change(cdrom);
}

void cdrom_init(Cdrom *cdrom, const Scheduler *scheduler, Log *log, Cd *disc)
{
    *cdrom = (Cdrom){.log = log};
    cd_player_init(&cdrom->player, scheduler);
    cd_player_change_disc(&cdrom->player, disc);
}

void cdrom_reset(Cdrom *cdrom)
{
    cd_player_reset(&cdrom->player);
    *cdrom = (Cdrom){.player = cdrom->player, .log = cdrom->log};
}

void cdrom_serialize(Cdrom *cdrom, State *state)
{
    Cd *disc = cdrom->player.disc;
    uint32_t fingerprint = disc ? cd_fingerprint(disc) : 0, saved_fingerprint = fingerprint;
    STATE_VALUE(state, "fingerprint", saved_fingerprint);
    STATE_FIELD(state, cdrom, sense);
    STATE_FIELD(state, cdrom, tray_open);
    STATE_FIELD(state, cdrom, locked);
    STATE_FIELD(state, cdrom, changed);
    STATE_FIELD(state, cdrom, change_event);
    STATE_FIELD(state, cdrom, read_lba);
    STATE_FIELD(state, cdrom, read_left);
    STATE_FIELD(state, cdrom, read_fields);
    state_enter(state, "player");
    cd_player_serialize(&cdrom->player, state);
    state_leave(state);

    if (saved_fingerprint != fingerprint) {
        log_line(cdrom->log, "the CD is not the one that the state was saved with");
        cdrom->player.status = CD_STOPPED; /* the listener is in the middle of loading too */
        cdrom_insert(cdrom, disc);
    }
}
