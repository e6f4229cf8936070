/*
 * One IDE channel with at most a master on it. Ports 1F0-1F7 and 3F6, or 170-177 and 376.
 *
 * Follows ATA-3: programmed I/O, CHS and 28-bit LBA. There is no DMA.
 */
#pragma once

#include "base/line.h"
#include "base/log.h"
#include "base/scheduler.h"
#include "media/disk.h"

typedef struct Ide {
    Disk *disk;
    Scheduler *scheduler;
    Log *log;
    Event done;
    Line irq;
} Ide;

/* The channel starts empty. `name` names its event, and must outlive it. */
void ide_init(Ide *ide, const char *name, Scheduler *scheduler, Log *log, Line irq);
/* Before the machine runs. The disk is borrowed, and its owner serialises it. */
void ide_attach_disk(Ide *ide, Disk *disk);
void ide_reset(Ide *ide);
void ide_serialize(Ide *ide, State *state);

uint8_t ide_read(Ide *ide, uint16_t port);
void ide_write(Ide *ide, uint16_t port, uint8_t value);

/* The data port takes 1, 2 or 4 bytes at once. */
uint32_t ide_read_data(Ide *ide, unsigned size);
void ide_write_data(Ide *ide, unsigned size, uint32_t value);
