/* For the system BIOS's .S files. offsets.c gives them the fields of the BIOS data area. */
#include "bios/pc.h"
#include "common/entry.inc"

#define BDA 0x40

.macro  PUBLIC name
        .globl  \name
\name:
.endm

/* Pushes DS, and points it at the BIOS data area. */
.macro  ENTER_BDA
        push    ds
        push    BDA
        pop     ds
.endm

/* These destroy AL. */
.macro  OUTB port, value
        mov     al, \value
        out     \port, al
.endm

.macro  CMOS_READ index
        OUTB    CMOS_INDEX, \index
        in      al, CMOS_DATA
.endm

.macro  CMOS_WRITE index, value
        OUTB    CMOS_INDEX, \index
        OUTB    CMOS_DATA, \value
.endm

.macro  EOI_MASTER
        OUTB    PIC1_COMMAND, PIC_EOI
.endm

.macro  EOI_BOTH
        OUTB    PIC2_COMMAND, PIC_EOI
        out     PIC1_COMMAND, al
.endm

#define ICW1_WITH_ICW4 0x11
#define ICW4_8086      0x01

/* Takes the master's first vector in BH and the slave's in BL. Masks every input. */
.macro  INIT_PICS
        OUTB    PIC1_COMMAND, ICW1_WITH_ICW4
        out     PIC2_COMMAND, al
        OUTB    PIC1_DATA, bh
        OUTB    PIC2_DATA, bl
        OUTB    PIC1_DATA, 0x04         /* the slave is on input 2 */
        OUTB    PIC2_DATA, 2
        OUTB    PIC1_DATA, ICW4_8086
        out     PIC2_DATA, al
        OUTB    PIC1_DATA, 0xFF
        out     PIC2_DATA, al
.endm

        .text
