; DEVICE=IFCD.SYS DRIVER [OPTIONS] loads a CD driver only if the machine has a CD drive, since the
; drivers complain otherwise. The driver takes this one's place in memory, so DOS sees no difference.

CD_CHANNEL_STATUS equ 177h
NOTHING_THERE   equ 0FFh

STRATEGY_AT     equ 6                   ; in a driver's header
INTERRUPT_AT    equ 8
STATUS_AT       equ 3                   ; in the request to initialise
END_AT          equ 14
COMMAND_LINE_AT equ 18
DONE            equ 100h

MOVE_PARAGRAPHS equ 2000h               ; past the end of any driver
MAX_PATH        equ 128

        cpu 386
        org 0

        dd -1
        dw 8000h                        ; a character device
        dw strategy, interrupt
        db "IFCD$   "

strategy:
        mov [cs:request], bx
        mov [cs:request + 2], es
        retf

; The only request that comes is the one to initialise.
interrupt:
        pusha
        push ds
        push es
        les bx, [cs:request]
        mov word [es:bx + STATUS_AT], DONE
        mov word [es:bx + END_AT], 0    ; keep nothing
        mov [es:bx + END_AT + 2], cs
        mov dx, CD_CHANNEL_STATUS
        in al, dx
        cmp al, NOTHING_THERE
        je done

        mov ax, cs
        mov ds, ax
        mov [overlay], ax
        mov [overlay + 2], ax
        add ax, MOVE_PARAGRAPHS
        mov es, ax
        xor si, si
        xor di, di
        mov cx, path
        cld
        rep movsb
        push es
        push moved
        retf

; The driver's command line begins with its own path, as if DOS had loaded it.
moved:  lds bx, [cs:request]
        lds si, [bx + COMMAND_LINE_AT]
.name:  lodsb
        cmp al, " "
        ja .name
.blank: lodsb
        cmp al, " "
        je .blank
        dec si
        push ds
        lds bx, [cs:request]
        mov [bx + COMMAND_LINE_AT], si
        pop ds
        mov cx, MAX_PATH
.copy:  lodsb
        stosb
        cmp al, " "
        jbe .load
        loop .copy

.load:  push cs
        pop ds
        mov byte [di - 1], 0
        mov dx, path
        mov bx, overlay
        mov ax, 4B03h
        int 21h
        jc done
        mov si, STRATEGY_AT
        call call_driver
        mov si, INTERRUPT_AT
        call call_driver
done:   pop es
        pop ds
        popa
        retf

call_driver:
        les bx, [cs:request]
        mov ds, [cs:overlay]
        push cs
        push .back
        push ds
        push word [si]
        retf
.back:  ret

request: dd 0
overlay: dw 0, 0                        ; where to load, and to relocate to
path:
