; Uses the first CD drive as Tomb Raider does: it reads a file through DOS, and sends its requests
; for music through the redirector. Each request prints its name, its status word and its results.

        org 100h
        cpu 386

TRACK           equ 3
REDIRECTOR      equ 2Fh
BUSY            equ 0200h
IOCTL_IN        equ 3
IOCTL_OUT       equ 12
SEEK            equ 131
PLAY            equ 132
STOP            equ 133
RESUME          equ 136

; %1 is the line's name, and %2 how many bytes of the control block to print after the status.
%macro report 2
        call print_inline
        db %1, 0
        mov cx, %2
        call print_results
%endmacro

%macro ioctl_in 2
        mov ax, IOCTL_IN << 8 | %1
        mov cx, %2
        call ioctl
%endmacro

%macro simple_request 1
        mov ax, 13 << 8 | %1
        call send
%endmacro

start:  mov ax, 1500h
        xor bx, bx
        int REDIRECTOR
        test bx, bx
        jz quit
        mov [drive], cx
        add [file_name], cl

        call sum_file
        report "file", 4
        ioctl_in 9, 2                   ; media change
        ioctl_in 6, 5
        report "device", 0
        ioctl_in 10, 7
        report "disc", 5
        mov al, TRACK + 1
        call track_start
        mov [sectors], eax
        mov al, TRACK
        call track_start
        mov [first], eax
        sub [sectors], eax
        report "track", 4
        call set_full_volume
        report "volume", 0

        simple_request STOP
        mov eax, [first]
        mov [request.seek_to], eax
        mov byte [request.addressing], 0
        mov ax, 24 << 8 | SEEK
        call send
        report "seek", 0

        call play_to_the_end
        call play_to_the_end

        call play
        call wait_a_while
        simple_request STOP
        call wait_a_while
        ioctl_in 12, 11
        report "paused", 0
        simple_request RESUME
        ioctl_in 12, 11
        report "resumed", 0
        call poll_until_idle
quit:   call print_inline
        db "finished", 0
        ret

play_to_the_end:
        call play
        report "play", 0
        call wait_a_while
        ioctl_in 12, 11
        mov al, [block + 2]             ; track and index
        mov ah, [block + 3]
        mov [block + 1], ax
        report "q", 2
poll_until_idle:
        hlt
        ioctl_in 12, 11
        test word [request.status], BUSY
        jnz poll_until_idle
        ret

play:   mov eax, [first]
        mov [request.play_from], eax
        mov eax, [sectors]
        mov [request.play_sectors], eax
        mov byte [request.addressing], 0
        mov ax, 22 << 8 | PLAY
        jmp send

wait_a_while:
        mov cx, 5
.tick:  hlt
        loop .tick
        ret

set_full_volume:
        mov dword [block + 1], 0FF01FF00h
        mov dword [block + 5], 00030002h
        mov ax, IOCTL_OUT << 8 | 3
        mov cx, 9
        jmp ioctl

; Returns in EAX the first sector of track AL.
track_start:
        mov [block + 1], al
        ioctl_in 11, 7
        movzx eax, byte [block + 4]
        imul eax, 60
        movzx edx, byte [block + 3]
        add eax, edx
        imul eax, 75
        mov dl, [block + 2]
        lea eax, [eax + edx - 150]
        ret

; AH is the direction, AL the function, and CX the length of its control block.
ioctl:  mov [block], al
        mov byte [request.addressing], 0
        mov word [request.buffer], block
        mov [request.buffer + 2], ds
        mov [request.buffer_bytes], cx
        mov al, ah
        mov ah, 26
; AH is the request's length, and AL its command.
send:   mov [request.bytes], ah
        mov [request.command], al
        mov word [request.status], 0
        mov ax, 1510h
        mov bx, request
        mov cx, [drive]
        int REDIRECTOR
        ret

; Leaves in the control block a checksum in which every byte's place counts.
sum_file:
        mov ax, 3D00h
        mov dx, file_name
        int 21h
        jc .done
        mov bx, ax
.chunk: mov ah, 3Fh
        mov cx, 30000
        mov dx, chunk
        int 21h
        jc .done
        mov cx, ax
        jcxz .done
        mov si, dx
.byte:  imul edx, [block + 1], 31
        lodsb
        movzx eax, al
        add edx, eax
        mov [block + 1], edx
        loop .byte
        jmp .chunk
.done:  ret

; Prints the text that follows the call.
print_inline:
        pop si
.next:  lodsb
        test al, al
        jz .end
        int 29h
        jmp .next
.end:   jmp si

print_results:
        mov al, ' '
        int 29h
        mov al, [request.status + 1]
        call print_byte
        mov al, [request.status]
        call print_byte
        mov si, block + 1
        jcxz .end
.next:  mov al, ' '
        int 29h
        lodsb
        call print_byte
        loop .next
.end:   call print_inline
        db 13, 10, 0
        ret

print_byte:
        aam 16
        push ax
        mov al, ah
        call .digit
        pop ax
.digit: cmp al, 10
        sbb al, 69h
        das
        int 29h
        ret

file_name:      db "A:\DATA\LEVEL1.PHD", 0
drive:          dw 0
first:          dd 0
sectors:        dd 0
block:          times 16 db 0

request:
.bytes:         db 0
                db 0
.command:       db 0
.status:        dw 0
                times 8 db 0
.addressing:    db 0
.buffer:
.play_from:     dd 0
.buffer_bytes:
.play_sectors:  dw 0
.seek_to:       dd 0
                dw 0
chunk:
