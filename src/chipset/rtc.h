/*
 * The MC146818 clock and its 128 bytes of CMOS memory. Ports 70-71.
 *
 * Follows Motorola's data sheet, less daylight saving and the square wave. The memory starts as
 * the board fills it (z486-ide.c, rtc.v), with the floppy drive and boot order added. The time is
 * brought up to date when the guest looks, so there are events only for enabled interrupts.
 */
#pragma once

#include "base/line.h"
#include "base/scheduler.h"

enum { RTC_BYTES = 128, RTC_BOOT_DEVICES = 3 };
enum { RTC_BOOT_FLOPPY = 1, RTC_BOOT_DISK, RTC_BOOT_CD };

/* The board always starts at 2024-01-01 00:00:00. */
#define RTC_BOARD_START INT64_C(1704067200)

typedef struct RtcConfig {
    int64_t start_time; /* what the clock shows at power-on, in seconds since 1970 */
    uint32_t ram_bytes;
    uint8_t floppy_type;      /* floppy_cmos_type(), or 0 without a drive */
    uint8_t disk_translation; /* disk_geometry().translation */
    bool has_disk;
    uint8_t boot_order[RTC_BOOT_DEVICES]; /* any zeros come last */
} RtcConfig;

typedef struct Rtc {
    uint8_t bytes[RTC_BYTES];
    uint8_t index;
    Clock divider_start; /* updates come whole seconds after this */
    Clock caught_up;     /* the time and the flags are those of this clock */
    Scheduler *scheduler;
    Event interrupt;
    Line irq;
} Rtc;

void rtc_init(Rtc *rtc, Scheduler *scheduler, Line irq, const RtcConfig *config);
/* Turns the interrupts off. The time and the memory stay. */
void rtc_reset(Rtc *rtc);
void rtc_serialize(Rtc *rtc, State *state);

uint8_t rtc_read(Rtc *rtc, uint16_t port);
void rtc_write(Rtc *rtc, uint16_t port, uint8_t value);
