; A BIOS image that plays through Roland's MPU-401 in intelligent mode, from its interrupt. A flute
; plays A4 for a second, rests for a second, and plays E5. The CPU halts when the track has ended.

        cpu 386

MPU_DATA        equ 330h
MPU_COMMAND     equ 331h
ALL_END         equ 0FCh

%macro put 2
        mov dx, %1
        mov al, %2
        out dx, al
%endmacro

%macro command 1
        put MPU_COMMAND, %1
        mov dx, MPU_DATA
        in al, dx
%endmacro

; Each event has its length, its delay in ticks of 5 ms, and its bytes.
track:  db 3, 0, 0C0h, 73
        db 4, 20, 90h, 69, 127
        db 3, 200, 69, 0
        db 3, 200, 76, 127
        db 3, 200, 76, 0
        db 2, 1, ALL_END

start:  xor ax, ax
        mov ds, ax
        mov ss, ax
        mov sp, 8000h
        mov word [71h * 4], request
        mov [71h * 4 + 2], cs
        put 20h, 11h
        put 21h, 8
        put 21h, 4
        put 21h, 3                      ; automatic end of interrupt
        put 21h, 0FBh
        put 0A0h, 11h
        put 0A1h, 70h
        put 0A1h, 2
        put 0A1h, 3
        put 0A1h, 0FDh                  ; IRQ 9

        mov si, track
        command 0ECh
        put MPU_DATA, 1
        command 0B8h
        command 0Ah
        sti
.idle:  hlt
        jmp .idle

request:
        mov dx, MPU_DATA
        in al, dx
        cmp al, ALL_END
        je .end
        cs lodsb
        movzx cx, al
        cs rep outsb
        iret
.end:   hlt

        times 0FFF0h - ($ - $$) db 0
        jmp 0F000h:start
        times 10000h - ($ - $$) db 0
