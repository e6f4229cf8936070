; The master boot record: starts the active partition, with DL as the drive and DS:SI at its entry.

%include "bios.inc"

HOME            equ 600h
CODE_BYTES      equ 440
TABLE           equ HOME + 446
ENTRY_BYTES     equ 16
ENTRY_START     equ 8
ACTIVE          equ 80h

        cpu 386
        org HOME

        cli
        xor ax, ax
        mov ds, ax
        mov es, ax
        mov ss, ax
        mov sp, LOAD_ADDRESS
        sti
        cld
        mov si, sp
        mov di, HOME
        mov cx, SECTOR_BYTES
        rep movsb
        jmp 0:search

search: mov si, TABLE
        mov cx, 4
.entry: test byte [si], ACTIVE
        jnz load
        add si, ENTRY_BYTES
        loop .entry
refuse: mov si, no_system
        jmp stop

load:   mov eax, [si + ENTRY_START]
        mov bx, LOAD_ADDRESS
        call read_sector
        cmp word [bx + SECTOR_BYTES - 2], 0AA55h
        jne refuse
        jmp bx

        bios_routines

no_system:      db "No partition to start", 0

        times CODE_BYTES - ($ - $$) db 0
