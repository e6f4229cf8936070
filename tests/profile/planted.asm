; A ROM with one bottleneck on purpose. -DPLANT=NAME chooses the loop that it runs for ever.
SST         equ 0xE0000000
STATUS      equ SST + 0x000
VERTICES    equ SST + 0x008
TRIANGLE    equ SST + 0x080
FBZ_MODE    equ SST + 0x110
CLIP_X      equ SST + 0x118
CLIP_Y      equ SST + 0x11C
FASTFILL    equ SST + 0x124
SWAP        equ SST + 0x128
STIPPLE     equ SST + 0x140
COLOR1      equ SST + 0x148
DIMENSIONS  equ SST + 0x20C
INIT1       equ SST + 0x214
INIT2       equ SST + 0x218
BUSY        equ 1 << 9
DRAW_BACK   equ 1 << 9 | 1 << 14
STIPPLED    equ 1 << 2 | 1 << 12
UPSIDE_DOWN equ 1 << 17
%ifndef MODE
%define MODE DRAW_BACK
%endif

            org 0xF0000
            bits 16
start:      o32 lgdt [cs:gdt - $$]
            mov eax, 1
            mov cr0, eax
            jmp dword 8:flat

            bits 32
flat:       mov ax, 16
            mov ds, ax
            mov ss, ax
            mov esp, 0x8000
            mov dx, 0xCF8                       ; initEnable
            mov eax, 0x80002840
            out dx, eax
            mov dl, 0xFC
            mov eax, 1
            out dx, eax
            mov dword [DIMENSIONS], 128 << 16 | 127
            mov dword [INIT1], 2 << 4
            mov dword [INIT2], 8 << 11
            mov dword [FBZ_MODE], MODE
            mov dword [STIPPLE], 0x55AA55AA
            mov dword [CLIP_X], 128
            mov dword [CLIP_Y], 128
            xor esi, esi
forever:    call PLANT
            jmp forever

; The tests know this routine's address. It reads 512 lines that no cache holds.
            times 0x100 - ($ - $$) nop
missing:    mov ecx, 512
.next:      mov eax, [esi + 0x200000]
            add esi, 64
            and esi, 0x3FFFFF
            loop .next
            ret

divide:     mov ecx, 2000
.next:      xor edx, edx
            div ecx
            loop .next
            ret

; It covers x from 16 to 48 and y from 8 to 40.
triangle:   mov dword [VERTICES + 0], 16 * 16
            mov dword [VERTICES + 4], 8 * 16
            mov dword [VERTICES + 8], 48 * 16
            mov dword [VERTICES + 12], 8 * 16
            mov dword [VERTICES + 16], 16 * 16
            mov dword [VERTICES + 20], 40 * 16
            mov dword [TRIANGLE], 0
            ret

; Counts its reads in EBX.
poll:       inc ebx
            test dword [STATUS], BUSY
            jnz poll
            ret

starving:   call triangle
            call divide
swapping:   mov dword [SWAP], 0
            ret

flooding:   mov dword [FASTFILL], 0
            jmp swapping

polling:    mov dword [FASTFILL], 0
            call poll
            jmp swapping

; What it draws depends on how long the last frame took.
adapting:   call polling
            mov [COLOR1], ebx
            ret

syncing:    call triangle
            mov dword [SWAP], 1
            jmp poll

contending: mov dword [FASTFILL], 0
            mov dword [FASTFILL], 0
            call missing
            jmp swapping

; The largest triangle that there can be, and the largest fill.
looming:    mov dword [VERTICES + 0], -0x8000
            mov dword [VERTICES + 4], -0x8000
            mov dword [VERTICES + 8], 0x7FFF
            mov dword [VERTICES + 12], -0x8000
            mov dword [VERTICES + 16], -0x8000
            mov dword [VERTICES + 20], 0x7FFF
            mov dword [TRIANGLE], 0
            mov dword [CLIP_X], 0x3FF
            mov dword [CLIP_Y], 0x3FF
            mov dword [FASTFILL], 0
            ret

watching:   mov dx, 0x3DA
            in al, dx
            ret

; Graphics on the VGA: another page, in two writes, after every 40 of `divide`.
flipping:   mov dx, 0x3CE
            mov ax, 0x0106
            out dx, ax
            mov dl, 0xDA
            in al, dx
            mov dl, 0xC0
            mov al, 0x30
            out dx, al
            mov al, 1
            out dx, al
            mov dl, 0xC2
            out dx, al
.frame:     mov edi, 40
.work:      call divide
            dec edi
            jnz .work
            not ebx
            mov dx, 0x3D4
            mov ah, bl
            mov al, 0x0C
            out dx, ax
            mov al, 0x0D
            out dx, ax
            jmp .frame

; The FXCH waits for the FSIN.
sine:       fninit
            fld1
            fld1
            fsin
            fxch
            ret

; The load waits for its address.
            align 16
dependent:  inc ecx
            inc edx
            mov ebx, 0x1000
            mov eax, [ebx]
            ret

halting:    hlt

ending:     call missing
            hlt

            align 8
gdt:        dw 23
            dd gdt
            dw 0
            dq 0x00CF9B000000FFFF, 0x00CF93000000FFFF

            times 0xFFF0 - ($ - $$) db 0
            bits 16
            jmp 0xF000:0
            times 0x10000 - ($ - $$) db 0
