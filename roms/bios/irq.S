/* The hardware interrupts, except the timer's and the clock's, which are in clock.S. */
#include "bios/bios.inc"

#define X87_CLEAR_BUSY 0xF0
#define PACKET_START   0x08             /* always set in the first byte from a mouse */

/* Tells an operating system that a device is ready. */
.macro  INTERRUPT_COMPLETE device
        mov     ax, 0x9100 + \device
        int     0x15
.endm

/* A program that has read the scan code and then passes the interrupt on leaves it in the port. */
        PUBLIC  int09
        push    ax
        in      al, KBC_DATA
        mov     ah, 0x4F
        stc
        int     0x15
        jnc     1f
        CALL_SERVICE keyboard_interrupt
        pop     ax
        iret
1:      cli
        EOI_MASTER
        OUTB    KBC_COMMAND, KBC_ENABLE_KEYBOARD
        pop     ax
        iret

        PUBLIC  int0e
        push    ax
        ENTER_BDA
        or      byte ptr [bda_floppy_calibration], FLOPPY_INTERRUPTED
        pop     ds
        EOI_MASTER
        INTERRUPT_COMPLETE 1
        pop     ax
        iret

/* IRQ 9 has the pin that IRQ 2 had on a PC. That interrupt's handler ends it at the master. */
        PUBLIC  int71
        push    ax
        OUTB    PIC2_COMMAND, PIC_EOI
        pop     ax
        int     0x0A
        iret

/* Gathers a packet, and calls the program's handler with its status, X, Y and 0 on the stack. */
        PUBLIC  int74
        pusha
        push    es
        ENTER_BDA
        in      al, KBC_STATUS
        not     al
        test    al, KBC_OUTPUT_FULL | KBC_FROM_MOUSE
        jnz     9f
        in      al, KBC_DATA
        movzx   bx, byte ptr [own_mouse_received]
        test    bx, bx
        jnz     1f
        test    al, PACKET_START
        jz      9f
1:      cmp     bl, 3
        jae     2f
        mov     [own_mouse_packet + bx], al
2:      inc     bx
        mov     [own_mouse_received], bl
        cmp     bl, [own_mouse_packet_bytes]
        jb      9f
        mov     byte ptr [own_mouse_received], 0
        cmp     dword ptr [own_mouse_handler], 0
        je      9f
        mov     ah, 0
.irp    i, 0, 1, 2
        mov     al, [own_mouse_packet + \i]
        push    ax
.endr
        push    0
        sti
        lcall   [own_mouse_handler]
        cli
        add     sp, 8
9:      EOI_BOTH
        pop     ds
        pop     es
        popa
        iret

/* The x87's errors reach programs as an NMI, as they did on a PC. */
        PUBLIC  int75
        push    ax
        OUTB    X87_CLEAR_BUSY, 0
        EOI_BOTH
        pop     ax
        int     0x02
        iret

        PUBLIC  int76
        push    ax
        ENTER_BDA
        mov     byte ptr [bda_disk_interrupted], 0xFF
        pop     ds
        EOI_BOTH
        INTERRUPT_COMPLETE 0
        pop     ax
        iret

/*
 * An interrupt that has no handler. An AT also masks it, which would silence a sound card whose
 * driver passes its interrupt on. Without one in service, a program made the call.
 */
        PUBLIC  stray_irq
        push    ax
        ENTER_BDA
        OUTB    PIC1_COMMAND, PIC_READ_ISR
        in      al, PIC1_COMMAND
        mov     ah, al
        OUTB    PIC1_COMMAND, PIC_READ_IRR
        mov     byte ptr [bda_stray_irq], 0xFF
        test    ah, ah
        jz      2f
        mov     [bda_stray_irq], ah
        and     ah, 0x07                /* is the cascade the most urgent? */
        cmp     ah, 0x04
        jne     1f
        OUTB    PIC2_COMMAND, PIC_EOI
1:      EOI_MASTER
2:      pop     ds
        pop     ax
        iret
