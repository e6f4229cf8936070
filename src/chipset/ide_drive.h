/* What an IDE channel and the command set of its drive need of each other. */
#pragma once

#include "chipset/ide.h"

/*
 * Latencies, all assumed. A sector that is written takes no time, because the Bochs BIOS reads
 * the status straight after it and does not wait for BSY to clear.
 */
enum {
    IDE_COMMAND_CLOCKS = 20 * CLOCKS_PER_US,    /* any command that moves no sector */
    IDE_SECTOR_CLOCKS = 40 * CLOCKS_PER_US,     /* each sector that a disk reads */
    IDE_CD_SECTOR_CLOCKS = 250 * CLOCKS_PER_US, /* each sector of a CD; seeking takes no time */
};

enum {
    IDE_ERR = 0x01,
    IDE_DRQ = 0x08,
    IDE_DSC = 0x10,
    IDE_DF = 0x20,
    IDE_DRDY = 0x40,
    IDE_BSY = 0x80,
    IDE_READY = IDE_DRDY | IDE_DSC,

    IDE_ERROR_ABORTED = 0x04,
    IDE_ERROR_NOT_FOUND = 0x10,
    IDE_ERROR_UNCORRECTABLE = 0x40,
    IDE_DIAGNOSTIC_PASSED = 0x01,

    IDE_DRIVE_HEAD_SLAVE = 0x10,
    IDE_DRIVE_HEAD_LBA = 0x40,
};

/* Commands that every kind of drive takes. */
enum {
    IDE_DIAGNOSE = 0x90,
    IDE_IDENTIFY_PACKET = 0xA1,
    IDE_STANDBY_NOW = 0xE0,
    IDE_IDLE_NOW = 0xE1,
    IDE_STANDBY = 0xE2,
    IDE_IDLE = 0xE3,
    IDE_CHECK_POWER = 0xE5,
    IDE_SLEEP = 0xE6,
    IDE_FLUSH_CACHE = 0xE7,
    IDE_IDENTIFY = 0xEC,
    IDE_SET_FEATURES = 0xEF,
};

struct IdeDrive {
    void (*power_on)(Ide *ide); /* forgets the settings that outlast a software reset */
    void (*reset)(Ide *ide);    /* leaves the drive's signature and status in the registers */
    void (*start)(Ide *ide);    /* the guest has written `command` */
    void (*resume)(Ide *ide);   /* the time given to ide_work() is over */
    void (*moved)(Ide *ide);    /* the data port has reached `end` */
    void (*serialize)(Ide *ide, State *state);
};

void ide_attach(Ide *ide, const IdeDrive *drive);
void ide_reset_drive(Ide *ide);

void ide_work(Ide *ide, Clock clocks);
void ide_open_buffer(Ide *ide, unsigned position, unsigned end, bool to_drive);
void ide_interrupt(Ide *ide);
/* Ends the command with an interrupt. `error` is 0 for success. */
void ide_finish(Ide *ide, uint8_t error);
/* Carries out one of the commands above, but for those that identify, or aborts an unknown one. */
void ide_common_command(Ide *ide);

/* Starts the answer to an IDENTIFY command in the buffer, with what every drive says. */
void ide_identify(Ide *ide, uint16_t configuration, const char *model);
void ide_set_word(Ide *ide, unsigned word, uint16_t value);
