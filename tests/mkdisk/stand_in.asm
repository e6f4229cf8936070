; Stands in for TOMB.EXE. It needs what the game needs, and fails with a message without it: its
; overlay, its level on the disc, and the sound card at HMISET.CFG's IRQ 7. Then it starts the
; music, turns it down to half, and hands over to a real Glide program.

        org 100h
        cpu 386

TRACK           equ 10
REDIRECTOR      equ 2Fh
IOCTL_IN        equ 3
IOCTL_OUT       equ 12
SET_CHANNELS    equ 3
PLAYING         equ 0300h
TRACK_INFO      equ 11
PLAY            equ 132
SECONDS         equ 40

        mov bp, no_overlay
        mov dx, overlay
        call need_file
        mov bp, no_disc
        mov ax, 1500h
        int REDIRECTOR
        mov [drive], cx
        add [level], cl
        mov dx, level
        call need_file

        mov bp, no_sound
        mov dx, 224h
        mov al, 80h
        out dx, al
        inc dx
        in al, dx
        test al, 4
        jz fail

        mov [ask_track.buffer + 2], ds
        mov bx, ask_track
        call send
        mov eax, [track.start]
        mov [play.from], eax
        mov bx, play
        call send
        mov bp, no_volume
        mov [turn_down.buffer + 2], ds
        mov bx, turn_down
        call send
        cmp word [turn_down + 3], PLAYING
        jne fail

        mov bp, no_program
        mov sp, stack_top
        mov ah, 4Ah
        mov bx, 100h                    ; paragraphs to keep
        int 21h
        mov [launch.tail + 2], ds
        mov ax, 4B00h
        mov dx, program
        mov bx, launch
        int 21h
        jc fail
        int 20h

send:   mov ax, 1510h
        mov cx, [drive]
        int REDIRECTOR
        ret

need_file:
        mov ax, 3D00h
        int 21h
        jc fail
        ret

fail:   mov dx, bp
        mov ah, 9
        int 21h
        mov ax, 4C01h
        int 21h

no_overlay:     db "Fatal error: unable to load DLL.$"
no_disc:        db "No disc.$"
no_sound:       db "No sound card at IRQ 7.$"
no_volume:      db "No volume control.$"
no_program:     db "No Glide program.$"
overlay:        db "GLIDE2X.OVL", 0
level:          db "A:\DATA\LEVEL1.PHD", 0
program:        db "DZZE3DFX.EXE", 0
drive:          dw 0

ask_track:      db 26, 0, IOCTL_IN
                times 11 db 0
.buffer:        dw track, 0, 7, 0, 0, 0
track:          db TRACK_INFO, TRACK
.start:         times 5 db 0
play:           db 22, 0, PLAY
                times 10 db 0
                db 1                    ; by minute, second and sector
.from:          dd 0, SECONDS * 75
turn_down:      db 26, 0, IOCTL_OUT
                times 11 db 0
.buffer:        dw half_volume, 0, 9, 0, 0, 0
half_volume:    db SET_CHANNELS, 0, 128, 1, 128, 2, 0, 3, 0
launch:         dw 0
.tail:          dw 80h, 0
                dd 0, 0

stack_top       equ 1000h
