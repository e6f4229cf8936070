; A boot sector that asks the video BIOS for mode MODE, and lights the last pixel of the screen.
; Define WIDTH and HEIGHT, and for a VESA mode (100h and above) PIXEL_BYTES too.
        org     0x7C00
        xor     ax, ax
        mov     ds, ax
%if MODE < 0x100
        mov     ax, MODE
        int     0x10
        mov     ax, 0x0C0F              ; write a pixel, in white
        xor     bx, bx
        mov     cx, WIDTH - 1
        mov     dx, HEIGHT - 1
        int     0x10
%else
        mov     ax, 0x4F02              ; set the mode
        mov     bx, MODE
        int     0x10
        mov     ax, 0x4F01              ; how long is a row?
        mov     cx, MODE
        push    ds
        pop     es
        mov     di, mode_info
        int     0x10
        mov     ax, HEIGHT - 1
        mul     word [mode_info + 16]
        add     ax, (WIDTH - 1) * PIXEL_BYTES
        adc     dx, 0
        push    ax
        mov     ax, 0x4F05              ; move the window to bank DX
        xor     bx, bx
        int     0x10
        pop     di
        push    0xA000
        pop     es
        mov     al, 0xFF - 0xF0 * (PIXEL_BYTES = 1)
        mov     cx, PIXEL_BYTES
        cld
        rep stosb
%endif
rest:   hlt
        jmp     rest

        times 510 - ($ - $$) db 0
        dw      0xAA55
mode_info:
