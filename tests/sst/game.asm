; A BIOS image that uses the machine as Tomb Raider is said to: Sound Blaster sound mixed from a
; 120 Hz timer, CD music, and frames of 25 ms with palette textures and a swap interval of 2.
; It posts each tick and each frame to port 80, and the errors of its LFB reads to port E9.

        cpu 486

POST_TICK       equ 1
POST_FRAME      equ 2
FRAMES          equ 36
TRIANGLES       equ 100
PAUSE_TOGGLES   equ 17                  ; of port 61's bit 4, 15.085 us each: 25.6 ms a frame

SB              equ 220h
RING            equ 1000h
RING_BYTES      equ 1024
MIXED_AHEAD     equ 208                 ; samples at 11,111 Hz: a little over two ticks
CD              equ 170h

VOODOO          equ 0E0000000h
STATUS          equ 000h
VERTICES        equ 008h
START_S         equ 034h
DS_DX           equ 054h
TRIANGLE_CMD    equ 080h
FBZ_COLOR_PATH  equ 104h
FBZ_MODE        equ 110h
CLIP_LEFT_RIGHT equ 118h
CLIP_LOW_HIGH   equ 11Ch
NOP_CMD         equ 120h
FASTFILL_CMD    equ 124h
SWAPBUFFER_CMD  equ 128h
FBI_INIT4       equ 200h
VIDEO_DIMENSIONS equ 20Ch
FBI_INIT0       equ 210h
FBI_INIT1       equ 214h
FBI_INIT2       equ 218h
H_SYNC          equ 220h
V_SYNC          equ 224h
DAC_DATA        equ 22Ch
TEXTURE_MODE    equ 300h
T_LOD           equ 304h
PALETTE_ODD     equ 338h
LFB             equ 400000h
MIP_8X8         equ 800000h + (5 << 17)

STATUS_BUSY     equ 1 << 9
STATUS_SWAPS    equ 7 << 28
LEAST_ROOM      equ 2100h               ; in the status, as Glide demands it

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

; Writes the Voodoo's registers from this one on.
%macro sst 2-*
  %assign at %1
  %rep %0 - 1
        mov dword [fs:edi + at], %2
    %assign at at + 4
    %rotate 1
  %endrep
%endmacro

%macro dac 2
        sst DAC_DATA, %1 << 8 | %2
%endmacro

sine:   db 128, 166, 199, 220, 228, 220, 199, 166, 128, 90, 57, 36, 28, 36, 57, 90
test_unit_ready:
        times 12 db 0
play_audio:
        db 47h, 0, 0, 0, 2, 0, 0, 6, 0, 0, 0, 0 ; the disc's first four seconds
gdt:    dq 0, 008F93000000FFFFh
gdtr:   dw 15
        dd 0F0000h + gdt - $$

start:  xor ax, ax
        mov ds, ax
        mov ss, ax
        mov sp, 8000h
        call open_voodoo
        call start_music
        call start_sound

        xor bp, bp                      ; the frame's number
frame:  call draw
.shown: test dword [fs:edi + STATUS], STATUS_SWAPS
        jnz .shown                      ; the game runs at most one frame ahead
        sst SWAPBUFFER_CMD, 1 << 1 | 1
        put 80h, POST_FRAME

        ; Two frames in eight are read back: the first as grLfbLock does, and the next at once.
        test bp, 6
        jnz .next
        test bp, 1
        jnz .read
        sst NOP_CMD, 0
.busy:  test dword [fs:edi + STATUS], STATUS_BUSY
        jnz .busy
.read:  mov eax, [fs:edi + LFB]
        xor ax, bp
        and al, 31
        out 0E9h, al
.next:  inc bp
        cmp bp, FRAMES
        jb frame
        cli
        hlt

; Palette entry 1 has the frame's number in its blue.
draw:   sst FBZ_MODE, 4601h             ; the back buffer and depth, clipped
        sst FASTFILL_CMD, 0
        movzx eax, bp
        shl al, 3
        or eax, 80C08000h
        mov [fs:edi + PALETTE_ODD], eax
        xor ebx, ebx
