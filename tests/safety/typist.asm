; A ROM that writes to the hard disk when a key goes down: the sector whose number is the key's scan
; code is filled with the count of writes so far. So `a` writes sector 30, and `s` sector 31.

KEY_DATA        equ 60h
KEY_STATUS      equ 64h
DATA            equ 1F0h
SECTOR_COUNT    equ 1F2h
STATUS          equ 1F7h
WRITE_SECTORS   equ 30h
BUSY            equ 80h

%macro put 1
        mov al, %1
        out dx, al
        inc dx
%endmacro

%macro await_drive 0
        mov dx, STATUS
%%busy: in al, dx
        test al, BUSY
        jnz %%busy
%endmacro

        cpu 386
        org 0

start:  mov al, 60h                     ; translate to scan code set 1, with no interrupts
        out KEY_STATUS, al
        mov al, 40h
        out KEY_DATA, al
        mov bh, 0
.key:   in al, KEY_STATUS
        test al, 1
        jz .key
        in al, KEY_DATA
        test al, 80h
        jnz .key
        mov bl, al
        inc bh

        mov dx, SECTOR_COUNT
        put 1
        put bl
        put 0
        put 0
        put 0E0h
        put WRITE_SECTORS
        await_drive
        mov dx, DATA
        mov al, bh
        mov ah, bh
        mov cx, 256
.word:  out dx, ax
        loop .word
        await_drive
        jmp .key

        times 0FFF0h - ($ - $$) db 0
        jmp 0F000h:start
        times 10000h - ($ - $$) db 0
