/*
 * VBE 2.0's protected-mode interface (function 0Ah). A program copies all of this into a 32-bit
 * segment and calls it there, so it uses no absolute address. It keeps every register.
 */
#include "vga_bios/registers.inc"

        .set    VBE_INDEX, 0x1CE
        .set    VBE_DATA, 0x1CF
        .set    VBE_DEPTH, 3
        .set    VBE_ENABLE, 4
        .set    VBE_VIRTUAL_WIDTH, 6
        .set    VBE_X_OFFSET, 8
        .set    VBE_Y_OFFSET, 9
        .set    CRTC_START_HIGH, 0x0C
        .set    CRTC_START_LOW, 0x0D
        .set    CRTC_EXTENDED_START, 0x33
        .set    DURING_RETRACE, 0x80

        .intel_syntax noprefix
        .code32
        .text
        .globl  vbe_protected_start, vbe_protected_end
vbe_protected_start:
        .word   set_window - vbe_protected_start
        .word   set_display_start - vbe_protected_start
        .word   set_palette - vbe_protected_start
        .word   ports - vbe_protected_start

/* Those that the caller must let us use. No memory follows them. */
ports:  .word   VBE_INDEX, VBE_DATA, VBE_DATA + 1, DAC_WRITE_INDEX, DAC_DATA, BANKS_HIGH, MISC_READ
        .word   BANKS_LOW, CRTC_COLOUR, CRTC_COLOUR + 1, STATUS_COLOUR, STATUS_MONO, 0xFFFF
        .word   0xFFFF

/* BX = 0 for window A, the only one. DX = the bank. */
set_window:
        test    bx, bx
        jnz     1f
        push    eax
        push    edx
        SELECT_BANK
        pop     edx
        pop     eax
1:      ret

/* DX:CX = the address as a CRTC counts it: in doublewords, or in bytes if the mode is planar. */
set_display_start:
        pushad
        shl     edx, 16
        mov     dx, cx
        mov     esi, edx
        mov     al, VBE_ENABLE
        call    read_vbe
        test    al, 1
        jz      1f
        call    start_in_vbe_registers
        jmp     2f
1:      call    start_in_crtc
2:      test    bl, DURING_RETRACE
        jz      3f
        call    await_retrace
3:      popad
        ret

start_in_crtc:
        mov     ecx, esi
        mov     dx, CRTC_COLOUR
        mov     al, CRTC_START_LOW
        mov     ah, cl
        out     dx, ax
        mov     al, CRTC_START_HIGH
        mov     ah, ch
        out     dx, ax
        shr     ecx, 16
        mov     al, CRTC_EXTENDED_START
        mov     ah, cl
        out     dx, ax
        xor     ecx, ecx
        mov     al, VBE_X_OFFSET
        jmp     write_vbe

/* These registers want a pixel's column and line. */
start_in_vbe_registers:
        mov     al, VBE_VIRTUAL_WIDTH
        call    read_vbe
        mov     edi, eax
        mov     al, VBE_DEPTH
        call    read_vbe
        lea     ecx, [eax + 7]
        shr     ecx, 3                  /* the bytes of a pixel */
        cmp     al, 4
        lea     eax, [8 * esi]
        je      1f
        lea     eax, [4 * esi]
        xor     edx, edx
        div     ecx
1:      xor     edx, edx
        div     edi
        push    eax
        mov     ecx, edx
        mov     al, VBE_X_OFFSET
        call    write_vbe
        pop     ecx
        mov     al, VBE_Y_OFFSET
        jmp     write_vbe

/* CX colours from DX on, at ES:EDI as blue, green, red and a spare byte. */
set_palette:
        pushad
        movzx   ecx, cx
        jecxz   3f
        test    bl, DURING_RETRACE
        jz      1f
        push    edx
        call    await_retrace
        pop     edx
1:      mov     al, dl
        mov     dx, DAC_WRITE_INDEX
        out     dx, al
        mov     dx, DAC_DATA
2:      mov     al, es:[edi + 2]
        out     dx, al
        mov     al, es:[edi + 1]
        out     dx, al
        mov     al, es:[edi]
        out     dx, al
        add     edi, 4
        loop    2b
3:      popad
        ret

await_retrace:
        AWAIT_RETRACE
        ret

/* EAX = register AL. */
read_vbe:
        call    select_vbe
        in      ax, dx
        ret

/* Register AL = CX. */
write_vbe:
        call    select_vbe
        mov     eax, ecx
        out     dx, ax
        ret

select_vbe:
        movzx   eax, al
        mov     dx, VBE_INDEX
        out     dx, ax
        mov     dx, VBE_DATA
        ret
vbe_protected_end:
