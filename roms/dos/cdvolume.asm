; CDVOLUME: stays resident, and answers the two MSCDEX requests for the CD's volume that FreeDOS's
; CD drivers refuse. It sets the audio page of the drive on the second IDE channel (SFF-8020i).

REDIRECTOR      equ 2Fh
SEND_REQUEST    equ 1510h
ENVIRONMENT     equ 2Ch

; A request's fields, its commands, and the functions that head a control block.
COMMAND         equ 2
STATUS          equ 3
BLOCK           equ 14
IOCTL_IN        equ 3
IOCTL_OUT       equ 12
SET_CHANNELS    equ 3
GET_CHANNELS    equ 4
GET_POSITION    equ 12
REFUSED         equ 8103h
CHANNELS        equ 4

IDE_DATA        equ 170h
IDE_FEATURES    equ 171h
IDE_COMMAND     equ 177h
MASTER          equ 0A0h
PACKET          equ 0A0h
BUSY            equ 80h
WANTS_DATA      equ 08h

        cpu 386
        org 100h

        jmp install

handler:
        cmp ax, SEND_REQUEST
        jne .not_ours
        pusha
        push ds
        push es
        lds si, [es:bx + BLOCK]
        mov dh, [es:bx + COMMAND]
        mov dl, [si]
        cmp dx, IOCTL_OUT << 8 | SET_CHANNELS
        je .ours
        cmp dx, IOCTL_IN << 8 | GET_CHANNELS
        je .ours
        pop es
        pop ds
        popa
.not_ours:
        jmp far [cs:next_handler]

.ours:  call ask_driver
        mov [es:bx + STATUS], ax
        test ax, ax
        js .done
        cld
        inc si
        mov cx, CHANNELS
        cmp dl, SET_CHANNELS
        je .set
        push ds
        pop es
        mov di, si
        mov si, channels
        cs rep movsw
        jmp .done
.set:   call set_channels
.done:  pop es
        pop ds
        popa
        push bp
        mov bp, sp
        and byte [bp + 6], ~1           ; no carry in the caller's flags
        pop bp
        iret

; Returns in AX the status of a request that the driver does know, which has the busy bit of audio
; play. The driver is thereby also the first to hear of a change of disc.
ask_driver:
        pusha
        push ds
        push es
        push cs
        pop es
        mov bx, request
        mov word [es:bx + STATUS], REFUSED
        pushf
        call far [cs:next_handler]
        pop es
        pop ds
        popa
        mov ax, [cs:request + STATUS]
        ret

; DS:SI holds an input and a volume for each output. The drive takes its inputs as a mask.
set_channels:
        xor bx, bx
.next:  lodsw
        mov [cs:channels + bx], ax
        and al, CHANNELS - 1
        push cx
        mov cl, al
        mov al, 1
        shl al, cl
        pop cx
        mov [cs:outputs + bx], ax
        add bx, 2
        loop .next

        push cs
        pop ds
        mov si, registers
        mov dx, IDE_FEATURES
        mov cx, IDE_COMMAND - IDE_FEATURES + 1
.write: outsb
        inc dx
        loop .write
        mov cx, (parameters - packet) / 2
        call send
        mov cx, PARAMETER_BYTES / 2
        call send
await:  push cx
        xor cx, cx
        mov dx, IDE_COMMAND
.poll:  in al, dx
        test al, BUSY
        loopnz .poll
        pop cx
        ret

; Sends CX words from SI on, if the drive asks for them.
send:   call await
        and al, BUSY | WANTS_DATA
        cmp al, WANTS_DATA
        jne .done
        mov dx, IDE_DATA
        rep outsw
.done:  ret

next_handler:   dd 0
channels:       db 0, 255, 1, 255, 2, 0, 3, 0
request:        db 26, 0, IOCTL_IN
                times 11 db 0
                dw position, 0, 11, 0, 0, 0
position:       db GET_POSITION
                times 10 db 0

; These go to the drive in this order: its registers, MODE SELECT, a header and the audio page.
registers:      db 0, 0, 0, PARAMETER_BYTES, 0, MASTER, PACKET
packet:         db 55h, 10h, 0, 0, 0, 0, 0, 0, PARAMETER_BYTES, 0, 0, 0
parameters:     times 8 db 0
                db 0Eh, 14, 4, 0, 0, 0, 0, 0
outputs:        times CHANNELS dw 0
PARAMETER_BYTES equ $ - parameters

install:
        mov [request + BLOCK + 2], cs
        mov ax, 3500h | REDIRECTOR
        int 21h
        mov [next_handler], bx
        mov [next_handler + 2], es
        mov ax, 2500h | REDIRECTOR
        mov dx, handler
        int 21h
        mov es, [ENVIRONMENT]
        mov ah, 49h
        int 21h
        mov dx, install
        int 27h
