; A boot sector that calls the BIOS, and writes what it learns to port E9.
        org     0x7C00
STACK_ALLOWED   equ     128

        cli
        xor     ax, ax
        mov     ds, ax
        mov     es, ax
        mov     ss, ax
        mov     sp, 0x7C00
        cld
        mov     di, 0x7000
        mov     cx, 0xC00
        mov     al, 0xA5
        rep stosb

        mov     ax, 0x4F00
        mov     di, answer
        int     0x10
        mov     al, [answer]            ; the V of "VESA"
        out     0xE9, al
        mov     ax, 0x4F01
        mov     cx, 0x101
        int     0x10
        mov     al, [answer]            ; the mode's "linear" and "supported" attributes
        and     al, 0x81
        out     0xE9, al
        mov     di, 0x7000
        mov     cx, 0xC00 - STACK_ALLOWED
        mov     al, 0xA5
        repe scasb
        sete    al                      ; 1 if the stack stayed small
        out     0xE9, al

        mov     ax, 0x4F02
        mov     bx, 0x4101
        int     0x10
        mov     al, ah                  ; 1 if a linear mode is refused
        out     0xE9, al

        mov     ax, 0x4F09              ; set entry 7, and read it from the DAC
        xor     bl, bl
        mov     cx, 1
        mov     dx, 7
        mov     di, colour
        int     0x10
        mov     dx, 0x3C7
        mov     al, 7
        out     dx, al
        mov     dx, 0x3C9
%rep 3
        in      al, dx
        out     0xE9, al
%endrep
        mov     ax, 0x4F09              ; get it back
        mov     bl, 1
        mov     dx, 7
        mov     di, answer
        int     0x10
        mov     al, [answer]            ; blue
        out     0xE9, al

        mov     ax, 0x0201              ; read this sector again
        mov     ebx, 0x5A000000 + answer
        mov     cx, 1
        mov     dx, 0x80
        stc
        int     0x13
        setc    al                      ; 0 for success
        out     0xE9, al
        shr     ebx, 24
        mov     al, bl
        out     0xE9, al
        mov     ax, 0x0201
        mov     dl, 0x83                ; no such disk
        clc
        int     0x13
        setc    al
        out     0xE9, al

        mov     ax, 0x8400              ; the joystick's buttons
        xor     dx, dx
        int     0x15
        adc     al, 0
        out     0xE9, al
        mov     ah, 0x84                ; its axes
        inc     dx
        int     0x15
        cmp     bx, ax
        setb    al                      ; 1 if it is further right than back
        out     0xE9, al
        or      cx, dx
        setz    al                      ; 1 if there is no second stick
        out     0xE9, al
        hlt

colour: db      0x0B, 0x09, 0x2E, 0     ; blue, green, red

        times 510 - ($ - $$) db 0
        dw      0xAA55
answer:
