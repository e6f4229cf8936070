; A ROM for the debugger to look at. It copies itself to RAM at BASE, enters protected mode and
; calls PLANT for ever. The tests find labels in nasm's map.
            [map symbols guest.map]
BASE        equ 0x10000
COUNT       equ 0x2000
TICKS       equ 0x2004
SOURCE      equ 0x3000
COPY        equ 0x3100
DIRECTORY   equ 0x20000
PAGE_TABLE  equ 0x21000
MADE_CODE   equ 0x30400
SST         equ 0xE0000000
STATUS      equ SST + 0x000
VERTICES    equ SST + 0x008
TRIANGLE    equ SST + 0x080
COLOR_PATH  equ SST + 0x104
FBZ_MODE    equ SST + 0x110
CLIP_X      equ SST + 0x118
CLIP_Y      equ SST + 0x11C
FASTFILL    equ SST + 0x124
SWAP        equ SST + 0x128
COLOR1      equ SST + 0x148
DIMENSIONS  equ SST + 0x20C
INIT0       equ SST + 0x210
INIT1       equ SST + 0x214
INIT2       equ SST + 0x218
BUSY        equ 1 << 9
DRAW_BACK   equ 1 << 9 | 1 << 14
SHOW_VOODOO equ 1
USE_COLOR1  equ 2
L2_BYTES    equ 512 << 10

%macro send 2
            mov al, %2
            out %1, al
%endmacro

            org BASE
            bits 16
start:      push BASE >> 4
            pop es
            mov cx, (image_end - $$) / 4
            cs rep movsd
            o32 lgdt [cs:gdt - $$]
            o32 lidt [cs:idtr - $$]
            mov eax, 1
            mov cr0, eax
            jmp dword 8:flat

            bits 32
flat:       mov ax, 16
            mov ds, ax
            mov es, ax
            mov ss, ax
            mov esp, 0x8000
            mov dx, 0xCF8                       ; initEnable
            mov eax, 0x80002840
            out dx, eax
            mov dl, 0xFC
            mov eax, 1
            out dx, eax
            mov dword [DIMENSIONS], 64 << 16 | 63
            mov dword [INIT1], 1 << 4
            mov dword [INIT2], 2 << 11
            mov dword [FBZ_MODE], DRAW_BACK
            mov dword [COLOR_PATH], USE_COLOR1
            mov dword [CLIP_X], 64
            mov dword [CLIP_Y], 64
forever:    call PLANT
            jmp forever

; Something of everything, while the timer interrupts every 5,000 clocks.
mixed:      send 0x20, 0x11
            send 0x21, 0
            send 0x21, 4
            send 0x21, 1
            send 0x21, 0xFE
            send 0x43, 0x14
            send 0x40, 60
            sti
round:      inc dword [COUNT]
counted:    call outer
called:     out 0x80, al
posted:     int 1
returned:   mov esi, SOURCE
            mov edi, COPY
            mov ecx, 5
copying:    rep movsd
copied:     call triangle
polling:    test dword [STATUS], BUSY
            jnz polling
            mov dword [SWAP], 0
            test byte [COUNT], 3
            jnz round
            hlt
            jmp round

outer:      call flags
inside:     call flags
            ret

; The run loop drops flags that nobody reads, and fuses a comparison with its jump.
flags:      mov eax, -1
            add eax, 1
carried:    add eax, 2
added:      cmp eax, 3
compared:   jb jumped
            nop
jumped:     xor ebx, ebx
            ret

tick:       push eax
            inc dword [TICKS]
            send 0x20, 0x20
            pop eax
service:    iret

; It covers x from 4 to 20 and y from 2 to 18, in a blue that counts the rounds.
triangle:   imul eax, [COUNT], 8
            mov [COLOR1], eax
colored:    mov dword [VERTICES + 0], 4 * 16
            mov dword [VERTICES + 4], 2 * 16
            mov dword [VERTICES + 8], 20 * 16
            mov dword [VERTICES + 12], 2 * 16
            mov dword [VERTICES + 16], 4 * 16
            mov dword [VERTICES + 20], 18 * 16
