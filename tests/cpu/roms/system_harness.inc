; What the ROMs that test interrupts, ports, the VGA and the L2 share. Each defines SEED
; first, and ends with END_ROM.
%define WIDE 1
%define PROTECTED 1
%if WIDE
BASE    equ 0x10000
VRAM    equ 0xA0000
 %define xa eax
 %define xb ebx
 %define xc ecx
 %define xd edx
 %define xs esi
 %define xt edi
 %define xp ebp
 %define xsp esp
 %define V(a) [a]
%else
BASE    equ 0
VRAM    equ 0
 %define xa ax
 %define xb bx
 %define xc cx
 %define xd dx
 %define xs si
 %define xt di
 %define xp bp
 %define xsp sp
 %define V(a) [es:a]
%endif
D       equ BASE+0x100          ; 256 bytes, reset before and summed after each kernel
PASS    equ BASE+0x300
STK     equ BASE+0x2000
BIG     equ BASE+0x4000         ; 32 KiB of random bytes
%if PROTECTED
VECTOR  equ idt+8*8
 %define TICKS ss:0x10310
%else
VECTOR  equ 8*4
 %define TICKS ss:0x310
%endif
%macro put 2                    ; port, byte
        mov dx, %1
        mov al, %2
        out dx, al
%endmacro
%macro put2 2                   ; port, word
        mov dx, %1
        mov ax, %2
        out dx, ax
%endmacro
        times 0x1000 db 0
        bits 16
start:  mov eax, 0x12           ; caches and x87 on
        mov cr0, eax
        put 0x20, 0x11
        put 0x21, 8
        put 0x21, 4
        put 0x21, 1
        put 0x21, 0xFF
        put 0xA0, 0x11
        put 0xA1, 0x70
        put 0xA1, 2
        put 0xA1, 1
        put 0xA1, 0xFF
        put 0x43, 0x34
        put 0x40, 21            ; an interrupt every 1760 clocks exactly
        put 0x40, 0
%if !PROTECTED
        mov dword [8*4], tick
        mov dword [0x30*4], sync
        mov dword [0x31*4], stop
        mov ax, 0x1000
        mov ds, ax
        mov es, ax
        mov ss, ax
        mov sp, STK
        jmp setup
%else
        lgdt [gdtr]
        lidt [idtr]
        mov eax, 0x13
        mov cr0, eax
        jmp 8:wide
        align 16, db 0
gdt:    dq 0, 0x00CF9B000000FFFF, 0x00CF93000000FFFF, 0x00CFFB000000FFFF, 0x00CFF3000000FFFF
        dw 0xE8, tss, 0x8900, 0
gdtr:   dw $-gdt-1
        dd gdt
idtr:   dw 0x32*8-1
        dd idt
        align 16, db 0
idt:    times 8 dw stop, 8, 0x8E00, 0
        dw tick, 8, 0x8E00, 0
        times 0x27 dw stop, 8, 0x8E00, 0
        dw sync, 8, 0xEE00, 0
        dw stop, 8, 0xEE00, 0
tss:    dd 0, 0x10000, 0x10
        times 0x66-($-tss) db 0
        dw 0x68
        times 128 db 0          ; ports 000-3FF are open
        db 0xFF
        align 16, db 0
        bits 32
wide:   mov ax, 0x10
        mov ds, ax
        mov es, ax
        mov fs, ax
        mov ss, ax
        mov esp, 0x12000
        mov ax, 0x28
        ltr ax
        jmp setup
%endif
        align 16, db 0
tick:   push eax
        inc dword [TICKS]
        mov al, 0x20
        out 0x20, al
        pop eax
        iret
        align 16, db 0
marked: out 0x80, al            ; a handler that ends a kernel, once
%if PROTECTED
        mov word [ss:VECTOR], tick
%else
        mov word [fs:VECTOR], tick
%endif
        jmp tick
        align 16, db 0
sync:   push eax                ; returns a fixed time after an interrupt, with none pending
        mov al, 0xFE
        out 0x21, al
        pop eax
        sti
        hlt
        hlt
        hlt
        cli
        iret
stop:   cli
        hlt
        jmp stop
        align 16, db 0
        bits 32
setup:  mov xt, BASE
        xor eax, eax
.zero:  mov [xt], eax
        add xt, 4
        cmp xt, BASE+0x1F00
        jb .zero
        mov xt, BIG
        mov eax, SEED
.big:   imul eax, eax, 69069
        inc eax
        rol eax, 13
        mov [xt], eax
        add xt, 4
        cmp xt, BIG+0x8000
        jb .big
        jmp kernels

reset:  mov xt, D               ; the state in which every kernel starts
        mov eax, 0x2545F491
.fill:  mov [xt], eax
        lea eax, [eax+eax*4+0x3C6EF35F]
        add xt, 4
        cmp xt, D+256
        jb .fill
        mov eax, 0x12345679
        mov ecx, 0x0F1E2D05
        mov edx, 0x6B8B4567
        mov ebx, D
        mov esi, D+0x40
        mov edi, D+0x80
        mov ebp, D+0xC0
        cld
        cmp eax, eax
        ret

settle: push xc                 ; long enough for the store queue to empty
        mov xc, 40
        loop $
        pop xc
        ret

miss_one: push xc               ; after a sync: returns with one interrupt pending
        mov xc, 240
        loop $
        pop xc
        ret

finish: cli                     ; followed by: where to repeat, the name
        cld
        push eax
        push ebx
        push ecx
        push edx
        push esi
        push edi
        push ebp
        mov xp, xsp
%if !WIDE
        push ds
        pop es
%endif
        movzx esi, word [xp+28]
        xor byte [PASS], 1
        jz .sum
        movzx esi, word [cs:xs] ; that was the warming pass
        jmp .leave
.sum:   xor edx, edx
        mov cl, 7
.regs:  rol edx, 5
        pop eax
        add edx, eax
        dec cl
        jnz .regs
        mov xt, D
.mem:   rol edx, 5
        add edx, [xt]
        add xt, 4
        cmp xt, D+256
        jb .mem
        add xs, 2
.name:  mov al, [cs:xs]
        inc xs
        out 0xE9, al
        cmp al, ' '
        jne .name
        mov cl, 8
.hex:   rol edx, 4
        mov xb, xd
        and xb, 15
        mov al, [cs:digits+xb]
        out 0xE9, al
        dec cl
        jnz .hex
        mov al, 10
        out 0xE9, al
.leave: mov xsp, STK
        jmp xs
digits: db "0123456789abcdef"


%macro END_ROM 0
the_end:
        times 0xD000-($-$$) db 0
rom_data:
%assign word_ 1
%rep 0x800
        dd word_
 %assign word_ (word_*69069+1) & 0xFFFFFFFF
%endrep
        times 0xFF00-($-$$) db 0
        bits 16
boot:   cli
        cld
        mov ax, cs
        mov ds, ax
        xor ax, ax
        mov es, ax
        mov fs, ax
        mov si, 0x1000
        mov di, si
        mov cx, (the_end-start)/4+32
        rep movsd
        mov ds, ax
        jmp 0:start
        times 0xFFF0-($-$$) db 0
        jmp 0xF000:boot
        times 0x10000-($-$$) db 0
%endmacro

kernels:
