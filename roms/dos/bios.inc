; What both boot records need of the BIOS.

LOAD_ADDRESS    equ 7C00h
SECTOR_BYTES    equ 512

%macro bios_routines 0
; Reads sector EAX of drive DL to ES:BX, and keeps every register. Sectors are read by number, so
; the disk's geometry does not matter. DS must equal SS.
read_sector:
        pushad
        push dword 0
        push eax
        push es
        push bx
        push word 1                     ; sectors
        push word 16                    ; the size of this packet
        mov si, sp
        mov ah, 42h
        int 13h
        mov si, unreadable
        jc stop
        add sp, 16
        popad
        ret

; Shows the text at SI for good.
stop:   lodsb
        test al, al
        jz .rest
        mov ah, 0Eh
        mov bx, 7
        int 10h
        jmp stop
.rest:  hlt
        jmp .rest

unreadable:     db "Cannot read the disk", 0
%endmacro
