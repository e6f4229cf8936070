/* The AT's ports and bits that both C and assembly use. */
#pragma once

#define BIOS_SEGMENT 0xF000

#define PIC1_COMMAND 0x20
#define PIC1_DATA    0x21
#define PIC2_COMMAND 0xA0
#define PIC2_DATA    0xA1
#define PIC_EOI      0x20
#define PIC_READ_IRR 0x0A
#define PIC_READ_ISR 0x0B

#define KBC_DATA            0x60
#define KBC_STATUS          0x64
#define KBC_COMMAND         0x64
#define KBC_OUTPUT_FULL     0x01
#define KBC_INPUT_FULL      0x02
#define KBC_SYSTEM_FLAG     0x04 /* set by POST, and cleared by the reset button */
#define KBC_FROM_MOUSE      0x20
#define KBC_ENABLE_KEYBOARD 0xAE

#define SYSTEM_PORT_A 0x92
#define A20_ENABLED   0x02
#define SYSTEM_PORT_B 0x61
#define REFRESH_BIT   0x10

#define CMOS_INDEX 0x70
#define CMOS_DATA  0x71

#define RTC_SECONDS       0x00
#define RTC_ALARM_SECONDS 0x01
#define RTC_MINUTES       0x02
#define RTC_ALARM_MINUTES 0x03
#define RTC_HOURS         0x04
#define RTC_ALARM_HOURS   0x05
#define RTC_DAY           0x07
#define RTC_MONTH         0x08
#define RTC_YEAR          0x09
#define RTC_A             0x0A
#define RTC_B             0x0B
#define RTC_C             0x0C
#define CMOS_SHUTDOWN     0x0F
#define CMOS_CENTURY      0x32

#define RTC_A_1024_HZ  0x26
#define RTC_A_UPDATING 0x80
#define RTC_B_DAYLIGHT 0x01
#define RTC_B_24_HOURS 0x02
#define RTC_B_SET      0x80
/* Enables in register B, and flags in register C. */
#define RTC_ALARM    0x20
#define RTC_PERIODIC 0x40

#define RTC_PERIOD_US 976
#define TICKS_PER_DAY 0x1800B0

/* bda.wait_state */
#define WAIT_ACTIVE  0x01
#define WAIT_ELAPSED 0x80

/* bda.reset_flag */
#define WARM_BOOT 0x1234

#define FLOPPY_OUTPUT      0x3F2
#define FLOPPY_RUN         0x0C /* out of reset, with IRQ and DMA enabled */
#define FLOPPY_INTERRUPTED 0x80 /* in bda.floppy_calibration */

#define BOOT_ADDRESS 0x7C00

/* What INT 15h returns in AH for a function that it lacks. */
#define UNSUPPORTED 0x86
