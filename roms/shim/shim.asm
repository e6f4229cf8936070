; An option ROM that stands in front of the free BIOS images, and mends what breaks DOS programs.
;
; In vgabios 0.8a:
;   - VESA functions 0 and 1 build their answers on the caller's stack, which overruns CWSDPMI's. We
;     lend them 1 KiB, taken from the top of conventional memory.
;   - Every VESA mode claims a linear frame buffer, which this VGA lacks.
;   - VESA function 9 has the bytes of a palette entry in the wrong order.
; In the Bochs BIOS 2.7:
;   - INT 13h loses the upper half of EBX, which DOS/4GW hands straight back to its program.
;   - INT 15h lacks function 84h, the joystick. A caller that ignores the carry sees buttons held.
;
; Build it with `nasm -o shim.bin shim.asm`. The machine fills in the checksum.
        cpu     386
        org     0

INT10_VECTOR    equ     0x10 * 4
INT13_VECTOR    equ     0x13 * 4
INT15_VECTOR    equ     0x15 * 4
MEMORY_KIB      equ     0x413
; Our variables, in a reserved part of the BIOS data area.
VIDEO_BIOS      equ     0x4E0
DISK_BIOS       equ     0x4E4
STACK_SEGMENT   equ     0x4E8
SYSTEM_BIOS     equ     0x4EC
STACK_BYTES     equ     1024

SUCCESS         equ     0x004F
FAILURE         equ     0x014F
MODE_LINEAR     equ     0x4000          ; in a mode number
HAS_LINEAR      equ     0x80            ; in a mode's attributes
LINEAR_ADDRESS  equ     40              ; in a mode's description
DAC_READ_INDEX  equ     0x3C7
DAC_WRITE_INDEX equ     0x3C8
DAC_DATA        equ     0x3C9
GAME_PORT       equ     0x201
LONGEST_PULSE   equ     2048            ; in reads of that port

; Jumps through a far pointer in segment 0, with every register as it is.
%macro jump_through 1
        push    eax                     ; room for the address
        push    ds
        push    bp
        push    0
        pop     ds
        mov     bp, sp
        push    dword [%1]
        pop     dword [bp + 4]
        pop     bp
        pop     ds
        retf
%endmacro

; Points a vector at our handler, and keeps the old one.
%macro hook 3
        mov     eax, [%1]
        mov     [%3], eax
        mov     word [%1], %2
        mov     [%1 + 2], cs
%endmacro

        dw      0xAA55
        db      1                       ; blocks of 512 bytes
        jmp     install
        times 0x1C - ($ - $$) db 0      ; no PCI or Plug and Play header

install:
        pushad
        push    ds
        push    0
        pop     ds
        dec     word [MEMORY_KIB]
        imul    ax, [MEMORY_KIB], 1024 / 16
        mov     [STACK_SEGMENT], ax
        hook    INT10_VECTOR, int10, VIDEO_BIOS
        hook    INT13_VECTOR, int13, DISK_BIOS
        hook    INT15_VECTOR, int15, SYSTEM_BIOS
        pop     ds
        popad
        retf

int13:  push    eax
        push    ebx
        pushf
        push    cs
        push    .back
        jump_through DISK_BIOS
.back:  push    bp
        mov     bp, sp
        mov     [bp + 2], bx
        mov     [bp + 6], ax
        rcr     byte [bp + 14], 1       ; the carry goes into the caller's flags
        rol     byte [bp + 14], 1
        pop     bp
        pop     ebx
        pop     eax
        iret

; With DX = 0 the buttons come back in AL, and with DX = 1 the four axes in AX, BX, CX and DX.
int15:  cmp     ah, 0x84
        jne     .other
        cmp     dx, 1
        ja      .other
        je      .axes
        push    dx
        mov     dx, GAME_PORT
        in      al, dx
        pop     dx
        and     al, 0xF0
        jmp     .done
.axes:  mov     dx, GAME_PORT
        mov     ah, 1
.axis:  mov     cx, LONGEST_PULSE
        out     dx, al
.poll:  in      al, dx
        test    al, ah
        loopnz  .poll
        neg     cx
        and     cx, LONGEST_PULSE - 1   ; the count, or 0 for an axis that is not there
        push    cx
        shl     ah, 1
        test    ah, 0x0F
        jnz     .axis
        pop     dx
        pop     cx
        pop     bx
        pop     ax
.done:  push    bp
        mov     bp, sp
        and     byte [bp + 6], ~1       ; no carry in the caller's flags
        pop     bp
        iret
.other: jump_through SYSTEM_BIOS

int10:  cmp     ax, 0x4F00
        je      describe_card
        cmp     ax, 0x4F01
        je      describe_mode
        cmp     ax, 0x4F09
        je      palette
        cmp     ax, 0x4F02
        jne     to_bios
        test    bx, MODE_LINEAR
        jz      to_bios
fail:   mov     ax, FAILURE
        iret

to_bios:
        jump_through VIDEO_BIOS

describe_card:
        call    bios_on_our_stack
        iret

describe_mode:
        call    bios_on_our_stack
        cmp     ax, SUCCESS
        jne     .done
        and     byte [es:di], ~HAS_LINEAR
        mov     dword [es:di + LINEAR_ADDRESS], 0
.done:  iret

; Interrupts are off, so nobody else is on that stack. These functions use neither DX nor SI.
bios_on_our_stack:
        push    ds
        push    dx
        push    si
        push    0
        pop     ds
        mov     dx, ss
        mov     si, sp
        mov     ss, [STACK_SEGMENT]
        mov     sp, STACK_BYTES
        push    dx
        push    si
        pushf
        call    far [VIDEO_BIOS]
        pop     si
        pop     dx
        mov     ss, dx
        mov     sp, si
        pop     si
        pop     dx
        pop     ds
        ret

; Sets (BL = 0 or 80h) or gets (BL = 1) CX entries from DX on. Each is blue, green, red and a spare
; byte, at ES:DI.
palette:
        cmp     bl, 1
        je      .known
        test    bl, 0x7F
        jnz     fail
.known: pusha
        jcxz    .done
        mov     al, dl
        mov     dx, DAC_WRITE_INDEX
        cmp     bl, 1
        jne     .start
        mov     dx, DAC_READ_INDEX
.start: out     dx, al
        mov     dx, DAC_DATA
        mov     ah, bl
.entry: mov     bx, 2
.level: cmp     ah, 1
        je      .get
        mov     al, [es:di + bx]
        out     dx, al
        jmp     .next
.get:   in      al, dx
        mov     [es:di + bx], al
.next:  dec     bx
        jns     .level
        add     di, 4
        loop    .entry
.done:  popa
        mov     ax, SUCCESS
        iret

        times 512 - ($ - $$) db 0
