; SBIRQ 5, SBIRQ 7 or SBIRQ 10: moves the Sound Blaster 16 at port 220 to that interrupt, through
; register 80 of its mixer (Creative's Hardware Programming Guide).

ARGUMENT        equ 5Dh                 ; the first, as DOS has parsed it into a file name
MIXER_INDEX     equ 224h
INTERRUPT_SETUP equ 80h

        cpu 386
        org 100h

        mov bx, [ARGUMENT]
        mov ah, 2
        cmp bx, "5 "
        je select
        mov ah, 4
        cmp bx, "7 "
        je select
        mov ah, 8
        cmp bx, "10"
        je select
        mov dx, usage
        mov ah, 9
        int 21h
        mov ax, 4C01h
        int 21h

select: mov dx, MIXER_INDEX
        mov al, INTERRUPT_SETUP
        out dx, al
        inc dx
        mov al, ah
        out dx, al
        ret

usage:  db "Usage: SBIRQ 5, 7 or 10", 13, 10, "$"
