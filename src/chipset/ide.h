/*
 * One IDE channel with at most a master on it. Ports 1F0-1F7 and 3F6, or 170-177 and 376.
 *
 * Follows ATA-4: programmed I/O, CHS, 28-bit LBA and packets. There is no DMA. The board serves
 * its disk from software, with a latency that varies; ours is fixed, and stated in ide_drive.h.
 */
#pragma once

#include "base/line.h"
#include "base/log.h"
#include "base/scheduler.h"
#include "chipset/cdrom.h"
#include "media/disk.h"

enum { IDE_MAX_MULTIPLE = 16, IDE_BUFFER_BYTES = IDE_MAX_MULTIPLE * DISK_SECTOR_BYTES };

/* The command set of the drive on a channel. */
typedef struct IdeDrive IdeDrive;

typedef struct AtaDisk {
    Disk *disk;
    uint8_t heads, sectors; /* the geometry by which commands address it */
    uint8_t multiple;       /* sectors in a block of READ and WRITE MULTIPLE */
    uint32_t lba, left;     /* what the command has yet to move */
} AtaDisk;

typedef enum { ATAPI_IDLE, ATAPI_PACKET, ATAPI_PARAMETERS, ATAPI_ANSWER } AtapiPhase;

typedef struct Atapi {
    Cdrom *cdrom;
    AtapiPhase phase;
    uint8_t packet[CDROM_PACKET_BYTES];
    uint16_t limit; /* the most that the host takes at once */
    uint16_t size;  /* of what is in the buffer */
} Atapi;

typedef struct Ide {
    uint8_t features, count, sector, cylinder_low, cylinder_high, drive_head;
    uint8_t command, status, error, control;
    bool interrupting;

    /* While DRQ is set, the data port works from `position` to `end`. */
    uint8_t buffer[IDE_BUFFER_BYTES];
    uint16_t position, end;
    bool to_drive;

    const IdeDrive *drive; /* NULL on an empty channel */
    AtaDisk ata;
    Atapi atapi;
    Scheduler *scheduler;
    Log *log;
    Event done;
    Line irq;
} Ide;

/* The channel starts empty. `name` names its event, and must outlive it. */
void ide_init(Ide *ide, const char *name, Scheduler *scheduler, Log *log, Line irq);
/* Before the machine runs. The disk is borrowed, and its owner serialises it. */
void ide_attach_disk(Ide *ide, Disk *disk);
/* Borrowed too, but the channel resets and serialises it. */
void ide_attach_cdrom(Ide *ide, Cdrom *cdrom);
void ide_reset(Ide *ide);
void ide_serialize(Ide *ide, State *state);

uint8_t ide_read(Ide *ide, uint16_t port);
void ide_write(Ide *ide, uint16_t port, uint8_t value);

/* The data port takes 1, 2 or 4 bytes at once. */
uint32_t ide_read_data(Ide *ide, unsigned size);
void ide_write_data(Ide *ide, unsigned size, uint32_t value);
