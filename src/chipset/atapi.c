/* The packet protocol, which carries a CD-ROM drive's commands over an IDE channel. */
#include "chipset/ide_drive.h"

enum { DEVICE_RESET = 0x08, READ_SECTORS = 0x20, PACKET = 0xA0 };

enum {
    SIGNATURE = 0xEB14,
    /* A removable CD-ROM that asks for its 12-byte packet at once, with no interrupt. */
    CONFIGURATION = 0x85C0,
    FEATURE_DMA = 0x01,
    LARGEST_LIMIT = 0xFFFE,

    /* The sector count register gives the reason for an interrupt. */
    REASON_COMMAND = 0x01,
    REASON_TO_HOST = 0x02,
};

_Static_assert((int)CDROM_BUFFER_BYTES <= IDE_BUFFER_BYTES,
               "the drive works in the channel's buffer");

static void set_byte_count(Ide *ide, uint16_t count)
{
    ide->cylinder_low = count;
    ide->cylinder_high = count >> 8;
}

/* DRDY stays clear after a reset, so that a BIOS does not take the drive for a disk. */
static void reset(Ide *ide)
{
    set_byte_count(ide, SIGNATURE);
    ide->status = 0;
}

static void power_on(Ide *ide)
{
    ide->atapi = (Atapi){.cdrom = ide->atapi.cdrom};
    cdrom_reset(ide->atapi.cdrom);
}

static void start(Ide *ide)
{
    Atapi *atapi = &ide->atapi;
    atapi->phase = ATAPI_IDLE;
    if (ide->command == DEVICE_RESET) {
        ide_reset_drive(ide);
    } else if (ide->command == PACKET && !(ide->features & FEATURE_DMA)) {
        uint16_t limit = (ide->cylinder_high << 8 | ide->cylinder_low) & LARGEST_LIMIT;
        atapi->limit = limit ? limit : LARGEST_LIMIT;
        atapi->phase = ATAPI_PACKET;
        ide->count = REASON_COMMAND;
        ide_open_buffer(ide, 0, CDROM_PACKET_BYTES, true);
    } else {
        ide_work(ide, IDE_COMMAND_CLOCKS);
    }
}

/* Offers the buffer from `position` on, in a piece no larger than the host allows. */
static void offer(Ide *ide, unsigned position)
{
    const Atapi *atapi = &ide->atapi;
    bool to_drive = atapi->phase == ATAPI_PARAMETERS;
    unsigned size = MIN(atapi->size - position, atapi->limit);
    set_byte_count(ide, size);
    ide->count = to_drive ? 0 : REASON_TO_HOST;
    ide_open_buffer(ide, position, position + size, to_drive);
    ide_interrupt(ide);
}

static void finish(Ide *ide)
{
    unsigned sense_key = bits(ide->atapi.cdrom->sense, 11, 8);
    ide->atapi.phase = ATAPI_IDLE;
    ide->count = REASON_COMMAND | REASON_TO_HOST;
    ide_finish(ide, sense_key << 4 | (sense_key ? IDE_ERROR_ABORTED : 0));
}

static void wait_for_more(Ide *ide)
{
    ide_work(ide, ide->atapi.cdrom->read_left ? IDE_CD_SECTOR_CLOCKS : IDE_COMMAND_CLOCKS);
}

static void answer(Ide *ide, size_t size)
{
    ide->atapi.phase = ATAPI_ANSWER;
    ide->atapi.size = size;
    if (size)
        offer(ide, 0);
    else if (ide->atapi.cdrom->read_left)
        wait_for_more(ide);
    else
        finish(ide);
}

static void plain_command(Ide *ide)
{
    if (ide->command == IDE_IDENTIFY_PACKET) {
        ide_identify(ide, CONFIGURATION, "z486xl CD-ROM");
    } else if (ide->command == IDE_IDENTIFY || ide->command == READ_SECTORS ||
               ide->command == PACKET) {
        ide_reset_drive(ide);
        ide_finish(ide, IDE_ERROR_ABORTED);
    } else {
        ide_common_command(ide);
    }
}

static void resume(Ide *ide)
{
    Atapi *atapi = &ide->atapi;
    Cdrom *cdrom = atapi->cdrom;
    if (atapi->phase == ATAPI_IDLE) {
        plain_command(ide);
    } else if (atapi->phase == ATAPI_ANSWER) {
        answer(ide, cdrom->read_left ? cdrom_next_sector(cdrom, ide->buffer) : 0);
    } else if (atapi->phase == ATAPI_PACKET && cdrom_parameter_bytes(atapi->packet)) {
        atapi->phase = ATAPI_PARAMETERS;
        atapi->size = cdrom_parameter_bytes(atapi->packet);
        offer(ide, 0);
    } else {
        answer(ide, cdrom_command(cdrom, atapi->packet, ide->buffer));
    }
}

static void moved(Ide *ide)
{
    Atapi *atapi = &ide->atapi;
    if (atapi->phase == ATAPI_IDLE)
        return;
    if (atapi->phase == ATAPI_PACKET) {
        memcpy(atapi->packet, ide->buffer, CDROM_PACKET_BYTES);
        ide_work(ide, IDE_COMMAND_CLOCKS);
    } else if (ide->position < atapi->size) {
        offer(ide, ide->position);
    } else if (atapi->phase == ATAPI_PARAMETERS || atapi->cdrom->read_left) {
        wait_for_more(ide);
    } else {
        finish(ide);
    }
}

static void serialize(Ide *ide, State *state)
{
    Atapi *atapi = &ide->atapi;
    STATE_FIELD(state, atapi, phase);
    STATE_ARRAY(state, atapi, packet);
    STATE_FIELD(state, atapi, limit);
    STATE_FIELD(state, atapi, size);
    state_require(state, atapi->size <= CDROM_BUFFER_BYTES, "size");
    state_require(state, atapi->limit % 2 == 0, "limit");
    state_enter(state, "cdrom");
    cdrom_serialize(atapi->cdrom, state);
    state_leave(state);
}

void ide_attach_cdrom(Ide *ide, Cdrom *cdrom)
{
    static const IdeDrive packet_drive = {power_on, reset, start, resume, moved, serialize};
    ide->atapi.cdrom = cdrom;
    ide_attach(ide, &packet_drive);
}
