; A ROM that fills three sectors, each in another block of a dynamic VHD, with the letter W. For
; each write that the drive calls done it sends a byte to port E9, and it halts at the first error.

SECTOR_COUNT    equ 1F2h
STATUS          equ 1F7h
WRITE_SECTORS   equ 30h
FAILED          equ 01h
BUSY            equ 80h

        cpu 386
        org 0

start:  mov bl, 10h                     ; the sector's number, over 256
.next:  mov dx, SECTOR_COUNT
%macro put 1
        mov al, %1
        out dx, al
        inc dx
%endmacro
        put 1
        put 0
        put bl
        put 0
        put 0E0h
        put WRITE_SECTORS
        mov dx, STATUS
.ready: in al, dx
        test al, BUSY
        jnz .ready
        mov dx, 1F0h
        mov ax, "WW"
        mov cx, 256
.word:  out dx, ax
        loop .word
        mov dx, STATUS
.done:  in al, dx
        test al, BUSY
        jnz .done
        test al, FAILED
        jnz .stop
        out 0E9h, al
        add bl, 10h
        cmp bl, 40h
        jne .next
.stop:  hlt

        times 0FFF0h - ($ - $$) db 0
        jmp 0F000h:start
        times 10000h - ($ - $$) db 0
