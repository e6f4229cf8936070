/*
 * An 82077AA floppy controller in AT mode, with one drive. Ports 3F0-3F5 and 3F7.
 *
 * Follows Intel's data sheet, for disks that are images of ordinary sectors: no deleted data, no
 * other sector sizes, and formatting only fills sectors. Data moves by DMA alone. Any data rate
 * works, the motor needs no time, and a transfer seeks by itself, which the board's BIOS needs.
 */
#pragma once

#include "base/dma_channel.h"
#include "base/line.h"
#include "base/log.h"
#include "base/scheduler.h"
#include "media/disk.h"

enum { FLOPPY_UNITS = 4, FLOPPY_MAX_COMMAND = 9, FLOPPY_MAX_RESULT = 10 };

typedef struct Floppy {
    uint8_t digital_output;
    uint8_t specify[2], configure[2], perpendicular;
    bool locked, interrupting;

    uint8_t command[FLOPPY_MAX_COMMAND], command_length;
    uint8_t result[FLOPPY_MAX_RESULT], result_length, result_position;
    bool executing;
    uint8_t sector[DISK_SECTOR_BYTES];
    uint16_t sector_position; /* how much of it DMA has moved */
    uint8_t formatted;        /* sectors, by this command */

    uint8_t cylinders[FLOPPY_UNITS];
    uint8_t pending_status[FLOPPY_UNITS]; /* ST0 for SENSE INTERRUPT, or 0 */
    uint8_t seeking;                      /* a bit for each unit */
    bool changed;

    Disk *disk;
    Scheduler *scheduler;
    Log *log;
    Event done;
    Line irq;
    DmaChannel dma;
} Floppy;

void floppy_init(Floppy *floppy, Scheduler *scheduler, Log *log, Line irq, DmaChannel dma);
void floppy_reset(Floppy *floppy);
void floppy_serialize(Floppy *floppy, State *state);

uint8_t floppy_read(Floppy *floppy, uint16_t port);
void floppy_write(Floppy *floppy, uint16_t port, uint8_t value);

/* For dma_connect(). It may be taken before floppy_init(). */
Line floppy_dma_unmasked(Floppy *floppy);

/* At any clock; NULL ejects. The disk is borrowed, and its owner serialises it. */
void floppy_insert(Floppy *floppy, Disk *disk);

/* The CMOS's code for a drive that takes this disk, or for the usual drive if it is NULL. */
uint8_t floppy_cmos_type(const Disk *disk);
