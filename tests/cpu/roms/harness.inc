; What every test ROM shares. Define any of these before including it:
;   REAL_MODE  16-bit real mode. The default is flat 32-bit protected mode.
;   PAGING     Turns paging on.
;   FILL_BIG   Fills BIG with random bytes.
; The ROM then gives its kernels, and ends with END_ROM.
; The boot code copies ROM offsets 1000h.. to the same RAM addresses and runs them there.
; RAM: 1000 code, D000 page directory, E000 page table, F000 system stack, 10000 data.
        org 0
%ifdef REAL_MODE
BASE    equ 0x0            ; offset of linear 10000h in the data segment
DSEL    equ 0x1000
%else
BASE    equ 0x10000            ; offset of linear 10000h in the data segment
DSEL    equ 0x10
%endif
D       equ BASE+0x100          ; 256 bytes, reset before and summed after each kernel
F       equ BASE+0x200          ; floating-point constants
PASS    equ BASE+0x300
STK     equ BASE+0x2000
BIG     equ BASE+0x4000         ; 32 KiB of random bytes, where a ROM needs them
        times 0x1000 db 0
        bits 16
start:  mov eax, 0x12           ; caches and x87 on
        mov cr0, eax
%ifdef REAL_MODE
        mov dword [0*4], skip   ; CS is 0
        mov dword [5*4], skip
        mov dword [6*4], skip
        mov dword [1*4], int_ret
        mov dword [3*4], int_ret
        mov dword [4*4], int_ret
        mov dword [0x30*4], int_ret
        jmp setup
skip:   mov di, sp              ; a fault resumes BP bytes further on
        add [ss:di], bp
int_ret: iret
far_ret: retf
far_ret8: retf 8
        bits 16
%else
        lgdt [gdtr]
        lidt [idtr]
        or al, 1
        mov cr0, eax
        jmp 0x8:setup
        align 16, db 0
gdt:    dq 0
        dq 0x00CF9B000000FFFF   ; 08 code, 32-bit
        dq 0x00CF93000000FFFF   ; 10 data, flat
        dq 0x00009B000000FFFF   ; 18 code, 16-bit
        dq 0x000093010000FFFF   ; 20 data at 10000h
        dq 0x00CFFB000000FFFF   ; 2B code, ring 3
        dq 0x00CFF3000000FFFF   ; 33 data, ring 3
        dw 0x88, tss, 0x8900, 0         ; 38
        dw 0x67, tss2, 0x8900, 0        ; 40
        dw 0x17, gdt, 0x8200, 0         ; 48 an LDT that repeats the first entries
        dw far_ret, 8, 0xEC00, 0        ; 53 call gate
        dw far_ret8, 8, 0xEC02, 0       ; 5B call gate, two parameters
gdtr:   dw $-gdt-1
        dd gdt
idtr:   dw 0x32*8-1
        dd idt
        align 16, db 0
idt:
%assign v 0
%rep 0x32
 %if v == 0 || v == 5 || v == 6 || v == 7
        dw skip, 8, 0x8E00, 0
 %elif v == 13 || v == 14
        dw skip_code, 8, 0x8E00, 0
 %elif v == 3
        dw to_ring0, 8, 0xEE00, 0
 %elif v == 0x31
        dw int_ret, 8, 0xEF00, 0
 %else
        dw int_ret, 8, 0xEE00, 0
 %endif
 %assign v v+1
%endrep
tss:    dd 0, 0x10000, 0x10, 0, 0, 0, 0, 0xD000
        times 0x66-($-tss) db 0
        dw 0x68
        times 32 db 0           ; ports 00-FF are open
        db 0xFF
        align 16, db 0
tss2:   dd 0, 0, 0, 0, 0, 0, 0, 0xD000, task2, 2, 0, 0, 0, 0, 0xF800, 0, 0, 0, 0x10, 8, 0x10, 0x10, 0x10, 0x10, 0, 0
        align 16, db 0
        bits 32
skip_code: add esp, 4
skip:   add [esp], ebp          ; a fault resumes EBP bytes further on
int_ret: iretd
far_ret: retf
far_ret8: retf 8
to_ring0: ret                   ; INT3 goes on after itself, in ring 0
task2:  iretd
        jmp task2
        bits 32
%endif
setup:  mov ax, DSEL
        mov ds, ax
        mov es, ax
        mov ss, ax
        mov esp, STK
        fninit
%ifndef REAL_MODE
        mov ax, 0x38
        ltr ax
        mov ax, 0x48
        lldt ax
%endif
%ifdef PAGING
        mov edi, 0xD000
        xor eax, eax
        mov ecx, 2048
        rep stosd
        mov dword [0xD000], 0xE027
        xor ecx, ecx
