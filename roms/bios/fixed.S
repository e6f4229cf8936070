/* The entry points and tables whose addresses IBM fixed. Programs jump to them, and read them. */
#include "bios/bios.inc"

        .section .fixed, "ax"

.macro  AT address, name
        .org    \address - 0xE000
        PUBLIC  \name
.endm

/* Programs look for the letters IBM at E00E. */
        AT      0xE000, notice
        .ascii  "z486xl, as an IBM AT"

        AT      0xE05B, post_entry
        jmp     start
        AT      0xE2C3, int02_entry
        iret
        AT      0xE3FE, int13_entry
        jmp     int13
        AT      0xE6F2, int19_entry
        jmp     int19

/* What INT 15h function C0h points to. */
        AT      0xE6F5, configuration_table
        .word   8
        .byte   0xFC, 0x00, 0x01        /* an AT, its submodel, the BIOS's revision */
        .byte   0x70                    /* two PICs, a clock, and INT 9 calls INT 15h function 4Fh */
        .byte   0x40                    /* INT 16h has function 9 */
        .byte   0, 0, 0

        AT      0xE729, baud_divisors
        .word   1047, 768, 384, 192, 96, 48, 24, 12
        AT      0xE739, int14_entry
        jmp     int14
        AT      0xE82E, int16_entry
        jmp     int16
        AT      0xE987, int09_entry
        jmp     int09
        AT      0xEC59, int40_entry
        jmp     int40
        AT      0xEF57, int0e_entry
        jmp     int0e

/* A FloppyTable, for 1.44 MB. */
        AT      0xEFC7, default_floppy_table
        .byte   0xAF, 0x02, 37, 2, 18, 0x1B, 0xFF, 0x6C, 0xF6, 15, 8

        AT      0xEFD2, int17_entry
        jmp     int17

/* A video BIOS takes INT 10h over, and moves this vector to INT 42h. */
        AT      0xF065, int10_entry
        iret

/* INT 1Dh: the 6845's registers for 40x25, 80x25, graphics and monochrome. */
        AT      0xF0A4, video_parameters
        .byte   0x38, 0x28, 0x2D, 0x0A, 0x1F, 0x06, 0x19, 0x1C, 0x02, 0x07, 0x06, 0x07, 0, 0, 0, 0
        .byte   0x71, 0x50, 0x5A, 0x0A, 0x1F, 0x06, 0x19, 0x1C, 0x02, 0x07, 0x06, 0x07, 0, 0, 0, 0
        .byte   0x38, 0x28, 0x2D, 0x0A, 0x7F, 0x06, 0x64, 0x70, 0x02, 0x01, 0x06, 0x07, 0, 0, 0, 0
        .byte   0x61, 0x50, 0x52, 0x0F, 0x19, 0x06, 0x19, 0x19, 0x02, 0x0D, 0x0B, 0x0C, 0, 0, 0, 0
        .word   0x0800, 0x1000, 0x4000, 0x4000                  /* bytes in a page */
        .byte   40, 40, 80, 80, 40, 40, 80, 80                  /* each mode's columns */
        .byte   0x2C, 0x28, 0x2D, 0x29, 0x2A, 0x2E, 0x1E, 0x29  /* and its value for port 3D8 */

        AT      0xF841, int12_entry
        jmp     int12
        AT      0xF84D, int11_entry
        jmp     int11
        AT      0xF859, int15_entry
        jmp     int15

        AT      0xFA6E, font_8x8
#include "font_8x8_low.inc"

        AT      0xFE6E, int1a_entry
        jmp     int1a
        AT      0xFEA5, int08_entry
        jmp     int08

/* The offsets that POST gives vectors 08h to 1Fh, and 70h to 77h. */
        AT      0xFEF3, initial_vectors
        .word   int08_entry, int09_entry, stray_irq, stray_irq
        .word   stray_irq, stray_irq, int0e_entry, stray_irq
        .word   int10_entry, int11_entry, int12_entry, int13_entry
        .word   int14_entry, int15_entry, int16_entry, int17_entry
        .word   int18, int19_entry, int1a_entry, ignore_interrupt
        .word   ignore_interrupt, video_parameters, default_floppy_table, 0
        PUBLIC  initial_slave_vectors
        .word   int70, int71, stray_irq, stray_irq, int74, int75, int76, stray_irq

        AT      0xFF53, ignore_interrupt
        iret
        AT      0xFF54, int05_entry
        jmp     int05

        AT      0xFFF0, reset
        jmp     BIOS_SEGMENT:post_entry
        .ascii  "01/01/99"              /* not later: programs take a small year for an old PC */
        AT      0xFFFE, model
        .byte   0xFC
