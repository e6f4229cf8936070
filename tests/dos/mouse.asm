; Waits for the left button, then prints how far the mouse driver says that the mouse has moved.
        org     0x100
        mov     ah, 9
        mov     dx, ready
        int     0x21
poll:   mov     ax, 3                   ; buttons in BX
        int     0x33
        test    bl, 1
        jz      poll
        mov     ax, 0x0B                ; motion in CX and DX
        int     0x33
        add     [right], cl
        add     [down], dl
        mov     ah, 9
        mov     dx, report
        int     0x21
        ret

ready:  db      "Move the mouse", 13, 10, "$"
report: db      "Moved "
right:  db      "0 right and "
down:   db      "0 down", 13, 10, "$"
