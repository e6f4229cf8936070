/* INT 15h functions 87h and 89h. Both take a descriptor table at ES:SI, with room for the BIOS. */
#include "bios/bios.inc"

#define GDT_SELF 0x08
#define CR0_PE   0x01
#define ZERO     0x0040

/* Fills in a 64 KiB segment in the first megabyte. Destroys EAX, which has its base. */
.macro  DESCRIBE selector, access
        mov     word ptr es:[si + \selector], 0xFFFF
        or      eax, \access << 24
        mov     es:[si + \selector + 2], eax
        mov     word ptr es:[si + \selector + 6], 0
.endm

/* Copies CX words from the segment that descriptor 10h describes to that of 18h. */
        PUBLIC  block_move
        cli
        cld
        push    ds
        push    es
        push    eax
        push    cx
        push    dx
        push    si
        push    di
        in      al, SYSTEM_PORT_A
        mov     dl, al
        OUTB    SYSTEM_PORT_A, A20_ENABLED

        xor     eax, eax
        mov     ax, es
        shl     eax, 4
        push    edi
        movzx   edi, si
        add     eax, edi
        pop     edi
        DESCRIBE GDT_SELF, 0x93
        lgdt    es:[si + GDT_SELF]

        mov     eax, cr0
        or      al, CR0_PE
        mov     cr0, eax
        mov     si, 0x10
        mov     ds, si
        mov     di, 0x18
        mov     es, di
        xor     si, si
        xor     di, di
        shr     cx, 1
        rep movsd
        adc     cx, cx
        rep movsw
        mov     si, GDT_SELF            /* real mode keeps the limits that it finds */
        mov     ds, si
        mov     es, si
        and     al, ~CR0_PE
        mov     cr0, eax

        and     dl, A20_ENABLED
        OUTB    SYSTEM_PORT_A, dl
        pop     di
        pop     si
        pop     dx
        pop     cx
        pop     eax
        pop     es
        pop     ds
        mov     ah, 0
        push    bp
        mov     bp, sp
        or      word ptr [bp + 6], ZERO
        pop     bp
        jmp     return_success

/*
 * The table has the GDT, the IDT, and the caller's DS, ES, SS and CS, from descriptor 08h on. It
 * returns with interrupts off and masked, at the vectors in BH and BL.
 */
        PUBLIC  enter_protected_mode
        cli
        push    eax
        OUTB    SYSTEM_PORT_A, A20_ENABLED
        INIT_PICS
        mov     eax, BIOS_SEGMENT << 4
        DESCRIBE 0x38, 0x9B
        lgdt    es:[si + GDT_SELF]
        lidt    es:[si + 0x10]
        mov     eax, cr0
        or      al, CR0_PE
        mov     cr0, eax
        pop     eax
        jmp     0x38:1f
1:      mov     ax, 0x18
        mov     ds, ax
        mov     ax, 0x20
        mov     es, ax
        mov     ax, 0x28
        mov     ss, ax
        pop     ax                      /* the caller's IP */
        add     sp, 4
        push    0x30
        push    ax
        xor     ax, ax
        retf
