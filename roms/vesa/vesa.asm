; An option ROM that stands in front of the free video BIOS's VESA functions, and mends three
; things in them (vgabios 0.8a):
;   - Functions 0 and 1 build their answers on the caller's stack, which overruns CWSDPMI's. We lend
;     them 1 KiB, taken from the top of conventional memory.
;   - Every mode claims a linear frame buffer, which this VGA lacks.
;   - Function 9 has the bytes of a palette entry in the wrong order.
; Build it with `nasm -o vesa.bin vesa.asm`. The machine fills in the checksum.
        cpu     386
        org     0

INT10_VECTOR    equ     0x10 * 4
MEMORY_KIB      equ     0x413
; The vector of INT 6Dh is where VGA cards keep their BIOS's own entry point.
BIOS_VECTOR     equ     0x6D * 4
; A word of the BIOS data area's reserved part holds the segment of our stack.
STACK_SEGMENT   equ     0x4E0
STACK_BYTES     equ     1024

SUCCESS         equ     0x004F
FAILURE         equ     0x014F
MODE_LINEAR     equ     0x4000          ; in a mode number
HAS_LINEAR      equ     0x80            ; in a mode's attributes
LINEAR_ADDRESS  equ     40              ; in a mode's description
DAC_READ_INDEX  equ     0x3C7
DAC_WRITE_INDEX equ     0x3C8
DAC_DATA        equ     0x3C9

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
        mov     eax, [INT10_VECTOR]
        mov     [BIOS_VECTOR], eax
        mov     word [INT10_VECTOR], int10
        mov     [INT10_VECTOR + 2], cs
        pop     ds
        popad
        retf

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

; Jumps to the video BIOS with every register as it is. Not by INT, which a V86 monitor would trap.
to_bios:
        push    eax                     ; room for the address
        push    ds
        push    bp
        push    0
        pop     ds
        mov     bp, sp
        push    dword [BIOS_VECTOR]
        pop     dword [bp + 4]
        pop     bp
        pop     ds
        retf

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
        call    far [BIOS_VECTOR]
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