.room:  mov eax, [fs:edi + STATUS]
        shr eax, 12
        cmp ax, LEAST_ROOM
        jb .room
        lea eax, [ebx + 40 * 16]
        sst VERTICES, ebx, ebx, eax, ebx, ebx, eax
        sst START_S, 0, 0, 1 << 30
        sst DS_DX, 4 << 18, 0, 0
        sst TRIANGLE_CMD, 0
        mov cx, PAUSE_TOGGLES
.work:  in al, 61h
        and al, 10h
        cmp al, dl
        je .work
        mov dl, al
        loop .work
        add bx, 4 * 16
        cmp bx, TRIANGLES * 4 * 16
        jb .room
        ret

; As Glide does for 640 x 480 at 60 Hz on a card of 4 MiB. It leaves the card at FS:EDI.
open_voodoo:
        o32 lgdt [cs:gdtr]
        mov eax, cr0
        inc ax
        mov cr0, eax
        mov bx, 8
        mov fs, bx
        dec ax
        mov cr0, eax
        mov edi, VOODOO
        mov dx, 0CF8h
        mov eax, 80002840h              ; initEnable
        out dx, eax
        put 0CFCh, 3

        sst VIDEO_DIMENSIONS, 480 << 16 | 639
        sst H_SYNC, 704 << 16 | 96
        sst V_SYNC, 523 << 16 | 2
        dac 4, 0
        dac 5, 125
        dac 5, 2 << 5 | 7               ; 50.5 MHz
        dac 4, 0Eh
        dac 5, 20h
        sst FBI_INIT1, 1 << 20 | 10 << 4
        sst FBI_INIT2, 150 << 11
        sst FBI_INIT4, 0FFDC25Fh
        sst FBI_INIT0, 6C403B51h
        sst CLIP_LEFT_RIGHT, 640
        sst CLIP_LOW_HIGH, 480
        sst FBZ_COLOR_PATH, 1 << 27 | 1
        sst TEXTURE_MODE, 80041501h     ; 8-bit palette texels, with perspective
        sst T_LOD, 20 << 6 | 20
%assign row 0
%rep 8
        sst MIP_8X8 + (row << 9), 01010101h, 01000100h
  %assign row row + 1
%endrep
        ret

start_music:
        mov si, test_unit_ready         ; takes the drive's report of a new disc
        call packet
        mov si, play_audio
packet: put CD + 6, 0A0h
        put CD + 7, 0A0h
        call .ready
        mov dx, CD
        mov cx, 6
        cs rep outsw
.ready: mov dx, CD + 7
.busy:  in al, dx
        test al, al
        js .busy
        ret

start_sound:
        mov word [8 * 4], timer
        mov [8 * 4 + 2], cs
        put 20h, 11h
        put 21h, 8
        put 21h, 4
        put 21h, 1
        put 21h, 0FEh
        put 43h, 34h
        put 40h, 9943 & 0FFh            ; 120 Hz
        put 40h, 9943 >> 8

        put 0Bh, 59h
        put 83h, 0
        put 02h, RING & 0FFh
        put 02h, RING >> 8
        put 03h, (RING_BYTES - 1) & 0FFh
        put 03h, (RING_BYTES - 1) >> 8
        put 0Ah, 1
        call mix
        put SB + 6, 1
        put SB + 6, 0
        dsp 40h, 166, 48h, 0FFh, 0FFh, 1Ch
        sti
        ret

dsp_write:
        mov dx, SB + 0Ch
.wait:  in al, dx
        test al, al
        js .wait
        mov al, ah
        out dx, al
        ret

; Puts a tone just ahead of the DMA and silence everywhere else, so a late tick leaves a gap.
mix:    out 0Ch, al
        in al, 02h
        mov bl, al
        in al, 02h
        mov bh, al
        xor cx, cx
.next:  and bx, RING_BYTES - 1
        mov al, 128
        cmp cx, MIXED_AHEAD
        jae .put
        mov si, bx
        and si, 15
        mov al, [cs:sine + si]
.put:   mov [RING + bx], al
        inc bx
        inc cx
        cmp cx, RING_BYTES
        jb .next
        ret

timer:  pusha
        put 80h, POST_TICK
        call mix
        put 20h, 20h
        popa
        iret

        times 0FFF0h - ($ - $$) db 0
        jmp 0F000h:start
        times 10000h - ($ - $$) db 0