.ident: mov eax, ecx            ; 0-9FFFF one to one, accessed and dirty
        shl eax, 12
        or al, 0x67
        mov [0xE000+ecx*4], eax
        mov eax, ecx            ; 200000-29FFFF: the first four pages of BIG, over and over
        and eax, 3
        shl eax, 12
        add eax, BIG+0x67
        mov [0xE800+ecx*4], eax
        inc ecx
        cmp ecx, 160
        jb .ident
        mov eax, 0xD000
        mov cr3, eax
        mov eax, 0x80000013
        mov cr0, eax
        jmp $+2
%endif
%ifdef FILL_BIG
        mov edi, BIG
        mov eax, 0x9e3779b9
.big:   imul eax, eax, 69069
        inc eax
        rol eax, 13
        mov [edi], eax
        add edi, 4
        cmp edi, BIG+0x8000
        jb .big
        mov edi, STK-0x2000     ; bring the rest of the data segment into L2
.warm:  mov eax, [edi]
        add edi, 64
        cmp edi, STK+0x100
        jb .warm
%endif
        xor esi, esi
.const: mov eax, [cs:consts+esi]
        mov [F+esi], eax
        add esi, 4
        cmp esi, consts_end-consts
        jb .const
        mov byte [PASS], 0
        jmp kernels
        align 16, db 0
consts: dd 1.0009765625, 0.7853, 3.0, 1234.567      ; F+0
        dq 1.000123456789, 0.333333333333           ; F+16
        dd 12345, 3, 1234567, 0                     ; F+32: integers
        dt 2.5                                      ; F+48
        dw 0x027F, 0x007F, 0x0E7F                   ; F+58: 53 bits, 24 bits, 53 bits and chop
        dd 0.0, 1e10, 0.5, 100.25                   ; F+64
consts_end:

reset:  mov edi, D              ; the state in which every kernel starts
        mov eax, 0x2545F491
.fill:  mov [edi], eax
        lea eax, [eax+eax*4+0x3C6EF35F]
        add edi, 4
        cmp edi, D+256
        jb .fill
        mov eax, 0x12345679
        mov ecx, 0x0F1E2D05
        mov edx, 0x6B8B4567
        mov ebx, D
        mov esi, D+0x40
        mov edi, D+0x80
        mov ebp, D+0xC0
        push dword 2
        popfd
        ret

settle: push ecx                ; long enough for the store queue to empty, even on the slow bus
        mov ecx, 24
        loop $
        pop ecx
        ret

fp_sum: mov edi, D+0xC0         ; pop the x87 stack into the summed bytes
.next:  fnstsw [D+0xBC]
        and word [D+0xBC], 0x3800
        jz .done
        fstp qword [edi]
        add edi, 8
        jmp .next
.done:  ret

big_sum: mov edi, BIG           ; fold BIG into the summed bytes
        push eax
        xor eax, eax
.next:  rol eax, 5
        add eax, [edi]
        add edi, 4
        cmp edi, BIG+0x8000
        jb .next
        mov [D+0xFC], eax
        pop eax
        ret

finish: pushfd                  ; followed by: where to repeat, the defined flags, the name
        pushad
        mov ax, DSEL
        mov ds, ax
        mov es, ax
        mov fs, ax
        mov gs, ax
        mov ebp, esp
        movzx esi, word [ebp+36]
        xor byte [PASS], 1
        jz .sum
        movzx esi, word [cs:esi]        ; that was the warming pass
        jmp .leave
.sum:   movzx eax, word [cs:esi+2]
        and [ebp+32], eax
        xor edx, edx
        xor edi, edi
.regs:  rol edx, 5
        add edx, [ebp+edi*4]
        inc edi
        cmp edi, 9
        jb .regs
        mov edi, D
.mem:   rol edx, 5
        add edx, [edi]
        add edi, 4
        cmp edi, D+256
        jb .mem
        add esi, 4
.name:  mov al, [cs:esi]
        inc esi
        out 0xE9, al
        cmp al, ' '
        jne .name
        mov cl, 8
.hex:   rol edx, 4
        mov eax, edx
        and eax, 15
        mov al, [cs:digits+eax]
        out 0xE9, al
        dec cl
        jnz .hex
        mov al, 10
        out 0xE9, al
.leave: mov esp, STK
%ifdef REAL_MODE
        jmp si
%else
        jmp esi
%endif
digits: db "0123456789abcdef"


; Lets the store queue empty, and writes the first marker. The OUT lies this many bytes into a line of the cache.
%macro START_TIMING 1
        call settle
        jmp %%go
        times (%1-($-$$)) & 15 db 0xCC
%%go:   out 0x80, al
%endmacro

; Runs the kernel a second time, and then prints its name and its checksum. The arguments are its
; label, the flags that are defined at its end, and the name.
%macro END_KERNEL 3
        call finish
        dw %1, %2
        db %3, " "
%endmacro

%macro END_ROM 0
        hlt
        jmp $-1
        align 4, db 0
the_end:
        times 0xD000-($-$$) db 0
        times 0xFF00-($-$$) db 0
        bits 16
boot:   cli
        cld
        mov ax, cs
        mov ds, ax
        xor ax, ax
        mov es, ax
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
