; A BIOS image that plays a tone in each way that the board can. It posts each scene's number to
; port 80 as the tone starts, what it reads from the card to port E9, and the mixer's interrupt
; status to port 190 at each of the card's interrupts.

        cpu 386

SB              equ 220h
FM              equ 388h
TIMER_DIVISOR   equ 75
SCENE_TICKS     equ 3200                ; 0.2 s
TICKS           equ 500h

%macro put 2
        mov dx, %1
        mov al, %2
        out dx, al
%endmacro

%macro dsp 1-*
  %rep %0
        mov ah, %1
        call dsp_write
    %rotate 1
  %endrep
%endmacro

%macro mixer 2
        put SB + 4, %1
        put SB + 5, %2
%endmacro

%macro fm 2
        put FM + (%1 >> 8) * 2, %1 & 0FFh
        put FM + 1, %2
%endmacro

%macro vector 2
        mov word [%1 * 4], %2
        mov [%1 * 4 + 2], cs
%endmacro

; Both channels loop over %2 units at %1 in this image.
%macro byte_channel 2
        put 0Ah, 5
        put 0Bh, 59h
        put 83h, 0Fh
        put 02h, (%1 - $$) & 0FFh
        put 02h, (%1 - $$) >> 8
        put 03h, %2 - 1
        put 03h, 0
        put 0Ah, 1
%endmacro

%macro word_channel 2
        put 0D6h, 59h
        put 8Bh, 0Eh
        put 0C4h, ((%1 - $$) >> 1) & 0FFh
        put 0C4h, ((%1 - $$) >> 9) | 80h
        put 0C6h, %2 - 1
        put 0C6h, 0
        put 0D4h, 1
%endmacro

%define SINE 0, 38, 71, 92, 100, 92, 71, 38, 0, -38, -71, -92, -100, -92, -71, -38

%macro unsigned_mono 16
  %rep 16
        db 128 + %1
    %rotate 1
  %endrep
%endmacro

%macro signed_left 16
  %rep 16
        dw 256 * %1, 0
    %rotate 1
  %endrep
%endmacro

%macro unsigned_first 16
  %rep 16
        db 128 + %1, 128
    %rotate 1
  %endrep
%endmacro

words:  signed_left SINE
bytes:  unsigned_mono SINE
pairs:  unsigned_first SINE

start:  xor ax, ax
        mov ds, ax
        mov ss, ax
        mov sp, 8000h
        vector 8, timer
        vector 13, card
        vector 15, card
        put 20h, 11h
        put 21h, 8
        put 21h, 4
        put 21h, 1
        put 21h, 5Eh                    ; IRQ 0, 5 and 7
        put 43h, 34h
        put 40h, TIMER_DIVISOR
        put 40h, 0
        sti

        call dsp_reset
        dsp 0E1h
        call dsp_read
        call dsp_read
        call fm_detect
        call scene

        byte_channel bytes, 16
        dsp 40h, 156, 48h, 0F3h, 01h, 1Ch ; 10 kHz in blocks of 500
        put 80h, 1
        call scene
        call dsp_reset
        call scene

        mixer 80h, 4                    ; IRQ 7
        put 21h, 7Eh
        word_channel words, 32
        dsp 41h, 0ACh, 44h, 0B6h, 30h, 39h, 11h ; 44.1 kHz in blocks of 2205 frames
        put 80h, 2
        call scene
        call dsp_reset
        call scene

        put 80h, 3
        mov bp, direct_sample
        call scene_of_samples
        call dsp_reset
        call scene

        fm 105h, 1
        fm 120h, 21h
        fm 123h, 21h
        fm 140h, 3Fh
        fm 163h, 0F0h
        fm 183h, 0Fh
        fm 1C0h, 11h                    ; the carrier alone, on the left
        fm 1A0h, 44h
        fm 1B0h, 32h                    ; number 580 in block 4
        put 80h, 4
        call scene
        fm 1B0h, 12h
        call scene

        put 43h, 0B6h
        put 42h, 1089 & 0FFh
        put 42h, 1089 >> 8
        put 61h, 3
        put 80h, 5
        call scene
        put 61h, 0
        call scene

        put 43h, 90h
        put 61h, 3
        put 80h, 6
        mov bp, pulse
        call scene_of_samples
        put 61h, 0
        call scene

        mixer 80h, 0ADh
        mixer 22h, 0FFh
        mixer 04h, 0FFh
        mixer 0Eh, 2
        byte_channel pairs, 32
        dsp 0D1h, 40h, 231, 48h, 0FFh, 0FFh, 90h ; 20 kHz a side
        put 80h, 7
        call scene
        cli
        hlt

nothing:
        ret

direct_sample:
        dsp 10h, [cs:bytes + bx]
        ret

pulse:  mov al, [cs:bytes + bx]
        shr al, 2
        out 42h, al
        ret

scene:  mov bp, nothing
; Calls BP at each tick, with a place in the sine in BX.
scene_of_samples:
        mov word [TICKS], 0
        xor si, si
.wait:  hlt
        cmp si, [TICKS]
        je .wait
        mov bx, si
        and bx, 15
        call bp
        inc si
        cmp si, SCENE_TICKS
        jb .wait
        ret

; As AdLib's manual has it, with reads for a delay.
fm_detect:
        fm 4, 60h
        fm 4, 80h
        mov cx, 1
        call .status
        fm 2, 0FFh
        fm 4, 21h
        mov cx, 100
.status:
        mov dx, FM
.again: in al, dx
        loop .again
        out 0E9h, al
        ret

dsp_reset:
        put SB + 6, 1
        put SB + 6, 0
dsp_read:
        mov dx, SB + 0Eh
.wait:  in al, dx
        test al, al
        jns .wait
        mov dx, SB + 0Ah
        in al, dx
        out 0E9h, al
        ret

dsp_write:
        mov dx, SB + 0Ch
.wait:  in al, dx
        test al, al
        js .wait
        mov al, ah
        out dx, al
        ret

card:   pusha
        put SB + 4, 82h
        inc dx
        in al, dx
        mov dx, 190h
        out dx, al
        mov dx, SB + 0Eh
        in ax, dx                       ; acknowledges both widths
        jmp return

timer:  pusha
        inc word [TICKS]
return: put 20h, 20h
        popa
        iret

        times 0FFF0h - ($ - $$) db 0
        jmp 0F000h:start
        times 10000h - ($ - $$) db 0
