/* INT 5 sends the screen's text to INT 17h, which a program may have taken over. */
#include "bios/bios.inc"

#define BUSY           0x01
#define FAILED         0xFF
#define PRINTER_ERRORS 0x29             /* out of paper, I/O error, timeout */

        PUBLIC  int05
        pusha
        ENTER_BDA
        cmp     byte ptr [bda_print_screen_status], BUSY
        je      9f
        mov     byte ptr [bda_print_screen_status], BUSY
        sti
        mov     ah, 0x0F                /* BH gets the page, and AH its columns */
        int     0x10
        mov     bl, ah
        mov     ah, 0x03
        int     0x10
        push    dx                      /* the cursor */

        xor     dx, dx
        call    new_line
        jnz     8f
1:      mov     ah, 0x02
        int     0x10
        mov     ah, 0x08
        int     0x10
        test    al, al
        jnz     2f
        mov     al, ' '
2:      call    put
        jnz     8f
        inc     dl
        cmp     dl, bl
        jb      1b
        call    new_line
        jnz     8f
        mov     dl, 0
        inc     dh
        cmp     dh, [bda_video_last_row]
        jbe     1b
        mov     byte ptr [bda_print_screen_status], 0
        jmp     3f
8:      mov     byte ptr [bda_print_screen_status], FAILED
3:      pop     dx
        mov     ah, 0x02
        int     0x10
9:      pop     ds
        popa
        iret

/* These clear the zero flag if the printer fails. */
new_line:
        mov     al, '\r'
        call    put
        mov     al, '\n'
        jz      put
        ret

put:    push    dx
        xor     dx, dx
        mov     ah, 0
        int     0x17
        pop     dx
        test    ah, PRINTER_ERRORS
        ret
