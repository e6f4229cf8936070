/*
 * The system BIOS of the z486 XL: the services of an IBM AT and PS/2, EDD 1.1, El Torito 1.0 and
 * PCI BIOS 2.1. fixed.S shows where each begins.
 *
 * Every service runs on its caller's stack, so any may be interrupted and entered again. C needs
 * 46 bytes of it before its first local variable. The services for which the board's BIOS takes
 * less than that are in assembly.
 */
#pragma once

#include "bios/pc.h"
#include "common/bda.h"
#include "common/io.h"
#include "common/registers.h"

typedef struct PACKED Geometry {
    uint16_t cylinders;
    uint8_t heads, sectors;
} Geometry;

/* What INT 41h points to. A table with the signature also has the drive's untranslated geometry. */
typedef struct PACKED FixedDiskTable {
    uint16_t cylinders;
    uint8_t heads;
    uint8_t signature, physical_sectors;
    uint16_t precompensation;
    uint8_t reserved, control;
    uint16_t physical_cylinders;
    uint8_t physical_heads;
    uint16_t landing_zone;
    uint8_t sectors, checksum;
} FixedDiskTable;

/* El Torito's codes, for what the boot image stands in for. */
enum { MEDIA_NO_EMULATION, MEDIA_1200K, MEDIA_1440K, MEDIA_2880K, MEDIA_HARD_DISK };

typedef struct PACKED BootImage {
    bool active;
    uint8_t media;
    uint32_t start; /* in the CD's sectors */
    uint16_t load_segment, load_sectors;
    Geometry geometry;
} BootImage;

/*
 * What other BIOSes keep in an extended data area at 9FC00. Some programs overwrite that, so ours
 * is at 40:C0, which IBM reserves for the BIOS, and DOS gets all 640 KiB.
 */
typedef struct PACKED OwnData {
    FixedDiskTable disk;
    uint32_t disk_sectors;
    BootImage boot_image;
    FarPointer mouse_handler;
    uint8_t mouse_packet_bytes, mouse_received, mouse_packet[3];
    uint8_t typematic;
    uint8_t boot_attempts;
    bool has_cd_drive;
} OwnData;

enum { OWN_DATA_OFFSET = 0xC0 };
_Static_assert(OWN_DATA_OFFSET + sizeof(OwnData) <= 0xF0, "40:F0 belongs to programs");

extern volatile __seg_fs OwnData own;

INLINE uint8_t cmos_read(uint8_t index)
{
    out8(CMOS_INDEX, index);
    return in8(CMOS_DATA);
}

INLINE void cmos_write(uint8_t index, uint8_t value)
{
    out8(CMOS_INDEX, index);
    out8(CMOS_DATA, value);
}

/* True inside an interrupt's handler, where a HLT might never end. */
INLINE bool irq_is_in_service(void)
{
    out8(PIC1_COMMAND, PIC_READ_ISR);
    uint8_t in_service = in8(PIC1_COMMAND);
    out8(PIC1_COMMAND, PIC_READ_IRR);
    return in_service;
}

/* Most services report in AH and the carry flag. */
INLINE void set_status(Registers *regs, uint8_t status)
{
    regs->ah = status;
    regs->flags = (regs->flags & ~FLAG_CARRY) | (status != 0);
}

/* The same for a success with a result in AH. */
INLINE void succeed_with(Registers *regs, uint8_t ah)
{
    set_status(regs, 0);
    regs->ah = ah;
}

/* Counts changes of the BIOS's clock, so that midnight does not cut it short. */
typedef struct Timeout {
    uint8_t ticks_left, last_tick;
} Timeout;

INLINE Timeout timeout_after(uint8_t ticks)
{
    return (Timeout){ticks, bda.ticks};
}

INLINE bool timed_out(Timeout *timeout)
{
    uint8_t tick = bda.ticks;
    if (tick != timeout->last_tick)
        *timeout = (Timeout){timeout->ticks_left - 1, tick};
    return !timeout->ticks_left;
}

/* Bits of bda.equipment. */
enum {
    HAS_FLOPPY = 0x0001,
    HAS_X87 = 0x0002,
    HAS_MOUSE = 0x0004,
    SECOND_FLOPPY = 0x0040,
    HAS_GAME_PORT = 0x1000,
};

/* The services that assembly calls. */
void post(void);
void boot_first_device(void);
void boot_next_device(void);
void keyboard_interrupt(Registers *regs);
void keyboard_service(Registers *regs);
void floppy_service(Registers *regs);
void disk_service(Registers *regs);
void system_service(Registers *regs);

/* The parts of INT 15h. */
void a20_service(Registers *regs);
void event_wait_service(Registers *regs);
void wait_service(Registers *regs);
void joystick_service(Registers *regs);
void extended_memory_service(Registers *regs);
void memory_map_service(Registers *regs);
void mouse_service(Registers *regs);

bool joystick_is_present(void);
void keyboard_init(void);

/* INT 10h's teletype. */
void print(ROM char *text);
