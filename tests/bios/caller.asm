; A boot sector that calls whatever the test puts in its mailbox. rig.c has the same layout.
        org     0x7C00

REGISTERS       equ 0x600               ; as PUSHAD leaves them, then GS, FS, ES, DS and the flags
REGISTERS_END   equ REGISTERS + 42
TARGET          equ REGISTERS + 44
STATE           equ REGISTERS + 48
SAVED_ESP       equ REGISTERS + 12
STACK_TOP       equ 0x7000
IDLE            equ 1

        cli
        xor     ax, ax
        mov     ss, ax
        mov     [cs:REGISTERS + 20], dx ; the boot drive
idle:   mov     esp, STACK_TOP
        mov     byte [cs:STATE], IDLE
        sti
.wait:  cmp     byte [cs:STATE], IDLE
        je      .wait

        cli
        mov     sp, REGISTERS
        popad
        pop     gs
        pop     fs
        pop     es
        pop     ds
        mov     esp, [cs:SAVED_ESP]
        push    word [cs:REGISTERS_END - 2]
        popf
        pushf
        cli
        call    far [cs:TARGET]

        pushf
        cli
        pop     word [cs:REGISTERS_END - 2]
        mov     [cs:esp_after], esp
        mov     sp, REGISTERS_END - 2
        push    ds
        push    es
        push    fs
        push    gs
        pushad
        mov     eax, [cs:esp_after]
        mov     [cs:SAVED_ESP], eax
        jmp     idle

esp_after:
        dd      0

        times 510 - ($ - $$) db 0
        dw      0xAA55