sending:    mov dword [TRIANGLE], 0
            ret

flooding:   jmp triangle

; Five lines that share a set of the L1, which has four ways. Only the first two share one of the L2.
conflict:   mov eax, [0x200000]
evicting:   mov eax, [0x200000 + L2_BYTES]
            mov eax, [0x200800]
            mov eax, [0x201000]
            mov eax, [0x201800]
            ret

; A routine with this name, which reads so many addresses, so far apart.
%macro sweep 3
%1:         mov esi, 0x200000
            mov ecx, %2
.next:      mov eax, [esi]
            add esi, %3
            dec ecx
            jnz .next
            ret
%endmacro

; Twice what the cache holds, and then five lines or pages of one set.
            sweep l1_sweep, 1024, 16
            sweep l2_sweep, 16384, 64
            sweep page_sweep, 64, 4096
            sweep page_set, 5, 8 * 4096

tlb_sweep:  call paging
            jmp page_sweep
tlb_set:    call paging
            jmp page_set
tlb_flush:  call paging
            mov eax, cr3
flushing:   mov cr3, eax
            mov eax, [0x200000]
            ret

; Maps the first 4 MiB to themselves, once.
paging:     mov eax, cr0
            test eax, eax
            js .done
            mov edi, PAGE_TABLE
            mov eax, 0x63                       ; present, writable, accessed and dirty
.entry:     stosd
            add eax, 4096
            cmp eax, 0x400000
            jb .entry
            mov dword [DIRECTORY], PAGE_TABLE | 0x63
            mov eax, DIRECTORY
            mov cr3, eax
            mov eax, 0x80000001
            mov cr0, eax
.done:      ret

; Code that is written where it runs: 16 KiB of jumps to the next line, and five lines in one set of the code L1.
code_sweep: cmp byte [MADE_CODE], 0xEB
            je MADE_CODE
            mov edi, MADE_CODE
            mov ecx, 4096
            mov eax, 0x0EEB0EEB
            rep stosd
            mov byte [edi], 0xC3
            ret
code_set:   cmp byte [MADE_CODE], 0xE9
            je MADE_CODE
            mov edi, MADE_CODE
.jump:      mov byte [edi], 0xE9
            mov dword [edi + 1], 2048 - 5
            add edi, 2048
            cmp edi, MADE_CODE + 4 * 2048
            jne .jump
            mov byte [edi], 0xC3
            ret
code_store: mov byte [MADE_CODE], 0xC3
            jmp MADE_CODE

; A white screen, and then the same triangle in green for ever, with no swap.
painting:   mov dword [INIT0], SHOW_VOODOO
            mov dword [COLOR1], 0xFFFFFF
            mov dword [FASTFILL], 0
            mov dword [COLOR1], 0x00FF00
.again:     call colored
            jmp .again

; Fills the disk's second sector with the start of this code.
writing:    mov edx, 0x1F2
            mov esi, .command
.register:  outsb
            inc edx
            cmp dl, 0xF8
            jne .register
            call disk_ready
            mov dl, 0xF0
            mov esi, start
            mov ecx, 256
            rep outsw
            call disk_ready
written:    hlt
writing.command:
            db 1, 1, 0, 0, 0xE0, 0x30

disk_ready: mov dl, 0xF7
            in al, dx
            test al, 0x80
            jnz disk_ready
            ret

ending:     call flags
            hlt

            align 8
gdt:        dw 23
            dd gdt
            dw 0
            dq 0x00CF9B000000FFFF, 0x00CF93000000FFFF
idt:        dw tick - $$, 8, 0x8E00, BASE >> 16
            dw service - $$, 8, 0x8E00, BASE >> 16
idtr:       dw 15
            dd idt
            align 4
image_end:

            times 0xFFF0 - ($ - $$) db 0
            bits 16
            jmp 0xF000:0
            times 0x10000 - ($ - $$) db 0
