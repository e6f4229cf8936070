/*
 * A CD-ROM drive's packet commands, by SFF-8020i, with the few later ones that drivers send. The
 * board has no such drive. ide_attach_cdrom() puts it on an IDE channel.
 *
 * Not modelled: several sessions, sub-channels other than Q, indexes above 1, catalogue numbers,
 * and scanning. A read or a seek ends audio play, as on a real drive.
 */
#pragma once

#include "chipset/cd_player.h"

enum { CDROM_PACKET_BYTES = 12, CDROM_BUFFER_BYTES = 4096 };

/* A sense key in the high byte, and its additional sense code in the low one. */
typedef enum {
    SENSE_NONE = 0,
    SENSE_NO_DISC = 0x023A,
    SENSE_READ_ERROR = 0x0311,
    SENSE_BAD_COMMAND = 0x0520,
    SENSE_BAD_ADDRESS = 0x0521,
    SENSE_BAD_FIELD = 0x0524,
    SENSE_BAD_PARAMETER = 0x0526,
    SENSE_BAD_SEQUENCE = 0x052C,
    SENSE_LOCKED = 0x0553,
    SENSE_WRONG_TRACK_TYPE = 0x0564,
    SENSE_DISC_CHANGED = 0x0628,
} Sense;

typedef struct Cdrom {
    CdPlayer player; /* it holds the disc */
    Sense sense;
    bool tray_open, locked;
    bool changed;      /* the next command will be told so */
    bool change_event; /* and so will GET EVENT STATUS */
    uint32_t read_lba, read_left;
    uint8_t read_fields; /* which parts of a sector, as READ CD names them */
    Log *log;
} Cdrom;

/* The disc may be NULL. It is borrowed. */
void cdrom_init(Cdrom *cdrom, const Scheduler *scheduler, Log *log, Cd *disc);
void cdrom_reset(Cdrom *cdrom);
/* If the disc is not the one that was saved, the guest sees it changed. */
void cdrom_serialize(Cdrom *cdrom, State *state);

/* At any clock, even with the tray locked. NULL ejects. */
void cdrom_insert(Cdrom *cdrom, Cd *disc);

/* How many bytes the host sends after this packet. */
size_t cdrom_parameter_bytes(const uint8_t packet[CDROM_PACKET_BYTES]);

/*
 * Carries out a command, whose parameters are in the buffer. Returns the length of the answer that
 * it leaves there; `sense` tells of failure. While `read_left` is not 0, more sectors follow.
 */
size_t cdrom_command(Cdrom *cdrom, const uint8_t packet[CDROM_PACKET_BYTES],
                     uint8_t buffer[CDROM_BUFFER_BYTES]);
size_t cdrom_next_sector(Cdrom *cdrom, uint8_t buffer[CDROM_BUFFER_BYTES]);
