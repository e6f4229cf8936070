/*
 * An 82077AA floppy controller in AT mode, with one drive. Ports 3F0-3F5 and 3F7.
 */
#pragma once

#include "base/dma_channel.h"
#include "base/line.h"
#include "base/log.h"
#include "base/scheduler.h"
#include "media/disk.h"

typedef struct Floppy {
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

/* The CMOS's code for a drive that takes this disk. */
uint8_t floppy_cmos_type(const Disk *disk);
