; The ROM that runs in sample.state. It leaves a mark in each block, and waits. After a key it reads
; the marks back, and writes them to port E9.

        cpu 486
        org 0

VOODOO          equ 0E0000000h
FBZ_MODE        equ VOODOO + 110h
CLIP_X          equ VOODOO + 118h
CLIP_Y          equ VOODOO + 11Ch
FASTFILL        equ VOODOO + 124h
COLOR1          equ VOODOO + 148h
LFB             equ VOODOO + 400000h
HIGH_RAM        equ 0E00000h
TIMER_VECTOR    equ 50h
SCRATCH         equ 600h

%macro put 2-*
        mov dx, %1
%rep %0 - 1
%rotate 1
        mov al, %1
        out dx, al
%endrep
%endmacro

%macro tell_port 1
        mov dx, %1
        in al, dx
        out 0E9h, al
%endmacro

%macro tell 2
        mov eax, %1
%rep %2
        out 0E9h, al
        shr eax, 8
%endrep
%endmacro

%macro poke 2
        mov dword [fs:dword %1], %2
%endmacro

start:  xor ax, ax
        mov ds, ax
        mov ss, ax
        mov sp, 7000h
        lgdt [cs:table]                 ; FS keeps a limit of 4 GiB
        mov eax, cr0
        inc ax
        mov cr0, eax
        mov bx, 8
        mov fs, bx
        dec ax
        mov cr0, eax

        mov ebp, 11223344h
        poke HIGH_RAM, 55667788h
        fninit
        fldpi
        put 70h, 40h
        put 71h, 0C5h
        put 83h, 0D1h                   ; a DMA page
        put 3C8h, 7                     ; a VGA colour
        put 3C9h, 1, 2, 3
        put 224h, 36h                   ; the CD's volume
        put 225h, 0A8h
        call select_sector
        put 1F7h, 30h
        call await_sector
        mov ax, 0D15Ch
.write: out dx, ax
        loop .write

        mov dx, 0CF8h                   ; the Voodoo answers in memory
        mov eax, 80002804h
        out dx, eax
        put 0CFCh, 2
        poke FBZ_MODE, 200h
        poke CLIP_X, 8
        poke CLIP_Y, 1
        poke COLOR1, 0FF0000h
        poke FASTFILL, 0
        poke COLOR1, 0000FFh

        mov dword [TIMER_VECTOR * 4], 0F000h << 16 | (tick - $$)
        put 20h, 11h
        put 21h, TIMER_VECTOR, 4, 1, 0FEh
        put 43h, 34h
        put 40h, 0A9h, 04h              ; a tick each millisecond
        put 64h, 60h
        put 60h, 44h
        sti
.idle:  in al, 64h
        test al, 1
        jz .idle

        tell_port 60h
        tell ebp, 4
        tell [fs:dword HIGH_RAM], 4
        fstp tword [SCRATCH]
        tell [SCRATCH], 4               ; the last bits of pi
        tell_port 71h
        tell_port 83h
        put 3C7h, 7
%rep 3
        tell_port 3C9h
%endrep
        tell_port 225h
        call select_sector
        put 1F7h, 20h
        call await_sector
        in eax, dx
        tell eax, 2
        tell [fs:dword LFB], 2
        poke FASTFILL, 0
        tell [fs:dword LFB], 2
        hlt
        tell_port 21h
        cli
        hlt

tick:   push ax
        mov al, 20h
        out 20h, al
        pop ax
        iret

select_sector:
        put 1F2h, 1
        put 1F3h, 9
        put 1F4h, 0
        put 1F5h, 0
        put 1F6h, 0E0h
        ret

await_sector:
        in al, dx
        and al, 88h
        cmp al, 08h
        jne await_sector
        mov dx, 1F0h
        mov cx, 256
        ret

table:  dw 15
        dd 0F0000h + table
        dw 0
        dq 008F92000000FFFFh

        times 0FFF0h - ($ - $$) db 0
        jmp 0F000h:start
        times 10000h - ($ - $$) db 0
